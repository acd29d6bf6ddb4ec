package io.parquetjdbc.benchmarks;

import io.parquetjdbc.workloads.DuckDb;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Generates page-view tables with many column types, written by pyarrow. Existing files are reused. */
record EventsData(Path dataDirectory) {
    private static final int ROW_COUNT = 5_000_000;
    private static final int FORMAT_ROW_COUNT = 2_000_000;

    private Path getSourceFile(int rowCount) throws Exception {
        Path file = dataDirectory.resolve("events-source/" + rowCount + ".parquet");
        if (!Files.exists(file)) {
            DuckDb.writeParquet(ClasspathResources.readString("events.sql").replace("$rows", "" + rowCount), file);
        }
        return file;
    }

    private BenchmarkDataset getVariant(String name, int rowCount, String options) throws Exception {
        Path directory = dataDirectory.resolve("events-" + name.replace(' ', '-'));
        if (!Files.exists(directory.resolve("events.parquet"))) {
            Pyarrow.rewriteFile(getSourceFile(rowCount), directory.resolve("events.parquet"), options);
        }
        return new BenchmarkDataset(name, directory);
    }

    BenchmarkDataset getDefaultDataset() throws Exception {
        return getVariant("pyarrow", ROW_COUNT, "{}");
    }

    BenchmarkDataset getSmallDataset() throws Exception {
        return getVariant("100 rows", 100, "{}");
    }

    /** Returns a dataset of the same rows as JSON files in each layout, and as documents in a Parquet column. */
    BenchmarkDataset getJsonDataset() throws Exception {
        Path directory = Files.createDirectories(dataDirectory.resolve("events-json"));
        if (!Files.exists(directory.resolve("documents.parquet"))) {
            try (Connection duckdb = DuckDb.connect();
                    Statement statement = duckdb.createStatement()) {
                statement.execute(ClasspathResources.readString("json-data.sql")
                        .replace("$source", DuckDb.quoteLiteral(getSourceFile(FORMAT_ROW_COUNT)))
                        .replace("$directory", directory.toString().replace("'", "''")));
            }
        }
        return new BenchmarkDataset("json", directory);
    }

    List<BenchmarkDataset> getFormatDatasets() throws Exception {
        List<BenchmarkDataset> variants = new ArrayList<>();
        for (String codec : List.of("none", "snappy", "zstd", "gzip", "lz4", "brotli")) {
            variants.add(getVariant(codec, FORMAT_ROW_COUNT, "{\"compression\": \"" + codec + "\"}"));
        }
        variants.add(getVariant("plain", FORMAT_ROW_COUNT, "{\"use_dictionary\": false}"));
        variants.add(getVariant("delta and split", FORMAT_ROW_COUNT, """
                {"use_dictionary": false, "data_page_version": "2.0", "column_encoding": {"id": "DELTA_BINARY_PACKED",
                "site": "DELTA_BINARY_PACKED", "millis": "DELTA_BINARY_PACKED", "user_id": "DELTA_BINARY_PACKED",
                "seen_at": "DELTA_BINARY_PACKED", "score": "BYTE_STREAM_SPLIT", "share": "BYTE_STREAM_SPLIT",
                "url": "DELTA_BYTE_ARRAY", "body": "DELTA_LENGTH_BYTE_ARRAY"}}"""));
        variants.add(getVariant("one row group", FORMAT_ROW_COUNT, "{\"row_group_size\": " + FORMAT_ROW_COUNT + "}"));
        variants.add(getVariant("tiny row groups", FORMAT_ROW_COUNT, "{\"row_group_size\": 500}"));
        return variants;
    }

    /** Returns a dataset with the tables {@code lake} (2,000 partitions) and {@code wide} (2,000 columns). */
    BenchmarkDataset getLakeDataset() throws Exception {
        Path directory = dataDirectory.resolve("lake");
        if (!Files.exists(directory.resolve("wide.parquet"))) {
            Pyarrow.runScript("lake.py", getSourceFile(FORMAT_ROW_COUNT).toString(), directory.toString());
        }
        return new BenchmarkDataset("pyarrow", directory);
    }
}
