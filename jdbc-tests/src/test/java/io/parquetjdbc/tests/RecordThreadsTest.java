package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.parquetjdbc.reader.ParquetReader;
import io.parquetjdbc.records.ParquetRecords;
import io.parquetjdbc.records.mapping.RowMapper;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Tests scans that are long enough for workers to construct records. */
class RecordThreadsTest {
    private static final int ROW_COUNT = 200_000;
    private static final int NULL_ROW = 150_001;
    private static final LocalDateTime START_TIME = LocalDateTime.of(2024, 1, 1, 0, 0);
    private static final Set<Thread> CONSTRUCTING_THREADS = ConcurrentHashMap.newKeySet();

    @TempDir
    static Path directory;

    record Item(String name) {}

    record ObservedItem(String name) {
        ObservedItem {
            CONSTRUCTING_THREADS.add(Thread.currentThread());
        }
    }

    record Row(int id, Optional<Integer> amount, LocalDateTime time, List<Item> items, Map<String, Long> counts) {}

    record SelfLoadingRow(int id) {
        static final List<SelfLoadingRow> ALL =
                readRecords(SelfLoadingRow.class).toList();
    }

    @BeforeAll
    static void writeFile() throws SQLException {
        try (Connection connection = Sql.connect(directory, "writable");
                Statement statement = connection.createStatement()) {
            statement.execute("""
                    COPY (SELECT range AS id, nullif(range, %d) AS amount, TIMESTAMP '2024-01-01' + range * INTERVAL 1 MINUTE AS time,
                        [{'name': 'item ' || (range %% 7)}] AS items, MAP {'count': range} AS counts
                    FROM range(%d)) TO 'rows.parquet' (ROW_GROUP_SIZE 70000)""".formatted(NULL_ROW, ROW_COUNT));
        }
    }

    private static ParquetReader openReader() {
        return ParquetReader.open(directory.resolve("rows.parquet")).threads(4);
    }

    private static <T extends Record> Stream<T> readRecords(Class<T> type) {
        return ParquetRecords.read(openReader(), type);
    }

    private static boolean isConstructedByWorkers(Class<?> type) {
        return new RowMapper(type, openReader().columns(), ZoneOffset.UTC).createConcurrentFunction() != null;
    }

    @Test
    void returnsEveryRecordInOrder() {
        AtomicInteger nextId = new AtomicInteger();
        readRecords(Row.class).forEach(row -> {
            int id = nextId.getAndIncrement();
            assertThat(row)
                    .isEqualTo(new Row(
                            id,
                            id == NULL_ROW ? Optional.empty() : Optional.of(id),
                            START_TIME.plusMinutes(id),
                            List.of(new Item("item " + id % 7)),
                            Map.of("count", (long) id)));
        });
        assertThat(nextId).hasValue(ROW_COUNT);
    }

    @Test
    void throwsAnErrorOnlyWhenTheConsumerNearsItsRow() {
        record Amount(int amount) {}
        List<Integer> amounts = new ArrayList<>();
        assertThatThrownBy(() -> readRecords(Amount.class).forEach(row -> amounts.add(row.amount())))
                .hasMessageContainingAll("Amount.amount", "NULL");
        assertThat(amounts.size()).isBetween(NULL_ROW - 1024, NULL_ROW);
        assertThat(amounts).isEqualTo(IntStream.range(0, amounts.size()).boxed().toList());
    }

    @Test
    void runsCodeOfTheApplicationOnlyOnTheConsumersThread() {
        record Observed(List<ObservedItem> items) {}
        record Hashed(Set<Item> items) {}
        record Offset(int id) {
            @SuppressWarnings("UnusedMethod")
            Offset(int id) {
                this.id = id + 1;
            }
        }
        assertThat(isConstructedByWorkers(Row.class)).isTrue();
        assertThat(List.of(Observed.class, Hashed.class, Offset.class))
                .noneMatch(RecordThreadsTest::isConstructedByWorkers);
        assertThat(readRecords(Observed.class).count()).isEqualTo(ROW_COUNT);
        assertThat(CONSTRUCTING_THREADS).containsExactly(Thread.currentThread());
    }

    /** A worker that constructs the record blocks until its class is initialized. */
    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void readsWithinTheStaticInitializerOfTheRecord() {
        assertThat(SelfLoadingRow.ALL).hasSize(ROW_COUNT).endsWith(new SelfLoadingRow(ROW_COUNT - 1));
    }
}
