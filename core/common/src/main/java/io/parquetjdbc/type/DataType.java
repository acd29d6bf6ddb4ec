package io.parquetjdbc.type;

import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.StructVector;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A SQL type.
 *
 * @param precision the number of digits of an exact numeric type, otherwise 0
 * @param scale the number of fractional digits of a decimal, or of the seconds in a time or timestamp
 * @param children an array's element, a map's key and value, or a struct's fields
 * @param isJson whether a VARCHAR is {@link #JSON}, or a VARIANT is {@link #JSONB}
 * @param collation how a VARCHAR compares within a query, or null if by code point
 */
public record DataType(
        Kind kind,
        int precision,
        int scale,
        List<Field> children,
        boolean isJson,
        @Nullable TextCollation collation) {
    /** The maximum decimal precision that always fits in a long. */
    public static final int LONG_DIGITS = 18;
    /** The maximum decimal precision that always fits in 128 bits. */
    public static final int WIDE_DIGITS = 38;

    public static final DataType NULL = createFlatType(Kind.NULL, 0, 0);
    public static final DataType BOOLEAN = createFlatType(Kind.BOOLEAN, 0, 0);
    public static final DataType TINYINT = createFlatType(Kind.TINYINT, 3, 0);
    public static final DataType SMALLINT = createFlatType(Kind.SMALLINT, 5, 0);
    public static final DataType INTEGER = createFlatType(Kind.INTEGER, 10, 0);
    public static final DataType BIGINT = createFlatType(Kind.BIGINT, 19, 0);
    public static final DataType REAL = createFlatType(Kind.REAL, 0, 0);
    public static final DataType DOUBLE = createFlatType(Kind.DOUBLE, 0, 0);
    public static final DataType VARCHAR = createFlatType(Kind.VARCHAR, 0, 0);
    /** A string that contains a JSON document. It is stored, compared and reported to JDBC as VARCHAR. */
    public static final DataType JSON = new DataType(Kind.VARCHAR, 0, 0, List.of(), true);

    public static final DataType VARBINARY = createFlatType(Kind.VARBINARY, 0, 0);
    public static final DataType UUID = createFlatType(Kind.UUID, 0, 0);
    public static final DataType INTERVAL = createFlatType(Kind.INTERVAL, 0, 0);
    public static final DataType VARIANT = createFlatType(Kind.VARIANT, 0, 0);
    /** A JSON document as PostgreSQL's jsonb prints it. It compares by value as a VARIANT does, and is stored in files as JSON. */
    public static final DataType JSONB = new DataType(Kind.VARIANT, 0, 0, List.of(), true);

    public static final DataType DATE = createFlatType(Kind.DATE, 0, 0);
    public static final DataType TIME = createFlatType(Kind.TIME, 0, 9);

    public DataType(Kind kind, int precision, int scale, List<Field> children) {
        this(kind, precision, scale, children, false);
    }

    public DataType(Kind kind, int precision, int scale, List<Field> children, boolean isJson) {
        this(kind, precision, scale, children, isJson, null);
    }

    private static DataType createFlatType(Kind kind, int precision, int scale) {
        return new DataType(kind, precision, scale, List.of());
    }

    public static DataType varchar(@Nullable TextCollation collation) {
        return collation == null ? VARCHAR : new DataType(Kind.VARCHAR, 0, 0, List.of(), false, collation);
    }

    public static DataType decimal(int precision, int scale) {
        return createFlatType(Kind.DECIMAL, precision, scale);
    }

    /**
     * Returns the wall-clock timestamp type whose scale is the smallest of 3, 6 and 9 that covers
     * {@code fractionDigits}.
     */
    public static DataType timestamp(int fractionDigits) {
        if (fractionDigits <= 3) {
            return createFlatType(Kind.TIMESTAMP, 0, 3);
        }
        return createFlatType(Kind.TIMESTAMP, 0, fractionDigits <= 6 ? 6 : 9);
    }

    /** Returns the instant type with the scale that {@link #timestamp} selects. */
    public static DataType timestampTz(int fractionDigits) {
        return createFlatType(Kind.TIMESTAMP_TZ, 0, timestamp(fractionDigits).scale);
    }

    /**
     * Returns a nested type. All children become nullable, so that nested types differ only by their names and kinds.
     */
    public static DataType nested(Kind kind, List<Field> children) {
        return new DataType(
                kind,
                0,
                0,
                children.stream()
                        .map(child -> new Field(child.name(), child.type(), true))
                        .toList());
    }

    public static DataType array(DataType element) {
        return nested(Kind.ARRAY, List.of(new Field("element", element, true)));
    }

    public static DataType map(DataType key, DataType value) {
        return nested(Kind.MAP, List.of(new Field("key", key, true), new Field("value", value, true)));
    }

    public DataType child(int index) {
        return children.get(index).type();
    }

    /** Returns the element type of an array, or the key-value struct type of a map. */
    public DataType elementType() {
        return kind == Kind.ARRAY ? child(0) : new DataType(Kind.STRUCT, 0, 0, children);
    }

    public boolean isInteger() {
        return kind == Kind.TINYINT || kind == Kind.SMALLINT || kind == Kind.INTEGER || kind == Kind.BIGINT;
    }

    public boolean isExactNumber() {
        return isInteger() || kind == Kind.DECIMAL;
    }

    public boolean isFloatingPoint() {
        return kind == Kind.REAL || kind == Kind.DOUBLE;
    }

    public boolean isNumber() {
        return isExactNumber() || isFloatingPoint();
    }

    public boolean isTimestamp() {
        return kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMP_TZ;
    }

    public boolean isDateOrTimestamp() {
        return kind == Kind.DATE || isTimestamp();
    }

    /** Returns whether values are JSON text: JSON, JSONB or VARIANT. */
    public boolean isDocument() {
        return isJson || kind == Kind.VARIANT;
    }

    public boolean isJsonb() {
        return isJson && kind == Kind.VARIANT;
    }

    public boolean isNested() {
        return kind == Kind.ARRAY || kind == Kind.MAP || kind == Kind.STRUCT;
    }

    /** Returns whether this type or a type within it has a collation. */
    public boolean containsCollation() {
        for (Field child : children) {
            if (child.type().containsCollation()) {
                return true;
            }
        }
        return collation != null;
    }

    /** Returns this type with code point order for all of its strings. */
    public DataType withoutCollations() {
        if (!containsCollation()) {
            return this;
        }
        return isNested()
                ? nested(
                        kind,
                        children.stream()
                                .map(child ->
                                        new Field(child.name(), child.type().withoutCollations(), true))
                                .toList())
                : VARCHAR;
    }

    /** Returns whether values are stored in a {@link BytesVector}. */
    public boolean isStoredAsBytes() {
        return switch (kind) {
            case VARCHAR, VARBINARY, UUID, INTERVAL, VARIANT -> true;
            case DECIMAL -> precision > WIDE_DIGITS;
            default -> false;
        };
    }

    /** Returns whether a {@link LongVector} of this type can be {@linkplain LongVector#isWide wide}. */
    public boolean mayBeWide() {
        return kind == Kind.DECIMAL ? precision > LONG_DIGITS && !isStoredAsBytes() : isTimestamp() && scale == 9;
    }

    /** Creates an empty vector for values of this type. */
    public FlatVector newVector() {
        if (kind == Kind.STRUCT) {
            return new StructVector(
                    children.stream().map(child -> child.type().newVector()).toArray(FlatVector[]::new));
        } else if (isNested()) {
            return new ListVector(elementType().newVector());
        }
        return switch (kind) {
            case REAL, DOUBLE -> new DoubleVector();
            case INTERVAL -> new BytesVector(IntervalCollation.INSTANCE);
            case VARIANT -> new BytesVector(VariantCollation.INSTANCE);
            default -> isStoredAsBytes() ? new BytesVector(collation) : new LongVector();
        };
    }

    /** Returns the type in SQL syntax. */
    @Override
    public String toString() {
        return switch (kind) {
            case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
            case TIMESTAMP -> "TIMESTAMP(" + scale + ")";
            case TIMESTAMP_TZ -> "TIMESTAMP(" + scale + ") WITH TIME ZONE";
            case ARRAY, MAP, STRUCT ->
                children.stream()
                        .map(child -> (kind == Kind.STRUCT ? child.name() + " " : "") + child.type())
                        .collect(Collectors.joining(", ", kind + "(", ")"));
            case VARIANT -> isJson ? "JSONB" : kind.name();
            default -> isJson ? "JSON" : kind.name();
        };
    }
}
