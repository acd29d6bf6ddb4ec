package io.parquetjdbc.text.csv;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Distinguishes column names from string values by their letter case and format. */
final class NameFormats {
    /** {@code snake_case} or {@code camelCase}. */
    private static final Predicate<String> IS_COMPOUND_IDENTIFIER = Pattern.compile(
                    "\\p{L}[\\p{L}\\d]*+_[\\p{L}\\d_]++|\\p{Ll}{2,}+\\p{Lu}\\p{L}*+")
            .asMatchPredicate();

    private static final Predicate<String> IS_WORD =
            Pattern.compile("[\\p{L}\\p{M}_]+").asMatchPredicate();
    private static final Predicate<String> HAS_DIGIT_OR_PUNCTUATION =
            Pattern.compile("[^\\p{L}\\p{M}_ ]").asPredicate();

    private enum LetterCase {
        LOWER,
        CAPITALIZED,
        UPPER,
        NONE;

        static LetterCase of(String text) {
            if (Character.isLowerCase(text.charAt(0))) {
                return LOWER;
            } else if (!Character.isUpperCase(text.charAt(0))) {
                return NONE;
            }
            return text.chars().anyMatch(Character::isLowerCase) ? CAPITALIZED : UPPER;
        }
    }

    private NameFormats() {}

    /** Whether {@code cells} are placeholders: single lower-case letters, or numbered as {@code col1,col2} are. */
    static boolean arePlaceholders(List<String> cells) {
        String first = cells.getFirst();
        if (cells.size() > 1 && (first.endsWith("0") || first.endsWith("1"))) {
            String prefix = first.substring(0, first.length() - 1);
            int start = first.charAt(prefix.length()) - '0';
            return IntStream.range(1, cells.size())
                    .allMatch(index -> cells.get(index).equals(prefix + (start + index)));
        }
        return cells.stream().allMatch(cell -> cell.length() == 1 && Character.isLowerCase(cell.charAt(0)));
    }

    /** Whether all non-empty {@code cells} have one letter case, as the names of a header usually do. */
    static boolean hasUniformCase(List<String> cells) {
        return cells.stream()
                        .filter(cell -> !cell.isEmpty())
                        .map(LetterCase::of)
                        .distinct()
                        .count()
                == 1;
    }

    /**
     * Whether {@code cell} is spelled as a name, unlike the {@code values} of its column. All are non-empty.
     *
     * @param comparesCase whether a letter case that is rare among {@code values} counts
     */
    static boolean differsFromValues(String cell, List<String> values, boolean comparesCase) {
        LetterCase letterCase = LetterCase.of(cell);
        if (comparesCase && isRare(values, value -> LetterCase.of(value) == letterCase)) {
            return true;
        } else if (IS_COMPOUND_IDENTIFIER.test(cell) && values.stream().noneMatch(IS_COMPOUND_IDENTIFIER)) {
            return true;
        }
        return IS_WORD.test(cell)
                && (values.stream().allMatch(HAS_DIGIT_OR_PUNCTUATION)
                        || values.stream().allMatch(NameFormats::isSentence)
                        || (cell.length() == 1 && isRare(values, value -> value.length() == 1)));
    }

    private static boolean isSentence(String value) {
        return value.chars().filter(character -> character == ' ').count() >= 2;
    }

    private static boolean isRare(List<String> values, Predicate<String> predicate) {
        return 10 * values.stream().filter(predicate).count() <= values.size();
    }
}
