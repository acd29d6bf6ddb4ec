package io.parquetjdbc.benchmarks;

import io.parquetjdbc.workloads.DuckDb;
import io.parquetjdbc.workloads.ResultComparator;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs each query once, in a JVM that has only one engine. Arguments: the engine ({@code duckdb} or {@code parquet}),
 * the data directory, the idle milliseconds after connecting and before each query, the output file, and the queries.
 */
public final class FirstRunMain {
    /** Separates the statements of one query. */
    static final String STATEMENT_SEPARATOR = "\f";

    record QueryRun(double millis, List<List<@Nullable Object>> rows) implements Serializable {}

    private FirstRunMain() {}

    public static void main(String[] arguments) throws Exception {
        List<QueryRun> runs = new ArrayList<>();
        try (Connection connection = arguments[0].equals("duckdb")
                ? DuckDb.connectWithViews(Path.of(arguments[1]))
                : DriverManager.getConnection("jdbc:parquet:" + arguments[1])) {
            ResultComparator.readRows(connection, "SELECT 1");
            Thread.sleep(Long.parseLong(arguments[2]));
            for (String query : List.of(arguments).subList(5, arguments.length)) {
                Thread.sleep(Long.parseLong(arguments[3]));
                long startNanos = System.nanoTime();
                List<List<@Nullable Object>> rows =
                        ResultComparator.readRows(connection, query.split(STATEMENT_SEPARATOR));
                double millis = (System.nanoTime() - startNanos) / 1e6;
                runs.add(new QueryRun(millis, rows));
            }
        }
        try (ObjectOutputStream output = new ObjectOutputStream(Files.newOutputStream(Path.of(arguments[4])))) {
            output.writeObject(runs.toArray(QueryRun[]::new));
        }
    }
}
