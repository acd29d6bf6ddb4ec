package io.parquetjdbc.writer.variant;

import com.fasterxml.jackson.core.JsonToken;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.variant.VariantAssembler;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Utf8Buffer;
import io.parquetjdbc.type.Utf8JsonParser;
import io.parquetjdbc.vector.BytesVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Encodes JSON in Parquet's variant binary encoding, one document at a time. Not thread-safe. */
final class VariantEncoder {
    private static final int METADATA_VERSION = 1;

    private static final int SHORT_STRING = 1;
    private static final int OBJECT = 2;
    private static final int ARRAY = 3;

    private static final int NULL = 0;
    private static final int TRUE = 1;
    private static final int FALSE = 2;
    private static final int INT8 = 3;
    private static final int DOUBLE = 7;
    private static final int DECIMAL4 = 8;
    private static final int STRING = 16;

    private static final int MAX_SHORT_STRING_LENGTH = 63;
    private static final int MAX_SMALL_COUNT = 255;
    private static final int DECIMAL4_DIGITS = 9;
    private static final int MAX_NUMBER_LENGTH = 100;

    private final Utf8JsonParser parser = new Utf8JsonParser(false);
    private final Utf8Buffer output = Utf8Buffer.createForValues();
    private final Utf8Buffer header = Utf8Buffer.createForValues();
    private final List<byte[]> keys = new ArrayList<>();
    private final Map<ByteBuffer, Integer> keyIds = new HashMap<>();

    /** A field or element, by its key's id and its offset in the container's values. */
    private record Item(int keyId, int offset) {}

    /** Appends the encoding of the document at {@code row} of {@code documents} to {@code metadata} and {@code values}. */
    void appendVariant(BytesVector documents, int row, BytesVector metadata, BytesVector values) {
        keys.clear();
        keyIds.clear();
        output.clear();
        int start = documents.starts()[row];
        encodeValue(parser.readRoot(documents.data(), start, start + documents.lengths()[row]));
        parser.finishDocument();
        values.append(output.getBytes(), 0, output.size());
        encodeMetadata();
        metadata.append(output.getBytes(), 0, output.size());
    }

    private void encodeMetadata() {
        int totalLength = 0;
        for (byte[] key : keys) {
            totalLength += key.length;
        }
        int width = getWidth(Math.max(totalLength, keys.size()));
        output.clear();
        appendLittleEndian(output, METADATA_VERSION | (width - 1) << 6, 1);
        appendLittleEndian(output, keys.size(), width);
        int offset = 0;
        for (byte[] key : keys) {
            appendLittleEndian(output, offset, width);
            offset += key.length;
        }
        appendLittleEndian(output, offset, width);
        keys.forEach(key -> output.append(key, 0, key.length));
    }

    private void encodeValue(JsonToken token) {
        switch (token) {
            case START_OBJECT, START_ARRAY -> encodeContainer(token == JsonToken.START_OBJECT);
            case VALUE_NULL -> appendPrimitiveHeader(NULL);
            case VALUE_TRUE -> appendPrimitiveHeader(TRUE);
            case VALUE_FALSE -> appendPrimitiveHeader(FALSE);
            case VALUE_STRING -> encodeString();
            default -> encodeNumber(token);
        }
    }

    private void encodeString() {
        parser.loadScalar(JsonToken.VALUE_STRING);
        int length = parser.getTextByteCount();
        if (length <= MAX_SHORT_STRING_LENGTH) {
            appendLittleEndian(output, SHORT_STRING | length << 2, 1);
        } else {
            appendPrimitiveHeader(STRING);
            appendLittleEndian(output, length, Integer.BYTES);
        }
        output.append(parser.getTextBytes(), parser.getTextStart(), length);
    }

    /** A number without an exponent is an integer or a decimal, so that it keeps its digits. */
    private void encodeNumber(JsonToken token) {
        if (parser.hasUnscaledValue()
                && (parser.getUnscaledValue() != 0 || parser.getInput()[parser.getValueStart()] != '-')) {
            encodeSmallNumber(parser.getUnscaledValue(), parser.getScale(), parser.getDigitCount());
            return;
        }
        parser.loadScalar(token);
        String text = parser.getTextAsString();
        double approximation = Double.parseDouble(text);
        BigDecimal exact = text.length() > MAX_NUMBER_LENGTH || Double.isInfinite(approximation) || approximation == 0
                ? null
                : new BigDecimal(text);
        boolean isDouble = exact == null
                ? text.matches("-?0(\\.0*)?([eE].*)?")
                : BigDecimal.valueOf(approximation).compareTo(exact) == 0;
        boolean isDecimal = exact != null
                && exact.scale() <= DataType.WIDE_DIGITS
                && exact.precision() - Math.min(0, exact.scale()) <= DataType.WIDE_DIGITS;
        if (isDouble && (parser.hasExponent() || !isDecimal)) {
            appendPrimitiveHeader(DOUBLE);
            appendLittleEndian(output, Double.doubleToRawLongBits(approximation), Long.BYTES);
        } else if (exact != null && isDecimal) {
            encodeLargeNumber(exact.setScale(Math.max(0, exact.scale())));
        } else {
            throw new ParquetException(
                    ErrorCode.OVERFLOW,
                    "the number " + text.substring(0, Math.min(text.length(), MAX_NUMBER_LENGTH))
                            + " fits neither a DOUBLE nor a DECIMAL of 38 digits, so a VARIANT cannot store it. Cast the column to JSON");
        }
    }

    private void encodeSmallNumber(long unscaled, int scale, int digitCount) {
        if (scale == 0) {
            int bitCount = Long.SIZE + 1 - Long.numberOfLeadingZeros(unscaled ^ (unscaled >> 63));
            int sizeExponent = Integer.SIZE - Integer.numberOfLeadingZeros((bitCount - 1) / Byte.SIZE);
            appendPrimitiveHeader(INT8 + sizeExponent);
            appendLittleEndian(output, unscaled, 1 << sizeExponent);
        } else {
            appendPrimitiveHeader(digitCount <= DECIMAL4_DIGITS ? DECIMAL4 : DECIMAL4 + 1);
            appendLittleEndian(output, scale, 1);
            appendLittleEndian(output, unscaled, digitCount <= DECIMAL4_DIGITS ? Integer.BYTES : Long.BYTES);
        }
    }

    private void encodeLargeNumber(BigDecimal number) {
        BigInteger unscaled = number.unscaledValue();
        if (number.scale() == 0 && unscaled.bitLength() < Long.SIZE) {
            encodeSmallNumber(unscaled.longValue(), 0, number.precision());
            return;
        }
        appendPrimitiveHeader(DECIMAL4 + 2);
        appendLittleEndian(output, number.scale(), 1);
        appendLittleEndian(output, unscaled.longValue(), Long.BYTES);
        appendLittleEndian(output, unscaled.shiftRight(Long.SIZE).longValue(), Long.BYTES);
    }

    /** The header's size depends on the values, so they are encoded first and then moved behind it. */
    private void encodeContainer(boolean isObject) {
        if (parser.getDepth() > VariantAssembler.MAX_DEPTH) {
            throw new ParquetException(
                    ErrorCode.LIMIT_EXCEEDED, "a variant is nested more than " + VariantAssembler.MAX_DEPTH + " deep");
        }
        int start = output.size();
        List<Item> items = new ArrayList<>();
        for (JsonToken token = parser.readItem(); !token.isStructEnd(); token = parser.readItem()) {
            InputSizeLimit.VALUE_ITEMS.check(items.size());
            items.add(new Item(isObject ? findKeyId() : 0, output.size() - start));
            encodeValue(token);
        }
        if (isObject) {
            sortFields(items);
        }
        int valuesLength = output.size() - start;
        encodeHeader(isObject, items, valuesLength);
        output.append(header.getBytes(), 0, header.size());
        System.arraycopy(output.getBytes(), start, output.getBytes(), start + header.size(), valuesLength);
        System.arraycopy(header.getBytes(), 0, output.getBytes(), start, header.size());
    }

    private int findKeyId() {
        parser.loadKey();
        int start = parser.getTextStart();
        byte[] key = Arrays.copyOfRange(parser.getTextBytes(), start, start + parser.getTextByteCount());
        return keyIds.computeIfAbsent(ByteBuffer.wrap(key), _ -> {
            keys.add(key);
            return keys.size() - 1;
        });
    }

    /** Readers search the fields of an object by the order of their names' bytes. */
    private void sortFields(List<Item> fields) {
        fields.sort((left, right) -> Arrays.compareUnsigned(keys.get(left.keyId()), keys.get(right.keyId())));
        for (int i = 1; i < fields.size(); i++) {
            if (fields.get(i).keyId() == fields.get(i - 1).keyId()) {
                throw new ParquetException(ErrorCode.INVALID_ARGUMENT, "an object in a variant has a key twice");
            }
        }
    }

    private void encodeHeader(boolean isObject, List<Item> items, int valuesLength) {
        int offsetWidth = getWidth(valuesLength);
        int idWidth = getWidth(keys.size());
        int largeFlag = items.size() > MAX_SMALL_COUNT ? 1 : 0;
        int flags = (offsetWidth - 1) | (isObject ? (idWidth - 1) << 2 | largeFlag << 4 : largeFlag << 2);
        header.clear();
        appendLittleEndian(header, (isObject ? OBJECT : ARRAY) | flags << 2, 1);
        appendLittleEndian(header, items.size(), largeFlag == 1 ? Integer.BYTES : 1);
        for (int i = 0; isObject && i < items.size(); i++) {
            appendLittleEndian(header, items.get(i).keyId(), idWidth);
        }
        for (Item item : items) {
            appendLittleEndian(header, item.offset(), offsetWidth);
        }
        appendLittleEndian(header, valuesLength, offsetWidth);
    }

    /** Returns the number of bytes that the unsigned {@code maxValue} needs. */
    private static int getWidth(int maxValue) {
        return Math.max(1, Integer.BYTES - Integer.numberOfLeadingZeros(maxValue) / Byte.SIZE);
    }

    private void appendPrimitiveHeader(int typeId) {
        appendLittleEndian(output, typeId << 2, 1);
    }

    private static void appendLittleEndian(Utf8Buffer buffer, long value, int byteCount) {
        for (int i = 0; i < byteCount; i++) {
            buffer.append((char) (value >>> (Byte.SIZE * i) & 0xFF));
        }
    }
}
