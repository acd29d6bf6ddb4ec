package io.parquetjdbc.session.temporary;

import com.google.common.math.IntMath;
import io.parquetjdbc.buffer.RowBuffer;
import io.parquetjdbc.engine.PlanExecutor;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.engine.spill.RunCollector;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.write.TableWriter;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.FlatVector;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Creates new versions of {@code table}. They are valid until {@code context} closes. */
public record SegmentWriter(TemporaryTable table, ExecutionConfig config, QueryContext context) {
    private static final RunCollector.Limits SEGMENT_LIMITS =
            new RunCollector.Limits(Segment.MAX_ROW_COUNT, Segment.TARGET_BYTES);

    /** This many trailing segments of similar size are merged, so that a row of a small INSERT is copied a few times only. */
    private static final int MERGE_FAN_IN = 8;

    private static final int BITS_PER_SIZE_CLASS = Integer.numberOfTrailingZeros(MERGE_FAN_IN);

    /** Returns the table followed by the rows of {@code query}, which has its visible columns. */
    public TemporaryTable appendRows(QueryPlan query) {
        return appendSegments(PlanExecutor.runInto(
                query, context, (source, sourceContext) -> collectSegments(source, sourceContext, (_, _) -> {})));
    }

    private TemporaryTable appendSegments(List<Segment> newSegments) {
        List<Segment> segments = new ArrayList<>(table.getSegments());
        segments.addAll(newSegments);
        for (List<Segment> tail = findMergeableTail(segments);
                tail.size() >= MERGE_FAN_IN;
                tail = findMergeableTail(segments)) {
            Segment merged = mergeSegments(tail);
            tail.clear();
            segments.add(merged);
        }
        return table.withSegments(segments, context);
    }

    /** Returns a view of the last segments that fit in one, and are in no higher size class than the very last. */
    private List<Segment> findMergeableTail(List<Segment> segments) {
        long maxBytes = Math.min(Segment.TARGET_BYTES, context.workingBytes() / 2);
        long bytes = 0;
        int rowCount = 0;
        int start = segments.size();
        for (; start > 0; start--) {
            Segment segment = segments.get(start - 1);
            bytes += segment.getFlatBytes();
            rowCount += segment.getRowCount();
            if (bytes > maxBytes
                    || rowCount > Segment.MAX_ROW_COUNT
                    || getSizeClass(segment) > getSizeClass(segments.getLast())) {
                break;
            }
        }
        return segments.subList(start, segments.size());
    }

    private static int getSizeClass(Segment segment) {
        return IntMath.log2(segment.getRowCount(), RoundingMode.FLOOR) / BITS_PER_SIZE_CLASS;
    }

    private Segment mergeSegments(List<Segment> segments) {
        try (MemoryReservation memory = context.reserve("merge the rows of a temporary table")) {
            // The vectors grow by doubling, and the segment is a further copy.
            memory.resize(3 * segments.stream().mapToLong(Segment::getFlatBytes).sum());
            FlatVector[] columns = getTypes().stream().map(DataType::newVector).toArray(FlatVector[]::new);
            segments.forEach(segment -> segment.copyTo(columns));
            return createSegment(new RowBuffer(columns[0].size(), columns));
        }
    }

    /** Stores the rows of {@code source}, and passes each segment with the index of its split to {@code listener}. */
    List<Segment> collectSegments(
            BatchSource source, QueryContext sourceContext, BiConsumer<Integer, Segment> listener) {
        return RunCollector.collectRuns(source, getTypes(), SEGMENT_LIMITS, sourceContext, (splitIndex, rows) -> {
            Segment segment = createSegment(rows);
            listener.accept(splitIndex, segment);
            return segment;
        });
    }

    private Segment createSegment(RowBuffer rows) {
        TableWriter.checkNotNullConstraints(
                rows.asBatch(), table.getDefinition().columns(), table.name());
        FlatVector[] columns = rows.getFirstColumns(rows.getColumnCount());
        int groupSize = Segment.computeGroupSize(columns.length);
        List<ColumnGroup> groups = new ArrayList<>();
        for (int i = 0; i * groupSize < columns.length; i++) {
            groups.add(createGroup(Segment.selectGroup(columns, i, groupSize)));
        }
        return createSegment(groups);
    }

    ColumnGroup createGroup(RowBuffer rows) {
        ColumnGroup group = new ColumnGroup(rows, table.getStore(), config);
        context.onClose(group::release);
        return group;
    }

    Segment createSegment(List<ColumnGroup> groups) {
        Segment segment = new Segment(groups, table.getDefinition().columns().size());
        context.onClose(segment::release);
        return segment;
    }

    List<DataType> getTypes() {
        return table.getDefinition().columns().stream().map(Field::type).toList();
    }
}
