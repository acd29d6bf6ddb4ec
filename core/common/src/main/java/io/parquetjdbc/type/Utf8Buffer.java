package io.parquetjdbc.type;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.vector.LittleEndianBytes;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.function.LongConsumer;

/**
 * A growable UTF-8 buffer with fast paths for values that {@link ValueFormatter} would format through objects. Not
 * thread-safe.
 */
public final class Utf8Buffer {
    private static final int MIN_EPOCH_DAY = (int) LocalDate.of(1000, 1, 1).toEpochDay();
    private static final int MAX_EPOCH_DAY = (int) LocalDate.of(9999, 12, 31).toEpochDay();

    private static final int MAX_VALUE_LENGTH = 40;
    private static final int DATE_CACHE_SIZE = 4096;
    private static final long ASCII_ZEROS = 0x3030303030303030L;
    private static final long DASHES = '-' | ('-' << 24);
    private static final int TEN_POW_8 = 100_000_000;

    private final LongConsumer growthListener;
    private byte[] bytes = {};
    private int size;
    /** A direct-mapped cache with two longs per entry: the epoch day and its eight ASCII digits. */
    private long[] dateCache = {};

    public Utf8Buffer(LongConsumer growthListener) {
        this.growthListener = growthListener;
    }

    /** Creates a buffer for one value at a time, which is limited as a column of a batch is. */
    public static Utf8Buffer createForValues() {
        long[] capacity = {0};
        return new Utf8Buffer(addedBytes -> {
            capacity[0] += addedBytes;
            InputSizeLimit.COLUMN_BYTES.check(capacity[0]);
        });
    }

    public byte[] getBytes() {
        return bytes;
    }

    public int size() {
        return size;
    }

    public void clear() {
        size = 0;
    }

    /** Removes the bytes from {@code newSize} on. */
    public void truncate(int newSize) {
        size = newSize;
    }

    public void ensureCapacity(int length) {
        if (length > bytes.length - size) {
            grow((long) size + length);
        }
    }

    private void grow(long requiredCapacity) {
        long capacity = requiredCapacity + requiredCapacity / 4 + 4096;
        if (capacity > Integer.MAX_VALUE - 16) {
            throw new ParquetException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A row is too long to write as text: it requires " + requiredCapacity + " bytes");
        }
        growthListener.accept(capacity - bytes.length);
        bytes = Arrays.copyOf(bytes, (int) capacity);
    }

    public void append(char ascii) {
        ensureCapacity(1);
        bytes[size++] = (byte) ascii;
    }

    public void append(byte[] text) {
        if (text.length == 1) {
            append((char) text[0]);
        } else {
            append(text, 0, text.length);
        }
    }

    public void append(byte[] text, int start, int length) {
        ensureCapacity(length);
        LittleEndianBytes.copyForward(text, start, bytes, size, length);
        size += length;
    }

    /** Returns whether {@link #appendPhysicalValue} supports {@code type}. */
    public static boolean supportsType(DataType type) {
        return (type.isExactNumber() && !type.isStoredAsBytes() && type.scale() <= DataType.LONG_DIGITS)
                || type.kind() == Kind.DATE
                || type.kind() == Kind.TIMESTAMP;
    }

    /** Returns whether {@link #appendPhysicalValue} can format {@code value}, whose {@code type} must be supported. */
    public static boolean isInRange(DataType type, long value) {
        if (type.kind() != Kind.DATE && type.kind() != Kind.TIMESTAMP) {
            return value != Long.MIN_VALUE;
        }
        long day = type.kind() == Kind.DATE
                ? value
                : Math.floorDiv(value, Values.SECONDS_PER_DAY * Values.powerOfTen(type.scale()));
        return day >= MIN_EPOCH_DAY && day <= MAX_EPOCH_DAY;
    }

    /** Formats a physical value. {@code timeSeparator} is written between the date and the time of a timestamp. */
    public void appendPhysicalValue(DataType type, long value, char timeSeparator) {
        ensureCapacity(MAX_VALUE_LENGTH);
        if (type.kind() == Kind.DATE) {
            appendDate((int) value);
        } else if (type.kind() == Kind.TIMESTAMP) {
            appendTimestamp(value, type.scale(), timeSeparator);
        } else {
            appendDecimal(value, type.scale());
        }
    }

    /**
     * Appends {@code value} if it has at most 6 fractional digits and a magnitude in [1e-4, 1e9), as is typical of
     * prices and measurements. Returns whether it was appended.
     */
    public boolean tryAppendDouble(double value) {
        double magnitude = Math.abs(value);
        long millionths = Math.round(value * 1e6);
        if (!(magnitude >= 1e-4 && magnitude < 1e9) || (double) millionths / 1e6 != value) {
            return false;
        }
        ensureCapacity(MAX_VALUE_LENGTH);
        appendDecimal(millionths, 6);
        while (bytes[size - 1] == '0' && bytes[size - 2] != '.') {
            size--;
        }
        return true;
    }

    /** Appends {@code value}, which must not be {@link Long#MIN_VALUE}. */
    public void appendInteger(long value) {
        ensureCapacity(MAX_VALUE_LENGTH);
        appendDecimal(value, 0);
    }

    private void appendDecimal(long unscaled, int scale) {
        if (unscaled < 0) {
            bytes[size++] = '-';
        }
        appendDigits(Math.abs(unscaled), scale + 1);
        if (scale > 0) {
            int pointIndex = size - scale;
            if (scale <= Long.BYTES) {
                LittleEndianBytes.setLong(bytes, pointIndex + 1, LittleEndianBytes.getLong(bytes, pointIndex));
            } else {
                System.arraycopy(bytes, pointIndex, bytes, pointIndex + 1, scale);
            }
            bytes[pointIndex] = '.';
            size++;
        }
    }

    /** Appends {@code value}, padded with leading zeros to {@code minDigitCount} digits. */
    private void appendDigits(long value, int minDigitCount) {
        if (value >= TEN_POW_8 || minDigitCount > Long.BYTES) {
            appendDigits(value / TEN_POW_8, Math.max(1, minDigitCount - Long.BYTES));
            appendDigits(value % TEN_POW_8, Long.BYTES);
            return;
        }
        long digits = encodeEightDigits(value);
        int leadingZeroCount = Math.min(Long.BYTES - minDigitCount, Long.numberOfTrailingZeros(digits) >>> 3);
        LittleEndianBytes.setLong(bytes, size, (digits | ASCII_ZEROS) >>> (leadingZeroCount << 3));
        size += Long.BYTES - leadingZeroCount;
    }

    /**
     * Returns one decimal digit per byte, with the most significant digit in the lowest byte. Each step divides all
     * digit groups with one multiplication.
     */
    private static long encodeEightDigits(long value) {
        long high = value / 10_000;
        long fourDigitGroups = high | ((value - high * 10_000) << 32);
        long hundreds = ((fourDigitGroups * 10_486) >>> 20) & 0x0000007F0000007FL;
        long twoDigitGroups = hundreds | ((fourDigitGroups - hundreds * 100) << 16);
        long tens = ((twoDigitGroups * 103) >>> 10) & 0x000F000F000F000FL;
        return tens | ((twoDigitGroups - tens * 10) << 8);
    }

    private void appendDate(int day) {
        dateCache = dateCache.length == 0 ? new long[2 * DATE_CACHE_SIZE] : dateCache;
        int slot = 2 * (day & (DATE_CACHE_SIZE - 1));
        if (dateCache[slot] != day || dateCache[slot + 1] == 0) {
            LocalDate date = LocalDate.ofEpochDay(day);
            dateCache[slot] = day;
            dateCache[slot + 1] =
                    encodeEightDigits(date.getYear() * 10_000L + date.getMonthValue() * 100L + date.getDayOfMonth())
                            | ASCII_ZEROS;
        }
        long digits = dateCache[slot + 1];
        LittleEndianBytes.setLong(bytes, size, digits);
        LittleEndianBytes.setLong(
                bytes, size + 4, DASHES | (((digits >>> 32) & 0xFFFF) << 8) | ((digits >>> 48) << 32));
        size += "2000-01-01".length();
    }

    private void appendTimestamp(long units, int scale, char timeSeparator) {
        long unitsPerSecond = Values.powerOfTen(scale);
        long seconds = Math.floorDiv(units, unitsPerSecond);
        int secondOfDay = (int) Math.floorMod(seconds, Values.SECONDS_PER_DAY);
        appendDate((int) Math.floorDiv(seconds, Values.SECONDS_PER_DAY));
        bytes[size++] = (byte) timeSeparator;
        // The zeros between hours, minutes and seconds are placeholders for the colons.
        appendDigits(secondOfDay / 3600 * 1_000_000L + secondOfDay / 60 % 60 * 1000L + secondOfDay % 60, Long.BYTES);
        bytes[size - 6] = ':';
        bytes[size - 3] = ':';
        long fraction = Math.floorMod(units, unitsPerSecond);
        if (fraction != 0) {
            bytes[size++] = '.';
            appendDigits(fraction, scale);
            while (bytes[size - 1] == '0') {
                size--;
            }
        }
    }
}
