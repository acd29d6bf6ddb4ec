package io.parquetjdbc.expression.function.datetime;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.function.Function;

/** The formats of {@code strptime} and {@code strftime}, for readers and writers of text files. */
public final class TimeFormats {
    private TimeFormats() {}

    /**
     * Returns a parser for the {@code strptime} format {@code format}. The parser returns a {@code LocalDateTime}, or
     * an {@code Instant} if the format has a zone. It throws {@link DateTimeException} if the input does not match or
     * lacks digits of its year.
     */
    public static Function<String, Object> createParser(String format) {
        TimePattern pattern = TimePattern.compile(format, false);
        boolean hasZone = pattern.hasZone();
        return text -> {
            TimeResolver.Resolved time = TimeParser.parse(pattern, text, true).resolve(ZoneOffset.UTC);
            return hasZone ? time.toInstant() : time.wallClock();
        };
    }

    /** Returns a printer of a {@code LocalDate}, {@code LocalDateTime} or {@code ZonedDateTime} in a {@code strftime} format. */
    public static Function<Object, String> createPrinter(String format) {
        TimePattern pattern = TimePattern.compile(format, false);
        return time -> switch (time) {
            case LocalDate date -> TimePrinter.print(pattern, date.atStartOfDay(ZoneOffset.UTC), false);
            case LocalDateTime wallClock -> TimePrinter.print(pattern, wallClock.atZone(ZoneOffset.UTC), false);
            default -> TimePrinter.print(pattern, (ZonedDateTime) time, true);
        };
    }
}
