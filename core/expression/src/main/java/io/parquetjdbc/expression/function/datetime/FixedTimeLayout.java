package io.parquetjdbc.expression.function.datetime;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.expression.function.TextBuffer;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.LongVector;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A format of literal text and zero-padded numbers, such as {@code %d/%m/%Y %H:%M}, in which each field has a fixed
 * offset. It prints and parses timestamps in microseconds without objects, for the years 1 to 9999. Immutable.
 */
final class FixedTimeLayout {
    /** What {@link #parse} returns for text that only the general parser can accept or reject. */
    static final long NO_MATCH = Long.MIN_VALUE;

    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long MICROS_PER_DAY = Values.SECONDS_PER_DAY * MICROS_PER_SECOND;
    private static final long MIN_MICROS = LocalDate.of(1, 1, 1).toEpochDay() * MICROS_PER_DAY;
    private static final long END_MICROS = LocalDate.of(10_000, 1, 1).toEpochDay() * MICROS_PER_DAY;
    private static final List<TimeComponent> COMPONENTS = List.of(
            TimeComponent.YEAR,
            TimeComponent.MONTH,
            TimeComponent.DAY,
            TimeComponent.HOUR,
            TimeComponent.MINUTE,
            TimeComponent.SECOND);
    /** The index of the fraction of a second, which follows those of {@link #COMPONENTS}. */
    private static final int FRACTION = 6;

    /** The text with {@code 0} for each digit. Literal text has no digits. */
    private final byte[] template;

    private final int[] offsets;
    /** The width of a field that the format lacks is 0. */
    private final int[] widths;

    private FixedTimeLayout(byte[] template, int[] offsets, int[] widths) {
        this.template = template;
        this.offsets = offsets;
        this.widths = widths;
    }

    /** Returns null unless {@code pattern} has a fixed layout and each field at most once. */
    static @Nullable FixedTimeLayout of(TimePattern pattern) {
        TextBuffer template = new TextBuffer();
        int[] offsets = new int[FRACTION + 1];
        int[] widths = new int[FRACTION + 1];
        for (TimePattern.Element element : pattern.elements()) {
            int field = -1;
            int width = 0;
            if (element instanceof TimePattern.Text(String text) && text.chars().noneMatch(Character::isDigit)) {
                template.append(text);
                continue;
            } else if (element instanceof TimePattern.Fraction(int digitCount) && digitCount <= 6) {
                field = FRACTION;
                width = digitCount;
            } else if (element instanceof TimePattern.Digits digits
                    && digits.padding().equals("0")
                    && digits.suffix().isEmpty()
                    && digits.width() == (digits.component().isYear() ? 4 : 2)) {
                field = COMPONENTS.indexOf(digits.component());
                width = digits.width();
            }
            if (field < 0 || widths[field] > 0) {
                return null;
            }
            offsets[field] = template.getLength();
            widths[field] = width;
            template.appendRepeated('0', width);
        }
        return template.getLength() == 0
                ? null
                : new FixedTimeLayout(template.toString().getBytes(UTF_8), offsets, widths);
    }

    /** Prints each row of {@code times}. Returns false if a year is out of range. */
    boolean tryPrint(LongVector times, BytesVector result) {
        long day = Long.MIN_VALUE;
        byte[] dateText = template.clone();
        for (int row = 0; row < result.size(); row++) {
            long micros = times.values()[row];
            if (result.isNull(row)) {
                continue;
            } else if (micros < MIN_MICROS || micros >= END_MICROS || !times.fitsLong(row)) {
                return false;
            } else if (Math.floorDiv(micros, MICROS_PER_DAY) != day) {
                day = Math.floorDiv(micros, MICROS_PER_DAY);
                LocalDate date = LocalDate.ofEpochDay(day);
                writeField(dateText, 0, 0, date.getYear());
                writeField(dateText, 0, 1, date.getMonthValue());
                writeField(dateText, 0, 2, date.getDayOfMonth());
            }
            long microOfDay = micros - day * MICROS_PER_DAY;
            int seconds = (int) (microOfDay / MICROS_PER_SECOND);
            result.set(row, dateText, 0, dateText.length);
            int start = result.starts()[row];
            writeField(result.data(), start, 3, seconds / 3600);
            writeField(result.data(), start, 4, seconds / 60 % 60);
            writeField(result.data(), start, 5, seconds % 60);
            if (widths[FRACTION] > 0) {
                writeField(result.data(), start, FRACTION, (int)
                        (microOfDay % MICROS_PER_SECOND / Values.powerOfTen(6 - widths[FRACTION])));
            }
        }
        return true;
    }

    @AllowInlining
    private void writeField(byte[] text, int start, int field, int value) {
        for (int i = widths[field] - 1, rest = value; i >= 0; i--, rest /= 10) {
            text[start + offsets[field] + i] = (byte) ('0' + rest % 10);
        }
    }

    /** Returns the microseconds since the epoch, or {@link #NO_MATCH} unless the text is a valid, complete date in this layout. */
    long parse(byte[] text, int start, int length) {
        if (length != template.length) {
            return NO_MATCH;
        }
        for (int i = 0; i < length; i++) {
            int difference = text[start + i] - template[i];
            if (difference < 0 || difference > (template[i] == '0' ? 9 : 0)) {
                return NO_MATCH;
            }
        }
        int year = readField(text, start, 0);
        int month = readField(text, start, 1);
        int day = readField(text, start, 2);
        int hour = readField(text, start, 3);
        int minute = readField(text, start, 4);
        int second = readField(text, start, 5);
        if (year < 1
                || month < 1
                || month > 12
                || day < 1
                || day > Month.of(month).length(Year.isLeap(year))
                || hour > 23
                || minute > 59
                || second > 59) {
            return NO_MATCH;
        }
        return LocalDate.of(year, month, day).toEpochDay() * MICROS_PER_DAY
                + ((hour * 60L + minute) * 60 + second) * MICROS_PER_SECOND
                + readField(text, start, FRACTION) * Values.powerOfTen(6 - widths[FRACTION]);
    }

    @AllowInlining
    private int readField(byte[] text, int start, int field) {
        int value = 0;
        for (int i = 0; i < widths[field]; i++) {
            value = 10 * value + text[start + offsets[field] + i] - '0';
        }
        return value;
    }
}
