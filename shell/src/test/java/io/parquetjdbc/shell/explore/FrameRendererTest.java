package io.parquetjdbc.shell.explore;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.shell.explore.query.QueryCache;
import io.parquetjdbc.shell.explore.screen.Node;
import io.parquetjdbc.shell.layout.StyledLine;
import io.parquetjdbc.shell.layout.Theme;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Tests the explorer's screens without a terminal. The timeout only guards against a hang. */
@Timeout(300)
class FrameRendererTest {
    @TempDir
    Path directory;

    private final Semaphore completedQueries = new Semaphore(0);

    private void writeFile(String path, String query) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:parquet:" + directory + "?writable=true");
                Statement statement = connection.createStatement()) {
            statement.execute("COPY (" + query + ") TO '" + path + "'");
        }
    }

    /** Opens {@code location}, presses {@code keys}, and returns the last frame. */
    private String renderAfterKeys(String location, String keys) throws Exception {
        try (Connection connection = DriverManager.getConnection("jdbc:parquet:" + directory.resolve(location))) {
            QueryCache queries = new QueryCache(connection, completedQueries::release);
            Navigator navigator = new Navigator(queries, Node.ofLocation(location));
            for (int i = 0; i < keys.length(); i++) {
                char key = keys.charAt(i);
                waitForFrame(navigator, queries);
                navigator.handleKey(key == '\r' ? Key.Control.ENTER : new Key.Printable(key));
            }
            return waitForFrame(navigator, queries);
        }
    }

    private String waitForFrame(Navigator navigator, QueryCache queries) throws InterruptedException {
        while (true) {
            List<StyledLine> lines =
                    new FrameRenderer(navigator, queries, new Theme(false, false, true), 80, 24).render();
            if (!queries.isLoading()) {
                return lines.stream().map(StyledLine::toAnsi).collect(Collectors.joining("\n"));
            }
            queries.startQueries();
            completedQueries.acquire();
        }
    }

    @Test
    void skipsTableLevelOnlyIfTableIsOneFile() throws Exception {
        writeFile("lake/part/year=2025/part-0.parquet", "SELECT 1 AS id");
        assertThat(renderAfterKeys("lake", "2")).contains("Files", "year", "2025");
        assertThat(renderAfterKeys("lake/part/year=2025/part-0.parquet", "")).contains("Row groups ─ Schema");
    }

    @Test
    void showsColumnWithEmptyName() throws Exception {
        writeFile("t.parquet", "SELECT 'first' AS zzzz, 'second' AS b");
        // SQL has no empty quoted name, so the name is removed from the footer and the footer's length is corrected.
        String bytes = Files.readString(directory.resolve("t.parquet"), ISO_8859_1);
        byte[] patched = bytes.replace("\4zzzz", "\0").getBytes(ISO_8859_1);
        ByteBuffer buffer = ByteBuffer.wrap(patched).order(ByteOrder.LITTLE_ENDIAN);
        buffer.putInt(patched.length - 8, buffer.getInt(patched.length - 8) + patched.length - bytes.length());
        Files.write(directory.resolve("t.parquet"), patched);
        assertThat(renderAfterKeys("t.parquet", "4/fir\r"))
                .containsPattern("▸ 0 +first +second")
                .doesNotContain("zzzz");
        assertThat(renderAfterKeys("t.parquet", "4\r")).containsPattern("▸ +first +VARCHAR");
    }

    @Test
    void numbersRowsRegardlessOfColumnNames() throws Exception {
        writeFile("t.parquet", "SELECT 'row ' || range AS \"row number\", 7 AS _row FROM range(3)");
        assertThat(renderAfterKeys("t.parquet", "4j")).containsPattern("▸ 1 +row 1 +7");
        assertThat(renderAfterKeys("t.parquet", "4j\r")).contains("› row 1").containsPattern("row number +row 1");
    }
}
