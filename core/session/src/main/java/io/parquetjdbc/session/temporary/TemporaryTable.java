package io.parquetjdbc.session.temporary;

import io.parquetjdbc.filter.OrderedValue;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.sql.parse.TableConstraints;
import io.parquetjdbc.table.ColumnPath;
import io.parquetjdbc.table.PlannedScan;
import io.parquetjdbc.table.ScanSpecification;
import io.parquetjdbc.table.SupportsPushdown;
import io.parquetjdbc.table.TableStatistics;
import io.parquetjdbc.table.ValueRange;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One immutable version of a temporary table. Its hidden columns follow the visible ones. */
public final class TemporaryTable extends ReferenceCounted implements SupportsPushdown {
    /**
     * The hidden columns are the row's index in the table under two names, the index of its segment, and its index in the
     * segment. This is the position of the third.
     */
    static final int SEGMENT_INDEX_COLUMN = 2;

    /** The properties of a table other than its rows. */
    public record Definition(String name, List<Field> columns, TableConstraints constraints) {}

    private final Definition definition;
    private final List<Field> allColumns;
    private final SegmentStore store;
    private final List<Segment> segments;

    /** The index of each segment's first row, followed by the row count. */
    private final long[] segmentStarts;

    private TemporaryTable(Definition definition, SegmentStore store, List<Segment> segments) {
        this.definition = definition;
        this.allColumns = Stream.concat(
                        definition.columns().stream(),
                        Stream.of("_row", "rowid", "segment index", "row index")
                                .map(name -> createHiddenColumn(name, definition)))
                .toList();
        this.store = store;
        this.segments = segments;
        this.segmentStarts = new long[segments.size() + 1];
        for (int i = 0; i < segments.size(); i++) {
            segmentStarts[i + 1] = segmentStarts[i] + segments.get(i).getRowCount();
        }
    }

    /** A hidden column gets a suffix if a visible one has {@code name}. */
    private static Field createHiddenColumn(String name, Definition definition) {
        boolean isShadowed =
                definition.columns().stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
        return isShadowed ? createHiddenColumn(name + "_", definition) : new Field(name, DataType.BIGINT, false);
    }

    /** Creates a table without rows. */
    public static TemporaryTable create(Definition definition) {
        return new TemporaryTable(definition, new SegmentStore(), List.of());
    }

    /** Returns a version with {@code newDefinition}, whose columns have the same types. It is valid until {@code context} closes. */
    public TemporaryTable withDefinition(Definition newDefinition, QueryContext context) {
        return createVersion(newDefinition, segments, context);
    }

    TemporaryTable withSegments(List<Segment> newSegments, QueryContext context) {
        return createVersion(definition, newSegments, context);
    }

    private TemporaryTable createVersion(Definition newDefinition, List<Segment> newSegments, QueryContext context) {
        retainAll(newSegments);
        TemporaryTable version = new TemporaryTable(newDefinition, store, newSegments);
        context.onClose(version::release);
        return version;
    }

    public Definition getDefinition() {
        return definition;
    }

    public String getSegmentIndexName() {
        return allColumns
                .get(definition.columns().size() + SEGMENT_INDEX_COLUMN)
                .name();
    }

    public String getRowIndexName() {
        return allColumns.getLast().name();
    }

    public long getRowCount() {
        return segmentStarts[segments.size()];
    }

    SegmentStore getStore() {
        return store;
    }

    List<Segment> getSegments() {
        return segments;
    }

    long getSegmentStart(int segmentIndex) {
        return segmentStarts[segmentIndex];
    }

    @Override
    public String name() {
        return definition.name();
    }

    @Override
    public List<Field> columns() {
        return allColumns;
    }

    @Override
    public TableStatistics readStatistics(QueryContext context) {
        return new TableStatistics() {
            @Override
            public double getRowCount() {
                return (double) TemporaryTable.this.getRowCount();
            }

            @Override
            public boolean isSampled() {
                return true;
            }

            @Override
            public @Nullable ValueRange getRange(ColumnPath path) {
                return path.fieldIndexes().isEmpty()
                                && path.columnIndex() < definition.columns().size()
                        ? computeRange(path.columnIndex())
                        : null;
            }
        };
    }

    private @Nullable ValueRange computeRange(int columnIndex) {
        long minimum = Long.MAX_VALUE;
        long maximum = Long.MIN_VALUE;
        for (Segment segment : segments) {
            minimum = Math.min(minimum, segment.getStatistics(columnIndex).minimum());
            maximum = Math.max(maximum, segment.getStatistics(columnIndex).maximum());
        }
        return minimum <= maximum ? new ValueRange(OrderedValue.of(minimum), OrderedValue.of(maximum), false) : null;
    }

    @Override
    public PlannedScan planScan(ScanSpecification specification, QueryContext context) {
        return _ -> SegmentScan.create(this, specification, context);
    }

    @Override
    void free() {
        segments.forEach(Segment::release);
    }
}
