package io.parquetjdbc.catalog.inspect;

import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.format.RowGroup;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The column chunks that a metadata function reads. A null component does not restrict them.
 *
 * @param column the path of a leaf column, or of a group of them
 */
public record ChunkSelection(
        @Nullable String column,
        @Nullable Long rowGroupId,
        @Nullable Long columnId) {
    private static final String ROW_GROUP_ID = "row_group_id";
    private static final String COLUMN_ID = "column_id";

    /** Creates the selection of a call to {@code functionName} with the named arguments {@code options}. */
    public static ChunkSelection parse(String functionName, @Nullable String column, Map<String, Object> options) {
        options.forEach((name, value) -> {
            if (!name.equals(ROW_GROUP_ID) && !name.equals(COLUMN_ID)) {
                throw new ParquetException(
                        ErrorCode.INVALID_ARGUMENT,
                        functionName + " has no option " + name + "; its options are row_group_id and column_id");
            } else if (!value.toString().matches("\\d{1,18}")) {
                throw new ParquetException(
                        ErrorCode.INVALID_ARGUMENT, name + " must be a non-negative integer, but is " + value);
            }
        });
        return new ChunkSelection(column, parseId(options.get(ROW_GROUP_ID)), parseId(options.get(COLUMN_ID)));
    }

    private static @Nullable Long parseId(@Nullable Object value) {
        return value == null ? null : Long.valueOf(value.toString());
    }

    List<RowGroup> selectRowGroups(List<RowGroup> rowGroups) {
        return rowGroups.stream()
                .filter(rowGroup -> rowGroupId == null || rowGroup.getIndex() == rowGroupId)
                .toList();
    }

    /** Throws UNKNOWN_COLUMN if {@code column} matches none of the {@code leaves} of the file {@code fileName}. */
    List<ColumnDescriptor> selectLeaves(List<ColumnDescriptor> leaves, String fileName) {
        List<ColumnDescriptor> namedLeaves = leaves.stream()
                .filter(leaf -> column == null
                        || (leaf.path() + ".").regionMatches(true, 0, column + ".", 0, column.length() + 1))
                .toList();
        if (column != null && namedLeaves.isEmpty()) {
            List<String> paths = leaves.stream().map(ColumnDescriptor::path).toList();
            throw new ParquetException(
                    ErrorCode.UNKNOWN_COLUMN,
                    fileName + " has no column " + column + IdentifierMatcher.formatSuggestion(column, paths));
        }
        return namedLeaves.stream()
                .filter(leaf -> columnId == null || leaf.index() == columnId)
                .toList();
    }
}
