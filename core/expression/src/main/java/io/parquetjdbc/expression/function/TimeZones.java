package io.parquetjdbc.expression.function;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Parses time zone names, and converts wall-clock times to instants. */
public final class TimeZones {
    private TimeZones() {}

    /** Loaded only for a name that is neither an offset nor an abbreviation. */
    private static final class Regions {
        static final Map<String, String> BY_UPPER_CASE_ID = ZoneId.getAvailableZoneIds().stream()
                .collect(Collectors.toUnmodifiableMap(id -> id.toUpperCase(Locale.ROOT), Function.identity()));

        private Regions() {}
    }

    /**
     * Returns the zone for a region id in any letter case, an offset, or an abbreviation. As in PostgreSQL, an
     * abbreviation is a fixed offset, unless it is a region id too.
     *
     * @throws java.time.DateTimeException if there is no such zone
     */
    public static ZoneId parse(String name) {
        String upperCaseName = name.toUpperCase(Locale.ROOT);
        return switch (upperCaseName) {
            case "Z", "UTC", "GMT" -> ZoneOffset.UTC;
            case "AKST" -> ZoneOffset.ofHours(-9);
            case "AKDT", "PST" -> ZoneOffset.ofHours(-8);
            case "PDT", "MST" -> ZoneOffset.ofHours(-7);
            case "MDT", "CST" -> ZoneOffset.ofHours(-6);
            case "CDT", "EST" -> ZoneOffset.ofHours(-5);
            case "EDT", "AST" -> ZoneOffset.ofHours(-4);
            case "ADT" -> ZoneOffset.ofHours(-3);
            case "BST", "WEST" -> ZoneOffset.ofHours(1);
            case "CEST" -> ZoneOffset.ofHours(2);
            case "EEST", "MSK" -> ZoneOffset.ofHours(3);
            case "HKT", "SGT", "AWST" -> ZoneOffset.ofHours(8);
            case "KST" -> ZoneOffset.ofHours(9);
            case "AEST" -> ZoneOffset.ofHours(10);
            case "AEDT" -> ZoneOffset.ofHours(11);
            case "NZST" -> ZoneOffset.ofHours(12);
            case "NZDT" -> ZoneOffset.ofHours(13);
            default -> {
                if (name.startsWith("+") || name.startsWith("-")) {
                    yield ZoneOffset.of(name.indexOf(':') == 2 ? name.charAt(0) + "0" + name.substring(1) : name);
                }
                yield ZoneId.of(Regions.BY_UPPER_CASE_ID.getOrDefault(upperCaseName, upperCaseName), ZoneId.SHORT_IDS);
            }
        };
    }

    /** As in PostgreSQL, a wall-clock time that occurs twice is taken in standard time. */
    public static Instant toInstant(LocalDateTime wallClock, ZoneId zone) {
        return wallClock.atZone(zone).withLaterOffsetAtOverlap().toInstant();
    }
}
