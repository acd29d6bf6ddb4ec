package io.parquetjdbc.shell.explore.screen;

import static java.util.Objects.requireNonNullElse;

import io.parquetjdbc.shell.explore.query.Row;
import io.parquetjdbc.shell.layout.Cell;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A line of a listing.
 *
 * @param details the text that is shown below the listing while the item is selected
 * @param errorMessage the reason why a part of the item could not be read, which is shown instead of {@code details}
 * @param childFactory creates the node that the item opens
 */
public record Item(
        List<Cell> cells,
        String details,
        @Nullable String errorMessage,
        @Nullable Supplier<Node> childFactory) {
    Item(List<Cell> cells, String details, @Nullable Supplier<Node> childFactory) {
        this(cells, details, null, childFactory);
    }

    /** Returns an item that opens a list of all columns of {@code row}. */
    static Item ofMetadata(List<Cell> cells, String title, String details, Row row) {
        return new Item(
                cells,
                details,
                () -> Node.ofText(
                        title,
                        details,
                        _ -> row.labels().stream()
                                .map(label ->
                                        "%-20s%s".formatted(label, requireNonNullElse(row.findText(label), "NULL")))
                                .collect(Collectors.joining("\n"))));
    }
}
