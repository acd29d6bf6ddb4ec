package io.parquetjdbc.expression.function.text;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;

/** Edit distances between strings of code points. An instance reuses its buffers, and is not thread-safe. */
public final class EditDistance {
    /** A limit on the cells of the Levenshtein matrix, of which one row is in memory. */
    private static final long MAX_STEPS = 100_000_000;
    /** A limit on the cells of the Damerau-Levenshtein matrix, which is in memory. */
    private static final long MAX_MATRIX_CELLS = 1 << 20;

    private static final int LATIN1_SIZE = 256;

    private final long[] positionMasks = new long[LATIN1_SIZE];
    private int[] costs = new int[0];

    EditDistance() {}

    /** Returns the least number of insertions, deletions, substitutions and swaps of neighbors between two short strings. */
    public static int computeDistanceWithTranspositions(String first, String second) {
        return new EditDistance().computeDamerauLevenshtein(CodePoints.of(first), CodePoints.of(second));
    }

    static void checkLengths(CodePoints first, CodePoints second) {
        checkLengths(first, second, MAX_STEPS);
    }

    private static void checkLengths(CodePoints first, CodePoints second, long maxProduct) {
        if ((long) first.length * second.length > maxProduct) {
            throw new ParquetException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "Strings of " + first.length + " and " + second.length
                            + " characters are too long for an edit distance: the product of their lengths exceeds "
                            + maxProduct);
        }
    }

    /** Returns the least number of insertions, deletions and substitutions that turn one string into the other. */
    int computeLevenshtein(CodePoints first, CodePoints second) {
        checkLengths(first, second);
        CodePoints shorter = first.length <= second.length ? first : second;
        CodePoints longer = first.length <= second.length ? second : first;
        if (shorter.length == 0) {
            return longer.length;
        } else if (shorter.length <= Long.SIZE && isLatin1(shorter)) {
            return computeBitParallel(shorter, longer);
        }
        ensureCosts(shorter.length + 1);
        for (int j = 0; j <= shorter.length; j++) {
            costs[j] = j;
        }
        for (int i = 0; i < longer.length; i++) {
            int diagonal = costs[0]++;
            for (int j = 1; j <= shorter.length; j++) {
                int substitutionCost = diagonal + (longer.values[i] == shorter.values[j - 1] ? 0 : 1);
                diagonal = costs[j];
                costs[j] = Math.min(substitutionCost, Math.min(costs[j], costs[j - 1]) + 1);
            }
        }
        return costs[shorter.length];
    }

    private void ensureCosts(int size) {
        costs = costs.length < size ? new int[size] : costs;
    }

    @AllowInlining
    private static boolean isLatin1(CodePoints text) {
        int bits = 0;
        for (int i = 0; i < text.length; i++) {
            bits |= text.values[i];
        }
        return bits < LATIN1_SIZE;
    }

    /** Myers's algorithm, which keeps the differences between a column's adjacent cells as two bit sets. */
    private int computeBitParallel(CodePoints pattern, CodePoints text) {
        for (int i = 0; i < pattern.length; i++) {
            positionMasks[pattern.values[i]] |= 1L << i;
        }
        int distance = pattern.length;
        int lastBit = pattern.length - 1;
        long increases = -1;
        long decreases = 0;
        for (int i = 0; i < text.length; i++) {
            long matches = text.values[i] < LATIN1_SIZE ? positionMasks[text.values[i]] : 0;
            long unchanged = (((matches & increases) + increases) ^ increases) | matches | decreases;
            long rowIncreases = decreases | ~(unchanged | increases);
            long rowDecreases = unchanged & increases;
            distance += (int) ((rowIncreases >>> lastBit) & 1) - (int) ((rowDecreases >>> lastBit) & 1);
            rowIncreases = (rowIncreases << 1) | 1;
            increases = (rowDecreases << 1) | ~(unchanged | rowIncreases);
            decreases = rowIncreases & unchanged;
        }
        for (int i = 0; i < pattern.length; i++) {
            positionMasks[pattern.values[i]] = 0;
        }
        return distance;
    }

    /** The algorithm of Lowrance and Wagner, in which swapped characters may be edited again. */
    int computeDamerauLevenshtein(CodePoints first, CodePoints second) {
        checkLengths(first, second, MAX_MATRIX_CELLS);
        if (first.length == 0 || second.length == 0) {
            return first.length + second.length;
        }
        int width = second.length + 1;
        // The matrix is followed by the last row in which each column matched.
        int lastMatchRows = (first.length + 1) * width;
        ensureCosts(lastMatchRows + width);
        for (int j = 0; j < width; j++) {
            costs[j] = j;
            costs[lastMatchRows + j] = 0;
        }
        for (int i = 1; i <= first.length; i++) {
            costs[i * width] = i;
            for (int j = 1, lastMatchColumn = 0; j < width; j++) {
                int cell = i * width + j;
                int lastMatchRow = costs[lastMatchRows + j];
                boolean isMatch = first.values[i - 1] == second.values[j - 1];
                int cost = Math.min(
                        costs[cell - width - 1] + (isMatch ? 0 : 1),
                        Math.min(costs[cell - 1], costs[cell - width]) + 1);
                if (lastMatchRow > 0 && lastMatchColumn > 0) {
                    cost = Math.min(
                            cost,
                            costs[(lastMatchRow - 1) * width + lastMatchColumn - 1]
                                    + i
                                    - lastMatchRow
                                    + j
                                    - lastMatchColumn
                                    - 1);
                }
                costs[cell] = cost;
                if (isMatch) {
                    lastMatchColumn = j;
                    costs[lastMatchRows + j] = i;
                }
            }
        }
        return costs[lastMatchRows - 1];
    }
}
