package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import io.parquetjdbc.catalog.inspect.ParquetMetadataFunction;
import io.parquetjdbc.config.ConnectionUrl;
import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.reader.format.ThriftReader;
import io.parquetjdbc.storage.ConnectionOption;
import io.parquetjdbc.tests.fuzz.SeedFiles;
import io.parquetjdbc.writer.format.ThriftStruct;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests each statement that accepts a path with each form of path that points outside the location. */
class ConfinementTest {
    private static final String SECRET = "hush-hush";
    private static final List<String> STATEMENTS = Stream.concat(
                    Stream.of(ParquetMetadataFunction.values())
                            .map(kind -> "SELECT * FROM " + kind.getNames().get(0) + "('%s')"),
                    Stream.of(
                            "SELECT * FROM '%s'",
                            "SELECT * FROM \"%s\"",
                            "SELECT * FROM \"..\".\"%s\"",
                            "SELECT * FROM read_parquet('%s')",
                            "SELECT * FROM read_csv('%s')",
                            "DESCRIBE '%s'",
                            "SUMMARIZE '%s'",
                            "EXPLAIN SELECT * FROM '%s'",
                            "CREATE VIEW v AS SELECT * FROM '%s'",
                            "INSERT INTO '%s' VALUES (1)",
                            "CALL parquet_merge('%s', 'new.parquet')",
                            "CALL parquet_split('%s', 'new')",
                            "CALL parquet_recompress('%s', 'new.parquet', 'gzip')",
                            "CALL parquet_add_columns('t.parquet', '%s', 'new.parquet')"))
            .toList();

    @TempDir
    Path parentDirectory;

    private Path location;
    private Path outsideFile;

    /** The sibling directory {@code lake2} has the location's name as a prefix, to detect string-prefix checks. */
    @BeforeEach
    void writeFiles() {
        location = new Fixture("required int64 id;")
                .write(parentDirectory.resolve("lake/t.parquet"), List.of(Fixture.row(1L)))
                .getParent();
        outsideFile = new Fixture("required int64 hidden;")
                .write(parentDirectory.resolve("lake2/x.parquet"), List.of(Fixture.row(2L)));
    }

    private List<Path> listPaths() throws IOException {
        try (Stream<Path> paths = Files.walk(parentDirectory)) {
            return paths.sorted().toList();
        }
    }

    @Test
    void rejectsPathsOutsideLocation() throws Exception {
        List<String> paths = List.of(
                outsideFile.toString(),
                outsideFile.toUri().toString(),
                "../lake2/x.parquet",
                "..\\lake2\\x.parquet",
                "./../lake2",
                location + "/../lake2/x.parquet",
                location + "*/x.parquet",
                parentDirectory + "/**/x.parquet",
                "**/../lake2/x.parquet",
                ".?/lake2/x.parquet",
                "{..,x}/lake2/x.parquet",
                "[.][.]/lake2/x.parquet",
                "%2e%2e/lake2/x.parquet",
                "~/../.." + outsideFile);
        List<Path> before = listPaths();
        try (Connection connection = Sql.connect(location, "writable");
                Statement statement = connection.createStatement()) {
            for (String template : STATEMENTS) {
                for (String path : paths) {
                    assertThatThrownBy(
                                    () -> executeAndRead(statement, template.formatted(path)),
                                    "%s with %s",
                                    template,
                                    path)
                            .isInstanceOfSatisfying(
                                    SQLException.class,
                                    e -> assertThat(e.getSQLState())
                                            .as(e.getMessage())
                                            .isIn("42501", "42P01", "22023"));
                }
            }
            for (String template : List.of(
                    "CALL parquet_split('t.parquet', '%s')",
                    "CALL parquet_recompress('t.parquet', '%s', 'gzip', overwrite = true)")) {
                Sql.assertFails(() -> statement.execute(template.formatted(outsideFile)), "42501");
            }
        }
        assertThat(listPaths()).isEqualTo(before);
        assertThat(Sql.readRows(
                        location, "SELECT * FROM '" + outsideFile + "'", "allowedLocations=" + outsideFile.getParent()))
                .containsExactly("2");
    }

    private static void executeAndRead(Statement statement, String sql) throws SQLException {
        if (statement.execute(sql)) {
            Sql.readRows(statement.getResultSet());
        }
    }

    @Test
    void fileLocationExposesNoSiblings() throws Exception {
        Files.copy(outsideFile, location.resolve("sibling.parquet"));
        for (String name : List.of("sibling", "'sibling.parquet'", "'*.parquet'")) {
            Sql.assertFails(() -> Sql.readRows(location.resolve("t.parquet"), "SELECT * FROM " + name), "42P01");
        }
        Sql.assertFails(
                () -> Sql.readRows(location.resolve("t.parquet"), "SELECT * FROM '" + location + "/sibling.parquet'"),
                "42501");
    }

    @Test
    void rejectsColumnChunkInAnotherFile() throws Exception {
        int rowGroupsField = ThriftReader.LIST + 4;
        int columnChunksField = ThriftReader.LIST + 1;
        byte[] validFile = Files.readAllBytes(outsideFile);
        ThriftStruct footer = ThriftStruct.parse(SeedFiles.extractFooter(validFile));
        ThriftStruct group = footer.getStructs(rowGroupsField).get(0);
        group.setStructs(
                columnChunksField,
                List.of(group.getStructs(columnChunksField)
                        .get(0)
                        .set(ThriftReader.BINARY + 1, outsideFile.toString())));
        Files.write(
                location.resolve("p.parquet"),
                SeedFiles.withFooter(
                        validFile,
                        footer.setStructs(rowGroupsField, List.of(group)).toBytes()));
        for (String sql : List.of(
                "SELECT * FROM p", "SELECT * FROM parquet_pages('p')", "CALL parquet_merge('p', 'new.parquet')")) {
            try (Connection connection = Sql.connect(location, "writable")) {
                Sql.assertFails(() -> connection.createStatement().execute(sql), "42000", "another file");
            }
        }
    }

    @Test
    void rejectsDeltaPathsOutsideLocation() throws Exception {
        String deletionVectorPath =
                "\"t.parquet\", \"deletionVector\": {\"storageType\": \"p\", \"pathOrInlineDv\": \"%s\", \"offset\": 1, \"sizeInBytes\": 9, \"cardinality\": 1}"
                        .formatted(outsideFile.toUri());
        int tableIndex = 0;
        for (String path : List.of(
                "\"../../lake2/x.parquet\"",
                "\"%2E%2E/%2E%2E/lake2/x.parquet\"",
                '"' + outsideFile.toString() + '"',
                deletionVectorPath)) {
            Path log = Files.createDirectories(location.resolve("d" + ++tableIndex + "/_delta_log"));
            Files.copy(location.resolve("t.parquet"), log.resolveSibling("t.parquet"));
            Files.writeString(
                    log.resolve("0".repeat(20) + ".json"),
                    String.join(
                            "\n",
                            DeltaTest.formatProtocolAction("deletionVectors"),
                            DeltaTest.formatMetadataAction(
                                    DeltaTest.formatStruct(DeltaTest.formatField("id", "\"long\"", "")), "", ""),
                            DeltaTest.formatAddAction("?", "", "").replace("\"?\"", path)));
            Sql.assertFails(
                    () -> Sql.readRows(
                            location, "SELECT * FROM " + log.getParent().getFileName()),
                    "42501",
                    "allowedLocations");
        }
    }

    /** Calcite and Avatica would load a class or a model from these options. */
    @Test
    void optionsDoNotLoadClasses() throws Exception {
        String name = "io.parquetjdbc.tests.ClassLoadingCanary";
        List<String> calciteOptions = List.of(
                "model",
                "schemaFactory",
                "parserFactory",
                "typeSystem",
                "fun",
                "factory",
                "httpclient_factory",
                "httpclient_impl",
                "credentials");
        Properties properties = new Properties();
        calciteOptions.forEach(key -> properties.put(key, name));
        try (Connection connection = DriverManager.getConnection("jdbc:parquet:" + location, properties)) {
            assertThat(Sql.readRows(connection, "SELECT id FROM t")).containsExactly("1");
        }
        calciteOptions.forEach(
                key -> Sql.assertFails(() -> Sql.connect(location, key + "=" + name), "08001", "no option named"));
        for (ConnectionOption option : ConnectionUrl.listOptions()) {
            Throwable failure =
                    catchThrowable(() -> Sql.readRows(location, "SELECT id FROM t", option.key() + "=" + name));
            assertThat(failure == null || failure instanceof SQLException).isTrue();
        }
        assertThat(System.getProperty(name)).isNull();
        assertThat(System.getProperty(Class.forName(name).getName())).isEqualTo("loaded");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ";password=%s",
                "&sessionToken=%s",
                "?region=x;password=%s",
                "?threads=1?password=%s",
                "?password:%s",
                "?password=a&%s",
                "?password=%s%%"
            })
    void omitsSecretFromMalformedUrlErrors(String options) {
        assertThatThrownBy(() -> DriverManager.getConnection("jdbc:parquet:" + location + options.formatted(SECRET)))
                .isInstanceOfSatisfying(
                        SQLException.class,
                        e -> assertThat(Throwables.getStackTraceAsString(e)).doesNotContain(SECRET));
    }
}
