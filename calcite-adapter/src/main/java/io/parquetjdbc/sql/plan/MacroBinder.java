package io.parquetjdbc.sql.plan;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.sql.resolve.OperatorDescriptor.MacroBinding;
import io.parquetjdbc.sql.resolve.OperatorDescriptor.MacroBody;
import io.parquetjdbc.sql.resolve.OperatorDescriptor.MacroParameter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;

/** Binds expanded macros. An argument that the body repeats becomes the variable of a {@link Expression.Let}. */
final class MacroBinder {
    /** The values of the parameters of the enclosing macros. */
    private Map<MacroParameter, Expression> values = Map.of();

    Expression bindBody(MacroBody macro, List<RexNode> operands, Function<RexNode, Expression> translator) {
        Map<MacroParameter, Expression> enclosingValues = values;
        Map<MacroParameter, Expression> bodyValues = new HashMap<>(values);
        Map<Column, Expression> argumentsByPlaceholder = new LinkedHashMap<>();
        for (int i = 0; i < macro.bindings().size(); i++) {
            MacroBinding binding = macro.bindings().get(i);
            Expression value = translator.apply(operands.get(i));
            if (binding.isRepeated() && !value.isTrivial()) {
                Column placeholder = Column.createUnique(value.type());
                argumentsByPlaceholder.put(placeholder, value);
                value = placeholder;
            }
            bodyValues.put(binding.parameter(), value);
        }
        values = bodyValues;
        Expression result = translator.apply(operands.getLast());
        values = enclosingValues;
        for (Map.Entry<Column, Expression> argument : argumentsByPlaceholder.entrySet()) {
            Expression.Lambda body = Expression.Lambda.of(List.of(argument.getKey()), result);
            result = new Expression.Let(body.parameters().getFirst(), argument.getValue(), body.body());
        }
        return result;
    }

    Expression getValue(MacroParameter parameter) {
        return requireNonNull(values.get(parameter));
    }
}
