package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.sql.parse.Macro;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The arguments of a macro whose body is being resolved. A parameter hides a column of its name, unless that is qualified. */
final class MacroFrame {
    /**
     * A resolved argument.
     *
     * @param isClosed whether it is valid in every subquery; otherwise a subquery reads it as a correlated value
     */
    private record Argument(Supplier<SqlNode> valueFactory, boolean isClosed) {}

    private final Macro macro;
    private final @Nullable MacroFrame caller;
    private final Map<String, Argument> argumentsByName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** The number of macro calls below this one, which only the outermost frame counts. */
    private int nestedCallCount;

    MacroFrame(Macro macro, @Nullable MacroFrame caller) {
        this.macro = macro;
        this.caller = caller;
    }

    void addArgument(String name, Supplier<SqlNode> valueFactory, boolean isClosed) {
        argumentsByName.put(name, new Argument(valueFactory, isClosed));
    }

    boolean hasParameter(SqlIdentifier name) {
        return argumentsByName.containsKey(name.names.getFirst());
    }

    int getDepth() {
        return caller == null ? 0 : caller.getDepth() + 1;
    }

    /** Returns whether this frame or one of its callers expands {@code name}. */
    boolean isExpanding(String name) {
        return macro.name().equalsIgnoreCase(name) || (caller != null && caller.isExpanding(name));
    }

    /** Counts a call in this frame's body, and returns the number of calls below the outermost frame. */
    int countNestedCall() {
        return caller == null ? ++nestedCallCount : caller.countNestedCall();
    }

    /** Returns the argument, or its field, that {@code name} denotes in the query of {@code resolver}, or null. */
    @Nullable
    SqlNode findArgument(SqlIdentifier name, ExpressionResolver resolver) {
        Argument argument = argumentsByName.get(name.names.getFirst());
        if (argument == null
                || (!name.isSimple()
                        && !resolver.getScope()
                                .findColumns(List.of(name.names.getFirst()))
                                .isEmpty())) {
            return null;
        }
        ResolverContext.CorrelationScope correlationScope =
                resolver.getContext().correlationScope();
        return argument.isClosed() || correlationScope == null
                ? resolver.createFieldAccess(
                        argument.valueFactory().get(),
                        name.names.subList(1, name.names.size()),
                        name.getParserPosition())
                : correlationScope.findReference(name);
    }
}
