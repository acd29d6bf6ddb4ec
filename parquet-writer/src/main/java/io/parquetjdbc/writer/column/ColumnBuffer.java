package io.parquetjdbc.writer.column;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.DictionaryVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.Vector;
import io.parquetjdbc.writer.variant.DocumentColumns;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Buffers one column of a row group. After the first dictionary is added, every row is an id into {@code values}, whose
 * entries may be duplicated or unused. Dictionary-encoded rows are thus neither materialized nor hashed individually.
 */
public final class ColumnBuffer {
    /**
     * A dictionary is copied entirely, which is worthwhile only if it is not much larger than the batches that use it.
     */
    private static final int MAX_ENTRIES_PER_ROW = 4;

    /** Ids of longer entries could expand to far more bytes than are reserved for them. */
    private static final int MAX_ENTRY_BYTES = 256;

    /** The column's type if its values are converted as they are appended, and otherwise null. */
    private final @Nullable DataType documentType;

    private final boolean isNested;
    private final FlatVector values;
    private int[] ids = {};
    private boolean hasIds;
    private int rowCount;
    private boolean mayHaveNulls;
    private @Nullable FlatVector lastDictionary;
    private int lastDictionaryStart;

    public ColumnBuffer(DataType type) {
        documentType = DocumentColumns.containsVariant(type, true) ? type : null;
        isNested = type.isNested();
        values = (documentType == null ? type : DocumentColumns.getStoredType(type)).newVector();
    }

    /**
     * Estimates the bytes that {@code count} rows of {@code source}, starting at {@code from}, need until they are
     * encoded.
     */
    @SuppressWarnings("ReferenceEquality")
    public long estimateBytes(Vector source, int from, int count) {
        return source instanceof DictionaryVector dictionaryVector && dictionaryVector.dictionary() == lastDictionary
                ? (long) Integer.BYTES * count
                : RowSizeEstimator.estimateBytes(source, from, count);
    }

    public void append(Vector source, int from, int count) {
        mayHaveNulls |= source.mayHaveNulls();
        if (documentType != null) {
            DocumentColumns.appendRows(documentType, source, from, count, values);
        } else if (source instanceof DictionaryVector dictionaryVector
                && tryAddDictionary(dictionaryVector.dictionary(), dictionaryVector.size())) {
            growIds(count);
            int[] sourceIds = dictionaryVector.ids();
            System.arraycopy(sourceIds, from, ids, rowCount, count);
            shiftIds(ids, rowCount, rowCount + count, lastDictionaryStart);
        } else {
            int firstEntry = values.size();
            values.appendRange(source, from, count);
            if (hasIds) {
                growIds(count);
                assignSequentialIds(rowCount, count, firstEntry);
            }
        }
        rowCount += count;
    }

    private static void shiftIds(int[] ids, int from, int to, int offset) {
        for (int i = from; offset != 0 && i < to; i++) {
            ids[i] += offset;
        }
    }

    /**
     * Appends the entries of {@code dictionary} unless it is already {@link #lastDictionary}. Returns false if its rows
     * should be materialized instead.
     */
    @SuppressWarnings("ReferenceEquality")
    private boolean tryAddDictionary(FlatVector dictionary, int batchSize) {
        if (dictionary == lastDictionary) {
            return true;
        } else if (isNested || dictionary.size() > (long) MAX_ENTRIES_PER_ROW * batchSize || hasLongEntry(dictionary)) {
            return false;
        }
        if (!hasIds) {
            hasIds = true;
            growIds(0);
            assignSequentialIds(0, rowCount, 0);
        }
        lastDictionary = dictionary;
        lastDictionaryStart = values.size();
        values.appendRange(dictionary, 0, dictionary.size());
        return true;
    }

    private static boolean hasLongEntry(FlatVector dictionary) {
        return dictionary instanceof BytesVector bytes
                && Arrays.stream(bytes.lengths(), 0, bytes.size()).anyMatch(length -> length > MAX_ENTRY_BYTES);
    }

    private void growIds(int additionalCount) {
        if (ids.length < rowCount + additionalCount) {
            ids = Arrays.copyOf(ids, Math.max(rowCount + additionalCount, 2 * ids.length));
        }
    }

    private void assignSequentialIds(int firstRow, int count, int firstEntry) {
        for (int i = 0; i < count; i++) {
            ids[firstRow + i] = firstEntry + i;
        }
    }

    /** Returns the value of each row, or the dictionary entries if {@link #getIds()} is not null. */
    FlatVector getValues() {
        return values;
    }

    int @Nullable [] getIds() {
        return hasIds ? ids : null;
    }

    int getRowCount() {
        return rowCount;
    }

    boolean mayHaveNulls() {
        return mayHaveNulls;
    }

    /** Removes all rows and retains the allocated memory. */
    public void clear() {
        values.reset(0);
        hasIds = false;
        rowCount = 0;
        mayHaveNulls = false;
        lastDictionary = null;
    }

    public long getRetainedBytes() {
        return values.retainedBytes() + (long) Integer.BYTES * ids.length;
    }
}
