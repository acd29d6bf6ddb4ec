package io.parquetjdbc.expression.function;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.evaluate.Evaluator;
import io.parquetjdbc.expression.function.ParameterValue.ListParameter;
import io.parquetjdbc.expression.function.ParameterValue.MapParameter;
import io.parquetjdbc.expression.function.ParameterValue.RecordParameter;
import io.parquetjdbc.expression.function.ParameterValue.StructParameter;
import io.parquetjdbc.expression.function.ParameterValue.TimestampParameter;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.FieldNameMatcher;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.ValueFormatter;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Types a {@link ParameterValue} from its context: the type that it is compared with or assigned to, or NULL if there is
 * none. The context selects instant or wall clock, MAP or STRUCT, and a type for elements that have no common type. All other
 * values keep their own types, so that a comparison rounds nothing.
 *
 * @param zone the connection's time zone
 */
public record ParameterLiterals(ZoneId zone) {
    /** Returns the literal to cast to {@code target}. {@code value} is any object that {@link Literals#of} accepts. */
    public Literal resolveForCast(@Nullable Object value, DataType target) {
        return resolve(value, getCastContext(target));
    }

    /**
     * Returns the context for a cast to {@code target}. A nested value is cast to a string as JSON, which allows
     * elements of any type.
     */
    static DataType getCastContext(DataType target) {
        return target.kind() == Kind.VARCHAR ? DataType.VARIANT : target;
    }

    Literal resolve(@Nullable Object value, DataType context) {
        if (!(value instanceof ParameterValue parameter)) {
            return Literals.of(value);
        }
        return switch (parameter) {
            case TimestampParameter(var wallClock, var instant) ->
                Literals.of(containsKind(context, Kind.TIMESTAMP_TZ) ? instant : wallClock);
            case ListParameter(var elements) ->
                context.kind() == Kind.ARRAY
                        ? resolveList(elements, context.child(0), true)
                        : resolveList(elements, context, context.kind() == Kind.VARIANT);
            case MapParameter map -> resolveMap(map, stripArrays(context));
            case RecordParameter record -> resolveRecord(record, stripArrays(context));
            case StructParameter(var fields) -> resolveStruct(fields, stripArrays(context));
        };
    }

    static boolean containsKind(DataType type, Kind kind) {
        return type.kind() == kind
                || (type.isNested() && type.children().stream().anyMatch(child -> containsKind(child.type(), kind)));
    }

    /** A parameter that is searched in, or appended to, an array has the array's element type as its context. */
    static DataType stripArrays(DataType type) {
        return type.kind() == Kind.ARRAY ? stripArrays(type.child(0)) : type;
    }

    /** @param isTarget whether elements without a common type are converted to {@code context} */
    private Literal resolveList(List<@Nullable Object> elements, DataType context, boolean isTarget) {
        List<Literal> literals =
                elements.stream().map(element -> resolve(element, context)).toList();
        DataType commonType = findCommonType(literals);
        if (commonType != null && literals.stream().allMatch(literal -> isLossless(literal, commonType))) {
            return createList(literals, commonType);
        }
        if (!isTarget || context.kind() == Kind.NULL) {
            String typeNames = literals.stream()
                    .filter(literal -> literal.value() != null)
                    .map(literal -> literal.type().toString())
                    .distinct()
                    .limit(5)
                    .collect(Collectors.joining(", "));
            throw new ParquetException(
                    ErrorCode.TYPE_MISMATCH,
                    "No single type can represent all of its values (" + typeNames
                            + "). Use values of one type, or cast the parameter, as in ?::text[] or ?::variant");
        }
        for (Literal literal : literals) {
            if (literal.value() instanceof Number number && context.isExactNumber() && !isLossless(literal, context)) {
                throw new ParquetException(
                        ErrorCode.OVERFLOW,
                        "The value " + ValueFormatter.format(literal.type(), number, zone) + " does not fit "
                                + context);
            }
        }
        return createList(literals, context);
    }

    private static @Nullable DataType findCommonType(List<Literal> literals) {
        DataType commonType = DataType.NULL;
        for (Literal literal : literals) {
            commonType = TypeCoercion.getCommonType(commonType, literal.type());
            if (commonType == null) {
                return null;
            }
        }
        return commonType;
    }

    private boolean isLossless(Literal literal, DataType type) {
        Object converted = convert(literal, type);
        try {
            return Objects.deepEquals(literal.value(), NestedCasts.convert(converted, type, literal.type(), zone));
        } catch (ParquetException _) {
            // Rounding took the value out of its own type's range.
            return false;
        }
    }

    private @Nullable Object convert(Literal literal, DataType type) {
        if (literal.value() != null && !literal.type().equals(type) && !ValueCasts.isDefined(literal.type(), type)) {
            throw new ParquetException(
                    ErrorCode.TYPE_MISMATCH, "There is no cast from " + literal.type() + " to " + type);
        }
        return NestedCasts.convert(literal.value(), literal.type(), type, zone);
    }

    private Literal createList(List<Literal> literals, DataType elementType) {
        List<@Nullable Object> elements = new ArrayList<>(literals.size());
        for (Literal literal : literals) {
            elements.add(convert(literal, elementType));
        }
        return new Literal(elements, DataType.array(elementType));
    }

    private Literal resolveMap(MapParameter map, DataType context) {
        if (context.kind() == Kind.STRUCT) {
            return resolveStruct(getFieldValues(map, context), context);
        }
        boolean isMap = context.kind() == Kind.MAP;
        boolean isTarget = isMap || context.kind() == Kind.VARIANT;
        DataType keyContext = switch (context.kind()) {
            case MAP -> context.child(0);
            case VARIANT -> DataType.VARCHAR;
            default -> context;
        };
        Expression call = ExpressionBinder.DEFAULT.bindCall(
                "map",
                resolveList(map.keys(), keyContext, isTarget),
                resolveList(map.values(), isMap ? context.child(1) : context, isTarget));
        return new Literal(Evaluator.evaluateConstant(call), call.type());
    }

    /** Returns the map's values in the order of the struct's fields, with NULL for a field that has no key. */
    private static List<@Nullable Object> getFieldValues(MapParameter map, DataType struct) {
        List<String> keys = map.keys().stream().map(String::valueOf).toList();
        int[] fieldIndexes = FieldNameMatcher.matchNames(
                keys, struct.children().stream().map(Field::name).toList());
        @Nullable Object[] fields = new Object[struct.children().size()];
        for (int i = 0; i < fieldIndexes.length; i++) {
            if (fieldIndexes[i] < 0) {
                throw new ParquetException(
                        ErrorCode.TYPE_MISMATCH, "The key '" + keys.get(i) + "' is not a field of " + struct);
            }
            fields[fieldIndexes[i]] = map.values().get(i);
        }
        return Arrays.asList(fields);
    }

    /** Returns a struct with the fields of {@code context}, of which those without a component are NULL, or else with the components' names. */
    private Literal resolveRecord(RecordParameter record, DataType context) {
        if (context.kind() != Kind.STRUCT) {
            List<Field> fields = record.names().stream()
                    .map(name -> new Field(name, context, true))
                    .toList();
            return resolveStruct(record.values(), DataType.nested(Kind.STRUCT, fields));
        }
        @Nullable Object[] values = new Object[context.children().size()];
        boolean[] isAssigned = new boolean[values.length];
        for (int i = 0; i < record.names().size(); i++) {
            List<Integer> matches = FieldNameMatcher.findJavaName(record.names().get(i), context.children());
            if (matches.size() != 1 || isAssigned[matches.getFirst()]) {
                throw new ParquetException(
                        ErrorCode.TYPE_MISMATCH,
                        "The component " + record.names().get(i)
                                + (matches.isEmpty() ? " is not a field of " : " is ambiguous in ") + context);
            }
            isAssigned[matches.getFirst()] = true;
            values[matches.getFirst()] = record.values().get(i);
        }
        return resolveStruct(Arrays.asList(values), context);
    }

    private Literal resolveStruct(List<@Nullable Object> values, DataType context) {
        boolean matchesContext =
                context.kind() == Kind.STRUCT && context.children().size() == values.size();
        List<Field> fields = new ArrayList<>();
        List<@Nullable Object> fieldValues = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            Literal literal = resolve(values.get(i), matchesContext ? context.child(i) : context);
            fields.add(
                    new Field(matchesContext ? context.children().get(i).name() : "f" + (i + 1), literal.type(), true));
            fieldValues.add(literal.value());
        }
        return new Literal(fieldValues, DataType.nested(Kind.STRUCT, fields));
    }
}
