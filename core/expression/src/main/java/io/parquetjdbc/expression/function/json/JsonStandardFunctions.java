package io.parquetjdbc.expression.function.json;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.type.DataType;
import java.util.ArrayList;
import java.util.List;

/** JSON_VALUE and JSON_QUERY with the clauses of SQL/JSON, which the parser passes as arguments. */
public final class JsonStandardFunctions implements FunctionGroup {
    /** A NULL of the result type. */
    private static final int RESULT_TYPE = 2;
    /** The keywords before WRAPPER, or the empty string. */
    private static final int WRAPPER = 3;
    /** Whether the behavior is ERROR. The next argument is the result if it is not. */
    private static final int ON_EMPTY = 4;

    private static final int ON_ERROR = 6;
    private static final int ARGUMENT_COUNT = 8;

    @Override
    public void register(FunctionRegistry registry) {
        for (String name : List.of("sql/json value", "sql/json query")) {
            registry.defineOperator(name, ARGUMENT_COUNT, ARGUMENT_COUNT, JsonStandardFunctions::bindPath);
            registry.defineOperator(
                    name + " matches", ARGUMENT_COUNT, ARGUMENT_COUNT, JsonStandardFunctions::bindMatches);
        }
    }

    /** Replaces the document by its list of matches in a second call, which then evaluates that list once. */
    private static Expression bindPath(CallBinding call) {
        List<Expression> arguments = new ArrayList<>(call.arguments());
        arguments.set(0, call.bindFunction("jsonb_path_query", call.getArgument(0), call.getArgument(1)));
        return call.binder().bindCall(call.name() + " matches", arguments);
    }

    private static Expression bindMatches(CallBinding call) {
        Expression matches = call.getArgument(0);
        Expression matchCount = call.bindFunction("len", matches);
        Expression firstMatch = call.bindFunction("element_at", matches, Literals.of(1L));
        Expression isInvalid = call.bindFunction(">", matchCount, Literals.of(1L));
        Expression value = firstMatch;
        String wrapper = String.valueOf(call.getConstantArgument(WRAPPER, DataType.VARCHAR));
        String errorReason = "has several matches. Add WITH WRAPPER";
        if (call.name().contains("value")) {
            Expression isContainer = call.bindFunction(
                    "list_contains",
                    call.bindFunction("list_value", Literals.of("object"), Literals.of("array")),
                    call.bindFunction("json_typeof", firstMatch));
            isInvalid = call.bindFunction("or", isInvalid, isContainer);
            value = call.bindFunction("json_extract_string", firstMatch, Literals.of("$"));
            errorReason = "matches an object, an array or several values";
        } else if (!wrapper.isEmpty() && !wrapper.equals("without")) {
            Expression isWrapped = wrapper.equals("with conditional") ? isInvalid : Literals.of(true);
            value = call.bindFunction("if", isWrapped, call.bindFunction("to_jsonb", matches), firstMatch);
            isInvalid = Literals.of(false);
        }
        return call.binder()
                .bindCase(
                        List.of(call.bindFunction("=", matchCount, Literals.of(0L)), isInvalid),
                        List.of(
                                bindBehavior(call, ON_EMPTY, "has no match"),
                                bindBehavior(call, ON_ERROR, errorReason),
                                bindConversion(call, value)));
    }

    private static Expression bindConversion(CallBinding call, Expression value) {
        DataType type = call.getArgumentType(RESULT_TYPE);
        // JSON_VALUE has removed the quotes of a string, which a document needs.
        Expression source = (type.isDocument() && !value.type().isDocument())
                ? call.binder()
                        .bindValueIf(
                                call.bindFunction("is not null", value),
                                call.bindFunction("element_at", call.getArgument(0), Literals.of(1L)))
                : value;
        if (isError(call, ON_ERROR)) {
            return call.binder().bindCast(source, type);
        }
        return call.binder()
                .bindValueIf(
                        call.bindFunction("is not null", source),
                        call.bindFunction(
                                "coalesce", call.binder().bindTryCast(source, type), bindBehavior(call, ON_ERROR, "")));
    }

    private static boolean isError(CallBinding call, int behaviorIndex) {
        return Boolean.TRUE.equals(call.getConstantArgument(behaviorIndex, DataType.BOOLEAN));
    }

    private static Expression bindBehavior(CallBinding call, int behaviorIndex, String errorReason) {
        Expression result = isError(call, behaviorIndex)
                ? call.bindFunction(
                        "error",
                        call.bindFunction(
                                "concat",
                                Literals.of("The JSON path "),
                                call.getArgument(1),
                                Literals.of(" " + errorReason)))
                : call.getArgument(behaviorIndex + 1);
        return call.binder().bindCast(result, call.getArgumentType(RESULT_TYPE));
    }
}
