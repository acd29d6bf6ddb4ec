package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.explore.query.QueryCache;
import io.parquetjdbc.shell.explore.query.Row;
import io.parquetjdbc.shell.layout.Theme;
import io.parquetjdbc.shell.sql.SqlQuoting;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A screen's selection, search and sort order, and the size that is available for its items.
 *
 * @param selectedIndex may exceed the listing; {@code Long.MAX_VALUE} means its last item
 * @param columnOffset the index of the first visible column of the file or table
 */
public record View(
        QueryCache queries,
        Theme theme,
        int width,
        int height,
        long selectedIndex,
        int columnOffset,
        String searchText,
        boolean isSortedBySize) {
    /** Returns the {@code elements} whose {@code searchKey} contains the search text, ignoring case. */
    <T> List<T> filter(List<T> elements, Function<T, String> searchKey) {
        String pattern = searchText.toLowerCase(Locale.ROOT);
        return pattern.isEmpty()
                ? elements
                : elements.stream()
                        .filter(element -> searchKey
                                .apply(element)
                                .toLowerCase(Locale.ROOT)
                                .contains(pattern))
                        .toList();
    }

    /** Returns {@code rows} in descending order of the column {@code sizeLabel} if the user chose that, or else unchanged. */
    List<Row> sort(List<Row> rows, String sizeLabel) {
        return isSortedBySize
                ? rows.stream()
                        .sorted(Comparator.comparingLong((Row row) -> row.getLong(sizeLabel))
                                .reversed())
                        .toList()
                : rows;
    }

    /** Returns a condition that applies the search to the SQL {@code expression}, or null if there is no search. */
    @Nullable
    String createSearchCondition(String expression) {
        return searchText.isEmpty()
                ? null
                : "contains(lower(CAST(" + expression + " AS VARCHAR)), lower(" + SqlQuoting.quoteString(searchText)
                        + "))";
    }
}
