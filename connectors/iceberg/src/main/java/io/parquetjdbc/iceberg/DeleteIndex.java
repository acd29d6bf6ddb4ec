package io.parquetjdbc.iceberg;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.MetadataReservation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the delete files that apply to a data file. It loads only the delete manifests of the partitions that a scan reads.
 *
 * <p>It is thread-safe. Only threads of one statement acquire its lock, and the memory pool's callbacks never do, so it may reserve memory under it.
 */
final class DeleteIndex {
    /** The scope of the equality deletes of an unpartitioned spec. */
    private static final FileEntry.Partition ALL_PARTITIONS = new FileEntry.Partition(-1, List.of());

    private static final int INDEX_ENTRY_BYTES = 96;

    private final SnapshotManifests manifests;
    private final IcebergSchemas schemas;
    private final QueryContext context;
    private final MetadataReservation memory = new MetadataReservation("index the delete files of an Iceberg table");
    private final Set<FileEntry.Partition> loadedPartitions = new HashSet<>();
    private final Map<String, List<FileEntry>> deletesByDataPath = new HashMap<>();
    private final Map<FileEntry.Partition, List<FileEntry>> positionDeletesByPartition = new HashMap<>();
    private final Map<FileEntry.Partition, Map<List<Integer>, EqualityGroup>> equalityGroupsByPartition =
            new HashMap<>();
    private @Nullable List<ManifestList.Entry> unloadedManifests;

    /** The equality delete files of one partition that compare the same fields. It is complete once {@link #findDeletes} returns it. */
    static final class EqualityGroup {
        final List<Integer> fieldIds;
        final List<FileEntry> files = new ArrayList<>();
        private long maxSequenceNumber = Long.MIN_VALUE;
        private double recordCount;

        EqualityGroup(List<Integer> fieldIds) {
            this.fieldIds = fieldIds;
        }

        private void addFile(FileEntry file) {
            files.add(file);
            maxSequenceNumber = Math.max(maxSequenceNumber, file.sequenceNumber());
            recordCount += (double) file.recordCount();
        }
    }

    /** @param positionFiles position delete files or a deletion vector */
    record Deletes(List<FileEntry> positionFiles, List<EqualityGroup> equalityGroups) {
        static final Deletes NONE = new Deletes(List.of(), List.of());

        boolean isEmpty() {
            return positionFiles.isEmpty() && equalityGroups.isEmpty();
        }

        /** Returns the declared number of delete records, clamped to the non-negative {@code int} range. */
        long countRecords() {
            double recordCount =
                    positionFiles.stream().mapToDouble(FileEntry::recordCount).sum()
                            + equalityGroups.stream()
                                    .mapToDouble(group -> group.recordCount)
                                    .sum();
            return Math.max(0, (int) recordCount);
        }
    }

    DeleteIndex(SnapshotManifests manifests, IcebergSchemas schemas, QueryContext context) {
        this.manifests = manifests;
        this.schemas = schemas;
        this.context = context;
    }

    Deletes findDeletes(FileEntry dataFile) {
        return manifests.getManifestList().deleteManifests().isEmpty() ? Deletes.NONE : matchDeletes(dataFile);
    }

    /** A position delete also applies to the rows of its own commit, and an equality delete does not. */
    private synchronized Deletes matchDeletes(FileEntry dataFile) {
        loadManifests(Set.of(dataFile.partition()));
        List<FileEntry> positionFiles = Stream.concat(
                        deletesByDataPath.getOrDefault(dataFile.path(), List.of()).stream(),
                        positionDeletesByPartition.getOrDefault(dataFile.partition(), List.of()).stream()
                                .filter(file -> mayContainPath(file, dataFile.path())))
                .filter(file -> file.sequenceNumber() >= dataFile.sequenceNumber())
                .toList();
        List<FileEntry> vectors = positionFiles.stream()
                .filter(file -> file.deleteDetails() instanceof FileEntry.DeletionVector)
                .toList();
        if (vectors.size() > 1) {
            throw ParquetException.corrupt("The Iceberg data file " + dataFile.path() + " has " + vectors.size()
                    + " deletion vectors, but at most one is allowed");
        }
        List<EqualityGroup> equalityGroups = Stream.of(dataFile.partition(), ALL_PARTITIONS)
                .flatMap(partition -> equalityGroupsByPartition.getOrDefault(partition, Map.of()).values().stream())
                .filter(group -> group.maxSequenceNumber > dataFile.sequenceNumber())
                .toList();
        // A deletion vector contains the file's earlier position deletes.
        return new Deletes(vectors.isEmpty() ? positionFiles : vectors, equalityGroups);
    }

    private static boolean mayContainPath(FileEntry file, String path) {
        FileEntry.PositionDeletes bounds = (FileEntry.PositionDeletes) requireNonNull(file.deleteDetails());
        return (bounds.minDataPath() == null || bounds.minDataPath().compareTo(path) <= 0)
                && (bounds.maxDataPath() == null || bounds.maxDataPath().compareTo(path) >= 0);
    }

    /** Indexes all delete files that may apply to the data files of {@code partitions}. */
    synchronized void loadManifests(Set<FileEntry.Partition> partitions) {
        List<FileEntry.Partition> newPartitions = partitions.stream()
                .filter(partition -> !loadedPartitions.contains(partition))
                .toList();
        if (newPartitions.isEmpty()) {
            return;
        }
        List<ManifestList.Entry> requiredManifests = new ArrayList<>();
        List<ManifestList.Entry> otherManifests = new ArrayList<>();
        for (ManifestList.Entry manifest : Objects.requireNonNullElse(
                unloadedManifests, manifests.getManifestList().deleteManifests())) {
            context.checkCancelled();
            boolean isRequired =
                    isUnpartitioned(manifest.specId()) || newPartitions.stream().anyMatch(manifest::mayContain);
            (isRequired ? requiredManifests : otherManifests).add(manifest);
        }
        List<FileEntry> loadedFiles = manifests.loadEntries(requiredManifests);
        memory.add((long) INDEX_ENTRY_BYTES * (newPartitions.size() + loadedFiles.size()), context);
        loadedFiles.forEach(this::indexFile);
        unloadedManifests = otherManifests;
        loadedPartitions.addAll(newPartitions);
    }

    private boolean isUnpartitioned(int specId) {
        return schemas.getSpec(specId).isUnpartitioned();
    }

    private void indexFile(FileEntry file) {
        switch (requireNonNull(file.deleteDetails())) {
            case FileEntry.DeletionVector vector -> addToIndex(deletesByDataPath, vector.dataPath(), file);
            case FileEntry.PositionDeletes(String min, String max)
            when min != null && min.equals(max) -> addToIndex(deletesByDataPath, min, file);
            case FileEntry.PositionDeletes _ -> addToIndex(positionDeletesByPartition, file.partition(), file);
            case FileEntry.EqualityDeletes(List<Integer> fieldIds) ->
                equalityGroupsByPartition
                        .computeIfAbsent(
                                isUnpartitioned(file.partition().specId()) ? ALL_PARTITIONS : file.partition(),
                                _ -> new LinkedHashMap<>())
                        .computeIfAbsent(fieldIds, EqualityGroup::new)
                        .addFile(file);
        }
    }

    private static <K> void addToIndex(Map<K, List<FileEntry>> index, K key, FileEntry file) {
        index.computeIfAbsent(key, _ -> new ArrayList<>(1)).add(file);
    }
}
