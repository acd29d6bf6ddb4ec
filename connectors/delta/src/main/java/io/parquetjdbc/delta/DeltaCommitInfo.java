package io.parquetjdbc.delta;

import com.fasterxml.jackson.core.JsonParser;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.parquetjdbc.catalog.SharedMetadataCache;
import io.parquetjdbc.catalog.TableRoot;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.FileRangeInputStream;
import io.parquetjdbc.storage.StoredFile;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@code commitInfo} action of a commit. The action and each of its fields are optional.
 *
 * @param timestamp the writer's clock before it committed, in milliseconds
 * @param details the operation's parameters and metrics, and its user and engine
 */
record DeltaCommitInfo(
        @Nullable Long inCommitTimestamp,
        @Nullable Long timestamp,
        @Nullable String operation,
        Map<String, String> details) {
    private static final MapType STRING_MAP = new MapType(StringType.STRING, StringType.STRING, true);
    private static final List<String> DETAIL_MAPS = List.of("operationParameters", "operationMetrics");
    private static final List<String> DETAIL_STRINGS = List.of("userName", "userMetadata", "engineInfo");
    private static final StructType FIELDS = createFields();
    private static final StructType ACTION = new StructType().add("commitInfo", FIELDS);

    private static final int ENTRY_BYTES = 512;
    private static final int DETAIL_BYTES = 144;

    private static final SharedMetadataCache<StoredFile, DeltaCommitInfo> CACHE =
            new SharedMetadataCache<>(32, DeltaCommitInfo::estimateBytes);

    private static StructType createFields() {
        StructType fields = new StructType()
                .add("inCommitTimestamp", LongType.LONG)
                .add("timestamp", LongType.LONG)
                .add("operation", StringType.STRING);
        for (String name : DETAIL_MAPS) {
            fields = fields.add(name, STRING_MAP);
        }
        for (String name : DETAIL_STRINGS) {
            fields = fields.add(name, StringType.STRING);
        }
        return fields;
    }

    static DeltaCommitInfo readInfo(StoredFile commit, TableRoot tableRoot, QueryContext context) {
        return CACHE.getOrLoad(commit, () -> parseInfo(findAction(commit, tableRoot, context)), context);
    }

    /** Most writers write the action on the first line, and some on the last. */
    private static List<?> findAction(StoredFile commit, TableRoot tableRoot, QueryContext context) {
        try (FileRangeInputStream bytes = DeltaLog.openCommit(commit, tableRoot, 0, context);
                JsonParser parser = DeltaColumnVector.JSON.createParser(bytes)) {
            for (List<?> actions = DeltaColumnVector.parseValues(parser, ACTION, 1);
                    !actions.isEmpty();
                    actions = DeltaColumnVector.parseValues(parser, ACTION, 1)) {
                if (actions.getFirst() instanceof List<?> action && action.getFirst() instanceof List<?> fields) {
                    return fields;
                }
            }
            return Collections.nCopies(FIELDS.length(), null);
        } catch (IOException e) {
            throw ParquetException.whileReading(commit.location(), DeltaColumnVector.createCorruptJsonError(e));
        }
    }

    private static DeltaCommitInfo parseInfo(List<?> fields) {
        Map<String, String> details = new LinkedHashMap<>();
        for (String name : DETAIL_MAPS) {
            for (Object entry : fields.get(FIELDS.indexOf(name)) instanceof List<?> entries ? entries : List.of()) {
                if (entry instanceof List<?> pair && pair.getLast() instanceof String value) {
                    details.put(String.valueOf(pair.getFirst()), value);
                }
            }
        }
        for (String name : DETAIL_STRINGS) {
            if (fields.get(FIELDS.indexOf(name)) instanceof String value) {
                details.put(name, value);
            }
        }
        return new DeltaCommitInfo(
                getMillis(fields, "inCommitTimestamp"),
                getMillis(fields, "timestamp"),
                (String) fields.get(FIELDS.indexOf("operation")),
                details);
    }

    private static @Nullable Long getMillis(List<?> fields, String name) {
        return fields.get(FIELDS.indexOf(name)) instanceof Number millis ? millis.longValue() : null;
    }

    long estimateBytes() {
        long bytes = ENTRY_BYTES + (operation == null ? 0L : operation.length());
        for (Map.Entry<String, String> detail : details.entrySet()) {
            bytes += DETAIL_BYTES
                    + (long) detail.getKey().length()
                    + detail.getValue().length();
        }
        return bytes;
    }
}
