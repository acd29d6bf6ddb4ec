package io.parquetjdbc.tests;

import static io.parquetjdbc.fixture.Fixture.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.fixture.Fixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.parquet.crypto.ColumnEncryptionProperties;
import org.apache.parquet.crypto.FileEncryptionProperties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the mapping of files to tables, and the tables' contents. */
class TablesTest {
    @TempDir
    Path directory;

    private Path writeIds(String path, long... ids) {
        return new Fixture("required int64 id;")
                .write(
                        directory.resolve(path),
                        LongStream.of(ids).mapToObj(List::of).toList());
    }

    private void writeRow(String path, String schema, Object... values) {
        new Fixture(schema).write(directory.resolve(path), List.of(row(values)));
    }

    private void writeText(String path, String content) throws IOException {
        Files.createDirectories(directory.resolve(path).getParent());
        Files.writeString(directory.resolve(path), content);
    }

    private List<String> queryRows(String sql, String... options) throws SQLException {
        return Sql.readRows(directory, sql, options);
    }

    @Test
    void mapsRelatedFilesToTableAndUnrelatedFilesToSchema() throws Exception {
        writeIds("single.PQ", 1);
        writeIds("events/2024/a.parq", 2);
        writeIds("events/2025/no_extension", 3);
        writeRow("shop/orders.parquet", "required int32 total;", 7);
        writeRow("shop/people.parquet", "required binary name (STRING);", "Ada");
        writeText("notes.txt", "no table");
        assertThat(queryRows("SHOW TABLES"))
                .containsExactly(
                        "main | events | BASE TABLE",
                        "main | single | BASE TABLE",
                        "shop | orders | BASE TABLE",
                        "shop | people | BASE TABLE");
        assertThat(queryRows("SELECT id, _file, _row FROM events"))
                .containsExactly("2 | events/2024/a.parq | 0", "3 | events/2025/no_extension | 0");
        assertThat(queryRows("SELECT * FROM shop.orders, SHOP.People WHERE shop.orders.total > 1"))
                .containsExactly("7 | Ada");
        Sql.assertFails(() -> queryRows("SELECT * FROM shop"), "42P01", "schema", "shop.orders");
    }

    @Test
    void skipsTemporaryAndMarkerFiles() throws Exception {
        writeIds("t/part-0.parquet", 1);
        for (String path : List.of(
                "_temporary/0/part-1.parquet",
                ".hive-staging/part-2.parquet",
                ".part-0.parquet.crc",
                "_metadata",
                "part-3.parquet.tmp")) {
            writeIds("t/" + path, 99);
        }
        writeText("t/_SUCCESS", "");
        writeText("t/part-4.parquet", "");
        assertThat(queryRows("SELECT * FROM t")).containsExactly("1");
        assertThat(Sql.readRows(directory.resolve("t"), "SELECT * FROM t")).containsExactly("1");
    }

    @Test
    void partitionsAreTypedAndDecoded() throws SQLException {
        writeIds("t/month=01/day=2024-01-31/n=-5/city=a%2Fb+c 50%/f.parquet", 1);
        writeIds("t/month=11/day=__HIVE_DEFAULT_PARTITION__/n=7/city=/f.parquet", 2);
        writeIds("t/month=12/city=NULL/f.parquet", 3);
        assertThat(queryRows("DESCRIBE t"))
                .containsExactly("id | BIGINT", "month | VARCHAR", "day | DATE", "n | BIGINT", "city | VARCHAR");
        assertThat(queryRows("SELECT *, city IS NULL FROM t"))
                .containsExactly(
                        "1 | 01 | 2024-01-31 | -5 | a/b+c 50% | false",
                        "2 | 11 | NULL | 7 |  | false", "3 | 12 | NULL | NULL | NULL | false");
        assertThat(queryRows("SELECT id FROM t WHERE month = 1 AND month = '01'"))
                .containsExactly("1");
    }

    @Test
    void ignoresCorruptFileInPrunedPartition() throws Exception {
        writeIds("t/k=1/f.parquet", 1);
        writeText("t/k=2/f.parquet", "PAR1 and then it was cut off");
        writeIds("keys.parquet", 1);
        assertThat(queryRows("SELECT id FROM t WHERE k = 1")).containsExactly("1");
        assertThat(queryRows("SELECT t.id FROM t JOIN keys ON t.k = keys.id WHERE keys.id < 2"))
                .containsExactly("1");
        Sql.assertFails(() -> queryRows("SELECT id FROM t"), "XX001", "k=2");
    }

    @Test
    void mergesFileSchemasLosslessly() throws SQLException {
        writeRow(
                "t/part-0.parquet",
                "required int32 n; required int32 price (DECIMAL(5,1)); required int64 at (TIMESTAMP(MILLIS,false)); optional group s { optional int32 a; } required int32 odd;",
                1,
                26,
                1L,
                row(1),
                1);
        writeRow(
                "t/part-1.parquet",
                "optional group S { optional binary b (STRING); optional int64 A; } required int64 N; required int64 price (DECIMAL(12,3)); required int64 at (TIMESTAMP(NANOS,false)); required binary odd (STRING); required boolean added;",
                row("x", 2L),
                1L << 40,
                2601L,
                1L,
                "one",
                true);
        assertThat(queryRows("SELECT * EXCLUDE odd FROM t"))
                .containsExactly(
                        "1 | 2.600 | 1970-01-01 00:00:00.001 | {\"a\":1,\"b\":null} | NULL",
                        "1099511627776 | 2.601 | 1970-01-01 00:00:00.000000001 | {\"a\":2,\"b\":\"x\"} | true");
        assertThat(
                        queryRows(
                                "SELECT n FROM t WHERE price < 2.6005 AND n < 5000000000 AND s.b IS NULL AND at > '1970-01-01 00:00:00.0005'"))
                .containsExactly("1");
        Sql.assertFails(() -> queryRows("SELECT odd FROM t"), "42804", "part-0", "part-1");
    }

    @Test
    void restrictsPathsToAllowedLocations(@TempDir Path otherDirectory) throws Exception {
        writeIds("t/a-1.parquet", 1);
        writeIds("t/deep/a-2.parquet", 2);
        Path outside = new Fixture("required int64 id;").write(otherDirectory.resolve("x.parquet"), List.of(row(9L)));
        assertThat(queryRows(
                        "SELECT * FROM 't/a-*.parquet' UNION ALL SELECT sum(id) FROM read_parquet('**/a-?.parquet')"))
                .containsExactly("1", "3");
        for (String path :
                List.of(outside.toString(), "../" + otherDirectory.getFileName() + "/x.parquet", "t/../../x")) {
            Sql.assertFails(() -> queryRows("SELECT * FROM '" + path + "'"), "42501", "allowedLocations");
        }
        assertThat(queryRows("SELECT * FROM '" + outside + "'", "allowedLocations=" + otherDirectory))
                .containsExactly("9");
        Files.createSymbolicLink(directory.resolve("t/linked"), otherDirectory);
        Files.createSymbolicLink(directory.resolve("t/deep/loop"), directory.resolve("t"));
        assertThat(queryRows("SELECT * FROM t")).containsExactly("1", "2", "9");
    }

    @Test
    void nextStatementSeesChangedFiles() throws Exception {
        Path first = writeIds("t/part-0.parquet", 1);
        try (Connection connection = Sql.connect(directory);
                PreparedStatement statement = connection.prepareStatement("SELECT * FROM t")) {
            assertThat(Sql.readRows(statement.executeQuery())).containsExactly("1");
            FileTime time = Files.getLastModifiedTime(first);
            // The file's ctime cannot be set, and has a resolution of a few milliseconds.
            Thread.sleep(50);
            Files.setLastModifiedTime(writeIds("t/part-0.parquet", 2), time);
            assertThat(Sql.readRows(statement.executeQuery())).containsExactly("2");
            assertThat(Sql.readRows(connection, "SELECT max(id) FROM t")).containsExactly("2");
            writeRow("t/part-1.parquet", "required int64 id; required int32 more;", 3L, 4);
            assertThat(Sql.readRows(statement.executeQuery())).containsExactly("2 | NULL", "3 | 4");
            Files.delete(first);
            assertThat(Sql.readRows(statement.executeQuery())).containsExactly("3 | 4");
        }
    }

    @ParameterizedTest
    @CsvSource({"schema/schema-0, Paimon", ".hoodie/hoodie.properties, Hudi"})
    void rejectsUnsupportedTableFormatWithoutHidingOtherTables(String marker, String format) throws Exception {
        writeIds("logged/data/part-0.parquet", 1);
        writeText("logged/" + marker, "{}");
        writeIds("plain.parquet", 2);
        for (String table : List.of("logged", "'logged/data/*.parquet'", "logged.data")) {
            Sql.assertFails(() -> queryRows("SELECT * FROM " + table), "42000", format);
        }
        assertThat(queryRows("SELECT table_name, column_name FROM information_schema.columns"))
                .containsExactly("plain | id");
    }

    @Test
    void readsOnlyPlaintextColumnsWithoutKeys() throws SQLException {
        byte[] key = "sixteen  letters".getBytes(UTF_8);
        org.apache.parquet.hadoop.metadata.ColumnPath secret =
                org.apache.parquet.hadoop.metadata.ColumnPath.get("secret");
        Fixture fixture = new Fixture("required int64 id; required int64 secret;");
        fixture.with(writer -> writer.withEncryption(
                        FileEncryptionProperties.builder(key).build()))
                .write(directory.resolve("ciphertext_footer.parquet"), List.of(row(1L, 2L)));
        fixture.with(writer -> writer.withEncryption(FileEncryptionProperties.builder(key)
                        .withPlaintextFooter()
                        .withEncryptedColumns(Map.of(
                                secret,
                                ColumnEncryptionProperties.builder(secret)
                                        .withKey(key)
                                        .build()))
                        .build()))
                .write(directory.resolve("plaintext_footer.parquet"), List.of(row(1L, 2L)));
        assertThat(queryRows("SELECT id FROM plaintext_footer")).containsExactly("1");
        Sql.assertFails(() -> queryRows("SELECT max(secret) FROM plaintext_footer"), "42501", "secret", "encrypted");
        Sql.assertFails(
                () -> queryRows("SELECT id FROM ciphertext_footer"), "42501", "ciphertext_footer.parquet", "encrypted");
    }

    @Test
    void rejectsReadOfDirectoryWithOverwriteLock(@TempDir Path lake) throws Exception {
        Sql.writeParquet(lake.resolve("t/k=1/old.parquet"), "SELECT 1 AS a");
        Sql.writeParquet(lake.resolve("u.parquet"), "SELECT 2 AS a");
        Files.createFile(lake.resolve("t/_OVERWRITING"));
        for (String table : List.of("t", "'t/*/*.parquet'", "'t/k=1'")) {
            Sql.assertFails(() -> Sql.readRows(lake, "FROM " + table), "40001", "_OVERWRITING");
        }
        assertThat(Sql.readRows(lake, "SHOW TABLES")).hasSize(2);
        assertThat(Sql.readRows(lake, "FROM u")).containsExactly("2");
    }
}
