package io.parquetjdbc.iceberg;

import com.google.common.base.Strings;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.iceberg.FileFormat;
import org.jspecify.annotations.Nullable;

/**
 * A live data file or delete file in a manifest. It references no statement.
 *
 * @param sequenceNumber the data sequence number, which a compaction does not change
 * @param deleteDetails null for a data file
 */
record FileEntry(
        String path,
        FileFormat format,
        boolean isEncrypted,
        long size,
        long recordCount,
        long sequenceNumber,
        FileEntry.Partition partition,
        FileEntry.@Nullable DeleteDetails deleteDetails) {
    private static final int ENTRY_BYTES = 112;
    private static final int DELETE_DETAILS_BYTES = 256;
    private static final int PARTITION_BYTES = 96;

    /** @param values the {@linkplain IcebergValues#normalizeValue normalized} value of each field of the spec */
    record Partition(int specId, List<@Nullable Object> values) {
        long estimateBytes() {
            return PARTITION_BYTES
                    + values.stream()
                            .mapToLong(value ->
                                    PARTITION_BYTES + (value instanceof ByteBuffer bytes ? bytes.remaining() : 0))
                            .sum();
        }
    }

    /** What a delete file deletes. */
    sealed interface DeleteDetails {}

    /** A blob of a Puffin file. */
    record DeletionVector(String dataPath, long offset, long length) implements DeleteDetails {}

    /** Paths and positions. The bounds of the paths are null if they are unknown, and equal if there is one path. */
    record PositionDeletes(
            @Nullable String minDataPath, @Nullable String maxDataPath) implements DeleteDetails {}

    /** Keys of the fields with the ascending {@code fieldIds}. */
    record EqualityDeletes(List<Integer> fieldIds) implements DeleteDetails {}

    /** Returns the heap size without {@code partition}, which the files of a manifest share. */
    long estimateBytes() {
        long detailsBytes = switch (deleteDetails) {
            case null -> 0;
            case DeletionVector vector ->
                DELETE_DETAILS_BYTES + vector.dataPath().length();
            case PositionDeletes(String min, String max) ->
                DELETE_DETAILS_BYTES
                        + Strings.nullToEmpty(min).length()
                        + Strings.nullToEmpty(max).length();
            case EqualityDeletes(List<Integer> fieldIds) -> DELETE_DETAILS_BYTES + (long) Long.BYTES * fieldIds.size();
        };
        return ENTRY_BYTES + detailsBytes + path.length();
    }
}
