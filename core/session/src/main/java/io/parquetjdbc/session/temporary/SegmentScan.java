package io.parquetjdbc.session.temporary;

import io.parquetjdbc.filter.PredicateResult;
import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.runtime.BatchCursor;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.ColumnPath;
import io.parquetjdbc.table.ScanSpecification;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A scan of a temporary table, with a split for each segment that its statistics do not exclude. */
record SegmentScan(TemporaryTable table, ScanSpecification specification, List<Split> splits, QueryContext context)
        implements BatchSource {
    /** A segment, and the part of the scan's filter that its statistics do not decide. */
    record Split(int segmentIndex, ScanFilter filter) {}

    static SegmentScan create(TemporaryTable table, ScanSpecification specification, QueryContext context) {
        int visibleColumnCount = table.getDefinition().columns().size();
        List<Split> splits = new ArrayList<>();
        for (int i = 0; i < table.getSegments().size(); i++) {
            Segment segment = table.getSegments().get(i);
            Function<ScanFilter.In, PredicateResult> leafEvaluator = leaf -> {
                ColumnPath path = specification.paths().get(leaf.column());
                return path.fieldIndexes().isEmpty() && path.columnIndex() < visibleColumnCount
                        ? segment.evaluatePredicate(path.columnIndex(), leaf.values())
                        : PredicateResult.MAYBE;
            };
            ScanFilter filter = specification.filter().simplify(leafEvaluator);
            if (filter != null && specification.hint().evaluate(leafEvaluator) != PredicateResult.NEVER) {
                splits.add(new Split(i, filter));
                context.rowsToRead().add(segment.getRowCount());
            }
        }
        return new SegmentScan(table, specification, splits, context);
    }

    /** Returns a scan of the columns at {@code columnIndexes} of the segment at {@code segmentIndex}. */
    static SegmentScan ofSegment(
            TemporaryTable table, int segmentIndex, List<Integer> columnIndexes, QueryContext context) {
        ScanFilter noFilter = ScanFilter.acceptAll();
        ScanSpecification specification = new ScanSpecification(
                columnIndexes.stream().map(ColumnPath::of).toList(),
                IntStream.range(0, columnIndexes.size()).boxed().toList(),
                noFilter,
                List.of(),
                noFilter,
                Long.MAX_VALUE);
        return new SegmentScan(table, specification, List.of(new Split(segmentIndex, noFilter)), context);
    }

    @Override
    public int splitCount() {
        return splits.size();
    }

    @Override
    public BatchCursor newCursor() {
        return new SegmentCursor(this);
    }
}
