package io.parquetjdbc.expression.function.json;

import static io.parquetjdbc.type.DataType.BOOLEAN;
import static io.parquetjdbc.type.DataType.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.expression.BoundScalarFunction.Trait;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.json.JsonContainment;
import io.parquetjdbc.expression.json.JsonEdits;
import io.parquetjdbc.expression.json.JsonEdits.Edit;
import io.parquetjdbc.expression.json.JsonPath;
import io.parquetjdbc.expression.json.JsonStructures;
import io.parquetjdbc.expression.json.JsonTreeWriter;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Utf8Buffer;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The functions that change, compare or describe whole documents, which they parse to trees. */
public final class JsonTreeFunctions implements FunctionGroup {
    private static final byte[] JSON_NULL = "null".getBytes(UTF_8);

    private interface EditFunction {
        /** Returns the node of the result. */
        int apply(JsonEdits edits, int root, int operand, FlatVector[] arguments, int row);
    }

    private interface TreePredicate {
        boolean test(JsonContainment containment, int root, int operand);
    }

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("json_set(json, path, value)", call -> bindPathEdit(call, Edit.SET));
        registry.defineFunction("json_insert(json, path, value)", call -> bindPathEdit(call, Edit.ADD));
        registry.defineFunction("json_replace(json, path, value)", call -> bindPathEdit(call, Edit.REPLACE));
        registry.defineFunction("json_remove(json, path)", call -> bindPathEdit(call, Edit.REMOVE));
        registry.defineFunction(
                "jsonb_set(json, keys, value[, create])", call -> bindKeysEdit(call, true, Edit.SET, Edit.REPLACE));
        registry.defineFunction(
                "jsonb_insert(json, keys, value[, after])",
                call -> bindKeysEdit(call, false, Edit.INSERT_AFTER, Edit.INSERT_BEFORE));
        registry.defineFunction(
                "jsonb_delete_path(json, keys)",
                call -> bindRemoval(call, JsonArguments.getKeys(call, 1), JsonTreeFunctions::parseKeys));
        registry.defineOperator("jsonb -", 2, 2, JsonTreeFunctions::bindSubtraction);
        registry.defineOperator("json ||", 2, 2, JsonTreeFunctions::bindConcatenation);
        registry.defineFunction("json_merge_patch(json, patch, ...)", JsonTreeFunctions::bindMergePatch);
        registry.defineFunction(
                "json_strip_nulls, jsonb_strip_nulls(json)",
                call -> bindEdit(call, null, (edits, root, _, _, _) -> edits.stripNulls(root)));
        registry.defineFunction("json_pretty, jsonb_pretty(json)", JsonTreeFunctions::bindIndentation);
        registry.defineFunction("json_structure(json)", JsonTreeFunctions::bindStructure);
        registry.defineFunction(
                "json_contains(json, part)",
                call -> bindPredicate(call, JsonArguments.getValue(call, 1), JsonContainment::containsAnywhere));
        registry.defineOperator(
                "json_includes",
                2,
                2,
                call -> bindPredicate(call, JsonArguments.getValue(call, 1), JsonContainment::includes));
        registry.defineFunction(
                "jsonb_exists(json, key)",
                call -> bindPredicate(
                        call,
                        call.bindFunction("to_json", call.coerceTo(1, DataType.VARCHAR)),
                        JsonContainment::hasKey));
        registry.defineFunction("jsonb_exists_any(json, keys)", call -> bindKeyTest(call, false));
        registry.defineFunction("jsonb_exists_all(json, keys)", call -> bindKeyTest(call, true));
    }

    private static JsonPath parseKeys(Object keys) {
        return JsonPath.ofKeys((List<?>) keys);
    }

    private static Expression bindPathEdit(CallBinding call, Edit edit) {
        Expression path = JsonArguments.getKeyOrIndex(call, 1);
        if (edit == Edit.REMOVE) {
            return bindRemoval(call, path, JsonPath::parse);
        }
        PathArgument<JsonPath> paths = new PathArgument<>(path, JsonPath::parse);
        return bindEdit(
                call,
                JsonArguments.getValue(call, 2),
                (edits, root, value, arguments, row) ->
                        edits.applyEdit(root, paths.get(arguments[2], row), edit, value),
                path);
    }

    private static Expression bindRemoval(CallBinding call, Expression path, Function<Object, JsonPath> parser) {
        PathArgument<JsonPath> paths = new PathArgument<>(path, parser);
        return bindEdit(
                call,
                null,
                (edits, root, _, arguments, row) ->
                        edits.applyEdit(root, paths.get(arguments[1], row), Edit.REMOVE, root),
                path);
    }

    private static Expression bindKeysEdit(CallBinding call, boolean defaultFlag, Edit editIfTrue, Edit editIfFalse) {
        Expression keys = JsonArguments.getKeys(call, 1);
        PathArgument<JsonPath> paths = new PathArgument<>(keys, JsonTreeFunctions::parseKeys);
        return bindEdit(
                call,
                JsonArguments.getValue(call, 2),
                (edits, root, value, arguments, row) -> edits.applyEdit(
                        root,
                        paths.get(arguments[2], row),
                        ((LongVector) arguments[3]).values()[row] != 0 ? editIfTrue : editIfFalse,
                        value),
                keys,
                call.coerceOrDefault(3, defaultFlag));
    }

    /** Removes an index, a key or a list of keys. */
    private static Expression bindSubtraction(CallBinding call) {
        if (call.getArgumentType(1).isInteger()) {
            return bindRemoval(call, call.coerceTo(1, DataType.BIGINT), index -> JsonPath.of(JsonPath.Child.of(index)));
        }
        Expression keys = call.getArgumentType(1).kind() == Kind.ARRAY
                ? JsonArguments.getKeys(call, 1)
                : call.coerceTo(1, DataType.VARCHAR);
        return bindEdit(
                call,
                call.bindFunction("to_json", keys),
                (edits, root, operand, _, _) -> edits.removeKeys(root, operand));
    }

    private static Expression bindConcatenation(CallBinding call) {
        boolean isJsonb =
                call.getArgumentType(0).isJsonb() || call.getArgumentType(1).isJsonb();
        return bindEdit(
                call,
                isJsonb ? DataType.JSONB : JSON,
                JsonArguments.getDocument(call, 1),
                (edits, root, operand, _, _) -> edits.concatenate(root, operand));
    }

    /** As in DuckDB, a patch of NULL gives NULL, and a document that is NULL gives the patch. */
    private static Expression bindMergePatch(CallBinding call) {
        Expression result = JsonArguments.getDocument(call, 0);
        for (int i = 1; i < call.getArgumentCount(); i++) {
            result = bindEdit(
                    call.withArguments(bindNullAsJsonNull(call, result)),
                    JsonArguments.getValue(call, i),
                    (edits, root, patch, _, _) -> edits.mergePatch(root, patch));
        }
        return result;
    }

    /** Unlike COALESCE, a call is evaluated once for each entry of a dictionary. */
    private static Expression bindNullAsJsonNull(CallBinding call, Expression document) {
        Kernel kernel = (arguments, result) -> {
            BytesVector documents = (BytesVector) arguments[0];
            for (int row = 0; row < result.size(); row++) {
                if (documents.isNull(row)) {
                    ((BytesVector) result).set(row, JSON_NULL, 0, JSON_NULL.length);
                } else {
                    ((BytesVector) result)
                            .set(
                                    row,
                                    documents.data(),
                                    documents.starts()[row],
                                    documents.lengths()[row]);
                }
            }
        };
        return call.withName("json_or_null").bindKernel(document.type(), List.of(document), kernel, Trait.TAKES_NULLS);
    }

    private static Expression bindIndentation(CallBinding call) {
        return JsonTreeKernel.bind(call, DataType.VARCHAR, null, (tree, _, result) -> {
            JsonTreeWriter writer = new JsonTreeWriter(tree, JSON);
            return (_, root, _) -> appendText(writer.formatIndented(root), result);
        });
    }

    private static Expression bindStructure(CallBinding call) {
        return JsonTreeKernel.bind(call, JSON, null, (tree, _, result) -> {
            JsonStructures structures = new JsonStructures(tree);
            JsonTreeWriter writer = new JsonTreeWriter(tree, JSON);
            return (_, root, _) -> appendText(writer.format(structures.inferStructure(root)), result);
        });
    }

    private static Expression bindKeyTest(CallBinding call, boolean requiresAll) {
        return bindPredicate(
                call,
                call.bindFunction("to_json", JsonArguments.getKeys(call, 1)),
                (containment, root, keys) -> containment.hasKeys(root, keys, requiresAll));
    }

    private static Expression bindPredicate(CallBinding call, Expression operand, TreePredicate predicate) {
        return JsonTreeKernel.bind(call, BOOLEAN, operand, (tree, _, result) -> {
            JsonContainment containment = new JsonContainment(tree, call.binder()::checkCancelled);
            return (_, root, part) -> ((LongVector) result).append(predicate.test(containment, root, part) ? 1 : 0);
        });
    }

    private static Expression bindEdit(
            CallBinding call, @Nullable Expression operand, EditFunction function, Expression... extraArguments) {
        return bindEdit(
                call,
                JsonArguments.getResultType(JsonArguments.getDocument(call, 0)),
                operand,
                function,
                extraArguments);
    }

    private static Expression bindEdit(
            CallBinding call,
            DataType type,
            @Nullable Expression operand,
            EditFunction function,
            Expression... extraArguments) {
        JsonTreeKernel.TreeRowWriterFactory factory = (tree, arguments, result) -> {
            JsonEdits edits = new JsonEdits(tree);
            JsonTreeWriter writer = new JsonTreeWriter(tree, type);
            return (row, root, value) ->
                    appendText(writer.format(function.apply(edits, root, value, arguments, row)), result);
        };
        return JsonTreeKernel.bind(call, type, operand, factory, extraArguments);
    }

    private static void appendText(Utf8Buffer text, FlatVector result) {
        ((BytesVector) result).append(text.getBytes(), 0, text.size());
    }
}
