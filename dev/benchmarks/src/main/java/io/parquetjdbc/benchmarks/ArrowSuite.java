package io.parquetjdbc.benchmarks;

import io.parquetjdbc.arrow.ArrowStreams;
import io.parquetjdbc.workloads.DuckDb;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;

/** Loads every record batch of a query from {@link ArrowStreams} and from DuckDB's {@code arrowExportStream}. */
record ArrowSuite(Pattern nameFilter) {
    /** DuckDB's rows per record batch. It is slower with 2,048, and about as fast with 131,072. */
    private static final int DUCKDB_BATCH_ROWS = 16_384;

    void run(List<BenchmarkDataset> datasets) throws Exception {
        SuiteReport report = new SuiteReport("arrow");
        for (BenchmarkDataset dataset : datasets) {
            try (BufferAllocator allocator = new RootAllocator();
                    Connection parquetConnection = DriverManager.getConnection(dataset.getUrl());
                    Connection duckdb = DuckDb.connectWithViews(dataset.directory())) {
                for (Map.Entry<String, String> query :
                        ClasspathResources.readQueries("arrow.sql").entrySet()) {
                    String title = dataset.name() + "/" + query.getKey();
                    if (nameFilter.matcher(title).find()) {
                        List<BenchmarkRunner.BenchmarkTask> tasks = List.of(
                                () -> exportQuery(duckdb, query.getValue(), allocator),
                                () -> exportQuery(parquetConnection, query.getValue(), allocator));
                        report.addResult(title, BenchmarkRunner.measureMedianMillis(title, tasks));
                    }
                }
            }
        }
        report.printSummary();
    }

    /** Returns a digest for each column: its count of values and bytes, and its last value if that is a number. */
    private static double[] exportQuery(Connection connection, String sql, BufferAllocator allocator)
            throws SQLException, IOException {
        try (Statement statement = connection.createStatement();
                ArrowReader stream = openStream(statement, sql, allocator)) {
            VectorSchemaRoot root = stream.getVectorSchemaRoot();
            int columnCount = root.getFieldVectors().size();
            double[] digest = new double[2 * columnCount];
            while (stream.loadNextBatch()) {
                for (int i = 0; i < columnCount; i++) {
                    FieldVector vector = root.getVector(i);
                    digest[i] += countValuesAndBytes(vector);
                    digest[columnCount + i] =
                            vector.getObject(root.getRowCount() - 1) instanceof Number last ? last.doubleValue() : 0;
                }
            }
            return digest;
        }
    }

    private static ArrowReader openStream(Statement statement, String sql, BufferAllocator allocator)
            throws SQLException {
        ResultSet result = statement.executeQuery(sql);
        return result instanceof DuckDBResultSet duckdbResult
                ? (ArrowReader) duckdbResult.arrowExportStream(allocator, DUCKDB_BATCH_ROWS)
                : ArrowStreams.open(result, allocator);
    }

    private static long countValuesAndBytes(FieldVector vector) {
        long count = vector.getValueCount() - vector.getNullCount();
        if (vector instanceof BaseVariableWidthVector texts) {
            count += texts.sizeOfValueBuffer();
        }
        for (FieldVector child : vector.getChildrenFromFields()) {
            count += countValuesAndBytes(child);
        }
        return count;
    }
}
