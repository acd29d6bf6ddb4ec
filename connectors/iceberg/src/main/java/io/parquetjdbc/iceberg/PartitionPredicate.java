package io.parquetjdbc.iceberg;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import io.parquetjdbc.filter.OrderedValue;
import io.parquetjdbc.filter.PredicateResult;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.reader.pruning.ColumnStatistics;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.FlatVector;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.util.BucketUtil;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Decides from the values of a partition field whether its source column can have a value of a set. Implementations are thread-safe. */
interface PartitionPredicate {
    /** Consecutive values, as in {@code IN (1, 2, 3)}, form a range. A range that is longer than this is not hashed. */
    int MAX_HASHED_RANGE_LENGTH = 64;

    boolean mayMatch(PartitionRange range);

    /** Returns null if the transform of {@code field} cannot prune by {@code values}, a set of values of {@code sourceType}. */
    static @Nullable PartitionPredicate create(PartitionField field, DataType sourceType, ValueSet values) {
        List<String> parts = Splitter.on(CharMatcher.anyOf("[]"))
                .splitToList(field.transform().toString());
        return switch (parts.getFirst()) {
            case "identity" -> new Monotonic(sourceType, values, lower -> lower, upper -> upper);
            case "year" -> createForTime(ChronoUnit.YEARS, sourceType, values);
            case "month" -> createForTime(ChronoUnit.MONTHS, sourceType, values);
            case "day" -> createForTime(ChronoUnit.DAYS, sourceType, values);
            case "hour" -> createForTime(ChronoUnit.HOURS, sourceType, values);
            case "truncate", "bucket" -> {
                Integer parameter = parts.size() > 1 ? Ints.tryParse(parts.get(1)) : null;
                if (parameter == null || parameter <= 0) {
                    yield null;
                }
                yield parts.getFirst().equals("bucket")
                        ? Bucket.create(parameter, sourceType, values)
                        : createForTruncate(parameter, sourceType, values);
            }
            default -> null;
        };
    }

    /** Iceberg 0.10 and older assign a time before 1970 to the following partition. */
    private static PartitionPredicate createForTime(ChronoUnit unit, DataType type, ValueSet values) {
        return new Monotonic(
                type,
                values,
                lower -> lower instanceof Long ordinal
                        ? findPeriodStart(ordinal > 0 ? ordinal : ordinal - 1, unit, type)
                        : null,
                upper -> {
                    Long end = upper instanceof Long ordinal ? findPeriodStart(ordinal + 1, unit, type) : null;
                    return end == null ? null : end - 1;
                });
    }

    /** Returns the start of the period with {@code ordinal} in the physical units of {@code type}, or null if it is out of range. */
    private static @Nullable Long findPeriodStart(long ordinal, ChronoUnit unit, DataType type) {
        try {
            LocalDateTime start = LocalDate.EPOCH.atStartOfDay().plus(ordinal, unit);
            return type.kind() == Kind.DATE
                    ? start.toLocalDate().toEpochDay()
                    : Math.multiplyExact(start.toEpochSecond(ZoneOffset.UTC), Values.powerOfTen(type.scale()));
        } catch (ArithmeticException | DateTimeException _) {
            return null;
        }
    }

    private static PartitionPredicate createForTruncate(int width, DataType type, ValueSet values) {
        PartitionPredicate predicate = new Monotonic(type, values, lower -> lower, upper -> switch (upper) {
            case Long number -> number + width - 1;
            case BigDecimal number
            when number.precision() < DataType.WIDE_DIGITS ->
                number.add(BigDecimal.valueOf(width - 1L, number.scale()));
            // No byte of UTF-8 is 0xFF.
            case ByteBuffer prefix
            when type.kind() == Kind.VARCHAR ->
                ByteBuffer.wrap(Bytes.concat(ByteBuffers.toByteArray(prefix), new byte[] {-1}));
            default -> null;
        });
        return range -> predicate.mayMatch(range)
                || (type.isInteger() && !range.isAllNull() && mayHaveOverflowed(range.upper(), width));
    }

    /** Rounding the smallest integers down overflows to the largest. */
    private static boolean mayHaveOverflowed(@Nullable Object upper, int width) {
        return !(upper instanceof Long value)
                || value > Long.MAX_VALUE - width
                || (value > Integer.MAX_VALUE - width && value <= Integer.MAX_VALUE);
    }

    /** A transform that preserves order. The functions map a partition value to a bound of its source values, or to null if that is unknown. */
    record Monotonic(
            DataType type,
            ValueSet values,
            Function<Object, @Nullable Object> toLowerBound,
            Function<Object, @Nullable Object> toUpperBound)
            implements PartitionPredicate {
        @Override
        public boolean mayMatch(PartitionRange range) {
            if (range.isAllNull()) {
                return values.containsNull();
            }
            ColumnStatistics statistics = new ColumnStatistics(
                    toBound(range.lower(), toLowerBound),
                    toBound(range.upper(), toUpperBound),
                    false,
                    type.isFloatingPoint() && range.mayHaveNaN(),
                    Long.MAX_VALUE,
                    range.mayHaveNull() ? -1 : 0);
            return statistics.evaluatePredicate(values) != PredicateResult.NEVER;
        }

        private @Nullable FlatVector toBound(
                @Nullable Object partitionValue, Function<Object, @Nullable Object> function) {
            Object bound = partitionValue == null ? null : function.apply(partitionValue);
            return bound == null ? null : IcebergValues.toVector(type, bound);
        }
    }

    /** A hash transform, with the {@code buckets} of the set's values. */
    record Bucket(NavigableSet<Long> buckets, boolean matchesNull) implements PartitionPredicate {
        static @Nullable Bucket create(int bucketCount, DataType type, ValueSet values) {
            List<OrderedValue> discreteValues = values.listValues(MAX_HASHED_RANGE_LENGTH);
            if (discreteValues == null
                    || (!type.isStoredAsBytes() && !discreteValues.stream().allMatch(OrderedValue::fitsLong))) {
                return null;
            }
            NavigableSet<Long> buckets = new TreeSet<>();
            discreteValues.forEach(
                    value -> buckets.add((long) (hashValue(type, value) & Integer.MAX_VALUE) % bucketCount));
            return new Bucket(buckets, values.containsNull());
        }

        /** Times are hashed as microseconds, and all integers as longs. */
        private static int hashValue(DataType type, OrderedValue value) {
            if (type.isStoredAsBytes()) {
                return BucketUtil.hash(value.asBytes());
            } else if (type.kind() == Kind.DECIMAL) {
                return BucketUtil.hash(BigDecimal.valueOf(value.asLong(), type.scale()));
            }
            boolean isNanos = type.kind() == Kind.TIME || (type.isTimestamp() && type.scale() == 9);
            return BucketUtil.hash(
                    isNanos ? Math.floorDiv(value.asLong(), IcebergValues.NANOS_PER_MICRO) : value.asLong());
        }

        @Override
        public boolean mayMatch(PartitionRange range) {
            if (range.isAllNull() || (matchesNull && range.mayHaveNull())) {
                return matchesNull;
            }
            return !(range.lower() instanceof Long lower && range.upper() instanceof Long upper)
                    || Objects.requireNonNullElse(buckets.ceiling(lower), Long.MAX_VALUE) <= upper;
        }
    }
}
