package io.parquetjdbc.expression.function;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks that no bound scalar function contains an argument more than once. */
class SharedArgumentsTest {
    private static final List<DataType> TYPES = List.of(
            DataType.BOOLEAN,
            DataType.BIGINT,
            DataType.decimal(9, 2),
            DataType.VARCHAR,
            DataType.timestamp(6),
            DataType.INTERVAL,
            DataType.array(DataType.BIGINT));

    private static final List<String> OPERATORS =
            List.of("in", "between", "between symmetric", "is distinct from", "is not true", "=", "<", "+", "/", "||");

    @Test
    void eachArgumentOccursOnce() {
        Stream<String> functions = FunctionRegistry.INSTANCE.getSignatures().stream()
                .filter(signature -> signature.kind() == FunctionKind.SCALAR)
                .map(signature -> signature.names().getFirst());
        List<String> boundNames = new ArrayList<>();
        for (String name : Stream.concat(OPERATORS.stream(), functions).toList()) {
            for (DataType first : TYPES) {
                checkCall(name, List.of(first), boundNames);
                for (DataType other : TYPES) {
                    checkCall(name, List.of(first, other), boundNames);
                    checkCall(name, List.of(first, other, other), boundNames);
                }
            }
        }
        assertThat(boundNames)
                .contains("greatest", "coalesce", "nullif", "round")
                .containsAll(OPERATORS);
    }

    private static void checkCall(String name, List<DataType> types, List<String> boundNames) {
        List<Expression> arguments = IntStream.range(0, types.size())
                .mapToObj(i -> createArgument(i, types.get(i)))
                .toList();
        Expression call;
        try {
            call = ExpressionBinder.DEFAULT.bindCall(name, arguments);
        } catch (ParquetException _) {
            // The function does not accept these argument types.
            return;
        }
        boundNames.add(name);
        assertThat(call.streamColumns()).as("%s%s", name, types).doesNotHaveDuplicates();
    }

    /**
     * Returns a call that reads column {@code index}. A BOOLEAN argument is a value set predicate, which function
     * definitions may decompose.
     */
    private static Expression createArgument(int index, DataType type) {
        Expression call = new Expression.Call(
                BoundScalarFunction.createNamed("f", 1, type, (_, _) -> {}),
                List.of(new Expression.Column(index, type)));
        return type.equals(DataType.BOOLEAN) ? ConditionalFunctions.bindIsNull(call) : call;
    }
}
