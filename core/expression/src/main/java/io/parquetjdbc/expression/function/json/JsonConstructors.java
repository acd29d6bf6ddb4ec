package io.parquetjdbc.expression.function.json;

import static io.parquetjdbc.type.DataType.JSON;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.BoundScalarFunction.Trait;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.JsonCasts;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.json.JsonPath;
import io.parquetjdbc.expression.json.JsonVectorWriter;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.JsonCopier;
import io.parquetjdbc.type.Utf8Buffer;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LittleEndianBytes;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The functions that convert between SQL values and documents. */
public final class JsonConstructors implements FunctionGroup {
    /** Ends the name of a function that omits the items whose value is NULL. */
    static final String ABSENT_SUFFIX = " absent on null";

    /** Appends the document of one row. It is used for one batch. */
    private interface DocumentWriter {
        void appendRow(FlatVector[] arguments, int row, Utf8Buffer output);
    }

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "json(text)",
                call -> JsonLookup.bind(
                        call.withArguments(call.binder().bindCast(JsonArguments.getDocument(call, 0), JSON)),
                        Literals.of("$"),
                        _ -> JsonPath.ROOT,
                        JsonProjection.Property.VALUE));
        registry.defineFunction(
                "parse_json(text)",
                call -> call.binder()
                        .bindCast(call.binder().bindCast(call.coerceTo(0, DataType.VARCHAR), JSON), DataType.VARIANT));
        registry.defineFunction(
                "to_json, to_jsonb, json_quote, row_to_json, array_to_json(value)", JsonConstructors::bindEncoding);
        registry.defineFunction(
                "json_array, json_build_array, jsonb_build_array([value, ...])", JsonConstructors::bindArray);
        registry.defineFunction(
                "json_object, json_build_object, jsonb_build_object([key, value, ...])", JsonConstructors::bindObject);
        registry.defineOperator("json_array" + ABSENT_SUFFIX, 0, Integer.MAX_VALUE, JsonConstructors::bindArray);
        registry.defineOperator("json_object" + ABSENT_SUFFIX, 0, Integer.MAX_VALUE, JsonConstructors::bindObject);
        registry.defineFunction("from_json, json_transform(json, structure)", call -> bindTransformation(call, true));
        registry.defineFunction(
                "from_json_strict, json_transform_strict(json, structure)", call -> bindTransformation(call, false));
    }

    private static Expression bindEncoding(CallBinding call) {
        return bindWriter(call, () -> createValueWriter(call));
    }

    /** Binds the JSON text of the argument of {@code call}. If {@code encodesNull}, that of NULL is {@code null}. */
    static Expression bindValueText(CallBinding call, boolean encodesNull) {
        Kernel kernel = createKernel(() -> createValueWriter(call));
        return encodesNull
                ? call.withName("json_text_or_null")
                        .bindKernel(DataType.VARCHAR, call.arguments(), kernel, Trait.TAKES_NULLS)
                : call.withName("json_text").bindKernel(DataType.VARCHAR, call.arguments(), kernel);
    }

    private static DocumentWriter createValueWriter(CallBinding call) {
        JsonVectorWriter writer = createWriters(call)[0];
        return (arguments, row, output) -> writer.appendValue(arguments[0], row, output);
    }

    private static Expression bindArray(CallBinding call) {
        return bindWriter(
                call,
                () -> {
                    JsonVectorWriter[] writers = createWriters(call);
                    boolean omitsNulls = call.name().endsWith(ABSENT_SUFFIX);
                    return (arguments, row, output) -> {
                        output.append('[');
                        int start = output.size();
                        for (int i = 0; i < writers.length; i++) {
                            if (!omitsNulls || !arguments[i].isNull(row)) {
                                appendCommaAfter(start, output);
                                writers[i].appendValue(arguments[i], row, output);
                            }
                        }
                        output.append(']');
                    };
                },
                Trait.TAKES_NULLS);
    }

    private static Expression bindObject(CallBinding call) {
        if (call.getArgumentCount() % 2 != 0
                || IntStream.range(0, call.getArgumentCount() / 2)
                        .anyMatch(i -> call.getArgumentType(2 * i).isNested())) {
            throw call.createTypeMismatchError();
        }
        return bindWriter(
                call,
                () -> {
                    DocumentWriter fields = createFieldsWriter(call);
                    return (arguments, row, output) -> {
                        output.append('{');
                        fields.appendRow(arguments, row, output);
                        output.append('}');
                    };
                },
                Trait.TAKES_NULLS);
    }

    /** Binds the text of the fields of an object, without its braces. The arguments of {@code call} are keys and values. */
    static Expression bindFieldsText(CallBinding call) {
        return call.bindKernel(
                DataType.VARCHAR, call.arguments(), createKernel(() -> createFieldsWriter(call)), Trait.TAKES_NULLS);
    }

    private static DocumentWriter createFieldsWriter(CallBinding call) {
        JsonVectorWriter[] writers = createWriters(call);
        byte[][] constantKeys = new byte[writers.length][];
        for (int i = 0; i < writers.length; i += 2) {
            if (call.getArgument(i) instanceof Expression.Literal key && key.value() != null) {
                Utf8Buffer text = Utf8Buffer.createForValues();
                appendKey(writers[i], Values.vectorOf(key.type(), key.value()), 0, text);
                constantKeys[i] = Arrays.copyOf(text.getBytes(), text.size());
            }
        }
        boolean omitsNulls = call.name().endsWith(ABSENT_SUFFIX);
        return (arguments, row, output) -> {
            int start = output.size();
            for (int i = 0; i < writers.length; i += 2) {
                if (omitsNulls && arguments[i + 1].isNull(row)) {
                    continue;
                }
                appendCommaAfter(start, output);
                if (constantKeys[i] != null) {
                    output.append(constantKeys[i]);
                } else {
                    appendKey(writers[i], arguments[i], row, output);
                }
                writers[i + 1].appendValue(arguments[i + 1], row, output);
            }
        };
    }

    /** Appends a comma if {@code output} has an item after the offset {@code start}. */
    private static void appendCommaAfter(int start, Utf8Buffer output) {
        if (output.size() > start) {
            output.append(',');
        }
    }

    /** Appends a key and the colon after it. */
    private static void appendKey(JsonVectorWriter writer, FlatVector keys, int row, Utf8Buffer output) {
        if (keys.isNull(row)) {
            throw CallBinding.createInvalidArgumentError("A key of a JSON object cannot be NULL");
        }
        int start = output.size();
        writer.appendValue(keys, row, output);
        if (output.getBytes()[start] != '"') {
            byte[] text = Arrays.copyOfRange(output.getBytes(), start, output.size());
            output.truncate(start);
            JsonCopier.appendString(text, 0, text.length, output);
        }
        output.append(':');
    }

    private static JsonVectorWriter[] createWriters(CallBinding call) {
        return call.arguments().stream()
                .map(argument ->
                        new JsonVectorWriter(argument.type(), call.binder().getZone()))
                .toArray(JsonVectorWriter[]::new);
    }

    private static Expression bindWriter(CallBinding call, Supplier<DocumentWriter> writerFactory, Trait... traits) {
        Expression json = call.bindKernel(JSON, call.arguments(), createKernel(writerFactory), traits);
        return JsonArguments.isJsonbFunction(call) ? call.binder().bindCast(json, DataType.JSONB) : json;
    }

    private static Kernel createKernel(Supplier<DocumentWriter> writerFactory) {
        return (arguments, result) -> {
            DocumentWriter writer = writerFactory.get();
            BytesVector documents = (BytesVector) result;
            Utf8Buffer output = Utf8Buffer.createForValues();
            for (int row = 0; row < result.size(); row++) {
                output.clear();
                if (!result.isNull(row)) {
                    writer.appendRow(arguments, row, output);
                }
                int start = documents.allocateRow(row, output.size());
                LittleEndianBytes.copyForward(output.getBytes(), 0, documents.data(), start, output.size());
            }
        };
    }

    /** Binds the object or array whose items are the text {@code items}, which is not validated. */
    static Expression bindContainer(CallBinding call, Expression items, boolean isObject) {
        Expression json = call.bindKernel(JSON, List.of(items), (arguments, result) -> {
            BytesVector texts = (BytesVector) arguments[0];
            BytesVector documents = (BytesVector) result;
            documents.expectBytes(texts.getFlatBytes(0, result.size()));
            for (int row = 0; row < result.size(); row++) {
                int length = texts.lengths()[row];
                int start = documents.allocateRow(row, length + 2);
                documents.data()[start] = (byte) (isObject ? '{' : '[');
                System.arraycopy(texts.data(), texts.starts()[row], documents.data(), start + 1, length);
                documents.data()[start + length + 1] = (byte) (isObject ? '}' : ']');
            }
        });
        return JsonArguments.isJsonbFunction(call) ? call.binder().bindCast(json, DataType.JSONB) : json;
    }

    /** The caller has replaced a constant structure by a NULL of the type that it describes, since it can parse type names. */
    private static Expression bindTransformation(CallBinding call, boolean isLenient) {
        if (!(call.getArgument(1) instanceof Expression.Literal structure) || structure.value() != null) {
            throw ParquetException.unsupported("Argument 2 of " + call.name() + " must be a constant");
        }
        DataType type = structure.type();
        if (type.isDocument()) {
            return call.binder().bindCast(call.bindFunction("json", call.getArgument(0)), type);
        }
        // Unlike JSON, a VARIANT loses the quotes of a string in a cast to text.
        return call.bindKernel(
                type,
                List.of(JsonArguments.getDocument(call, 0), Literals.of(type.toString())),
                new JsonCasts(DataType.VARIANT, type, call.binder().getZone(), isLenient, false));
    }
}
