package io.parquetjdbc.tests;

import static io.parquetjdbc.fixture.Fixture.row;
import static io.parquetjdbc.tests.DeltaTest.formatAddAction;
import static io.parquetjdbc.tests.DeltaTest.formatField;
import static io.parquetjdbc.tests.DeltaTest.formatMetadataAction;
import static io.parquetjdbc.tests.DeltaTest.formatProtocolAction;
import static io.parquetjdbc.tests.DeltaTest.formatRemoveAction;
import static io.parquetjdbc.tests.DeltaTest.formatStruct;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.fixture.Fixture;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** FOR VERSION AS OF, FOR TIMESTAMP AS OF and {@code table_history} on a Delta table. Version n is committed at noon UTC on January n + 1, 2024. */
class TimeTravelTest {
    private static final String ID_FIELD = formatField("id", "\"long\"", "");
    private static final String FIRST_SCHEMA = formatStruct(ID_FIELD);
    private static final String SECOND_SCHEMA = formatStruct(ID_FIELD, formatField("added", "\"string\"", ""));

    @TempDir
    Path directory;

    private Connection connection;

    /** The table {@code t} has the ids 1; 1 and 2; and then 2 and 4, with a new column. */
    @BeforeEach
    void createTable() throws Exception {
        for (long id : List.of(1L, 2L, 4L)) {
            Path file = new Fixture("required int64 id;")
                    .write(directory.resolve("t/" + id + ".parquet"), List.of(row(id)));
            Files.copy(file, directory.resolve("plain" + id + ".parquet"));
        }
        writeCommit(
                0,
                "{\"commitInfo\": {\"operation\": \"CREATE TABLE\", \"timestamp\": 5}}",
                formatProtocolAction(),
                formatMetadataAction(FIRST_SCHEMA, "", ""),
                formatAddAction("1.parquet", "", ""));
        writeCommit(
                1,
                formatAddAction("2.parquet", "", ""),
                "{\"commitInfo\": {\"operation\": \"WRITE\", \"operationParameters\": {\"mode\": \"Append\"}, \"operationMetrics\": {\"numFiles\": 1}}}");
        writeCommit(
                2,
                formatMetadataAction(SECOND_SCHEMA, "", ""),
                formatRemoveAction("1.parquet"),
                formatAddAction("4.parquet", "", ""));
        connection = Sql.connect(directory, "timeZone=America/New_York");
    }

    @AfterEach
    void closeConnection() throws SQLException {
        connection.close();
    }

    private Path getLogFile(int version, String suffix) {
        return directory.resolve("t/_delta_log/%020d.%s".formatted(version, suffix));
    }

    private void writeCommit(int version, String... actions) throws IOException {
        Files.createDirectories(directory.resolve("t/_delta_log"));
        Files.write(getLogFile(version, "json"), List.of(actions));
        setFileTime(version, "2024-01-%02dT12:00:00Z".formatted(version + 1));
    }

    private void setFileTime(int version, String instant) throws IOException {
        Files.setLastModifiedTime(getLogFile(version, "json"), FileTime.from(Instant.parse(instant)));
    }

    private List<String> queryRows(String sql) throws SQLException {
        return Sql.readRows(connection, sql);
    }

    private String sumIds(String table) throws SQLException {
        return queryRows("SELECT sum(id) FROM " + table).getFirst();
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Test
    void acceptsEachSyntaxOfTableAndVersion() throws Exception {
        for (String table : List.of(
                "t FOR VERSION AS OF 1",
                "t VERSION AS OF 1",
                "t FOR SYSTEM_VERSION AS OF 1",
                "main.\"t\" FOR VERSION AS OF '1'",
                "'t' FOR VERSION AS OF 3 - 2 WHERE t.id > 0",
                "read_parquet('t/') FOR VERSION AS OF 1 AS old WHERE old.id > 0",
                "t FOR VERSION AS OF 1 old(id) LIMIT 1",
                "t AS old FOR VERSION AS OF 1 WHERE old.id > 0",
                "old: t FOR VERSION AS OF 1 WHERE old.id > 0",
                "t FOR VERSION AS OF 1 TABLESAMPLE BERNOULLI (100)",
                "t FOR VERSION AS OF (SELECT max(version) - 1 FROM table_history('t'))",
                "t FOR TIMESTAMP AS OF TIMESTAMP WITH TIME ZONE '2024-01-02 12:00:00+00'",
                "t FOR TIMESTAMP AS OF timestamptz '2024-01-03 11:59:59.999999+00' old",
                "t FOR TIMESTAMP AS OF TIMESTAMP '2024-01-02 07:00:00'",
                "t FOR TIMESTAMP AS OF (SELECT timestamp FROM table_history('t') WHERE operation = 'WRITE')",
                "t TIMESTAMP AS OF '2024-01-03 06:59:59'",
                "t FOR SYSTEM_TIME AS OF DATE '2024-01-04' - INTERVAL 1 DAY")) {
            assertThat(sumIds(table)).as(table).isEqualTo("3");
        }
        assertThat(sumIds("t FOR TIMESTAMP AS OF now()")).isEqualTo("6");
        assertThat(queryRows("SELECT version AS of, timestamp AS of FROM (SELECT 1 AS version, 2 AS timestamp)"))
                .containsExactly("1 | 2");
    }

    @Test
    void readsEachVersionWithItsSchema() throws Exception {
        assertThat(queryRows("FROM t FOR VERSION AS OF 0")).containsExactly("1");
        assertThat(queryRows("DESCRIBE t FOR VERSION AS OF 1")).hasSize(1);
        assertThat(queryRows("DESCRIBE t FOR VERSION AS OF 2")).hasSize(2);
        assertThat(queryRows("SELECT * FROM t FOR VERSION AS OF 1 old FULL JOIN t new ON old.id = new.id ORDER BY ALL"))
                .containsExactly("1 | NULL | NULL", "2 | 2 | NULL", "NULL | 4 | NULL");
        Sql.assertFails(() -> queryRows("SELECT added FROM t FOR VERSION AS OF 1"), "42703", "added");
    }

    @Test
    void evaluatesParametersInEachExecution() throws Exception {
        try (PreparedStatement statement = connection.prepareStatement("FROM t FOR VERSION AS OF ? WHERE id < ?")) {
            statement.setInt(2, 4);
            statement.setInt(1, 0);
            assertThat(Sql.readRows(statement.executeQuery())).containsExactly("1");
            statement.setString(1, "2");
            assertThat(Sql.readRows(statement.executeQuery())).containsExactly("2 | NULL");
            statement.setBigDecimal(1, BigDecimal.ONE);
            assertThat(Sql.readRows(statement.executeQuery())).containsExactly("1", "2");
        }
        try (PreparedStatement statement = connection.prepareStatement("SELECT sum(id) FROM t FOR TIMESTAMP AS OF ?")) {
            statement.setTimestamp(1, Timestamp.from(Instant.parse("2024-01-02T11:59:59Z")));
            assertThat(Sql.readRows(statement.executeQuery())).containsExactly("1");
            statement.setObject(1, LocalDateTime.of(2024, 1, 2, 7, 0));
            assertThat(Sql.readRows(statement.executeQuery())).containsExactly("3");
            statement.setObject(1, LocalDate.of(2024, 1, 4));
            assertThat(Sql.readRows(statement.executeQuery())).containsExactly("6");
        }
    }

    @Test
    void invalidatesCachedPlansOnZoneChangeAndCommit() throws Exception {
        String localTime = "t FOR TIMESTAMP AS OF TIMESTAMP '2024-01-02 08:00:00'";
        String futureTime = "t FOR TIMESTAMP AS OF TIMESTAMP WITH TIME ZONE '2030-01-01 00:00:00+00'";
        assertThat(sumIds(localTime)).isEqualTo("3");
        assertThat(sumIds(futureTime)).isEqualTo("6");
        assertThat(sumIds("t FOR VERSION AS OF 2")).isEqualTo("6");
        execute("SET TIME ZONE 'UTC'");
        writeCommit(3, formatRemoveAction("2.parquet"));
        assertThat(sumIds(localTime)).isEqualTo("1");
        assertThat(sumIds(futureTime)).isEqualTo("4");
        assertThat(sumIds("t FOR VERSION AS OF 2")).isEqualTo("6");
    }

    @Test
    void preservesVersionInViewsMacrosAndWrites() throws Exception {
        Files.createDirectory(directory.resolve("archive"));
        Files.move(directory.resolve("t"), directory.resolve("archive/t"));
        Files.copy(directory.resolve("plain4.parquet"), directory.resolve("archive/other.parquet"));
        execute("USE archive");
        assertThat(queryRows("SELECT count(*) FROM table_history('t')")).containsExactly("3");
        execute("CREATE VIEW old AS FROM t FOR VERSION AS OF 1");
        execute("USE main");
        assertThat(sumIds("old")).isEqualTo("3");
        execute("CREATE MACRO at_version(n) AS TABLE FROM archive.t FOR VERSION AS OF n");
        assertThat(sumIds("at_version(0)")).isEqualTo("1");
        assertThat(sumIds("at_version(2)")).isEqualTo("6");
        execute("CREATE TEMP TABLE restored AS FROM archive.t FOR VERSION AS OF 0");
        execute(
                "MERGE INTO restored USING archive.t FOR VERSION AS OF 1 ON restored.id = t.id WHEN NOT MATCHED THEN INSERT");
        assertThat(sumIds("restored")).isEqualTo("3");
        Sql.assertFails(() -> sumIds("old FOR VERSION AS OF 0"), "42000", "old is a view");
        Sql.assertFails(() -> sumIds("restored FOR VERSION AS OF 0"), "42000", "temporary table");
    }

    @Test
    void rejectsMissingVersionsAndUnversionedTables() throws Exception {
        Files.writeString(directory.resolve("notes.csv"), "id\n1\n");
        assertRejected("t FOR VERSION AS OF 3", "22023", "no version 3: its log has the versions 0 to 2");
        assertRejected("t FOR VERSION AS OF -1", "22023", "no version -1");
        assertRejected("t FOR VERSION AS OF 'main'", "22023", "no tags or branches");
        assertRejected("t FOR VERSION AS OF NULL", "22023", "cannot be NULL");
        assertRejected("t FOR VERSION AS OF 1.5", "42804", "1.5");
        assertRejected("t FOR TIMESTAMP AS OF 1", "42804", "takes a timestamp");
        assertRejected("t FOR TIMESTAMP AS OF 'soon'", "22018", "soon");
        assertRejected("t FOR TIMESTAMP AS OF '2024-01-01 06:59:59'", "22023", "version 0, of 2024-01-01T12:00:00Z");
        assertRejected("plain1, t FOR VERSION AS OF plain1.id", "42601", "takes a constant");
        assertRejected("t FOR VERSION AS OF 1 old FOR VERSION AS OF 0", "42601", "only once");
        assertRejected("(FROM t) FOR VERSION AS OF 1", "42601", "must follow the name");
        assertRejected("(WITH t AS (SELECT 1) FROM t FOR VERSION AS OF 1)", "42000", "common table expression");
        assertRejected(
                "plain1 FOR VERSION AS OF 0", "42000", "plain1 is a table of plain files, which has no versions");
        assertRejected("notes FOR VERSION AS OF 0", "42000", "no versions");
        assertRejected("'notes.csv' FOR VERSION AS OF 0", "42000", "no versions");
        assertRejected("table_history('plain1')", "42000", "no versions");
        assertRejected("missing FOR VERSION AS OF 0", "42P01", "missing");
        assertRejected("table_history('missing')", "42P01", "missing");
    }

    private void assertRejected(String table, String expectedSqlState, String expectedSubstring) {
        Sql.assertFails(() -> queryRows("SELECT * FROM " + table), expectedSqlState, expectedSubstring);
    }

    @Test
    void reportsVacuumedFilesAndExpiredLogEntries() throws Exception {
        Files.delete(directory.resolve("t/1.parquet"));
        Sql.assertFails(() -> sumIds("t FOR VERSION AS OF 1"), "58P01", "1.parquet", "version 1", "VACUUM");
        Sql.writeParquet(
                getLogFile(2, "checkpoint.parquet"),
                DeltaTest.buildCheckpointQuery(SECOND_SCHEMA, "'2.parquet', '4.parquet'"));
        writeCommit(3, formatRemoveAction("2.parquet"));
        Files.delete(getLogFile(0, "json"));
        assertThat(sumIds("t FOR VERSION AS OF 2")).isEqualTo("6");
        assertRejected("t FOR VERSION AS OF 1", "22023", "no longer has version 1: its log has the versions 2 to 3");
        assertRejected("t FOR TIMESTAMP AS OF '2024-01-03'", "22023", "no longer has version 1");
    }

    @Test
    void ignoresCompactionThatEndsAfterTheVersion() throws Exception {
        Files.write(
                getLogFile(1, "%020d.compacted.json".formatted(2)),
                List.of(
                        formatMetadataAction(SECOND_SCHEMA, "", ""),
                        formatRemoveAction("1.parquet"),
                        formatAddAction("2.parquet", "", ""),
                        formatAddAction("4.parquet", "", "")));
        assertThat(sumIds("t FOR VERSION AS OF 1")).isEqualTo("3");
        assertThat(sumIds("t FOR VERSION AS OF 2")).isEqualTo("6");
    }

    @Test
    void usesInCommitTimestampsFromEnablementVersion() throws Exception {
        String commitInfo = "{\"commitInfo\": {\"inCommitTimestamp\": %d}}";
        writeCommit(
                3,
                commitInfo.formatted(Instant.parse("2024-02-01T00:00:00Z").toEpochMilli()),
                "{\"protocol\": {\"minReaderVersion\": 1, \"minWriterVersion\": 7, \"writerFeatures\": [\"inCommitTimestamp\"]}}",
                formatMetadataAction(
                        SECOND_SCHEMA,
                        "",
                        "\"delta.enableInCommitTimestamps\": \"true\", \"delta.inCommitTimestampEnablementVersion\": \"3\""),
                formatRemoveAction("2.parquet"));
        writeCommit(
                4,
                commitInfo.formatted(Instant.parse("2024-03-01T00:00:00Z").toEpochMilli()),
                formatAddAction("1.parquet", "", ""));
        assertThat(sumIds("t FOR TIMESTAMP AS OF '2024-01-31'")).isEqualTo("6");
        assertThat(sumIds("t FOR TIMESTAMP AS OF '2024-02-01 00:00:00Z'")).isEqualTo("4");
        assertThat(sumIds("t FOR TIMESTAMP AS OF '2024-03-01 00:00:00Z'")).isEqualTo("5");
        // Copying a table resets the modification times.
        setFileTime(0, "2025-01-01T00:00:00Z");
        assertThat(sumIds("t FOR TIMESTAMP AS OF '2024-02-15'")).isEqualTo("4");
        assertThat(sumIds("t FOR TIMESTAMP AS OF '2026-01-01'")).isEqualTo("5");
        assertThat(queryRows("SELECT timestamp FROM table_history('t') WHERE version = 4"))
                .containsExactly("2024-02-29 19:00:00-05:00");
    }

    @Test
    void listsHistoryWithAscendingTimes() throws Exception {
        setFileTime(2, "2023-01-01T00:00:00Z");
        assertThat(queryRows("FROM table_history('t')"))
                .containsExactly(
                        "2 | 2024-01-02 07:00:00.001-05:00 | NULL | [] | {}",
                        "1 | 2024-01-02 07:00:00-05:00 | WRITE | [] | {\"mode\":\"Append\",\"numFiles\":\"1\"}",
                        "0 | 2024-01-01 07:00:00-05:00 | CREATE TABLE | [] | {}");
        assertThat(queryRows("SELECT count(*) FROM table_history(t), table_history('./t') AS by_path"))
                .containsExactly("9");
    }
}
