package io.parquetjdbc.reader.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.reader.Scans;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.runtime.BatchCursor;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeletedRowsScanTest {
    private static final int ROW_COUNT = 8 * Batch.MAX_ROWS;
    private static final long RETAINED_BYTES = 3 << 20;

    private static ParquetFile file;

    private record PredicateDeletedRows(LongPredicate isDeleted) implements DeletedRows {
        @Override
        public long countRows(long start, long end) {
            return LongStream.range(start, end).filter(isDeleted).count();
        }

        @Override
        public int copyOffsets(long start, int rowCount, int[] offsets) {
            int count = 0;
            for (int offset = 0; offset < rowCount; offset++) {
                if (isDeleted.test(start + offset)) {
                    offsets[count++] = offset;
                }
            }
            return count;
        }

        @Override
        public long getRetainedBytes() {
            return RETAINED_BYTES;
        }
    }

    private record FileWithDeletions(DeletedRows deletedRows) implements TableFile {
        @Override
        public ParquetFile getParquetFile(QueryContext context) {
            return file;
        }

        @Override
        public DeletedRows getDeletedRows(QueryContext context) {
            return deletedRows;
        }

        @Override
        public ColumnSource getColumnSource(ParquetFile parquetFile, int columnIndex) {
            return new ColumnSource.FileColumn(parquetFile.getColumns().get(columnIndex));
        }
    }

    @BeforeAll
    static void writeFile(@TempDir Path directory) {
        file = Scans.openFile(new Fixture("required int64 id;")
                .write(
                        directory.resolve("ids.parquet"),
                        LongStream.range(0, ROW_COUNT).mapToObj(List::of).toList()));
    }

    private static ScanRequest createRequest(LongPredicate isDeleted) {
        ParquetFileTable table = new ParquetFileTable(
                "t", file.getFields(), List.of(new FileWithDeletions(new PredicateDeletedRows(isDeleted))));
        return new ScanRequest(table, List.of(0), ScanFilter.acceptAll(), List.of());
    }

    private static List<RowGroupSplit> planSplits(LongPredicate isDeleted, long rowLimit, QueryContext context) {
        return ScanPlanner.planSplits(createRequest(isDeleted), rowLimit, context, new ScanMetrics());
    }

    @Test
    void scatteredDeletionsKeepWholeBatchesAcrossSuspensions() {
        LongPredicate isDeleted = row -> row % 10 == 3;
        List<Object> ids = new ArrayList<>();
        int batchCount = 0;
        try (QueryContext context = Scans.createContext(1, Set.of());
                BatchCursor cursor =
                        TableScan.of(createRequest(isDeleted), false, context).newCursor()) {
            cursor.openSplit(0);
            for (Batch batch = cursor.next(); batch != null; cursor.suspend(), batch = cursor.next()) {
                batchCount++;
                for (int row = 0; row < batch.size(); row++) {
                    ids.add(Values.get(DataType.BIGINT, batch.column(0), row));
                }
            }
        }
        assertThat(batchCount).isEqualTo(8);
        assertThat(ids)
                .isEqualTo(LongStream.range(0, ROW_COUNT)
                        .filter(isDeleted.negate())
                        .boxed()
                        .toList());
    }

    @Test
    void plansNeitherLongDeletedRunsNorRowsPastTheLimit() {
        try (QueryContext context = Scans.createContext(1, Set.of())) {
            assertThat(planSplits(_ -> true, Long.MAX_VALUE, context)).isEmpty();
            RowGroupSplit lastRows = planSplits(row -> row < ROW_COUNT - 10, Long.MAX_VALUE, context)
                    .getFirst();
            assertThat(lastRows.rows().getRowCount()).isEqualTo(Batch.MAX_ROWS);
            assertThat(lastRows.countLiveRows()).isEqualTo(10);
            assertThat(planSplits(row -> row % 2 == 0, 5, context)
                            .getFirst()
                            .rows()
                            .getRowCount())
                    .isEqualTo(10);
        }
    }

    @Test
    void reservesDeletedRowsUntilTheQueryCloses() {
        QueryContext context = Scans.createContext(1, Set.of());
        long initialBytes = ScanPlanner.getPinnedMetadataBytes(context);
        try (context) {
            planSplits(row -> row == 0, Long.MAX_VALUE, context);
            assertThat(ScanPlanner.getPinnedMetadataBytes(context)).isGreaterThan(initialBytes + RETAINED_BYTES);
        }
        assertThat(ScanPlanner.getPinnedMetadataBytes(context)).isEqualTo(initialBytes);
    }
}
