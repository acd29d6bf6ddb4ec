package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Applies the same random changes here and in H2, and compares the counts and the tables. {@code -Drounds=N} runs more. */
class RandomChangesTest {
    private static final int ROUND_COUNT = Integer.getInteger("rounds", 25);
    private static final String COLUMNS = "id, n, s, k";

    @TempDir
    Path directory;

    private Random random;
    private Connection parquet;
    private Connection h2;
    private boolean isTemporary;
    private int nextId;

    /** A layout of the table {@code t}, as the statement that creates it from a query. */
    enum Layout {
        DIRECTORY("COPY (%s) TO 't' (ROW_GROUP_SIZE 7, FILE_SIZE_BYTES 2000)"),
        PARTITIONS("COPY (%s) TO 't' (ROW_GROUP_SIZE 7, PARTITION_BY k)"),
        ONE_FILE("COPY (%s) TO 't.parquet' (ROW_GROUP_SIZE 7)"),
        TEMPORARY("CREATE TEMP TABLE t AS %s");

        final String creationTemplate;

        Layout(String creationTemplate) {
            this.creationTemplate = creationTemplate;
        }
    }

    @ParameterizedTest
    @EnumSource
    void tablesAgreeAfterEachChange(Layout layout) throws SQLException {
        isTemporary = layout == Layout.TEMPORARY;
        random = new Random(Long.getLong("seed", 19) + layout.name().hashCode());
        try (Connection parquetConnection = Sql.connect(directory, "writable");
                Connection h2Connection = DriverManager.getConnection("jdbc:h2:mem:")) {
            parquet = parquetConnection;
            h2 = h2Connection;
            String rows = generateRows(60, this::generateNewId);
            h2.createStatement().execute("CREATE TABLE t (id INTEGER, n INTEGER, s VARCHAR, k INTEGER)");
            h2.createStatement().execute("INSERT INTO t VALUES " + rows);
            parquet.createStatement()
                    .execute(layout.creationTemplate.formatted("FROM (VALUES " + rows + ") AS v(" + COLUMNS + ")"));
            for (int round = 0; round < ROUND_COUNT; round++) {
                runRound();
            }
        }
    }

    private void runRound() throws SQLException {
        if (random.nextInt(3) > 0) {
            applyRandomChange();
            return;
        }
        parquet.setAutoCommit(false);
        h2.setAutoCommit(false);
        for (int i = random.nextInt(1, 5); i > 0; i--) {
            applyRandomChange();
        }
        boolean commits = random.nextBoolean();
        for (Connection connection : List.of(parquet, h2)) {
            if (!commits) {
                connection.rollback();
            }
            connection.setAutoCommit(true);
        }
        assertTablesAgree(commits ? "COMMIT" : "ROLLBACK");
    }

    private void applyRandomChange() throws SQLException {
        int kind = random.nextInt(20);
        if (kind == 0 && !isTemporary) {
            parquet.createStatement().execute("CALL parquet_compact('t')");
            assertTablesAgree("parquet_compact");
            return;
        } else if (kind <= 2) {
            applyBatch();
            return;
        }
        String sql = switch (kind % 6) {
            case 0, 1 -> "INSERT INTO t VALUES " + generateRows(random.nextInt(1, 15), this::generateNewId);
            case 2, 3 -> "UPDATE t SET " + generateAssignments() + generateWhere();
            case 4 -> "DELETE FROM t" + generateWhere();
            default -> generateMerge();
        };
        assertThat(parquet.createStatement().executeUpdate(sql))
                .as(sql)
                .isEqualTo(h2.createStatement().executeUpdate(sql));
        assertTablesAgree(sql);
    }

    /** A later entry matches rows that an earlier one has changed. */
    private void applyBatch() throws SQLException {
        String sql = "UPDATE t SET n = ?, k = ? WHERE n = ?";
        int[][] entries = IntStream.range(0, 3)
                .mapToObj(_ -> random.ints(3, 0, 4).toArray())
                .toArray(int[][]::new);
        List<int[]> counts = new ArrayList<>();
        for (Connection connection : List.of(parquet, h2)) {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                for (int[] entry : entries) {
                    for (int i = 0; i < entry.length; i++) {
                        statement.setInt(i + 1, entry[i]);
                    }
                    statement.addBatch();
                }
                counts.add(statement.executeBatch());
            }
        }
        assertThat(counts.get(0)).isEqualTo(counts.get(1));
        assertTablesAgree(sql + Arrays.deepToString(entries));
    }

    private void assertTablesAgree(String lastStatement) throws SQLException {
        String query = "SELECT " + COLUMNS + " FROM t ORDER BY id";
        assertThat(Sql.readRows(parquet, query)).as(lastStatement).isEqualTo(Sql.readRows(h2, query));
    }

    private int generateNewId() {
        return nextId++;
    }

    private String generateRows(int rowCount, IntSupplier ids) {
        return IntStream.range(0, rowCount)
                .mapToObj(_ -> "(" + ids.getAsInt() + ", " + generateNumber(8) + ", '"
                        + (char) ('a' + random.nextInt(5)) + "', " + generateNumber(4) + ")")
                .collect(Collectors.joining(", "));
    }

    private String generateNumber(int bound) {
        return random.nextInt(8) == 0 ? "CAST(NULL AS INTEGER)" : Integer.toString(random.nextInt(bound));
    }

    private String choose(String... alternatives) {
        return alternatives[random.nextInt(alternatives.length)];
    }

    private String generateAssignments() {
        return choose(
                "n = n + 1",
                "n = k, k = mod(n, 4)",
                "s = s || 'x', n = " + generateNumber(8),
                "k = " + generateNumber(4),
                "k = k, s = NULL",
                "s = CASE WHEN n > 3 THEN 'high' ELSE s END");
    }

    private String generateWhere() {
        int id = random.nextInt(nextId);
        return choose(
                " WHERE id = " + id,
                " WHERE id BETWEEN " + id + " AND " + (id + 15),
                " WHERE k = " + random.nextInt(4),
                " WHERE mod(id, 5) = " + random.nextInt(5),
                " WHERE n IS NULL OR s = 'a'",
                " WHERE id IN (SELECT max(id) FROM t GROUP BY k)",
                " WHERE EXISTS (SELECT 1 FROM (VALUES (1), (2)) AS v(m) WHERE m = t.n)",
                "");
    }

    private String generateMerge() {
        int firstId = Math.max(0, nextId - random.nextInt(1, 20));
        AtomicInteger id = new AtomicInteger(firstId);
        String rows = generateRows(random.nextInt(1, 12), () -> id.addAndGet(random.nextInt(1, 4)));
        nextId = Math.max(nextId, id.get() + 1);
        return "MERGE INTO t USING (VALUES " + rows + ") AS v(" + COLUMNS + ") ON t.id = v.id"
                + choose(
                        "",
                        " WHEN MATCHED AND v.n > t.n THEN DELETE",
                        " WHEN MATCHED AND v.s = 'a' THEN UPDATE SET s = 'first'")
                + choose(
                        " WHEN MATCHED THEN UPDATE SET n = v.n",
                        " WHEN MATCHED THEN UPDATE SET k = v.k, s = t.s || v.s")
                + choose(
                        "",
                        " WHEN NOT MATCHED THEN INSERT VALUES (v.id, v.n, v.s, v.k)",
                        " WHEN NOT MATCHED AND v.n < 5 THEN INSERT (k, id) VALUES (v.k, v.id)");
    }
}
