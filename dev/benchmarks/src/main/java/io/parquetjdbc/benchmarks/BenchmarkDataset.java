package io.parquetjdbc.benchmarks;

import java.nio.file.Path;

/** A directory of tables. {@code name} identifies it in a suite's report. */
record BenchmarkDataset(String name, Path directory) {
    /** Returns this driver's URL for suites that share a JVM with the peer, where a warm-up would run during the peer's turns. */
    String getUrl() {
        return "jdbc:parquet:" + directory + "?warmup=false";
    }
}
