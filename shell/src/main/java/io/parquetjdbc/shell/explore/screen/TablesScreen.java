package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.explore.query.QueryCache;
import io.parquetjdbc.shell.explore.query.QueryState;
import io.parquetjdbc.shell.explore.query.Row;
import io.parquetjdbc.shell.layout.Cell;
import io.parquetjdbc.shell.layout.GridColumn;
import io.parquetjdbc.shell.layout.Quantities;
import io.parquetjdbc.shell.layout.Style;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tables of the location. Directories are listed only for the visible ones. */
record TablesScreen() implements Screen {
    private static final String QUERY =
            "SELECT table_schema, table_name FROM information_schema.tables WHERE table_schema <> 'information_schema' ORDER BY table_schema <> 'main', 1, 2";
    private static final List<GridColumn> COLUMNS = List.of(
            GridColumn.ofText("Table", 16, 0),
            GridColumn.ofNumber("Files", 2),
            GridColumn.ofNumber("Size", 1),
            GridColumn.ofGraph("", 8, 3));

    static List<String> readSummary(QueryCache queries) {
        return List.of(Quantities.formatCount(queries.requireRows(QUERY).size(), "table"));
    }

    private static List<TableReference> readTables(QueryCache queries) {
        return queries.requireRows(QUERY).stream()
                .map(row -> new TableReference(row.getText("table_schema"), row.getText("table_name")))
                .toList();
    }

    @Override
    public String getName() {
        return "Tables";
    }

    @Override
    public @Nullable Node findReplacement(QueryCache queries) {
        List<TableReference> tables = readTables(queries);
        return tables.size() == 1 ? tables.getFirst().createNode() : null;
    }

    @Override
    public Listing createListing(View view) {
        List<TableReference> tables = view.filter(readTables(view.queries()), TableReference::getDisplayName);
        long maxSize = tables.stream()
                .map(TableReference::getSizeQuery)
                .mapToLong(query -> view.queries().findState(query) instanceof QueryState.Succeeded(List<Row> rows)
                        ? rows.getFirst().getLong("size")
                        : 0)
                .max()
                .orElse(0);
        return Listing.of(
                COLUMNS, tables, table -> createItem(table, view.queries().request(table.getSizeQuery()), maxSize));
    }

    private static Item createItem(TableReference table, QueryState sizeState, long maxSize) {
        Cell name = Cell.of(table.getDisplayName());
        return switch (sizeState) {
            case QueryState.Succeeded(List<Row> rows) -> {
                long size = rows.getFirst().getLong("size");
                yield new Item(
                        List.of(
                                name,
                                Cell.ofCount(rows.getFirst().getLong("file_count")),
                                Cell.ofBytes(size),
                                Cell.ofBar(size, maxSize, Style.SIZE)),
                        table.getDisplayName() + ": " + Quantities.formatCount(size, "byte"),
                        table::createNode);
            }
            case QueryState.Failed failure
            when TableReference.hasNoParquetFiles(failure) ->
                new Item(
                        List.of(name, Cell.EMPTY, Cell.EMPTY, Cell.of("not Parquet", Style.MUTED)),
                        table.getDisplayName() + " has no Parquet files, so only its rows can be shown",
                        table::createNode);
            case QueryState.Failed(String message, String _) ->
                new Item(
                        List.of(name, Cell.EMPTY, Cell.EMPTY, Cell.of("unreadable", Style.ERROR)),
                        "",
                        message,
                        table::createNode);
            case QueryState.Running _ -> new Item(List.of(name), "", table::createNode);
        };
    }
}
