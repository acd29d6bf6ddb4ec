package io.parquetjdbc.reader.column;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.reader.Scans;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.file.ParquetFileHandle;
import io.parquetjdbc.reader.format.RowGroup;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Vector;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DenseSelectionReaderTest {
    private static final int ROW_GROUP_ROWS = 1500;

    private final Random random = new Random(1);

    /** A few long lists make one leaf end a batch while the other has buffered more rows. */
    private List<Long> generateList() {
        return random.longs(random.nextInt(50) == 0 ? 100 : random.nextInt(3))
                .boxed()
                .toList();
    }

    @Test
    void readsSelectionsOfAnyDensityWithinAnyByteLimit(@TempDir Path directory) {
        List<List<Object>> rows = IntStream.range(0, 2 * ROW_GROUP_ROWS)
                .mapToObj(_ -> Fixture.row(
                        random.nextInt(9) == 0 ? (Object) null : Fixture.row(generateList(), generateList())))
                .toList();
        ParquetFile file = Scans.openFile(new Fixture("optional group pair { repeated int64 a; repeated int64 b; }")
                .withRowLimits(ROW_GROUP_ROWS, 170)
                .write(directory.resolve("t.parquet"), rows));
        ParquetField column = file.getColumns().getFirst();
        try (QueryContext context = Scans.createContext(1, Set.of());
                ParquetFileHandle fileHandle = new ParquetFileHandle(file, new LongAdder(), context);
                ColumnReaderContext readerContext = new ColumnReaderContext(context, new LongAdder());
                ColumnReader reader = ColumnReader.of(column, column.getType(), readerContext)) {
            for (int pass = 0; pass < 20; pass++) {
                for (RowGroup rowGroup : file.getFooter().rowGroups()) {
                    reader.open(fileHandle, rowGroup, column);
                    for (int firstRow = 0; firstRow < ROW_GROUP_ROWS; firstRow += 250) {
                        assertSelectionIsRead(
                                reader,
                                column,
                                generateSelection(firstRow, 250),
                                rows.subList((int) rowGroup.getFirstRow(), rows.size()));
                    }
                }
            }
        }
    }

    private RowSelection generateSelection(int firstRow, int span) {
        double selectivity = List.of(1.0, 0.8, 0.3, 0.05).get(random.nextInt(4));
        int[] offsets = IntStream.range(0, span)
                .filter(i -> i == 7 || random.nextDouble() < selectivity)
                .toArray();
        return new RowSelection(firstRow, span, offsets, offsets.length);
    }

    /** Continues as a scan does after a read that stops early: with the remaining rows, or with the first of them. */
    private void assertSelectionIsRead(
            ColumnReader reader, ParquetField column, RowSelection selection, List<List<Object>> expectedRows) {
        for (RowSelection remaining = selection; remaining.count() > 0; ) {
            RowSelection requested =
                    random.nextBoolean() ? remaining : remaining.getPrefix(1 + random.nextInt(remaining.count()));
            Vector values = reader.read(
                    requested, List.of(1L, 600L, 5000L, Long.MAX_VALUE).get(random.nextInt(4)));
            assertThat(values.size()).isBetween(1, requested.count());
            for (int i = 0; i < values.size(); i++) {
                assertThat(Values.get(column.getType(), values, i))
                        .isEqualTo(expectedRows.get((int) requested.getRow(i)).getFirst());
            }
            remaining = remaining.copySuffix(values.size());
        }
    }
}
