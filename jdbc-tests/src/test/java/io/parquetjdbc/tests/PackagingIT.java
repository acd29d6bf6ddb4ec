package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.tests.Subprocesses.ProcessResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs queries on the shaded jar. */
@Tag("slow")
class PackagingIT {
    @TempDir
    Path directory;

    /** The table is ten times the heap once it is decoded, and the JVM has no other flag. */
    @Test
    void standaloneJarRunsQueryInSmallHeap() throws Exception {
        Sql.writeParquet(
                directory.resolve("data/t.parquet"),
                "SELECT i, repeat('x', 200) || i AS text FROM range(4000000) t(i)",
                "COMPRESSION zstd",
                "ROW_GROUP_SIZE 20000");
        Files.copy(Subprocesses.JAR, directory.resolve("driver.jar"));
        Files.writeString(directory.resolve("Query.java"), """
                import java.sql.*;
                class Query {
                    public static void main(String[] arguments) throws SQLException {
                        Statement statement = DriverManager.getConnection("jdbc:parquet:data").createStatement();
                        ResultSet rows = statement.executeQuery("SELECT * FROM (SELECT text, i + 1 AS j FROM t) WHERE j > 1");
                        long length = 0;
                        while (rows.next()) length += rows.getString(1).length();
                        System.out.print(length + " from " + DriverManager.drivers().count() + " driver");
                    }
                }
                """);
        ProcessResult result = Subprocesses.run(
                Subprocesses.createProcessBuilder(
                        directory, Subprocesses.JAVA, "-Xmx80m", "-cp", "driver.jar", "Query.java"),
                "");
        assertThat(result.output()).endsWith("826888689 from 1 driver");
        assertThat(result.exitCode()).isZero();
    }

    /** The JVM warns about native access and {@code sun.misc.Unsafe}. Reading Snappy or LZ4 needs neither. */
    @Test
    void basicQueriesPrintNoJvmWarning() throws Exception {
        Sql.writeParquet(directory.resolve("data/t.parquet"), "SELECT i FROM range(5000) t(i)", "COMPRESSION snappy");
        Sql.writeParquet(directory.resolve("data/u.parquet"), "SELECT i FROM range(5000) t(i)", "COMPRESSION lz4_raw");
        Files.writeString(directory.resolve("Query.java"), """
                import java.sql.*;
                class Query {
                    public static void main(String[] arguments) throws SQLException {
                        Connection connection = DriverManager.getConnection("jdbc:parquet:data");
                        connection.setAutoCommit(false);
                        System.out.print(connection.getMetaData().getPrimaryKeys(null, null, "t").next() + " ");
                        PreparedStatement query = connection.prepareStatement("SELECT sum(i) AS total FROM t JOIN u USING (i) WHERE i < ?");
                        query.setInt(1, 5);
                        ResultSet rows = query.executeQuery();
                        rows.next();
                        System.out.print(rows.getMetaData().getColumnLabel(1) + " " + rows.getInt(1));
                    }
                }
                """);
        assertThat(Subprocesses.run(
                        Subprocesses.createProcessBuilder(
                                directory, Subprocesses.JAVA, "-cp", Subprocesses.JAR.toString(), "Query.java"),
                        ""))
                .isEqualTo(new ProcessResult(0, "false total 10"));
    }

    /** Native libraries cannot load if native access is denied, or if they cannot be extracted. */
    @ParameterizedTest
    @ValueSource(strings = {"--illegal-native-access=deny", "-Djava.io.tmpdir=driver.jar/unwritable"})
    void everyCodecWorksWithoutUnsafeAndNativeCode(String nativeCodeOption) throws Exception {
        String query = "SELECT i, 'value ' || i % 977 AS text FROM range(50000) t(i)";
        for (String codec : List.of("snappy", "gzip", "zstd", "brotli", "lz4_raw")) {
            Sql.writeParquet(directory.resolve("data/source/" + codec + ".parquet"), query, "COMPRESSION " + codec);
        }
        Path temporaryDirectory = Files.createDirectory(directory.resolve("temporary"));
        Files.createSymbolicLink(directory.resolve("driver.jar"), Subprocesses.JAR);
        Files.writeString(directory.resolve("Copy.java"), """
                import java.sql.*;
                class Copy {
                    public static void main(String[] codecs) throws SQLException {
                        Statement statement = DriverManager.getConnection("jdbc:parquet:data?writable=true").createStatement();
                        for (String codec : codecs) {
                            statement.execute("COPY source TO '%s.parquet' (COMPRESSION %1$s)".formatted(codec));
                        }
                    }
                }
                """);
        List<String> writtenCodecs = List.of("snappy", "gzip", "zstd", "lz4_raw");
        ProcessBuilder program = Subprocesses.createProcessBuilder(
                directory,
                Subprocesses.JAVA,
                "--sun-misc-unsafe-memory-access=deny",
                "-Djava.io.tmpdir=temporary",
                nativeCodeOption,
                "-cp",
                "driver.jar",
                "Copy.java");
        program.command().addAll(writtenCodecs);

        ProcessResult result = Subprocesses.run(program, "");

        assertThat(result.exitCode()).as(result.output()).isZero();
        assertThat(result.output()).contains("Java code for ZSTD", "Java code for gzip", "Java code for Brotli");
        assertThat(temporaryDirectory).isEmptyDirectory();
        for (String codec : writtenCodecs) {
            String checkQuery = "SELECT count(*), sum(i) FROM " + codec + " WHERE text = 'value ' || i % 977";
            assertThat(Sql.readRows(directory.resolve("data"), checkQuery)).containsExactly("250000 | 6249875000");
        }
    }

    /** Some codec libraries load classes by name, which jar minimization cannot detect. */
    @ParameterizedTest
    @ValueSource(strings = {"snappy", "gzip", "zstd", "brotli", "lz4_raw"})
    void decodesEachCodecWithBloomFilters(String codec) throws Exception {
        Sql.writeParquet(
                directory.resolve("t.parquet"),
                "SELECT 'v' || i % 50 * 2 AS v FROM range(5000) t(i)",
                "COMPRESSION " + codec);
        assertThat(Sql.readRows(directory, "SELECT count(*) FROM t WHERE v IN ('v42', 'v43')"))
                .containsExactly("100");
    }
}
