package io.parquetjdbc.expression.function.operator;

import io.parquetjdbc.expression.function.CallBinding;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Matches strings with a pattern of {@code *}, {@code ?}, {@code [a-c]}, {@code [!a-c]} and backslash escapes. Thread-safe. */
final class GlobMatcher {
    /** The test of one code point for each element of the pattern, or null for a star. */
    private final List<@Nullable IntPredicate> elements = new ArrayList<>();

    GlobMatcher(String glob) {
        int[] codePoints = glob.codePoints().toArray();
        for (int i = 0; i < codePoints.length; i++) {
            switch (codePoints[i]) {
                case '*' -> elements.add(null);
                case '?' -> elements.add(_ -> true);
                case '[' -> i = addClass(glob, codePoints, i + 1);
                default -> {
                    int expected = codePoints[i] == '\\' && i + 1 < codePoints.length ? codePoints[++i] : codePoints[i];
                    elements.add(codePoint -> codePoint == expected);
                }
            }
        }
    }

    /** Adds the character class whose contents start at {@code start}, and returns the index of its closing bracket. */
    private int addClass(String glob, int[] codePoints, int start) {
        boolean isNegated = start < codePoints.length && codePoints[start] == '!';
        int firstMember = isNegated ? start + 1 : start;
        BitSet members = new BitSet();
        for (int i = firstMember; i < codePoints.length; i++) {
            if (codePoints[i] == ']' && i > firstMember) {
                elements.add(codePoint -> members.get(codePoint) != isNegated);
                return i;
            }
            int low = codePoints[i];
            boolean isRange = i + 2 < codePoints.length && codePoints[i + 1] == '-' && codePoints[i + 2] != ']';
            i += isRange ? 2 : 0;
            members.set(low, Math.max(low, codePoints[i] + 1));
        }
        throw CallBinding.createInvalidArgumentError("The GLOB pattern '" + glob + "' has a [ without a matching ]");
    }

    /** After a mismatch, only the last star has to consume another code point. */
    boolean matches(String text) {
        int index = 0;
        int offset = 0;
        int starIndex = -1;
        int starEndOffset = 0;
        while (offset < text.length()) {
            IntPredicate element = index < elements.size() ? elements.get(index) : null;
            if (element == null && index < elements.size()) {
                starIndex = index++;
                starEndOffset = offset;
            } else if (element != null && element.test(text.codePointAt(offset))) {
                index++;
                offset += Character.charCount(text.codePointAt(offset));
            } else if (starIndex >= 0) {
                index = starIndex + 1;
                starEndOffset += Character.charCount(text.codePointAt(starEndOffset));
                offset = starEndOffset;
            } else {
                return false;
            }
        }
        while (index < elements.size() && elements.get(index) == null) {
            index++;
        }
        return index == elements.size();
    }
}
