package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.sql.resolve.Scope.ScopeColumn;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Columns in order. A long list indexes their labels, so that naming each of them takes less than quadratic time. */
final class ColumnList extends AbstractList<ScopeColumn> {
    private static final int MAX_SCAN_COUNT = 32;

    private final List<ScopeColumn> columns;
    private final Map<String, List<ScopeColumn>> columnsByLabel = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private int searchCount;

    private ColumnList(List<ScopeColumn> columns) {
        this.columns = columns;
    }

    static ColumnList of(List<ScopeColumn> columns) {
        return columns instanceof ColumnList list ? list : new ColumnList(columns);
    }

    /** Like {@link IdentifierMatcher#findMatches}. The index is built once the list has been scanned often. */
    List<ScopeColumn> findMatches(String label) {
        if (columns.size() <= MAX_SCAN_COUNT || ++searchCount <= MAX_SCAN_COUNT) {
            return IdentifierMatcher.findMatches(columns, ScopeColumn::label, label);
        } else if (columnsByLabel.isEmpty()) {
            columns.forEach(column -> columnsByLabel
                    .computeIfAbsent(column.label(), _ -> new ArrayList<>())
                    .add(column));
        }
        return IdentifierMatcher.findMatches(columnsByLabel.getOrDefault(label, List.of()), ScopeColumn::label, label);
    }

    @Override
    public ScopeColumn get(int index) {
        return columns.get(index);
    }

    @Override
    public int size() {
        return columns.size();
    }
}
