package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.layout.GridColumn;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;

/**
 * The content of a screen. Items are created on demand, so only the visible ones cause queries.
 *
 * @param isCountExact false if more than {@code itemCount} items may exist
 * @param note the text that describes the whole listing, or the reason why it is empty
 * @param maxColumnOffset the greatest {@link View#columnOffset}
 */
public record Listing(
        List<GridColumn> columns,
        long itemCount,
        boolean isCountExact,
        LongFunction<Item> itemFactory,
        String note,
        int maxColumnOffset) {
    static <T> Listing of(List<GridColumn> columns, List<T> elements, Function<T, Item> itemFactory) {
        return new Listing(
                columns, elements.size(), true, index -> itemFactory.apply(elements.get((int) index)), "", 0);
    }

    /** Returns a listing without items, which shows {@code reason}. */
    static Listing ofMessage(String reason) {
        return of(List.of(), List.<Item>of(), Function.identity()).withNote(reason);
    }

    Listing withNote(String newNote) {
        return new Listing(columns, itemCount, isCountExact, itemFactory, newNote, maxColumnOffset);
    }

    Listing withMaxColumnOffset(int offset) {
        return new Listing(columns, itemCount, isCountExact, itemFactory, note, Math.max(0, offset));
    }
}
