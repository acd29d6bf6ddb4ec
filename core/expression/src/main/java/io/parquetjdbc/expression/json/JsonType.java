package io.parquetjdbc.expression.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.type.DataType;
import java.math.BigInteger;

/** DuckDB's names for the types of JSON values. Only a merged structure has HUGEINT or JSON. */
public enum JsonType {
    NULL,
    BOOLEAN,
    UBIGINT,
    BIGINT,
    HUGEINT,
    DOUBLE,
    VARCHAR,
    ARRAY,
    OBJECT,
    JSON;

    /** The sign and the twenty digits of the longest 64-bit integer. */
    private static final int MAX_INTEGER_LENGTH = 21;

    @SuppressWarnings("ImmutableEnumChecker")
    private final byte[] nameBytes = name().getBytes(UTF_8);

    /** The caller must not change the array. */
    public byte[] getNameBytes() {
        return nameBytes;
    }

    /** Returns the type of the value whose first token is {@code [from, to)} of {@code bytes}. */
    public static JsonType of(byte[] bytes, int from, int to) {
        return switch (bytes[from]) {
            case '{' -> OBJECT;
            case '[' -> ARRAY;
            case '"' -> VARCHAR;
            case 'n' -> NULL;
            case 't', 'f' -> BOOLEAN;
            default -> ofNumber(bytes, from, to);
        };
    }

    private static JsonType ofNumber(byte[] bytes, int from, int to) {
        int length = to - from;
        for (int i = from; i < to; i++) {
            if (bytes[i] == '.' || bytes[i] > '9' || length > MAX_INTEGER_LENGTH) {
                return DOUBLE;
            }
        }
        int bitLength =
                length <= DataType.LONG_DIGITS ? 0 : new BigInteger(new String(bytes, from, length, UTF_8)).bitLength();
        if (bytes[from] == '-') {
            return bitLength < Long.SIZE ? BIGINT : DOUBLE;
        }
        return bitLength <= Long.SIZE ? UBIGINT : DOUBLE;
    }
}
