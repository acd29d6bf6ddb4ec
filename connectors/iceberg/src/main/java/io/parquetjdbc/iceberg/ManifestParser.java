package io.parquetjdbc.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.table.MetadataReservation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Parses a manifest with iceberg-core, and converts its entries to {@link FileEntry} and {@link FileMetrics}. */
final class ManifestParser {
    /** A {@link Manifest} without its files, and its cache key. */
    private static final int MANIFEST_BYTES = 1024;

    private ManifestParser() {}

    /** Parses {@code file}, the content of {@code manifest}, whose partitions have {@code spec}. */
    static Manifest parseManifest(StoredFile file, ManifestFile manifest, PartitionSpec spec, QueryContext context) {
        return IcebergErrors.translateErrors(formatSubject(file), () -> readEntries(file, manifest, spec, context));
    }

    /** Reads the id of the partition spec from the header of {@code manifest}. */
    static int readSpecId(ManifestFile manifest, TableFiles files) {
        StoredFile file = files.resolver().getFile(manifest.path());
        return IcebergErrors.translateErrors(formatSubject(file), () -> {
            try (AvroInputStream stream = new AvroInputStream(file, false, files.getContext())) {
                return Integer.parseInt(Objects.requireNonNullElse(stream.readHeaderEntry("partition-spec-id"), "0"));
            }
        });
    }

    private static String formatSubject(StoredFile file) {
        return "the Iceberg manifest " + file.location();
    }

    private static Manifest readEntries(
            StoredFile file, ManifestFile manifest, PartitionSpec spec, QueryContext context) throws IOException {
        Map<Integer, PartitionSpec> specsById = Map.of(manifest.partitionSpecId(), spec);
        List<FileEntry> entries = new ArrayList<>();
        List<FileMetrics> metrics = new ArrayList<>();
        Map<FileEntry.Partition, FileEntry.Partition> partitions = new HashMap<>();
        long entryBytes = 0;
        long metricsBytes = 0;
        try (MetadataReservation memory = new MetadataReservation("read an Iceberg manifest");
                AvroInputStream stream = new AvroInputStream(file, false, context);
                ManifestReader<? extends ContentFile<?>> reader = manifest.content() == ManifestContent.DATA
                        ? ManifestFiles.read(manifest, new AvroFileIO(stream), specsById)
                        : ManifestFiles.readDeleteManifest(manifest, new AvroFileIO(stream), specsById)) {
            for (ContentFile<?> contentFile : reader) {
                long previousBytes = entryBytes + metricsBytes;
                FileEntry.Partition partition = toPartition(spec, contentFile.partition());
                FileEntry.Partition sharedPartition = partitions.putIfAbsent(partition, partition);
                FileEntry entry = toEntry(contentFile, sharedPartition == null ? partition : sharedPartition);
                entries.add(entry);
                entryBytes += entry.estimateBytes() + (sharedPartition == null ? partition.estimateBytes() : 0);
                if (entry.deleteDetails() == null) {
                    metrics.add(new FileMetrics(contentFile));
                    metricsBytes += metrics.getLast().getRetainedBytes();
                }
                memory.add(entryBytes + metricsBytes - previousBytes, context);
            }
        }
        return new Manifest(
                new Manifest.Entries(entries, entryBytes), metrics, MANIFEST_BYTES + entryBytes + metricsBytes);
    }

    private static FileEntry.Partition toPartition(PartitionSpec spec, StructLike values) {
        List<@Nullable Object> normalizedValues = new ArrayList<>(spec.fields().size());
        for (int index = 0; index < spec.fields().size(); index++) {
            normalizedValues.add(IcebergValues.normalizeValue(values.get(index, Object.class)));
        }
        return new FileEntry.Partition(spec.specId(), normalizedValues);
    }

    private static FileEntry toEntry(ContentFile<?> file, FileEntry.Partition partition) {
        if (file.dataSequenceNumber() == null) {
            throw ParquetException.corrupt("the existing file " + file.location() + " has no sequence number");
        } else if ((file instanceof DeleteFile) == (file.content() == FileContent.DATA)) {
            throw ParquetException.corrupt("the content " + file.content() + " of " + file.location()
                    + " does not match that of its manifest");
        }
        return new FileEntry(
                file.location(),
                file.format(),
                file.keyMetadata() != null && file.keyMetadata().hasRemaining(),
                file.fileSizeInBytes(),
                file.recordCount(),
                file.dataSequenceNumber(),
                partition,
                file instanceof DeleteFile deleteFile ? toDeleteDetails(deleteFile) : null);
    }

    private static FileEntry.DeleteDetails toDeleteDetails(DeleteFile file) {
        String dataPath = file.referencedDataFile();
        if (file.content() == FileContent.EQUALITY_DELETES) {
            if (file.equalityFieldIds() == null || file.equalityFieldIds().isEmpty()) {
                throw ParquetException.corrupt("the equality delete file " + file.location() + " has no equality_ids");
            }
            return new FileEntry.EqualityDeletes(
                    file.equalityFieldIds().stream().distinct().sorted().toList());
        } else if (file.format() == FileFormat.PUFFIN) {
            if (dataPath == null || file.contentOffset() == null || file.contentSizeInBytes() == null) {
                throw ParquetException.corrupt("a deletion vector in " + file.location()
                        + " has no referenced_data_file, content_offset or content_size_in_bytes");
            }
            return new FileEntry.DeletionVector(dataPath, file.contentOffset(), file.contentSizeInBytes());
        }
        return dataPath != null
                ? new FileEntry.PositionDeletes(dataPath, dataPath)
                : new FileEntry.PositionDeletes(findPathBound(file.lowerBounds()), findPathBound(file.upperBounds()));
    }

    /** Returns null unless the bound is ASCII, with which UTF-16 strings compare as their UTF-8 bytes do. */
    private static @Nullable String findPathBound(@Nullable Map<Integer, ByteBuffer> bounds) {
        ByteBuffer bound = bounds == null ? null : bounds.get(MetadataColumns.DELETE_FILE_PATH.fieldId());
        String path = bound == null ? null : new String(ByteBuffers.toByteArray(bound), UTF_8);
        return path != null && CharMatcher.ascii().matchesAllOf(path) ? path : null;
    }
}
