package io.parquetjdbc.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.parquetjdbc.tests.Subprocesses.ProcessResult;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Tests the launcher with scripts and pipes. The timeout only guards against a hang. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("slow")
class ShellIT {
    @TempDir
    Path directory;

    private ProcessBuilder createShellProcess(String... arguments) {
        return Subprocesses.createProcessBuilder(
                directory,
                Stream.concat(Stream.of(Subprocesses.SHELL), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    private ProcessResult runShell(String... arguments) throws IOException, InterruptedException {
        return Subprocesses.run(createShellProcess(arguments), "");
    }

    @Test
    void runsPipedStatementsInEachOutputFormat() throws Exception {
        ProcessResult result = Subprocesses.run(createShellProcess(), """
                SELECT count(*) AS trips, 'C:\\' AS drive FROM trips;
                CREATE VIEW v AS SELECT 1.50 AS n, 'a,"b";' AS t, '' AS e, NULL AS z, [{'k': 1}] AS l, MAP {'é': true} AS m;
                !outputformat csv
                SELECT * FROM v; -- a comment; with a semicolon
                !tables
                !outputformat jsonl
                SELECT * FROM v;
                !outputformat vertical
                SELECT 6 * 7 AS answer, TIME '01:02:03.5' AS clock, $$it's;$$ AS quote
                """);
        assertThat(result).isEqualTo(new ProcessResult(0, """
                +-------+-------+
                | trips | drive |
                +-------+-------+
                |  5000 | C:\\   |
                +-------+-------+
                n,t,e,z,l,m
                1.50,"a,""b"";","",,"[{""k"":1}]","{""é"":true}"
                table_schema,table_name,table_type
                main,trips,BASE TABLE
                main,v,VIEW
                main,zones,BASE TABLE
                {"n":1.50,"t":"a,\\"b\\";","e":"","z":null,"l":[{"k":1}],"m":{"é":true}}
                answer  42
                clock   01:02:03.5
                quote   it's;

                """));
    }

    @Test
    void exitsWithErrorAtFirstFailedStatement() throws Exception {
        Path script =
                Files.writeString(directory.resolve("script.sql"), "SELECT 40 + 1;\nSELECT nothing;\nSELECT 40 + 2;\n");
        for (ProcessResult result : List.of(
                runShell(".", "-f", script.toString()),
                runShell(".", "-e", "SELECT 40 + 1; SELECT nothing", "-e", "SELECT 40 + 2"))) {
            assertThat(result.exitCode()).isEqualTo(1);
            assertThat(result.output())
                    .contains(" 41 ", "no column named nothing")
                    .doesNotContain(" 42 ", "\tat ");
        }
        assertThat(runShell("absent", "-e", "SELECT 1"))
                .matches(result -> result.exitCode() == 1 && result.output().contains("does not exist"));
    }

    @Test
    void printsUsageAndRejectsUnknownOption() throws Exception {
        assertThat(runShell("--help"))
                .matches(result -> result.exitCode() == 0 && result.output().startsWith("Usage:"));
        assertThat(runShell("--colour=red"))
                .isEqualTo(new ProcessResult(2, "Cannot set --colour=red. See parquet-sql --help.\n"));
    }

    /** The result has 125 billion rows, so the shell exits only if it streams and detects the closed pipe. */
    @Test
    void streamsToPipeAndExitsSilentlyWhenItCloses() throws Exception {
        Path errors = directory.resolve("errors.txt");
        Process process = createShellProcess("--csv", "-e", "SELECT a.trip_id, b.fare FROM trips a, trips b, trips c")
                .redirectErrorStream(false)
                .redirectError(errors.toFile())
                .start();
        try (BufferedReader output = process.inputReader(UTF_8)) {
            assertThat(output.readLine()).isEqualTo("trip_id,fare");
            assertThat(output.lines()
                            .limit(100_000)
                            .filter(line -> line.matches("\\d+,\\d+\\.\\d\\d"))
                            .count())
                    .isEqualTo(100_000);
        }
        assertThat(process.waitFor()).isZero();
        assertThat(errors).isEmptyFile();
    }

    @Test
    void createsAotCacheAndIgnoresCorruptCache() throws Exception {
        Path cache = Files.createDirectory(directory.resolve("cache"));
        ProcessBuilder countQuery = createShellProcess("--csv", "-e", "SELECT count(*) AS trips FROM trips");
        countQuery.environment().put("PARQUET_SQL_CACHE", cache.toString());
        countQuery.environment().merge("JAVA_OPTS", " -Xlog:class+load:file=classes.log", String::concat);
        ProcessResult expected = new ProcessResult(0, "trips\n5000\n");
        assertThat(Subprocesses.run(countQuery, "")).isEqualTo(expected);
        while (listFiles(cache).stream().anyMatch(Files::isDirectory)) {
            Thread.sleep(100);
        }
        assertThat(listFiles(cache)).singleElement().asString().endsWith(".aot");

        assertThat(Subprocesses.run(countQuery, "")).isEqualTo(expected);
        assertThat(Files.readAllLines(directory.resolve("classes.log")))
                .anyMatch(line -> line.contains("io.parquetjdbc.ParquetDriver source: shared objects file"));

        Path archive = listFiles(cache).get(0);
        Files.delete(archive);
        Files.writeString(archive, "corrupt".repeat(1000));
        assertThat(Subprocesses.run(countQuery, "")).isEqualTo(expected);
    }

    /** util-linux's {@code script} gives the shell a terminal. The join has 125 billion rows, so only Ctrl-C ends it. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void supportsCompletionProgressAndCancellationInTerminal() throws Exception {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/script")), "script is not installed");
        // A build that was started in the background ignores SIGINT, and child processes inherit that.
        ProcessBuilder terminal = Subprocesses.createProcessBuilder(
                directory,
                "script",
                "-qec",
                "stty cols 100 rows 30; exec env --default-signal=INT \"$LAUNCHER\"",
                "/dev/null");
        terminal.environment().putAll(Map.of("LAUNCHER", Subprocesses.SHELL, "TERM", "xterm", "SHELL", "/bin/sh"));
        Process process = terminal.start();
        Runnable kill = () -> {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        };
        CompletableFuture.delayedExecutor(4, TimeUnit.MINUTES).execute(kill);
        try (Scanner screen = new Scanner(process.getInputStream(), UTF_8);
                PrintStream keyboard = new PrintStream(process.getOutputStream(), true, UTF_8)) {
            assertThat(screen.findWithinHorizon("parquet>", 0)).isNotNull();
            keyboard.print("SELECT sum(a.miles * b.miles * c.miles) FROM trips a, trips b, trips c;\r");
            assertThat(screen.findWithinHorizon("rows read", 0)).isNotNull();
            keyboard.print('\003');
            assertThat(screen.findWithinHorizon("(?s)Cancelled.*?parquet>", 0)).isNotNull();
            keyboard.print("SELECT sum(fa\t) FROM tr\t;\r");
            assertThat(screen.findWithinHorizon("77396.50|Error", 0)).isEqualTo("77396.50");
            assertThat(screen.findWithinHorizon("parquet>", 0)).isNotNull();
            keyboard.print("!quit\r");
            assertThat(process.waitFor()).isZero();
        } finally {
            kill.run();
        }
        assertThat(directory.resolve(".sqlline/history")).content().contains("SELECT sum(fare) FROM trips;");
    }

    private static List<Path> listFiles(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }

    @Test
    void rollsBackOpenTransactionOnExit() throws Exception {
        Path data = Files.createDirectory(directory.resolve("data"));
        assertThat(runShell("data?writable", "-e", "!autocommit off", "-e", "COPY (SELECT 1) TO 't.parquet'")
                        .exitCode())
                .isZero();
        assertThat(data).isEmptyDirectory();
    }
}
