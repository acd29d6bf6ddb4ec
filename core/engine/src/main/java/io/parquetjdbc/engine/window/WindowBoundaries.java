package io.parquetjdbc.engine.window;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.WindowFrame;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.vector.LongVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** The partition, the peer group and the frames of each row of one block. Not thread-safe. */
final class WindowBoundaries {
    private final SortedRows rows;
    private final int block;
    private final long blockStart;
    private final MemoryReservation memory;
    private final RowGroups partitions;
    private final Map<WindowFrame, List<PositionRanges>> cachedFrames = new HashMap<>();
    private @Nullable RowGroups peerGroups;
    private @Nullable EligibleValues countedValues;
    private long[] valueCounts = {};

    WindowBoundaries(SortedRows rows, int block, MemoryReservation memory) {
        this.rows = rows;
        this.block = block;
        this.blockStart = rows.getIndex().getStart(block);
        this.memory = memory;
        this.partitions = rows.getPartitionStarts().readGroups(block);
    }

    int getBlock() {
        return block;
    }

    int getRowCount() {
        return rows.getIndex().getRowCount(block);
    }

    long getPosition(int row) {
        return blockStart + row;
    }

    RowGroups getPartitions() {
        return partitions;
    }

    RowGroups getPeerGroups() {
        if (peerGroups == null) {
            peerGroups = rows.getPeerGroupStarts().readGroups(block);
        }
        return peerGroups;
    }

    /** Returns the global index of the peer group at each of the {@linkplain RowGroups#getStarts partition starts}. */
    long[] findFirstPeerGroups() {
        return rows.getPeerGroupStarts().countMembersBefore(partitions.getStarts());
    }

    long[] mapRows(IntToLongFunction mapper) {
        long[] values = new long[getRowCount()];
        Arrays.setAll(values, mapper);
        return values;
    }

    LongVector createVector(IntToLongFunction mapper) {
        LongVector vector = new LongVector();
        vector.reset(getRowCount());
        long[] values = vector.values();
        for (int row = 0; row < vector.size(); row++) {
            values[row] = mapper.applyAsLong(row);
        }
        return vector;
    }

    /** Returns the frame of each row as ascending ranges: one, or up to three with an EXCLUDE clause. Do not modify them. */
    List<PositionRanges> getFrames(WindowFrame frame) {
        return cachedFrames.computeIfAbsent(frame, this::computeFrames);
    }

    private List<PositionRanges> computeFrames(WindowFrame frame) {
        long[] starts = computeBounds(frame.units(), frame.start(), 0);
        long[] ends = computeBounds(frame.units(), frame.end(), 1);
        for (int row = 0; row < ends.length; row++) {
            ends[row] = Math.max(starts[row], ends[row]);
        }
        if (frame.exclusion() == WindowFrame.Exclusion.NO_OTHERS) {
            return List.of(new PositionRanges(starts, ends));
        }
        Function<IntToLongFunction, long[]> clampToFrame =
                getBound -> mapRows(row -> clamp(getBound.applyAsLong(row), starts[row], ends[row]));
        IntToLongFunction getNextPosition = row -> getPosition(row) + 1;
        boolean excludesPeers = frame.exclusion() != WindowFrame.Exclusion.CURRENT_ROW;
        List<PositionRanges> ranges = new ArrayList<>();
        ranges.add(new PositionRanges(
                starts, clampToFrame.apply(excludesPeers ? getPeerGroups()::getStart : this::getPosition)));
        if (frame.exclusion() == WindowFrame.Exclusion.TIES) {
            ranges.add(new PositionRanges(clampToFrame.apply(this::getPosition), clampToFrame.apply(getNextPosition)));
        }
        ranges.add(new PositionRanges(
                clampToFrame.apply(excludesPeers ? getPeerGroups()::getEnd : getNextPosition), ends));
        return ranges;
    }

    /** Returns each frame's inclusive start if {@code endOffset} is 0, or its exclusive end if it is 1. */
    private long[] computeBounds(WindowFrame.Units units, WindowFrame.Bound bound, int endOffset) {
        if (bound.isUnbounded()) {
            return mapRows(endOffset == 0 ? partitions::getStart : partitions::getEnd);
        } else if (bound.values().size() == 2) {
            return new RangeBoundSearch(
                            rows.getColumn(bound.values().get(1)),
                            rows.getLayout().getOrder().getFirst(),
                            rows.getColumn(bound.values().get(0)).readBlock(block),
                            endOffset)
                    .findBounds(block, partitions);
        }
        long totalRowCount = rows.getIndex().getRowCount();
        long offset =
                clamp((Long) requireNonNull(((Literal) bound.values().get(0)).value()), -totalRowCount, totalRowCount);
        long distance = offset + endOffset;
        if (units == WindowFrame.Units.ROWS) {
            return mapRows(row -> clamp(getPosition(row) + distance, partitions.getStart(row), partitions.getEnd(row)));
        }
        RowGroups peers = getPeerGroups();
        if (offset == 0) {
            return mapRows(endOffset == 0 ? peers::getStart : peers::getEnd);
        }
        long[] firstPeerGroups = findFirstPeerGroups();
        long[] groupIndexes = mapRows(row -> clamp(
                peers.getGlobalIndex(row) + distance,
                firstPeerGroups[partitions.getLocalIndex(row)],
                firstPeerGroups[partitions.getLocalIndex(row) + 1]));
        return rows.getPeerGroupStarts().findPositions(groupIndexes, memory);
    }

    private static long clamp(long value, long min, long max) {
        return Math.max(min, Math.min(max, value));
    }

    /** Returns the number of {@code eligible} values before each row, and before the end of the block. Calls share the array. */
    long[] countValuesBeforeRows(EligibleValues eligible) {
        if (!eligible.equals(countedValues)) {
            long[] positions = new long[getRowCount() + 1];
            Arrays.setAll(positions, this::getPosition);
            valueCounts = eligible.countValuesBefore(positions);
            countedValues = eligible;
        }
        return valueCounts;
    }
}
