package io.parquetjdbc.iceberg;

import io.parquetjdbc.catalog.ImmutableFiles;
import io.parquetjdbc.catalog.SharedMetadataCache;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import java.util.List;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Types;

/**
 * The live files of a manifest. It references no statement.
 *
 * @param metrics one for each data file; empty in a manifest of delete files. A statement needs them only while it prunes
 */
record Manifest(Manifest.Entries entries, List<FileMetrics> metrics, long retainedBytes) {

    private static final SharedMetadataCache<CacheKey, Manifest> CACHE =
            new SharedMetadataCache<>(4, Manifest::retainedBytes);

    /** Entries inherit the sequence number from the manifest list. */
    private record CacheKey(
            StoredFile file,
            long sequenceNumber,
            ManifestContent content,
            int specId,
            Types.StructType partitionType) {}

    /** The part of a manifest that a statement retains. */
    record Entries(List<FileEntry> files, long retainedBytes) {}

    static Manifest loadManifest(ManifestFile manifest, PartitionSpec spec, TableFiles files) {
        if (manifest.keyMetadata() != null && manifest.keyMetadata().hasRemaining()) {
            throw IcebergErrors.createEncryptionError("The manifest " + manifest.path());
        }
        QueryContext context = files.getContext();
        StoredFile file = files.describeFile(manifest.path(), manifest.length(), manifest.sequenceNumber());
        CacheKey key =
                new CacheKey(file, manifest.sequenceNumber(), manifest.content(), spec.specId(), spec.partitionType());
        return CACHE.getOrLoad(
                key,
                () -> ImmutableFiles.readFile(
                        file,
                        () -> files.resolver().getFile(manifest.path()),
                        storedFile -> ManifestParser.parseManifest(storedFile, manifest, spec, context)),
                context);
    }
}
