package io.parquetjdbc.expression.function.text;

import java.util.Arrays;

/** The Jaro and Jaro-Winkler similarities. An instance reuses its buffers, and is not thread-safe. */
final class JaroSimilarity {
    private static final double PREFIX_BONUS_THRESHOLD = 0.7;
    private static final double PREFIX_WEIGHT = 0.1;
    private static final int MAX_PREFIX_LENGTH = 4;

    private boolean[] isMatched = new boolean[0];
    private int[] matchedCodePoints = new int[0];

    /** As in DuckDB, an empty string has similarity 0 to every string. */
    double computeJaro(CodePoints first, CodePoints second) {
        EditDistance.checkLengths(first, second);
        if (isMatched.length < second.length) {
            isMatched = new boolean[second.length];
            matchedCodePoints = new int[second.length];
        }
        int window = Math.max(0, Math.max(first.length, second.length) / 2 - 1);
        int matchCount = 0;
        for (int i = 0; i < first.length; i++) {
            for (int j = Math.max(0, i - window), end = Math.min(second.length, i + window + 1); j < end; j++) {
                if (second.values[j] == first.values[i] && !isMatched[j]) {
                    isMatched[j] = true;
                    matchedCodePoints[matchCount++] = first.values[i];
                    break;
                }
            }
        }
        int misplacedCount = 0;
        for (int j = 0, matchIndex = 0; j < second.length; j++) {
            if (isMatched[j] && second.values[j] != matchedCodePoints[matchIndex++]) {
                misplacedCount++;
            }
            isMatched[j] = false;
        }
        int transpositionCount = misplacedCount / 2;
        double matches = matchCount;
        return matchCount == 0
                ? 0
                : (matches / first.length + matches / second.length + (matches - transpositionCount) / matches) / 3;
    }

    double computeJaroWinkler(CodePoints first, CodePoints second) {
        double similarity = computeJaro(first, second);
        int maxLength = Math.min(MAX_PREFIX_LENGTH, Math.min(first.length, second.length));
        int mismatchIndex = Arrays.mismatch(first.values, 0, maxLength, second.values, 0, maxLength);
        int prefixLength = mismatchIndex < 0 ? maxLength : mismatchIndex;
        return similarity > PREFIX_BONUS_THRESHOLD
                ? similarity + prefixLength * PREFIX_WEIGHT * (1 - similarity)
                : similarity;
    }
}
