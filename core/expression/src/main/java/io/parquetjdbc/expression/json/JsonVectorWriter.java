package io.parquetjdbc.expression.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.JsonCopier;
import io.parquetjdbc.type.JsonFormatter;
import io.parquetjdbc.type.JsonSyntaxException;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Utf8Buffer;
import io.parquetjdbc.type.Utf8JsonParser;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.StructVector;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the rows of a vector as {@link JsonFormatter} formats them, the common types without objects. Not thread-safe. */
public final class JsonVectorWriter {
    private static final byte[] NULL = "null".getBytes(UTF_8);
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);

    private final DataType type;
    private final ZoneId zone;
    private final JsonVectorWriter[] children;
    /** The key of each field of a struct, with the comma before it and the colon after it. */
    private final byte[][] keys;

    private final boolean hasPhysicalFormat;
    private final boolean isInteger;
    private final boolean isPlainString;
    /** Null unless the values are JSON. */
    private final @Nullable Utf8JsonParser parser;

    public JsonVectorWriter(DataType type, ZoneId zone) {
        this.type = type;
        this.zone = zone;
        List<Field> fields = type.children();
        children = new JsonVectorWriter[fields.size()];
        keys = new byte[fields.size()][];
        for (int i = 0; i < children.length; i++) {
            children[i] = new JsonVectorWriter(type.child(i), zone);
            StringBuilder key = JsonFormatter.appendString(
                    new StringBuilder(i == 0 ? "" : ","), fields.get(i).name());
            keys[i] = key.append(':').toString().getBytes(UTF_8);
        }
        hasPhysicalFormat = Utf8Buffer.supportsType(type);
        isInteger = type.isInteger();
        isPlainString = type.kind() == Kind.VARCHAR && !type.isJson();
        parser = type.isJson() ? new Utf8JsonParser(false) : null;
    }

    public void appendValue(FlatVector vector, int row, Utf8Buffer output) {
        if (vector.isNull(row)) {
            output.append(NULL);
        } else if (isInteger && ((LongVector) vector).values()[row] != Long.MIN_VALUE) {
            output.appendInteger(((LongVector) vector).values()[row]);
        } else if (isPlainString) {
            BytesVector strings = (BytesVector) vector;
            int start = strings.starts()[row];
            JsonCopier.appendString(strings.data(), start, start + strings.lengths()[row], output);
        } else {
            appendOtherValue(vector, row, output);
        }
    }

    private void appendOtherValue(FlatVector vector, int row, Utf8Buffer output) {
        if (!tryAppendValue(vector, row, output)) {
            StringBuilder json = new StringBuilder();
            JsonFormatter.append(json, type, Values.get(type, vector, row), zone);
            output.append(json.toString().getBytes(UTF_8));
        }
    }

    private boolean tryAppendValue(FlatVector vector, int row, Utf8Buffer output) {
        if (vector instanceof LongVector longs) {
            return tryAppendLong(longs, row, output);
        } else if (vector instanceof BytesVector strings) {
            return parser != null && tryAppendDocument(parser, strings, row, output);
        } else if (vector instanceof DoubleVector doubles) {
            return type.kind() == Kind.DOUBLE && output.tryAppendDouble(doubles.values()[row]);
        } else if (vector instanceof StructVector struct) {
            output.append('{');
            for (int i = 0; i < children.length; i++) {
                output.append(keys[i]);
                children[i].appendValue(struct.field(i), row, output);
            }
            output.append('}');
        } else if (type.kind() == Kind.ARRAY) {
            appendArray((ListVector) vector, row, output);
        }
        return type.kind() != Kind.MAP;
    }

    private boolean tryAppendLong(LongVector longs, int row, Utf8Buffer output) {
        long value = longs.values()[row];
        if (type.kind() == Kind.BOOLEAN) {
            output.append(value != 0 ? TRUE : FALSE);
        } else if (!hasPhysicalFormat || !longs.fitsLong(row) || !Utf8Buffer.isInRange(type, value)) {
            return false;
        } else if (type.isNumber()) {
            output.appendPhysicalValue(type, value, 'T');
        } else {
            output.append('"');
            output.appendPhysicalValue(type, value, 'T');
            output.append('"');
        }
        return true;
    }

    private static boolean tryAppendDocument(Utf8JsonParser parser, BytesVector documents, int row, Utf8Buffer output) {
        int start = documents.starts()[row];
        int initialSize = output.size();
        try {
            JsonCopier.copyCompact(
                    parser,
                    parser.readRoot(documents.data(), start, start + documents.lengths()[row]),
                    output);
            parser.finishDocument();
            return true;
        } catch (JsonSyntaxException _) {
            output.truncate(initialSize);
            return false;
        }
    }

    private void appendArray(ListVector lists, int row, Utf8Buffer output) {
        output.append('[');
        for (int i = 0; i < lists.lengths()[row]; i++) {
            if (i > 0) {
                output.append(',');
            }
            children[0].appendValue(lists.elements(), lists.starts()[row] + i, output);
        }
        output.append(']');
    }
}
