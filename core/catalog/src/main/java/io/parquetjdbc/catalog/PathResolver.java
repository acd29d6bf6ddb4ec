package io.parquetjdbc.catalog;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.error.UrlSecrets;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.storage.StorageProviders;
import io.parquetjdbc.storage.UrlLocation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Resolves one statement's paths within the connection's location and the allowed locations. */
final class PathResolver {
    private static final Pattern ABSOLUTE_PATH = Pattern.compile("(?s)~|(~?[/\\\\]|[A-Za-z]:[/\\\\]|\\w+:/).*");

    private final List<Supplier<FileTreeNode>> roots = new ArrayList<>();
    private final List<FileTreeNode> createdRoots = new CopyOnWriteArrayList<>();
    private final QueryContext context;
    private @Nullable UrlResolver urlResolver;

    PathResolver(Catalog.RootResolver location, List<Catalog.RootResolver> allowedLocations, QueryContext context) {
        this.context = context;
        roots.add(Suppliers.memoize(() -> createRoot(location.resolveRoot(context), "", context)));
        allowedLocations.forEach(allowedLocation -> roots.add(Suppliers.memoize(() -> {
            StorageEntry entry = allowedLocation.resolveRoot(context);
            return createRoot(entry, entry.location(), context);
        })));
    }

    private FileTreeNode createRoot(StorageEntry entry, String path, QueryContext context) {
        FileTreeNode root = new FileTreeNode(entry, path, context);
        createdRoots.add(root);
        return root;
    }

    void clearListings() {
        createdRoots.forEach(FileTreeNode::clearListings);
    }

    FileTreeNode getRoot() {
        return roots.get(0).get();
    }

    static boolean isAbsolute(String path) {
        return ABSOLUTE_PATH.matcher(path).matches();
    }

    /** Returns the data files and directories that match the path or glob {@code path}. */
    List<FileTreeNode> findEntries(String path) {
        return findEntries(path, new GlobResolver(FileTreeNode::isData, true));
    }

    /** Returns the files of any format that match the path or glob {@code path}. */
    List<FileTreeNode> findFiles(String path) {
        return findEntries(path.endsWith("**") ? path + "/*" : path, new GlobResolver(node -> !node.isHidden(), false));
    }

    /** Returns the directories that match the path or glob {@code path}. */
    List<FileTreeNode> findDirectories(String path) {
        return findEntries(path, new GlobResolver(node -> !node.isHidden(), true)).stream()
                .filter(FileTreeNode::isDirectory)
                .toList();
    }

    private List<FileTreeNode> findEntries(String path, GlobResolver globResolver) {
        if (isUrl(path)) {
            return getUrlResolver().findFile(path);
        } else if (isAbsolute(path)) {
            return resolveAbsolutePath(path, globResolver::findMatches);
        }
        List<String> segments = splitPath(path);
        if (getRoot().isDirectory()) {
            return globResolver.findMatches(getRoot(), segments);
        }
        return segments.equals(List.of(getRoot().getName())) ? List.of(getRoot()) : List.of();
    }

    private synchronized UrlResolver getUrlResolver() {
        if (urlResolver == null) {
            urlResolver = new UrlResolver(roots, context);
        }
        return urlResolver;
    }

    /** Whether {@code path} is a URL, or is relative to a directory that is one. */
    private boolean isUrl(String path) {
        return isAbsolute(path)
                ? path.contains("://") && UrlSecrets.isHttpUrl(path)
                : getRoot().isUrl() && getRoot().isDirectory();
    }

    /** Requests the URLs among {@code paths} concurrently, for later lookups. */
    void prefetchUrls(List<String> paths) {
        if (paths.size() > 1 && isUrl(paths.getFirst())) {
            getUrlResolver().prefetchFiles(paths.stream().filter(this::isUrl).toList());
        }
    }

    WriteTarget resolveWriteTarget(String path) {
        if (isUrl(path)) {
            throw UrlLocation.createReadOnlyError(
                    isAbsolute(path) ? path : getRoot().getLocation());
        } else if (path.isBlank() || path.matches("(?s).*[*?\\x00].*")) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT, "'" + path + "' is not a path that can be written to");
        }
        return isAbsolute(path)
                ? resolveAbsolutePath(path, WriteTarget::new)
                : new WriteTarget(getRoot(), splitPath(path));
    }

    /** Applies {@code resolver} to the location that contains {@code path} and the segments relative to it. Throws ACCESS_DENIED if no location contains it. */
    <T extends @Nullable Object> T resolveAbsolutePath(
            String path, BiFunction<FileTreeNode, List<String>, T> resolver) {
        List<String> segments = splitPath(normalizePath(path));
        for (Supplier<FileTreeNode> root : roots) {
            List<String> prefix = splitPath(root.get().getLocation());
            if (segments.size() >= prefix.size()
                    && segments.subList(0, prefix.size()).equals(prefix)) {
                return resolver.apply(root.get(), segments.subList(prefix.size(), segments.size()));
            }
        }
        throw createOutsideLocationError(path);
    }

    private static String normalizePath(String path) {
        if (path.startsWith("file:")) {
            return path.substring("file:".length());
        }
        return path.matches("(?s)\\w{2,}:.*") ? StorageProviders.normalizePath(path) : path;
    }

    static List<String> splitPath(String path) {
        List<String> segments = Splitter.onPattern("[/\\\\]")
                .omitEmptyStrings()
                .splitToStream(path)
                .filter(segment -> !segment.equals("."))
                .toList();
        if (segments.contains("..")) {
            throw createOutsideLocationError(path);
        }
        return segments;
    }

    static ParquetException createOutsideLocationError(String path) {
        return new ParquetException(
                ErrorCode.ACCESS_DENIED,
                "The path '" + path
                        + "' is outside the connection's location. Add its directory to allowedLocations, and use an absolute path");
    }
}
