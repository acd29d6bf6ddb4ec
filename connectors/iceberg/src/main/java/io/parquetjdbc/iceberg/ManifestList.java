package io.parquetjdbc.iceberg;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.catalog.SharedMetadataCache;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The manifests of a snapshot that have live files, the oldest first. It references no statement. */
record ManifestList(
        List<ManifestList.Entry> dataManifests, List<ManifestList.Entry> deleteManifests, long retainedBytes) {
    private static final int MANIFEST_BYTES = 384;
    private static final int SUMMARY_BYTES = 320;

    private static final SharedMetadataCache<CacheKey, ManifestList> CACHE =
            new SharedMetadataCache<>(16, ManifestList::retainedBytes);

    /** The partition types are those with which the summaries were decoded. */
    private record CacheKey(StoredFile file, Map<Integer, Types.StructType> partitionTypes) {}

    /** @param fileCount the number of live files; {@code rowCount} is their total record count */
    record Entry(ManifestFile file, int specId, List<PartitionRange> partitionRanges, int fileCount, long rowCount) {
        boolean mayContain(FileEntry.Partition partition) {
            return partition.specId() == specId
                    && IntStream.range(0, partitionRanges.size())
                            .allMatch(index -> partitionRanges
                                    .get(index)
                                    .mayContain(partition.values().get(index)));
        }
    }

    static ManifestList loadList(@Nullable Snapshot snapshot, TableFiles files, IcebergSchemas schemas) {
        if (snapshot == null) {
            return new ManifestList(List.of(), List.of(), 0);
        } else if (snapshot.keyId() != null) {
            throw IcebergErrors.createEncryptionError("The table " + files.getTableLocation());
        } else if (snapshot.manifestListLocation() == null) {
            return listEmbeddedManifests(snapshot, files, schemas);
        }
        QueryContext context = files.getContext();
        // The size is not recorded. This handle only serves as the key, for which a remote store needs no request.
        CacheKey key = new CacheKey(
                files.describeFile(snapshot.manifestListLocation(), 0, snapshot.snapshotId()),
                schemas.getPartitionTypes());
        ManifestList list = CACHE.getOrLoad(key, () -> parseFile(snapshot, files, schemas), context);
        CACHE.pin(key, list, "retain the manifest list of the Iceberg table " + files.getTableLocation(), context);
        return list;
    }

    private static ManifestList parseFile(Snapshot snapshot, TableFiles files, IcebergSchemas schemas) {
        StoredFile file = files.resolver().getFile(snapshot.manifestListLocation());
        List<ManifestFile> manifests =
                IcebergErrors.translateErrors("the Iceberg manifest list " + file.location(), () -> {
                    try (AvroInputStream stream = new AvroInputStream(file, true, files.getContext())) {
                        return readManifests(snapshot, new AvroFileIO(stream));
                    }
                });
        return createList(manifests, manifest -> schemas.getSpec(manifest.partitionSpecId()), files);
    }

    /** A snapshot retains the manifests that it has read, so they are read through a copy that no cache holds. */
    private static List<ManifestFile> readManifests(Snapshot snapshot, FileIO io) {
        return SnapshotParser.fromJson(SnapshotParser.toJson(snapshot, false)).allManifests(io);
    }

    /** Format version 1 allows a snapshot to list the paths of its manifests. Only their headers name their specs. */
    private static ManifestList listEmbeddedManifests(Snapshot snapshot, TableFiles files, IcebergSchemas schemas) {
        List<ManifestFile> manifests = List.copyOf(readManifests(snapshot, AvroFileIO.WITHOUT_CONTENT));
        return createList(manifests, manifest -> schemas.getSpec(ManifestParser.readSpecId(manifest, files)), files);
    }

    private static ManifestList createList(
            List<ManifestFile> manifests, Function<ManifestFile, PartitionSpec> getSpec, TableFiles files) {
        List<Entry> entries = new ArrayList<>();
        long retainedBytes = 0;
        // Writers prepend new manifests, and format version 1 has no sequence numbers.
        for (ManifestFile manifest : manifests.reversed()) {
            files.getContext().checkCancelled();
            Entry entry = createEntry(manifest, getSpec.apply(manifest), files);
            if (entry.fileCount() > 0) {
                entries.add(entry);
                retainedBytes += MANIFEST_BYTES
                        + manifest.path().length()
                        + (long) SUMMARY_BYTES * entry.partitionRanges().size();
            }
        }
        entries.sort(Comparator.comparingLong(entry -> entry.file().minSequenceNumber()));
        Map<Boolean, List<Entry>> entriesByIsData = entries.stream()
                .collect(Collectors.partitioningBy(entry -> entry.file().content() == ManifestContent.DATA));
        return new ManifestList(
                requireNonNull(entriesByIsData.get(true)), requireNonNull(entriesByIsData.get(false)), retainedBytes);
    }

    private static Entry createEntry(ManifestFile manifest, PartitionSpec spec, TableFiles files) {
        List<PartitionRange> ranges = PartitionRange.ofManifest(manifest, spec);
        // The counts are optional in format version 1. A manifest that declares no entry at all was
        // written without them.
        int addedCount = Objects.requireNonNullElse(manifest.addedFilesCount(), -1);
        int existingCount = Objects.requireNonNullElse(manifest.existingFilesCount(), -1);
        if (Math.min(addedCount, existingCount) >= 0
                && (addedCount + existingCount > 0
                        || (addedCount + existingCount == 0 && manifest.hasDeletedFiles()))) {
            long rowCount = Objects.requireNonNullElse(manifest.addedRowsCount(), 0L)
                    + Objects.requireNonNullElse(manifest.existingRowsCount(), 0L);
            return new Entry(manifest, spec.specId(), ranges, addedCount + existingCount, rowCount);
        }
        List<FileEntry> liveFiles =
                Manifest.loadManifest(manifest, spec, files).entries().files();
        return new Entry(
                manifest,
                spec.specId(),
                ranges,
                liveFiles.size(),
                liveFiles.stream().mapToLong(FileEntry::recordCount).sum());
    }
}
