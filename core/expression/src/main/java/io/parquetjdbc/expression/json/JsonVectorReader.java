package io.parquetjdbc.expression.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import io.parquetjdbc.type.Utf8JsonParser;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.StructVector;

/** Appends JSON values to a vector. The readers of a nested type form a tree, as its vectors do. Not thread-safe. */
public abstract class JsonVectorReader {
    private static final int MAX_QUOTED_BYTES = 100;

    final JsonMapping mapping;
    private final FlatVector vector;

    JsonVectorReader(JsonMapping mapping, FlatVector vector) {
        this.mapping = mapping;
        this.vector = vector;
    }

    /** Creates a reader that appends to {@code vector}, which must own its children. */
    public static JsonVectorReader create(JsonMapping mapping, FlatVector vector) {
        return switch (vector) {
            case StructVector structs -> new JsonStructReader(mapping, structs);
            case ListVector lists -> new JsonListReader(mapping, lists);
            default -> new JsonScalarReader(mapping, vector);
        };
    }

    /**
     * Consumes the value whose first token, {@code token}, was just read, and appends one row.
     *
     * @throws JsonMismatchException if the type cannot hold the value; {@link #truncate} must precede the next row
     */
    public abstract void appendValue(Utf8JsonParser parser, JsonToken token);

    /** Discards all but the first {@code rowCount} rows, and any partial row. */
    public void truncate(int rowCount) {
        vector.truncate(Math.min(rowCount, vector.size()));
    }

    /** Consumes a value that the type cannot hold, and appends NULL if the mode allows it. */
    final void rejectValue(Utf8JsonParser parser, JsonToken token) {
        int start = parser.getValueStart();
        parser.skipValue(token);
        if (token != JsonToken.VALUE_NULL && mapping.mode() != JsonMapping.Mode.TRY_CAST) {
            int length = parser.getOffset() - start;
            String text = new String(parser.getInput(), start, Math.min(length, MAX_QUOTED_BYTES), UTF_8);
            throw new JsonMismatchException(
                    JsonMismatchException.Reason.INVALID_VALUE,
                    mapping,
                    length > MAX_QUOTED_BYTES ? text + "..." : text);
        }
        vector.appendNull();
    }
}
