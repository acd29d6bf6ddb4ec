package io.parquetjdbc.iceberg;

import io.parquetjdbc.catalog.FooterCache;
import io.parquetjdbc.catalog.ImmutableFiles;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import java.util.function.Function;
import org.apache.iceberg.FileFormat;

/**
 * Opens the files that a table's metadata describes. Iceberg never rewrites a file, so a remote one is opened without a lookup.
 *
 * @param tableId distinguishes the files from those of an earlier table at the same location
 */
record TableFiles(FileResolver resolver, String tableId) {
    QueryContext getContext() {
        return resolver.getContext();
    }

    String getTableLocation() {
        return resolver.getLocation();
    }

    boolean isRemote() {
        return resolver.isRemote();
    }

    /** @param generation distinguishes the file from an earlier one of this table at the same path */
    StoredFile describeFile(String uri, long size, long generation) {
        return resolver.getImmutableFile(uri, Math.max(0, size), tableId + "@" + generation);
    }

    StoredFile describeFile(FileEntry entry) {
        return describeFile(entry.path(), entry.size(), entry.sequenceNumber());
    }

    /** Applies {@code reader} to the file of {@code entry}. Throws unless it is an unencrypted file of {@code expectedFormat}. */
    <T> T readFile(FileEntry entry, FileFormat expectedFormat, Function<StoredFile, T> reader) {
        if (entry.isEncrypted()) {
            throw IcebergErrors.createEncryptionError("The file " + entry.path());
        } else if (entry.format() != expectedFormat) {
            throw ParquetException.unsupported("The file " + entry.path() + " of the Iceberg table "
                    + resolver.getLocation() + " has the format " + entry.format()
                    + ", which is not supported. Only Parquet data and delete files can be read");
        }
        return ImmutableFiles.readFile(describeFile(entry), () -> resolver.getFile(entry.path()), reader);
    }

    ParquetFile openParquetFile(FileEntry entry, QueryContext context) {
        return readFile(entry, FileFormat.PARQUET, file -> FooterCache.open(file, context));
    }
}
