package io.parquetjdbc.benchmarks;

import dev.hardwood.row.StructAccessor;
import io.parquetjdbc.records.annotation.Column;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Objects;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** Flat records: all 17 columns of the table {@code trips}. */
final class TripRecords implements RecordWorkload<TripRecords.Trip> {
    private static final Schema TIMESTAMP =
            LogicalTypes.localTimestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
    private static final Schema SCHEMA = SchemaBuilder.record("Trip")
            .fields()
            .requiredLong("tripId")
            .requiredInt("vendorId")
            .name("pickupAt")
            .type()
            .optional()
            .type(TIMESTAMP)
            .name("dropoffAt")
            .type()
            .optional()
            .type(TIMESTAMP)
            .optionalInt("passengerCount")
            .requiredDouble("tripDistance")
            .requiredInt("pickupLocation")
            .requiredInt("dropoffLocation")
            .optionalString("pickupZone")
            .optionalString("paymentType")
            .requiredDouble("fareAmount")
            .requiredDouble("tipAmount")
            .requiredDouble("tollsAmount")
            .requiredDouble("totalAmount")
            .requiredLong("riderId")
            .optionalString("cab")
            .requiredBoolean("storedOffline")
            .endRecord();

    record Trip(
            long tripId,
            int vendorId,
            @Column(scale = 6) LocalDateTime pickupAt,
            @Column(scale = 6) LocalDateTime dropoffAt,
            @Nullable Integer passengerCount,
            double tripDistance,
            int pickupLocation,
            int dropoffLocation,
            String pickupZone,
            String paymentType,
            double fareAmount,
            double tipAmount,
            double tollsAmount,
            double totalAmount,
            long riderId,
            String cab,
            boolean storedOffline) {}

    @Override
    public Class<Trip> getRecordClass() {
        return Trip.class;
    }

    @Override
    public Trip readRecord(StructAccessor row) {
        return new Trip(
                row.getLong(0),
                row.getInt(1),
                row.getLocalTimestamp(2),
                row.getLocalTimestamp(3),
                row.isNull(4) ? null : row.getInt(4),
                row.getDouble(5),
                row.getInt(6),
                row.getInt(7),
                row.getString(8),
                row.getString(9),
                row.getDouble(10),
                row.getDouble(11),
                row.getDouble(12),
                row.getDouble(13),
                row.getLong(14),
                row.getString(15),
                row.getBoolean(16));
    }

    @Override
    public Schema getAvroSchema() {
        return SCHEMA;
    }

    @Override
    public GenericRecord toAvro(Trip trip) {
        return RecordWorkload.createAvroRecord(
                SCHEMA,
                trip.tripId(),
                trip.vendorId(),
                toMicros(trip.pickupAt()),
                toMicros(trip.dropoffAt()),
                trip.passengerCount(),
                trip.tripDistance(),
                trip.pickupLocation(),
                trip.dropoffLocation(),
                trip.pickupZone(),
                trip.paymentType(),
                trip.fareAmount(),
                trip.tipAmount(),
                trip.tollsAmount(),
                trip.totalAmount(),
                trip.riderId(),
                trip.cab(),
                trip.storedOffline());
    }

    private static long toMicros(LocalDateTime time) {
        return time.toEpochSecond(ZoneOffset.UTC) * 1_000_000 + time.getNano() / 1000;
    }

    @Override
    public double computeDigest(Trip trip) {
        long integers = trip.tripId()
                + trip.vendorId()
                + trip.pickupAt().getSecond()
                + trip.dropoffAt().getDayOfMonth()
                + Objects.requireNonNullElse(trip.passengerCount(), 0)
                + trip.pickupLocation()
                + trip.dropoffLocation()
                + trip.pickupZone().length()
                + trip.paymentType().length()
                + trip.riderId() % 1024
                + trip.cab().length()
                + (trip.storedOffline() ? 1 : 0);
        return trip.tripDistance()
                + trip.fareAmount()
                + trip.tipAmount()
                + trip.tollsAmount()
                + trip.totalAmount()
                + (double) integers;
    }
}
