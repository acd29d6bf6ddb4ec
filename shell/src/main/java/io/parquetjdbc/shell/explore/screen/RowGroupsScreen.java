package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.explore.query.Row;
import io.parquetjdbc.shell.layout.Cell;
import io.parquetjdbc.shell.layout.Grid;
import io.parquetjdbc.shell.layout.GridColumn;
import io.parquetjdbc.shell.layout.Quantities;
import java.util.ArrayList;
import java.util.List;

/** The row groups of a file, with the value ranges of as many columns as fit. The search selects the columns. */
record RowGroupsScreen(FileReference file) implements Screen {
    private static final int FIXED_COLUMNS_WIDTH = 26;
    private static final int RANGE_WIDTH = 10;

    @Override
    public String getName() {
        return "Row groups";
    }

    @Override
    public boolean isSortable() {
        return true;
    }

    @Override
    public Listing createListing(View view) {
        List<Row> rowGroups = file.readRowGroups(view.queries());
        List<FileReference.Leaf> leaves = view.filter(file.readLeaves(view.queries()), FileReference.Leaf::path);
        int rangeCount = Math.max(1, (view.width() - FIXED_COLUMNS_WIDTH) / (RANGE_WIDTH + Grid.GAP_WIDTH));
        int offset = Math.min(view.columnOffset(), Math.max(0, leaves.size() - rangeCount));
        List<FileReference.Leaf> visibleLeaves = leaves.subList(offset, Math.min(leaves.size(), offset + rangeCount));

        List<GridColumn> columns = new ArrayList<>(
                List.of(GridColumn.ofNumber("#", 0), GridColumn.ofNumber("Rows", 2), GridColumn.ofNumber("Size", 3)));
        List<List<Cell>> rangeCells = new ArrayList<>();
        for (FileReference.Leaf leaf : visibleLeaves) {
            columns.add(GridColumn.ofGraph(leaf.path(), RANGE_WIDTH, 1));
            List<Row> chunks = file.readChunks(view.queries(), leaf);
            rangeCells.add(chunks.stream()
                    .map(new RangeAxis(chunks, leaf.sqlType())::createCell)
                    .toList());
        }
        return Listing.of(
                        columns,
                        view.sort(rowGroups, "total_compressed_size"),
                        rowGroup -> createItem(rowGroup, rangeCells))
                .withNote(
                        leaves.isEmpty()
                                ? "No column matches"
                                : "Value ranges of columns %d to %d of %d"
                                        .formatted(offset + 1, offset + visibleLeaves.size(), leaves.size()))
                .withMaxColumnOffset(leaves.size() - rangeCount);
    }

    private Item createItem(Row rowGroup, List<List<Cell>> rangeCells) {
        int id = (int) rowGroup.getLong("row_group_id");
        long size = rowGroup.getLong("total_compressed_size");
        long uncompressedSize = rowGroup.getLong("total_uncompressed_size");
        List<Cell> cells = new ArrayList<>(
                List.of(Cell.ofCount(id), Cell.ofCount(rowGroup.getLong("num_rows")), Cell.ofBytes(size)));
        rangeCells.forEach(columnCells -> cells.add(columnCells.get(id)));
        return new Item(
                cells,
                "Row group %d starts at row %s\n%s uncompressed, ratio %s"
                        .formatted(
                                id,
                                Quantities.formatCount(rowGroup.getLong("first_row")),
                                Quantities.formatBytes(uncompressedSize),
                                Quantities.formatRatio(uncompressedSize, size)),
                () -> file.createRowGroupNode(rowGroup));
    }
}
