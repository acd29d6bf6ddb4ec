package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.workloads.MinioServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the examples of the README and the docs, on a copy of the samples. */
class DocumentationExamplesTest {
    @TempDir
    Path directory;

    static List<Path> listPages() throws IOException {
        try (Stream<Path> docs = Files.list(Subprocesses.PROJECT_ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of(Subprocesses.PROJECT_ROOT.resolve("README.md")),
                            docs.filter(Files::isRegularFile).sorted())
                    .toList();
        }
    }

    static List<Path> listPagesWithSql() throws IOException {
        return listPages().stream()
                .filter(page -> !extractExamples(page, "sql").isEmpty())
                .toList();
    }

    private static List<String> extractExamples(Path page, String language) {
        try {
            return Pattern.compile("(?ms)^```" + language + "$(.*?)^```$")
                    .matcher(Files.readString(page))
                    .results()
                    .map(block -> block.group(1))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String buildProgramSource(String accessKey, String secretKey, String body) {
        return """
                import java.nio.charset.*; import java.nio.file.*; import java.sql.*; import java.util.*; import java.util.function.*;
                import io.parquetjdbc.filter.*; import io.parquetjdbc.reader.*; import io.parquetjdbc.runtime.*;
                import io.parquetjdbc.type.*; import io.parquetjdbc.vector.*; import io.parquetjdbc.writer.*;
                import io.parquetjdbc.writer.copy.*; import io.parquetjdbc.records.*; import io.parquetjdbc.records.annotation.*;
                import java.time.*; import java.util.stream.*; import io.parquetjdbc.crypto.*;
                import java.math.*; import javax.sql.*; import com.zaxxer.hikari.*; import org.springframework.jdbc.core.simple.*;
                import org.jooq.SQLDialect; import org.jooq.impl.DSL;
                import io.parquetjdbc.arrow.*; import org.apache.arrow.memory.*; import org.apache.arrow.vector.ipc.*;
                import io.parquetjdbc.avro.*; import org.apache.avro.generic.GenericRecord;
                class Examples {
                    static String accessKey() { return "%s"; }
                    static String secretKey() { return "%s"; }
                    public static void main(String[] arguments) throws Exception { %s System.exit(0); }
                }
                """.formatted(accessKey, secretKey, body);
    }

    private Path copySamples() throws IOException {
        Path copy = Files.createDirectory(directory.resolve("samples"));
        for (String name : Subprocesses.PROJECT_ROOT.resolve("samples").toFile().list()) {
            Files.copy(Subprocesses.PROJECT_ROOT.resolve("samples").resolve(name), copy.resolve(name));
        }
        return copy;
    }

    @ParameterizedTest
    @MethodSource("listPagesWithSql")
    void sqlRunsInOrderAndEachQueryHasRows(Path page) throws Exception {
        try (Connection connection = Sql.connect(
                        copySamples(),
                        "writable",
                        page.endsWith("encryption.md") ? TestKeys.formatOption("kf", "kc1") : "");
                Statement statement = connection.createStatement()) {
            for (String sql :
                    String.join("", extractExamples(page, "sql")).strip().split("(?m);(?: *--.*)?$", -1)) {
                if (!sql.isBlank() && statement.execute(sql)) {
                    assertThat(Sql.readRows(statement.getResultSet())).as(sql).isNotEmpty();
                }
            }
        }
    }

    /** S3 examples run against MinIO if it is available, and are otherwise only compiled. */
    @Test
    void javaCompilesAndRuns() throws Exception {
        copySamples();
        Optional<String> bucketUrl = MinioServer.getShared()
                .map(minio -> "s3://" + MinioServer.BUCKET + "?endpoint=http://127.0.0.1:" + minio.getPort());
        String blocks = listPages().stream()
                .flatMap(page -> extractExamples(page, "java").stream())
                // Spark is on the class path only in the spark-tests module.
                .filter(code -> !code.contains("spark."))
                .map(code -> !code.contains("s3://")
                        ? "{" + code + "}"
                        : "if (" + bucketUrl.isPresent() + ") {" + code.replaceAll("s3://[^\"]*", bucketUrl.orElse(""))
                                + "}")
                .collect(Collectors.joining("\n"));
        Files.writeString(
                directory.resolve("Examples.java"),
                buildProgramSource(MinioServer.ACCESS_KEY, MinioServer.SECRET_KEY, blocks));

        Subprocesses.ProcessResult result = Subprocesses.run(
                Subprocesses.createProcessBuilder(
                        directory,
                        Subprocesses.JAVA,
                        "-XX:TieredStopAtLevel=1",
                        "-Dio.netty.noUnsafe=false",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "Examples.java"),
                "");

        assertThat(result.exitCode()).as(result.output()).isZero();
        assertThat(result.output()).contains("Airport: ");
        assertThat(Sql.readRows(directory, "SELECT * FROM people")).containsExactly("1 | Ada", "2 | NULL");
    }
}
