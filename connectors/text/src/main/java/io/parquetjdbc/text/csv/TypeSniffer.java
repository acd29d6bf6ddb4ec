package io.parquetjdbc.text.csv;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.text.common.TemporalFormat;
import io.parquetjdbc.text.common.TextOptions;
import io.parquetjdbc.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Determines column types from the options and from the first rows of each file. */
final class TypeSniffer {
    private static final int MIN_ROWS_PER_FILE = 100;
    /** The average row length above which a file's sample ends early. */
    private static final long MAX_CHARS_PER_ROW = 1000;

    private static final long READ_AHEAD_BYTES = 2 << 20;

    private final CsvReadOptions options;
    private final QueryContext context;
    private Supplier<ColumnTypeSniffer.LineLocation> currentLocation = () -> {
        throw new IllegalStateException();
    };

    TypeSniffer(CsvReadOptions options, QueryContext context) {
        this.options = options;
        this.context = context;
    }

    List<CsvColumn> inferColumns(List<CsvFileLayout> layouts, List<String> names) {
        options.notNullColumns().forEach(name -> requireColumn("force_not_null", name, names));
        Map<String, DataType> declaredTypes = getDeclaredTypes(names);
        List<TemporalFormat> temporalFormats = TemporalFormat.createCandidates(options.timeFormats());
        Map<String, ColumnTypeSniffer> sniffers = CsvTableSchema.createCaseInsensitiveMap();
        for (String name : names) {
            DataType type = declaredTypes.getOrDefault(name, options.isAllVarchar() ? DataType.VARCHAR : null);
            sniffers.put(
                    name, new ColumnTypeSniffer(name, type, options, temporalFormats, () -> currentLocation.get()));
        }
        if (sniffers.values().stream().anyMatch(ColumnTypeSniffer::needsValues)) {
            layouts.forEach(layout -> sampleFile(layout, sniffers, layouts.size()));
        }
        Set<Object> conventions = sniffers.values().stream()
                .flatMap(ColumnTypeSniffer::getFormatConventions)
                .collect(Collectors.toSet());
        return names.stream()
                .map(name -> requireNonNull(sniffers.get(name)).resolveColumn(conventions))
                .toList();
    }

    private Map<String, DataType> getDeclaredTypes(List<String> names) {
        Map<String, DataType> types = CsvTableSchema.createCaseInsensitiveMap();
        List<DataType> positionalTypes = options.typesByPosition();
        if (positionalTypes.size() > names.size()) {
            throw TextOptions.createOptionError("The option types lists " + positionalTypes.size()
                    + " types, but the columns are " + String.join(", ", names));
        }
        for (int i = 0; i < positionalTypes.size(); i++) {
            types.put(names.get(i), positionalTypes.get(i));
        }
        options.typesByName().forEach((name, type) -> {
            requireColumn("types", name, names);
            types.put(name, type);
        });
        return types;
    }

    private static void requireColumn(String optionName, String name, List<String> names) {
        if (names.stream().noneMatch(name::equalsIgnoreCase)) {
            throw new ParquetException(
                    ErrorCode.UNKNOWN_COLUMN,
                    "The option " + optionName + " names " + name + ", but the columns are "
                            + String.join(", ", names));
        }
    }

    private void sampleFile(CsvFileLayout layout, Map<String, ColumnTypeSniffer> sniffers, int fileCount) {
        long maxRowCount =
                Math.max(options.sampleRowCount() / fileCount, Math.min(options.sampleRowCount(), MIN_ROWS_PER_FILE));
        long charCount = 0;
        List<ColumnTypeSniffer> columnSniffers = layout.columnNames().stream()
                .map(name -> requireNonNull(sniffers.get(name)))
                .toList();
        // The shifted values of a rejected row must not influence the types.
        List<DeferredSink> deferredSinks = layout.dialect().ignoresErrors()
                ? columnSniffers.stream()
                        .map(sniffer -> new DeferredSink(sniffer, options.getNullMarkers(sniffer.getName())))
                        .toList()
                : List.of();
        @Nullable
        FieldSink[] sinks = (deferredSinks.isEmpty() ? columnSniffers : deferredSinks).toArray(FieldSink[]::new);
        try (CsvRowReader rowReader = new CsvRowReader(layout, options, sinks, false, context)) {
            rowReader.rejectChangedHeaders(options.header() == null);
            currentLocation = () -> new ColumnTypeSniffer.LineLocation(layout, rowReader.getLineNumber());
            rowReader.open(
                    0, layout.file().storedFile().size(), maxRowCount > MIN_ROWS_PER_FILE ? READ_AHEAD_BYTES : 0);
            for (long row = 0;
                    row < maxRowCount
                            && (row < MIN_ROWS_PER_FILE || charCount / MAX_CHARS_PER_ROW < maxRowCount)
                            && rowReader.readRow(0);
                    row++) {
                deferredSinks.forEach(DeferredSink::flushValue);
                charCount += rowReader.getRecordLength();
            }
        }
    }
}
