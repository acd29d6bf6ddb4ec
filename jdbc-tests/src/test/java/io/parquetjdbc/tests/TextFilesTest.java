package io.parquetjdbc.tests;

import static io.parquetjdbc.tests.Sql.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Text files through SQL: the functions that list, read and sniff them, and the options of CSV output. */
class TextFilesTest {
    @TempDir
    Path tempDirectory;

    private Path directory;
    private Connection connection;

    @BeforeEach
    void openConnection() throws IOException, SQLException {
        directory = Files.createDirectory(tempDirectory.resolve("data"));
        connection = Sql.connect(directory, "writable=true", "timeZone=Europe/Berlin");
    }

    @AfterEach
    void closeConnection() throws SQLException {
        connection.close();
    }

    private void writeFile(String name, String text) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        Files.writeString(directory.resolve(name), text);
    }

    private List<String> readRows(String sql) throws SQLException {
        return Sql.readRows(connection, sql);
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private String exportCsv(String query, String options) throws SQLException, IOException {
        execute("COPY (" + query + ") TO 'out.csv' (OVERWRITE, " + options + ")");
        return Files.readString(directory.resolve("out.csv"));
    }

    @Test
    void listsAndReadsWholeFiles() throws IOException, SQLException {
        writeFile("notes/a.txt", "\uFEFFgrüß");
        writeFile("notes/deep/b.txt", "");
        Files.write(directory.resolve("image.bin"), new byte[] {(byte) 0xFF, 0});
        assertThat(readRows("FROM glob('**')")).containsExactly("image.bin", "notes/a.txt", "notes/deep/b.txt");
        assertThat(readRows("FROM glob('*.none')")).isEmpty();
        assertThat(readRows("FROM read_text('notes/**/*.txt')"))
                .containsExactly("notes/a.txt | grüß | 9", "notes/deep/b.txt |  | 0");
        assertThat(readRows("SELECT octet_length(content) FROM read_blob(['image.bin', 'notes/a.txt'])"))
                .containsExactly("2", "9");
        String longText = "0123456789é".repeat(400_000);
        writeFile("long.txt", longText);
        assertThat(readRows("SELECT content FROM read_text('long.txt')").equals(List.of(longText)))
                .isTrue();
        assertThat(readRows("SELECT size FROM read_text('image.bin')")).containsExactly("2");
        assertFails(
                () -> readRows("FROM read_text('image.bin')"),
                ErrorCode.CORRUPT_FILE.sqlState(),
                "image.bin",
                "read_blob");
        assertFails(() -> readRows("FROM read_text('missing.txt')"), ErrorCode.UNKNOWN_TABLE.sqlState(), "missing.txt");
    }

    @Test
    void confinesFileFunctionsToAllowedLocations() throws IOException, SQLException {
        Path outside = Files.writeString(tempDirectory.resolve("outside.csv"), "a\n1\n");
        for (String function : List.of("glob", "read_text", "read_blob", "sniff_csv")) {
            for (String path : List.of("'../outside.csv'", "'" + outside + "'", "'" + tempDirectory + "/*'")) {
                assertFails(
                        () -> readRows("FROM " + function + "(" + path + ")"),
                        ErrorCode.ACCESS_DENIED.sqlState(),
                        "allowedLocations");
            }
            assertThat(Sql.readRows(
                            directory, "FROM " + function + "('" + outside + "')", "allowedLocations=" + tempDirectory))
                    .hasSize(1);
        }
    }

    @Test
    void sniffsSettingsThatReproduceTheTable() throws IOException, SQLException {
        writeFile(
                "a.csv",
                "Report\n\nDay;At;It's\n31/01/2024;2024-01-31 10:00:00;1.234,5\n01/02/2024;2024-02-01 11:30:00;7,25\n");
        writeFile("b.csv", "1\tx\n2\ty\n");
        assertThat(
                        readRows(
                                "SELECT File, Delimiter, SkipRows, HasHeader, DateFormat, TimestampFormat, DecimalSeparator, Columns[1].type FROM sniff_csv('*.csv')"))
                .containsExactly(
                        "a.csv | ; | 2 | true | %d/%m/%Y | %Y-%m-%d %H:%M:%S | , | DATE",
                        "b.csv | \t | 0 | false | NULL | NULL | NULL | BIGINT");
        for (String name : List.of("a.csv", "b.csv")) {
            String prompt =
                    readRows("SELECT Prompt FROM sniff_csv('" + name + "')").getFirst();
            assertThat(readRows(prompt)).as(prompt).isEqualTo(readRows("FROM '" + name + "'"));
        }
    }

    @Test
    void listsTextFilesAtTopOfLocationAsTables() throws IOException, SQLException {
        writeFile("Cities.csv", "id,city\n1,Oslo\n");
        writeFile("events.jsonl", "{\"id\": 2}\n");
        writeFile("both.csv", "id\n3\n");
        writeFile("both.json", "[{\"id\": 4}]");
        for (String name : List.of("notes.txt", "_hidden.csv", "nested/deep.csv")) {
            writeFile(name, "id\n5\n");
        }
        execute("COPY (SELECT 6 AS id) TO 'packed.tsv.gz'");
        assertThat(readRows("SELECT table_name || '.' || column_name FROM information_schema.columns"))
                .containsExactly("Cities.id", "Cities.city", "both.csv.id", "both.json.id", "events.id", "packed.id");
        assertThat(readRows("SELECT cities.city, e.id, packed.id FROM cities, main.events e, packed"))
                .containsExactly("Oslo | 2 | 6");
        assertThat(readRows("FROM \"both.csv\" UNION ALL FROM \"both.json\"")).containsExactly("3", "4");
        assertFails(() -> readRows("FROM \"both\""), ErrorCode.UNKNOWN_TABLE.sqlState(), "both.csv", "both.json");
        assertFails(() -> readRows("FROM citie"), ErrorCode.UNKNOWN_TABLE.sqlState(), "Cities");
        assertFails(
                () -> execute("INSERT INTO events VALUES (1)"),
                ErrorCode.UNKNOWN_TABLE.sqlState(),
                "cannot be changed");
        assertThat(Sql.readRows(directory.resolve("Cities.csv"), "FROM cities")).containsExactly("1 | Oslo");
        assertThat(Sql.readRows(directory.resolve("Cities.csv"), "SELECT table_name FROM information_schema.tables"))
                .containsExactly("Cities");
    }

    @Test
    void prefersParquetTableOfSameName() throws IOException, SQLException {
        writeFile("t.csv", "id\n1\n");
        assertThat(readRows("FROM t")).containsExactly("1");
        execute("CREATE TABLE t AS SELECT id + 1 AS id FROM t");
        assertThat(readRows("FROM t")).containsExactly("2");
        assertThat(readRows("FROM t.csv")).containsExactly("1");
        assertThat(readRows("SELECT table_name FROM information_schema.tables")).containsExactly("t");
    }

    @Test
    void takesPathsFromParameters() throws IOException, SQLException {
        writeFile("a.csv", "id\n1\n");
        writeFile("b.csv", "id,name\n2,x\n");
        Path outside = Files.writeString(tempDirectory.resolve("outside.csv"), "id\n3\n");
        try (PreparedStatement query =
                connection.prepareStatement("FROM read_csv(concat(?, '.csv'), filename = 'source')")) {
            query.setString(1, "a");
            assertThat(Sql.readRows(query.executeQuery())).containsExactly("1 | a.csv");
            query.setString(1, "b");
            assertThat(Sql.readRows(query.executeQuery())).containsExactly("2 | x | b.csv");
            query.setString(1, outside.toString().replace(".csv", ""));
            assertFails(query::executeQuery, ErrorCode.ACCESS_DENIED.sqlState(), "allowedLocations");
        }
        execute("CREATE TABLE t (id BIGINT)");
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t SELECT id FROM read_csv(?)")) {
            for (String path : List.of("a.csv", "b.csv")) {
                insert.setString(1, path);
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).containsExactly(1, 1);
        }
        assertThat(readRows("SELECT id, left(source, 2) FROM read_parquet('t', filename = 'source') ORDER BY id"))
                .containsExactly("1 | t/", "2 | t/");
    }

    @Test
    void readsMarkersAsTextInForcedColumns() throws IOException, SQLException {
        writeFile("a.csv", "id,country,city\n1,NA,NA\n2,,\n");
        assertThat(readRows("FROM read_csv('a.csv', nullstr = ['', 'NA'], force_not_null = ['Country'])"))
                .containsExactly("1 | NA | NULL", "2 |  | NULL");
        assertFails(
                () -> readRows("FROM read_csv('a.csv', force_not_null = ['land'])"),
                ErrorCode.UNKNOWN_COLUMN.sqlState(),
                "land");
    }

    @Test
    void normalizesNames() throws IOException, SQLException {
        writeFile("a.csv", "Größe (m²), Order ,2nd-Try,%,Year,year!,Цена\n1,2,3,4,5,6,7\n");
        assertThat(readRows("DESCRIBE FROM read_csv('a.csv', normalize_names = true)"))
                .extracting(row -> row.substring(0, row.indexOf(' ')))
                .containsExactly("große_m2", "_order", "_2nd_try", "column3", "year", "year_1", "цена");
    }

    @Test
    void listsRejectedRowsForEachConnection() throws IOException, SQLException {
        writeFile("a.csv", "id,amount\n1,2\n2,x\n3\n");
        assertFails(() -> readRows("FROM 'a.csv'"), ErrorCode.CORRUPT_FILE.sqlState(), "line 4", "ignore_errors");
        for (int i = 0; i < 2; i++) {
            assertThat(readRows(
                            "SELECT count(*) FROM read_csv('a.csv', ignore_errors = true, dtypes = {'amount': 'INT'})"))
                    .containsExactly("1");
        }
        assertThat(readRows("FROM reject_errors"))
                .containsExactly(
                        "2 | a.csv | 3 | amount | CAST | 2,x | the value 'x' does not fit the column amount, which is INTEGER",
                        "2 | a.csv | 4 | amount | MISSING COLUMNS | 3 | the row has 1 field, but the table has 2 columns");
        assertThat(Sql.readRows(directory, "FROM reject_errors()")).isEmpty();
    }

    @Test
    void writesCsvForSpreadsheetWithDecimalComma() throws IOException, SQLException {
        String query = """
                SELECT 'a.b' AS name, 1234.50 AS price, 0.25::DOUBLE AS share, 1 / 3::DOUBLE AS third, DATE '2024-01-31' AS day,
                  TIMESTAMPTZ '2024-01-31 23:30:00+00' AS moment, NULL::INT AS missing""";
        assertThat(
                        exportCsv(
                                query,
                                "BOM, DECIMAL_SEPARATOR ',', DATEFORMAT '%d.%m.%Y', TIMESTAMPFORMAT '%d.%m.%Y %H:%M', NEW_LINE '\\r\\n'"))
                .isEqualTo(
                        "\uFEFFname;price;share;third;day;moment;missing\r\na.b;1234,50;0,25;0,3333333333333333;31.01.2024;01.02.2024 00:30;\r\n");
        assertThat(readRows("SELECT name, price, share, day FROM 'out.csv'"))
                .containsExactly("a.b | 1234.50 | 0.25 | 2024-01-31");
        assertThat(exportCsv(query, "HEADER false, DELIMITER ',', DECIMAL_SEPARATOR ',', DATEFORMAT '%b %d, %Y'"))
                .isEqualTo(
                        "a.b,\"1234,50\",\"0,25\",\"0,3333333333333333\",\"Jan 31, 2024\",2024-02-01 00:30:00+01:00,\n");
    }

    @Test
    void forcesQuotes() throws IOException, SQLException {
        String query = "SELECT 'a' AS s, 1 AS n, 0.5::DOUBLE AS x, 1e20 AS y, true AS b, NULL::TEXT AS missing";
        assertThat(exportCsv(query, "FORCE_QUOTE *, HEADER false"))
                .isEqualTo("\"a\",\"1\",\"0.5\",\"1e+20\",\"true\",\n");
        assertThat(exportCsv(query, "FORCE_QUOTE (S, x)"))
                .isEqualTo("s,n,x,y,b,missing\n\"a\",1,\"0.5\",1e+20,true,\n");
        assertThat(exportCsv("SELECT 'it''s \\' AS s", "QUOTE '''', ESCAPE '\\'"))
                .isEqualTo("s\n'it\\'s \\\\'\n");
        assertFails(
                () -> exportCsv(query, "FORCE_QUOTE (mising)"),
                ErrorCode.UNKNOWN_COLUMN.sqlState(),
                "mising",
                "missing");
    }
}
