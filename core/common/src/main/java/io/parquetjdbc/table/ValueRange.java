package io.parquetjdbc.table;

import io.parquetjdbc.filter.OrderedValue;
import io.parquetjdbc.filter.ValueSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The minimum and maximum of a numeric or temporal column. */
public record ValueRange(OrderedValue min, OrderedValue max, boolean isFloatingPoint) {
    /** Returns the range of {@code bounds}, unless there are none or one exceeds 64 bits. */
    public static Optional<ValueRange> ofBounds(List<OrderedValue> bounds, boolean isFloatingPoint) {
        return bounds.isEmpty() || !bounds.stream().allMatch(OrderedValue::fitsLong)
                ? Optional.empty()
                : Optional.of(new ValueRange(Collections.min(bounds), Collections.max(bounds), isFloatingPoint));
    }

    private double toDouble(OrderedValue point) {
        return isFloatingPoint ? point.asDouble() : (double) point.asLong();
    }

    /** Returns {@code max - min + 1}, which for an exact type is the number of values in the range. */
    public double getWidth() {
        return toDouble(max) - toDouble(min) + 1;
    }

    /** Returns the fraction of the range that is in {@code set}. */
    public double estimateSelectivity(ValueSet set) {
        double selectivity = set.share(min, max, this::toDouble);
        return Double.isFinite(selectivity) ? selectivity : 1;
    }
}
