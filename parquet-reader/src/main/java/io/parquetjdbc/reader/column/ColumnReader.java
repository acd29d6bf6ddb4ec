package io.parquetjdbc.reader.column;

import io.parquetjdbc.reader.file.ParquetFileHandle;
import io.parquetjdbc.reader.format.RowGroup;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Reads one column from a sequence of row groups. Not thread-safe. */
public interface ColumnReader extends AutoCloseable {
    /** Creates a reader that outputs {@code column} as {@code type}, which is at least as wide as the column's type. */
    static ColumnReader of(ParquetField column, DataType type, ColumnReaderContext readerContext) {
        ColumnDescriptor leaf = column.leaf();
        return leaf == null
                ? DenseSelectionReader.wrap(new NestedColumnReader(column, type, readerContext), type, readerContext)
                : new FlatColumnReader(leaf, type, readerContext);
    }

    /** Returns whether this reader and its buffers can be reused for {@code column} of another file. */
    boolean canRead(ParquetField column);

    void open(ParquetFileHandle fileHandle, RowGroup rowGroup, ParquetField column);

    /**
     * Returns the dictionary entries of the open column chunk followed by one null entry, or null if it has no
     * dictionary in memory. Must be called before {@link #read}.
     */
    @Nullable
    FlatVector readDictionary();

    /**
     * Reads {@code rows}, which must follow all rows already read. It stops after the row with which the values reach a flat size of
     * about {@code maxBytes}; the next call must then start with the remaining rows. The result is valid until the next call.
     *
     * @return the values of the first rows, at least one
     */
    Vector read(RowSelection rows, long maxBytes);

    /** Returns the approximate flat size of the values that the last {@link #read} decoded. */
    long getBatchBytes();

    @Override
    void close();
}
