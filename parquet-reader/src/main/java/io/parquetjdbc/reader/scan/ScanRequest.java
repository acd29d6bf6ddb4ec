package io.parquetjdbc.reader.scan;

import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.table.ResidualFilter;
import io.parquetjdbc.type.DataType;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The columns and filters of a scan. Filters refer to the table's columns by index.
 *
 * @param columns the indexes of the output columns, or {@link #ROW_ID}
 * @param residuals further filters, applied in order to the rows that passed {@code filter}
 * @param pruningHint a filter that is used only for pruning; rows that fail it may still be returned
 * @param dynamicFilter a filter that may become more selective during the scan; rows that fail it may still be returned
 */
public record ScanRequest(
        ParquetFileTable table,
        List<Integer> columns,
        ScanFilter filter,
        List<ResidualFilter> residuals,
        ScanFilter pruningHint,
        Supplier<ScanFilter.@Nullable In> dynamicFilter) {

    /** The index of a BIGINT pseudo-column that identifies a row and ascends in table order. */
    public static final int ROW_ID = -1;

    /** The low bits of a row id, which contain the row's position in its file. The high bits contain the file index. */
    static final int ROW_POSITION_BITS = 40;

    /** The number of file indexes that fit in a row id. */
    public static final int MAX_FILES = 1 << (Long.SIZE - 1 - ROW_POSITION_BITS);

    public ScanRequest(
            ParquetFileTable table, List<Integer> columns, ScanFilter filter, List<ResidualFilter> residuals) {
        this(table, columns, filter, residuals, ScanFilter.acceptAll(), () -> null);
    }

    public DataType getColumnType(int columnIndex) {
        return columnIndex == ROW_ID
                ? DataType.BIGINT
                : table.columns().get(columnIndex).type();
    }

    /** Returns the indexes of all columns that the scan may have to decode. */
    List<Integer> getUsedColumns() {
        Set<Integer> used = new LinkedHashSet<>(columns);
        filter.streamLeaves().forEach(inFilter -> used.add(inFilter.column()));
        pruningHint.streamLeaves().forEach(inFilter -> used.add(inFilter.column()));
        residuals.forEach(residual -> used.addAll(residual.columns()));
        return List.copyOf(used);
    }
}
