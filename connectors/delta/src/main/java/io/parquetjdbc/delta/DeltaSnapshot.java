package io.parquetjdbc.delta;

import io.delta.kernel.TableManager;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.ScanImpl;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.parquetjdbc.catalog.SharedMetadataCache;
import io.parquetjdbc.catalog.TableRoot;
import io.parquetjdbc.catalog.TableVersion;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.table.MetadataReservation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * The state of a Delta table at one version. It references no statement, and is cached by the versions of the log's files.
 *
 * @param identity a cache key for derived values that does not retain the snapshot
 * @param firstInCommitTimestampVersion the version from which commits have in-commit timestamps, or {@link Long#MAX_VALUE}
 */
record DeltaSnapshot(
        Object identity,
        String tableId,
        DeltaSchema schema,
        List<String> partitionColumns,
        List<DeltaSnapshot.AddFileEntry> addFiles,
        long firstInCommitTimestampVersion,
        long retainedBytes) {
    private static final int MAX_ATTEMPTS = 3;
    /** An {@link AddFileEntry} and its two strings, without their characters. */
    private static final int ADD_FILE_BYTES = 136;

    private static final int LOG_FILE_BYTES = 256;
    private static final int COLUMN_BYTES = 512;
    private static final int PARTITION_VALUE_BYTES = 192;
    private static final int DELETION_VECTOR_BYTES = 192;
    /** The bytes that Kernel retains for each action until the replay ends, to match it with a removal. */
    private static final int REPLAY_BYTES = 512;

    /** Statistics only save footer reads, so those beyond the engine's memory limit divided by this are dropped. */
    private static final int STATISTICS_LIMIT_DIVISOR = 4;

    private static final SharedMetadataCache<List<StoredFile>, DeltaSnapshot> CACHE =
            new SharedMetadataCache<>(2, DeltaSnapshot::retainedBytes);

    /** A data file. {@code statistics} is JSON, or empty. */
    record AddFileEntry(
            String path,
            long size,
            long modificationTime,
            Map<String, String> partitionValues,
            String statistics,
            @Nullable DeletionVectorDescriptor deletionVector) {
        /** Returns the heap size without {@code partitionValues}, which the files of a partition share. */
        long estimateBytes() {
            return ADD_FILE_BYTES
                    + (long) path.length()
                    + statistics.length()
                    + (deletionVector == null
                            ? 0
                            : DELETION_VECTOR_BYTES
                                    + deletionVector.getPathOrInlineDv().length());
        }
    }

    static DeltaSnapshot load(TableRoot tableRoot, TableVersion version) {
        for (int attempt = 1; ; attempt++) {
            try {
                return loadAndPin(tableRoot, DeltaVersionSelector.listLogFiles(tableRoot, version));
            } catch (ParquetException e) {
                // A checkpoint or commit was replaced after the log was listed.
                if (e.code() != ErrorCode.FILE_CHANGED || attempt == MAX_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private static DeltaSnapshot loadAndPin(TableRoot tableRoot, NavigableMap<String, StoredFile> logFiles) {
        DeltaSnapshot snapshot = replayOrGetCached(tableRoot, logFiles);
        CACHE.pin(
                List.copyOf(logFiles.values()),
                snapshot,
                "retain the file list of the Delta table " + tableRoot.getLocation(),
                tableRoot.getContext());
        return snapshot;
    }

    /** Returns the last version in {@code logFiles}, without reserving its memory for the statement. */
    static DeltaSnapshot replayOrGetCached(TableRoot tableRoot, NavigableMap<String, StoredFile> logFiles) {
        QueryContext context = tableRoot.getContext();
        return CACHE.getOrLoad(
                List.copyOf(logFiles.values()),
                () -> {
                    try (MetadataReservation memory = new MetadataReservation("read the log of a Delta table")) {
                        return DeltaErrors.translateErrors(
                                tableRoot,
                                () -> replayLog(
                                        new DeltaKernelEngine(tableRoot, logFiles), logFiles.size(), memory, context));
                    }
                },
                context);
    }

    private static DeltaSnapshot replayLog(
            DeltaKernelEngine engine, int logFileCount, MetadataReservation memory, QueryContext context)
            throws IOException {
        SnapshotImpl latest =
                (SnapshotImpl) TableManager.loadSnapshot(DeltaKernelEngine.ROOT).build(engine);
        Protocol protocol = latest.getProtocol();
        boolean allowsMapping = protocol.getMinReaderVersion() == 2
                || protocol.getReaderFeatures().contains("columnMapping");
        String mode =
                allowsMapping ? latest.getTableProperties().getOrDefault("delta.columnMapping.mode", "none") : "none";
        DeltaSchema schema = new DeltaSchema(
                latest.getSchema(), DeltaSchema.ColumnMappingMode.valueOf(mode.toUpperCase(Locale.ROOT)));
        List<AddFileEntry> addFiles = new ArrayList<>();
        Map<Map<String, String>, Map<String, String>> partitions = new HashMap<>();
        long remainingStatisticsBytes = context.getEngine().getMemoryPool().getLimit() / STATISTICS_LIMIT_DIVISOR;
        long retainedBytes = (long) LOG_FILE_BYTES * logFileCount
                + (long) COLUMN_BYTES * latest.getSchema().length();
        // Only {@code ScanImpl} returns the files' statistics.
        ScanImpl scan = (ScanImpl) latest.getScanBuilder().build();
        try (CloseableIterator<Row> rows = Utils.intoRows(scan.getScanFiles(engine, true))) {
            while (rows.hasNext()) {
                context.checkCancelled();
                InputSizeLimit.LISTED_FILES.check(addFiles.size() + 1L);
                Row row = rows.next();
                AddFile action = new AddFile(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL));
                Map<String, String> partitionValues = InternalScanFileUtils.getPartitionValues(row);
                Map<String, String> sharedValues = partitions.putIfAbsent(partitionValues, partitionValues);
                String statistics = action.getStatsJson().orElse("");
                remainingStatisticsBytes -= statistics.length();
                AddFileEntry addFile = new AddFileEntry(
                        DeltaActions.decodePath(action.getPath()),
                        action.getSize(),
                        action.getModificationTime(),
                        sharedValues == null ? partitionValues : sharedValues,
                        remainingStatisticsBytes < 0 ? "" : statistics,
                        action.getDeletionVector().orElse(null));
                long bytes = addFile.estimateBytes()
                        + (sharedValues == null ? PARTITION_VALUE_BYTES * (1L + partitionValues.size()) : 0);
                memory.add(bytes + REPLAY_BYTES, context);
                retainedBytes += bytes;
                addFiles.add(addFile);
            }
        }
        addFiles.sort(Comparator.comparing(addFile -> TableRoot.getSortKey(addFile.path())));
        return new DeltaSnapshot(
                new Object(),
                latest.getMetadata().getId(),
                schema,
                latest.getPartitionColumnNames(),
                addFiles,
                findFirstInCommitTimestampVersion(latest),
                retainedBytes);
    }

    private static long findFirstInCommitTimestampVersion(SnapshotImpl snapshot) {
        Map<String, String> properties = snapshot.getTableProperties();
        return Boolean.parseBoolean(properties.get("delta.enableInCommitTimestamps"))
                ? Long.parseLong(properties.getOrDefault("delta.inCommitTimestampEnablementVersion", "0"))
                : Long.MAX_VALUE;
    }
}
