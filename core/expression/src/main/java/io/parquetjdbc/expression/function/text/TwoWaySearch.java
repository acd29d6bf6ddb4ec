package io.parquetjdbc.expression.function.text;

import java.util.Arrays;

/** The Two-Way substring search of Crochemore and Perrin, which takes linear time and constant space. */
final class TwoWaySearch {
    private TwoWaySearch() {}

    /** A suffix of the pattern, by its offset, and its period. */
    private record Suffix(int offset, int period) {}

    /**
     * Returns the first index from {@code from} to {@code lastIndex} at which the pattern occurs in {@code data}, or
     * -1.
     */
    static int find(byte[] data, int from, int lastIndex, byte[] pattern, int start, int length) {
        Suffix ascending = findMaximalSuffix(pattern, start, length, 1);
        Suffix descending = findMaximalSuffix(pattern, start, length, -1);
        Suffix right = ascending.offset() > descending.offset() ? ascending : descending;
        int splitIndex = right.offset();
        boolean isPeriodic = Arrays.equals(
                pattern,
                start,
                start + splitIndex,
                pattern,
                start + right.period(),
                start + right.period() + splitIndex);
        int shift = isPeriodic ? right.period() : Math.max(splitIndex, length - splitIndex) + 1;
        // After a shift by the period, the number of leading bytes that are known to match.
        int matchedPrefixLength = 0;
        for (int position = from; position <= lastIndex; ) {
            int index = Math.max(splitIndex, matchedPrefixLength);
            while (index < length && pattern[start + index] == data[position + index]) {
                index++;
            }
            if (index < length) {
                position += index - splitIndex + 1;
                matchedPrefixLength = 0;
            } else if (matchedPrefixLength >= splitIndex
                    || Arrays.equals(
                            pattern,
                            start + matchedPrefixLength,
                            start + splitIndex,
                            data,
                            position + matchedPrefixLength,
                            position + splitIndex)) {
                return position;
            } else {
                position += shift;
                matchedPrefixLength = isPeriodic ? length - shift : 0;
            }
        }
        return -1;
    }

    /**
     * Returns the lexicographically greatest suffix, in byte order if {@code direction} is 1 and in its reverse if it
     * is -1.
     */
    private static Suffix findMaximalSuffix(byte[] pattern, int start, int length, int direction) {
        int bestOffset = 0;
        int candidateOffset = 1;
        int matchedLength = 0;
        int period = 1;
        while (candidateOffset + matchedLength < length) {
            int order = direction
                    * (pattern[start + candidateOffset + matchedLength] - pattern[start + bestOffset + matchedLength]);
            if (order == 0 && matchedLength + 1 < period) {
                matchedLength++;
                continue;
            } else if (order > 0) {
                bestOffset = candidateOffset++;
                period = 1;
            } else {
                candidateOffset += matchedLength + 1;
                period = order < 0 ? candidateOffset - bestOffset : period;
            }
            matchedLength = 0;
        }
        return new Suffix(bestOffset, period);
    }
}
