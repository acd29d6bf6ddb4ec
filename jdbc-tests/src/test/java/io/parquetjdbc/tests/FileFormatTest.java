package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file format that consists of {@link LinesFormat} and its service registration. */
class FileFormatTest {
    @TempDir
    Path directory;

    @Test
    void formatIsSelectedByExtensionNameAndFunction() throws SQLException {
        try (Connection connection = Sql.connect(directory, "writable");
                Statement statement = connection.createStatement()) {
            statement.execute("COPY (VALUES ('a'), ('b')) TO 'one.LINES'");
            statement.execute("COPY (SELECT 3) TO 'two.txt' (FORMAT lines)");

            assertThat(directory.resolve("one.LINES")).hasContent("a\nb\n");
            assertThat(Sql.readRows(connection, "SELECT line FROM 'one.LINES'")).containsExactly("a", "b");
            assertThat(Sql.readRows(connection, "SELECT line FROM read_lines(['one.LINES', 'two.txt'])"))
                    .containsExactly("a", "b", "3");
            assertThat(Sql.readColumns(connection.getMetaData().getFunctions(null, null, "read%"), "FUNCTION_NAME"))
                    .containsExactly("read_blob", "read_csv", "read_json", "read_lines", "read_parquet", "read_text");
            assertThatThrownBy(() -> statement.execute("COPY (SELECT 1) TO 'x' (FORMAT other)"))
                    .hasMessageContaining("parquet, csv, json or lines");
        }
    }

    @Test
    void doesNotTreatNameWithoutDotAsExtension() throws SQLException {
        try (Connection connection = Sql.connect(directory, "writable");
                Statement statement = connection.createStatement()) {
            statement.execute("COPY (SELECT 1 AS id, 2 AS k) TO 'json' (PARTITION_BY k)");

            assertThat(Sql.readRows(connection, "SELECT id, k FROM read_parquet('json')"))
                    .containsExactly("1 | 2");
        }
    }
}
