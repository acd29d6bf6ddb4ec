package io.parquetjdbc.expression.function;

import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.SliceVector;
import io.parquetjdbc.vector.StructVector;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The loop of a kernel that computes variable-length values row by row, directly on vectors. It skips NULL results,
 * checks for cancellation, and computes a run of identical rows once, such as those that share a window's list.
 */
public final class RowLoopKernel implements Kernel {
    /** Computes the rows of one batch. It may keep scratch buffers, since one thread uses it. */
    public interface RowWriter {
        /** Computes {@code row} of the result, which is not NULL so far. Rows arrive in ascending order. */
        void write(int row);

        /** Completes the result after the last row. */
        default void finish() {}
    }

    /** Creates the writer for one batch. */
    public interface WriterFactory {
        RowWriter createWriter(FlatVector[] arguments, FlatVector result);
    }

    private final ExpressionBinder binder;
    private final DataType type;
    private final WriterFactory factory;

    RowLoopKernel(ExpressionBinder binder, DataType type, WriterFactory factory) {
        this.binder = binder;
        this.type = type;
        this.factory = factory;
    }

    @Override
    public void apply(FlatVector[] arguments, FlatVector result) {
        int rowCount = result.size();
        if (result instanceof ListVector lists) {
            Arrays.fill(lists.starts(), 0, rowCount, 0);
            Arrays.fill(lists.lengths(), 0, rowCount, 0);
        }
        RowWriter writer = factory.createWriter(arguments, result);
        BitSet repeatedRows = new BitSet();
        boolean canRepeat = !(result instanceof StructVector);
        try {
            for (int row = 0; row < rowCount; row++) {
                if (result.isNull(row)) {
                    continue;
                }
                if (canRepeat && row > 0 && RowWiseKernel.areRowsIdentical(arguments, row - 1, row)) {
                    repeatedRows.set(row);
                } else {
                    binder.checkCancelled();
                    writer.write(row);
                }
            }
        } catch (ArithmeticException | DateTimeException _) {
            throw OverflowChecks.createOverflowError(type);
        }
        writer.finish();
        for (int row = repeatedRows.nextSetBit(0); row >= 0; row = repeatedRows.nextSetBit(row + 1)) {
            copyPreviousRow(result, row);
        }
    }

    private static void copyPreviousRow(FlatVector result, int row) {
        if (result.mayHaveNulls()) {
            result.writableNulls()[row] = result.writableNulls()[row - 1];
        }
        if (result instanceof SliceVector slices) {
            slices.starts()[row] = slices.starts()[row - 1];
            slices.lengths()[row] = slices.lengths()[row - 1];
        } else if (result instanceof LongVector longs) {
            longs.set(row, longs.high(row - 1), longs.values()[row - 1]);
        } else if (result instanceof DoubleVector doubles) {
            doubles.values()[row] = doubles.values()[row - 1];
        }
    }
}
