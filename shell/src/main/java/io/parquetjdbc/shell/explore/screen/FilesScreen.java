package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.explore.query.QueryCache;
import io.parquetjdbc.shell.explore.query.QueryState;
import io.parquetjdbc.shell.explore.query.Row;
import io.parquetjdbc.shell.layout.Cell;
import io.parquetjdbc.shell.layout.GridColumn;
import io.parquetjdbc.shell.layout.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of a table. Footers are read only for the visible ones, each by its own query, so a corrupt file hides no other. */
record FilesScreen(TableReference table) implements Screen {
    private static final List<GridColumn> COLUMNS = List.of(
            GridColumn.ofText("File", 34, 0),
            GridColumn.ofNumber("Size", 1),
            GridColumn.ofGraph("", 6, 4),
            GridColumn.ofNumber("Rows", 2),
            GridColumn.ofNumber("Row groups", 3),
            GridColumn.ofNumber("Columns", 5));

    @Override
    public String getName() {
        return "Files";
    }

    @Override
    public boolean isSortable() {
        return true;
    }

    @Override
    public @Nullable Node findReplacement(QueryCache queries) {
        if (queries.request(table.getFilesQuery()) instanceof QueryState.Failed failure
                && TableReference.hasNoParquetFiles(failure)) {
            return new Node(
                    table.getDisplayName(), _ -> List.of("no Parquet files"), List.of(table.createRowsScreen()));
        }
        List<Row> files = queries.requireRows(table.getFilesQuery());
        FileReference onlyFile =
                files.size() == 1 ? new FileReference(files.getFirst().getText("file_name")) : null;
        // A directory's table can differ from its one file, by partition columns or deleted rows.
        return onlyFile != null && table.isNamedAfter(onlyFile) ? onlyFile.createNode() : null;
    }

    @Override
    public Listing createListing(View view) {
        List<Row> files = view.queries().requireRows(table.getFilesQuery());
        long maxSize =
                files.stream().mapToLong(file -> file.getLong("size")).max().orElse(0);
        return Listing.of(
                COLUMNS,
                view.sort(view.filter(files, file -> file.getText("file_name")), "size"),
                row -> createItem(view.queries(), row, maxSize));
    }

    private Item createItem(QueryCache queries, Row row, long maxSize) {
        FileReference file = new FileReference(row.getText("file_name"));
        String directory = table.getDisplayName() + "/";
        List<Cell> cells = new ArrayList<>(List.of(
                new Cell.PathText(file.path().substring(file.path().startsWith(directory) ? directory.length() : 0)),
                Cell.ofBytes(row.getLong("size")),
                Cell.ofBar(row.getLong("size"), maxSize, Style.SIZE)));
        String details = file.path();
        switch (queries.request(file.getFooterQuery())) {
            case QueryState.Succeeded(List<Row> rows) -> {
                Stream.of("num_rows", "num_row_groups", "num_columns")
                        .forEach(label -> cells.add(Cell.ofCount(rows.getFirst().getLong(label))));
                details += "\n" + rows.getFirst().getText("created_by");
            }
            case QueryState.Failed(String message, String _) -> {
                cells.add(Cell.of("unreadable", Style.ERROR));
                return new Item(cells, details, message, file::createNode);
            }
            case QueryState.Running _ -> {}
        }
        return new Item(cells, details, file::createNode);
    }
}
