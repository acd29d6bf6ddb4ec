package io.parquetjdbc.sql.syntax;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.TypeConstraint;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlPostfixOperator;
import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/** A type name in SQL text. Accepts the type names of PostgreSQL and DuckDB. */
public final class TypeNameSpec extends SqlTypeNameSpec {
    /** The scale of a DECIMAL that specifies no precision. */
    private static final int DEFAULT_SCALE = 9;

    private static final int MAX_PRECISION = 1000;
    private static final Set<String> NESTED_TYPES = Set.of("array", "map", "struct", "row");

    private final String name;
    private final int precision;
    private final int scale;
    private final List<FieldSpec> fieldSpecs;

    /** A field of a struct, or the unnamed element, key or value of an array or a map. */
    public record FieldSpec(String name, TypeNameSpec type) {}

    /** The operator in {@code x::type}. */
    public static final class PostfixCast extends SqlPostfixOperator {
        private static final int PRECEDENCE_BELOW_SUBSCRIPT = 94;

        @SuppressWarnings("Immutable")
        private final TypeNameSpec type;

        public PostfixCast(TypeNameSpec type) {
            super("::", SqlKind.OTHER, PRECEDENCE_BELOW_SUBSCRIPT, null, null, null);
            this.type = type;
        }

        public TypeNameSpec getType() {
            return type;
        }
    }

    public TypeNameSpec(String name, SqlParserPos position) {
        this(name, -1, -1, List.of(), position);
    }

    /** {@code precision} and {@code scale} are -1 if unspecified. */
    public TypeNameSpec(String name, int precision, int scale, List<FieldSpec> fieldSpecs, SqlParserPos position) {
        super(new SqlIdentifier(name, position), position);
        this.name = name.toLowerCase(Locale.ROOT);
        this.precision = precision;
        this.scale = scale;
        this.fieldSpecs = fieldSpecs;
    }

    /** Returns the type of an array of this type. {@code length} is -1 if unspecified. */
    public TypeNameSpec array(int length) {
        return new TypeNameSpec("array", length, -1, List.of(new FieldSpec("", this)), getParserPos());
    }

    public static boolean namesParts(String type) {
        return type.equalsIgnoreCase("struct") || type.equalsIgnoreCase("row");
    }

    /** Whether {@code token} is the next word of a type name that starts with {@code prefix}. */
    public static boolean continuesName(String prefix, String token) {
        return token.equalsIgnoreCase("precision")
                || token.equalsIgnoreCase("varying")
                || prefix.equalsIgnoreCase("national");
    }

    /** Returns the named type. Throws if the name is unknown or its parameters are invalid. */
    public DataType resolve() {
        DataType type = findType();
        if (type != null) {
            return type;
        }
        String alternative = switch (name) {
            case "timetz" -> "time or timestamptz";
            case "bit", "bit varying", "bitstring", "varbit" -> "boolean, blob or an integer type";
            case "enum", "inet", "cidr", "xml" -> "text";
            case "money" -> "decimal(p, s)";
            case "union" -> "struct(...) or variant";
            default -> throw new ParquetException(ErrorCode.SYNTAX, "There is no type named " + name);
        };
        throw ParquetException.unsupported("The type " + name + " is not supported; use " + alternative);
    }

    /** Returns what this name requires of a value beyond the type that {@link #resolve} returns, or null if nothing. */
    public @Nullable TypeConstraint findConstraint() {
        return switch (name) {
            case "utinyint", "uint8" -> TypeConstraint.IntegerRange.createUnsigned("UTINYINT", 8);
            case "usmallint", "uint16" -> TypeConstraint.IntegerRange.createUnsigned("USMALLINT", 16);
            case "uinteger", "uint32" -> TypeConstraint.IntegerRange.createUnsigned("UINTEGER", 32);
            case "ubigint", "uint64" -> TypeConstraint.IntegerRange.createUnsigned("UBIGINT", 64);
            case "uhugeint", "uint128" -> TypeConstraint.IntegerRange.createUnsigned("UHUGEINT", 128);
            case "hugeint", "int128" -> TypeConstraint.IntegerRange.createSigned("HUGEINT", 128);
            case "array" ->
                constrainElements(precision, fieldSpecs.getFirst().type().findConstraint());
            case "map" -> constrainElements(-1, findFieldConstraints());
            case "struct", "row" -> findFieldConstraints();
            default -> null;
        };
    }

    private static @Nullable TypeConstraint constrainElements(int length, @Nullable TypeConstraint element) {
        return length < 0 && element == null ? null : new TypeConstraint.Elements(length, element);
    }

    private @Nullable TypeConstraint findFieldConstraints() {
        Map<Integer, TypeConstraint> constraints = new HashMap<>();
        for (int i = 0; i < fieldSpecs.size(); i++) {
            TypeConstraint constraint = fieldSpecs.get(i).type().findConstraint();
            if (constraint != null) {
                constraints.put(i, constraint);
            }
        }
        return constraints.isEmpty() ? null : new TypeConstraint.Fields(Map.copyOf(constraints));
    }

    /** Returns the number of fractional digits to which a cast rounds seconds if the type holds more, and otherwise -1. */
    public int getRoundedFractionDigits() {
        DataType type = resolve();
        int digits = name.equals("timestamp_s") ? 0 : precision;
        return (type.isTimestamp() || type.kind() == Kind.TIME) && digits < type.scale() ? digits : -1;
    }

    /** Whether {@code token} is a complete type name, which may precede the string of a typed literal. */
    public static boolean isScalarTypeName(String token) {
        return !NESTED_TYPES.contains(token.toLowerCase(Locale.ROOT))
                && new TypeNameSpec(token, SqlParserPos.ZERO).findType() != null;
    }

    /** Returns the type of a JDBC escape such as <code>{d '2024-01-02'}</code>, or null if {@code keyword} starts no literal. */
    public static @Nullable String findJdbcEscapeType(String keyword) {
        return switch (keyword.toLowerCase(Locale.ROOT)) {
            case "d" -> "DATE";
            case "t" -> "TIME";
            case "ts" -> "TIMESTAMP";
            case "guid" -> "UUID";
            default -> null;
        };
    }

    private @Nullable DataType findType() {
        int fractionDigits = precision < 0 ? 6 : precision;
        return switch (name) {
            case "boolean", "bool", "logical" -> DataType.BOOLEAN;
            case "tinyint", "int1" -> DataType.TINYINT;
            case "smallint", "int2", "int16", "short", "utinyint", "uint8" -> DataType.SMALLINT;
            case "integer", "int", "int4", "int32", "signed", "usmallint", "uint16" -> DataType.INTEGER;
            case "bigint", "int8", "int64", "long", "uinteger", "uint32" -> DataType.BIGINT;
            case "ubigint", "uint64" -> DataType.decimal(20, 0);
            case "hugeint", "int128" -> DataType.decimal(DataType.WIDE_DIGITS, 0);
            case "uhugeint", "uint128" -> DataType.decimal(DataType.WIDE_DIGITS + 1, 0);
            case "bignum", "varint" -> DataType.decimal(MAX_PRECISION, 0);
            case "real", "float4" -> DataType.REAL;
            case "float" -> precision > 0 && precision <= 24 ? DataType.REAL : DataType.DOUBLE;
            case "double", "double precision", "float8" -> DataType.DOUBLE;
            case "decimal", "dec", "numeric" -> resolveDecimal();
            case "varchar",
                    "text",
                    "string",
                    "char",
                    "character",
                    "character varying",
                    "char varying",
                    "bpchar",
                    "clob",
                    "nchar",
                    "nchar varying",
                    "nvarchar",
                    "national char",
                    "national character",
                    "national char varying",
                    "national character varying" -> DataType.VARCHAR;
            case "json" -> DataType.JSON;
            case "jsonb" -> DataType.JSONB;
            case "jsonpath" -> DataType.VARCHAR;
            case "varbinary", "binary", "binary varying", "bytea", "blob" -> DataType.VARBINARY;
            case "variant" -> DataType.VARIANT;
            case "array" -> DataType.array(resolveFields(1, 1).get(0).type());
            case "map" ->
                DataType.map(
                        resolveFields(2, 2).get(0).type(),
                        resolveFields(2, 2).get(1).type());
            case "struct", "row" -> DataType.nested(Kind.STRUCT, resolveFields(1, Integer.MAX_VALUE));
            case "uuid", "guid" -> DataType.UUID;
            case "interval" -> DataType.INTERVAL;
            case "date" -> DataType.DATE;
            case "time", "time_ns" -> DataType.TIME;
            case "timestamp", "datetime" -> DataType.timestamp(fractionDigits);
            case "timestamp_s", "timestamp_ms" -> DataType.timestamp(3);
            case "timestamp_us" -> DataType.timestamp(6);
            case "timestamp_ns" -> DataType.timestamp(9);
            case "timestamptz", "datetimetz" -> DataType.timestampTz(fractionDigits);
            default -> null;
        };
    }

    private List<Field> resolveFields(int minCount, int maxCount) {
        if (fieldSpecs.size() < minCount || fieldSpecs.size() > maxCount) {
            throw new ParquetException(
                    ErrorCode.SYNTAX, "Nested types are written like int[], map(text, int) and struct(a int, b text)");
        }
        return fieldSpecs.stream()
                .map(fieldSpec -> new Field(fieldSpec.name(), fieldSpec.type().resolve(), true))
                .toList();
    }

    private DataType resolveDecimal() {
        if (precision == 0 || precision > MAX_PRECISION || scale > precision) {
            throw new ParquetException(
                    ErrorCode.SYNTAX,
                    "DECIMAL requires a precision of 1 to " + MAX_PRECISION
                            + " digits and a scale no greater than the precision");
        }
        return precision < 0
                ? DataType.decimal(DataType.WIDE_DIGITS, DEFAULT_SCALE)
                : DataType.decimal(precision, Math.max(0, scale));
    }

    /** Whether this is a timestamp or decimal without an explicit precision, which then depends on the value. */
    public boolean hasUnspecifiedPrecision() {
        return precision < 0
                && !name.startsWith("timestamp_")
                && (resolve().isTimestamp() || resolve().equals(DataType.decimal(DataType.WIDE_DIGITS, DEFAULT_SCALE)));
    }

    /** Returns the length to which a cast truncates strings, or -1 if there is none. */
    public int getMaxStringLength() {
        return resolve().equals(DataType.VARCHAR) ? precision : -1;
    }

    @Override
    public RelDataType deriveType(SqlValidator validator) {
        throw new IllegalStateException("Casts are rewritten before validation");
    }

    @Override
    public void unparse(SqlWriter writer, int leftPrecedence, int rightPrecedence) {
        writer.keyword(name);
    }

    @Override
    public boolean equalsDeep(SqlTypeNameSpec other, Litmus litmus) {
        return other instanceof TypeNameSpec that
                && name.equals(that.name)
                && precision == that.precision
                && scale == that.scale
                && fieldSpecs.equals(that.fieldSpecs);
    }
}
