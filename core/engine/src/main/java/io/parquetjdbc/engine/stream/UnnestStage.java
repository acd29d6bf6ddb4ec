package io.parquetjdbc.engine.stream;

import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.DictionaryVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.Vector;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Repeats each row once per element of the arrays or maps in its last {@code listCount} columns, and replaces those
 * columns with the elements.
 */
public final class UnnestStage implements TransformSource.Stage {
    private final int listCount;
    private final int minRepeatCount;
    private final QueryContext context;
    private final int[] parentRows = new int[Batch.MAX_ROWS];
    private final int[] elementIndexes = new int[Batch.MAX_ROWS];
    private final int[] positions = new int[Batch.MAX_ROWS];
    private final @Nullable FlatVector[] elements;
    private BatchSelector selector = new BatchSelector();
    private Batch input = new Batch(0);
    private Batch repeatedColumns = new Batch(0);
    private ListVector[] lists = {};
    /** If not null, the output refers to these elements by id, so that later operators work once per element. */
    private @Nullable FlatVector dictionaryElements;

    private int row;
    private int emittedCount;
    private @Nullable SuspendedBatch suspendedInput;
    private boolean isSuspended;

    public UnnestStage(int listCount, boolean keepsEmpty, QueryContext context) {
        this.listCount = listCount;
        this.minRepeatCount = keepsEmpty ? 1 : 0;
        this.context = context;
        this.elements = new FlatVector[listCount];
    }

    @Override
    public Batch apply(Batch batch) {
        close();
        setInput(batch);
        row = 0;
        emittedCount = 0;
        return Objects.requireNonNullElse(pollOutput(), new Batch(0));
    }

    private void setInput(Batch batch) {
        int firstListIndex = batch.columnCount() - listCount;
        input = batch;
        repeatedColumns = new Batch(
                batch.size(),
                IntStream.range(0, firstListIndex).mapToObj(batch::column).toArray(Vector[]::new));
        lists = IntStream.range(0, listCount)
                .mapToObj(i -> (ListVector) batch.column(firstListIndex + i).flat())
                .toArray(ListVector[]::new);
        dictionaryElements = (listCount == 1
                        && minRepeatCount == 0
                        && batch.column(firstListIndex) instanceof DictionaryVector encoded)
                ? ((ListVector) encoded.shareDictionary()).elements()
                : null;
    }

    private int getLength(ListVector list) {
        return list.isNull(row) ? 0 : list.lengths()[row];
    }

    @Override
    public @Nullable Batch pollOutput() {
        if (isSuspended && suspendedInput != null) {
            setInput(suspendedInput.restore());
            isSuspended = false;
        }
        int firstRow = row;
        int firstEmittedCount = emittedCount;
        Batch output = unnestRows(
                Math.clamp(Batch.MAX_BYTES / Long.BYTES / Math.max(1, input.columnCount()), 1, Batch.MAX_ROWS));
        int fittingCount = output == null ? 0 : output.countRowsWithin(0, Batch.MAX_BYTES);
        if (output == null || fittingCount == output.size()) {
            return output;
        }
        row = firstRow;
        emittedCount = firstEmittedCount;
        return unnestRows(fittingCount);
    }

    /** Returns the next rows, at most {@code maxCount}, or null if the input has no more. */
    private @Nullable Batch unnestRows(int maxCount) {
        int count = 0;
        while (row < repeatedColumns.size() && count < maxCount) {
            int repeatCount = minRepeatCount;
            for (ListVector list : lists) {
                repeatCount = Math.max(repeatCount, getLength(list));
            }
            int chunkSize = Math.min(repeatCount - emittedCount, maxCount - count);
            for (int i = 0; i < chunkSize; i++) {
                parentRows[count + i] = row;
                elementIndexes[count + i] = emittedCount + i;
            }
            count += chunkSize;
            emittedCount += chunkSize;
            if (emittedCount == repeatCount) {
                row++;
                emittedCount = 0;
            }
        }
        if (count == 0) {
            return null;
        }
        Vector[] elementColumns = new Vector[listCount];
        for (int i = 0; i < listCount; i++) {
            findPositions(lists[i], count);
            elementColumns[i] = dictionaryElements == null
                    ? gatherElements(i, count)
                    : new DictionaryVector(dictionaryElements, positions, count, dictionaryElements.mayHaveNulls());
        }
        return selector.gatherRows(repeatedColumns, parentRows, count).plus(elementColumns);
    }

    private FlatVector gatherElements(int listIndex, int count) {
        FlatVector source = lists[listIndex].elements();
        FlatVector gathered = elements[listIndex] == null ? source.newFlat() : elements[listIndex];
        gathered.gatherOrNull(source, positions, count);
        elements[listIndex] = gathered;
        return gathered;
    }

    @Override
    public void suspend() {
        if (isSuspended) {
            return;
        } else if (row >= input.size()) {
            close();
        } else {
            suspendedInput = suspendedInput == null ? new SuspendedBatch(input, context) : suspendedInput;
            suspendedInput.suspend();
            isSuspended = true;
        }
        input = new Batch(0);
        repeatedColumns = input;
        lists = new ListVector[0];
        dictionaryElements = null;
        selector = new BatchSelector();
        Arrays.fill(elements, null);
    }

    @Override
    public void close() {
        if (suspendedInput != null) {
            suspendedInput.close();
            suspendedInput = null;
        }
        isSuspended = false;
    }

    /** Writes the position of each output row's element in {@code list}, or -1 if the list is too short. */
    private void findPositions(ListVector list, int count) {
        int[] starts = list.starts();
        int[] lengths = list.lengths();
        for (int i = 0; i < count; i++) {
            int parentRow = parentRows[i];
            positions[i] =
                    (starts[parentRow] + elementIndexes[i]) | ((lengths[parentRow] - 1 - elementIndexes[i]) >> 31);
        }
        byte[] nulls = list.nulls();
        for (int i = 0; nulls != null && i < count; i++) {
            positions[i] |= -nulls[parentRows[i]];
        }
    }
}
