package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.explore.query.Row;
import java.util.List;

/** The value range of one column in each row group. */
record ColumnRangesScreen(FileReference file, FileReference.Leaf leaf) implements Screen {
    @Override
    public String getName() {
        return "Column chunks";
    }

    @Override
    public Listing createListing(View view) {
        List<Row> chunks = file.readChunks(view.queries(), leaf);
        RangeAxis axis = new RangeAxis(chunks, leaf.sqlType());
        return Listing.of(RangeAxis.createColumns("Row group"), view.filter(chunks, RangeAxis::formatBounds), chunk -> {
                    long id = chunk.getLong("row_group_id");
                    return new Item(
                            axis.createCells(id, chunk, chunk.getLong("total_compressed_size")),
                            ChunkReference.formatStorage(chunk) + "\n" + RangeAxis.formatBounds(chunk),
                            () -> new ChunkReference(file, id, leaf).createNode("row group " + id));
                })
                .withNote(axis.formatOverlap("row group"));
    }
}
