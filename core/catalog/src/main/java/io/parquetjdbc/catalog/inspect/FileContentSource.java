package io.parquetjdbc.catalog.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.parquetjdbc.catalog.DataFile;
import io.parquetjdbc.engine.stream.GeneratedSource;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@code read_text} or {@code read_blob}: one row for each file. A file is opened only if its content is selected.
 *
 * @param contentType VARCHAR or VARBINARY
 */
public record FileContentSource(String name, List<DataFile> files, DataType contentType) implements RowSource {
    private static final int CONTENT_INDEX = 1;
    private static final long SPLIT_BYTES = 1 << 20;
    private static final int RANGE_BYTES = 4 << 20;
    private static final int LOCAL_REQUEST_BYTES = 256 << 10;
    private static final int MAX_SPLIT_FILE_COUNT = 64;
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    @Override
    public List<Field> columns() {
        return List.of(
                new Field("filename", DataType.VARCHAR, false),
                new Field("content", contentType, false),
                new Field("size", DataType.BIGINT, false));
    }

    @Override
    public long estimateRowCount() {
        return files.size();
    }

    @Override
    public BatchSource openScan(List<Integer> columnIndexes, QueryContext context) {
        List<List<DataFile>> splits = new ArrayList<>();
        long splitBytes = 0;
        for (DataFile file : files) {
            splitBytes += file.storedFile().size();
            if (splits.isEmpty() || splitBytes > SPLIT_BYTES || splits.getLast().size() == MAX_SPLIT_FILE_COUNT) {
                splits.add(new ArrayList<>());
                splitBytes = file.storedFile().size();
            }
            splits.getLast().add(file);
        }
        return new GeneratedSource(splits.size(), SPLIT_BYTES, index -> new GeneratedSource.Generator() {
            private final MemoryReservation memory = context.reserve("read the content of a file");
            private boolean isExhausted;

            @Override
            public @Nullable Batch next() {
                if (isExhausted) {
                    return null;
                }
                isExhausted = true;
                List<DataFile> splitFiles = splits.get(index);
                return new Batch(
                        splitFiles.size(),
                        columnIndexes.stream()
                                .map(column -> column == CONTENT_INDEX
                                        ? readContents(splitFiles, memory, context)
                                        : createMetadataVector(splitFiles, column))
                                .toArray(Vector[]::new));
            }

            @Override
            public void close() {
                memory.close();
            }
        });
    }

    private Vector createMetadataVector(List<DataFile> splitFiles, int columnIndex) {
        DataType type = columns().get(columnIndex).type();
        FlatVector vector = type.newVector();
        for (DataFile file : splitFiles) {
            Values.append(
                    type,
                    vector,
                    columnIndex == 0 ? file.path() : (Object) file.storedFile().size());
        }
        return vector;
    }

    private Vector readContents(List<DataFile> splitFiles, MemoryReservation memory, QueryContext context) {
        long byteCount =
                splitFiles.stream().mapToLong(file -> file.storedFile().size()).sum();
        try {
            InputSizeLimit.COLUMN_BYTES.check(byteCount);
        } catch (ParquetException e) {
            throw ParquetException.whileReading(splitFiles.getFirst().path(), e);
        }
        memory.add(byteCount);
        splitFiles.forEach(file -> file.storedFile()
                .prefetch(0, (int) Math.min(SPLIT_BYTES, file.storedFile().size()), context));
        byte[] bytes = new byte[(int) byteCount];
        BytesVector vector = (BytesVector) contentType.newVector();
        vector.reset(splitFiles.size());
        for (int row = 0, offset = 0; row < splitFiles.size(); row++) {
            DataFile file = splitFiles.get(row);
            int length = (int) file.storedFile().size();
            readFile(file, bytes, offset, context);
            int skippedLength = contentType.kind() == Kind.VARCHAR && startsWithByteOrderMark(bytes, offset, length)
                    ? BYTE_ORDER_MARK.length
                    : 0;
            vector.starts()[row] = offset + skippedLength;
            vector.lengths()[row] = length - skippedLength;
            offset += length;
        }
        vector.view(bytes);
        return vector;
    }

    private void readFile(DataFile file, byte[] target, int offset, QueryContext context) {
        StoredFile storedFile = file.storedFile();
        int length = (int) storedFile.size();
        try {
            ParallelTasks.forEach(Math.ceilDiv(length, RANGE_BYTES), context.threads(), context, rangeIndex -> {
                int from = rangeIndex * RANGE_BYTES;
                readRange(storedFile, from, Math.min(length, from + RANGE_BYTES), target, offset, context);
            });
            if (contentType.kind() == Kind.VARCHAR && !Utf8.isWellFormed(target, offset, length)) {
                throw new ParquetException(
                        ErrorCode.CORRUPT_FILE, "it is not UTF-8 text. Use read_blob to read its bytes");
            }
        } catch (ParquetException e) {
            throw ParquetException.whileReading(file.path(), e);
        }
    }

    private static void readRange(
            StoredFile file, int from, int to, byte[] target, int targetOffset, QueryContext context) {
        // A local read goes through a temporary native buffer of the same size.
        int requestBytes = file.isRemote() ? RANGE_BYTES : LOCAL_REQUEST_BYTES;
        try (StoredFile.Handle handle = file.open(context)) {
            for (int position = from; position < to; position += requestBytes) {
                context.checkCancelled();
                handle.read(position, target, targetOffset + position, Math.min(requestBytes, to - position));
            }
            handle.checkUnchanged();
        }
    }

    private static boolean startsWithByteOrderMark(byte[] bytes, int offset, int length) {
        return Arrays.equals(
                bytes,
                offset,
                offset + Math.min(length, BYTE_ORDER_MARK.length),
                BYTE_ORDER_MARK,
                0,
                BYTE_ORDER_MARK.length);
    }
}
