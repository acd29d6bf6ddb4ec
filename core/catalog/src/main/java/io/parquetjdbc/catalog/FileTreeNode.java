package io.parquetjdbc.catalog;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.storage.UrlLocation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file or directory in one statement's view of storage. A directory is listed lazily, at most once. */
final class FileTreeNode {
    private static final Pattern PART_FILE = Pattern.compile("part(-|\\.\\d).*");

    static final Comparator<FileTreeNode> PATH_ORDER = Comparator.comparing(node -> toSortKey(node.getPath()));

    /** Most directories get only a few lookups of markers, which do not justify an index. */
    private static final int MAX_LINEAR_LOOKUPS = 8;

    private final StorageEntry entry;
    /** Null for a file below the root, whose path is computed on demand. */
    private final @Nullable String path;

    private final @Nullable FileTreeNode parent;
    private final QueryContext context;
    private final ListingCounts listingCounts;
    private @Nullable List<FileTreeNode> children;
    private @Nullable Map<String, FileTreeNode> childrenByName;
    private int lookupCount;
    private volatile @Nullable Boolean hasParquetContent;
    private volatile @Nullable Predicate<FileTreeNode> commitFilter;

    /** The entries that a statement has listed below one root. Directories and hidden files do not lower the limit on data files. */
    private record ListingCounts(AtomicLong visibleFiles, AtomicLong otherEntries) {}

    /** Creates a root node. {@code path} is the prefix of its descendants' paths. */
    FileTreeNode(StorageEntry entry, String path, QueryContext context) {
        this(entry, path, null, context);
    }

    private FileTreeNode(
            StorageEntry entry, @Nullable String path, @Nullable FileTreeNode parent, QueryContext context) {
        this.context = context;
        this.entry = entry;
        this.path = path;
        this.parent = parent;
        this.listingCounts =
                parent == null ? new ListingCounts(new AtomicLong(), new AtomicLong()) : parent.listingCounts;
    }

    /** Returns a key that sorts paths in depth-first order. */
    static String toSortKey(String path) {
        return path.replace('/', '\0');
    }

    String getName() {
        return entry.name();
    }

    StorageEntry getEntry() {
        return entry;
    }

    /** Whether this node is in a read-only store without listings. */
    boolean isUrl() {
        return entry.isRemote() && entry instanceof UrlLocation;
    }

    /** Returns null unless this is the root of a location that a service describes. */
    @Nullable
    ExternalCatalog findExternalCatalog() {
        return entry.isRemote() && entry instanceof ExternalCatalog catalog ? catalog : null;
    }

    /** Returns a node for {@code child}, whose path ends with {@code segment}, without a listing. */
    FileTreeNode createUnlistedChild(StorageEntry child, String segment) {
        return new FileTreeNode(child, resolvePath(segment), this, context);
    }

    String getLocation() {
        return entry.location();
    }

    /** Returns the path relative to the connection's location, or the absolute path for a node in another allowed location. */
    String getPath() {
        if (path == null) {
            return requireNonNull(parent).resolvePath(getName());
        }
        return path.isEmpty() ? getName() : path;
    }

    /** Returns the {@link #getPath()} of the descendant at {@code relativePath}. */
    String resolvePath(String relativePath) {
        return path != null && path.isEmpty() ? relativePath : getPath() + "/" + relativePath;
    }

    String getTableName() {
        return FileNames.removeExtension(getName());
    }

    QueryContext getContext() {
        return context;
    }

    boolean isRemote() {
        return entry.isRemote();
    }

    /** Calls {@code action} for each index below {@code count}, with the parallelism for reads from this node's store. */
    void runInParallel(int count, IntConsumer action) {
        ParallelTasks.forEachRead(count, isRemote(), context, action);
    }

    /** Hints that {@code directories}, which are in path order, will be listed recursively. */
    static void expectListing(List<FileTreeNode> directories) {
        List<Map.Entry<FileTreeNode, List<Directory>>> childrenByParent = List.copyOf(directories.stream()
                .filter(node -> node.isDirectory() && node.parent != null && node.children == null)
                .collect(Collectors.groupingBy(
                        node -> requireNonNull(node.parent),
                        Collectors.mapping(node -> (Directory) node.entry, Collectors.toList())))
                .entrySet());
        if (childrenByParent.isEmpty()) {
            return;
        }
        ParallelTasks.forEachRemoteIo(
                childrenByParent.size(),
                directories.getFirst().context,
                i -> ((Directory) childrenByParent.get(i).getKey().entry)
                        .prefetchListings(
                                childrenByParent.get(i).getValue(),
                                childrenByParent.get(i).getKey().context));
    }

    boolean isDirectory() {
        return entry instanceof Directory;
    }

    Directory asDirectory() {
        return (Directory) entry;
    }

    /** Returns the number of levels between this node and {@code ancestor}, or the root if {@code ancestor} is null. */
    int getDepthBelow(@Nullable FileTreeNode ancestor) {
        return parent == null || equals(ancestor) ? 0 : 1 + parent.getDepthBelow(ancestor);
    }

    /** Returns the path segments from the root to this node. */
    List<String> getSegments() {
        return parent == null
                ? List.of()
                : Stream.concat(parent.getSegments().stream(), Stream.of(getName()))
                        .toList();
    }

    StoredFile asFile() {
        return (StoredFile) entry;
    }

    boolean isPartition() {
        return isDirectory() && getName().indexOf('=') > 0;
    }

    boolean isPartFile() {
        return !isDirectory() && PART_FILE.matcher(getName()).matches();
    }

    boolean isHidden() {
        String name = getName();
        return ((name.startsWith("_") || name.startsWith(".")) && !isPartition())
                || (isDirectory() && FileNames.isSystemDirectory(name));
    }

    /** Whether this is a data file, or a directory that may contain data files. */
    boolean isData() {
        if (isHidden()) {
            return false;
        } else if (isDirectory()) {
            return true;
        }
        return asFile().size() > 0
                && switch (FileNames.classifyFile(getName())) {
                    case PARQUET -> true;
                    case OTHER -> false;
                    case UNKNOWN -> hasParquetContent();
                };
    }

    /** Returns a predicate that accepts the entries of this directory that are committed according to other writers' logs and markers. */
    Predicate<FileTreeNode> getCommitFilter() {
        Predicate<FileTreeNode> filter = commitFilter;
        if (filter == null) {
            filter = TableConventions.createCommitFilter(
                    this, parent == null ? child -> true : parent.getCommitFilter());
            commitFilter = filter;
        }
        return filter;
    }

    private boolean hasParquetContent() {
        Boolean cached = hasParquetContent;
        if (cached == null) {
            cached = FooterCache.hasParquetContent(asFile(), context);
            hasParquetContent = cached;
        }
        return cached;
    }

    /** Returns this directory's entries, without links to an ancestor. A file has no children. */
    synchronized List<FileTreeNode> listChildren() {
        if (children == null) {
            context.checkCancelled();
            List<StorageEntry> entries = entry instanceof Directory directory ? directory.list(context) : List.of();
            List<FileTreeNode> nodes = new ArrayList<>(entries.size());
            int visibleFileCount = 0;
            for (StorageEntry child : entries) {
                if (!(child instanceof Directory)) {
                    nodes.add(new FileTreeNode(child, null, this, context));
                    visibleFileCount += nodes.getLast().isHidden() ? 0 : 1;
                } else if (!isWithin(child)) {
                    nodes.add(new FileTreeNode(child, resolvePath(child.name()), this, context));
                }
            }
            InputSizeLimit.LISTED_FILES.check(listingCounts.visibleFiles().addAndGet(visibleFileCount));
            InputSizeLimit.LISTED_FILES.check(
                    listingCounts.otherEntries().addAndGet(entries.size() - visibleFileCount));
            children = nodes;
        }
        return children;
    }

    /** Drops the listings of this directory and its descendants, which a table format's {@link TableRoot} would otherwise retain. */
    synchronized void clearListings() {
        if (children != null) {
            children.forEach(FileTreeNode::clearListings);
        }
        if (parent == null) {
            listingCounts.visibleFiles().set(0);
            listingCounts.otherEntries().set(0);
        }
        children = null;
        childrenByName = null;
        commitFilter = null;
    }

    /** Throws for a root. */
    FileTreeNode getParent() {
        return requireNonNull(parent);
    }

    boolean isSiblingOf(FileTreeNode other) {
        return parent != null && parent.equals(other.parent);
    }

    /** Whether this directory has been listed, and has no subdirectory. */
    synchronized boolean isListedLeaf() {
        return children != null && children.stream().noneMatch(FileTreeNode::isDirectory);
    }

    private boolean isWithin(StorageEntry ancestor) {
        return entry.equals(ancestor) || (parent != null && parent.isWithin(ancestor));
    }

    List<FileTreeNode> listDataChildren() {
        if (isRemote()) {
            List<FileTreeNode> unclassifiedFiles = listChildren().stream()
                    .filter(child -> !child.isDirectory()
                            && FileNames.classifyFile(child.getName()) == FileNames.Content.UNKNOWN
                            && child.hasParquetContent == null)
                    .toList();
            runInParallel(
                    unclassifiedFiles.size(),
                    index -> unclassifiedFiles.get(index).isData());
        }
        return listChildren().stream().filter(FileTreeNode::isData).toList();
    }

    /** Returns the child named {@code name}, or null. If an object store has both a directory and a file of that name, returns the directory. */
    synchronized @Nullable FileTreeNode findChild(String name) {
        if (childrenByName == null && lookupCount++ < MAX_LINEAR_LOOKUPS) {
            FileTreeNode match = null;
            for (FileTreeNode child : listChildren()) {
                if (child.getName().equals(name) && (match == null || child.isDirectory())) {
                    match = child;
                }
            }
            return match;
        }
        if (childrenByName == null) {
            childrenByName = listChildren().stream()
                    .collect(Collectors.toMap(
                            FileTreeNode::getName,
                            child -> child,
                            (first, second) -> second.isDirectory() ? second : first));
        }
        return childrenByName.get(name);
    }

    /** Returns the names of this node's parent directories below {@code ancestor} (the root if null), outermost first. */
    List<String> getDirectoryNamesBelow(@Nullable FileTreeNode ancestor) {
        List<String> names = new ArrayList<>();
        for (FileTreeNode directory = parent;
                directory != null && directory != ancestor && directory.parent != null;
                directory = directory.parent) {
            names.add(0, directory.getName());
        }
        return ancestor == this ? List.of() : names;
    }
}
