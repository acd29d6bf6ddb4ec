package io.parquetjdbc.expression.function.json;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.JsonCasts;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.json.JsonLookup.Shape;
import io.parquetjdbc.expression.function.json.JsonProjection.Property;
import io.parquetjdbc.expression.json.JsonPath;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Utf8JsonParser;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.util.List;
import java.util.stream.IntStream;

/** The operators and functions that read parts of a document. */
public final class JsonLookupFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        defineOperators(registry, ">", Property.VALUE);
        defineOperators(registry, ">>", Property.TEXT);
        registry.defineOperator("json subscript", 2, 2, JsonLookupFunctions::bindSubscript);
        definePathFunction(registry, "json_extract, json_query(json, path)", Property.VALUE);
        definePathFunction(registry, "json_extract_string(json, path)", Property.TEXT);
        definePathFunction(registry, "json_value(json, path)", Property.SCALAR_TEXT);
        definePathFunction(registry, "json_exists(json, path)", Property.EXISTS);
        definePathFunction(registry, "json_array_length, jsonb_array_length(json[, path])", Property.ARRAY_LENGTH);
        definePathFunction(registry, "json_keys, json_object_keys(json[, path])", Property.KEYS);
        definePathFunction(registry, "json_typeof, jsonb_typeof, variant_typeof(json[, path])", Property.JSON_TYPE);
        definePathFunction(registry, "json_type(json[, path])", Property.SQL_TYPE);
        defineKeysFunction(registry, "json_extract_path, jsonb_extract_path(json, key, ...)", Property.VALUE);
        defineKeysFunction(registry, "json_extract_path_text, jsonb_extract_path_text(json, key, ...)", Property.TEXT);
        defineStandardPathFunction(registry, "jsonb_path_query(json, path)", Property.VALUE, Shape.ALL_MATCHES);
        defineStandardPathFunction(registry, "jsonb_path_query_first(json, path)", Property.VALUE, Shape.VALUE);
        defineStandardPathFunction(registry, "jsonb_path_exists(json, path)", Property.EXISTS, Shape.VALUE);
        registry.defineFunction(
                "jsonb_path_query_array(json, path)",
                call -> call.bindFunction("to_jsonb", call.binder().bindCall("jsonb_path_query", call.arguments())));
        registry.defineFunction(
                "json_valid(text)",
                call -> call.bindKernel(
                        DataType.BOOLEAN,
                        List.of(JsonArguments.getDocument(call, 0)),
                        JsonLookupFunctions::validateDocuments));
    }

    private static void defineOperators(FunctionRegistry registry, String arrowHead, Property property) {
        registry.defineOperator(
                "-" + arrowHead,
                2,
                2,
                call -> call.getArgumentType(1).kind() == Kind.ARRAY
                        ? bindPathFunction(call, property)
                        : JsonLookup.bind(
                                call, JsonArguments.getKeyOrIndex(call, 1), JsonPath::parseArrowOperand, property));
        registry.defineOperator(
                "#" + arrowHead, 2, 2, call -> bindKeys(call, JsonArguments.getKeys(call, 1), property));
    }

    private static void definePathFunction(FunctionRegistry registry, String declaration, Property property) {
        registry.defineFunction(declaration, call -> bindPathFunction(call, property));
    }

    private static Expression bindPathFunction(CallBinding call, Property property) {
        if (call.getArgumentCount() == 1) {
            return JsonLookup.bind(call, Literals.of("$"), JsonPath::parse, property);
        } else if (call.getArgumentType(1).kind() != Kind.ARRAY) {
            return JsonLookup.bind(call, JsonArguments.getKeyOrIndex(call, 1), JsonPath::parse, property);
        }
        return JsonLookup.bind(
                call,
                JsonArguments.getKeys(call, 1),
                JsonLookupFunctions::parsePathList,
                property,
                Shape.MATCH_PER_PATH);
    }

    private static List<JsonPath> parsePathList(Object paths) {
        return ((List<?>) paths)
                .stream()
                        .map(path -> {
                            if (path == null) {
                                throw CallBinding.createInvalidArgumentError("A JSON path in a list cannot be NULL");
                            }
                            return JsonLookup.rejectWildcard(JsonPath.parse(path));
                        })
                        .toList();
    }

    /** Each argument is one step, as in PostgreSQL. A single one may be a path expression or a list of paths, as in DuckDB. */
    private static void defineKeysFunction(FunctionRegistry registry, String declaration, Property property) {
        registry.defineFunction(declaration, call -> {
            if (call.getArgumentCount() > 2) {
                List<Expression> keys = IntStream.range(1, call.getArgumentCount())
                        .mapToObj(i -> call.binder().bindCast(JsonArguments.getKeyOrIndex(call, i), DataType.VARCHAR))
                        .toList();
                return bindKeys(call, call.binder().bindCall("list_value", keys), property);
            }
            return call.getArgumentType(1).kind() == Kind.ARRAY
                    ? bindPathFunction(call, property)
                    : JsonLookup.bind(
                            call,
                            JsonArguments.getKeyOrIndex(call, 1),
                            key -> JsonPath.isExpression(key) ? JsonPath.parse(key) : JsonPath.ofKeys(List.of(key)),
                            property);
        });
    }

    private static Expression bindKeys(CallBinding call, Expression keys, Property property) {
        return JsonLookup.bind(call, keys, value -> JsonPath.ofKeys((List<?>) value), property);
    }

    private static void defineStandardPathFunction(
            FunctionRegistry registry, String declaration, Property property, Shape shape) {
        registry.defineFunction(
                declaration,
                call -> JsonLookup.bind(
                        call,
                        call.coerceTo(1, DataType.VARCHAR),
                        path -> List.of(JsonPath.parseStandard(path)),
                        property,
                        shape));
    }

    /** The index of JSON counts from 0 and may be a string, as in PostgreSQL. That of a VARIANT counts from 1, as a list's does. */
    private static Expression bindSubscript(CallBinding call) {
        boolean isJson = call.getArgumentType(0).isJson();
        return JsonLookup.bind(
                call,
                JsonArguments.getKeyOrIndex(call, 1),
                subscript -> isJson ? JsonPath.ofKeys(List.of(subscript)) : toVariantPath(subscript),
                Property.VALUE);
    }

    private static JsonPath toVariantPath(Object subscript) {
        if (subscript instanceof Long position && position >= 0) {
            return JsonPath.of(JsonPath.Child.of(position == 0 ? Long.MAX_VALUE : position - 1));
        }
        return JsonPath.of(JsonPath.Child.of(subscript));
    }

    private static void validateDocuments(FlatVector[] arguments, FlatVector result) {
        BytesVector documents = (BytesVector) arguments[0];
        Utf8JsonParser parser = new Utf8JsonParser(false);
        for (int row = 0; row < result.size(); row++) {
            int start = documents.starts()[row];
            boolean isValid = !result.isNull(row)
                    && JsonCasts.isValid(
                            parser, documents.data(), start, start + documents.lengths()[row]);
            ((LongVector) result).values()[row] = isValid ? 1 : 0;
        }
    }
}
