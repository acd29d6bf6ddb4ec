package io.parquetjdbc.session;

import io.parquetjdbc.sql.parse.Macro;
import java.util.Collection;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An immutable set of macros, by case-insensitive name. */
final class MacroSet {
    private final SortedMap<String, Macro> macrosByName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Object identity = new Object();

    @Nullable
    Macro findMacro(String name) {
        return macrosByName.get(name);
    }

    Collection<Macro> listMacros() {
        return macrosByName.values();
    }

    /** Returns a token that identifies this set in a cache key, without retaining its macros. */
    Object getIdentity() {
        return identity;
    }

    /** Returns a set in which {@code name} is {@code macro}, or is undefined if that is null. */
    MacroSet withMacro(String name, @Nullable Macro macro) {
        MacroSet result = new MacroSet();
        result.macrosByName.putAll(macrosByName);
        result.macrosByName.compute(name, (_, _) -> macro);
        return result;
    }
}
