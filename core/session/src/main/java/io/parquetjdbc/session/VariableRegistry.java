package io.parquetjdbc.session;

import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.FlatVector;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** The values of SET VARIABLE, by case-insensitive name. Thread-safe. */
final class VariableRegistry {
    /** The estimated ratio of the size of a value's Java objects to its size in a vector. */
    private static final int BOXING_FACTOR = 6;

    /** A variable. Its {@code context} holds the reservation for its value. */
    record Variable(String name, Literal value, QueryContext context) {}

    private final Map<String, Variable> variablesByName = new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);

    List<Variable> listVariables() {
        return List.copyOf(variablesByName.values());
    }

    @Nullable
    Literal findValue(String name) {
        Variable variable = variablesByName.get(name);
        return variable == null ? null : variable.value();
    }

    /** Sets the variable {@code name} to the first row of {@code vector}. */
    void setValue(String name, DataType type, FlatVector vector, ExecutionConfig config) {
        QueryContext context = new QueryContext(config, new CancellationToken(null));
        context.reserve("hold the variable " + name).resize(BOXING_FACTOR * vector.getFlatBytes(0, 1));
        Literal value = new Literal(Values.get(type, vector, 0), type);
        releaseMemory(variablesByName.put(name, new Variable(name, value, context)));
    }

    void removeVariable(String name) {
        releaseMemory(variablesByName.remove(name));
    }

    void clear() {
        variablesByName.keySet().forEach(this::removeVariable);
    }

    private static void releaseMemory(@Nullable Variable variable) {
        if (variable != null) {
            variable.context().close();
        }
    }
}
