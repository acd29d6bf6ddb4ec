package io.parquetjdbc.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.workloads.DuckDb;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs a main class of the benchmark in a new JVM, with no flag and with only one engine's driver on the class path. */
enum ChildJvm {
    DUCKDB("org.duckdb.DuckDBDriver"),
    PARQUET("io.parquetjdbc.ParquetDriver");

    private final String driverClassName;

    ChildJvm(String driverClassName) {
        this.driverClassName = driverClassName;
    }

    /** Returns the standard output and standard error of {@code mainClass}. */
    String runMain(Class<?> mainClass, List<String> arguments) throws Exception {
        String classPath = String.join(
                File.pathSeparator,
                getCodeSource(Class.forName(driverClassName)),
                getCodeSource(mainClass),
                getCodeSource(DuckDb.class));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return runProcess(Stream.concat(Stream.of(java, "-cp", classPath, mainClass.getName()), arguments.stream())
                .toList());
    }

    private static String getCodeSource(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toString();
    }

    /** Returns the standard output and standard error of {@code command}. Throws if its exit status is not 0. */
    static String runProcess(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(command.getFirst() + " failed: " + output);
        }
        return output;
    }
}
