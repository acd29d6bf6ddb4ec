package io.parquetjdbc.shell.explore.screen;

import static java.util.Objects.requireNonNullElse;

import io.parquetjdbc.shell.explore.query.QueryCache;
import io.parquetjdbc.shell.explore.screen.RowRange.Column;
import io.parquetjdbc.shell.layout.Cell;
import io.parquetjdbc.shell.layout.GridColumn;
import io.parquetjdbc.shell.layout.Style;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The row {@code rowIndex} among those of {@code rows} that pass {@code condition}, with a line for each column. */
record RecordScreen(RowRange rows, @Nullable String condition, long rowIndex) implements Screen {
    private static final int COLUMNS_PER_QUERY = 16;
    private static final List<GridColumn> COLUMNS = List.of(
            GridColumn.ofText("Column", 16, 0), GridColumn.ofText("Value", 42, 1), GridColumn.ofText("Type", 9, 2));

    @Override
    public String getName() {
        return "Values";
    }

    @Override
    public Listing createListing(View view) {
        List<Column> columns = view.filter(rows.readColumns(view.queries()), Column::name);
        return Listing.of(COLUMNS, IntStream.range(0, columns.size()).boxed().toList(), index -> {
            int start = index - index % COLUMNS_PER_QUERY;
            List<Column> queriedColumns = columns.subList(start, Math.min(columns.size(), start + COLUMNS_PER_QUERY));
            String value = view.queries()
                    .requireRows(createQuery(view.queries(), queriedColumns))
                    .getFirst()
                    .values()
                    .get(index - start);
            Column column = columns.get(index);
            String name = column.name();
            String type = column.sqlType();
            return new Item(
                    List.of(Cell.of(name), Cell.ofValue(value), Cell.of(type, Style.TYPE)),
                    requireNonNullElse(value, "NULL"),
                    () -> Node.ofText(
                            name,
                            type,
                            queries -> requireNonNullElse(
                                    queries.requireFullRows(createQuery(queries, List.of(column)))
                                            .getFirst()
                                            .values()
                                            .getFirst(),
                                    "NULL")));
        });
    }

    private String createQuery(QueryCache queries, List<Column> columns) {
        PagedQuery query = rows.createQuery(queries, Column.createSelectList(columns), condition);
        return "FROM (" + query.blockQueryFactory().apply(rowIndex) + ") LIMIT 1";
    }
}
