package io.parquetjdbc.expression.function;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import java.time.DateTimeException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Adapts functions that are not performance-critical to {@link Kernel}. They receive Java objects, one row at a time.
 */
public final class RowWiseKernel {
    private RowWiseKernel() {}

    public interface RowFunction {
        /** Receives no null argument. The result must be exactly representable in the function's type. */
        @Nullable
        Object apply(Object[] arguments);
    }

    @SuppressWarnings("NullAway")
    public static Kernel createKernel(List<Expression> arguments, DataType resultType, RowFunction function) {
        DataType[] types = arguments.stream().map(Expression::type).toArray(DataType[]::new);
        return (vectors, result) -> {
            int rowCount = result.size();
            byte[] nulls = result.mayHaveNulls() ? result.writableNulls().clone() : null;
            Object[] values = new Object[types.length];
            Object value = null;
            result.reset(0);
            for (int row = 0, lastComputedRow = -1; row < rowCount; row++) {
                if (nulls != null && nulls[row] != 0) {
                    result.appendNull();
                    continue;
                } else if (lastComputedRow < 0 || !areRowsIdentical(vectors, lastComputedRow, row)) {
                    for (int i = 0; i < types.length; i++) {
                        values[i] = lastComputedRow >= 0 && areRowsIdentical(vectors[i], lastComputedRow, row)
                                ? values[i]
                                : Values.get(types[i], vectors[i], row);
                    }
                    value = apply(function, values, resultType);
                    lastComputedRow = row;
                }
                Values.append(resultType, result, value);
            }
            if (result instanceof LongVector longs && longs.isWide() && !resultType.mayBeWide()) {
                throw OverflowChecks.createOverflowError(resultType);
            }
        };
    }

    /**
     * Returns true if a constant-time check shows that two rows have the same values, so that a result can be reused.
     */
    @AllowInlining
    public static boolean areRowsIdentical(FlatVector[] vectors, int row, int otherRow) {
        for (FlatVector vector : vectors) {
            if (!areRowsIdentical(vector, row, otherRow)) {
                return false;
            }
        }
        return vectors.length > 0;
    }

    /**
     * Compares offsets, not contents: the rows of a constant share one string, and the rows of a window partition can
     * share one long list.
     */
    private static boolean areRowsIdentical(FlatVector vector, int row, int otherRow) {
        if (vector.isNull(row) != vector.isNull(otherRow)) {
            return false;
        } else if (vector instanceof BytesVector bytes) {
            return bytes.starts()[row] == bytes.starts()[otherRow] && bytes.lengths()[row] == bytes.lengths()[otherRow];
        } else if (vector instanceof ListVector lists) {
            return lists.starts()[row] == lists.starts()[otherRow] && lists.lengths()[row] == lists.lengths()[otherRow];
        }
        return vector instanceof LongVector longs
                && longs.values()[row] == longs.values()[otherRow]
                && longs.high(row) == longs.high(otherRow);
    }

    private static @Nullable Object apply(RowFunction function, Object[] arguments, DataType type) {
        try {
            return function.apply(arguments);
        } catch (ArithmeticException | DateTimeException e) {
            throw OverflowChecks.createOverflowError(type);
        }
    }

    /**
     * Returns a thread-safe function that caches the result of {@code loader} for the most recent key, since a pattern
     * or format rarely changes between rows.
     */
    public static <K, V> Function<K, V> memoizeLast(Function<K, V> loader) {
        AtomicReference<Map.@Nullable Entry<K, V>> lastEntry = new AtomicReference<>();
        return key -> {
            Map.Entry<K, V> cachedEntry = lastEntry.get();
            if (cachedEntry == null || !cachedEntry.getKey().equals(key)) {
                cachedEntry = Map.entry(key, loader.apply(key));
                lastEntry.set(cachedEntry);
            }
            return cachedEntry.getValue();
        };
    }

    /**
     * Returns a function that caches the result of {@code loader} while rows are identical in {@code keys}, as those of
     * constants are. It is valid for one batch, and is not thread-safe.
     */
    public static <V> IntFunction<V> memoizeByRow(IntFunction<V> loader, FlatVector... keys) {
        return new IntFunction<>() {
            private int loadedRow;
            private @Nullable V value;

            @Override
            public V apply(int row) {
                if (value == null || !areRowsIdentical(keys, loadedRow, row)) {
                    value = loader.apply(row);
                    loadedRow = row;
                }
                return value;
            }
        };
    }
}
