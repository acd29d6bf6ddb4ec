package io.parquetjdbc.iceberg.rest;

import io.parquetjdbc.catalog.TableRoot;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.iceberg.FileResolver;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.StorageProviders;
import io.parquetjdbc.storage.StoredFile;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the files of a catalog's table. The S3 locations that the catalog names for the table are readable. Any other
 * file, including every local file and URL, must be in {@code allowedLocations}.
 */
final class CatalogFileResolver implements FileResolver {
    private static final Pattern S3_URI = Pattern.compile("(?s)s3://([^/]+)/(.*)");
    private static final Pattern DOT_SEGMENT = Pattern.compile("[/\\\\]\\.\\.?([/\\\\]|$)");
    private static final Pattern UNSUPPORTED_SCHEME = Pattern.compile("(?i)(?!(?:s3|https?|file):)(\\w{2,})://");

    /** The table properties that move files out of the table's location. The last two are those of old writers. */
    private static final List<String> LOCATION_PROPERTIES =
            List.of("write.data.path", "write.metadata.path", "write.object-storage.path", "write.folder-storage.path");

    private final TableAccess access;
    private final TableStorages storages;
    private final TableRoot allowedFiles;

    /** Each ends with a slash. */
    private final List<String> namedLocations;

    /** Keyed by bucket and prefix of the credentials. */
    private final Map<List<String>, Directory> buckets = new ConcurrentHashMap<>();

    CatalogFileResolver(TableMetadata metadata, TableAccess access, TableStorages storages, TableRoot allowedFiles) {
        this.access = access;
        this.storages = storages;
        this.allowedFiles = allowedFiles;
        this.namedLocations = Stream.of(
                        Stream.ofNullable(metadata.location()),
                        LOCATION_PROPERTIES.stream()
                                .map(metadata.properties()::get)
                                .filter(Objects::nonNull),
                        access.getPrefixes().stream())
                .flatMap(locations -> locations)
                .map(location -> StorageProviders.normalizePath(location.endsWith("/") ? location : location + "/"))
                .filter(location -> S3_URI.matcher(location).matches())
                .toList();
    }

    @Override
    public StoredFile getFile(String uri) {
        StoredFile file = findNamedFile(uri, (bucket, key) -> bucket.findFile(key, getContext()));
        return file != null ? file : allowedFiles.getFile(uri);
    }

    @Override
    public StoredFile getImmutableFile(String uri, long size, String version) {
        StoredFile file =
                findNamedFile(uri, (bucket, key) -> bucket.findImmutableFile(key, size, version, getContext()));
        return file != null ? file : allowedFiles.getImmutableFile(uri, size, version);
    }

    /** Returns null if {@code uri} is outside the named locations, and throws if it is inside and does not exist. */
    private @Nullable StoredFile findNamedFile(
            String uri, BiFunction<Directory, List<String>, @Nullable StoredFile> lookup) {
        String normalizedUri = StorageProviders.normalizePath(uri);
        Matcher s3Uri = S3_URI.matcher(normalizedUri);
        if (!s3Uri.matches()
                || DOT_SEGMENT.matcher(uri).find()
                || namedLocations.stream().noneMatch(normalizedUri::startsWith)) {
            Matcher scheme = UNSUPPORTED_SCHEME.matcher(normalizedUri);
            if (scheme.lookingAt() && StorageProviders.findProvider(normalizedUri) == null) {
                throw ParquetException.unsupported(
                        "The table " + getLocation() + " has files in " + scheme.group() + ", which is not supported");
            }
            return null;
        }
        Directory bucket = buckets.computeIfAbsent(
                List.of(s3Uri.group(1), access.findPrefix(normalizedUri)),
                key -> storages.openBucket(key.getFirst(), key.getLast(), access));
        // The key is not split, since writers produce keys with empty segments.
        StoredFile file = lookup.apply(bucket, List.of(s3Uri.group(2)));
        if (file == null) {
            throw new ParquetException(
                    ErrorCode.FILE_NOT_FOUND,
                    "The Iceberg table " + getLocation() + " names " + uri + ", which does not exist");
        }
        return file;
    }

    @Override
    public String getLocation() {
        return access.getIdentifier().toString();
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public QueryContext getContext() {
        return allowedFiles.getContext();
    }

    @Override
    public String getDisplayPath(String uri) {
        return uri;
    }
}
