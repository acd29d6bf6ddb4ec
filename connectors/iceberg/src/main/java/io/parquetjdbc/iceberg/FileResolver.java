package io.parquetjdbc.iceberg;

import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;

/**
 * Resolves the URIs in one table's metadata for one statement. Each method takes a URI verbatim, and throws {@link ErrorCode#ACCESS_DENIED}
 * if the connection may not read it. Implementations must be thread-safe.
 */
public interface FileResolver {
    /** Returns the table's location or name, for messages. */
    String getLocation();

    boolean isRemote();

    /** Returns the context of the statement. */
    QueryContext getContext();

    /** Looks up the file at {@code uri}, or throws if it does not exist. */
    StoredFile getFile(String uri);

    /** Returns a file as the metadata describes it; see {@link io.parquetjdbc.storage.Directory#findImmutableFile}. */
    StoredFile getImmutableFile(String uri, long size, String version);

    /** Returns the value of {@code _file} for {@code uri}. */
    String getDisplayPath(String uri);
}
