package io.parquetjdbc.iceberg;

import io.parquetjdbc.catalog.SharedMetadataCache;
import io.parquetjdbc.catalog.deletion.RowBitmap;
import io.parquetjdbc.catalog.mapping.MappedField;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.table.ColumnPath;
import io.parquetjdbc.table.RequiredSubfields;
import io.parquetjdbc.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of data files that a group of equality delete files deletes, by scanning their key columns. The keys of all the group's
 * files form one cached hash table. If they exceed their share of the memory limit, each data file is scanned once for each chunk of them.
 *
 * <p>It is thread-safe, and locks as {@link DeleteIndex} does.
 */
final class EqualityDeleteMatcher {
    /** A hash table is limited to the statement's memory limit divided by this. */
    private static final int LIMIT_DIVISOR = 8;

    private static final String PURPOSE = "read the equality deletes of an Iceberg table";

    private static final SharedMetadataCache<Object, EqualityKeySet> CACHE =
            new SharedMetadataCache<>(4, EqualityKeySet::getRetainedBytes);

    private final List<FileEntry> deleteFiles;
    private final List<Integer> fieldIds;
    private final TableFiles files;
    private final IcebergSchemas schemas;
    private final List<MappedField> columns = new ArrayList<>();
    private final List<ColumnPath> keyPaths = new ArrayList<>();
    private final Object cacheKey;

    /** The inputs that determine the deleted rows of a given data file. {@code columns} include the name mapping. It references no statement. */
    private record GroupKey(
            List<StoredFile> deleteFiles,
            List<Long> sequenceNumbers,
            List<Integer> fieldIds,
            List<MappedField> columns) {}

    EqualityDeleteMatcher(DeleteIndex.EqualityGroup group, TableFiles files, IcebergSchemas schemas) {
        this.deleteFiles = group.files;
        this.fieldIds = group.fieldIds;
        this.files = files;
        this.schemas = schemas;
        for (int fieldId : fieldIds) {
            IcebergSchemas.FieldLocation location = schemas.locateKeyField(fieldId);
            keyPaths.add(new ColumnPath(columns.size(), location.fieldIndexes(), RequiredSubfields.ALL));
            columns.add(location.column());
        }
        GroupKey groupKey = new GroupKey(
                deleteFiles.stream().map(files::describeFile).toList(),
                deleteFiles.stream().map(FileEntry::sequenceNumber).toList(),
                fieldIds,
                columns);
        this.cacheKey = CacheKeyInterner.internKey(groupKey, deleteFiles.size(), files.getContext());
    }

    /** Returns a token for the delete files and key columns of the group. */
    Object getCacheKey() {
        return cacheKey;
    }

    RowBitmap findDeletedRows(FileEntry dataFile, QueryContext context) {
        ParquetFile file = files.openParquetFile(dataFile, context);
        DataFileColumns dataColumns = new DataFileColumns(dataFile, schemas);
        ColumnScan scan = new ColumnScan(file, columns, field -> dataColumns.getColumnSource(file, field));
        try (RowBitmap.Builder deletedRows = new RowBitmap.Builder(context)) {
            Consumer<EqualityKeySet> prober =
                    keys -> probeKeys(scan, keys, dataFile.sequenceNumber(), deletedRows, context);
            EqualityKeySet allKeys = loadKeysOrProbeInChunks(prober, context);
            if (allKeys != null) {
                Runnable unpinAction = CACHE.pin(cacheKey, allKeys, PURPOSE, context);
                try {
                    prober.accept(allKeys);
                } finally {
                    unpinAction.run();
                }
            }
            return deletedRows.build();
        }
    }

    /** Returns the table of all keys if it fits in memory. Otherwise passes each chunk of the keys to {@code prober}, and returns null. */
    private synchronized @Nullable EqualityKeySet loadKeysOrProbeInChunks(
            Consumer<EqualityKeySet> prober, QueryContext context) {
        EqualityKeySet allKeys = CACHE.get(cacheKey, context);
        if (allKeys != null) {
            return allKeys;
        }
        if (files.isRemote()) {
            ParallelTasks.forEachRemoteIo(
                    deleteFiles.size(), context, index -> files.openParquetFile(deleteFiles.get(index), context));
        }
        EqualityKeySet keys = new EqualityKeySet();
        boolean isPartial = false;
        try (MemoryReservation memory = context.reserve(PURPOSE)) {
            for (FileEntry deleteFile : deleteFiles) {
                ColumnScan scan =
                        ColumnScan.createForDeleteFile(files.openParquetFile(deleteFile, context), columns, fieldIds);
                try (BatchStream batches = scan.openStream(keyPaths, context)) {
                    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                        if (keys.isFull() || keys.getRetainedBytes() > context.memoryLimit() / LIMIT_DIVISOR) {
                            prober.accept(keys);
                            keys = new EqualityKeySet();
                            isPartial = true;
                        }
                        memory.resize(keys.getRetainedBytes() + EqualityKeySet.estimateBytes(batch));
                        keys.addKeys(batch, deleteFile.sequenceNumber());
                    }
                }
            }
            if (isPartial) {
                prober.accept(keys);
                return null;
            }
        }
        CACHE.put(cacheKey, keys, context);
        return keys;
    }

    private void probeKeys(
            ColumnScan scan,
            EqualityKeySet keys,
            long sequenceNumber,
            RowBitmap.Builder deletedRows,
            QueryContext context) {
        try (BatchStream batches = scan.openStream(keyPaths, context)) {
            long position = 0;
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                keys.collectMatches(batch, position, sequenceNumber, deletedRows);
                position += batch.size();
            }
        }
    }
}
