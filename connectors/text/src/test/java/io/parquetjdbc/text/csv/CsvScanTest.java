package io.parquetjdbc.text.csv;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.catalog.RejectedRows;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.runtime.BatchCursor;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.MemoryPool;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.LocalStorage;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.BytesVector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CsvScanTest extends CsvFixture {
    private static final long[] SPLIT_SIZES = {7, 64, 1000, 70_000};

    @Test
    void alignsSplitsToRecordBoundaries() {
        Random random = new Random(7);
        List<String> fragments = List.of("\"", "\"", ",", "\n", "\r\n", "é", "text", "1,x\n");
        for (long splitBytes : SPLIT_SIZES) {
            for (String prefix : List.of("", "\uFEFF", "\"an odd title\r\n")) {
                StringBuilder text = new StringBuilder(prefix);
                List<List<Object>> expected = new ArrayList<>();
                for (long id = 0; id < Math.max(200, splitBytes / 4); id++) {
                    String value = random.ints(id == 0 ? 30 : random.nextInt(8), 0, fragments.size())
                            .mapToObj(fragments::get)
                            .collect(Collectors.joining());
                    boolean isUnquoted = id > 0 && random.nextInt(4) == 0;
                    text.append(isUnquoted ? "5\" nail" : '"' + value.replace("\"", "\"\"") + '"');
                    text.append(',').append(id).append(random.nextBoolean() ? "\n" : "\r\n");
                    expected.add(List.of(isUnquoted ? "5\" nail" : value, id));
                }
                CsvTable table = openTable(
                        List.of(createFile("f.csv", text.toString())),
                        "header",
                        false,
                        "delim",
                        ",",
                        "skip",
                        prefix.length() > 1 ? 1L : 0L);
                try (QueryContext context = createContext(2)) {
                    assertThat(table.createScan(List.of(), splitBytes, context).splitCount())
                            .isGreaterThan(2);
                }
                assertThat(readRows(table, List.of(0, 1), splitBytes)).isEqualTo(expected);
            }
        }
    }

    @Test
    void skipsOnlyTrailingDelimiterLinesOfStringTable() {
        String text = "name,city\n" + ",\n".repeat(40) + "Ann,Oslo\n" + ",\n".repeat(40);
        CsvTable table = openTable(List.of(createFile("f.csv", text)));
        CsvTable unterminated = openTable(List.of(createFile("f.csv", text.strip())));
        for (long splitBytes : SPLIT_SIZES) {
            assertThat(readRows(table, List.of(0), splitBytes)).hasSize(41).endsWith(List.of("Ann"));
            assertThat(readRows(unterminated, List.of(0), splitBytes)).hasSize(81);
        }
    }

    @Test
    void reportsFileLineNumberInLaterSplit() {
        CsvTable table = openTable(
                List.of(createFile("f.csv", "a,b\r\n" + "1,\"x\r\ny\"\r\n".repeat(500) + "bad,z\r\n")),
                "sample_size",
                10L);
        for (long splitBytes : SPLIT_SIZES) {
            assertFails(
                    () -> readRows(table, List.of(0), splitBytes), ErrorCode.INVALID_CAST, "f.csv, line 1002", "'bad'");
        }
    }

    @Test
    void convertsOnlyRequestedColumns() {
        CsvTable table =
                openTable(List.of(createFile("f.csv", "a,b,c\n1,2,x\nbad,3,y\n")), "sample_size", 1L, "header", true);
        assertThat(readRows(table, List.of(2, 1, 2), 100))
                .containsExactly(List.of("x", 2L, "x"), List.of("y", 3L, "y"));
        assertThat(readRows(table, List.of(), 100)).containsExactly(List.of(), List.of());
    }

    @Test
    void batchesLongRowsWithinMemoryLimit() {
        CsvTable table =
                openTable(List.of(createFile("f.csv", "a,b\n" + ("1," + "x".repeat(5000) + "\n").repeat(2000))));
        MemoryPool memoryPool = MemoryPool.of(2 << 20);
        LongAdder rowCount = new LongAdder();
        try (QueryContext context = new QueryContext(
                ExecutionConfig.defaults().withThreads(2).withMemoryPool(memoryPool), new CancellationToken(null))) {
            ParallelTasks.drain(
                    table.createScan(List.of(0, 1), context), context, () -> batch -> rowCount.add(batch.size()));
            assertThat(context.peakMemory()).isPositive();
            assertThat(memoryPool.getQueryBytes()).isZero();
        }
        assertThat(rowCount.sum()).isEqualTo(2000);
    }

    @Test
    void resumesAtSameRowAfterSuspension() {
        List<String> expected = IntStream.range(0, 10_000)
                .mapToObj(row -> row == 5_000 ? "x".repeat(400_000) : "line\n" + row)
                .toList();
        String text =
                expected.stream().map(value -> "1,\"" + value + "\"\n").collect(Collectors.joining("", "a,b\n", ""));
        CsvTable table = openTable(List.of(createFile("f.csv", text)));
        MemoryPool memoryPool = MemoryPool.of(16 << 20);
        List<String> actual = new ArrayList<>();
        try (QueryContext context = new QueryContext(
                        ExecutionConfig.defaults().withMemoryPool(memoryPool), new CancellationToken(null));
                BatchCursor cursor =
                        table.createScan(List.of(1), 1 << 20, context).newCursor()) {
            cursor.openSplit(0);
            for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    actual.add(((BytesVector) batch.column(0)).string(row));
                }
                cursor.suspend();
                assertThat(memoryPool.getQueryBytes()).isLessThan(300_000);
            }
        }
        assertThat(actual).isEqualTo(expected);
    }

    @Test
    void failsOnCancellationOrFileChange() throws IOException {
        TextFile file = createFile("f.csv", "a\n" + "1\n".repeat(10_000));
        CsvTable table = openTable(List.of(file));
        CancellationToken cancellation = new CancellationToken(null);
        try (QueryContext context = new QueryContext(ExecutionConfig.defaults(), cancellation);
                BatchCursor cursor = table.createScan(List.of(0), context).newCursor()) {
            cursor.openSplit(0);
            assertThat(cursor.next().size()).isEqualTo(Batch.MAX_ROWS);
            cancellation.cancel();
            assertFails(cursor::next, ErrorCode.CANCELLED, "cancelled");
        }
        Path path = Files.writeString(Path.of(file.storedFile().location()), "b\nx\n");
        assertFails(() -> readRows(table, List.of(0), 1 << 20), ErrorCode.FILE_CHANGED, "f.csv");
        assertThat(readTable(List.of(new TextFile((StoredFile) LocalStorage.entry(path), "f.csv"))))
                .containsExactly("b VARCHAR", "x");
    }

    @Test
    void prefetchesRemoteFileAndCachesSchema() {
        RecordingRemoteFile remote = new RecordingRemoteFile(
                createFile("f.csv", "a,b\n" + ("1," + "x".repeat(97) + "\n").repeat(100_000))
                        .storedFile(),
                new TreeMap<>(),
                new LongAdder());
        List<TextFile> files = List.of(new TextFile(remote, "f.csv"));
        openTable(files);
        remote.prefetchedRanges().clear();
        remote.openCount().reset();
        CsvTable table = openTable(files);
        assertThat(remote.openCount().sum()).isZero();
        try (QueryContext context = createContext(1)) {
            ParallelTasks.drain(table.createScan(List.of(0), context), context, () -> batch -> {});
        }
        assertThat(remote.prefetchedRanges()).containsOnlyKeys(0L, 4L << 20, 8L << 20);
        assertThat(remote.prefetchedRanges().values().stream()
                        .mapToLong(length -> length)
                        .sum())
                .isEqualTo(remote.size());
    }

    private record RecordingRemoteFile(StoredFile file, Map<Long, Integer> prefetchedRanges, LongAdder openCount)
            implements StoredFile {
        @Override
        public void delete() {
            file.delete();
        }

        @Override
        public long size() {
            return file.size();
        }

        @Override
        public String name() {
            return file.name();
        }

        @Override
        public String location() {
            return file.location();
        }

        @Override
        public boolean isRemote() {
            return true;
        }

        @Override
        public void prefetch(long position, int length, QueryContext context) {
            prefetchedRanges.put(position, length);
        }

        @Override
        public StoredFile.Handle open(QueryContext context) {
            openCount.increment();
            return file.open(context);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof RecordingRemoteFile that && file.equals(that.file);
        }

        @Override
        public int hashCode() {
            return file.hashCode();
        }
    }

    private static void openWithOneMegabyteLimit(List<TextFile> files) {
        try (QueryContext context = new QueryContext(
                ExecutionConfig.defaults().withThreads(1).withMemoryPool(MemoryPool.of(1 << 20)),
                new CancellationToken(null))) {
            assertThat(CsvTable.open(files, Map.of(), ZONE, new RejectedRows(), context)
                            .getColumns())
                    .isNotEmpty();
        }
    }

    @Test
    void headersCountAgainstTheMemoryLimit() {
        String name = "n".repeat(20_000);
        openWithOneMegabyteLimit(IntStream.range(0, 50)
                .mapToObj(i -> createFile("f.csv", "a," + name + "\n1,2\n"))
                .toList());
        assertFails(
                () -> openWithOneMegabyteLimit(IntStream.range(0, 50)
                        .mapToObj(i -> createFile("f.csv", "a," + name + i + "\n1,2\n"))
                        .toList()),
                ErrorCode.OUT_OF_MEMORY,
                "headers");
        assertFails(
                () -> openWithOneMegabyteLimit(List.of(createFile("f.csv", "a,b\n1," + name.repeat(50)))),
                ErrorCode.OUT_OF_MEMORY,
                "long row");
    }
}
