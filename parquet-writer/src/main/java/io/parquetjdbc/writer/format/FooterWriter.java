package io.parquetjdbc.writer.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.reader.format.ThriftFields.ColumnChunkField;
import io.parquetjdbc.reader.format.ThriftFields.ColumnMetadataField;
import io.parquetjdbc.reader.format.ThriftFields.FileMetadataField;
import io.parquetjdbc.reader.format.ThriftFields.RowGroupField;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.ProductInfo;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.writer.encoding.GrowableByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes a file's leading magic number, collects the metadata of the row groups that the caller writes, and finally
 * writes the page indexes and the footer.
 */
public final class FooterWriter implements AutoCloseable {
    public static final String CREATED_BY = "parquet-jdbc version " + ProductInfo.VERSION + ".0";

    private static final int FLUSH_BYTES = 256 << 10;

    /** The object overhead per buffered chunk. */
    private static final int CHUNK_OVERHEAD_BYTES = 100;

    private final NewFile file;
    private final @Nullable FileEncryptor encryptor;
    private final byte[] magic;
    private final MemoryReservation memory;
    private final List<PendingRowGroup> rowGroups = new ArrayList<>();
    private final GrowableByteBuffer tail = new GrowableByteBuffer();
    private long rowCount;

    private record PendingRowGroup(ThriftStruct group, List<ColumnChunkMetadata.Encoded> chunks) {}

    public FooterWriter(NewFile file, QueryContext context) {
        this(file, null, context);
    }

    public FooterWriter(NewFile file, @Nullable FileEncryptor encryptor, QueryContext context) {
        this.file = file;
        this.encryptor = encryptor;
        this.magic = (encryptor != null && encryptor.encryptsFooter() ? "PARE" : "PAR1").getBytes(UTF_8);
        this.memory = context.reserve("hold the footer of " + file.location());
        file.write(magic, 0, magic.length);
    }

    /**
     * Adds a row group whose pages are already written. {@code group} must have its row count; its sizes and offsets
     * are set here.
     */
    public void addRowGroup(ThriftStruct group, List<ColumnChunkMetadata> chunks) {
        ThriftStruct updatedGroup = group.copy()
                .remove(RowGroupField.COLUMNS, RowGroupField.ORDINAL)
                .set(RowGroupField.FILE_OFFSET, chunks.get(0).getStartOffset())
                .set(RowGroupField.TOTAL_BYTE_SIZE, sumField(chunks, ColumnMetadataField.TOTAL_UNCOMPRESSED_SIZE))
                .set(RowGroupField.TOTAL_COMPRESSED_SIZE, sumField(chunks, ColumnMetadataField.TOTAL_COMPRESSED_SIZE));
        if (rowGroups.size() <= Short.MAX_VALUE) {
            updatedGroup.set(RowGroupField.ORDINAL, rowGroups.size());
        }
        List<ColumnChunkMetadata.Encoded> encoded = new ArrayList<>(chunks.size());
        for (ColumnChunkMetadata metadata : chunks) {
            ColumnChunkMetadata.Encoded chunk = encryptor == null
                    ? metadata.encode()
                    : encryptor.encryptChunk(metadata.encode(), rowGroups.size(), encoded.size());
            encoded.add(chunk);
            memory.add((long) CHUNK_OVERHEAD_BYTES
                    + chunk.chunk().length
                    + chunk.columnIndex().length
                    + chunk.offsetIndex().length);
        }
        rowGroups.add(new PendingRowGroup(updatedGroup, encoded));
        rowCount += group.getLong(RowGroupField.NUM_ROWS);
    }

    private static long sumField(List<ColumnChunkMetadata> chunks, int field) {
        return chunks.stream()
                .mapToLong(chunk -> chunk.getMetadata().getLong(field))
                .sum();
    }

    /**
     * Writes the page indexes, then {@code metadata} with the row groups added as the {@code FileMetaData}. Returns the
     * row count.
     */
    public long finish(ThriftStruct metadata) {
        long columnIndexOffset = writeIndexes(ColumnChunkMetadata.Encoded::columnIndex);
        long offsetIndexOffset = writeIndexes(ColumnChunkMetadata.Encoded::offsetIndex);
        for (PendingRowGroup pending : rowGroups) {
            List<ThriftStruct> chunks = new ArrayList<>();
            for (ColumnChunkMetadata.Encoded encoded : pending.chunks()) {
                ThriftStruct chunk = ThriftStruct.parse(encoded.chunk());
                if (encoded.columnIndex().length > 0) {
                    chunk.set(ColumnChunkField.COLUMN_INDEX_OFFSET, columnIndexOffset)
                            .set(ColumnChunkField.COLUMN_INDEX_LENGTH, encoded.columnIndex().length);
                }
                if (encoded.offsetIndex().length > 0) {
                    chunk.set(ColumnChunkField.OFFSET_INDEX_OFFSET, offsetIndexOffset)
                            .set(ColumnChunkField.OFFSET_INDEX_LENGTH, encoded.offsetIndex().length);
                }
                columnIndexOffset += encoded.columnIndex().length;
                offsetIndexOffset += encoded.offsetIndex().length;
                chunks.add(chunk);
            }
            pending.group().setStructs(RowGroupField.COLUMNS, chunks);
        }
        int footerStart = tail.size();
        ThriftStruct footer = metadata.copy()
                .set(FileMetadataField.NUM_ROWS, rowCount)
                .setStructs(
                        FileMetadataField.ROW_GROUPS,
                        rowGroups.stream().map(PendingRowGroup::group).toList());
        if (encryptor == null) {
            footer.writeTo(tail);
        } else {
            encryptor.writeFooter(footer, !rowGroups.isEmpty(), tail);
        }
        tail.writeWord((long) tail.size() - footerStart, Integer.BYTES);
        tail.write(magic);
        flushTail();
        return rowCount;
    }

    /** Writes either the column indexes or the offset indexes of all chunks, and returns the offset of the first. */
    private long writeIndexes(Function<ColumnChunkMetadata.Encoded, byte[]> indexGetter) {
        long start = file.size() + tail.size();
        for (PendingRowGroup pending : rowGroups) {
            pending.chunks().forEach(chunk -> tail.write(indexGetter.apply(chunk)));
            if (tail.size() >= FLUSH_BYTES) {
                flushTail();
            }
        }
        return start;
    }

    private void flushTail() {
        file.write(tail.getArray(), 0, tail.size());
        tail.setSize(0);
    }

    @Override
    public void close() {
        rowGroups.clear();
        memory.close();
    }
}
