package io.parquetjdbc.text.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.json.JsonVectorWriter;
import io.parquetjdbc.expression.option.StatementOptions;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.text.common.TextOptions;
import io.parquetjdbc.text.common.TextWriter;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.JsonFormatter;
import io.parquetjdbc.vector.FlatVector;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes rows as JSON objects, one per line, with values formatted as by {@link JsonFormatter}. */
public final class JsonWriter extends TextWriter {
    private static final List<String> OPTION_NAMES = List.of("array", "compression");

    private final boolean isArray;
    private final JsonVectorWriter[] valueWriters;
    /** Each column's key, with the comma before it and the colon after it. */
    private final byte[][] keys;

    private boolean hasRows;

    /** Option names are case-insensitive, and values are {@code String}, {@code Long} or {@code Boolean}. */
    public JsonWriter(List<Field> columns, Map<String, ?> options, NewFile file, ZoneId zone, QueryContext context) {
        this(columns, TextOptions.parseOptions(options, "FORMAT json", OPTION_NAMES), file, zone, context);
    }

    private JsonWriter(List<Field> columns, StatementOptions options, NewFile file, ZoneId zone, QueryContext context) {
        super(columns, options, file, zone, context);
        isArray = options.getBoolean("array", false);
        valueWriters = columns.stream()
                .map(column -> new JsonVectorWriter(column.type(), zone))
                .toArray(JsonVectorWriter[]::new);
        keys = new byte[columns.size()][];
        Set<String> names = new HashSet<>();
        for (int i = 0; i < keys.length; i++) {
            String name = columns.get(i).name();
            if (!names.add(name)) {
                throw new ParquetException(
                        ErrorCode.DUPLICATE_NAME,
                        "A JSON object cannot have two fields called " + name + ". Rename one with AS");
            }
            keys[i] = (JsonFormatter.appendString(new StringBuilder(i == 0 ? "" : ","), name) + ":").getBytes(UTF_8);
        }
        if (isArray) {
            buffer.append('[');
        }
    }

    @Override
    protected void appendRow(FlatVector[] vectors, int row) {
        if (isArray) {
            if (hasRows) {
                buffer.append(',');
            }
            buffer.append('\n');
        }
        hasRows = true;
        buffer.append('{');
        for (int i = 0; i < vectors.length; i++) {
            buffer.append(keys[i]);
            valueWriters[i].appendValue(vectors[i], row, buffer);
        }
        buffer.append('}');
        if (!isArray) {
            buffer.append('\n');
        }
    }

    @Override
    protected void appendEnd() {
        if (isArray) {
            buffer.append((hasRows ? "\n]\n" : "]\n").getBytes(UTF_8));
        }
    }
}
