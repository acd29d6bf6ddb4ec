package io.parquetjdbc.reader.column;

import io.parquetjdbc.reader.file.ParquetFileHandle;
import io.parquetjdbc.reader.format.RowGroup;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.Vector;
import io.parquetjdbc.vector.VectorSelector;
import org.jspecify.annotations.Nullable;

/**
 * Reads a dense selection of a nested column's rows as one range, and then gathers the selected ones. For small values, this is faster
 * than skipping each gap in each leaf.
 */
final class DenseSelectionReader implements ColumnReader {
    /** A selection is dense if it has at least one of this many rows. */
    private static final int MAX_ROWS_PER_SELECTED_ROW = 5;

    private static final int MAX_BYTES_PER_ROW = 128;

    private final ColumnReader delegate;
    private final ColumnReaderContext readerContext;
    private final VectorSelector selector = new VectorSelector();
    private boolean hasSmallValues;
    private boolean isReadingRange;
    /** The row after the last that was requested. {@link #delegate} may have buffered the requested rows before it. */
    private long requestedEndRow;
    /** In a range, the first row that {@link #delegate} has not returned. */
    private long nextRangeRow;

    private DenseSelectionReader(ColumnReader delegate, ColumnReaderContext readerContext) {
        this.delegate = delegate;
        this.readerContext = readerContext;
    }

    /** Returns {@code reader} itself if {@code type} contains a variant, which costs more to assemble than to skip. */
    static ColumnReader wrap(ColumnReader reader, DataType type, ColumnReaderContext readerContext) {
        return containsVariant(type) ? reader : new DenseSelectionReader(reader, readerContext);
    }

    private static boolean containsVariant(DataType type) {
        for (int i = 0; i < type.children().size(); i++) {
            if (containsVariant(type.child(i))) {
                return true;
            }
        }
        return type.kind() == Kind.VARIANT;
    }

    @Override
    public boolean canRead(ParquetField column) {
        return delegate.canRead(column);
    }

    @Override
    public void open(ParquetFileHandle fileHandle, RowGroup rowGroup, ParquetField column) {
        requestedEndRow = 0;
        delegate.open(fileHandle, rowGroup, column);
    }

    @Override
    public @Nullable FlatVector readDictionary() {
        return delegate.readDictionary();
    }

    @Override
    public Vector read(RowSelection rows, long maxBytes) {
        long firstRow = rows.getRow(0);
        long endRow = rows.getRow(rows.count() - 1) + 1;
        // A read that continues an earlier one must request its rows in the same way.
        if (firstRow >= requestedEndRow) {
            long span = endRow - firstRow;
            isReadingRange =
                    hasSmallValues && span > rows.count() && span <= (long) MAX_ROWS_PER_SELECTED_ROW * rows.count();
            nextRangeRow = firstRow;
        }
        requestedEndRow = Math.max(requestedEndRow, endRow);
        return isReadingRange ? readRange(rows, endRow, maxBytes) : readFromDelegate(rows, maxBytes);
    }

    private Vector readRange(RowSelection rows, long endRow, long maxBytes) {
        long startRow;
        Vector values;
        do {
            startRow = nextRangeRow;
            values = readFromDelegate(RowSelection.ofRange(startRow, (int) (endRow - startRow)), maxBytes);
            nextRangeRow += values.size();
        } while (nextRangeRow <= rows.getRow(0));
        int[] indexes = readerContext.getScratchIndexes();
        int count = 0;
        for (; count < rows.count() && rows.getRow(count) < nextRangeRow; count++) {
            indexes[count] = (int) (rows.getRow(count) - startRow);
        }
        return selector.selectRows(values, indexes, count);
    }

    private Vector readFromDelegate(RowSelection rows, long maxBytes) {
        Vector values = delegate.read(rows, maxBytes);
        hasSmallValues = delegate.getBatchBytes() <= (long) MAX_BYTES_PER_ROW * values.size();
        return values;
    }

    @Override
    public long getBatchBytes() {
        return delegate.getBatchBytes();
    }

    @Override
    public void close() {
        delegate.close();
    }
}
