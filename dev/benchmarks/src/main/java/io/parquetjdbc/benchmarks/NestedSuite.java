package io.parquetjdbc.benchmarks;

import dev.hardwood.InputFile;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.reader.RowReader;
import dev.hardwood.row.PqList;
import dev.hardwood.row.PqMap;
import dev.hardwood.row.StructAccessor;
import io.parquetjdbc.workloads.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads every value of a million rows of structs, lists of structs and maps, through each API's object model. */
final class NestedSuite {
    private NestedSuite() {}

    /** Returns the file of the table {@code customers} in {@code directory}, and writes it if it is absent. */
    static Path getCustomersFile(Path directory) throws Exception {
        Path file = directory.resolve("customers.parquet");
        if (!Files.exists(file)) {
            DuckDb.writeParquet(ClasspathResources.readString("customers.sql"), file);
        }
        return file;
    }

    static void run(Path directory) throws Exception {
        Path file = getCustomersFile(directory);
        try (Connection parquetConnection = DriverManager.getConnection("jdbc:parquet:" + directory + "?warmup=false");
                Connection duckdb = DuckDb.connectWithViews(directory)) {
            double[] millis = BenchmarkRunner.measureMedianMillis(
                    "all columns",
                    List.of(
                            () -> sumWithJdbc(duckdb),
                            () -> sumWithHardwood(file),
                            () -> sumWithJdbc(parquetConnection)));
            System.out.printf(
                    "DuckDB %.0f ms, Hardwood %.0f ms, driver %.0f ms%nnested: %.2fx DuckDB, %.2fx Hardwood%n",
                    millis[0], millis[1], millis[2], millis[0] / millis[2], millis[1] / millis[2]);
        }
    }

    private static double[] sumWithJdbc(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT * FROM customers")) {
            double[] sums = new double[rows.getMetaData().getColumnCount()];
            while (rows.next()) {
                for (int i = 0; i < sums.length; i++) {
                    sums[i] += sumJdbcValue(rows.getObject(i + 1));
                }
            }
            return sums;
        }
    }

    private static double sumJdbcValue(@Nullable Object value) throws SQLException {
        double sum = 0;
        if (value == null || value instanceof String || value instanceof Number) {
            return toNumber(value);
        } else if (value instanceof Map<?, ?> map) {
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                sum += sumJdbcValue(entry.getKey()) + sumJdbcValue(entry.getValue());
            }
        } else {
            for (Object item :
                    value instanceof Struct struct ? struct.getAttributes() : (Object[]) ((Array) value).getArray()) {
                sum += sumJdbcValue(item);
            }
        }
        return sum;
    }

    private static double[] sumWithHardwood(Path file) throws IOException {
        try (ParquetFileReader reader = ParquetFileReader.open(InputFile.of(file));
                RowReader rows = reader.rowReader()) {
            double[] sums = new double[rows.getFieldCount()];
            while (rows.hasNext()) {
                rows.next();
                for (int i = 0; i < sums.length; i++) {
                    sums[i] += sumHardwoodValue(rows.getValue(i));
                }
            }
            return sums;
        }
    }

    private static double sumHardwoodValue(@Nullable Object value) {
        double sum = 0;
        if (value == null || value instanceof String || value instanceof Number) {
            return toNumber(value);
        } else if (value instanceof PqMap map) {
            for (PqMap.Entry entry : map.getEntries()) {
                sum += sumHardwoodValue(entry.getKey()) + sumHardwoodValue(entry.getValue());
            }
        } else if (value instanceof PqList list) {
            for (int i = 0; i < list.size(); i++) {
                sum += sumHardwoodValue(list.get(i));
            }
        } else {
            StructAccessor struct = (StructAccessor) value;
            for (int i = 0; i < struct.getFieldCount(); i++) {
                sum += sumHardwoodValue(struct.getValue(i));
            }
        }
        return sum;
    }

    private static double toNumber(@Nullable Object value) {
        return switch (value) {
            case null -> 0;
            case String text -> text.length();
            default -> ((Number) value).doubleValue();
        };
    }
}
