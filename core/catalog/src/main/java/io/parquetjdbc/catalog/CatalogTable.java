package io.parquetjdbc.catalog;

import io.parquetjdbc.reader.scan.ParquetFileTable;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table with the merged columns of its files and partition directories.
 *
 * @param visibleColumnCount the number of columns that {@code *} expands to; the hidden columns follow
 * @param partialListing null if the table's file list is complete
 */
public record CatalogTable(
        ParquetFileTable table,
        int visibleColumnCount,
        @Nullable IncrementalFileListing partialListing) {
    public static final Field FILE_COLUMN = new Field("_file", DataType.VARCHAR, false);
    static final Field ROW_COLUMN = new Field("_row", DataType.BIGINT, false);

    public static final List<Field> HIDDEN_COLUMNS = List.of(FILE_COLUMN, ROW_COLUMN);

    /** Returns {@code fields}, followed by the hidden columns whose names they do not have. */
    public static List<Field> appendHiddenColumns(List<Field> fields) {
        return Stream.concat(
                        fields.stream(),
                        HIDDEN_COLUMNS.stream()
                                .filter(hidden -> IdentifierMatcher.findMatches(fields, Field::name, hidden.name())
                                        .isEmpty()))
                .toList();
    }

    /** Returns a table of {@code files} with their schemas merged, for a {@link TableFormat} that stores no schema. */
    public static CatalogTable ofFiles(String name, List<DataFile> files, QueryContext context) {
        return TableCache.getTable(name, files, List.of(), ReadParquetOptions.DEFAULTS, context);
    }

    /** Returns this table with all of its files, if it has only a sample of them. */
    public CatalogTable completeListing() {
        return partialListing != null
                        && partialListing.addRequiredFiles(
                                table.columns(), List.of(IncrementalFileListing.ScanConstraint.ALL))
                ? partialListing.buildTable()
                : this;
    }

    public List<Field> getVisibleColumns() {
        return table.columns().subList(0, visibleColumnCount);
    }
}
