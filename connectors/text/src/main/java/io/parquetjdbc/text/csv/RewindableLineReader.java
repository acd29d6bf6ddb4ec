package io.parquetjdbc.text.csv;

import java.io.IOException;
import java.io.Reader;

/** Retains the text from the parser's current record on, so that a rejected record can be reported and parsing can restart on its second line. */
final class RewindableLineReader extends Reader {
    /** The noncharacter that the decoder substitutes for invalid bytes. */
    static final char INVALID_CHAR = '\uFDD0';

    private static final int READ_CHARS = 16 << 10;

    private final Reader input;
    private char[] buffer = new char[2 * READ_CHARS];
    /** The number of the line that starts at {@code lineStart}. */
    private long lineNumber = 1;

    private int lineStart;
    private int position;
    private int limit;
    private boolean hasInvalidChars;

    RewindableLineReader(Reader input) {
        this.input = input;
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
        if (position == limit && !fillBuffer()) {
            return -1;
        }
        int count = Math.min(length, limit - position);
        System.arraycopy(buffer, position, target, offset, count);
        position += count;
        return count;
    }

    private boolean fillBuffer() throws IOException {
        if (buffer.length - limit < READ_CHARS) {
            int retainedCount = limit - lineStart;
            char[] target = 2 * retainedCount > buffer.length ? new char[buffer.length + buffer.length / 2] : buffer;
            System.arraycopy(buffer, lineStart, target, 0, retainedCount);
            buffer = target;
            position -= lineStart;
            limit = retainedCount;
            lineStart = 0;
        }
        int count = input.read(buffer, limit, Math.min(READ_CHARS, buffer.length - limit));
        if (count < 0) {
            return false;
        }
        hasInvalidChars = hasInvalidChars || containsInvalidChar(buffer, limit, limit + count);
        limit += count;
        return true;
    }

    private static boolean containsInvalidChar(char[] chars, int from, int to) {
        int combinedBits = 0;
        for (int i = from; i < to; i++) {
            combinedBits |= chars[i];
        }
        return (combinedBits & INVALID_CHAR) == INVALID_CHAR
                && String.valueOf(chars, from, to - from).indexOf(INVALID_CHAR) >= 0;
    }

    /** Releases the lines before {@code targetLineNumber}, and skips those that have not been read yet. */
    void discardLinesBefore(long targetLineNumber) throws IOException {
        while (lineNumber < targetLineNumber) {
            lineStart = findLineBreak(lineStart);
            position = Math.max(position, lineStart);
            // A line feed may follow a carriage return, so the next character is needed too.
            if (limit - lineStart < 2 && fillBuffer()) {
                continue;
            } else if (lineStart == limit) {
                return;
            }
            lineStart = skipLineBreak(lineStart);
            position = Math.max(position, lineStart);
            lineNumber++;
        }
    }

    private int findLineBreak(int from) {
        char[] chars = buffer;
        for (int i = from; i < limit; i++) {
            if (chars[i] <= '\r' && (chars[i] == '\n' || chars[i] == '\r')) {
                return i;
            }
        }
        return limit;
    }

    private int skipLineBreak(int index) {
        return index + (index + 1 < limit && buffer[index] == '\r' && buffer[index + 1] == '\n' ? 2 : 1);
    }

    /** Continues reading at the start of line {@code targetLineNumber}, which must not have been discarded. */
    void seekToLine(long targetLineNumber) throws IOException {
        discardLinesBefore(targetLineNumber);
        position = lineStart;
    }

    /** Returns up to {@code maxLength} characters from line {@code firstLineNumber} to the first line break outside quotes. */
    String readRecord(long firstLineNumber, char quote, String delimiter, int maxLength) throws IOException {
        discardLinesBefore(firstLineNumber);
        if (limit - lineStart < maxLength) {
            fillBuffer();
        }
        int end = lineStart;
        boolean inQuotes = false;
        for (boolean mayOpenQuote = true; end < limit && end - lineStart < maxLength; end++) {
            char character = buffer[end];
            if (character == quote && (inQuotes || mayOpenQuote)) {
                inQuotes = !inQuotes;
                mayOpenQuote = true;
            } else if (!inQuotes && (character == '\n' || character == '\r')) {
                break;
            } else {
                mayOpenQuote = delimiter.indexOf(character) >= 0;
            }
        }
        return new String(buffer, lineStart, end - lineStart).replace(INVALID_CHAR, '\uFFFD');
    }

    /** Whether {@link #INVALID_CHAR} has occurred so far. */
    boolean hasInvalidChars() {
        return hasInvalidChars;
    }

    long getRetainedBytes() {
        return (long) Character.BYTES * buffer.length;
    }

    @Override
    public void close() throws IOException {
        input.close();
    }
}
