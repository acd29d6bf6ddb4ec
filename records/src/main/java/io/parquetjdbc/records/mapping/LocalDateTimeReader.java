package io.parquetjdbc.records.mapping;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/**
 * Reads a TIMESTAMP as a {@link LocalDateTime}. Adjacent rows usually share a day, and then share its {@link LocalDate},
 * which is the costliest part to compute.
 */
final class LocalDateTimeReader implements ValueReader {
    /** The days within this distance of 1970 fit 64 bits at every scale. */
    private static final long MAX_EPOCH_DAY = 100_000;

    private final ValueReader generalReader;
    private final long nanosPerUnit;
    private final long unitsPerDay;
    private LocalDate day = LocalDate.EPOCH;
    private long dayStart;

    /** @param generalReader reads the values beyond {@link #MAX_EPOCH_DAY}, including the infinities */
    LocalDateTimeReader(DataType type, ValueReader generalReader) {
        this.generalReader = generalReader;
        this.nanosPerUnit = Values.powerOfTen(9 - type.scale());
        this.unitsPerDay = Values.NANOS_PER_DAY / nanosPerUnit;
    }

    @Override
    public Object readValues(FlatVector vector, int[] rows) {
        LongVector timestamps = (LongVector) vector;
        if (timestamps.isWide()) {
            return generalReader.readValues(vector, rows);
        }
        long[] source = timestamps.values();
        Object[] values = new Object[rows.length];
        for (int i = 0; i < rows.length; i++) {
            long value = source[rows[i]];
            if (Long.compareUnsigned(value - dayStart, unitsPerDay) >= 0) {
                long epochDay = Math.floorDiv(value, unitsPerDay);
                if (Math.abs(epochDay) >= MAX_EPOCH_DAY) {
                    return generalReader.readValues(vector, rows);
                }
                day = LocalDate.ofEpochDay(epochDay);
                dayStart = epochDay * unitsPerDay;
            }
            values[i] = LocalDateTime.of(day, LocalTime.ofNanoOfDay((value - dayStart) * nanosPerUnit));
        }
        return values;
    }
}
