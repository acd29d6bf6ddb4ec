package io.parquetjdbc.shell.explore.screen;

import static java.util.Objects.requireNonNullElse;

import io.parquetjdbc.shell.explore.screen.RowRange.Column;
import io.parquetjdbc.shell.layout.Cell;
import io.parquetjdbc.shell.layout.Grid;
import io.parquetjdbc.shell.layout.GridColumn;
import io.parquetjdbc.shell.layout.Quantities;
import io.parquetjdbc.shell.layout.Style;
import io.parquetjdbc.shell.sql.SqlTypeNames;
import java.util.ArrayList;
import java.util.List;

/** Rows, of which only the visible columns are read. The search applies to the first visible column. */
record RowsScreen(RowRange rows) implements Screen {
    private static final int MIN_VALUE_WIDTH = 8;
    private static final int MAX_RESERVED_WIDTH = 26;

    @Override
    public String getName() {
        return "Rows";
    }

    @Override
    public boolean hasColumnCursor() {
        return true;
    }

    @Override
    public Listing createListing(View view) {
        List<Column> allColumns = rows.readColumns(view.queries());
        int offset = Math.min(view.columnOffset(), allColumns.size() - 1);
        List<Column> columns = selectVisibleColumns(allColumns.subList(offset, allColumns.size()), view.width());
        List<GridColumn> gridColumns = new ArrayList<>(List.of(GridColumn.ofNumber("#", 0)));
        for (Column column : columns) {
            String name = column.name();
            gridColumns.add(new GridColumn(
                    name,
                    SqlTypeNames.isNumberType(column.sqlType()) ? GridColumn.Kind.NUMBER : GridColumn.Kind.TEXT,
                    MAX_RESERVED_WIDTH,
                    gridColumns.size()));
        }
        String condition = view.createSearchCondition(Column.createSelectList(columns.subList(0, 1)));
        return rows.createQuery(view.queries(), Column.createSelectList(columns), condition)
                .createListing(view, gridColumns, (index, row) -> {
                    long rowNumber = rows.getRowNumber(index, row);
                    List<Cell> cells =
                            new ArrayList<>(List.of(Cell.of(Quantities.formatCount(rowNumber), Style.MUTED)));
                    row.values().subList(0, columns.size()).forEach(value -> cells.add(Cell.ofValue(value)));
                    RecordScreen recordScreen = switch (rows) {
                        case RowRange.OfFile range ->
                            new RecordScreen(new RowRange.OfFile(range.file(), rowNumber, 1L), null, 0);
                        case RowRange.OfTable table -> new RecordScreen(table, condition, index);
                    };
                    return new Item(
                            cells,
                            requireNonNullElse(row.values().getFirst(), "NULL"),
                            () -> new Node(
                                    "row " + rowNumber,
                                    _ -> List.of(Quantities.formatCount(allColumns.size(), "column")),
                                    List.of(recordScreen)));
                })
                .withNote("Column %d of %d: %s %s"
                        .formatted(
                                offset + 1,
                                allColumns.size(),
                                columns.getFirst().name(),
                                columns.getFirst().sqlType()))
                .withMaxColumnOffset(allColumns.size() - 1);
    }

    /** Returns the first {@code columns} that can fit in {@code width}, estimated from their names, and at least one. */
    private static List<Column> selectVisibleColumns(List<Column> columns, int width) {
        int columnCount = 0;
        for (int usedWidth = 0; columnCount < columns.size(); columnCount++) {
            usedWidth += Math.clamp(columns.get(columnCount).name().length(), MIN_VALUE_WIDTH, MAX_RESERVED_WIDTH)
                    + Grid.GAP_WIDTH;
            if (usedWidth > width && columnCount > 0) {
                break;
            }
        }
        return columns.subList(0, columnCount);
    }
}
