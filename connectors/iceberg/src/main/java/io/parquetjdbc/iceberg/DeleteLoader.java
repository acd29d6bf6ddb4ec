package io.parquetjdbc.iceberg;

import com.google.common.base.Suppliers;
import io.parquetjdbc.catalog.deletion.DeletedRowsCache;
import io.parquetjdbc.catalog.deletion.DeletionVectorParser;
import io.parquetjdbc.catalog.deletion.RowBitmap;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;

/** Merges the delete files of a data file into one bitmap, for one statement. Thread-safe. */
final class DeleteLoader {
    private final TableFiles files;
    private final IcebergSchemas schemas;

    /** A delete file that covers many data files is read once for all of them. */
    private final Map<FileEntry, Supplier<PositionDeleteFile>> sharedPositionFiles = new ConcurrentHashMap<>();

    private final Map<DeleteIndex.EqualityGroup, Supplier<EqualityDeleteMatcher>> matchers = new ConcurrentHashMap<>();

    private record VectorKey(StoredFile file, long offset, long length) {}

    private record PositionKey(StoredFile file, String dataPath) {}

    private record EqualityKey(StoredFile dataFile, long sequenceNumber, Object groupKey) {}

    /** The key of a bitmap, and the function that computes it. */
    private record BitmapSource(Object key, Supplier<RowBitmap> loader) {}

    DeleteLoader(TableFiles files, IcebergSchemas schemas) {
        this.files = files;
        this.schemas = schemas;
    }

    RowBitmap loadDeletedRows(FileEntry dataFile, DeleteIndex.Deletes deletes, QueryContext context) {
        List<BitmapSource> sources = Stream.concat(
                        deletes.positionFiles().stream()
                                .map(file -> createPositionSource(file, dataFile.path(), context)),
                        deletes.equalityGroups().stream().map(group -> createEqualitySource(group, dataFile, context)))
                .toList();
        List<Object> sourceKeys = sources.stream().map(BitmapSource::key).toList();
        Object cacheKey = sourceKeys.size() == 1
                ? sourceKeys.getFirst()
                : CacheKeyInterner.internKey(sourceKeys, sourceKeys.size(), context);
        return DeletedRowsCache.getOrLoad(cacheKey, () -> mergeBitmaps(sources, context), context);
    }

    private static RowBitmap mergeBitmaps(List<BitmapSource> sources, QueryContext context) {
        if (sources.size() == 1) {
            return sources.getFirst().loader().get();
        }
        try (RowBitmap.Builder builder = new RowBitmap.Builder(context)) {
            sources.forEach(source -> builder.addAll(source.loader().get()));
            return builder.build();
        }
    }

    private BitmapSource createPositionSource(FileEntry deleteFile, String dataPath, QueryContext context) {
        StoredFile storedFile = files.describeFile(deleteFile);
        if (deleteFile.deleteDetails() instanceof FileEntry.DeletionVector vector) {
            return new BitmapSource(
                    new VectorKey(storedFile, vector.offset(), vector.length()),
                    () -> readVector(deleteFile, vector, context));
        }
        boolean isShared = deleteFile.deleteDetails() instanceof FileEntry.PositionDeletes(String min, String max)
                && !(dataPath.equals(min) && dataPath.equals(max));
        return new BitmapSource(new PositionKey(storedFile, dataPath), () -> {
            PositionDeleteFile positions = isShared
                    ? sharedPositionFiles
                            .computeIfAbsent(
                                    deleteFile,
                                    _ -> Suppliers.memoize(() -> PositionDeleteFile.loadShared(deleteFile, files)))
                            .get()
                    : PositionDeleteFile.readFile(files.openParquetFile(deleteFile, context), context);
            return positions.getDeletedRows(dataPath, context);
        });
    }

    private RowBitmap readVector(FileEntry deleteFile, FileEntry.DeletionVector vector, QueryContext context) {
        return files.readFile(deleteFile, FileFormat.PUFFIN, file -> {
            RowBitmap bitmap = DeletionVectorParser.readVector(file, vector.offset(), vector.length(), context);
            if (bitmap.getCardinality() != deleteFile.recordCount()) {
                throw ParquetException.corrupt("The deletion vector at offset " + vector.offset() + " of "
                        + file.location() + " has " + bitmap.getCardinality() + " rows, but its manifest declares "
                        + deleteFile.recordCount());
            }
            return bitmap;
        });
    }

    private BitmapSource createEqualitySource(
            DeleteIndex.EqualityGroup group, FileEntry dataFile, QueryContext context) {
        EqualityDeleteMatcher matcher = matchers.computeIfAbsent(
                        group, _ -> Suppliers.memoize(() -> new EqualityDeleteMatcher(group, files, schemas)))
                .get();
        return new BitmapSource(
                new EqualityKey(files.describeFile(dataFile), dataFile.sequenceNumber(), matcher.getCacheKey()),
                () -> matcher.findDeletedRows(dataFile, context));
    }
}
