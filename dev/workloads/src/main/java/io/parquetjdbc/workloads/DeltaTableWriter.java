package io.parquetjdbc.workloads;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import org.roaringbitmap.RoaringBitmap;

/** Writes Delta logs and deletion vectors according to the Delta protocol, independently of the driver. */
public final class DeltaTableWriter {
    private static final int PORTABLE_BITMAP_MAGIC = 1681511377;

    private DeltaTableWriter() {}

    /**
     * Creates a table of one commit, with statistics, from copies of {@code parquetFiles}. They must have the same flat columns.
     *
     * @param isDeleted selects the rows for a file's deletion vector by their positions; if it selects none, the file has no vector
     */
    public static void writeTable(List<Path> parquetFiles, Path tableDirectory, LongPredicate isDeleted)
            throws IOException, SQLException {
        Path logDirectory = Files.createDirectories(tableDirectory.resolve("_delta_log"));
        try (Connection connection = DuckDb.connect();
                Statement statement = connection.createStatement()) {
            Map<String, String> types = readColumnTypes(parquetFiles.getFirst(), statement);
            List<String> actions = new ArrayList<>(List.of("""
                    {"protocol": {"minReaderVersion": 3, "minWriterVersion": 7, "readerFeatures": ["deletionVectors", "timestampNtz"], \
                    "writerFeatures": ["deletionVectors", "timestampNtz"]}}""", formatMetadata(types)));
            for (int i = 0; i < parquetFiles.size(); i++) {
                Path file = Files.copy(parquetFiles.get(i), tableDirectory.resolve("part-" + i + ".parquet"));
                actions.add(formatAdd(file, i, types, isDeleted, statement));
            }
            Files.write(logDirectory.resolve("0".repeat(20) + ".json"), actions);
        }
    }

    /** Returns the Delta type of each column. */
    private static Map<String, String> readColumnTypes(Path file, Statement statement) throws SQLException {
        Map<String, String> types = new LinkedHashMap<>();
        try (ResultSet columns = statement.executeQuery("DESCRIBE FROM " + DuckDb.quoteLiteral(file))) {
            while (columns.next()) {
                String type = columns.getString("column_type").toLowerCase(Locale.ROOT);
                types.put(
                        columns.getString("column_name"),
                        switch (type) {
                            case "bigint" -> "long";
                            case "varchar" -> "string";
                            case "timestamp" -> "timestamp_ntz";
                            case "timestamp with time zone" -> "timestamp";
                            default -> type;
                        });
            }
        }
        return types;
    }

    private static String formatMetadata(Map<String, String> types) {
        String schema = types.entrySet().stream()
                .map(column -> "{\"name\": %s, \"type\": \"%s\", \"nullable\": true, \"metadata\": {}}"
                        .formatted(quoteJson(column.getKey()), column.getValue()))
                .collect(Collectors.joining(", ", "{\"type\": \"struct\", \"fields\": [", "]}"));
        return """
                {"metaData": {"id": "%s", "format": {"provider": "parquet", "options": {}}, "schemaString": %s, \
                "partitionColumns": [], "configuration": {}}}""".formatted(UUID.randomUUID(), quoteJson(schema));
    }

    private static String formatAdd(
            Path file, int fileIndex, Map<String, String> types, LongPredicate isDeleted, Statement statement)
            throws IOException, SQLException {
        String query =
                "SELECT count(*), json_object('numRecords', count(*), 'minValues', %s, 'maxValues', %s, 'nullCount', %s) FROM %s"
                        .formatted(
                                formatAggregates("min", types),
                                formatAggregates("max", types),
                                formatAggregates("count(*) - count", types),
                                DuckDb.quoteLiteral(file));
        try (ResultSet statistics = statement.executeQuery(query)) {
            statistics.next();
            RoaringBitmap deletedRows = new RoaringBitmap();
            for (int row = 0, rowCount = statistics.getInt(1); row < rowCount; row++) {
                if (isDeleted.test(row)) {
                    deletedRows.add(row);
                }
            }
            return """
                    {"add": {"path": "%s", "partitionValues": {}, "size": %d, "modificationTime": 1, "dataChange": true, "stats": %s%s}}""".formatted(
                            file.getFileName(),
                            Files.size(file),
                            quoteJson(statistics.getString(2)),
                            deletedRows.isEmpty()
                                    ? ""
                                    : writeDeletionVector(deletedRows, fileIndex, requireNonNull(file.getParent())));
        }
    }

    private static String formatAggregates(String function, Map<String, String> types) {
        return types.keySet().stream()
                .map(name -> "'%s', %s(\"%1$s\")".formatted(name, function))
                .collect(Collectors.joining(", ", "json_object(", ")"));
    }

    /**
     * Writes a file with one deletion vector, and returns a comma and the {@code deletionVector} field of its add action.
     *
     * @param vectorId distinguishes the vectors of one table; not negative
     */
    public static String writeDeletionVector(RoaringBitmap deletedRows, int vectorId, Path tableDirectory)
            throws IOException {
        byte[] vector = serializeVector(deletedRows);
        Files.write(
                tableDirectory.resolve("deletion_vector_" + new UUID(0, vectorId) + ".bin"),
                ByteBuffer.allocate(9 + vector.length)
                        .put((byte) 1)
                        .putInt(vector.length)
                        .put(vector)
                        .putInt(Hashing.crc32().hashBytes(vector).asInt())
                        .array());
        return ", \"deletionVector\": {\"storageType\": \"u\", \"pathOrInlineDv\": \"%s\", \"offset\": 1, \"sizeInBytes\": %d, \"cardinality\": %d}"
                .formatted(
                        encodeZ85(ByteBuffer.allocate(16).putInt(12, vectorId).array()),
                        vector.length,
                        deletedRows.getLongCardinality());
    }

    /** Returns a vector in the portable format, without length and checksum. */
    public static byte[] serializeVector(RoaringBitmap deletedRows) {
        ByteBuffer vector = ByteBuffer.allocate(16 + deletedRows.serializedSizeInBytes())
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(PORTABLE_BITMAP_MAGIC)
                .putLong(1)
                .putInt(0);
        deletedRows.serialize(vector);
        return vector.array();
    }

    /** Returns {@code bytes}, padded with zeros to a multiple of 4, in the Base85 variant of Delta logs. */
    public static String encodeZ85(byte[] bytes) {
        String alphabet = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";
        ByteBuffer words = ByteBuffer.wrap(Arrays.copyOf(bytes, Math.ceilDiv(bytes.length, 4) * 4));
        StringBuilder text = new StringBuilder();
        while (words.hasRemaining()) {
            long word = Integer.toUnsignedLong(words.getInt());
            for (long divisor = 85L * 85 * 85 * 85; divisor > 0; divisor /= 85) {
                text.append(alphabet.charAt((int) (word / divisor % 85)));
            }
        }
        return text.toString();
    }

    /** Returns {@code text}, which has no control character, as a JSON string. */
    public static String quoteJson(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
