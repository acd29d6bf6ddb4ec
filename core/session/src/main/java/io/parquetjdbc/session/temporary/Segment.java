package io.parquetjdbc.session.temporary;

import io.parquetjdbc.buffer.RowBuffer;
import io.parquetjdbc.filter.OrderedValue;
import io.parquetjdbc.filter.PredicateResult;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.vector.FlatVector;
import java.util.Arrays;
import java.util.List;

/**
 * Immutable, consecutive rows of a temporary table. They are divided into groups of columns, so that a scan reads only the
 * spilled bytes that it needs. Thread-safe.
 */
final class Segment extends ReferenceCounted {
    static final int MAX_ROW_COUNT = 1 << 15;

    /** A segment may exceed this by a quarter, and its rows must still fit in a batch. */
    static final long TARGET_BYTES = 3 << 20;

    /** Bounds the part of a segment that stays on the heap when it spills. */
    private static final int MAX_GROUP_COUNT = 16;

    private final List<ColumnGroup> groups;
    private final int groupSize;
    private final long flatBytes;

    /** Adds a reference to each of {@code groups}, which together have {@code columnCount} columns. */
    Segment(List<ColumnGroup> groups, int columnCount) {
        retainAll(groups);
        this.groups = groups;
        this.groupSize = computeGroupSize(columnCount);
        long bytes = 0;
        for (ColumnGroup group : groups) {
            bytes += group.getFlatBytes();
        }
        this.flatBytes = bytes;
    }

    /** Returns the number of columns in each group but the last, for a table of {@code columnCount} columns. */
    static int computeGroupSize(int columnCount) {
        return Math.ceilDiv(columnCount, MAX_GROUP_COUNT);
    }

    /** Returns a view of the group at {@code groupIndex} of {@code columns}. */
    static RowBuffer selectGroup(FlatVector[] columns, int groupIndex, int groupSize) {
        FlatVector[] group = Arrays.copyOfRange(
                columns, groupIndex * groupSize, Math.min(columns.length, (groupIndex + 1) * groupSize));
        return new RowBuffer(group[0].size(), group);
    }

    int getRowCount() {
        return groups.getFirst().getRun().getRowCount();
    }

    long getFlatBytes() {
        return flatBytes;
    }

    List<ColumnGroup> getGroups() {
        return groups;
    }

    int getGroupSize() {
        return groupSize;
    }

    ColumnGroup.Statistics getStatistics(int columnIndex) {
        return groups.get(columnIndex / groupSize).getStatistics(columnIndex % groupSize);
    }

    /** Returns whether none, some or all values of the column at {@code columnIndex} are in {@code values}. */
    PredicateResult evaluatePredicate(int columnIndex, ValueSet values) {
        ColumnGroup.Statistics statistics = getStatistics(columnIndex);
        PredicateResult result = statistics.minimum() <= statistics.maximum()
                ? values.covers(OrderedValue.of(statistics.minimum()), OrderedValue.of(statistics.maximum()))
                : values.covers(null, null);
        return statistics.mayHaveNulls() ? result.merge(PredicateResult.of(values.containsNull())) : result;
    }

    /** Appends all rows to {@code target}, which has the table's columns. */
    void copyTo(FlatVector[] target) {
        for (int i = 0; i < groups.size(); i++) {
            groups.get(i).getRun().copyTo(selectGroup(target, i, groupSize), 0, getRowCount());
        }
    }

    void spill() {
        groups.forEach(group -> group.getRun().evict());
    }

    @Override
    void free() {
        groups.forEach(ColumnGroup::release);
    }
}
