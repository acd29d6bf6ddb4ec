package io.parquetjdbc.text.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.FileRangeInputStream;
import io.parquetjdbc.text.common.LineCounter;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.type.JsonScanner;
import io.parquetjdbc.type.JsonSyntaxException;
import io.parquetjdbc.type.Utf8JsonParser;
import io.parquetjdbc.vector.LittleEndianBytes;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds the records in a byte range of a file, and keeps each whole in a buffer while the caller parses it. Not thread-safe. */
final class JsonRecordReader implements AutoCloseable {
    private static final int READ_BYTES = FileRangeInputStream.BUFFER_BYTES;
    private static final int MIN_BUFFER_BYTES = 2 * READ_BYTES;

    /** The size of the buffers of this reader, its stream and a decompressor, while records are short. */
    static final long BASE_BYTES = MIN_BUFFER_BYTES + 3L * READ_BYTES;

    /** The memory of a long record, as a multiple of its size: the buffer, and the decoded copies of one value. */
    private static final int LONG_RECORD_FACTOR = 4;

    private static final int UTF8_BOM = 0xBFBBEF;
    private static final int BOM_LENGTH = 3;
    private static final int MAX_RECORD_TEXT_BYTES = 4096;

    private final TextFile file;
    private final JsonReadOptions options;
    private final LineCounter lineCounter;
    private final QueryContext context;
    private final MemoryReservation memory;
    private final JsonInput input;
    private final long startOffset;
    private final boolean endsFile;
    private final JsonValueFramer framer = new JsonValueFramer();
    private final Utf8JsonParser parser = new Utf8JsonParser(true);
    private @Nullable JsonLayout layout;
    private ArrayState arrayState;
    private byte[] buffer = {};
    private long bufferOffset;
    private int position;
    private int limit;
    private int recordStart;
    private int recordEnd;
    /** The numbers of the current record's first line and of the line at {@code position}, from the start of the range. */
    private long recordLineNumber = 1;

    private long lineNumber = 1;

    private enum ArrayState {
        BEFORE_ARRAY,
        BEFORE_ELEMENT,
        AFTER_ELEMENT,
        AFTER_ARRAY
    }

    /** A range of a file. It starts at the file's start or at the end of a record. */
    record Range(TextFile file, LineCounter lineCounter, long from, long to, long readAheadBytes) {}

    /** @param layout null to detect it, if the range starts the file */
    JsonRecordReader(Range range, @Nullable JsonLayout layout, JsonReadOptions options, QueryContext context) {
        this.layout = layout;
        this.options = options;
        this.context = context;
        file = range.file();
        lineCounter = range.lineCounter();
        startOffset = range.from();
        bufferOffset = startOffset;
        endsFile = range.to() == file.storedFile().size();
        arrayState = startOffset == 0 ? ArrayState.BEFORE_ARRAY : ArrayState.AFTER_ELEMENT;
        memory = context.reserve("read a JSON record");
        try {
            input = new JsonInput(file, options, range.from(), range.to(), range.readAheadBytes(), context);
        } catch (ParquetException e) {
            throw ParquetException.whileReading(file.path(), e);
        }
    }

    /** Returns the layout, which is known after the first call of {@link #findRecord}. */
    JsonLayout getLayout() {
        return layout == null ? JsonLayout.LINES : layout;
    }

    /** Moves to the next record. Returns false at the end of the range. Throws for errors that concern the whole file. */
    boolean findRecord() {
        boolean hasInput = skipWhitespace();
        if (hasInput && layout == null) {
            // The first value then has a whole read after it, however much whitespace preceded it.
            fillBuffer();
            checkEncoding();
            layout = JsonLayout.detect(buffer, position, limit);
        }
        if (layout == JsonLayout.ARRAY ? !skipArrayPunctuation() : !hasInput) {
            checkUnchanged();
            return false;
        }
        int length = layout == JsonLayout.LINES ? findLineLength() : findValueLength();
        recordStart = position;
        position += length;
        recordEnd = position;
        return true;
    }

    /** Starts to parse the current record with {@link #getParser()}, and returns its first token. */
    JsonToken startRecord() {
        return parser.readRoot(buffer, recordStart, recordEnd);
    }

    Utf8JsonParser getParser() {
        return parser;
    }

    /** Throws {@link JsonSyntaxException} if anything but another object follows the value that the parser has consumed. */
    void finishRecord() {
        int next = parser.findNextOffset();
        if (next < recordEnd) {
            // Concatenated files share a line if the first lacks a final line feed.
            if (buffer[next] != '{' && !isByteOrderMark(next)) {
                throw JsonSyntaxException.createTrailingContentError();
            }
            recordEnd = next;
            position = next;
        }
    }

    int getRecordLength() {
        return recordEnd - recordStart;
    }

    /** Returns the start of the current record. */
    String getRecordText() {
        return new String(buffer, recordStart, Math.min(getRecordLength(), MAX_RECORD_TEXT_BYTES), UTF_8)
                .stripTrailing();
    }

    /** Returns the offset after the current record, in the decoded bytes of the file. */
    long getOffset() {
        return bufferOffset + position;
    }

    /** Returns the line of the file on which the current record begins. */
    long getLineNumber() {
        return lineCounter.countLinesBefore(startOffset) + recordLineNumber;
    }

    /** Returns the line of the last token that the parser has read. */
    long getParserLineNumber() {
        long line = getLineNumber();
        for (int i = recordStart; i < parser.findNextOffset(); i++) {
            line += buffer[i] == '\n' ? 1 : 0;
        }
        return line;
    }

    /** Skips whitespace and byte-order marks. Returns false at the end of the range. */
    private boolean skipWhitespace() {
        while (position < limit || fillBuffer()) {
            byte value = buffer[position];
            if (value == (byte) UTF8_BOM && limit - position < BOM_LENGTH) {
                fillBuffer();
            }
            if (JsonScanner.isWhitespace(value)) {
                lineNumber += value == '\n' ? 1 : 0;
                position++;
            } else if (value < 0 && isByteOrderMark(position)) {
                position += BOM_LENGTH;
            } else {
                recordLineNumber = lineNumber;
                return true;
            }
        }
        return false;
    }

    private boolean isByteOrderMark(int index) {
        return limit - index >= BOM_LENGTH && LittleEndianBytes.getPartial(buffer, index, BOM_LENGTH) == UTF8_BOM;
    }

    private void checkEncoding() {
        long head = LittleEndianBytes.getPartial(buffer, position, Math.min(2, limit - position));
        if (head == 0x8B1F) {
            throw createError(ErrorCode.CORRUPT_FILE, "the file is gzip. Set compression = 'gzip'");
        } else if (head == 0xFEFF || head == 0xFFFE) {
            throw createError(ErrorCode.CORRUPT_FILE, "the file is not UTF-8. Set encoding = 'utf-16'");
        } else if (limit - position > 1 && (buffer[position] == 0 || buffer[position + 1] == 0)) {
            throw createError(ErrorCode.CORRUPT_FILE, "the file is not UTF-8. Set encoding = 'utf-16le' or 'utf-16be'");
        }
    }

    /** Moves to the next element of the array. Returns false if there is none in the range. */
    private boolean skipArrayPunctuation() {
        for (; skipWhitespace(); position++) {
            byte value = buffer[position];
            if (arrayState == ArrayState.BEFORE_ELEMENT && value != ']') {
                arrayState = ArrayState.AFTER_ELEMENT;
                return true;
            }
            arrayState = switch (arrayState) {
                case BEFORE_ARRAY -> {
                    checkPunctuation(value == '[', "the file does not start with an array. Set format = 'auto'");
                    yield ArrayState.BEFORE_ELEMENT;
                }
                case BEFORE_ELEMENT, AFTER_ELEMENT -> {
                    checkPunctuation(
                            value == ',' || value == ']', "expected a comma or ] after an element of the array");
                    yield value == ',' ? ArrayState.BEFORE_ELEMENT : ArrayState.AFTER_ARRAY;
                }
                case AFTER_ARRAY ->
                    throw createError(
                            ErrorCode.CORRUPT_FILE,
                            "unexpected content after the array. If each array is a row, set format = 'unstructured'");
            };
        }
        checkPunctuation(
                !endsFile || arrayState == ArrayState.AFTER_ARRAY || arrayState == ArrayState.BEFORE_ARRAY,
                "the array is not closed, so the file may be truncated");
        return false;
    }

    private void checkPunctuation(boolean isValid, String reason) {
        if (!isValid) {
            throw createError(ErrorCode.CORRUPT_FILE, reason);
        }
    }

    private int findLineLength() {
        int length = 0;
        do {
            length = ByteScanner.indexOfLineFeed(buffer, position + length, limit) - position;
        } while (position + length == limit && fillBuffer());
        return length;
    }

    private int findValueLength() {
        framer.reset();
        int length = 0;
        int end;
        do {
            end = framer.findEnd(buffer, position + length, limit);
            length = (end < 0 ? limit : end) - position;
        } while (end < 0 && fillBuffer());
        lineNumber += framer.getLineFeedCount();
        return length;
    }

    /** Appends input to the bytes from {@code position}, which it may move. Returns false at the end of the range. */
    private boolean fillBuffer() {
        context.checkCancelled();
        int pendingCount = limit - position;
        if (pendingCount > options.maxRecordBytes() && layout != null) {
            throw createError(
                    ErrorCode.LIMIT_EXCEEDED,
                    String.format(
                            Locale.ROOT,
                            "the record is longer than the limit of %,d bytes. A quote or bracket may be left open;"
                                    + " if not, raise maximum_object_size or the JVM's heap",
                            options.maxRecordBytes()));
        } else if (buffer.length - pendingCount < READ_BYTES) {
            resizeBuffer((int) Math.max(
                    MIN_BUFFER_BYTES,
                    Math.min(2L * buffer.length, (long) options.maxRecordBytes() + MIN_BUFFER_BYTES)));
        } else if (position > 0) {
            System.arraycopy(buffer, position, buffer, 0, pendingCount);
            discardConsumedBytes();
        }
        try {
            int count = input.read(buffer, limit, READ_BYTES);
            limit += count;
            return count > 0;
        } catch (ParquetException e) {
            throw e.code().isStop() ? e : ParquetException.whileReading(file.path(), e);
        } catch (IOException e) {
            throw translateException(e);
        }
    }

    private void resizeBuffer(int length) {
        long longRecordBytes = (long) LONG_RECORD_FACTOR * (length - MIN_BUFFER_BYTES);
        memory.resize(BASE_BYTES + longRecordBytes);
        buffer = Arrays.copyOfRange(buffer, position, position + length);
        discardConsumedBytes();
    }

    private void discardConsumedBytes() {
        bufferOffset += position;
        limit -= position;
        position = 0;
    }

    /** Releases the memory of earlier long records. It invalidates the current record. */
    void shrinkBuffer() {
        if (buffer.length > MIN_BUFFER_BYTES && limit - position <= MIN_BUFFER_BYTES) {
            resizeBuffer(MIN_BUFFER_BYTES);
            parser.releaseInput();
        }
    }

    private ParquetException translateException(IOException failure) {
        return createError(
                ErrorCode.CORRUPT_FILE,
                failure instanceof CharacterCodingException
                        ? "at or shortly after this line are bytes that are not valid " + options.charset()
                        : "the file is truncated, corrupt or not gzip (" + failure.getMessage()
                                + "). If it is plain text, set compression = 'none'");
    }

    /** Throws FILE_CHANGED if the records so far may come from two versions of the file. */
    void checkUnchanged() {
        try {
            input.checkUnchanged();
        } catch (ParquetException e) {
            throw ParquetException.whileReading(file.path(), e);
        }
    }

    ParquetException createError(ErrorCode code, String reason) {
        return createError(code, getLineNumber(), reason);
    }

    ParquetException createError(ErrorCode code, long line, String reason) {
        // A file that is being rewritten looks malformed.
        checkUnchanged();
        return file.createError(code, line, reason);
    }

    @Override
    public void close() {
        try (memory) {
            input.close();
        } catch (IOException e) {
            throw translateException(e);
        }
    }
}
