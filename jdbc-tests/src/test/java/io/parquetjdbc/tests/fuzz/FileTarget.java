package io.parquetjdbc.tests.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.catalog.inspect.ParquetMetadataFunction;
import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.tests.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Fuzzes entire files through JDBC. */
final class FileTarget implements Target {
    static final List<String> QUERIES = List.of(
            "SELECT * FROM 'corrupt.parquet'",
            "SELECT * FROM 'corrupt.parquet' WHERE id IN (17, 35)",
            "SELECT min(c), max(c), count(c) FROM 'corrupt.parquet' WHERE _row < 1000");
    static final List<String> INSPECTIONS = Stream.of(ParquetMetadataFunction.values())
            .map(kind -> "SELECT * FROM " + kind.getNames().get(0) + "('corrupt.parquet')")
            .toList();
    static final List<String> OPERATIONS = List.of(
            "CALL parquet_recompress('corrupt.parquet', 'out/packed.parquet', 'snappy')",
            "CALL parquet_merge('corrupt.parquet', 'out/merged.parquet')",
            "CALL parquet_split('corrupt.parquet', 'out/pieces')",
            "CALL parquet_add_columns('corrupt.parquet', 'other.parquet', 'out/wide.parquet')");

    /**
     * The SQLStates for a mutation that renames or retypes a column: the file is valid, but no longer matches the SQL.
     */
    private static final Set<String> SCHEMA_MISMATCH_STATES = Set.of("42703", "42804");

    private final Path directory;
    private final List<String> statements;
    private final String[] options;
    private long version;

    FileTarget(Path directory, List<String> statements, String... extraOptions) throws IOException {
        this.options = Stream.concat(Stream.of("writable", "threads=1"), Stream.of(extraOptions))
                .toArray(String[]::new);
        this.directory = directory;
        this.statements = statements;
        Files.write(
                directory.resolve("other.parquet"),
                SeedFiles.writeSeed(directory, new Fixture("required int64 other;"), Fixture::row));
    }

    @Override
    public List<byte[]> seeds() throws IOException {
        return SeedFiles.createAll(directory);
    }

    @Override
    public boolean accepts(byte[] input) throws IOException, SQLException {
        // The footer cache is keyed by file times, and the clock may be too coarse to distinguish two writes.
        Files.setLastModifiedTime(
                Files.write(directory.resolve("corrupt.parquet"), input), FileTime.fromMillis(++version));
        boolean accepted = true;
        try (Connection connection = Sql.connect(directory, options);
                Statement statement = connection.createStatement()) {
            // Closing rolls back, so that output files do not accumulate.
            connection.setAutoCommit(false);
            statement.setMaxRows(1000);
            for (String sql : statements) {
                try {
                    if (statement.execute(sql)) {
                        readAll(statement.getResultSet());
                    }
                } catch (SQLException e) {
                    boolean isSchemaMismatch = SCHEMA_MISMATCH_STATES.contains(e.getSQLState())
                            || e.getMessage().endsWith(" is ambiguous");
                    Target.checkRejection(e, isSchemaMismatch ? "" : "corrupt.parquet");
                    accepted &= isSchemaMismatch;
                }
            }
        }
        assertThat(EngineContext.getDefault().getMemoryPool().getQueryBytes())
                .as("reserved memory after close")
                .isZero();
        return accepted;
    }

    private static void readAll(ResultSet rows) throws SQLException {
        while (rows.next()) {
            for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                assertThat(rows.getObject(column) == null).isEqualTo(rows.getString(column) == null);
            }
        }
    }
}
