package io.parquetjdbc.shell.explore.screen;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.shell.explore.query.QueryCache;
import io.parquetjdbc.shell.explore.query.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rows of a table, or consecutive rows of a file. */
sealed interface RowRange {
    /** {@code position} starts at 1. */
    record Column(int position, String name, String sqlType) {
        /** Refers to {@code columns} by position, since a name in a file can be empty or ambiguous. */
        static String createSelectList(List<Column> columns) {
            return columns.stream().map(column -> "#" + column.position).collect(Collectors.joining(", "));
        }
    }

    /** Returns the number of {@code row}, which is at {@code index} in the result of {@link #createQuery}. */
    long getRowNumber(long index, Row row);

    /** Returns the FROM item that has the rows. */
    String getSource();

    /** Returns the query for {@code selectList} of the rows that pass {@code condition}, if there is one. */
    PagedQuery createQuery(QueryCache queries, String selectList, @Nullable String condition);

    default List<Column> readColumns(QueryCache queries) {
        List<Column> columns = new ArrayList<>();
        for (Row row : queries.requireRows(
                "SELECT column_name, column_type FROM (DESCRIBE SELECT * FROM " + getSource() + ")")) {
            columns.add(new Column(columns.size() + 1, row.getText("column_name"), row.getText("column_type")));
        }
        return columns;
    }

    record OfTable(String quotedName) implements RowRange {
        @Override
        public long getRowNumber(long index, Row row) {
            return index;
        }

        @Override
        public String getSource() {
            return quotedName;
        }

        @Override
        public PagedQuery createQuery(QueryCache queries, String selectList, @Nullable String condition) {
            return PagedQuery.of(selectList, PagedQuery.filterSource(quotedName, condition), false);
        }
    }

    /** {@code rowCount} is null for all rows of the file. */
    record OfFile(
            FileReference file, long firstRow, @Nullable Long rowCount) implements RowRange {
        /** The position in the file follows the selected columns. */
        @Override
        public long getRowNumber(long index, Row row) {
            return Long.parseLong(requireNonNull(row.values().getLast()));
        }

        @Override
        public String getSource() {
            return file.createCall("read_parquet", "hive_partitioning = false");
        }

        @Override
        public PagedQuery createQuery(QueryCache queries, String selectList, @Nullable String condition) {
            long count = rowCount != null ? rowCount : file.readFooter(queries).getLong("num_rows");
            boolean hasRowColumn = readColumns(queries).stream()
                    .anyMatch(column -> column.name().equalsIgnoreCase("_row"));
            String position = hasRowColumn ? "file_row_number" : "_row";
            String numberedSelectList = selectList + ", " + position;
            String call =
                    file.createCall("read_parquet", "hive_partitioning = false", "file_row_number = " + hasRowColumn);
            // Unlike OFFSET, a range of positions skips row groups and pages.
            String range = call + " WHERE " + position + " < " + (firstRow + count) + " AND " + position + " >= ";
            if (condition != null) {
                return PagedQuery.of(numberedSelectList, range + firstRow + " AND " + condition, false);
            }
            return new PagedQuery(
                    offset -> "SELECT " + numberedSelectList + " FROM " + range + (firstRow + offset) + " AND "
                            + position + " < " + (firstRow + offset + PagedQuery.BLOCK_ROWS),
                    "SELECT " + count + " AS row_count",
                    true);
        }
    }
}
