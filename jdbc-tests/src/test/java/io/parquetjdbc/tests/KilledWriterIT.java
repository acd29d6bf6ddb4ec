package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kills a process during a write. */
@Tag("slow")
class KilledWriterIT {
    @TempDir
    Path directory;

    private long getDataSize() throws IOException {
        try (Stream<Path> paths = Files.walk(directory.resolve("data"))) {
            return paths.mapToLong(path -> path.toFile().length()).sum();
        }
    }

    @ParameterizedTest
    @Timeout(120)
    @ValueSource(
            strings = {
                "INSERT INTO t %s",
                "COPY (%s) TO 't' (OVERWRITE)",
                "COPY (%s) TO 't/old.parquet' (OVERWRITE)",
                "CREATE OR REPLACE TABLE t AS %s",
                "UPDATE t SET a = 0; ALTER TABLE t ADD b INT; INSERT INTO t (a) %s",
                "DELETE FROM t; MERGE INTO t USING (SELECT 1 AS a) USING (a) WHEN NOT MATCHED THEN INSERT *; INSERT INTO t %s"
            })
    void leavesTableUnchangedAndNextWriteDeletesTemporaryFile(String sql) throws Exception {
        Sql.writeParquet(directory.resolve("data/t/old.parquet"), "SELECT 7::bigint AS a");
        Path script = Files.writeString(directory.resolve("Write.java"), """
                class Write {
                    public static void main(String[] arguments) throws Exception {
                        var connection = java.sql.DriverManager.getConnection("jdbc:parquet:data?writable");
                        connection.setAutoCommit(!arguments[0].contains(";"));
                        connection.createStatement().execute(arguments[0]);
                    }
                }
                """);
        Process writer = Subprocesses.createProcessBuilder(
                        directory,
                        Subprocesses.JAVA,
                        "-cp",
                        Subprocesses.JAR.toString(),
                        script.toString(),
                        sql.formatted("SELECT hash(range) AS a FROM range(100000000000)"))
                .start();
        try {
            while (writer.isAlive() && getDataSize() < 4 << 20) {
                Thread.sleep(20);
            }
            assertThat(writer.isAlive()).isTrue();
        } finally {
            writer.destroyForcibly().waitFor();
        }
        assertThat(Sql.readRows(directory.resolve("data"), "SELECT a, _file FROM t"))
                .containsExactly("7 | t/old.parquet");
        assertThat(Sql.readRows(directory.resolve("data"), "SHOW TABLES")).hasSize(1);

        try (Connection connection = Sql.connect(directory.resolve("data"), "writable");
                Stream<Path> paths = Files.walk(directory.resolve("data/t"))) {
            assertThat(paths).anyMatch(path -> path.toString().endsWith(".tmp"));
            connection.createStatement().execute("INSERT INTO t VALUES (8)");
        }
        try (Stream<Path> paths = Files.list(directory.resolve("data/t"))) {
            assertThat(paths).hasSize(2).allMatch(path -> path.toString().endsWith(".parquet"));
        }
    }
}
