package io.parquetjdbc.catalog.inspect;

import com.google.common.collect.Iterators;
import io.parquetjdbc.catalog.HistoryEntry;
import io.parquetjdbc.catalog.ObjectRowSource;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The table function that lists the versions of a table. */
public final class TableHistory {
    public static final String FUNCTION_NAME = "table_history";

    private static final List<Field> COLUMNS = List.of(
            new Field("version", DataType.BIGINT, false),
            new Field("timestamp", DataType.timestampTz(3), false),
            new Field("operation", DataType.VARCHAR, true),
            new Field("refs", DataType.array(DataType.VARCHAR), false),
            new Field("details", DataType.map(DataType.VARCHAR, DataType.VARCHAR), false));

    private TableHistory() {}

    /** Returns a table that calls {@code historyReader} for each scan, so that a statement that is only described reads no log. */
    public static RowSource createSource(Supplier<List<HistoryEntry>> historyReader) {
        return new ObjectRowSource(
                FUNCTION_NAME,
                COLUMNS,
                _ -> Iterators.transform(historyReader.get().iterator(), TableHistory::toRow));
    }

    private static List<@Nullable Object> toRow(HistoryEntry entry) {
        List<List<String>> details = entry.details().entrySet().stream()
                .map(detail -> Arrays.asList(detail.getKey(), detail.getValue()))
                .toList();
        return Arrays.<@Nullable Object>asList(
                entry.version(), entry.timestamp(), entry.operation(), entry.references(), details);
    }
}
