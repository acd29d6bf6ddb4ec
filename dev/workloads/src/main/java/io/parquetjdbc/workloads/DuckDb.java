package io.parquetjdbc.workloads;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.stream.Stream;

/** Helpers for DuckDB, the reference engine. */
public final class DuckDb {
    private DuckDb() {}

    /** Opens an empty in-memory database with extension downloads disabled. */
    public static Connection connect() throws SQLException {
        return connect(false);
    }

    private static Connection connect(boolean streamResults) throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("jdbc_stream_results", String.valueOf(streamResults));
        properties.setProperty("autoinstall_known_extensions", "false");
        return DriverManager.getConnection("jdbc:duckdb:", properties);
    }

    /**
     * Connects with DuckDB's fastest settings: all cores, the footer cache and streaming results. Creates a view for
     * each file and subdirectory of {@code directory}.
     */
    public static Connection connectWithViews(Path directory) throws SQLException, IOException {
        Connection connection = connect(true);
        try (Statement statement = connection.createStatement();
                Stream<Path> entries = Files.list(directory)) {
            statement.execute("SET parquet_metadata_cache = true");
            statement.execute("SET file_search_path = " + quoteLiteral(directory));
            for (Path entry : entries.toList()) {
                String name = entry.getFileName().toString().replace(".parquet", "");
                if (name.contains(".json")) {
                    statement.execute("CREATE VIEW " + name.substring(0, name.indexOf('.')) + " AS FROM read_json("
                            + quoteLiteral(entry) + ")");
                    continue;
                }
                statement.execute("CREATE VIEW " + name + " AS FROM read_parquet("
                        + quoteLiteral(Files.isDirectory(entry) ? entry + "/**/*.parquet" : entry) + ")");
            }
        }
        return connection;
    }

    /**
     * Writes the result of {@code query} with DuckDB's defaults to a temporary file, and then renames it to
     * {@code file}.
     */
    public static void writeParquet(String query, Path file) throws SQLException, IOException {
        Path temporaryPath = Files.createDirectories(file.getParent()).resolve("_unwritten");
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute("COPY (" + query + ") TO " + quoteLiteral(temporaryPath) + " (FORMAT parquet)");
        }
        Files.move(temporaryPath, file);
    }

    public static String quoteLiteral(Object value) {
        return "'" + value.toString().replace("'", "''") + "'";
    }
}
