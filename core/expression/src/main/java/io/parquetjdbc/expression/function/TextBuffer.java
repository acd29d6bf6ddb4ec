package io.parquetjdbc.expression.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** A reusable buffer in which a kernel builds one UTF-8 string or binary value at a time. Not thread-safe. */
public final class TextBuffer {
    /** Appends the value of one row of a function's result. */
    public interface RowFormatter {
        void append(int row, TextBuffer output);
    }

    private static final int MAX_LONG_DIGITS = 19;

    private byte[] bytes = new byte[128];
    private int length;

    /** Binds {@code call} to a function of {@code type}, with the formatter that {@code factory} creates for each batch. */
    public static Expression bindFormatter(
            CallBinding call, DataType type, List<Expression> operands, Function<FlatVector[], RowFormatter> factory) {
        return call.bindRowLoop(type, operands, (arguments, result) -> {
            RowFormatter formatter = factory.apply(arguments);
            TextBuffer buffer = new TextBuffer();
            return row -> {
                formatter.append(row, buffer);
                buffer.moveTo((BytesVector) result, row);
            };
        });
    }

    /** Copies the contents to {@code row} of {@code result}, and empties this buffer. */
    public void moveTo(BytesVector result, int row) {
        result.set(row, bytes, 0, length);
        length = 0;
    }

    /** Returns the length in bytes. */
    public int getLength() {
        return length;
    }

    /** Adds {@code count} bytes, and returns the index of the first. */
    private int extend(long count) {
        if (count > bytes.length - length) {
            InputSizeLimit.COLUMN_BYTES.check(length + count);
            bytes = Arrays.copyOf(bytes, (int) Math.max(length + count, length + length / 2L));
        }
        length += (int) count;
        return length - (int) count;
    }

    public void appendByte(int value) {
        int index = extend(1);
        bytes[index] = (byte) value;
    }

    public void append(byte[] source, int start, int count) {
        int index = extend(count);
        System.arraycopy(source, start, bytes, index, count);
    }

    public void append(BytesVector strings, int row) {
        append(strings.data(), strings.starts()[row], strings.lengths()[row]);
    }

    public void append(String text) {
        byte[] encoded = text.getBytes(UTF_8);
        append(encoded, 0, encoded.length);
    }

    @AllowInlining
    public void appendCodePoint(int codePoint) {
        if (codePoint < 0x80) {
            appendByte(codePoint);
            return;
        }
        int continuationCount = (codePoint < 0x800 ? 1 : 2) + (codePoint > 0xFFFF ? 1 : 0);
        appendByte((0xFF80 >> continuationCount) | (codePoint >> (6 * continuationCount)));
        for (int shift = 6 * (continuationCount - 1); shift >= 0; shift -= 6) {
            appendByte(0x80 | ((codePoint >> shift) & 0x3F));
        }
    }

    /** Appends nothing if {@code count} is not positive. */
    @AllowInlining
    public void appendRepeated(int codePoint, int count) {
        for (int i = 0; i < count; i++) {
            appendCodePoint(codePoint);
        }
    }

    /** Appends the non-negative {@code value} in decimal, with leading zeros up to {@code minDigits}. */
    @AllowInlining
    public void appendDigits(long value, int minDigits) {
        int start = extend(Math.max(minDigits, countDigits(value)));
        long rest = value;
        for (int i = length - 1; i >= start; i--, rest /= 10) {
            bytes[i] = (byte) ('0' + rest % 10);
        }
    }

    /** Returns the number of decimal digits of the non-negative {@code value}. */
    @AllowInlining
    public static int countDigits(long value) {
        int count = 1;
        while (count < MAX_LONG_DIGITS && value >= Values.powerOfTen(count)) {
            count++;
        }
        return count;
    }

    /** Appends two hexadecimal digits for each of {@code count} bytes. */
    public void appendHex(byte[] source, int start, int count, boolean isUpperCase) {
        String digits = isUpperCase ? "0123456789ABCDEF" : "0123456789abcdef";
        int index = extend(2L * count);
        for (int i = 0; i < count; i++) {
            bytes[index + 2 * i] = (byte) digits.charAt((source[start + i] >> 4) & 0xF);
            bytes[index + 2 * i + 1] = (byte) digits.charAt(source[start + i] & 0xF);
        }
    }

    @Override
    public String toString() {
        return new String(bytes, 0, length, UTF_8);
    }
}
