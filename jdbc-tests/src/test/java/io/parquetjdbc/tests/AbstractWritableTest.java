package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A writable connection to an empty directory. */
abstract class AbstractWritableTest {
    @TempDir
    Path directory;

    Connection connection;

    @BeforeEach
    void connect() throws SQLException {
        connection = Sql.connect(directory, "writable");
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    static long executeUpdate(Connection target, String sql) throws SQLException {
        try (Statement statement = target.createStatement()) {
            return statement.executeLargeUpdate(sql);
        }
    }

    long executeUpdate(String sql) throws SQLException {
        return executeUpdate(connection, sql);
    }

    void executeAll(String... statements) throws SQLException {
        for (String sql : statements) {
            executeUpdate(sql);
        }
    }

    void assertRows(String sql, String... expectedRows) throws SQLException {
        assertThat(Sql.readRows(connection, sql)).containsExactly(expectedRows);
    }

    /** Asserts that {@code sql} fails, and leaves every file as it was. */
    void assertFails(String sql, String expectedSqlState, String... expectedSubstrings) throws IOException {
        Map<String, String> filesBefore = readFileContents();
        Sql.assertFails(() -> connection.createStatement().execute(sql), expectedSqlState, expectedSubstrings);
        assertThat(readFileContents()).as(sql).isEqualTo(filesBefore);
    }

    /** Returns the bytes of each file as Latin-1 text, by relative path. */
    Map<String, String> readFileContents() throws IOException {
        Map<String, String> contents = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.filter(Files::isRegularFile).toList()) {
                contents.put(
                        directory.relativize(path).toString().replace('\\', '/'),
                        Files.readString(path, StandardCharsets.ISO_8859_1));
            }
        }
        return contents;
    }

    /** Returns the paths of all files, including hidden ones, with {@code part-N} for each generated name. */
    List<String> listFiles() throws IOException {
        return readFileContents().keySet().stream()
                .map(path -> path.replaceAll("part-\\d{8}-[-\\w]+", "part-N"))
                .toList();
    }
}
