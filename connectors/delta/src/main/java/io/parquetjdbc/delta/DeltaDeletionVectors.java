package io.parquetjdbc.delta;

import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.parquetjdbc.catalog.TableRoot;
import io.parquetjdbc.catalog.deletion.DeletedRowsCache;
import io.parquetjdbc.catalog.deletion.DeletionVectorParser;
import io.parquetjdbc.catalog.deletion.RowBitmap;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;

/** Reads the deletion vector that an add action describes. */
final class DeltaDeletionVectors {
    private record CacheKey(StoredFile file, int offset, int length) {}

    private DeltaDeletionVectors() {}

    static RowBitmap readVector(DeletionVectorDescriptor descriptor, TableRoot tableRoot, QueryContext context) {
        RowBitmap bitmap = DeltaErrors.translateErrors(tableRoot, () -> readBitmap(descriptor, tableRoot, context));
        if (bitmap.getCardinality() != descriptor.getCardinality()) {
            throw DeltaErrors.createCorruptTableError(
                    tableRoot,
                    "a deletion vector has " + bitmap.getCardinality() + " rows, but the log declares the cardinality "
                            + descriptor.getCardinality());
        }
        return bitmap;
    }

    private static RowBitmap readBitmap(
            DeletionVectorDescriptor descriptor, TableRoot tableRoot, QueryContext context) {
        if (descriptor.isInline()) {
            return DeletionVectorParser.parseVector(descriptor.inlineData(), context);
        }
        String path = descriptor.getStorageType().equals(DeletionVectorDescriptor.PATH_DV_MARKER)
                ? DeltaActions.decodePath(descriptor.getPathOrInlineDv())
                : DeltaKernelEngine.toRelativePath(descriptor.getAbsolutePath(DeltaKernelEngine.ROOT));
        CacheKey key =
                new CacheKey(tableRoot.getFile(path), descriptor.getOffset().orElse(0), descriptor.getSizeInBytes());
        return DeletedRowsCache.getOrLoad(
                key,
                () -> DeletionVectorParser.readVector(
                        key.file(), key.offset(), (long) key.length() + DeletionVectorParser.FRAME_BYTES, context),
                context);
    }
}
