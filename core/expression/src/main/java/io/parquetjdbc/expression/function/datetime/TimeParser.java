package io.parquetjdbc.expression.function.datetime;

import io.parquetjdbc.expression.function.TimeZones;
import io.parquetjdbc.type.Values;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.util.List;

/**
 * Parses one string with a {@link TimePattern}. A {@code strptime} format must match the entire string. A
 * {@code to_char} template is as lenient as in PostgreSQL: any separator matches any other, and the string may end
 * before or after the template.
 */
final class TimeParser {
    private static final int MAX_DIGITS = 18;

    private final String text;
    private final boolean isPostgres;
    private final boolean requiresFullWidth;
    private final TimeResolver result;
    private int position;

    private TimeParser(String text, boolean isPostgres, boolean requiresFullWidth) {
        this.text = text;
        this.isPostgres = isPostgres;
        this.requiresFullWidth = requiresFullWidth;
        this.result = new TimeResolver(isPostgres);
    }

    /**
     * Returns the components that {@code text} specifies.
     *
     * @param requiresFullWidth whether years, and numbers without a separator between them, need all their digits
     * @throws DateTimeException if the text does not match
     */
    static TimeResolver parse(TimePattern pattern, String text, boolean requiresFullWidth) {
        TimeParser parser = new TimeParser(text.strip(), pattern.isPostgres(), requiresFullWidth);
        List<TimePattern.Element> elements = pattern.elements();
        for (int i = 0; i < elements.size(); i++) {
            if (pattern.isPostgres() && parser.position > 0 && parser.isAtEnd()) {
                break;
            }
            parser.readElement(elements.get(i), isNumeric(elements, i - 1), isNumeric(elements, i + 1));
        }
        if (!pattern.isPostgres() && !parser.isAtEnd()) {
            throw parser.createMismatchError("the end of the text");
        }
        return parser.result;
    }

    private static boolean isNumeric(List<TimePattern.Element> elements, int index) {
        return index >= 0
                && index < elements.size()
                && (elements.get(index) instanceof TimePattern.Digits
                        || elements.get(index) instanceof TimePattern.Fraction);
    }

    private void readElement(TimePattern.Element element, boolean followsNumber, boolean precedesNumber) {
        if (isPostgres && !(element instanceof TimePattern.Text)) {
            skipWhitespace();
        }
        switch (element) {
            case TimePattern.Text(String literal) when isPostgres -> skipTemplateText(literal);
            case TimePattern.Text(String literal) -> readLiteral(literal);
            case TimePattern.Digits digits -> readDigits(digits, followsNumber, precedesNumber);
            case TimePattern.Name name -> readName(name);
            case TimePattern.Fraction(int width) -> {
                int start = position;
                long digits = readNumber(1, precedesNumber ? width : 9);
                result.addNanos(digits * Values.powerOfTen(9 - (position - start)));
            }
            case TimePattern.GroupedYear _ -> {
                long thousands = readNumber(1, 6);
                readLiteral(",");
                result.set(TimeComponent.YEAR, 1000 * thousands + readNumber(3, 3));
            }
            case TimePattern.Offset _ -> readOffset();
            case TimePattern.ZoneName _ -> readZoneName();
        }
        if (isPostgres && !(element instanceof TimePattern.Text)) {
            skipWhitespace();
        }
    }

    private void readLiteral(String literal) {
        for (int i = 0; i < literal.length(); i++) {
            char expected = literal.charAt(i);
            if (Character.isWhitespace(expected)) {
                boolean continuesRun = i > 0 && Character.isWhitespace(literal.charAt(i - 1));
                if (!skipWhitespace() && !continuesRun && position > 0 && !isAtEnd()) {
                    throw createMismatchError("a space");
                }
            } else if (text.regionMatches(true, position, literal, i, 1)) {
                position++;
            } else {
                throw createMismatchError("'" + expected + "'");
            }
        }
    }

    /** A separator skips one separator, if there is one. A letter skips any character but a digit, which is data. */
    private void skipTemplateText(String literal) {
        for (int i = 0; i < literal.length() && !isAtEnd(); i++) {
            char expected = literal.charAt(i);
            char actual = text.charAt(position);
            if (actual == expected || !Character.isLetterOrDigit(actual)) {
                position++;
            } else if (Character.isLetterOrDigit(expected)) {
                if (isAtDigit() && !Character.isWhitespace(text.charAt(Math.max(0, position - 1)))) {
                    throw createMismatchError("'" + expected + "'");
                }
                position += isAtDigit() ? 0 : 1;
            }
        }
    }

    private void readDigits(TimePattern.Digits digits, boolean followsNumber, boolean precedesNumber) {
        TimeComponent component = digits.component();
        if (component == TimeComponent.OFFSET_HOUR) {
            result.setOffsetSign(readOffsetSign());
        } else if (digits.padding().equals(" ")) {
            skipWhitespace();
        }
        int sign = !isPostgres && component.min < 0 && digits.width() >= 4 && skipCharacter('-') ? -1 : 1;
        boolean needsAllDigits = requiresFullWidth
                && digits.padding().equals("0")
                && (component.isYear() || followsNumber || precedesNumber);
        boolean isDelimited = isPostgres && (!precedesNumber || !digits.suffix().isEmpty());
        int maxDigits = isDelimited ? MAX_DIGITS : digits.width();
        int start = position;
        long value = sign * readNumber(needsAllDigits ? digits.width() : 1, maxDigits);
        if (component.isYear() && digits.width() < 4 && position - start < 4) {
            result.setAbbreviatedYear(component, value);
        } else {
            result.set(component, value);
        }
        for (int i = 0; i < digits.suffix().length() && !isAtEnd() && Character.isLetter(text.charAt(position)); i++) {
            position++;
        }
    }

    /** Takes the longest name that matches, since Roman numerals are prefixes of each other. */
    private void readName(TimePattern.Name element) {
        int matchIndex = -1;
        int matchLength = 0;
        for (int i = 0; i < element.names().size(); i++) {
            String name = element.names().get(i);
            if (name.length() > matchLength && text.regionMatches(true, position, name, 0, name.length())) {
                matchIndex = i;
                matchLength = name.length();
            }
        }
        if (matchIndex < 0) {
            throw createMismatchError("a name such as " + element.names().getFirst());
        }
        position += matchLength;
        result.set(element.component(), element.component().min + matchIndex);
    }

    private int readOffsetSign() {
        if (skipCharacter('-')) {
            return -1;
        } else if (skipCharacter('+')) {
            return 1;
        } else if (!isPostgres) {
            throw createMismatchError("an offset such as +02:00");
        }
        // A separator in the template may have consumed the sign.
        return position > 0 && text.charAt(position - 1) == '-' ? -1 : 1;
    }

    private void readOffset() {
        if (skipCharacter('Z') || skipCharacter('z')) {
            result.setZone(ZoneOffset.UTC);
            return;
        }
        result.setOffsetSign(readOffsetSign());
        result.set(TimeComponent.OFFSET_HOUR, readNumber(isPostgres ? 1 : 2, 2));
        if (skipCharacter(':') || isAtDigit()) {
            result.set(TimeComponent.OFFSET_MINUTE, readNumber(2, 2));
        }
    }

    private void readZoneName() {
        int start = position;
        while (!isAtEnd()
                && (Character.isLetterOrDigit(text.charAt(position)) || "/_+-:".indexOf(text.charAt(position)) >= 0)) {
            position++;
        }
        result.setZone(TimeZones.parse(text.substring(start, position)));
    }

    private long readNumber(int minDigits, int maxDigits) {
        int start = position;
        long value = 0;
        while (position - start < maxDigits && isAtDigit()) {
            value = 10 * value + text.charAt(position++) - '0';
        }
        if (position - start < minDigits) {
            throw createMismatchError("a digit");
        }
        return value;
    }

    private boolean skipCharacter(char expected) {
        boolean isPresent = !isAtEnd() && text.charAt(position) == expected;
        position += isPresent ? 1 : 0;
        return isPresent;
    }

    private boolean skipWhitespace() {
        int start = position;
        while (!isAtEnd() && Character.isWhitespace(text.charAt(position))) {
            position++;
        }
        return position > start;
    }

    private boolean isAtEnd() {
        return position == text.length();
    }

    private boolean isAtDigit() {
        return !isAtEnd() && text.charAt(position) >= '0' && text.charAt(position) <= '9';
    }

    private DateTimeException createMismatchError(String expected) {
        return new DateTimeException("expected " + expected + " at character " + (position + 1));
    }
}
