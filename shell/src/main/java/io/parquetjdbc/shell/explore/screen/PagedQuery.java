package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.explore.query.QueryCache;
import io.parquetjdbc.shell.explore.query.QueryState;
import io.parquetjdbc.shell.explore.query.Row;
import io.parquetjdbc.shell.layout.GridColumn;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A result of any size, which is read in blocks around the selection.
 *
 * @param blockQueryFactory returns the query for {@link #BLOCK_ROWS} rows from a given offset
 * @param isCountCheap whether to run {@code countQuery} before the user reaches the end
 */
record PagedQuery(LongFunction<String> blockQueryFactory, String countQuery, boolean isCountCheap) {
    static final int BLOCK_ROWS = 64;

    interface ItemFactory {
        Item createItem(long index, Row row);
    }

    /** Returns the blocks of {@code SELECT selectList FROM source}, by LIMIT and OFFSET. */
    static PagedQuery of(String selectList, String source, boolean isCountCheap) {
        return new PagedQuery(
                offset -> "SELECT " + selectList + " FROM " + source + " LIMIT " + BLOCK_ROWS + " OFFSET " + offset,
                "SELECT count(*) AS row_count FROM " + source,
                isCountCheap);
    }

    static String filterSource(String source, @Nullable String condition) {
        return condition == null ? source : source + " WHERE " + condition;
    }

    /** Returns the block that contains the row {@code index}. */
    List<Row> readBlock(QueryCache queries, long index) {
        return queries.requireRows(blockQueryFactory.apply(index - index % BLOCK_ROWS));
    }

    Listing createListing(View view, List<GridColumn> columns, ItemFactory itemFactory) {
        QueryCache queries = view.queries();
        LongFunction<Item> items = index -> {
            List<Row> block = readBlock(queries, index);
            int indexInBlock = (int) (index % BLOCK_ROWS);
            return indexInBlock < block.size()
                    ? itemFactory.createItem(index, block.get(indexInBlock))
                    : new Item(List.of(), "", "The data has changed. Press R to read it again.", null);
        };
        if (!isCountCheap
                && view.selectedIndex() != Long.MAX_VALUE
                && !(queries.findState(countQuery) instanceof QueryState.Succeeded)) {
            long blockOffset = view.selectedIndex() - view.selectedIndex() % BLOCK_ROWS;
            int blockSize = readBlock(queries, blockOffset).size();
            // Continue to the block of the last line that can be visible.
            while (blockSize == BLOCK_ROWS && blockOffset + BLOCK_ROWS <= view.selectedIndex() + view.height()) {
                blockOffset += BLOCK_ROWS;
                blockSize = readBlock(queries, blockOffset).size();
            }
            if (blockSize > 0 || blockOffset == 0 || blockOffset > view.selectedIndex()) {
                return new Listing(columns, blockOffset + blockSize, blockSize < BLOCK_ROWS, items, "", 0);
            }
        }
        return new Listing(
                columns, queries.requireRows(countQuery).getFirst().getLong("row_count"), true, items, "", 0);
    }
}
