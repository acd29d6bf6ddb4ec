package io.parquetjdbc.reader.format;

import static io.parquetjdbc.reader.format.ThriftReader.*;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.format.ThriftFields.RowGroupField;
import org.jspecify.annotations.Nullable;

/** The metadata of a row group, which has one column chunk for each leaf column. Thread-safe. */
public final class RowGroup {
    /** Parsed chunks take several times their serialized size, so those of a larger footer are parsed for each use. */
    private static final int MAX_MEMOIZED_FOOTER_BYTES = 4 << 20;

    private static final int OBJECT_BYTES = 80;
    /** A {@link ColumnChunk} with its ranges, encodings and statistics, without the bytes of its bounds. */
    private static final int PARSED_CHUNK_BYTES = 328;

    private static final int CHUNK_CIPHER_BYTES = 96;

    private final byte[] footerBytes;
    private final int index;
    private final long firstRow;
    private final long rowCount;
    private final int[] chunkOffsets;
    private final @Nullable ChunkParser chunkParser;

    /** The number of this row group in the AADs of an encrypted file. */
    private final int ordinal;

    /**
     * Parsed lazily, and null if parsed chunks are not retained. A data race is benign: chunks are immutable, so at worst one is parsed
     * twice.
     */
    private final @Nullable ColumnChunk @Nullable [] chunks;

    /** Parses the column chunks of an encrypted file. */
    public interface ChunkParser {
        /** Parses the chunk at {@code offset} of the footer. */
        ColumnChunk parseChunk(int offset, int rowGroupOrdinal, int columnOrdinal);
    }

    RowGroup(ThriftReader in, byte[] footerBytes, int index, long firstRow, @Nullable ChunkParser chunkParser) {
        int declaredOrdinal = index;
        int[] offsets = {};
        long declaredRowCount = -1;
        for (int field = in.readFirstField(); field != END; field = in.readNextField(field)) {
            switch (field) {
                case RowGroupField.COLUMNS -> {
                    offsets = new int[in.readListSize()];
                    for (int i = 0; i < offsets.length; i++) {
                        offsets[i] = in.getPosition();
                        in.skipValue(STRUCT);
                    }
                }
                case RowGroupField.NUM_ROWS -> declaredRowCount = in.readLong();
                case RowGroupField.ORDINAL -> declaredOrdinal = in.readInt();
                default -> in.skipValue(field);
            }
        }
        if (declaredRowCount < 0) {
            throw ParquetException.corrupt(
                    "row group " + index + " has a missing or negative num_rows: " + declaredRowCount);
        }
        this.footerBytes = footerBytes;
        this.index = index;
        this.firstRow = firstRow;
        this.rowCount = declaredRowCount;
        this.chunkOffsets = offsets;
        this.chunkParser = chunkParser;
        this.ordinal = declaredOrdinal;
        this.chunks = footerBytes.length > MAX_MEMOIZED_FOOTER_BYTES ? null : new ColumnChunk[offsets.length];
    }

    public int getIndex() {
        return index;
    }

    /** Returns the position of this row group's first row in the file. */
    public long getFirstRow() {
        return firstRow;
    }

    public long getRowCount() {
        return rowCount;
    }

    public int getColumnChunkCount() {
        return chunkOffsets.length;
    }

    /** Returns the approximate heap size after all column chunks have been parsed, without the footer's bytes. */
    public long estimateRetainedBytes() {
        int chunkBytes = PARSED_CHUNK_BYTES + (chunkParser == null ? 0 : CHUNK_CIPHER_BYTES);
        return OBJECT_BYTES + (long) chunkOffsets.length * (Integer.BYTES + (chunks == null ? 0 : chunkBytes));
    }

    public ColumnChunk getColumnChunk(int leafIndex) {
        ColumnChunk chunk = chunks == null ? null : chunks[leafIndex];
        if (chunk == null) {
            int offset = chunkOffsets[leafIndex];
            chunk = chunkParser == null
                    ? ColumnChunk.read(new ThriftReader(footerBytes, offset, footerBytes.length), null, null)
                    : chunkParser.parseChunk(offset, ordinal, leafIndex);
            // A key lookup may succeed later.
            if (chunks != null && !chunk.lacksKey()) {
                chunks[leafIndex] = chunk;
            }
        }
        return chunk;
    }
}
