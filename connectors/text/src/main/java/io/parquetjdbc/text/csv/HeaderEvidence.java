package io.parquetjdbc.text.csv;

import java.util.List;
import java.util.regex.Pattern;

/** Whether a line is a header or data, based on the lines that follow it. */
enum HeaderEvidence {
    HEADER,
    DATA,
    AMBIGUOUS,
    NONE;

    /** Email addresses, URLs, UUIDs and hashes, which are strings but never column names. */
    private static final Pattern IDENTIFIER_VALUE =
            Pattern.compile("[^@\\s]+@[^@\\s.]+\\.[^@\\s]+|[a-z][a-z0-9]+://\\S+"
                    + "|\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\p{XDigit}{24,}");

    private static final Pattern DIGITS = Pattern.compile("\\d+");
    private static final Pattern LOWER_CASE_NAME = Pattern.compile("[a-z_][a-z0-9_]*");

    /** Amounts, addresses, phone numbers and paths. */
    private static final Pattern NON_NAME_START = Pattern.compile("(?s)(?:[-+(#]?[\\p{Sc}\\d]|/|[A-Z]:\\\\).*");

    private static final Pattern UPPER_CASE_CODE = Pattern.compile("[A-Z]{2,4}");
    private static final int MAX_CELL_LENGTH = 500;
    private static final int MAX_HEADING_WORDS = 3;

    /** Classifies {@code line} in a table with only string columns, by comparing its cells with those of {@code followingLines}. */
    static HeaderEvidence classifyStringLine(
            LeadingRecordReader.Line line, List<LeadingRecordReader.Line> followingLines) {
        boolean hasName = false;
        boolean hasValue = false;
        boolean hasNameWord = false;
        int recurringCount = 0;
        int sameFormatCount = 0;
        boolean hasNameFormat = followingLines.isEmpty() || NameFormats.arePlaceholders(line.cells());
        boolean hasUniformCase = NameFormats.hasUniformCase(line.cells());
        for (int column = 0; column < line.getWidth(); column++) {
            int index = column;
            String cell = line.getCell(column);
            List<String> cells = followingLines.stream()
                    .map(other -> other.getCell(index))
                    .filter(other -> !other.isEmpty())
                    .toList();
            boolean isRecurring = !cells.isEmpty() && (isRepeated(cell, cells) || hasSamePattern(cell, cells));
            hasNameWord |= !isRecurring && isHeading(cell);
            if (cell.isEmpty() || cells.isEmpty()) {
                continue;
            }
            if (cells.stream().allMatch(HeaderEvidence::isIdentifierValue)) {
                hasValue |= isIdentifierValue(cell);
                hasName |= !isIdentifierValue(cell);
            }
            if (isRecurring) {
                recurringCount++;
            } else if (cells.size() > 1 && hasSameFormat(cell, cells)) {
                sameFormatCount++;
            }
            hasNameFormat |=
                    cell.length() <= MAX_CELL_LENGTH && NameFormats.differsFromValues(cell, cells, hasUniformCase);
        }
        if (hasValue) {
            return hasName ? AMBIGUOUS : DATA;
        } else if (hasName) {
            return NONE;
        } else if (hasNameWord) {
            return recurringCount > 0 ? AMBIGUOUS : NONE;
        }
        int evidenceCount = recurringCount + sameFormatCount;
        // One column can resemble its name by chance, and so can columns that merely share a format with theirs.
        if (evidenceCount > 1 && recurringCount > 0) {
            return DATA;
        }
        return evidenceCount > 0 || !hasNameFormat ? AMBIGUOUS : NONE;
    }

    /** Whether {@code cell} and all {@code cells} are upper-case codes of one length, or start as no name does. */
    private static boolean hasSameFormat(String cell, List<String> cells) {
        if (UPPER_CASE_CODE.matcher(cell).matches()) {
            return cells.stream()
                    .allMatch(other -> other.length() == cell.length()
                            && UPPER_CASE_CODE.matcher(other).matches());
        }
        return NON_NAME_START.matcher(cell).matches() && cells.stream().allMatch(NON_NAME_START.asMatchPredicate());
    }

    /** Limits the word count, since a sentence may contain a vocabulary word such as {@code to} or {@code first}. */
    private static boolean isHeading(String cell) {
        return cell.length() <= MAX_CELL_LENGTH
                && cell.split(" ", -1).length <= MAX_HEADING_WORDS
                && HeaderVocabulary.containsNameWord(cell);
    }

    private static boolean isIdentifierValue(String cell) {
        return cell.length() <= MAX_CELL_LENGTH
                && IDENTIFIER_VALUE.matcher(cell).matches();
    }

    /** A name such as {@code type} may occur once among its column's values by chance. */
    private static boolean isRepeated(String cell, List<String> cells) {
        long count = cells.stream().filter(cell::equals).count();
        return count > (LOWER_CASE_NAME.matcher(cell).matches() ? 1 : 0);
    }

    /** Whether all cells differ only in their digits, as {@code SKU-100} and {@code SKU-7} do. */
    private static boolean hasSamePattern(String cell, List<String> cells) {
        String pattern = DIGITS.matcher(cell).replaceAll("0");
        return DIGITS.matcher(cell).find()
                && cells.stream()
                        .allMatch(other -> DIGITS.matcher(other).replaceAll("0").equals(pattern));
    }
}
