package io.parquetjdbc.session.temporary;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.buffer.RowBuffer;
import io.parquetjdbc.engine.stream.GeneratedSource;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.write.RowChanges;
import io.parquetjdbc.session.write.RowPatcher;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.FlatVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Applies the updates and deletions of {@code changes} to the table of {@code writer}, in parallel by segment. */
public record SegmentPatcher(SegmentWriter writer, RowChanges changes) {
    /** Returns the new version of the table, which shares the unchanged segments and column groups. */
    public TemporaryTable patchTable() {
        TemporaryTable table = writer.table();
        QueryContext context = writer.context();
        List<Integer> changedIndexes = List.copyOf(changes.getChangesByFile().keySet());
        Map<Integer, List<Segment>> replacements = new ConcurrentHashMap<>();
        ParallelTasks.forEach(changedIndexes.size(), context.threads(), context, i -> {
            context.checkCancelled();
            Segment segment = tryReplaceGroups(changedIndexes.get(i));
            if (segment != null) {
                replacements.put(changedIndexes.get(i), List.of(segment));
            }
        });
        rewriteSegments(
                changedIndexes.stream()
                        .filter(index -> !replacements.containsKey(index))
                        .toList(),
                replacements);
        List<Segment> segments = new ArrayList<>();
        for (int i = 0; i < table.getSegments().size(); i++) {
            segments.addAll(replacements.getOrDefault(i, table.getSegments().subList(i, i + 1)));
        }
        return table.withSegments(segments, context);
    }

    /** Returns the segment with new groups for the updated columns, or null if it loses rows or grows too large for that. */
    private @Nullable Segment tryReplaceGroups(int segmentIndex) {
        Segment segment = writer.table().getSegments().get(segmentIndex);
        if (requireNonNull(changes.getChangesByFile().get(segmentIndex)).getDeletedCount() > 0) {
            return null;
        }
        int groupSize = segment.getGroupSize();
        List<Integer> groupIndexes = changes.getPatchedColumns().stream()
                .map(columnIndex -> columnIndex / groupSize)
                .distinct()
                .toList();
        List<Integer> columnIndexes = streamColumnIndexes()
                .filter(columnIndex -> groupIndexes.contains(columnIndex / groupSize))
                .boxed()
                .toList();
        long sharedBytes = segment.getFlatBytes()
                - groupIndexes.stream()
                        .mapToLong(index -> segment.getGroups().get(index).getFlatBytes())
                        .sum();
        long remainingBytes =
                Math.min(Batch.MAX_BYTES - sharedBytes, writer.context().workingBytes() / 2);
        RowBuffer rows =
                new RowBuffer(columnIndexes.stream().map(writer.getTypes()::get).toList());
        try (GeneratedSource.Generator batches = readPatchedRows(segmentIndex, columnIndexes);
                MemoryReservation memory = writer.context().reserve("update a temporary table")) {
            memory.resize((long) Long.BYTES * segment.getRowCount() * columnIndexes.size());
            rows.reserveCapacity(segment.getRowCount());
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                remainingBytes -= batch.getFlatBytes(0, batch.size());
                if (remainingBytes < 0) {
                    return null;
                }
                rows.append(batch, 0, batch.size());
                memory.resize(2 * rows.getRetainedBytes());
            }
            FlatVector[] columns = rows.getFirstColumns(rows.getColumnCount());
            List<ColumnGroup> groups = new ArrayList<>(segment.getGroups());
            for (int i = 0; i < groupIndexes.size(); i++) {
                groups.set(groupIndexes.get(i), writer.createGroup(Segment.selectGroup(columns, i, groupSize)));
            }
            return writer.createSegment(groups);
        }
    }

    /** Adds the rows of the segments at {@code segmentIndexes} to {@code replacements}, as any number of new segments each. */
    private void rewriteSegments(List<Integer> segmentIndexes, Map<Integer, List<Segment>> replacements) {
        List<Integer> columnIndexes = streamColumnIndexes().boxed().toList();
        BatchSource rows = new GeneratedSource(
                segmentIndexes.size(), splitIndex -> readPatchedRows(segmentIndexes.get(splitIndex), columnIndexes));
        segmentIndexes.forEach(index -> replacements.put(index, new ArrayList<>()));
        // One worker reads a split, so each list has one writer.
        writer.collectSegments(
                rows,
                writer.context(),
                (splitIndex, segment) -> requireNonNull(replacements.get(segmentIndexes.get(splitIndex)))
                        .add(segment));
    }

    private IntStream streamColumnIndexes() {
        return IntStream.range(0, writer.table().getDefinition().columns().size());
    }

    private GeneratedSource.Generator readPatchedRows(int segmentIndex, List<Integer> columnIndexes) {
        TemporaryTable table = writer.table();
        GeneratedSource.Generator rows = GeneratedSource.readSequentially(
                SegmentScan.ofSegment(table, segmentIndex, columnIndexes, writer.context()));
        int[] valueIndexes = columnIndexes.stream()
                .mapToInt(changes.getPatchedColumns()::indexOf)
                .toArray();
        RowPatcher patcher = new RowPatcher(changes.getChangesByFile().get(segmentIndex), rows::next, valueIndexes);
        return new GeneratedSource.Generator() {
            @Override
            public @Nullable Batch next() {
                return patcher.next(table.getSegments().get(segmentIndex).getRowCount());
            }

            @Override
            public void close() {
                rows.close();
            }
        };
    }
}
