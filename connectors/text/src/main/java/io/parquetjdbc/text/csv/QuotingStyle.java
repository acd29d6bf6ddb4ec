package io.parquetjdbc.text.csv;

import java.util.List;
import java.util.regex.Pattern;

/**
 * The quoting conventions detected in a file's first lines.
 *
 * @param hasRedundantQuotes whether the writer quotes fields that do not need it, so that quotes are not significant
 * @param quotesAllFields whether every field is quoted, empty ones and the header's included
 * @param hasUnquotedNullMarker whether a non-empty NULL marker occurs without quotes
 * @param hasUnescapedFormula whether a field starts like a formula, which shows that the writer does not escape formulas
 */
record QuotingStyle(
        boolean hasRedundantQuotes,
        boolean quotesAllFields,
        boolean hasUnquotedNullMarker,
        boolean hasUnescapedFormula) {
    private static final Pattern PLAIN_TEXT = Pattern.compile("\\p{Alnum}[\\w ./:-]*+");

    /** Which quoted fields are compared with the NULL markers. */
    enum QuotedNulls {
        NONE,
        NON_EMPTY,
        ALL
    }

    static QuotingStyle detect(List<LeadingRecordReader.Line> lines, String delimiter, List<String> nullMarkers) {
        boolean hasRedundantQuotes = false;
        boolean hasUnquotedNullMarker = false;
        boolean hasUnescapedFormula = false;
        for (LeadingRecordReader.Line line : lines) {
            for (int i = 0; i < line.getWidth(); i++) {
                String cell = line.getCell(i);
                if (nullMarkers.contains(cell)) {
                    hasUnquotedNullMarker |=
                            !cell.isEmpty() && !line.quotedCells().get(i);
                } else if (line.quotedCells().get(i) && !hasRedundantQuotes) {
                    hasRedundantQuotes = !line.paddedCells().get(i)
                            && !cell.contains(delimiter)
                            && PLAIN_TEXT.matcher(cell).matches();
                }
                hasUnescapedFormula |= cell.startsWith("=") || cell.startsWith("@");
            }
        }
        boolean quotesAllFields =
                lines.stream().allMatch(line -> line.quotedCells().cardinality() == line.getWidth());
        return new QuotingStyle(hasRedundantQuotes, quotesAllFields, hasUnquotedNullMarker, hasUnescapedFormula);
    }

    /** Whether an apostrophe before a quoted formula may be the escape that {@link CsvWriter} adds. */
    boolean mayEscapeFormulas() {
        return !hasRedundantQuotes && !hasUnescapedFormula;
    }

    /** A writer that writes NULL as an unquoted marker quotes the marker to indicate a string. */
    QuotedNulls chooseQuotedNulls(CsvReadOptions options) {
        if (options.allowsQuotedNulls() != null) {
            return options.allowsQuotedNulls() ? QuotedNulls.ALL : QuotedNulls.NONE;
        }
        if (hasUnquotedNullMarker) {
            return QuotedNulls.NONE;
        }
        // A writer that quotes every field has no other way to write a missing value.
        return hasRedundantQuotes && (quotesAllFields || options.hasExplicitNullMarkers())
                ? QuotedNulls.ALL
                : QuotedNulls.NON_EMPTY;
    }
}
