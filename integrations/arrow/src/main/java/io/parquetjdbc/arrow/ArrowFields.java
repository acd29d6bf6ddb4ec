package io.parquetjdbc.arrow;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.extension.JsonType;
import org.apache.arrow.vector.extension.UuidType;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Maps SQL types to Arrow types. */
final class ArrowFields {
    private static final int MAX_DECIMAL256_DIGITS = 76;

    private ArrowFields() {}

    /** Returns whether {@code type} is a decimal that is wider than Arrow's, and is therefore exported as text. */
    static boolean isDecimalText(DataType type) {
        return type.kind() == Kind.DECIMAL && type.precision() > MAX_DECIMAL256_DIGITS;
    }

    /** Returns the child fields of {@code type} in Arrow's layout, in which a map is a list of non-null entries with non-null keys. */
    static List<Field> getChildren(DataType type) {
        if (type.kind() != Kind.MAP) {
            return type.children();
        }
        List<Field> entryFields = List.of(
                new Field(MapVector.KEY_NAME, type.child(0), false),
                new Field(MapVector.VALUE_NAME, type.child(1), true));
        return List.of(new Field(MapVector.DATA_VECTOR_NAME, new DataType(Kind.STRUCT, 0, 0, entryFields), false));
    }

    /** @param zone the time zone that annotates instants */
    static org.apache.arrow.vector.types.pojo.Field toArrowField(Field field, ZoneId zone) {
        return new org.apache.arrow.vector.types.pojo.Field(
                field.name(),
                new FieldType(field.nullable(), toArrowType(field.type(), zone), null),
                getChildren(field.type()).stream()
                        .map(child -> toArrowField(child, zone))
                        .toList());
    }

    private static ArrowType toArrowType(DataType type, ZoneId zone) {
        return switch (type.kind()) {
            case NULL -> ArrowType.Null.INSTANCE;
            case BOOLEAN -> ArrowType.Bool.INSTANCE;
            case TINYINT -> new ArrowType.Int(Byte.SIZE, true);
            case SMALLINT -> new ArrowType.Int(Short.SIZE, true);
            case INTEGER -> new ArrowType.Int(Integer.SIZE, true);
            case BIGINT -> new ArrowType.Int(Long.SIZE, true);
            case REAL -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case DECIMAL ->
                isDecimalText(type)
                        ? ArrowType.Utf8.INSTANCE
                        : new ArrowType.Decimal(type.precision(), type.scale(), type.isStoredAsBytes() ? 256 : 128);
            case VARCHAR, VARIANT ->
                type.isDocument() ? new JsonType(ArrowType.Utf8.INSTANCE) : ArrowType.Utf8.INSTANCE;
            case VARBINARY -> ArrowType.Binary.INSTANCE;
            case UUID -> UuidType.INSTANCE;
            case INTERVAL -> new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO);
            case DATE -> new ArrowType.Date(DateUnit.DAY);
            case TIME -> new ArrowType.Time(TimeUnit.NANOSECOND, Long.SIZE);
            case TIMESTAMP -> new ArrowType.Timestamp(getTimeUnit(type), null);
            case TIMESTAMP_TZ -> new ArrowType.Timestamp(getTimeUnit(type), formatZone(zone));
            case ARRAY -> ArrowType.List.INSTANCE;
            case MAP -> new ArrowType.Map(false);
            case STRUCT -> ArrowType.Struct.INSTANCE;
        };
    }

    private static TimeUnit getTimeUnit(DataType timestampType) {
        return switch (timestampType.scale()) {
            case 3 -> TimeUnit.MILLISECOND;
            case 6 -> TimeUnit.MICROSECOND;
            default -> TimeUnit.NANOSECOND;
        };
    }

    /** Arrow accepts names of the tz database and offsets, but not Java's {@code Z} or {@code GMT+02:00}. */
    private static String formatZone(ZoneId zone) {
        ZoneId normalizedZone = zone.normalized();
        return normalizedZone.equals(ZoneOffset.UTC) ? "UTC" : normalizedZone.getId();
    }
}
