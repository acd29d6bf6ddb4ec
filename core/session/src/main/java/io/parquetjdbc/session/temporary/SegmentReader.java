package io.parquetjdbc.session.temporary;

import io.parquetjdbc.buffer.SpillableRun;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.table.ColumnPath;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.SliceVector;
import io.parquetjdbc.vector.StructVector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the columns and struct fields of one range of a segment at a time. Not thread-safe. */
final class SegmentReader {
    private final TemporaryTable table;
    private final List<ColumnPath> paths;
    private final MemoryReservation memory;
    private final int visibleColumnCount;
    private final FlatVector[] vectors;

    /** The number of rows in each of {@link #vectors}, or -1 if it holds an earlier range. */
    private final int[] vectorRowCounts;

    private SpillableRun.@Nullable Slice[] groupSlices = {};
    private int[] sourceRows = {};
    private int segmentIndex = -1;
    private int firstRow;
    private int rangeSize;

    SegmentReader(TemporaryTable table, List<ColumnPath> paths, MemoryReservation memory) {
        this.table = table;
        this.paths = paths;
        this.memory = memory;
        this.visibleColumnCount = table.getDefinition().columns().size();
        this.vectors = paths.stream()
                .map(path -> path.resolveField(table).type().newVector())
                .toArray(FlatVector[]::new);
        this.vectorRowCounts = new int[paths.size()];
    }

    /** Moves to the rows from {@code row} of the segment at {@code newSegmentIndex}, and returns their number. */
    int moveToRange(int newSegmentIndex, int row) {
        Segment segment = table.getSegments().get(newSegmentIndex);
        if (newSegmentIndex != segmentIndex) {
            groupSlices = new SpillableRun.Slice[segment.getGroups().size()];
            memory.resize(estimateBytes(segment));
        }
        segmentIndex = newSegmentIndex;
        firstRow = row;
        rangeSize = Math.min(Batch.MAX_ROWS, segment.getRowCount() - row);
        if (sourceRows.length < rangeSize) {
            sourceRows = new int[rangeSize];
        }
        Arrays.fill(groupSlices, null);
        Arrays.fill(vectorRowCounts, -1);
        return rangeSize;
    }

    /** A slice keeps its page on the heap after the run has spilled, and the vectors copy up to one range. */
    private long estimateBytes(Segment segment) {
        long bytes = 0;
        boolean[] isCounted = new boolean[segment.getGroups().size()];
        for (ColumnPath path : paths) {
            int groupIndex = path.columnIndex() / segment.getGroupSize();
            if (path.columnIndex() < visibleColumnCount && !isCounted[groupIndex]) {
                isCounted[groupIndex] = true;
                bytes += segment.getGroups().get(groupIndex).getRun().getSizeInBytes();
            }
        }
        return bytes + bytes * Math.min(Batch.MAX_ROWS, segment.getRowCount()) / segment.getRowCount();
    }

    /**
     * Returns {@code count} values of the path at {@code pathIndex}: those of the whole range if {@code count} is its size, and
     * otherwise those at {@code rows}. Within a range, the selected rows may only shrink.
     */
    FlatVector readPath(int pathIndex, int[] rows, int count) {
        FlatVector vector = vectors[pathIndex];
        if (vectorRowCounts[pathIndex] == count) {
            return vector;
        }
        vectorRowCounts[pathIndex] = count;
        ColumnPath path = paths.get(pathIndex);
        if (path.columnIndex() >= visibleColumnCount) {
            fillHiddenColumn((LongVector) vector, path.columnIndex() - visibleColumnCount, rows, count);
            return vector;
        }
        Segment segment = table.getSegments().get(segmentIndex);
        SpillableRun.Slice slice = readGroup(segment, path.columnIndex() / segment.getGroupSize());
        FlatVector column =
                slice.rows().column(path.columnIndex() % segment.getGroupSize()).flat();
        if (count == rangeSize
                && path.fieldIndexes().isEmpty()
                && !(column instanceof SliceVector)
                && !(column instanceof StructVector)) {
            return column.copyRangeOver(slice.from(), count, vector);
        }
        computeSourceRows(slice.from(), rows, count);
        for (int fieldIndex : path.fieldIndexes()) {
            excludeNullRows(column, count);
            column = ((StructVector) column).field(fieldIndex);
        }
        if (path.fieldIndexes().isEmpty()) {
            vector.gather(column, sourceRows, count);
        } else {
            vector.gatherOrNull(column, sourceRows, count);
        }
        return vector;
    }

    private SpillableRun.Slice readGroup(Segment segment, int groupIndex) {
        SpillableRun.Slice slice = groupSlices[groupIndex];
        if (slice == null) {
            slice = segment.getGroups().get(groupIndex).getRun().readSlice(firstRow, firstRow + rangeSize);
            groupSlices[groupIndex] = slice;
        }
        return slice;
    }

    private void computeSourceRows(int offset, int[] rows, int count) {
        if (count == rangeSize) {
            for (int i = 0; i < count; i++) {
                sourceRows[i] = offset + i;
            }
        } else {
            for (int i = 0; i < count; i++) {
                sourceRows[i] = offset + rows[i];
            }
        }
    }

    /** The fields of a null struct are arbitrary, so their indexes become -1. */
    private void excludeNullRows(FlatVector struct, int count) {
        for (int i = 0; i < count && struct.mayHaveNulls(); i++) {
            if (sourceRows[i] >= 0 && struct.isNull(sourceRows[i])) {
                sourceRows[i] = -1;
            }
        }
    }

    /** @param hiddenIndex the column's index among the hidden ones */
    private void fillHiddenColumn(LongVector vector, int hiddenIndex, int[] rows, int count) {
        vector.reset(count);
        long[] values = vector.values();
        if (hiddenIndex == TemporaryTable.SEGMENT_INDEX_COLUMN) {
            Arrays.fill(values, 0, count, segmentIndex);
            return;
        }
        long start = hiddenIndex < TemporaryTable.SEGMENT_INDEX_COLUMN ? table.getSegmentStart(segmentIndex) : 0;
        computeSourceRows(firstRow, rows, count);
        for (int i = 0; i < count; i++) {
            values[i] = start + sourceRows[i];
        }
    }
}
