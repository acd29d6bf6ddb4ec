package io.parquetjdbc.text.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.parquetjdbc.buffer.OrderedBatchStream;
import io.parquetjdbc.catalog.DataFile;
import io.parquetjdbc.catalog.FileFormat;
import io.parquetjdbc.catalog.RejectedRows;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.LocalStorage;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.text.common.ConstantColumns;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.ValueFormatter;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Creates files in a temporary directory, and reads their tables as strings. */
abstract class CsvFixture {
    static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

    @TempDir
    Path tempDirectory;

    private int fileCount;

    static QueryContext createContext(int threadCount) {
        return new QueryContext(ExecutionConfig.defaults().withThreads(threadCount), new CancellationToken(null));
    }

    TextFile createFile(String name, byte[] bytes) {
        try {
            Path path = Files.createDirectory(tempDirectory.resolve("directory" + fileCount++))
                    .resolve(name);
            return new TextFile((StoredFile) LocalStorage.entry(Files.write(path, bytes)), name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    TextFile createFile(String name, String text) {
        return createFile(name, text.getBytes(UTF_8));
    }

    static Map<String, Object> createOptions(Object... pairs) {
        Map<String, Object> options = new LinkedHashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            options.put((String) pairs[i], pairs[i + 1]);
        }
        return options;
    }

    static CsvTable openTable(List<TextFile> files, Object... options) {
        return openTable(new RejectedRows(), files, options);
    }

    static CsvTable openTable(RejectedRows rejectedRows, List<TextFile> files, Object... options) {
        try (QueryContext context = createContext(2)) {
            CsvTable table = CsvTable.open(files, createOptions(options), ZONE, rejectedRows, context);
            List<DataFile> dataFiles = files.stream()
                    .map(file -> new DataFile(file.storedFile(), file.path(), List.of()))
                    .toList();
            FileFormat.ReadRequest request = new FileFormat.ReadRequest(
                    dataFiles, createOptions(options), ZONE, _ -> DataType.VARCHAR, rejectedRows);
            return table.withConstantColumns(ConstantColumns.create(request, table.getColumns()));
        }
    }

    static List<Integer> getAllColumnIndexes(CsvTable table) {
        return IntStream.range(0, table.getColumns().size()).boxed().toList();
    }

    static List<List<Object>> readRows(CsvTable table, List<Integer> columns, long splitBytes) {
        return readRows(table.getColumns(), columns, context -> table.createScan(columns, splitBytes, context));
    }

    static List<List<Object>> readRows(
            List<Field> fields, List<Integer> columns, Function<QueryContext, BatchSource> scanFactory) {
        List<List<Object>> rows = new ArrayList<>();
        try (QueryContext context = createContext(3);
                BatchStream stream = new OrderedBatchStream(scanFactory.apply(context), context)) {
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    List<Object> values = new ArrayList<>();
                    for (int i = 0; i < columns.size(); i++) {
                        values.add(Values.get(fields.get(columns.get(i)).type(), batch.column(i), row));
                    }
                    rows.add(values);
                }
            }
        }
        return rows;
    }

    /** Returns a line of column names and types, followed by one line per row. */
    static List<String> readTable(List<TextFile> files, Object... options) {
        CsvTable table = openTable(files, options);
        List<Field> columns = table.getColumns();
        List<String> lines = new ArrayList<>();
        lines.add(columns.stream()
                .map(column -> column.name() + " " + column.type())
                .collect(Collectors.joining("|")));
        for (List<Object> row : readRows(table, getAllColumnIndexes(table), 1 << 20)) {
            lines.add(IntStream.range(0, row.size())
                    .mapToObj(i -> row.get(i) == null
                            ? "NULL"
                            : ValueFormatter.format(columns.get(i).type(), row.get(i), ZoneOffset.UTC))
                    .collect(Collectors.joining("|")));
        }
        return lines;
    }

    List<String> readTable(String text, Object... options) {
        return readTable(List.of(createFile("f.csv", text)), options);
    }

    /** Reads the pipe-separated {@code values} as a column named v. A second column prevents empty rows. */
    String readColumn(String values, Object... options) {
        String text = Stream.of(values.split("\\|", -1))
                .map(value -> "x\t" + value + "\n")
                .collect(Collectors.joining("", "k\tv\n", ""));
        return readTable(
                        text,
                        Stream.concat(Stream.of("header", true), Stream.of(options))
                                .toArray())
                .stream()
                .map(line -> line.replaceFirst("^k VARCHAR\\|v |^x\\|", ""))
                .collect(Collectors.joining("|"));
    }

    static void assertFails(Runnable action, ErrorCode code, String... expectedFragments) {
        assertThatThrownBy(action::run)
                .isInstanceOfSatisfying(
                        ParquetException.class,
                        failure -> assertThat(failure.code())
                                .as(failure.getMessage())
                                .isEqualTo(code))
                .hasMessageContainingAll(expectedFragments);
    }
}
