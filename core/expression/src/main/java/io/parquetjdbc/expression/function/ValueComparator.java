package io.parquetjdbc.expression.function;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.EndOfDay;
import io.parquetjdbc.type.Interval;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.DoubleVector;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Compares the Java objects that {@link Kind} specifies in SQL order, with NULL last. */
public final class ValueComparator {
    private ValueComparator() {}

    @SuppressWarnings("unchecked")
    public static int compare(@Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return Boolean.compare(left == null, right == null);
        } else if (left instanceof Double number) {
            return Long.compare(DoubleVector.orderKey(number), DoubleVector.orderKey((Double) right));
        } else if (left instanceof String || left instanceof byte[] || left instanceof UUID) {
            return Arrays.compareUnsigned(
                    Values.toBytes(DataType.VARBINARY, left), Values.toBytes(DataType.VARBINARY, right));
        } else if (left instanceof Interval interval) {
            return IntervalArithmetic.computeSeconds(interval)
                    .compareTo(IntervalArithmetic.computeSeconds((Interval) right));
        } else if (left instanceof EndOfDay || right instanceof EndOfDay) {
            return Long.compare(EndOfDay.toNanoOfDay(left), EndOfDay.toNanoOfDay(right));
        } else if (left instanceof List<?> items) {
            return Arrays.compare(items.toArray(), ((List<?>) right).toArray(), ValueComparator::compare);
        }
        return ((Comparable<Object>) left).compareTo(right);
    }
}
