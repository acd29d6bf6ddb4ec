package io.parquetjdbc.storage;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import org.jspecify.annotations.Nullable;

/** A read-only file or directory in a store without listings. Files are found by their whole URLs, which may have a query. */
public interface UrlLocation extends StorageEntry {
    /** Whether the absolute {@code path} is a URL of this file, or within this directory. It sends no request. */
    boolean containsUrl(String path);

    /** Returns the current version of the file at {@code path}, for which {@link #containsUrl} is true, or null if there is none. */
    @Nullable
    StoredFile findFileAt(String path, QueryContext context);

    static ParquetException createReadOnlyError(String location) {
        return ParquetException.unsupported(
                "Writing to " + location + " is not supported: HTTP locations are read-only");
    }

    static ParquetException createPatternError(String path) {
        return ParquetException.unsupported(
                "Patterns and directories such as '" + path
                        + "' are not supported over HTTP, which cannot list files. Name each file, as in read_parquet(['https://host/a.parquet', 'https://host/b.parquet'])");
    }
}
