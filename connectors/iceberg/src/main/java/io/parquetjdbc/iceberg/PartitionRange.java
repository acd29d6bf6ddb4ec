package io.parquetjdbc.iceberg;

import com.google.common.collect.Streams;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFile.PartitionFieldSummary;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/**
 * The values of one partition field in a file or a manifest.
 *
 * @param lower a {@linkplain IcebergValues#normalizeValue normalized} value, or null if it is unknown; likewise {@code upper}
 */
record PartitionRange(
        @Nullable Object lower, @Nullable Object upper, boolean mayHaveNull, boolean mayHaveNaN, boolean isAllNull) {
    static final PartitionRange UNKNOWN = new PartitionRange(null, null, true, true, false);

    static PartitionRange ofValue(@Nullable Object value) {
        return new PartitionRange(value, value, value == null, false, value == null);
    }

    /** Returns the range of each field of {@code spec} in {@code manifest}. */
    static List<PartitionRange> ofManifest(ManifestFile manifest, PartitionSpec spec) {
        List<NestedField> fields = spec.partitionType().fields();
        List<PartitionFieldSummary> summaries = manifest.partitions();
        if (summaries == null || summaries.size() != fields.size()) {
            return Collections.nCopies(fields.size(), UNKNOWN);
        }
        return Streams.zip(
                        fields.stream(),
                        summaries.stream(),
                        (field, summary) -> new PartitionRange(
                                IcebergValues.decodeBound(field.type(), summary.lowerBound()),
                                IcebergValues.decodeBound(field.type(), summary.upperBound()),
                                summary.containsNull(),
                                !Objects.equals(summary.containsNaN(), false),
                                false))
                .toList();
    }

    /** Returns false only if the normalized {@code value} is certainly outside this range. */
    boolean mayContain(@Nullable Object value) {
        return value == null ? mayHaveNull : !isLess(value, lower) && !isLess(upper, value);
    }

    private static boolean isLess(@Nullable Object left, @Nullable Object right) {
        if (left instanceof Long leftNumber && right instanceof Long rightNumber) {
            return leftNumber < rightNumber;
        }
        return left instanceof ByteBuffer leftBytes
                && right instanceof ByteBuffer rightBytes
                && Arrays.compareUnsigned(ByteBuffers.toByteArray(leftBytes), ByteBuffers.toByteArray(rightBytes)) < 0;
    }
}
