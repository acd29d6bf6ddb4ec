package io.parquetjdbc.session.temporary;

import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.filter.ValueMatcher;
import io.parquetjdbc.runtime.BatchCursor;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.table.ResidualFilter;
import io.parquetjdbc.table.ScanSpecification;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.RowFilter;
import io.parquetjdbc.vector.Vector;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Filters the rows of a {@link SegmentScan}'s splits. It reads the output columns only for the rows that pass. */
final class SegmentCursor implements BatchCursor {
    private final SegmentScan scan;
    private final ScanSpecification specification;
    private final MemoryReservation memory;
    private final IdentityHashMap<ScanFilter.In, ValueMatcher> matchers = new IdentityHashMap<>();
    private final @Nullable RowFilter[] residualFilters;
    private @Nullable SegmentReader reader;
    private int splitIndex;
    private int nextRow;
    private int endRow;

    /** The indexes in the current range of the rows that have passed so far, and a buffer for the next filter's result. */
    private int[] selectedRows = {};

    private int[] passedIndexes = {};

    SegmentCursor(SegmentScan scan) {
        this.scan = scan;
        this.specification = scan.specification();
        this.memory = scan.context().reserve("read a temporary table");
        this.residualFilters = new RowFilter[specification.residuals().size()];
    }

    @Override
    public void openSplit(int nextSplitIndex) {
        splitIndex = nextSplitIndex;
        nextRow = 0;
        endRow = scan.table()
                .getSegments()
                .get(scan.splits().get(splitIndex).segmentIndex())
                .getRowCount();
    }

    @Override
    public @Nullable Batch next() {
        while (nextRow < endRow) {
            SegmentScan.Split split = scan.splits().get(splitIndex);
            if (reader == null) {
                reader = new SegmentReader(scan.table(), specification.paths(), memory);
            }
            int rangeSize = reader.moveToRange(split.segmentIndex(), nextRow);
            nextRow += rangeSize;
            scan.context().rowsRead().add(rangeSize);
            int count = selectRows(reader, split.filter(), rangeSize);
            if (count > 0) {
                return readColumns(reader, specification.outputColumns(), count);
            }
        }
        return null;
    }

    /** Returns the number of rows of the range that pass all filters. Unless all do, {@link #selectedRows} lists them. */
    private int selectRows(SegmentReader rangeReader, ScanFilter filter, int rangeSize) {
        if (selectedRows.length < rangeSize) {
            selectedRows = new int[rangeSize];
            passedIndexes = new int[rangeSize];
        }
        int count = filter.getConjuncts().isEmpty()
                ? rangeSize
                : ValueMatcher.selectFlagged(matchRows(rangeReader, filter, rangeSize), rangeSize, selectedRows);
        for (int i = 0; i < residualFilters.length && count > 0; i++) {
            ResidualFilter residual = specification.residuals().get(i);
            RowFilter rowFilter = residualFilters[i];
            if (rowFilter == null) {
                rowFilter = residual.filterFactory().get();
                residualFilters[i] = rowFilter;
            }
            int passedCount = rowFilter.select(readColumns(rangeReader, residual.columns(), count), passedIndexes);
            for (int j = 0; j < passedCount; j++) {
                selectedRows[j] = count == rangeSize ? passedIndexes[j] : selectedRows[passedIndexes[j]];
            }
            count = passedCount;
        }
        return count;
    }

    /** Returns 1 for each row of the range that passes {@code filter}. The array is valid until the next call. */
    private byte[] matchRows(SegmentReader rangeReader, ScanFilter filter, int rangeSize) {
        if (filter instanceof ScanFilter.In leaf) {
            ValueMatcher matcher = matchers.get(leaf);
            if (matcher == null) {
                matcher = new ValueMatcher(
                        specification
                                .paths()
                                .get(leaf.column())
                                .resolveField(scan.table())
                                .type(),
                        leaf.values());
                matchers.put(leaf, matcher);
            }
            return matcher.match(rangeReader.readPath(leaf.column(), selectedRows, rangeSize));
        }
        List<ScanFilter> terms = filter instanceof ScanFilter.Or or ? or.terms() : filter.getConjuncts();
        if (terms.isEmpty()) {
            byte[] constantFlags = new byte[rangeSize];
            Arrays.fill(constantFlags, (byte) (filter instanceof ScanFilter.Or ? 0 : 1));
            return constantFlags;
        }
        byte[] flags = matchRows(rangeReader, terms.getFirst(), rangeSize);
        // Two terms may share a leaf, and so its matcher's buffer.
        flags = terms.size() > 1 ? flags.clone() : flags;
        for (ScanFilter term : terms.subList(1, terms.size())) {
            combineFlags(flags, matchRows(rangeReader, term, rangeSize), rangeSize, filter instanceof ScanFilter.Or);
        }
        return flags;
    }

    private static void combineFlags(byte[] flags, byte[] otherFlags, int rowCount, boolean isDisjunction) {
        for (int row = 0; row < rowCount; row++) {
            flags[row] = (byte) (isDisjunction ? flags[row] | otherFlags[row] : flags[row] & otherFlags[row]);
        }
    }

    private Batch readColumns(SegmentReader rangeReader, List<Integer> pathIndexes, int count) {
        Vector[] columns = new Vector[pathIndexes.size()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = rangeReader.readPath(pathIndexes.get(i), selectedRows, count);
        }
        return new Batch(count, columns);
    }

    @Override
    public void suspend() {
        reader = null;
        Arrays.fill(residualFilters, null);
        memory.close();
    }

    @Override
    public void close() {
        suspend();
        endRow = 0;
    }
}
