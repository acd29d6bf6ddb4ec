package io.parquetjdbc.storage;

import io.parquetjdbc.runtime.QueryContext;
import java.util.List;
import java.util.function.Function;

/**
 * Serves the locations of a URL scheme. An implementation has a public constructor without parameters, is registered in
 * {@code META-INF/services/io.parquetjdbc.storage.StorageProvider}, and is shared by all threads.
 */
public interface StorageProvider {
    /** Returns the schemes in lower case, such as {@code s3} for {@code s3://bucket/prefix}. */
    List<String> getSchemes();

    /**
     * Returns the connection options that {@link #open} reads. Providers may declare the same option, such as
     * {@code user}.
     */
    default List<ConnectionOption> getOptions() {
        return List.of();
    }

    /**
     * Checks that a location exists and can be read. No message may contain a secret option's value.
     *
     * @param writable whether the connection may write, in which case a store without directories accepts an empty prefix
     * @param context for the requests of this check; it is closed afterwards
     * @return a function that each statement calls for the entry that is at {@code location} at that time
     */
    Function<QueryContext, StorageEntry> open(
            String location, OptionValues options, boolean writable, QueryContext context);

    /** Like {@link #open}, for an entry of {@code allowedLocations}. */
    default Function<QueryContext, StorageEntry> openAllowedLocation(
            String location, OptionValues options, boolean writable, QueryContext context) {
        return open(location, options, writable, context);
    }

    /**
     * Converts an absolute path from SQL or a table's log to the format of {@link StorageEntry#location}, so that it
     * can be compared with the allowed locations. A path of another provider is returned unchanged.
     */
    default String normalizePath(String path) {
        return path;
    }
}
