package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.explore.query.QueryCache;
import org.jspecify.annotations.Nullable;

/** One tab of a {@link Node}. */
public interface Screen {
    String getName();

    /** Returns the listing for {@code view}. It and the listing's items may throw {@link ResultUnavailableException}. */
    Listing createListing(View view);

    /** Whether the screen honors {@link View#isSortedBySize}. */
    default boolean isSortable() {
        return false;
    }

    /** Whether the left and right arrows change {@link View#columnOffset} instead of closing and opening nodes. */
    default boolean hasColumnCursor() {
        return false;
    }

    /** Returns the node to show instead of this screen's node, because it is the only choice, or null. */
    default @Nullable Node findReplacement(QueryCache queries) {
        return null;
    }
}
