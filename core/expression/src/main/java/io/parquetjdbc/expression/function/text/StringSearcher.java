package io.parquetjdbc.expression.function.text;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.expression.evaluate.ResultGrowthListener;
import io.parquetjdbc.expression.function.Utf8;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import org.jspecify.annotations.Nullable;

/** Searches each string of a batch for the pattern of its row. It operates on UTF-8 bytes. */
final class StringSearcher {
    private final BytesVector strings;
    private final BytesVector patterns;

    StringSearcher(FlatVector[] arguments) {
        this.strings = (BytesVector) arguments[0];
        this.patterns = (BytesVector) arguments[1];
    }

    private int getStringEnd(int row) {
        return strings.starts()[row] + strings.lengths()[row];
    }

    /** Returns the index of the next occurrence of the row's non-empty pattern, starting at {@code from}, or -1. */
    @AllowInlining
    private int findPattern(int row, int from) {
        return ByteSearch.find(
                strings.data(),
                from,
                getStringEnd(row),
                patterns.data(),
                patterns.starts()[row],
                patterns.lengths()[row]);
    }

    /** Returns the end index of the segment that begins at {@code start}. An empty separator does not split. */
    private int findSegmentEnd(int row, int start) {
        int matchIndex = patterns.lengths()[row] == 0 ? -1 : findPattern(row, start);
        return matchIndex < 0 ? getStringEnd(row) : matchIndex;
    }

    private int countSegments(int row) {
        int count = 1;
        for (int segmentEnd = findSegmentEnd(row, strings.starts()[row]); segmentEnd < getStringEnd(row); count++) {
            segmentEnd = findSegmentEnd(row, segmentEnd + patterns.lengths()[row]);
        }
        return count;
    }

    /**
     * Writes the 1-based position of each row's pattern, searching from its value in {@code firstPositions}, or 0 if
     * there is no match.
     */
    void findPositions(@Nullable LongVector firstPositions, LongVector result) {
        for (int row = 0; row < result.size(); row++) {
            int start = strings.starts()[row];
            long firstPosition = firstPositions == null ? 1 : firstPositions.values()[row];
            int from = firstPosition <= 1
                    ? start
                    : Utf8.skipCodePoints(strings.data(), start, getStringEnd(row), firstPosition - 1);
            int matchIndex = patterns.lengths()[row] == 0 ? from : findPattern(row, from);
            int position = matchIndex < 0 ? 0 : 1 + Utf8.countCodePoints(strings.data(), start, matchIndex - start);
            result.values()[row] = firstPosition < 1 || position < firstPosition ? 0 : position;
        }
    }

    void replaceMatches(BytesVector replacements, BytesVector result) {
        for (int row = 0; row < result.size(); row++) {
            int from = strings.starts()[row];
            int length = patterns.lengths()[row];
            int replacementLength = replacements.lengths()[row];
            long matchCount = length != 0 && replacementLength > length ? countSegments(row) - 1 : 0;
            int outputStart = result.allocateRow(row, (int)
                    Math.min(Integer.MAX_VALUE, strings.lengths()[row] + matchCount * (replacementLength - length)));
            int to = outputStart;
            for (int matchIndex = length == 0 ? -1 : findPattern(row, from);
                    matchIndex >= 0;
                    matchIndex = findPattern(row, from)) {
                System.arraycopy(strings.data(), from, result.data(), to, matchIndex - from);
                System.arraycopy(
                        replacements.data(),
                        replacements.starts()[row],
                        result.data(),
                        to + matchIndex - from,
                        replacementLength);
                to += matchIndex - from + replacementLength;
                from = matchIndex + length;
            }
            System.arraycopy(strings.data(), from, result.data(), to, getStringEnd(row) - from);
            result.lengths()[row] = to + getStringEnd(row) - from - outputStart;
        }
    }

    /**
     * PostgreSQL splits into characters at a NULL separator, and not at all at an empty one; DuckDB does the opposite.
     * An empty string has no segments in PostgreSQL, and one in DuckDB. A segment equal to its row of
     * {@code nullStrings} is NULL.
     */
    void splitStrings(boolean isPostgres, @Nullable BytesVector nullStrings, ListVector result) {
        BytesVector segments = new BytesVector();
        segments.view(strings.data());
        segments.watchGrowth(new ResultGrowthListener(null));
        result.addNulls(strings);
        for (int row = 0; row < result.size(); row++) {
            result.starts()[row] = segments.size();
            int separatorLength = patterns.isNull(row) ? 0 : patterns.lengths()[row];
            boolean isByCharacter = separatorLength == 0 && patterns.isNull(row) == isPostgres;
            boolean hasSegments = !strings.isNull(row) && (!isPostgres || strings.lengths()[row] > 0);
            for (int start = strings.starts()[row], segmentEnd = -1;
                    hasSegments && segmentEnd < getStringEnd(row);
                    start = segmentEnd + separatorLength) {
                if (separatorLength > 0) {
                    segmentEnd = findSegmentEnd(row, start);
                } else {
                    segmentEnd = Utf8.skipCodePoints(
                            strings.data(), start, getStringEnd(row), isByCharacter ? 1 : Long.MAX_VALUE);
                }
                int segmentIndex = segments.extend(1);
                segments.starts()[segmentIndex] = start;
                segments.lengths()[segmentIndex] = segmentEnd - start;
                if (nullStrings != null
                        && !nullStrings.isNull(row)
                        && segments.isEqual(segmentIndex, nullStrings, row)) {
                    segments.writableNulls()[segmentIndex] = 1;
                }
            }
            result.lengths()[row] = segments.size() - result.starts()[row];
        }
        result.view(segments);
    }

    void selectSegments(LongVector indexes, BytesVector result) {
        result.view(strings.data());
        for (int row = 0; row < result.size(); row++) {
            long index = indexes.values()[row];
            long segmentsToSkip = index < 0 ? countSegments(row) + index : index - 1;
            int start = strings.starts()[row];
            int segmentEnd = findSegmentEnd(row, start);
            for (; segmentsToSkip > 0 && segmentEnd < getStringEnd(row); segmentsToSkip--) {
                start = segmentEnd + patterns.lengths()[row];
                segmentEnd = findSegmentEnd(row, start);
            }
            result.starts()[row] = start;
            result.lengths()[row] = segmentsToSkip == 0 ? segmentEnd - start : 0;
        }
    }
}
