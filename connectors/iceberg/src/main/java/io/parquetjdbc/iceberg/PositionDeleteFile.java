package io.parquetjdbc.iceberg;

import com.google.common.collect.Maps;
import io.parquetjdbc.catalog.SharedMetadataCache;
import io.parquetjdbc.catalog.deletion.RowBitmap;
import io.parquetjdbc.catalog.mapping.MappedField;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.table.ColumnPath;
import io.parquetjdbc.table.MetadataReservation;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.KeyHasher;
import io.parquetjdbc.vector.LongVector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataColumns;

/** The content of a position delete file: a bitmap for each data file, keyed by its path in the manifests. It references no statement. */
record PositionDeleteFile(Map<String, RowBitmap> rowsByDataPath, long retainedBytes) {
    private static final int PATH_BYTES = 512;

    private static final List<MappedField> FIELDS = Stream.of(
                    MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS)
            .map(field -> new MappedField(
                    field.name(),
                    IcebergTypes.toDataType(field.type()),
                    field.fieldId(),
                    List.of(field.name()),
                    List.of(),
                    null))
            .toList();

    private static final SharedMetadataCache<StoredFile, PositionDeleteFile> CACHE =
            new SharedMetadataCache<>(8, PositionDeleteFile::retainedBytes);

    /** Returns the cached or parsed file, and reserves it until the statement closes. */
    static PositionDeleteFile loadShared(FileEntry entry, TableFiles files) {
        QueryContext context = files.getContext();
        StoredFile key = files.describeFile(entry);
        PositionDeleteFile positions =
                CACHE.getOrLoad(key, () -> readFile(files.openParquetFile(entry, context), context), context);
        CACHE.pin(key, positions, "retain the position deletes of " + key.location(), context);
        return positions;
    }

    static PositionDeleteFile readFile(ParquetFile file, QueryContext context) {
        try (Collector collector = new Collector(context);
                BatchStream batches = ColumnScan.createForDeleteFile(file, FIELDS, List.of())
                        .openStream(List.of(ColumnPath.of(0), ColumnPath.of(1)), context)) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                collector.addRows(
                        (BytesVector) batch.column(0).flat(),
                        (LongVector) batch.column(1).flat(),
                        batch.size(),
                        file);
            }
            return collector.build();
        }
    }

    RowBitmap getDeletedRows(String dataPath, QueryContext context) {
        RowBitmap rows = rowsByDataPath.get(dataPath);
        if (rows != null) {
            return rows;
        }
        try (RowBitmap.Builder builder = new RowBitmap.Builder(context)) {
            return builder.build();
        }
    }

    /** Collects the rows of a file in any order, although the format requires them to be sorted by path. */
    private static final class Collector implements AutoCloseable {
        private final Map<String, PathRows> rowsByPath = new HashMap<>();
        private final MetadataReservation memory = new MetadataReservation("read an Iceberg position delete file");
        private final QueryContext context;

        private static final class PathRows {
            final RowBitmap.Builder builder;
            long reservedBytes;

            PathRows(QueryContext context) {
                builder = new RowBitmap.Builder(context);
            }
        }

        Collector(QueryContext context) {
            this.context = context;
        }

        void addRows(BytesVector paths, LongVector positions, int rowCount, ParquetFile file) {
            for (int start = 0, end; start < rowCount; start = end) {
                PathRows rows = getPathRows(paths, start, file);
                for (end = start;
                        end < rowCount && (end == start || KeyHasher.isKeyEqual(paths, start, paths, end));
                        end++) {
                    if (positions.isNull(end) || positions.values()[end] < 0) {
                        throw createInvalidRowError(file, "a NULL or negative pos");
                    }
                    rows.builder.add(positions.values()[end]);
                }
                // A builder reserves nothing while it is small, and a file can have many of them.
                long bytes = Math.min(
                        (long) Integer.BYTES * (end - start), MetadataReservation.MIN_BYTES - rows.reservedBytes);
                rows.reservedBytes += bytes;
                memory.add(bytes, context);
            }
        }

        private PathRows getPathRows(BytesVector paths, int row, ParquetFile file) {
            if (paths.isNull(row)) {
                throw createInvalidRowError(file, "no file_path");
            }
            return rowsByPath.computeIfAbsent(paths.string(row), path -> {
                memory.add(PATH_BYTES + (long) path.length(), context);
                return new PathRows(context);
            });
        }

        private static ParquetException createInvalidRowError(ParquetFile file, String problem) {
            return ParquetException.corrupt("The Iceberg position delete file "
                    + file.getStoredFile().location() + " has a row with " + problem);
        }

        PositionDeleteFile build() {
            Map<String, RowBitmap> bitmaps = Map.copyOf(Maps.transformValues(rowsByPath, rows -> rows.builder.build()));
            return new PositionDeleteFile(
                    bitmaps,
                    PATH_BYTES
                            + bitmaps.entrySet().stream()
                                    .mapToLong(entry -> entry.getKey().length()
                                            + entry.getValue().getRetainedBytes())
                                    .sum());
        }

        @Override
        public void close() {
            rowsByPath.values().forEach(rows -> rows.builder.close());
            memory.close();
        }
    }
}
