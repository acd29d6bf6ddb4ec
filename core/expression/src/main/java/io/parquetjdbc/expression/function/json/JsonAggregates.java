package io.parquetjdbc.expression.function.json;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.AggregateCallContext;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionKind;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.json.JsonStructures;
import io.parquetjdbc.type.DataType;
import java.util.List;

/** The aggregates that build a document from a group. */
public final class JsonAggregates implements FunctionGroup {
    @Override
    public FunctionKind getKind() {
        return FunctionKind.AGGREGATE;
    }

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "json_agg, jsonb_agg, json_group_array, json_arrayagg(value)", JsonAggregates::bindArray);
        registry.defineFunction(
                "json_object_agg, jsonb_object_agg, json_group_object, json_objectagg(key, value)",
                JsonAggregates::bindObject);
        registry.defineOperator("json_objectagg" + JsonConstructors.ABSENT_SUFFIX, 2, 2, JsonAggregates::bindObject);
        registry.defineFunction("json_group_structure(json)", JsonAggregates::bindStructure);
    }

    private static Expression bindArray(CallBinding call) {
        AggregateCallContext context = call.requireAggregateContext();
        // The standard's default is ABSENT ON NULL for arrays.
        boolean skipsNulls = context.ignoresNulls() || call.name().equals("json_arrayagg");
        if (context.distinct()) {
            // Equal values, such as the JSONB numbers 1 and 1.0, may have different texts.
            return call.bindFunction(
                    JsonArguments.isJsonbFunction(call) ? "to_jsonb" : "to_json",
                    bindDistinctList(call, call.getArgument(0), skipsNulls));
        }
        return bindJoinedItems(call, JsonConstructors.bindValueText(call, !skipsNulls), false);
    }

    private static Expression bindObject(CallBinding call) {
        if (call.getArgumentType(0).isNested()) {
            throw call.createTypeMismatchError();
        }
        Expression field = JsonConstructors.bindFieldsText(call.withName("json_field"));
        if (call.name().endsWith(JsonConstructors.ABSENT_SUFFIX)) {
            field = call.binder().bindValueIf(call.bindFunction("is not null", call.getArgument(1)), field);
        }
        return bindJoinedItems(call, field, true);
    }

    /** Each item is encoded before it is collected, since strings are cheaper to group and spill than nested values. */
    private static Expression bindJoinedItems(CallBinding call, Expression itemText, boolean isObject) {
        Expression items = call.binder().bindCall("string_agg", List.of(itemText), call.requireAggregateContext());
        return JsonConstructors.bindContainer(call, items, isObject);
    }

    private static Expression bindDistinctList(CallBinding call, Expression value, boolean skipsNulls) {
        AggregateCallContext context = call.requireAggregateContext();
        return call.binder()
                .bindCall(
                        "list",
                        List.of(value),
                        new AggregateCallContext(
                                true,
                                context.filter(),
                                context.order(),
                                context.orderValues(),
                                skipsNulls,
                                context.collector()));
    }

    private static Expression bindStructure(CallBinding call) {
        Expression structures = bindDistinctList(call, call.bindFunction("json_structure", call.getArgument(0)), false);
        return call.bindRowFunction(
                DataType.JSON, List.of(structures), values -> JsonStructures.mergeStructures((List<?>) values[0]));
    }
}
