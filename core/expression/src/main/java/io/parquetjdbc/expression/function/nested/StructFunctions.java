package io.parquetjdbc.expression.function.nested;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.SharedArguments;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** The functions that list, search and recombine the fields of structs. They are rewritten to field accesses. */
public final class StructFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "struct_insert(struct, name, value, ...)", call -> bindMerge(call, getStructAndNewFields(call), false));
        registry.defineFunction(
                "struct_update(struct, name, value, ...)", call -> bindMerge(call, getStructAndNewFields(call), true));
        registry.defineFunction("struct_concat(struct, ...)", call -> bindMerge(call, call.arguments(), false));
        registry.defineFunction(
                "struct_keys(struct)",
                call -> bindIfNotNull(
                        call,
                        Literals.of(getFields(call, call.getArgument(0)).stream()
                                .map(Field::name)
                                .toList())));
        registry.defineFunction(
                "struct_values(struct)",
                call -> bindIfNotNull(call, call.binder().bindCall("row", getFieldValues(call))));
        registry.defineFunction(
                "struct_position, struct_indexof(struct, value)",
                call -> bindIfNotNull(
                        call, call.bindFunction("list_position", bindFieldList(call), call.getArgument(1))));
        registry.defineFunction(
                "struct_contains, struct_has(struct, value)",
                call -> bindIfNotNull(
                        call, call.bindFunction("list_contains", bindFieldList(call), call.getArgument(1))));
    }

    private static List<Field> getFields(CallBinding call, Expression struct) {
        if (struct.type().kind() != Kind.STRUCT) {
            throw call.createTypeMismatchError();
        }
        return struct.type().children();
    }

    private static Expression bindField(Expression struct, int index) {
        return ExpressionBinder.foldConstants(new Expression.FieldAccess(struct, index));
    }

    private static List<Expression> getFieldValues(CallBinding call) {
        return IntStream.range(0, getFields(call, call.getArgument(0)).size())
                .mapToObj(i -> bindField(call.getArgument(0), i))
                .toList();
    }

    private static Expression bindFieldList(CallBinding call) {
        return call.binder().bindCall("list_value", getFieldValues(call));
    }

    private static Expression bindIfNotNull(CallBinding call, Expression value) {
        return call.binder().bindValueIf(call.bindFunction("is not null", call.getArgument(0)), value);
    }

    private static List<Expression> getStructAndNewFields(CallBinding call) {
        return List.of(
                call.getArgument(0),
                call.binder().bindCall("named_struct", call.arguments().subList(1, call.getArgumentCount())));
    }

    /** Binds a struct of all fields of {@code structs}. If {@code replaces}, a repeated name replaces the earlier field in place. */
    private static Expression bindMerge(CallBinding call, List<Expression> structs, boolean replaces) {
        Map<String, List<Expression>> namesAndValues = new LinkedHashMap<>();
        for (Expression struct : structs) {
            List<Field> fields = getFields(call, struct);
            for (int i = 0; i < fields.size(); i++) {
                String name = fields.get(i).name();
                if (namesAndValues.put(name.toLowerCase(Locale.ROOT), List.of(Literals.of(name), bindField(struct, i)))
                                != null
                        && !replaces) {
                    throw new ParquetException(
                            ErrorCode.DUPLICATE_NAME,
                            "A struct cannot have two fields named " + name + "; struct_update replaces a field");
                }
            }
        }
        Expression merged = call.binder()
                .bindCall(
                        "named_struct",
                        namesAndValues.values().stream().flatMap(List::stream).toList());
        return SharedArguments.shareArguments(structs, merged);
    }
}
