package io.parquetjdbc.writer;

import io.parquetjdbc.writer.format.ColumnChunkMetadata;
import io.parquetjdbc.writer.format.ThriftStruct;
import java.util.List;

/** The column chunks that a row group takes from another file instead of encoding them. */
public interface CopiedChunks {
    /** Returns the {@code RowGroup} structure for the new file, which has at least the row count. */
    ThriftStruct getRowGroup();

    /**
     * Appends the chunks of the new file's leaves from {@code fromLeaf} (inclusive) to {@code toLeaf} (exclusive) to
     * that file, and returns their metadata.
     */
    List<ColumnChunkMetadata> copyChunks(int fromLeaf, int toLeaf);
}
