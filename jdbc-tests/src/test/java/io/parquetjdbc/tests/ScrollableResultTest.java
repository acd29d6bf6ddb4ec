package io.parquetjdbc.tests;

import static io.parquetjdbc.tests.Sql.assertFails;
import static java.sql.ResultSet.CONCUR_READ_ONLY;
import static java.sql.ResultSet.TYPE_SCROLL_INSENSITIVE;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.runtime.EngineContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScrollableResultTest {
    private static final long MEMORY_LIMIT = 8 << 20;

    /** About 10 MB of rows, which is more than {@link #MEMORY_LIMIT}. */
    private static final String LARGE_QUERY = "SELECT i, repeat('x', 100) || i FROM range(1, 80001) t(i)";

    private final EngineContext engine = new EngineContext(2, MEMORY_LIMIT);
    private Connection connection;

    @TempDir
    Path directory;

    @BeforeEach
    void connect() throws SQLException {
        connection = connect("writable");
    }

    private Connection connect(String options) throws SQLException {
        Properties properties = new Properties();
        properties.put("engineContext", engine);
        return DriverManager.getConnection("jdbc:parquet:" + directory + "?" + options, properties);
    }

    @AfterEach
    void assertMemoryIsReleased() throws SQLException {
        connection.close();
        assertThat(engine.getMemoryPool().getQueryBytes()).isZero();
        engine.close();
    }

    private ResultSet openScrollable(String sql) throws SQLException {
        return connection
                .createStatement(TYPE_SCROLL_INSENSITIVE, CONCUR_READ_ONLY)
                .executeQuery(sql);
    }

    /** A {@code stride} above 1 filters the input, so that the batches are small. */
    @ParameterizedTest
    @CsvSource({"0,1,0", "1,1,0", "4096,1,0", "9000,1,0", "60,3000,0", "80000,1,100", "3,1,150000"})
    void randomMovesAgreeWithAModel(int rowCount, int stride, int paddingLength) throws SQLException {
        ResultSet rows = openScrollable("""
                SELECT n, repeat('x', %d) || n, [n, NULL], nullif(n %% 3, 0)
                FROM (SELECT i / %d AS n FROM range(1, %d) t(i) WHERE i %% %2$d = 0)
                """.formatted(paddingLength, stride, rowCount * stride + 1));
        Random random = new Random(rowCount);
        int position = 0;
        for (int step = 0; step < 300; step++) {
            // The first steps stay near the fetched rows, so that they meet a result that is incomplete.
            int offset = random.nextInt(-rowCount - 2, rowCount + 3) / (step < 100 ? 20 : 1);
            position = Math.clamp(
                    applyMove(rows, random.nextInt(step < 100 ? 5 : 9), position, offset, rowCount), 0, rowCount + 1);
            boolean isOnRow = position >= 1 && position <= rowCount;
            assertThat(List.of(rows.isBeforeFirst(), rows.isFirst(), rows.isLast(), rows.isAfterLast(), rows.getRow()))
                    .isEqualTo(List.of(
                            rowCount > 0 && position == 0,
                            isOnRow && position == 1,
                            isOnRow && position == rowCount,
                            rowCount > 0 && position > rowCount,
                            isOnRow ? position : 0));
            if (isOnRow) {
                assertThat(rows.getInt(1)).isEqualTo(position);
                assertThat(rows.getString(2)).isEqualTo("x".repeat(paddingLength) + position);
                assertThat(rows.getString(3)).isEqualTo("[" + position + ",null]");
                assertThat(rows.getObject(4)).isEqualTo(position % 3 == 0 ? null : (Object) (position % 3L));
            } else {
                assertFails(() -> rows.getInt(1), "24000", "not on a row");
            }
        }
    }

    /** Calls one of the nine methods that move the cursor, and returns the row number that it targets. */
    private static int applyMove(ResultSet rows, int methodIndex, int position, int offset, int rowCount)
            throws SQLException {
        record Move(int target, boolean isOnRow) {}
        Move move = switch (methodIndex) {
            case 0 -> new Move(position + 1, rows.next());
            case 1 -> new Move(position - 1, rows.previous());
            case 2 -> new Move(position + offset, rows.relative(offset));
            case 3 -> new Move(1, rows.first());
            case 4 -> {
                rows.beforeFirst();
                yield new Move(0, false);
            }
            case 5 -> new Move(rowCount, rows.last());
            case 6 -> {
                rows.afterLast();
                yield new Move(rowCount + 1, false);
            }
            default -> new Move(offset >= 0 ? offset : rowCount + 1 + offset, rows.absolute(offset));
        };
        assertThat(move.isOnRow()).isEqualTo(move.target() >= 1 && move.target() <= rowCount);
        return move.target();
    }

    @Test
    void fetchesOnlyUpToTheRequestedRow() throws SQLException {
        ResultSet rows = openScrollable("FROM range(1, 1000000000000000)");
        assertThat(rows.absolute(10_000)).isTrue();
        assertThat(rows.isLast()).isFalse();
        assertThat(rows.previous()).isTrue();
        assertThat(rows.getLong(1)).isEqualTo(9_999);
        rows.getStatement().cancel();
        assertFails(rows::last, "57014");
    }

    @Test
    void spillsOnlyRowsThatDoNotFit() throws Exception {
        connection.close();
        Path spillDirectory = Files.createDirectory(directory.resolve("spill"));
        connection = connect("spillDirectory=" + spillDirectory);
        Files.delete(spillDirectory);
        Files.createFile(spillDirectory);
        ResultSet rows = openScrollable(LARGE_QUERY);
        assertThat(rows.absolute(100)).isTrue();
        assertFails(rows::last, "53100", "cannot spill");
        assertFails(rows::last, "53100", "cannot spill");
    }

    @Test
    void openResultsShareTheMemoryLimit() throws SQLException {
        List<ResultSet> results = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            results.add(openScrollable(LARGE_QUERY + " LIMIT 10000"));
            assertThat(results.getLast().last()).isTrue();
        }
        for (ResultSet rows : results) {
            assertThat(rows.absolute(7)).isTrue();
            assertThat(rows.getString(2)).endsWith("x7");
        }
    }

    @Test
    void keepsTheRowsBeforeAFailure() throws SQLException {
        ResultSet rows = openScrollable("SELECT i, 1 / (50000 - i) FROM range(1, 60000) t(i)");
        assertFails(rows::last, "22012");
        assertThat(rows.absolute(3)).isTrue();
        assertThat(rows.getInt(1)).isEqualTo(3);
        assertFails(rows::afterLast, "22012");
        assertFails(() -> openScrollable("SELECT 1 / i FROM range(1) t(i)"), "22012");
    }

    @Test
    void isInsensitiveToLaterChanges() throws SQLException {
        connection.createStatement().execute("CREATE TABLE t AS SELECT i, [i] AS list FROM range(5) r(i)");
        PreparedStatement statement =
                connection.prepareStatement("FROM t WHERE i > ?", ResultSet.TYPE_SCROLL_SENSITIVE, CONCUR_READ_ONLY);
        assertThat(connection.getWarnings().getMessage()).contains("insensitive");
        statement.setInt(1, 0);
        ResultSet rows = statement.executeQuery();
        connection.createStatement().execute("INSERT INTO t VALUES (9, [9])");
        assertThat(rows.last()).isTrue();
        Array lastList = rows.getArray("list");
        assertThat(rows.first()).isTrue();
        assertThat(lastList).hasToString("[4]");
        assertThat(List.of(rows.getType(), statement.getResultSetType())).containsOnly(TYPE_SCROLL_INSENSITIVE);
        rows.setFetchDirection(ResultSet.FETCH_REVERSE);
        assertThat(rows.getFetchDirection()).isEqualTo(ResultSet.FETCH_REVERSE);
        statement.setMaxRows(2);
        ResultSet limitedRows = statement.executeQuery();
        assertFails(rows::first, "55000", "closed");
        assertThat(limitedRows.last()).isTrue();
        assertThat(limitedRows.getRow()).isEqualTo(2);
    }

    @Test
    void forwardOnlyResultNamesTheTypeToRequest() throws SQLException {
        ResultSet rows = connection.createStatement().executeQuery("SELECT 1");
        assertFails(rows::last, "0A000", "last() on a forward-only result set", "TYPE_SCROLL_INSENSITIVE");
    }
}
