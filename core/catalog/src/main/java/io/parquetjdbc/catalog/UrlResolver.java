package io.parquetjdbc.catalog;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import io.parquetjdbc.error.UrlSecrets;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.storage.UrlLocation;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Resolves one statement's URLs in the roots that are {@link UrlLocation}s. Each is requested once. Thread-safe. */
final class UrlResolver {
    private final List<Supplier<FileTreeNode>> roots;
    private final QueryContext context;
    private final Map<String, Supplier<List<FileTreeNode>>> filesByUrl = new ConcurrentHashMap<>();

    UrlResolver(List<Supplier<FileTreeNode>> roots, QueryContext context) {
        this.context = context;
        this.roots = roots;
    }

    /** Returns the file at {@code path}, which is a URL or is relative to the first root, or an empty list. */
    List<FileTreeNode> findFile(String path) {
        String url = path;
        if (!UrlSecrets.isHttpUrl(path)) {
            if (path.contains("?")) {
                throw UrlLocation.createPatternError(path.substring(0, path.indexOf('?') + 1));
            }
            url = roots.getFirst().get().getLocation() + "/"
                    + String.join("/", PathResolver.splitPath(path)).replace("#", "%23");
        }
        return filesByUrl
                .computeIfAbsent(url, key -> Suppliers.memoize(() -> requestFile(key)))
                .get();
    }

    void prefetchFiles(List<String> paths) {
        ParallelTasks.forEachRemoteIo(paths.size(), context, index -> findFile(paths.get(index)));
    }

    private List<FileTreeNode> requestFile(String url) {
        for (Supplier<FileTreeNode> rootSupplier : roots) {
            FileTreeNode root = rootSupplier.get();
            if (root.getEntry() instanceof UrlLocation location && location.containsUrl(url)) {
                StoredFile file = location.findFileAt(url, context);
                // Brackets and braces are a pattern unless a file has them in its name.
                if (file == null
                        && GlobPattern.hasWildcard(
                                UrlSecrets.removeFromPath(url).replaceFirst(".*?://[^/]*", ""))) {
                    throw UrlLocation.createPatternError(UrlSecrets.removeFromPath(url));
                }
                return file == null ? List.of() : List.of(createNode(root, file));
            }
        }
        throw PathResolver.createOutsideLocationError(url);
    }

    /** The file's ancestors are nodes too, since they may be partitions. */
    private FileTreeNode createNode(FileTreeNode root, StoredFile file) {
        List<String> segments = Splitter.on('/')
                .omitEmptyStrings()
                .splitToList(file.location().substring(root.getLocation().length()));
        if (segments.isEmpty()) {
            return new FileTreeNode(file, root.isDirectory() ? file.location() : "", context);
        }
        FileTreeNode parent = root;
        for (String segment : segments.subList(0, segments.size() - 1)) {
            parent = parent.createUnlistedChild(parent.asDirectory().resolve(List.of(segment)), segment);
        }
        return parent.createUnlistedChild(file, segments.getLast());
    }
}
