package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.sql.parse.Macro;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The macros and values of a connection that a statement can read. A plan that has read a value must not be cached. */
public interface SessionScope {
    /** The scope of a statement that is planned without a connection. */
    SessionScope EMPTY = new SessionScope() {};

    /** Returns the schemas of unqualified table names. There is at least one. */
    default List<String> getSearchPath() {
        return List.of(Catalog.DEFAULT_SCHEMA);
    }

    /** Returns the value of the setting {@code name}. If there is none, it returns null if {@code isOptional}, or throws. */
    default @Nullable Object getSetting(String name, boolean isOptional) {
        return null;
    }

    default @Nullable Literal findVariable(String name) {
        return null;
    }

    default boolean hasMacros() {
        return false;
    }

    default @Nullable Macro findMacro(String name) {
        return null;
    }
}
