package io.parquetjdbc.expression.function.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.function.Utf8;
import io.parquetjdbc.vector.BytesVector;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A LIKE pattern for UTF-8 strings. Each segment between {@code %} signs is matched at its leftmost occurrence, so
 * matching never backtracks.
 */
public final class LikePattern {
    /** Represents {@code _} in a segment. This byte never occurs in UTF-8. */
    private static final byte WILDCARD = (byte) 0xFF;

    /** Trying a longer segment at every index of the input would take quadratic time. */
    private static final int MAX_SHORT_SEGMENT_LENGTH = 64;

    private final byte[][] segments;

    /** For each segment, null unless it is long, contains a wildcard and is between two {@code %} signs. */
    private final @Nullable WildcardSearch[] wildcardSearches;

    /** The longest segment between two {@code %} signs that has no wildcard, or an empty array. */
    private final byte[] requiredLiteral;

    private final Runnable checkCancelled;

    public LikePattern(String pattern, String escape) {
        this(pattern, escape, () -> {});
    }

    /** @param escape one character, or empty to disable escaping */
    LikePattern(String pattern, String escape, Runnable checkCancelled) {
        this.checkCancelled = checkCancelled;
        if (escape.codePointCount(0, escape.length()) > 1) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT, "The ESCAPE of a LIKE must be one character, not '" + escape + "'");
        }
        List<byte[]> parsedSegments = new ArrayList<>();
        ByteArrayOutputStream segment = new ByteArrayOutputStream();
        int[] codePoints = pattern.codePoints().toArray();
        for (int i = 0; i < codePoints.length; i++) {
            boolean isEscaped =
                    !escape.isEmpty() && codePoints[i] == escape.codePointAt(0) && i + 1 < codePoints.length;
            if (isEscaped || (codePoints[i] != '%' && codePoints[i] != '_')) {
                segment.writeBytes(
                        Character.toString(codePoints[isEscaped ? ++i : i]).getBytes(UTF_8));
            } else if (codePoints[i] == '_') {
                segment.write(WILDCARD);
            } else if (segment.size() > 0 || parsedSegments.isEmpty()) {
                parsedSegments.add(segment.toByteArray());
                segment.reset();
            }
        }
        parsedSegments.add(segment.toByteArray());
        segments = parsedSegments.toArray(byte[][]::new);
        wildcardSearches = new WildcardSearch[segments.length];
        byte[] longestLiteral = {};
        for (int i = 1; i < segments.length - 1; i++) {
            if (ByteSearch.findPair(segments[i], 0, segments[i].length - 1, WILDCARD, WILDCARD, 0) < 0) {
                longestLiteral = segments[i].length > longestLiteral.length ? segments[i] : longestLiteral;
            } else if (segments[i].length > MAX_SHORT_SEGMENT_LENGTH) {
                wildcardSearches[i] = new WildcardSearch(segments[i], WILDCARD);
            }
        }
        requiredLiteral = longestLiteral;
    }

    /** Returns the bytes with which every matching string starts. */
    byte[] getPrefix() {
        int length = 0;
        while (length < segments[0].length && segments[0][length] != WILDCARD) {
            length++;
        }
        return Arrays.copyOf(segments[0], length);
    }

    boolean isExact() {
        return segments.length == 1 && getPrefix().length == segments[0].length;
    }

    boolean isPrefixOnly() {
        return segments.length == 2 && segments[1].length == 0 && getPrefix().length == segments[0].length;
    }

    public boolean matches(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return matches(bytes, 0, bytes.length);
    }

    /** Writes 1 to {@code results} for each of the first {@code count} values that matches, and 0 for the others. */
    public void matchRows(BytesVector values, int count, long[] results) {
        byte[] data = values.data();
        int[] starts = values.starts();
        int[] lengths = values.lengths();
        int end = requiredLiteral.length < 2 ? -1 : findEndOfDenseSlices(starts, lengths, count);
        // One search across adjacent values is several times faster than a search in each.
        int literalIndex = -1;
        for (int i = 0; i < count; i++) {
            if (end >= 0 && literalIndex < starts[i] && lengths[i] > 0) {
                literalIndex = findRequiredLiteral(data, starts[i], end);
            }
            boolean mayMatch = end < 0 || literalIndex <= starts[i] + lengths[i] - requiredLiteral.length;
            results[i] = mayMatch && matches(data, starts[i], lengths[i]) ? 1 : 0;
        }
    }

    /** Returns the end of the last slice if the non-empty slices ascend and cover much of their range, as in a page, or else -1. */
    private static int findEndOfDenseSlices(int[] starts, int[] lengths, int count) {
        int end = 0;
        long gapBytes = 0;
        long sliceBytes = 0;
        for (int i = 0; i < count; i++) {
            if (lengths[i] > 0) {
                if (starts[i] < end) {
                    return -1;
                }
                gapBytes += end == 0 ? 0 : starts[i] - end;
                sliceBytes += lengths[i];
                end = starts[i] + lengths[i];
            }
        }
        return gapBytes <= 3 * sliceBytes ? end : -1;
    }

    /** Returns the index of the next {@code requiredLiteral} before {@code end}, or {@code end}. */
    private int findRequiredLiteral(byte[] data, int start, int end) {
        int index = ByteSearch.find(data, start, end, requiredLiteral, 0, requiredLiteral.length);
        return index < 0 ? end : index;
    }

    public boolean matches(byte[] data, int start, int length) {
        int limit = start + length;
        int position = matchAt(segments[0], data, start, limit);
        if (segments.length == 1 || position < 0) {
            return position == limit;
        }
        int end = matchBefore(segments[segments.length - 1], data, position, limit);
        for (int i = 1; i < segments.length - 1 && position >= 0 && end >= 0; i++) {
            position = segments[i].length > MAX_SHORT_SEGMENT_LENGTH
                    ? findLongSegmentEnd(i, data, position, end)
                    : findShortSegmentEnd(segments[i], data, position, end);
        }
        return position >= 0 && end >= 0;
    }

    /** Returns the end index of {@code segment} if it matches at {@code start}, or -1. */
    @AllowInlining
    private static int matchAt(byte[] segment, byte[] data, int start, int limit) {
        int position = start;
        for (byte patternByte : segment) {
            if (position == limit || (patternByte != WILDCARD && patternByte != data[position])) {
                return -1;
            }
            position = patternByte == WILDCARD ? Utf8.skipCodePoints(data, position, limit, 1) : position + 1;
        }
        return position;
    }

    /** Returns the start index of {@code segment} if it has a match that ends at {@code limit}, or -1. */
    @AllowInlining
    private static int matchBefore(byte[] segment, byte[] data, int start, int limit) {
        int position = limit;
        for (int i = segment.length - 1; i >= 0; i--) {
            if (--position < start || (segment[i] != WILDCARD && segment[i] != data[position])) {
                return -1;
            }
            while (segment[i] == WILDCARD && position > start && !Utf8.startsCodePoint(data[position])) {
                position--;
            }
        }
        return position;
    }

    /** Returns the end index of the first match of {@code segment}, or -1. */
    @AllowInlining
    private static int findShortSegmentEnd(byte[] segment, byte[] data, int start, int limit) {
        int lastIndex = limit - segment.length;
        int secondByteOffset = segment.length > 1 && segment[1] != WILDCARD ? 1 : 0;
        for (int index = start; index <= lastIndex; index++) {
            index = segment[0] == WILDCARD
                    ? index
                    : ByteSearch.findPair(
                            data, index, lastIndex, segment[0], segment[secondByteOffset], secondByteOffset);
            if (index < 0) {
                break;
            }
            int end = Utf8.startsCodePoint(data[index]) ? matchAt(segment, data, index, limit) : -1;
            if (end >= 0) {
                return end;
            }
        }
        return -1;
    }

    /** Returns the end index of the first match of the long segment at {@code segmentIndex}, or -1. */
    private int findLongSegmentEnd(int segmentIndex, byte[] data, int start, int limit) {
        byte[] segment = segments[segmentIndex];
        WildcardSearch search = wildcardSearches[segmentIndex];
        if (search != null) {
            return segment.length > limit - start ? -1 : search.findEnd(data, start, limit, checkCancelled);
        }
        int index = ByteSearch.find(data, start, limit, segment, 0, segment.length);
        return index < 0 ? -1 : index + segment.length;
    }

    /** Returns the pattern that matches exactly {@code text}, with backslash as the escape character. */
    public static String escapeWildcards(String text) {
        return text.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_");
    }
}
