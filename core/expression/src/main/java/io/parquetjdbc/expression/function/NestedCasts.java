package io.parquetjdbc.expression.function;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * CAST of one value to or from a nested type, JSON or a VARIANT. A string is parsed as JSON, or as an
 * {@link ArrayLiteral}.
 */
public final class NestedCasts {
    private final ZoneId zone;
    private final boolean isLenient;

    private NestedCasts(ZoneId zone, boolean isLenient) {
        this.zone = zone;
        this.isLenient = isLenient;
    }

    public static boolean isNestedOrVariant(DataType type) {
        return type.isNested() || type.kind() == Kind.VARIANT;
    }

    static boolean isDefined(DataType from, DataType to) {
        if (from.isNested() && to.isNested()) {
            int[] sourceIndexes = from.kind() == to.kind() ? NestedTypes.matchChildren(from, to) : null;
            return sourceIndexes != null
                    && IntStream.range(0, sourceIndexes.length)
                            .filter(i -> sourceIndexes[i] >= 0)
                            .allMatch(i -> {
                                DataType child = from.child(sourceIndexes[i]);
                                return child.kind() == Kind.NULL
                                        || child.equals(to.child(i))
                                        || ValueCasts.isDefined(child, to.child(i));
                            });
        }
        return Stream.of(from, to).anyMatch(type -> type.kind() == Kind.VARIANT || type.kind() == Kind.VARCHAR);
    }

    public static @Nullable Object convert(@Nullable Object value, DataType from, DataType to, ZoneId zone) {
        return new NestedCasts(zone, false).castValue(value, from, to);
    }

    /** Implements TRY_CAST. As in DuckDB, only the element or field that cannot be converted becomes NULL. */
    static @Nullable Object convertOrNull(@Nullable Object value, DataType from, DataType to, ZoneId zone) {
        return new NestedCasts(zone, true).castValue(value, from, to);
    }

    private @Nullable Object castValue(@Nullable Object value, DataType from, DataType to) {
        try {
            return value == null || from.equals(to) ? value : castNonNull(value, from, to);
        } catch (ParquetException | DateTimeException e) {
            if (isLenient) {
                return null;
            }
            throw e;
        }
    }

    private @Nullable Object castNonNull(Object value, DataType from, DataType to) {
        if (ValueCasts.isJsonCast(from, to)) {
            return new JsonCasts(from, to, zone, isLenient).convert(value);
        } else if (!to.isNested()) {
            return ValueCasts.convert(value, from, to, zone);
        }
        List<?> items = (List<?>) value;
        if (to.kind() == Kind.STRUCT) {
            int[] sourceIndexes = requireNonNull(NestedTypes.matchChildren(from, to));
            return IntStream.range(0, sourceIndexes.length)
                    .mapToObj(i -> sourceIndexes[i] < 0
                            ? null
                            : castValue(items.get(sourceIndexes[i]), from.child(sourceIndexes[i]), to.child(i)))
                    .toList();
        }
        List<?> elements = items.stream()
                .map(item -> castValue(item, from.elementType(), to.elementType()))
                .toList();
        return to.kind() == Kind.MAP && !from.child(0).equals(to.child(0))
                ? NestedTypes.checkEntries(elements)
                : elements;
    }
}
