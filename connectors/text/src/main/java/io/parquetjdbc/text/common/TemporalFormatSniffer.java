package io.parquetjdbc.text.common;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.expression.function.Iso8601Scanner;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses the sampled values of a column in every candidate format of dates and times, and selects one. */
public final class TemporalFormatSniffer {
    /** The number of values that a format of a declared type may reject before it is abandoned. */
    private static final int MAX_DECLARED_MISMATCHES = 100;

    private final List<TemporalFormatCandidate> candidates;
    private final boolean isDeclared;
    private final Supplier<Location> location;
    private final Iso8601Scanner isoScanner = new Iso8601Scanner();
    private long valueCount;
    private @Nullable AmbiguousValue ambiguousValue;

    /** A line of a file. */
    public record Location(TextFile file, long line) {}

    private record AmbiguousValue(Location location, String quotedValue) {}

    /**
     * @param isDeclared whether the column's type is given, so that the format with the most matches is used. The format
     *     of an inferred type must match every value.
     * @param location returns the location of the value that is being added
     */
    public TemporalFormatSniffer(List<TemporalFormat> formats, boolean isDeclared, Supplier<Location> location) {
        candidates = formats.stream().map(TemporalFormatCandidate::new).toList();
        this.isDeclared = isDeclared;
        this.location = location;
    }

    /** Adds a value, and returns false if no format can be selected any more. */
    public boolean addValue(char[] chars, int from, int to) {
        Iso8601Scanner isoFields = isoScanner.scan(chars, from, to) ? isoScanner : null;
        long requiredMatchCount = isDeclared ? valueCount - MAX_DECLARED_MISMATCHES : valueCount;
        boolean hasViableFormat = false;
        for (TemporalFormatCandidate candidate : candidates) {
            long matchCount = candidate.getMatchCount();
            if (matchCount >= requiredMatchCount) {
                hasViableFormat = true;
                candidate.add(chars, from, to, isoFields);
                if (ambiguousValue == null
                        && candidate.getFormat() == DateFieldOrder.EITHER
                        && candidate.getMatchCount() == matchCount) {
                    ambiguousValue =
                            new AmbiguousValue(location.get(), TextFile.quoteValue(new String(chars, from, to - from)));
                }
            }
        }
        valueCount++;
        return hasViableFormat;
    }

    private List<TemporalFormatCandidate> getBestCandidates() {
        long requiredMatchCount = isDeclared
                ? candidates.stream()
                        .mapToLong(TemporalFormatCandidate::getMatchCount)
                        .max()
                        .orElse(0)
                : Math.max(1, valueCount);
        return candidates.stream()
                .filter(candidate -> candidate.getMatchCount() == requiredMatchCount)
                .toList();
    }

    /** Returns the only format that fits the values, or null if there is none or there are several. */
    public @Nullable TemporalFormat findProvenFormat() {
        List<TemporalFormatCandidate> matches = getBestCandidates();
        return matches.size() == 1 ? matches.getFirst().getFormat() : null;
    }

    /**
     * Returns the format of the values, or null if they are not dates or times. Throws if it is ambiguous.
     *
     * @param provenFormats the {@link #findProvenFormat} of the table's columns, which resolves ambiguities
     * @param textOption the option that keeps the column as text, for the error message
     */
    public @Nullable TemporalFormatCandidate selectCandidate(
            Collection<?> provenFormats, String columnName, String textOption) {
        List<TemporalFormatCandidate> matches = getBestCandidates();
        if (matches.isEmpty()) {
            return null;
        }
        TemporalFormat first = matches.getFirst().getFormat();
        boolean hasShortYear = first == DateFieldOrder.SHORT_YEAR;
        boolean hasBothOrders = first == DateFieldOrder.DAY_FIRST
                && matches.size() > 1
                && matches.get(1).getFormat() == DateFieldOrder.MONTH_FIRST;
        if (!hasShortYear && !hasBothOrders) {
            return matches.getFirst();
        }
        List<TemporalFormatCandidate> provenMatches = matches.stream()
                .filter(candidate -> provenFormats.contains(candidate.getFormat()))
                .toList();
        if (provenMatches.size() == 1 && !hasShortYear) {
            return provenMatches.getFirst();
        }
        AmbiguousValue example = requireNonNull(ambiguousValue);
        throw example.location()
                .file()
                .createError(
                        ErrorCode.INVALID_CAST,
                        example.location().line(),
                        "the value " + example.quotedValue() + " in the column " + columnName + " "
                                + describeAmbiguity(example.quotedValue(), hasShortYear) + ", or keep it as text with "
                                + textOption);
    }

    private static String describeAmbiguity(String value, boolean hasShortYear) {
        String separator = value.contains("/") ? "/" : value.contains("-") ? "-" : ".";
        boolean hasTime = value.contains(":");
        String suffix = separator + (hasShortYear ? "%y" : "%Y") + (hasTime ? " %H:%M:%S'" : "'");
        return (hasShortYear ? "has a year of two digits" : "could have the day or the month first") + ". Set "
                + (hasTime ? "timestampformat" : "dateformat") + " to a format such as '%d" + separator + "%m" + suffix
                + " or '%m" + separator + "%d" + suffix;
    }
}
