package io.parquetjdbc.expression.function.json;

import com.fasterxml.jackson.core.JsonToken;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.json.JsonProjection.Property;
import io.parquetjdbc.expression.json.JsonPath;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Utf8JsonParser;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.StructVector;
import java.util.List;

/** The functions that turn a document into rows. Each returns a list, which the resolver unnests. */
public final class JsonRowFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("json_each(json[, path])", call -> bindWalk(call, false));
        registry.defineFunction("json_tree(json[, path])", call -> bindWalk(call, true));
        registry.defineFunction("jsonb_each(json)", call -> bindItems(call, JsonToken.START_OBJECT, Property.VALUE));
        registry.defineFunction(
                "json_each_text, jsonb_each_text(json)",
                call -> bindItems(call, JsonToken.START_OBJECT, Property.TEXT));
        registry.defineFunction(
                "json_array_elements, jsonb_array_elements(json)",
                call -> bindItems(call, JsonToken.START_ARRAY, Property.VALUE));
        registry.defineFunction(
                "json_array_elements_text, jsonb_array_elements_text(json)",
                call -> bindItems(call, JsonToken.START_ARRAY, Property.TEXT));
        registry.defineFunction(
                "jsonb_object_keys(json)", call -> call.bindFunction("json_keys", JsonArguments.getDocument(call, 0)));
    }

    private static Expression bindWalk(CallBinding call, boolean isRecursive) {
        Expression document = JsonArguments.getDocument(call, 0);
        Expression path = call.getArgumentCount() == 1 ? Literals.of("$") : call.coerceTo(1, DataType.VARCHAR);
        PathArgument<JsonPath> paths = new PathArgument<>(path, JsonPath::parse);
        return call.bindKernel(
                DataType.array(JsonWalker.getRowType(JsonArguments.getResultType(document))),
                List.of(document, path),
                new DocumentKernel() {
                    @Override
                    RowWriter createWriter(FlatVector[] arguments, FlatVector result) {
                        JsonWalker walker = new JsonWalker(document.type(), isRecursive, (ListVector) result);
                        return (row, bytes, from, to) ->
                                walker.appendRows(bytes, from, to, paths.get(arguments[1], row));
                    }
                });
    }

    /** Lists the elements of an array, or the keys and values of an object. Any other document is an error, as in PostgreSQL. */
    private static Expression bindItems(CallBinding call, JsonToken containerToken, Property property) {
        Expression document = JsonArguments.getDocument(call, 0);
        DataType valueType = property.getType(JsonArguments.getResultType(document));
        DataType itemType = containerToken == JsonToken.START_ARRAY
                ? valueType
                : DataType.nested(
                        Kind.STRUCT,
                        List.of(new Field("key", DataType.VARCHAR, true), new Field("value", valueType, true)));
        return call.bindKernel(DataType.array(itemType), List.of(document), new DocumentKernel() {
            @Override
            RowWriter createWriter(FlatVector[] arguments, FlatVector result) {
                Utf8JsonParser parser = new Utf8JsonParser(false);
                JsonProjection projection = new JsonProjection(parser, document.type());
                return (_, bytes, from, to) -> {
                    JsonToken root = parser.readRoot(bytes, from, to);
                    if (root != containerToken) {
                        throw CallBinding.createInvalidArgumentError(call.name() + " takes a JSON "
                                + JsonProjection.getJsonTypeName(containerToken) + ", but the document's type is "
                                + JsonProjection.getJsonTypeName(root));
                    }
                    appendItems(parser, projection, property, (ListVector) result);
                    parser.finishDocument();
                };
            }
        });
    }

    private static void appendItems(
            Utf8JsonParser parser, JsonProjection projection, Property property, ListVector result) {
        FlatVector items = result.elements();
        int firstItem = items.size();
        for (JsonToken item = parser.readItem(); !item.isStructEnd(); item = parser.readItem()) {
            if (items instanceof StructVector entries) {
                parser.loadKey();
                JsonProjection.appendText(parser, (BytesVector) entries.field(0));
                projection.appendProperty(property, item, entries.field(1));
                entries.extend(1);
            } else {
                projection.appendProperty(property, item, items);
            }
        }
        result.appendList(items.size() - firstItem);
    }
}
