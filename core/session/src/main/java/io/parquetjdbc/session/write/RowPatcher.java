package io.parquetjdbc.session.write;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.Vector;
import io.parquetjdbc.vector.VectorSelector;
import java.util.Collections;
import java.util.Iterator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the changes of one file to its rows, which it reads in order. Not thread-safe. */
public final class RowPatcher {
    private final Supplier<@Nullable Batch> rows;
    private final int[] valueIndexes;
    private final Iterator<Batch> positionBatches;
    private final Iterator<Batch> valueBatches;
    private final VectorSelector[] selectors;

    /** For each patched column, the old values of a range of rows followed by the new values in that range. */
    private final @Nullable FlatVector[] combinedValues;

    private final int[] keptRowIndexes = new int[Batch.MAX_ROWS];
    private final int[] combinedIndexes = new int[Batch.MAX_ROWS];

    private Batch batch = new Batch(0);
    private int batchOffset;
    private long nextRowIndex;
    private long[] positions = {};
    private int positionOffset;
    private int positionCount;
    private Batch values = new Batch(0);
    private int valueOffset;

    /**
     * @param changes null if no row changes
     * @param rows returns the file's rows, except those that {@link #skipTo} skips
     * @param valueIndexes for each column of {@code rows}, the index of its new values in {@code changes}, or -1
     */
    public RowPatcher(@Nullable FileChanges changes, Supplier<@Nullable Batch> rows, int[] valueIndexes) {
        this.rows = rows;
        this.valueIndexes = valueIndexes;
        this.positionBatches = changes == null ? Collections.emptyIterator() : changes.positions.iterator();
        this.valueBatches = changes == null ? Collections.emptyIterator() : changes.values.iterator();
        this.selectors =
                Stream.generate(VectorSelector::new).limit(valueIndexes.length).toArray(VectorSelector[]::new);
        this.combinedValues = new FlatVector[valueIndexes.length];
    }

    /** Declares that the next row that is read has the index {@code rowIndex}, and drops the changes before it. */
    void skipTo(long rowIndex) {
        nextRowIndex = rowIndex;
        while (peekChangedRow() < rowIndex) {
            if (!FileChanges.isDeletion(positions[positionOffset++])) {
                loadValues();
                valueOffset++;
            }
        }
    }

    /** Returns the index of the next changed row, or {@code Long.MAX_VALUE}. */
    private long peekChangedRow() {
        if (positionOffset == positionCount) {
            if (!positionBatches.hasNext()) {
                return Long.MAX_VALUE;
            }
            Batch next = positionBatches.next();
            positions = ((LongVector) next.column(0)).values();
            positionOffset = 0;
            positionCount = next.size();
        }
        return FileChanges.getRowIndex(positions[positionOffset]);
    }

    private void loadValues() {
        if (valueOffset == values.size() && valueBatches.hasNext()) {
            values = valueBatches.next();
            valueOffset = 0;
        }
    }

    /** Returns the next rows before the file's row {@code endRowIndex}, or null. They are valid until the next call. */
    public @Nullable Batch next(long endRowIndex) {
        while (nextRowIndex < endRowIndex) {
            if (batchOffset == batch.size()) {
                batch = requireNonNull(rows.get(), "The file has fewer rows than its footer declares");
                batchOffset = 0;
            }
            int count = (int) Math.min(batch.size() - batchOffset, endRowIndex - nextRowIndex);
            if (count == batch.size() && peekChangedRow() >= nextRowIndex + count) {
                batchOffset = count;
                nextRowIndex += count;
                return batch;
            }
            Batch patched = patchRows(count);
            if (patched.size() > 0) {
                return patched;
            }
        }
        return null;
    }

    /** Consumes up to {@code maxCount} rows. It stops early where the batch of new values ends, which bounds its size. */
    private Batch patchRows(int maxCount) {
        loadValues();
        int firstValue = valueOffset;
        int keptCount = 0;
        int count = 0;
        for (long changedRow = peekChangedRow(); count < maxCount; count++) {
            int combinedIndex = count;
            if (changedRow == nextRowIndex + count) {
                boolean isDeleted = FileChanges.isDeletion(positions[positionOffset]);
                if (!isDeleted && valueOffset == values.size()) {
                    break;
                }
                positionOffset++;
                changedRow = peekChangedRow();
                if (isDeleted) {
                    continue;
                }
                combinedIndex = maxCount + valueOffset++ - firstValue;
            }
            keptRowIndexes[keptCount] = batchOffset + count;
            combinedIndexes[keptCount++] = combinedIndex;
        }
        Vector[] vectors = new Vector[valueIndexes.length];
        for (int i = 0; i < vectors.length; i++) {
            vectors[i] = valueIndexes[i] < 0 || valueOffset == firstValue
                    ? selectors[i].selectRows(batch.column(i), keptRowIndexes, keptCount)
                    : selectors[i].selectRows(combineValues(i, maxCount, firstValue), combinedIndexes, keptCount);
        }
        batchOffset += count;
        nextRowIndex += count;
        return new Batch(keptCount, vectors);
    }

    private FlatVector combineValues(int columnIndex, int oldCount, int firstValue) {
        FlatVector combined =
                batch.column(columnIndex).copyRangeOver(batchOffset, oldCount, combinedValues[columnIndex]);
        combined.appendRange(values.column(valueIndexes[columnIndex]), firstValue, valueOffset - firstValue);
        combinedValues[columnIndex] = combined;
        return combined;
    }
}
