package io.parquetjdbc.session.temporary;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An immutable set of temporary tables, by case-insensitive name. It holds a reference to each. */
final class TemporaryCatalog extends ReferenceCounted {
    private final SortedMap<String, TemporaryTable> tablesByName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    @Nullable
    TemporaryTable findTable(String name) {
        return tablesByName.get(name);
    }

    List<TemporaryTable> listTables() {
        return List.copyOf(tablesByName.values());
    }

    /** Returns a catalog in which {@code name} is {@code table}, or is undefined if that is null. */
    TemporaryCatalog withTable(String name, @Nullable TemporaryTable table) {
        TemporaryCatalog result = new TemporaryCatalog();
        result.tablesByName.putAll(tablesByName);
        result.tablesByName.compute(name, (_, _) -> table);
        retainAll(result.listTables());
        return result;
    }

    @Override
    void free() {
        tablesByName.values().forEach(TemporaryTable::release);
    }
}
