package io.parquetjdbc.text.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.catalog.RejectedRows;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.runtime.BatchCursor;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvRejectionTest extends CsvFixture {
    private final RejectedRows rejectedRows = new RejectedRows();

    private CsvTable openIgnoringErrors(String latin1Text, Object... options) {
        return openTable(
                rejectedRows,
                List.of(createFile("f.csv", latin1Text.getBytes(ISO_8859_1))),
                Stream.concat(Stream.of("ignore_errors", true), Stream.of(options))
                        .toArray());
    }

    /** Returns the line, the type of the error and the text of each rejected row. */
    private List<List<Object>> readRejections() {
        return readRejections(List.of(2, 4, 5));
    }

    private List<List<Object>> readRejections(List<Integer> columns) {
        RowSource table = rejectedRows.createTable();
        return readRows(table.columns(), columns, context -> table.openScan(columns, context));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void rejectsSameRowsForAnySplitSizeAndProjection(boolean hasStrayQuotes) {
        Random random = new Random(19);
        StringBuilder text = new StringBuilder("name,id,flag\n");
        List<List<Object>> expectedRows = new ArrayList<>();
        List<List<Object>> expectedRejections = new ArrayList<>();
        for (long id = 0, line = 2; id < 5000; id++) {
            String record = switch (random.nextInt(hasStrayQuotes ? 22 : 20)) {
                case 0 -> "CAST:\"two\nlines\",x" + id + ",true";
                case 1 -> "CAST:a," + id + ",maybe";
                case 2 -> "MISSING COLUMNS:a," + id;
                case 3 -> "TOO MANY COLUMNS:a,b," + id + ",true";
                case 4 -> "INVALID ENCODING:caf\u00e9," + id + ",true";
                case 5, 6 -> ":\"two\r\nlines\"," + id + ",true";
                case 20 -> "MALFORMED:\"open," + id + ",true";
                case 21 -> "MALFORMED:\"a\"b," + id + ",true";
                default -> ":name" + id + "," + id + ",true";
            };
            String cause = record.substring(0, record.indexOf(':'));
            String row = record.substring(cause.length() + 1);
            if (cause.isEmpty()) {
                expectedRows.add(List.of(row.startsWith("\"") ? "two\r\nlines" : "name" + id, id, true));
            } else {
                expectedRejections.add(List.of(line, cause, row.replace('\u00e9', '\uFFFD')));
            }
            text.append(row).append(random.nextBoolean() ? "\n" : "\r\n");
            line += row.lines().count();
        }
        CsvTable table =
                openIgnoringErrors(text.toString(), "types", Map.of("id", DataType.BIGINT, "flag", DataType.BOOLEAN));
        for (long splitBytes : new long[] {333, 20_000, 1 << 20}) {
            assertThat(readRows(table, List.of(0, 1, 2), splitBytes)).isEqualTo(expectedRows);
            assertThat(readRejections()).isEqualTo(expectedRejections);
        }
        assertThat(readRows(table, List.of(), 20_000)).hasSameSizeAs(expectedRows);
        assertThat(readRejections()).isEqualTo(expectedRejections);
    }

    @Test
    void infersLayoutAndTypesFromValidRows() {
        CsvTable table = openIgnoringErrors("Title\nid,name,amount\n1,a,2.5\n2,b,c,3.5\n3,\"d,4\n4,e,5.5");
        assertThat(table.getColumns())
                .extracting(column -> column.type().toString())
                .containsExactly("BIGINT", "VARCHAR", "DECIMAL(18,1)");
        assertThat(readRows(table, List.of(0), 1000)).containsExactly(List.of(1L), List.of(4L));
        assertThat(readRejections())
                .containsExactly(List.of(4L, "TOO MANY COLUMNS", "2,b,c,3.5"), List.of(5L, "MALFORMED", "3,\"d,4"));
        assertThat(readRows(openIgnoringErrors("1,2,3\n4,5\n6,7\n"), List.of(1), 1000))
                .containsExactly(List.of(5L), List.of(7L));
    }

    @Test
    void failsForInvalidHeader() {
        assertFails(
                () -> openIgnoringErrors("id,gr\u00f6\u00dfe\n1,2\n"), ErrorCode.CORRUPT_FILE, "line 1", "encoding");
        assertFails(() -> openIgnoringErrors("\"id,size\n1,2\n3,4\n"), ErrorCode.CORRUPT_FILE, "line 1", "header");
    }

    @Test
    void keepsFirstRejectionsAndCountsOthers() {
        readRows(openIgnoringErrors("a,b\n" + "1,2\n".repeat(100) + "3\n".repeat(10_050)), List.of(), 5000);
        List<List<Object>> rejections = readRejections(List.of(2, 6));
        assertThat(rejections).hasSize(10_001);
        assertThat(rejections.get(9999).getFirst()).isEqualTo(10_101L);
        assertThat(rejections.getLast()).containsExactly(null, "50 more rejected rows are not listed");
        rejectedRows.evict();
        assertThat(readRejections(List.of(6))).containsExactly(List.of("10050 more rejected rows are not listed"));
    }

    @Test
    void resumesAfterLongRowWithoutRepeatingRejections() {
        String text = "id,name\nx,a\n0," + "a".repeat(400_000) + "\n" + "1,b\ny,c\n".repeat(5000);
        CsvTable table = openIgnoringErrors(text, "types", List.of(DataType.BIGINT));
        int rowCount = 0;
        try (QueryContext context = createContext(1);
                BatchCursor cursor = table.createScan(List.of(1), context).newCursor()) {
            cursor.openSplit(0);
            for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
                rowCount += batch.size();
                cursor.suspend();
            }
        }
        assertThat(rowCount).isEqualTo(5001);
        assertThat(readRejections()).hasSize(5001).doesNotHaveDuplicates();
    }
}
