package io.parquetjdbc.expression.function.nested;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.NestedTypes;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.KeyHasher;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.StructVector;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Subscripts, and the constructors of structs. */
public final class NestedTypeFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "element_at, list_extract, list_element, array_extract, struct_extract, struct_extract_at(nested, position or key)",
                NestedTypeFunctions::bindSubscript);
        registry.defineFunction(
                "row(value, ...)",
                call -> createStruct(
                        IntStream.range(0, call.getArgumentCount())
                                .mapToObj(NestedTypes::getDefaultFieldName)
                                .toList(),
                        call.arguments()));
        registry.defineFunction("named_struct(name, value, ...)", NestedTypeFunctions::bindNamedStruct);
    }

    private static Expression bindNamedStruct(CallBinding call) {
        if (call.getArgumentCount() % 2 != 0) {
            throw call.createTypeMismatchError();
        }
        Set<String> names = new LinkedHashSet<>();
        List<Expression> values = new ArrayList<>();
        for (int i = 0; i < call.getArgumentCount(); i += 2) {
            if (!(call.getConstantArgument(i, VARCHAR) instanceof String name)) {
                throw CallBinding.createInvalidArgumentError(
                        "Argument " + (i + 1) + " of named_struct is a field name, and cannot be NULL");
            } else if (!names.add(name)) {
                throw new ParquetException(ErrorCode.DUPLICATE_NAME, "A struct cannot have two fields named " + name);
            }
            values.add(call.getArgument(i + 1));
        }
        return createStruct(List.copyOf(names), values);
    }

    private static Expression createStruct(List<String> names, List<Expression> values) {
        DataType type = DataType.nested(
                Kind.STRUCT,
                IntStream.range(0, names.size())
                        .mapToObj(i -> new Field(names.get(i), values.get(i).type(), true))
                        .toList());
        Kernel kernel = (arguments, result) -> ((StructVector) result).view(arguments.clone());
        return ExpressionBinder.createCall(
                BoundScalarFunction.createNamed("row", values.size(), type, kernel)
                        .withTraits(BoundScalarFunction.Trait.TAKES_NULLS),
                values);
    }

    private static Expression bindSubscript(CallBinding call) {
        DataType type = call.getArgumentType(0);
        return switch (type.kind()) {
            case NULL -> call.getArgument(0);
            case ARRAY ->
                createSubscriptCall(
                        call.getArgument(0),
                        call.coerceTo(1, BIGINT),
                        type.child(0),
                        NestedTypeFunctions::findElementIndex);
            case MAP -> {
                DataType key =
                        ExpressionBinder.getCommonType(List.of(new Column(0, type.child(0)), call.getArgument(1)));
                yield createSubscriptCall(
                        call.binder().bindCast(call.getArgument(0), DataType.map(key, type.child(1))),
                        call.binder().bindCast(call.getArgument(1), key),
                        type.child(1),
                        NestedTypeFunctions::findEntryIndex);
            }
            case STRUCT -> {
                Object selector =
                        call.getConstantArgument(1, call.getArgumentType(1).isInteger() ? BIGINT : VARCHAR);
                if (selector == null) {
                    yield Literals.of(null);
                }
                yield selector instanceof Long index
                                && index >= 1
                                && index <= type.children().size()
                        ? ExpressionBinder.foldConstants(
                                new Expression.FieldAccess(call.getArgument(0), index.intValue() - 1))
                        : NestedTypes.bindFieldAccess(call.binder(), call.getArgument(0), String.valueOf(selector));
            }
            case VARIANT -> call.binder().bindCall("json subscript", call.arguments());
            case VARCHAR ->
                type.isJson()
                        ? call.binder().bindCall("json subscript", call.arguments())
                        : call.bindFunction(
                                "list_slice", call.getArgument(0), call.getArgument(1), call.getArgument(1));
            default ->
                throw new ParquetException(
                        ErrorCode.TYPE_MISMATCH, "A value of type " + type + " does not support a subscript");
        };
    }

    private interface ElementLocator {
        /** Returns the index in the element vector that the subscript of {@code row} selects, or -1. */
        int findIndex(ListVector lists, FlatVector subscripts, int row);
    }

    private static Expression createSubscriptCall(
            Expression nested, Expression subscript, DataType type, ElementLocator locator) {
        boolean isMap = nested.type().kind() == Kind.MAP;
        Kernel kernel = (arguments, result) -> {
            ListVector lists = (ListVector) arguments[0];
            int[] elementIndexes = new int[result.size()];
            for (int row = 0; row < elementIndexes.length; row++) {
                elementIndexes[row] = result.isNull(row) ? -1 : locator.findIndex(lists, arguments[1], row);
            }
            result.gatherOrNull(
                    isMap ? ((StructVector) lists.elements()).field(1) : lists.elements(),
                    elementIndexes,
                    elementIndexes.length);
        };
        return ExpressionBinder.createCall(
                new BoundScalarFunction(FunctionId.of("subscript"), "%s[%s]", type, kernel)
                        .withTraits(BoundScalarFunction.Trait.SUBSCRIPT),
                nested,
                subscript);
    }

    /** A negative position counts back from the end. */
    private static int findElementIndex(ListVector lists, FlatVector subscripts, int row) {
        long position = ((LongVector) subscripts).values()[row];
        long index = position < 0 ? lists.lengths()[row] + position : position - 1;
        return index >= 0 && index < lists.lengths()[row] ? lists.starts()[row] + (int) index : -1;
    }

    /** If a key is duplicated, the last entry is selected. */
    @AllowInlining
    private static int findEntryIndex(ListVector maps, FlatVector subscripts, int row) {
        FlatVector keys = ((StructVector) maps.elements()).field(0);
        for (int entryIndex = maps.starts()[row] + maps.lengths()[row] - 1;
                entryIndex >= maps.starts()[row];
                entryIndex--) {
            if (KeyHasher.isKeyEqual(keys, entryIndex, subscripts, row)) {
                return entryIndex;
            }
        }
        return -1;
    }
}
