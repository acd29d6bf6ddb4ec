package io.parquetjdbc.shell.explore;

import io.parquetjdbc.shell.explore.screen.Listing;
import io.parquetjdbc.shell.explore.screen.Node;
import io.parquetjdbc.shell.explore.screen.Screen;
import io.parquetjdbc.shell.layout.Grid;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The selection, scroll position and search of one screen. */
final class TabState {
    final Screen screen;
    /** May exceed the listing until the next frame clamps it. {@code Long.MAX_VALUE} selects the last item. */
    long selectedIndex;

    long firstVisibleIndex;
    int columnOffset;
    String searchText = "";
    boolean isSortedBySize;

    // The following fields describe the latest frame.
    int maxColumnOffset;
    int visibleItemCount = 1;

    @Nullable
    Supplier<Node> childFactory;

    @Nullable
    Grid grid;

    TabState(Screen screen) {
        this.screen = screen;
    }

    void moveSelection(long distance) {
        if (selectedIndex != Long.MAX_VALUE) {
            selectedIndex = Math.max(0, selectedIndex + distance);
        }
    }

    void scrollPage(int direction) {
        moveSelection((long) direction * visibleItemCount);
        firstVisibleIndex = Math.max(0, firstVisibleIndex + (long) direction * visibleItemCount);
    }

    void moveColumns(int distance) {
        columnOffset = Math.clamp(columnOffset + distance, 0, Math.max(columnOffset, maxColumnOffset));
    }

    void setSearchText(String text) {
        searchText = text;
        selectedIndex = 0;
    }

    /** Moves the selection into {@code listing}, and scrolls so that it is among {@code height} visible items. */
    void clampTo(Listing listing, int height) {
        visibleItemCount = height;
        maxColumnOffset = listing.maxColumnOffset();
        columnOffset = Math.min(columnOffset, maxColumnOffset);
        selectedIndex = Math.clamp(selectedIndex, 0, Math.max(0, listing.itemCount() - 1));
        firstVisibleIndex = Math.clamp(firstVisibleIndex, selectedIndex - height + 1, selectedIndex);
        firstVisibleIndex = Math.clamp(firstVisibleIndex, 0, Math.max(0, listing.itemCount() - height));
    }
}
