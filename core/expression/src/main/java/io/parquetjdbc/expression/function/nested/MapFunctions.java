package io.parquetjdbc.expression.function.nested;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.NestedTypes;
import io.parquetjdbc.expression.function.aggregate.ListReducers;
import io.parquetjdbc.expression.function.list.ElementLookup;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.StructVector;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The functions of maps. A map is stored as a list of key-value structs. */
public final class MapFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("map([keys, values])", MapFunctions::bindMap);
        registry.defineFunction("map_from_entries(list)", MapFunctions::bindFromEntries);
        registry.defineFunction("map_keys(map)", call -> bindEntryField(call, 0));
        registry.defineFunction("map_values(map)", call -> bindEntryField(call, 1));
        registry.defineFunction("map_entries(map)", call -> {
            Expression map = call.getNestedArgument(0, Kind.MAP);
            return bindView(call, DataType.array(map.type().elementType()), map, ListVector::elements);
        });
        registry.defineFunction("map_contains(map, key)", call -> bindSearch(call, "map_keys", call.getArgument(1)));
        registry.defineFunction(
                "map_contains_value(map, value)", call -> bindSearch(call, "map_values", call.getArgument(1)));
        registry.defineFunction(
                "map_contains_entry(map, key, value)",
                call -> bindSearch(
                        call, "map_entries", call.bindFunction("row", call.getArgument(1), call.getArgument(2))));
        registry.defineFunction(
                "map_extract_value(map, key)",
                call -> call.bindFunction("element_at", call.getNestedArgument(0, Kind.MAP), call.getArgument(1)));
        registry.defineFunction(
                "map_extract(map, key)",
                call -> call.bindFunction(
                        "list_select",
                        call.bindFunction("map_values", call.getArgument(0)),
                        call.bindFunction(
                                "array_positions",
                                call.bindFunction("map_keys", call.getArgument(0)),
                                call.getArgument(1))));
        registry.defineFunction("map_concat(map, ...)", MapFunctions::bindConcatenation);
        registry.defineFunction("switch(key, map[, default])", call -> {
            Expression value = call.bindFunction("map_extract_value", call.getArgument(1), call.getArgument(0));
            return call.getArgumentCount() == 2
                    ? value
                    : call.bindFunction(
                            "if",
                            call.bindFunction("map_contains", call.getArgument(1), call.getArgument(0)),
                            value,
                            call.getArgument(2));
        });
    }

    private static Expression bindSearch(CallBinding call, String listFunction, Expression value) {
        return call.bindFunction("list_contains", call.bindFunction(listFunction, call.getArgument(0)), value);
    }

    private static Expression bindEntryField(CallBinding call, int fieldIndex) {
        Expression map = call.getNestedArgument(0, Kind.MAP);
        return bindView(
                call,
                DataType.array(map.type().child(fieldIndex)),
                map,
                maps -> ((StructVector) maps.elements()).field(fieldIndex));
    }

    /** Binds lists that have the slices of {@code source}, over the vector that {@code elementGetter} returns. */
    private static Expression bindView(
            CallBinding call, DataType type, Expression source, Function<ListVector, FlatVector> elementGetter) {
        return call.bindKernel(type, List.of(source), (arguments, result) -> {
            ListVector lists = (ListVector) arguments[0];
            ListVector view = (ListVector) result;
            view.view(elementGetter.apply(lists));
            System.arraycopy(lists.starts(), 0, view.starts(), 0, view.size());
            System.arraycopy(lists.lengths(), 0, view.lengths(), 0, view.size());
        });
    }

    private static Expression bindMap(CallBinding call) {
        if (call.getArgumentCount() == 0) {
            return new Literal(List.of(), DataType.map(DataType.NULL, DataType.NULL));
        } else if (call.getArgumentCount() == 1) {
            throw call.createTypeMismatchError();
        }
        List<Expression> lists = List.of(call.getNestedArgument(0, Kind.ARRAY), call.getNestedArgument(1, Kind.ARRAY));
        DataType type =
                DataType.map(lists.get(0).type().child(0), lists.get(1).type().child(0));
        return call.bindRowLoopWithScratch(ElementLookup.SCRATCH_SIZE_FACTOR, type, lists, (arguments, result) -> {
            ListVector keys = (ListVector) arguments[0];
            ListVector values = (ListVector) arguments[1];
            ListVector maps = (ListVector) result;
            StructVector entries = (StructVector) maps.elements();
            ElementLookup lookup = new ElementLookup(keys.elements(), call.binder()::checkCancelled);
            return row -> {
                int length = keys.lengths()[row];
                if (length != values.lengths()[row]) {
                    throw CallBinding.createInvalidArgumentError(
                            "A map needs as many keys as values, not " + length + " and " + values.lengths()[row]);
                }
                checkKeys(lookup, keys.elements(), keys.starts()[row], length);
                maps.starts()[row] = entries.extend(length);
                maps.lengths()[row] = length;
                entries.field(0).appendRange(keys.elements(), keys.starts()[row], length);
                entries.field(1).appendRange(values.elements(), values.starts()[row], length);
            };
        });
    }

    private static void checkKeys(ElementLookup lookup, FlatVector keys, int start, int length) {
        lookup.load(start, length);
        for (int i = 0; i < length; i++) {
            if (!lookup.isFirstOccurrence(start + i)) {
                throw NestedTypes.createMapKeyError(keys.isNull(start + i), i + 1);
            }
        }
    }

    private static Expression bindFromEntries(CallBinding call) {
        Expression list = call.getNestedArgument(0, Kind.ARRAY);
        DataType entry = list.type().child(0);
        boolean isUntyped = entry.kind() == Kind.NULL;
        if (!isUntyped && (entry.kind() != Kind.STRUCT || entry.children().size() != 2)) {
            throw call.createTypeMismatchError();
        }
        DataType type = isUntyped ? DataType.map(entry, entry) : DataType.map(entry.child(0), entry.child(1));
        return call.bindRowFunction(type, List.of(list), values -> NestedTypes.checkEntries((List<?>) values[0]));
    }

    /** A key keeps its first position and takes its last value. NULL maps are skipped unless all are NULL. */
    private static Expression bindConcatenation(CallBinding call) {
        List<Expression> maps = IntStream.range(0, call.getArgumentCount())
                .mapToObj(i -> call.getNestedArgument(i, Kind.MAP))
                .toList();
        DataType type = ExpressionBinder.getCommonType(maps);
        Expression entries = call.binder()
                .bindCall(
                        "array_cat",
                        maps.stream()
                                .map(map -> call.bindFunction(
                                        "map_entries", call.binder().bindCast(map, type)))
                                .toList());
        return ExpressionBinder.createCall(
                ListReducers.createDeduplication(call.binder(), type).function(), entries);
    }
}
