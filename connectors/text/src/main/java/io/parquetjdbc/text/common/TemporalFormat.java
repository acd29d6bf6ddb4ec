package io.parquetjdbc.text.common;

import io.parquetjdbc.expression.function.datetime.TimeFormats;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A date and time format. */
public interface TemporalFormat {
    /** Returns a {@code LocalDate}, {@code LocalTime}, {@code LocalDateTime} or {@code Instant}, or null if {@code text} does not match. */
    @Nullable
    Object parse(String text);

    /** Returns 1 for {@code infinity} and -1 for {@code -infinity}, which are valid in every format, and otherwise 0. */
    static int getInfinitySign(String text) {
        if (text.equalsIgnoreCase("infinity")) {
            return 1;
        }
        return text.equalsIgnoreCase("-infinity") ? -1 : 0;
    }

    static boolean isEndOfDay(String text) {
        return text.equals("24:00:00") || text.equals("24:00");
    }

    /** Returns the candidate formats in order of preference. An element of {@code formats} excludes the opposite order of day and month. */
    static List<TemporalFormat> createCandidates(List<String> formats) {
        List<TemporalFormat> candidates =
                new ArrayList<>(formats.stream().map(TemporalFormat::of).toList());
        candidates.addAll(List.of(DateFieldOrder.values()));
        if (formats.stream().anyMatch(format -> format.matches("(?s)%-?[de].*"))) {
            candidates.remove(DateFieldOrder.MONTH_FIRST);
        }
        if (formats.stream().anyMatch(format -> format.matches("(?s)%-?m.*"))) {
            candidates.remove(DateFieldOrder.DAY_FIRST);
        }
        return candidates;
    }

    /** Returns the format of a {@code strptime} pattern. */
    static TemporalFormat of(String format) {
        Function<String, Object> parser = TimeFormats.createParser(format);
        boolean hasTime = format.matches("(?s).*%-?[HIMSTXR].*");
        boolean hasDate = format.matches("(?s).*%-?[YyGmdejbhBFx].*");
        return text -> {
            try {
                Object time = parser.apply(text);
                if (time instanceof LocalDateTime dateTime && hasTime != hasDate) {
                    return hasDate ? dateTime.toLocalDate() : dateTime.toLocalTime();
                }
                return time;
            } catch (DateTimeException _) {
                return null;
            }
        };
    }
}
