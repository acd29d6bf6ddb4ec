package io.parquetjdbc.session;

import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.sql.parse.ParsedStatement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** The views of one connection. Each shadows a table of the same schema and name. Thread-safe. */
public final class ViewRegistry {
    private final Map<TableName, ParsedStatement.CreateView> viewsByName =
            new ConcurrentSkipListMap<>(ViewRegistry::compareNames);

    private static int compareNames(TableName left, TableName right) {
        int order = left.getSchema().compareToIgnoreCase(right.getSchema());
        return order != 0 ? order : left.getAlias().compareToIgnoreCase(right.getAlias());
    }

    public List<String> getNames() {
        return getViews().stream().map(view -> view.name().getAlias()).toList();
    }

    List<ParsedStatement.CreateView> getViews() {
        return List.copyOf(viewsByName.values());
    }

    /** Returns the view {@code name}, or null. An unqualified name is in the default schema, or else in one of {@code searchPath}. */
    ParsedStatement.@Nullable CreateView findView(TableName name, List<String> searchPath) {
        if (name.isPath() || viewsByName.isEmpty()) {
            return null;
        }
        ParsedStatement.CreateView view = viewsByName.get(name);
        for (int i = 0; view == null && name.parts().size() == 1 && i < searchPath.size(); i++) {
            view = viewsByName.get(new TableName(List.of(searchPath.get(i), name.getAlias()), false));
        }
        return view;
    }

    /** Returns the names of the views in {@code schema} and in the schemas below it. */
    List<TableName> listViewsWithin(TableName schema) {
        String prefix = String.join("/", schema.parts()) + "/";
        return viewsByName.keySet().stream()
                .filter(name -> (name.getSchema() + "/").regionMatches(true, 0, prefix, 0, prefix.length()))
                .toList();
    }

    /**
     * Returns an action that restores the current definition of {@code name}, or removes the view if it is now
     * undefined.
     */
    Runnable createRestoreAction(TableName name) {
        ParsedStatement.CreateView savedView = viewsByName.get(name);
        return () -> viewsByName.compute(name, (_, _) -> savedView);
    }

    void createView(ParsedStatement.CreateView view) {
        if (view.orReplace()) {
            viewsByName.put(view.name(), view);
        } else if (viewsByName.putIfAbsent(view.name(), view) != null && !view.ifNotExists()) {
            throw new ParquetException(
                    ErrorCode.DUPLICATE_NAME,
                    "There is a view named " + view.name() + " already; CREATE OR REPLACE VIEW replaces it");
        }
    }

    void dropView(TableName name, boolean ifExists) {
        if (viewsByName.remove(name) == null && !ifExists) {
            throw new ParquetException(
                    ErrorCode.UNKNOWN_TABLE,
                    "There is no view named " + name + IdentifierMatcher.formatSuggestion(name.getAlias(), getNames()));
        }
    }
}
