package io.parquetjdbc.text.csv;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.text.common.TextOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The layouts of a table's non-empty files, and their merged columns. */
record CsvTableSchema(List<CsvFileLayout> layouts, List<CsvColumn> columns) {
    private static final long BYTES_PER_NAME = 64;
    private static final long BYTES_PER_FILE = 512;

    static CsvTableSchema infer(List<TextFile> files, CsvReadOptions options, QueryContext context) {
        @Nullable CsvFileLayout[] layoutsByFile = new CsvFileLayout[files.size()];
        // Files with the same column names share one list instance.
        Map<List<String>, List<String>> internedNames = new HashMap<>();
        try (MemoryReservation memory = context.reserve("hold the headers of the CSV files")) {
            ParallelTasks.forEachRead(
                    layoutsByFile.length,
                    files.stream().anyMatch(file -> file.storedFile().isRemote()),
                    context,
                    index -> {
                        CsvFileLayout layout = HeaderSniffer.detectLayout(files.get(index), options, context);
                        if (layout != null) {
                            synchronized (internedNames) {
                                layoutsByFile[index] =
                                        layout.withNames(internedNames.computeIfAbsent(layout.columnNames(), names -> {
                                            memory.add(estimateBytes(names));
                                            return names;
                                        }));
                            }
                        }
                    });
        }
        List<CsvFileLayout> layouts =
                Stream.of(layoutsByFile).filter(Objects::nonNull).toList();
        if (layouts.isEmpty() && options.names().isEmpty()) {
            throw TextOptions.createOptionError(
                    (files.size() == 1 ? files.get(0).path() + " is" : "All the files are")
                            + " empty. Set columns to read a table without rows");
        }
        return new CsvTableSchema(
                layouts,
                new TypeSniffer(options, context)
                        .inferColumns(layouts, layouts.isEmpty() ? options.names() : mergeColumnNames(layouts)));
    }

    private static long estimateBytes(List<String> names) {
        return names.stream()
                .mapToLong(name -> BYTES_PER_NAME + (long) Character.BYTES * name.length())
                .sum();
    }

    long getRetainedBytes() {
        return BYTES_PER_FILE * layouts.size()
                + layouts.stream()
                        .map(CsvFileLayout::columnNames)
                        .distinct()
                        .mapToLong(CsvTableSchema::estimateBytes)
                        .sum();
    }

    static <T> Map<String, T> createCaseInsensitiveMap() {
        return new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    }

    private static List<String> mergeColumnNames(List<CsvFileLayout> layouts) {
        CsvFileLayout first = layouts.get(0);
        List<String> names = new ArrayList<>(first.columnNames());
        Map<String, Boolean> isInFirst = createCaseInsensitiveMap();
        names.forEach(name -> isInFirst.put(name, true));
        for (CsvFileLayout other : layouts) {
            long sharedCount = other.columnNames().stream()
                    .filter(name -> isInFirst.getOrDefault(name, false))
                    .count();
            boolean canMerge = (first.hasHeader() && other.hasHeader())
                    ? 2 * sharedCount
                            >= Math.min(
                                    first.columnNames().size(),
                                    other.columnNames().size())
                    : first.columnNames().equals(other.columnNames());
            if (!canMerge) {
                throw new ParquetException(
                        ErrorCode.TYPE_MISMATCH,
                        "The files " + describeLayout(first) + " and " + describeLayout(other)
                                + " are not one table. Narrow the pattern, or set header and names");
            }
            other.columnNames().stream()
                    .filter(name -> isInFirst.putIfAbsent(name, false) == null)
                    .forEach(names::add);
        }
        if (names.size() > CsvRecordReader.MAX_COLUMNS) {
            throw ParquetException.whileReading(
                    "the files from " + first.file().path() + " on", CsvRecordReader.createTooManyColumnsError());
        }
        return names;
    }

    private static String describeLayout(CsvFileLayout layout) {
        return layout.file().path() + " ("
                + (layout.hasHeader()
                        ? TextFile.quoteValue(String.join(", ", layout.columnNames()))
                        : layout.columnNames().size() + " columns, no header")
                + ")";
    }
}
