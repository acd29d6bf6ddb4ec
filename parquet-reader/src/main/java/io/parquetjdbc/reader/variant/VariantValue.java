package io.parquetjdbc.reader.variant;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.EndOfDay;
import io.parquetjdbc.type.JsonFormatter;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A value in the variant binary encoding, with the metadata that names its fields. Offsets are checked as they are used. */
record VariantValue(ByteBuffer metadata, ByteBuffer bytes, LongAdder typedValueCount) {

    private static final int SHORT_STRING = 1;
    private static final int OBJECT = 2;
    private static final int ARRAY = 3;

    static ByteBuffer slice(BytesVector vector, int row) {
        return slice(ByteBuffer.wrap(vector.data()), vector.starts()[row], vector.lengths()[row]);
    }

    private static ByteBuffer slice(ByteBuffer bytes, long start, long length) {
        return bytes.slice(checkRange(bytes, start, length), (int) length).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns {@code start} if {@code bytes} has {@code length} bytes there. */
    private static int checkRange(ByteBuffer bytes, long start, long length) {
        if (start < 0 || length < 0 || length > bytes.capacity() - start) {
            throw createRangeError(bytes, start, length);
        }
        return (int) start;
    }

    private static ParquetException createRangeError(ByteBuffer bytes, long start, long length) {
        return ParquetException.corrupt(
                "invalid variant: cannot read " + length + " bytes at offset " + start + " of " + bytes.capacity());
    }

    private static int readFirstByte(ByteBuffer bytes) {
        return bytes.get(checkRange(bytes, 0, 1)) & 0xFF;
    }

    private int readInt(int position) {
        return bytes.getInt(checkRange(bytes, position, Integer.BYTES));
    }

    private long readLong(int position) {
        return bytes.getLong(checkRange(bytes, position, Long.BYTES));
    }

    private int getBasicType() {
        return readFirstByte(bytes) & 3;
    }

    private int getValueHeader() {
        return readFirstByte(bytes) >>> 2;
    }

    boolean isObject() {
        return getBasicType() == OBJECT;
    }

    private static long readUnsigned(ByteBuffer bytes, long offset, int byteWidth) {
        int position = checkRange(bytes, offset, byteWidth);
        long value = 0;
        for (int i = byteWidth - 1; i >= 0; i--) {
            value = value << 8 | (bytes.get(position + i) & 0xFF);
        }
        return value;
    }

    private static String decodeUtf8(ByteBuffer bytes) {
        return new String(bytes.array(), bytes.arrayOffset(), bytes.capacity(), UTF_8);
    }

    private String readFieldName(long fieldId) {
        int header = readFirstByte(metadata);
        if ((header & 0x0F) != 1) {
            throw ParquetException.unsupported("variant metadata version " + (header & 0x0F) + " is not supported");
        }
        int byteWidth = (header >>> 6) + 1;
        long count = readUnsigned(metadata, 1, byteWidth);
        if (fieldId >= count) {
            throw ParquetException.corrupt(
                    "variant field id " + fieldId + " is out of range for dictionary size " + count);
        }
        long start = readUnsigned(metadata, 1 + byteWidth * (fieldId + 1), byteWidth);
        long end = readUnsigned(metadata, 1 + byteWidth * (fieldId + 2), byteWidth);
        return decodeUtf8(slice(metadata, 1 + byteWidth * (count + 2) + start, end - start));
    }

    /** Calls {@code action} for each field of an object, or for each element of an array with an empty name. */
    private void forEachChild(BiConsumer<String, VariantValue> action) {
        int offsetWidth = (getValueHeader() & 3) + 1;
        int idWidth = isObject() ? (getValueHeader() >>> 2 & 3) + 1 : 0;
        int countWidth = (getValueHeader() >>> (isObject() ? 4 : 2) & 1) == 1 ? 4 : 1;
        long count = readUnsigned(bytes, 1, countWidth);
        int fieldIdsStart = 1 + countWidth;
        long offsetsStart = fieldIdsStart + count * idWidth;
        long valuesStart = offsetsStart + (count + 1) * offsetWidth;
        ByteBuffer values = slice(bytes, valuesStart, readUnsigned(bytes, valuesStart - offsetWidth, offsetWidth));
        for (long i = 0; i < count; i++) {
            long start = readUnsigned(bytes, offsetsStart + i * offsetWidth, offsetWidth);
            action.accept(
                    isObject() ? readFieldName(readUnsigned(bytes, fieldIdsStart + i * idWidth, idWidth)) : "",
                    new VariantValue(metadata, slice(values, start, values.capacity() - start), typedValueCount));
        }
    }

    void appendTo(StringBuilder json, int depth) {
        // Overlapping fields could expand a few bytes to an unbounded amount of JSON.
        InputSizeLimit.VALUE_CHARACTERS.check(json.length());
        if (depth > VariantAssembler.MAX_DEPTH) {
            throw new ParquetException(
                    ErrorCode.LIMIT_EXCEEDED, "a variant is nested more than " + VariantAssembler.MAX_DEPTH + " deep");
        } else if (getBasicType() == SHORT_STRING) {
            JsonFormatter.appendString(json, decodeUtf8(slice(bytes, 1, getValueHeader())));
        } else if (isObject()) {
            appendObject(json, createFieldAppenders(json, depth + 1));
        } else if (getBasicType() == ARRAY) {
            int contentStart = json.append('[').length();
            forEachChild((name, element) ->
                    element.appendTo(json.append(json.length() > contentStart ? "," : ""), depth + 1));
            json.append(']');
        } else {
            appendPrimitive(json);
        }
    }

    /** Returns, by field name, an action that appends that field's value to {@code json}. */
    SortedMap<String, Runnable> createFieldAppenders(StringBuilder json, int depth) {
        SortedMap<String, Runnable> fields = new TreeMap<>();
        AtomicLong nameBytes = new AtomicLong();
        forEachChild((name, field) -> {
            if (fields.put(name, () -> field.appendTo(json, depth)) != null) {
                throw ParquetException.corrupt("a variant object repeats the field name " + name);
            } else if (nameBytes.addAndGet(name.length()) > metadata.capacity()) {
                throw ParquetException.corrupt("the field names of a variant object overlap: " + nameBytes
                        + " characters in " + metadata.capacity() + " bytes of metadata");
            }
        });
        return fields;
    }

    /** Appends {@code fields} sorted by name, so that equal objects have equal JSON text. */
    static void appendObject(StringBuilder json, SortedMap<String, Runnable> fields) {
        int contentStart = json.append('{').length();
        fields.forEach((name, appendValue) -> {
            JsonFormatter.appendString(json.append(json.length() > contentStart ? "," : ""), name)
                    .append(':');
            appendValue.run();
        });
        json.append('}');
    }

    private void appendPrimitive(StringBuilder json) {
        Object value = switch (getValueHeader()) {
            case 0 -> null;
            case 1, 2 -> getValueHeader() == 1;
            case 3, 4, 5, 6 -> readSigned(1, 1 << (getValueHeader() - 3)).longValue();
            case 7 -> Double.longBitsToDouble(readLong(1));
            case 8, 9, 10 -> new BigDecimal(readSigned(2, 4 << (getValueHeader() - 8)), bytes.get(1) & 0xFF);
            case 11 -> LocalDate.ofEpochDay(readInt(1));
            case 12 -> readInstant(ChronoUnit.MICROS);
            case 13 -> LocalDateTime.ofInstant(readInstant(ChronoUnit.MICROS), ZoneOffset.UTC);
            case 14 -> (double) Float.intBitsToFloat(readInt(1));
            case 15 -> toByteArray(slice(bytes, 5, readInt(1)));
            case 16 -> decodeUtf8(slice(bytes, 5, readInt(1)));
            case 17 -> readTime();
            case 18 -> readInstant(ChronoUnit.NANOS);
            case 19 -> LocalDateTime.ofInstant(readInstant(ChronoUnit.NANOS), ZoneOffset.UTC);
            case 20 -> new UUID(Long.reverseBytes(readLong(1)), Long.reverseBytes(readLong(9)));
            default ->
                throw ParquetException.unsupported(
                        "a variant contains a value of the unknown type " + getValueHeader());
        };
        // Except for timestamps and REAL, the Java class of the value determines its JSON format.
        DataType type;
        if (value instanceof Instant || value instanceof LocalDateTime) {
            type = DataType.timestamp(9);
        } else {
            type = getValueHeader() == 14 ? DataType.REAL : DataType.NULL;
        }
        appendScalar(json, type, value, typedValueCount);
    }

    /** Appends {@code value}, and counts it in {@code typedValueCount} if it becomes a string although it is not one. */
    static void appendScalar(StringBuilder json, DataType type, @Nullable Object value, LongAdder typedValueCount) {
        int start = json.length();
        JsonFormatter.append(json, type, value, ZoneOffset.UTC);
        if (json.charAt(start) == '"' && !(value instanceof String)) {
            typedValueCount.increment();
        }
    }

    private Object readTime() {
        long micros = readLong(1);
        if (micros < 0 || micros > Values.NANOS_PER_DAY / 1000) {
            throw ParquetException.corrupt("a variant TIME of " + micros + " microseconds is outside the day");
        }
        return EndOfDay.fromNanoOfDay(micros * 1000);
    }

    private Instant readInstant(ChronoUnit unit) {
        return Instant.EPOCH.plus(readLong(1), unit);
    }

    private BigInteger readSigned(int position, int byteWidth) {
        checkRange(bytes, position, byteWidth);
        byte[] bigEndian = new byte[byteWidth];
        for (int i = 0; i < byteWidth; i++) {
            bigEndian[byteWidth - 1 - i] = bytes.get(position + i);
        }
        return new BigInteger(bigEndian);
    }

    private static byte[] toByteArray(ByteBuffer bytes) {
        return Arrays.copyOfRange(bytes.array(), bytes.arrayOffset(), bytes.arrayOffset() + bytes.capacity());
    }
}
