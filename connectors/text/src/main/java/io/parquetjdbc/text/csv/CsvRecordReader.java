package io.parquetjdbc.text.csv;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import io.parquetjdbc.catalog.RejectedRows;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.FileRangeInputStream;
import io.parquetjdbc.text.common.LineCounter;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.text.common.TextOptions;
import java.io.EOFException;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.Collections;
import java.util.Iterator;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Parses the records in a byte range of a file and passes each field to a subclass. Adds the file and line number to errors. */
abstract class CsvRecordReader extends CsvCallbackHandler<CsvRecordReader> implements AutoCloseable {
    static final int MAX_RECORD_LENGTH = 8_000_000;
    static final int MAX_COLUMNS = 10_000;

    private static final char[] NO_CHARS = {};

    private final TextFile file;
    private final CsvDialect dialect;
    private final QueryContext context;
    private final MemoryReservation memory;
    private @Nullable FileRangeInputStream rangeStream;
    private @Nullable InputStream byteStream;
    private Iterator<CsvRecordReader> records = Collections.emptyIterator();
    /** Null unless errors are ignored. */
    private @Nullable RewindableLineReader retainedLines;
    /** The number of lines of the range that precede the current parser's input. */
    private long lineOffset;

    private RejectedRows.@Nullable Cause defect;
    private long startOffset;
    private long lineNumber;
    private int fieldCount;
    private int recordLength;
    private char lastChar = '\n';

    CsvRecordReader(TextFile file, CsvDialect dialect, QueryContext context) {
        this.file = file;
        this.dialect = dialect;
        this.context = context;
        this.memory = context.reserve("read a long row");
    }

    abstract void onField(int index, char[] chars, int offset, int charCount, boolean quoted);

    final void open(long from, long to, int skippedLineCount, long readAheadBytes) {
        startOffset = from;
        lineNumber = 1;
        try {
            rangeStream = new FileRangeInputStream(file.storedFile(), from, to, readAheadBytes, context);
            byteStream = rangeStream;
            if (dialect.compression().isGzip(file.path())) {
                byteStream = new GZIPInputStream(rangeStream, FileRangeInputStream.BUFFER_BYTES);
            }
            CharsetDecoder decoder = dialect.charset().newDecoder();
            if (dialect.ignoresErrors()) {
                decoder.onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(RewindableLineReader.INVALID_CHAR));
            }
            Reader reader = new InputStreamReader(byteStream, decoder);
            reader = from == 0 ? skipByteOrderMark(reader) : reader;
            if (dialect.ignoresErrors()) {
                retainedLines = new RewindableLineReader(reader);
                restartParser(skippedLineCount + 1L);
            } else {
                startParser(reader, skippedLineCount);
            }
        } catch (IOException | UncheckedIOException | CsvParseException | ParquetException e) {
            throw translateException(e);
        }
    }

    private void startParser(Reader reader, int skippedLineCount) {
        CsvReader<CsvRecordReader> parser = CsvReader.builder()
                .fieldSeparator(dialect.delimiter())
                .quoteCharacter(dialect.quote())
                .commentStrategy(dialect.comment() == CsvDialect.NONE ? CommentStrategy.NONE : CommentStrategy.SKIP)
                .commentCharacter(dialect.comment() == CsvDialect.NONE ? '#' : dialect.comment())
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(false)
                .trimWhitespacesAroundQuotes(dialect.hasSpaceAfterDelimiter())
                .maxBufferSize(MAX_RECORD_LENGTH + FileRangeInputStream.BUFFER_BYTES)
                .build(this, withLimitChecks(dialect.hasEscape() ? new EscapeReader(reader, dialect) : reader));
        parser.skipLines(skippedLineCount);
        records = parser.iterator();
    }

    /** Replaces the parser, which cannot continue after an error, by one that starts at {@code firstLineNumber}. */
    private void restartParser(long firstLineNumber) throws IOException {
        requireNonNull(retainedLines).seekToLine(firstLineNumber);
        lineOffset = firstLineNumber - 1;
        lineNumber = firstLineNumber;
        startParser(retainedLines, 0);
    }

    /** A few bytes of gzip can expand to a very long row or millions of empty ones, so cancellation and memory are checked on the decoded characters. */
    private Reader withLimitChecks(Reader reader) {
        return new FilterReader(reader) {
            @Override
            public int read(char[] parserBuffer, int offset, int count) throws IOException {
                context.checkCancelled();
                long retainedBytes = 0;
                if (retainedLines != null) {
                    retainedLines.discardLinesBefore(lineNumber);
                    retainedBytes = retainedLines.getRetainedBytes();
                }
                // Reserve the parser's buffer, and the copies of a field that fills it.
                memory.resize(retainedBytes
                        + 2L * Character.BYTES * Math.max(0, parserBuffer.length - FileRangeInputStream.BUFFER_BYTES));
                int charCount = super.read(parserBuffer, offset, count);
                lastChar = charCount > 0 ? parserBuffer[offset + charCount - 1] : lastChar;
                return charCount;
            }
        };
    }

    private static Reader skipByteOrderMark(Reader input) throws IOException {
        PushbackReader reader = new PushbackReader(input);
        int first = reader.read();
        if (first >= 0 && first != '\uFEFF') {
            reader.unread(first);
        }
        return reader;
    }

    /** Reads one record. Returns false at the end of the range. If errors are ignored, the record may have a {@linkplain #getDefect defect}. */
    final boolean readNextRecord() {
        try {
            if (defect == RejectedRows.Cause.MALFORMED) {
                defect = null;
                restartParser(lineNumber + 1);
            }
            if (records.hasNext()) {
                return records.next() != null;
            }
            requireNonNull(rangeStream).checkUnchanged();
            return false;
        } catch (CsvParseException e) {
            if (retainedLines == null || !(Throwables.getRootCause(e) instanceof CsvParseException)) {
                throw translateException(e);
            }
            // A stray quote must not take the following lines with it.
            defect = RejectedRows.Cause.MALFORMED;
            return true;
        } catch (IOException | UncheckedIOException | ParquetException e) {
            throw translateException(e);
        }
    }

    /** Returns why the current record could not be decoded or parsed, or null. A malformed record is one line. */
    final RejectedRows.@Nullable Cause getDefect() {
        return defect;
    }

    /** Returns the start of the current record as the file has it. Requires that errors are ignored. */
    final String readRecordText(int maxLength) {
        try {
            char quote = defect == RejectedRows.Cause.MALFORMED ? CsvDialect.NONE : dialect.quote();
            return requireNonNull(retainedLines).readRecord(lineNumber, quote, dialect.delimiter(), maxLength);
        } catch (IOException | ParquetException e) {
            throw translateException(e);
        }
    }

    /** Throws FILE_CHANGED if the records so far may come from two versions of the file. */
    final void checkUnchanged() {
        try {
            requireNonNull(rangeStream).checkUnchanged();
        } catch (ParquetException e) {
            throw ParquetException.whileReading(file.path(), e);
        }
    }

    /** Converts {@code failure} to a driver error. The parser wraps the exceptions of the stream and of subclasses. */
    final RuntimeException translateException(Throwable failure) {
        if (failure instanceof ParquetException parquetException) {
            return parquetException.code().isStop()
                    ? parquetException
                    : createError(parquetException.code(), requireNonNull(parquetException.getMessage()));
        } else if (failure instanceof CharacterCodingException) {
            return createError(
                    ErrorCode.CORRUPT_FILE,
                    "at or shortly after this line are bytes that are not valid " + dialect.charset()
                            + ". Specify the file's encoding, such as "
                            + "encoding = 'windows-1252' or 'utf-16', or its compression");
        } else if (failure instanceof CsvParseException && failure.getCause() instanceof EOFException) {
            return TextOptions.createOptionError("The option skip exceeds the number of lines in " + file.path());
        } else if (failure instanceof IOException) {
            return createError(
                    ErrorCode.CORRUPT_FILE,
                    "the file is truncated, corrupt or not gzip (" + failure.getMessage()
                            + "). If it is plain text, set compression = 'none'");
        } else if (!(failure instanceof CsvParseException || failure instanceof UncheckedIOException)) {
            return ParallelTasks.rethrow(failure);
        } else if (failure.getCause() != null) {
            return translateException(failure.getCause());
        } else if (String.valueOf(failure.getMessage()).contains("maximum buffer size")) {
            return translateException(createRecordTooLongError());
        }
        return createError(
                ErrorCode.CORRUPT_FILE,
                "a quoted value is not terminated correctly (" + failure.getMessage()
                        + "). If quotes are plain text in this "
                        + "file, set quote = ''; if a backslash escapes them, set escape = '\\'");
    }

    private static ParquetException createRecordTooLongError() {
        return new ParquetException(
                ErrorCode.LIMIT_EXCEEDED,
                String.format(
                        Locale.ROOT,
                        "the row is longer than the limit of %,d characters. A quote may be left open; "
                                + "if quotes are plain text in this file, set quote = ''",
                        MAX_RECORD_LENGTH));
    }

    /** Returns an error for the current record. The lines before the range are counted only here. */
    final ParquetException createError(ErrorCode code, String reason) {
        // A file that is being rewritten looks malformed.
        if (rangeStream != null && code != ErrorCode.FILE_CHANGED) {
            checkUnchanged();
        }
        long precedingLineCount = startOffset == 0 || code == ErrorCode.IO || code == ErrorCode.FILE_CHANGED
                ? 0
                : new LineCounter(file.storedFile(), context).countLinesBefore(startOffset);
        return file.createError(code, precedingLineCount + lineNumber, reason);
    }

    /** Returns the line on which the current record begins, counted from the start of the range. */
    final long getLineNumber() {
        return lineNumber;
    }

    /** Returns the memory that long records have added to the parser, whose buffer never shrinks. */
    final long getLongRecordBytes() {
        return memory.getReservedBytes();
    }

    /** Returns whether the range, which must have been read to its end, has an unterminated last line. */
    final boolean endsWithoutLineBreak() {
        return lastChar != '\n' && lastChar != '\r';
    }

    /** Returns the number of characters in the current record. */
    final int getRecordLength() {
        return recordLength;
    }

    @Override
    protected final void beginRecord(long startingLine) {
        lineNumber = lineOffset + startingLine;
        defect = null;
        fieldCount = 0;
        recordLength = 0;
    }

    @Override
    protected final void addField(char[] chars, int offset, int count, boolean quoted) {
        recordLength += count + 1;
        if (recordLength > MAX_RECORD_LENGTH + 1) {
            throw createRecordTooLongError();
        } else if (fieldCount > MAX_COLUMNS) {
            throw createTooManyColumnsError();
        }
        if (retainedLines != null && retainedLines.hasInvalidChars()) {
            detectInvalidChars(chars, offset, offset + count);
        }
        boolean skipsFirstChar = quoted
                ? dialect.escapesFormulas() && FormulaEscaper.isEscaped(chars, offset, count)
                : dialect.hasSpaceAfterDelimiter() && fieldCount > 0 && count > 0 && chars[offset] == ' ';
        int skippedCharCount = skipsFirstChar ? 1 : 0;
        onField(fieldCount++, chars, offset + skippedCharCount, count - skippedCharCount, quoted);
    }

    private void detectInvalidChars(char[] chars, int from, int to) {
        for (int i = from; i < to; i++) {
            if (chars[i] == RewindableLineReader.INVALID_CHAR) {
                defect = RejectedRows.Cause.INVALID_ENCODING;
            }
        }
    }

    static ParquetException createTooManyColumnsError() {
        return new ParquetException(
                ErrorCode.LIMIT_EXCEEDED,
                String.format(Locale.ROOT, "there are more than the limit of %,d columns", MAX_COLUMNS));
    }

    @Override
    protected final void setEmpty() {
        addField(NO_CHARS, 0, 0, false);
    }

    @Override
    protected final void setComment(char[] chars, int offset, int count) {}

    @Override
    protected final RecordType getRecordType() {
        return fieldCount == 0 ? RecordType.COMMENT : RecordType.DATA;
    }

    @Override
    protected final int getFieldCount() {
        return fieldCount;
    }

    @Override
    protected final CsvRecordReader buildRecord() {
        return this;
    }

    @Override
    public final void close() {
        try (memory) {
            if (byteStream != null) {
                byteStream.close();
            }
        } catch (IOException e) {
            throw translateException(e);
        }
    }
}
