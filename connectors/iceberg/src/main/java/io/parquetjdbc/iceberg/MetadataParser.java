package io.parquetjdbc.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.schema.SchemaReader;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.MetadataReservation;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongConsumer;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;

/** Parses the JSON of a table's metadata within the memory limit. */
public final class MetadataParser {
    private static final int MAX_FORMAT_VERSION = 3;

    /** In JSON levels, of which each nested struct uses three. It bounds the recursion of the library's schema parser. */
    private static final int MAX_SCHEMA_DEPTH = SchemaReader.MAX_DEPTH;

    private MetadataParser() {}

    /** Parses {@code input}, and adds the size of the tree to {@code memory} before it is allocated. */
    public static JsonNode readJson(InputStream input, MetadataReservation memory, QueryContext context)
            throws IOException {
        return readJson(input, bytes -> {
            context.checkCancelled();
            memory.add(bytes, context);
        });
    }

    static JsonNode readJson(InputStream input, LongConsumer sizeListener) throws IOException {
        return JsonUtil.mapper().readValue(new TreeSizeEstimator(input, sizeListener), JsonNode.class);
    }

    /** Returns the metadata in {@code json}. Throws a {@link ParquetException} if it is invalid or has an unsupported version. */
    public static TableMetadata parseMetadata(JsonNode json) {
        return IcebergErrors.translateErrors("the Iceberg table metadata", () -> convertTree(json));
    }

    static TableMetadata convertTree(JsonNode json) {
        int formatVersion = json.path("format-version").asInt();
        if (json.has("view-uuid")) {
            throw ParquetException.unsupported("it describes an Iceberg view, which is not supported");
        } else if (formatVersion > MAX_FORMAT_VERSION) {
            throw ParquetException.unsupported("its format-version " + formatVersion
                    + " is not supported; the highest supported version is " + MAX_FORMAT_VERSION);
        }
        InputSizeLimit.PATH_CHARACTERS.check(
                countPathCharacters(json.path("schema"), 0, 0) + countPathCharacters(json.path("schemas"), 0, 0));
        return TableMetadataParser.fromJson(json);
    }

    /** The library indexes each field of a schema by its full name, so its memory can be quadratic in the size of the JSON. */
    private static long countPathCharacters(JsonNode node, long prefixLength, int depth) {
        if (depth > MAX_SCHEMA_DEPTH) {
            throw new ParquetException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "its schema is nested more than " + MAX_SCHEMA_DEPTH + " JSON levels deep");
        }
        long pathLength = prefixLength + node.path("name").asText().length() + 1;
        long characterCount = node.has("type") ? pathLength : 0;
        for (JsonNode child : node) {
            characterCount += child.isContainerNode() ? countPathCharacters(child, pathLength, depth + 1) : 0;
        }
        return characterCount;
    }

    /** Reports the approximate heap size of the tree that each chunk of JSON text becomes. */
    private static final class TreeSizeEstimator extends FilterInputStream {
        private static final int NODE_BYTES = 56;

        private final LongConsumer sizeListener;

        TreeSizeEstimator(InputStream input, LongConsumer sizeListener) {
            super(input);
            this.sizeListener = sizeListener;
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            int count = in.read(target, offset, length);
            long bytes = 0;
            for (int i = offset; i < offset + count; i++) {
                bytes += switch (target[i]) {
                    case '{', '[' -> 2 * NODE_BYTES;
                    case ':', ',' -> NODE_BYTES;
                    default -> Character.BYTES;
                };
            }
            sizeListener.accept(bytes);
            return count;
        }
    }
}
