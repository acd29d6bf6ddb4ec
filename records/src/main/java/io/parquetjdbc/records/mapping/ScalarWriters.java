package io.parquetjdbc.records.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.function.JavaConversions;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.InfiniteTimes;
import io.parquetjdbc.type.Interval;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** The writers of primitives and scalar classes. Each throws for a value that its column cannot store exactly. */
final class ScalarWriters {
    /** Longer than the time part that Parquet's INTERVAL can store, so such a duration is split into days and a time. */
    private static final Duration MAX_TIME_PART = Duration.ofMillis(0xFFFF_FFFFL);

    private ScalarWriters() {}

    static ValueWriter create(DataType type, Binding binding, ByteCounter counter) {
        return switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT -> new IntegerWriter(type);
            case REAL, DOUBLE -> new FloatWriter(type);
            case VARCHAR, VARBINARY -> new BytesWriter(type, binding, counter);
            case TIMESTAMP, TIMESTAMP_TZ -> new TimestampWriter(type, binding);
            case DECIMAL -> new DecimalWriter(type, binding);
            default -> new ObjectWriter(type, binding);
        };
    }

    private static final class IntegerWriter extends ValueWriter {
        private final LongVector vector = new LongVector();

        IntegerWriter(DataType type) {
            super(type);
        }

        @Override
        FlatVector getVector() {
            return vector;
        }

        @Override
        void writeLong(long value) {
            vector.append(value);
        }

        @Override
        void writeObject(@Nullable Object value) {
            if (value == null) {
                vector.appendNull();
            } else if (value instanceof Boolean flag) {
                vector.append(flag ? 1 : 0);
            } else {
                vector.append(((Number) value).longValue());
            }
        }
    }

    private static final class FloatWriter extends ValueWriter {
        private final DoubleVector vector = new DoubleVector();

        FloatWriter(DataType type) {
            super(type);
        }

        @Override
        FlatVector getVector() {
            return vector;
        }

        @Override
        void writeDouble(double value) {
            vector.append(value);
        }

        @Override
        void writeObject(@Nullable Object value) {
            if (value == null) {
                vector.appendNull();
            } else {
                vector.append(((Number) value).doubleValue());
            }
        }
    }

    private static final class BytesWriter extends ValueWriter {
        private final BytesVector vector = new BytesVector();
        private final Binding binding;
        private final ByteCounter counter;

        BytesWriter(DataType type, Binding binding, ByteCounter counter) {
            super(type);
            this.binding = binding;
            this.counter = counter;
        }

        @Override
        FlatVector getVector() {
            return vector;
        }

        @Override
        void writeLong(long character) {
            writeString(String.valueOf((char) character));
        }

        @Override
        void writeObject(@Nullable Object value) {
            if (value instanceof String text) {
                writeString(text);
            } else if (value == null) {
                vector.appendNull();
            } else if (value instanceof byte[] bytes) {
                counter.addBytes(bytes.length);
                vector.append(bytes);
            } else {
                writeString(value instanceof Enum<?> constant ? constant.name() : value.toString());
            }
        }

        private void writeString(String text) {
            byte[] bytes = text.getBytes(UTF_8);
            // The encoder replaces an unpaired surrogate with a question mark.
            if (containsQuestionMark(bytes) && !UTF_8.newEncoder().canEncode(text)) {
                throw binding.createWriteError(
                        ErrorCode.INVALID_CAST, "The string has an unpaired surrogate, which UTF-8 cannot encode");
            }
            counter.addBytes(bytes.length);
            vector.append(bytes);
        }

        private static boolean containsQuestionMark(byte[] bytes) {
            for (byte value : bytes) {
                if (value == '?') {
                    return true;
                }
            }
            return false;
        }
    }

    private static final class TimestampWriter extends ValueWriter {
        private final LongVector vector = new LongVector();
        private final Binding binding;
        private final long unitsPerSecond;
        private final int nanosPerUnit;

        TimestampWriter(DataType type, Binding binding) {
            super(type);
            this.binding = binding;
            this.unitsPerSecond = Values.powerOfTen(type.scale());
            this.nanosPerUnit = (int) Values.powerOfTen(9 - type.scale());
        }

        @Override
        FlatVector getVector() {
            return vector;
        }

        @Override
        void writeObject(@Nullable Object value) {
            if (value instanceof LocalDateTime time) {
                writeTimestamp(time.toEpochSecond(ZoneOffset.UTC), time.getNano(), time);
            } else if (value == null) {
                vector.appendNull();
            } else {
                Instant instant = value instanceof Instant same
                        ? same
                        : JavaConversions.toInstant(
                                value instanceof ZonedDateTime zoned
                                        ? zoned.toOffsetDateTime()
                                        : (OffsetDateTime) value);
                writeTimestamp(instant.getEpochSecond(), instant.getNano(), instant);
            }
        }

        private void writeTimestamp(long seconds, int nanos, Object value) {
            int fraction = nanos / nanosPerUnit;
            long wholeUnits = seconds * unitsPerSecond;
            long units = wholeUnits + fraction;
            long highWord =
                    Math.multiplyHigh(seconds, unitsPerSecond) + (Long.compareUnsigned(units, wholeUnits) < 0 ? 1 : 0);
            // The extreme integers are the encodings of the infinities.
            boolean isInRange = highWord == units >> 63 && units > -Long.MAX_VALUE && units < Long.MAX_VALUE;
            if (isInRange && fraction * nanosPerUnit == nanos) {
                vector.append(units);
            } else if (InfiniteTimes.getSign(value) != 0) {
                Values.append(type, vector, value);
            } else if (isInRange) {
                throw binding.createWriteError(
                        ErrorCode.OVERFLOW, "The value " + value + " would be rounded in " + type);
            } else {
                throw binding.createWriteError(
                        ErrorCode.OVERFLOW,
                        "The value " + value + " is out of the range of " + type
                                + (type.scale() == 9
                                        ? ", the years 1677 to 2262. Annotate the component with @Column(scale = 6)"
                                        : ""));
            }
        }
    }

    private static final class DecimalWriter extends ValueWriter {
        private final FlatVector vector;
        private final Binding binding;

        DecimalWriter(DataType type, Binding binding) {
            super(type);
            this.vector = type.newVector();
            this.binding = binding;
        }

        @Override
        FlatVector getVector() {
            return vector;
        }

        @Override
        void writeObject(@Nullable Object value) {
            if (value == null) {
                vector.appendNull();
                return;
            }
            BigDecimal number = value instanceof BigInteger integer ? new BigDecimal(integer) : (BigDecimal) value;
            number = number.scale() > type.scale() || number.signum() == 0 ? number.stripTrailingZeros() : number;
            long digitCount = (long) number.precision() - number.scale() + type.scale();
            if (number.scale() > type.scale()) {
                throw createError(value, " would be rounded in ");
            } else if (digitCount > type.precision() && number.signum() != 0) {
                throw createError(value, " does not fit ");
            } else if (digitCount <= DataType.LONG_DIGITS && vector instanceof LongVector longs) {
                longs.append(number.scaleByPowerOfTen(type.scale()).longValue());
            } else {
                Values.append(type, vector, number);
            }
        }

        private ParquetException createError(Object value, String problem) {
            return binding.createWriteError(
                    ErrorCode.OVERFLOW,
                    "The value " + value + problem + type + ". Set the precision and scale with @Column");
        }
    }

    /** Writes dates, times, UUIDs and intervals. */
    private static final class ObjectWriter extends ValueWriter {
        private final FlatVector vector;
        private final Binding binding;

        ObjectWriter(DataType type, Binding binding) {
            super(type);
            this.vector = type.newVector();
            this.binding = binding;
        }

        @Override
        FlatVector getVector() {
            return vector;
        }

        @Override
        void writeObject(@Nullable Object value) {
            try {
                switch (value) {
                    case LocalTime time -> ((LongVector) vector).append(time.toNanoOfDay());
                    case Duration duration -> writeInterval(JavaConversions.toInterval(duration, MAX_TIME_PART));
                    case Period period -> writeInterval(JavaConversions.toInterval(period));
                    case null, default -> Values.append(type, vector, value);
                }
            } catch (ParquetException e) {
                throw binding.createWriteError(e);
            }
        }

        /** The file writer rejects the same values, but only later and without the component's name. */
        private void writeInterval(Interval interval) {
            if (interval.months() < 0
                    || interval.days() < 0
                    || interval.nanos() < 0
                    || interval.nanos() % 1_000_000 != 0) {
                throw new ParquetException(
                        ErrorCode.OVERFLOW,
                        "The value " + interval
                                + " is negative or finer than a millisecond, so Parquet's INTERVAL cannot store it");
            }
            Values.append(type, vector, interval);
        }
    }
}
