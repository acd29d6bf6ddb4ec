package io.parquetjdbc.s3;

import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.storage.StoredFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An S3 prefix as a directory. Its listing is cached for one statement. */
final class S3Directory implements Directory {
    /** The subdirectories are listed in about this many concurrent runs of adjacent prefixes. */
    private static final int TARGET_RUN_COUNT = 32;

    private final S3BucketClient bucket;
    /** Empty, or ending in a slash. */
    private final String prefix;
    /** Null unless this is a connection's location. */
    private final @Nullable RecentObjects recentObjects;

    private volatile @Nullable List<StorageEntry> entries;
    /** Whether the store listed the children out of order, so that a range of keys cannot be listed. */
    private volatile boolean isUnsorted;

    S3Directory(S3BucketClient bucket, String prefix) {
        this(bucket, prefix, null);
    }

    S3Directory(S3BucketClient bucket, String prefix, @Nullable RecentObjects recentObjects) {
        this.recentObjects = recentObjects;
        this.bucket = bucket;
        this.prefix = prefix;
    }

    @Override
    public String name() {
        return prefix.isEmpty()
                ? bucket.getName()
                : prefix.substring(prefix.lastIndexOf('/', prefix.length() - 2) + 1, prefix.length() - 1);
    }

    @Override
    public String location() {
        return bucket.getLocation(prefix);
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public List<StorageEntry> list(QueryContext context) {
        List<StorageEntry> cachedEntries = entries;
        if (cachedEntries == null) {
            S3ObjectLister.ListResult listing = new S3ObjectLister(bucket, context).listLevel(prefix);
            isUnsorted = !listing.isSorted();
            cachedEntries = toEntries(listing);
            entries = cachedEntries;
            if (recentObjects != null) {
                recentObjects.setObjects(listing.objects());
            }
        }
        return cachedEntries;
    }

    @Override
    public List<StoredFile> getPreviouslyListedFiles() {
        return recentObjects == null ? List.of() : recentObjects.getObjects();
    }

    @Override
    public List<StorageEntry> listAfter(String name, QueryContext context) {
        return toEntries(new S3ObjectLister(bucket, context).listLevelAfter(prefix, name)).stream()
                .filter(entry -> entry.name().compareTo(name) > 0)
                .toList();
    }

    @Override
    public StoredFile findImmutableFile(List<String> path, long size, String version, QueryContext context) {
        return new S3Object(bucket, prefix + String.join("/", path), size, "", version, 0);
    }

    @Override
    public @Nullable StoredFile findFile(List<String> path, QueryContext context) {
        return S3Object.findObject(bucket, prefix + String.join("/", path), context);
    }

    @Override
    public NewFile createFile(List<String> path, QueryContext context) {
        return new S3OutputFile(bucket, prefix + String.join("/", path), context);
    }

    @Override
    public Directory resolve(List<String> path) {
        String resolved = prefix;
        for (String segment : path) {
            resolved = segment.equals("..")
                    ? resolved.substring(0, resolved.lastIndexOf('/', resolved.length() - 2) + 1)
                    : resolved + segment + "/";
        }
        return new S3Directory(bucket, resolved);
    }

    /** Does nothing, since a prefix disappears with its last object. */
    @Override
    public void delete() {}

    private List<StorageEntry> toEntries(S3ObjectLister.ListResult listing) {
        return toEntries(
                listing.objects(),
                listing.prefixes().stream()
                        .distinct()
                        .map(child -> new S3Directory(bucket, child))
                        .toList());
    }

    /** Omits an object whose key equals {@link #prefix}, which is a directory marker. */
    private List<StorageEntry> toEntries(List<S3Object> objects, List<S3Directory> subdirectories) {
        return Stream.<StorageEntry>concat(
                        objects.stream().filter(object -> !object.key().equals(prefix)), subdirectories.stream())
                .sorted(Comparator.comparing(StorageEntry::name))
                .toList();
    }

    /**
     * Lists adjacent {@code children} together, without a delimiter, so that a thousand small partitions need only a
     * few requests.
     */
    @Override
    public void prefetchListings(List<Directory> children, QueryContext context) {
        Set<Directory> requestedChildren = new HashSet<>(children);
        int maxRunLength = (children.size() + TARGET_RUN_COUNT - 1) / TARGET_RUN_COUNT;
        List<List<S3Directory>> runs = new ArrayList<>(List.of(new ArrayList<>()));
        for (S3Directory child : list(context).stream()
                .filter(S3Directory.class::isInstance)
                .map(S3Directory.class::cast)
                .sorted((a, b) -> S3ObjectLister.compareKeys(a.prefix, b.prefix))
                .toList()) {
            boolean needsListing = requestedChildren.contains(child) && child.entries == null;
            if (!needsListing || runs.get(runs.size() - 1).size() == maxRunLength) {
                runs.add(new ArrayList<>());
            }
            if (needsListing) {
                runs.get(runs.size() - 1).add(child);
            }
        }
        runs.removeIf(run -> run.isEmpty() || (isUnsorted && run.size() > 1));
        ParallelTasks.forEachRemoteIo(runs.size(), context, index -> {
            List<S3Directory> run = runs.get(index);
            List<S3Object> objects = new S3ObjectLister(bucket, context)
                    .listRange(prefix, run.getFirst().prefix, run.getLast().prefix, 2 * run.size());
            Map<String, List<S3Object>> objectsByPrefix = groupBySubdirectory(objects == null ? List.of() : objects);
            // A child that is not populated here is listed on demand.
            for (S3Directory child : run) {
                List<S3Object> childObjects = objectsByPrefix.get(child.prefix);
                if (childObjects != null) {
                    child.populateEntries(childObjects);
                }
            }
        });
    }

    /**
     * Groups {@code objects} by the prefix of their subdirectory. Objects directly in this directory are under the
     * empty string.
     */
    private Map<String, List<S3Object>> groupBySubdirectory(List<S3Object> objects) {
        return objects.stream()
                .collect(Collectors.groupingBy(object ->
                        object.key().substring(0, object.key().indexOf('/', prefix.length()) + 1)));
    }

    private S3Directory populateEntries(List<S3Object> descendants) {
        Map<String, List<S3Object>> objectsByPrefix = groupBySubdirectory(descendants);
        entries = toEntries(
                objectsByPrefix.getOrDefault("", List.of()),
                objectsByPrefix.entrySet().stream()
                        .filter(group -> !group.getKey().isEmpty())
                        .map(group -> new S3Directory(bucket, group.getKey()).populateEntries(group.getValue()))
                        .toList());
        return this;
    }
}
