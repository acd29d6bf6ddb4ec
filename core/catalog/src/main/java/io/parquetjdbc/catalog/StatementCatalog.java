package io.parquetjdbc.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import io.parquetjdbc.catalog.commit.StorageView;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists and opens the tables and files that one statement reads. */
public final class StatementCatalog {
    private static final String PLAIN_TABLE_DESCRIPTION = "a table of plain files";

    private final PathResolver pathResolver;
    private final StorageView view;
    private final boolean binaryAsText;
    private final ZoneId zone;
    private final Supplier<RejectedRows> rejectedRows;
    private final Map<Map.Entry<String, TableVersion>, CatalogTable> formatTables = new ConcurrentHashMap<>();
    private final RemoteTablePrefetcher prefetcher = new RemoteTablePrefetcher();

    StatementCatalog(
            PathResolver pathResolver,
            StorageView view,
            boolean binaryAsText,
            ZoneId zone,
            Supplier<RejectedRows> rejectedRows) {
        this.rejectedRows = rejectedRows;
        this.view = view;
        this.pathResolver = pathResolver;
        this.binaryAsText = binaryAsText;
        this.zone = zone;
    }

    /** Returns the full path or URL of the connection's location. */
    public String getLocation() {
        return pathResolver.getRoot().getLocation();
    }

    public WriteTargetResolver createWriteTargetResolver() {
        return new WriteTargetResolver(this, pathResolver);
    }

    /** Whether the connection's location is an {@link ExternalCatalog}. */
    public boolean isExternal() {
        return pathResolver.getRoot().findExternalCatalog() != null;
    }

    public RejectedRows getRejectedRows() {
        return rejectedRows.get();
    }

    /** Returns the names of all schemas, including empty ones, in order. */
    public List<String> listSchemas() {
        FileTreeNode root = pathResolver.getRoot();
        ExternalCatalog catalog = root.findExternalCatalog();
        if (catalog != null) {
            return catalog.listSchemas();
        }
        return TableLister.isNamedAsOneTable(root)
                ? List.of(Catalog.DEFAULT_SCHEMA)
                : TableLister.listContents(root).schemas().stream().sorted().toList();
    }

    /** Returns all tables, ordered by schema and name. */
    public List<Catalog.TableListing> listTables() {
        ExternalCatalog catalog = pathResolver.getRoot().findExternalCatalog();
        return catalog != null ? catalog.listTables() : TableLister.listTables(pathResolver.getRoot());
    }

    /** Returns the service that resolves {@code name}, or null if storage does. */
    private @Nullable ExternalCatalog findExternalCatalog(TableName name) {
        return name.isPath() ? null : pathResolver.getRoot().findExternalCatalog();
    }

    /** Returns {@link #listTables} and the {@linkplain TextTables text files} that those do not hide. */
    public List<Catalog.TableListing> listTablesAndTextFiles() {
        List<Catalog.TableListing> tables = listTables();
        FileTreeNode root = pathResolver.getRoot();
        if (!root.isDirectory() && TextTables.listNames(root, List.of()).size() == 1) {
            tables = List.of();
        }
        List<String> hiddenNames = tables.stream()
                .map(table -> table.schema().equals(Catalog.DEFAULT_SCHEMA) ? table.name() : table.schema())
                .toList();
        return Stream.concat(
                        tables.stream(),
                        TextTables.listNames(root, hiddenNames).stream()
                                .map(name -> new Catalog.TableListing(Catalog.DEFAULT_SCHEMA, name)))
                .toList();
    }

    /** Returns the call that reads {@code name} if it is a text file or {@code reject_errors}, and no Parquet table has that name. Otherwise returns null. */
    public @Nullable TableFunctionCall findTableFunction(TableName name) {
        if (name.isPath()) {
            return null;
        }
        // A file name needs no quotes, as in FROM trips.csv.
        String fileName = name.isInDefaultSchema() ? name.getAlias() : name.toString();
        FileTreeNode root = pathResolver.getRoot();
        List<FileTreeNode> candidates = TextTables.findCandidates(root, fileName);
        boolean isRejectedRows = fileName.equalsIgnoreCase(RejectedRows.TABLE_NAME);
        if ((candidates.isEmpty() && !isRejectedRows) || (!candidates.contains(root) && exists(name))) {
            return null;
        }
        return isRejectedRows
                ? new TableFunctionCall(RejectedRows.TABLE_NAME, List.of(), Map.of())
                : TextTables.createReadCall(root, candidates, fileName);
    }

    /** Hints that {@link #getTable} will be called for {@code names}, which are not paths. */
    public void prefetchTables(List<TableName> names, Predicate<String> isReferencedValue) {
        if (!names.isEmpty() && pathResolver.getRoot().isRemote()) {
            prefetcher.openTables(
                    pathResolver.getRoot(),
                    names,
                    name -> findExternalCatalog(name) == null && findNode(name) == null
                            ? null
                            : openTable(name, isReferencedValue, false));
        }
    }

    /** Returns the current version of the table {@code name}. Its last columns are the hidden ones. */
    public CatalogTable getTable(TableName name) {
        return getTable(name, value -> false, false);
    }

    /**
     * Like {@link #getTable(TableName)}.
     *
     * @param isReferencedValue predicts which partition values the statement filters on
     * @param defersLocalFooters whether the caller handles a local table with {@link IncrementalFileListing#hasDeferredFooters}
     */
    public CatalogTable getTable(TableName name, Predicate<String> isReferencedValue, boolean defersLocalFooters) {
        CatalogTable table = prefetcher.takeTable(name);
        return table != null ? table : openTable(name, isReferencedValue, defersLocalFooters);
    }

    private CatalogTable openTable(TableName name, Predicate<String> isReferencedValue, boolean defersLocalFooters) {
        ExternalCatalog catalog = findExternalCatalog(name);
        if (catalog != null) {
            return catalog.getTable(name).open(TableRoot.ofCatalog(catalog, pathResolver), name.version(), zone);
        }
        FileTreeNode tableNode = name.isPath() ? null : findNode(name);
        List<FileTreeNode> nodes = tableNode == null ? findEntries(name) : List.of(tableNode);
        String displayName;
        if (tableNode != null) {
            displayName = tableNode.getTableName();
        } else {
            displayName = name.isPath() ? name.toString() : name.getAlias();
        }
        CatalogTable detectedTable = nodes.size() == 1 && nodes.getFirst().isDirectory()
                ? TableRoot.tryOpenAsDetected(
                        nodes.getFirst(), pathResolver, root -> openFormatTable(name, displayName, root))
                : null;
        if (detectedTable != null) {
            return detectedTable;
        }
        TableRoot root = TableRoot.find(nodes, pathResolver);
        if (root != null) {
            return openFormatTable(name, displayName, root);
        } else if (name.hasVersion()) {
            throw name.createNoVersionsError(PLAIN_TABLE_DESCRIPTION);
        }
        IncrementalFileListing files = new IncrementalFileListing(
                displayName, nodes, tableNode, name.options().withBinaryAsText(binaryAsText));
        // The sample comes first, because it lists concurrently the partitions that the check would list one by one.
        files.sampleRemoteFiles(isReferencedValue);
        if (tableNode != null) {
            TableDiscovery.requireSingleDataset(tableNode, name.toString(), child -> !tableNode.isRemote());
        } else if (name.isPath()
                && nodes.size() == 1
                && !GlobPattern.hasWildcard(name.parts().getFirst())) {
            TableDiscovery.requireSingleDataset(
                    nodes.getFirst(), nodes.getFirst().getPath(), child -> !child.isRemote());
        }
        files.listInitialFiles(defersLocalFooters);
        if (files.isEmpty()) {
            throw createNoFilesError(name.toString());
        }
        return files.buildTable();
    }

    private CatalogTable openFormatTable(TableName name, String displayName, TableRoot root) {
        if (!name.options().equals(ReadParquetOptions.DEFAULTS)) {
            throw ParquetException.unsupported("The options of read_parquet do not apply to the "
                    + root.getFormat().getName() + " table " + name + "; select its columns _file and _row");
        }
        // Two spellings of one table's name must read the same version, even if a writer commits in between.
        Map.Entry<String, TableVersion> key = Map.entry(root.getLocation(), name.version());
        if (!formatTables.containsKey(key)) {
            formatTables.putIfAbsent(key, root.getFormat().openTable(displayName, root, name.version(), zone));
        }
        return requireNonNull(formatTables.get(key));
    }

    /** Returns a reader of the versions of the table {@code name}, the newest first. Throws if its format has none. */
    public Supplier<List<HistoryEntry>> openHistory(TableName name) {
        ExternalCatalog catalog = findExternalCatalog(name);
        if (catalog != null) {
            return catalog.getTable(name)::listHistory;
        }
        TableRoot root = findTableFunction(name) != null ? null : TableRoot.find(findEntries(name), pathResolver);
        if (root == null) {
            throw name.createNoVersionsError(PLAIN_TABLE_DESCRIPTION);
        }
        return () -> root.getFormat().listHistory(root);
    }

    /** Returns the distinct entries that {@code name} resolves to. Throws if a name, or one path of a list, matches nothing. */
    private List<FileTreeNode> findEntries(TableName name) {
        if (name.isPath()) {
            Set<FileTreeNode> entries = new LinkedHashSet<>();
            pathResolver.prefetchUrls(name.parts());
            for (String path : name.parts()) {
                List<FileTreeNode> matches = pathResolver.findEntries(path);
                if (matches.isEmpty()) {
                    throw createNoFilesError("'" + path + "'");
                }
                entries.addAll(matches);
            }
            return List.copyOf(entries);
        }
        FileTreeNode match = findNode(name);
        List<FileTreeNode> entries =
                match == null ? TableNameResolver.findShards(pathResolver.getRoot(), name) : List.of(match);
        if (entries.isEmpty()) {
            throw createUnknownTableError(name);
        }
        return entries;
    }

    /** Returns the Parquet files that match the path or glob {@code name} or, if none do, the files of the table {@code name}. */
    public List<DataFile> listDataFiles(String name, boolean includesTableFormats) {
        ExternalCatalog catalog =
                PathResolver.isAbsolute(name) ? null : pathResolver.getRoot().findExternalCatalog();
        if (catalog != null) {
            if (!includesTableFormats) {
                throw catalog.createReadOnlyError();
            }
            return catalog.getTable(TableName.parseQualifiedName(name))
                    .listDataFiles(TableRoot.ofCatalog(catalog, pathResolver));
        }
        List<FileTreeNode> nodes = pathResolver.findEntries(name);
        // A table's name may contain a dot or a wildcard.
        TableName unqualifiedName = new TableName(List.of(name), false);
        if (nodes.isEmpty() && !name.contains("/") && (!name.matches("(?s).*[*?].*") || exists(unqualifiedName))) {
            nodes = findEntries(
                    name.contains(".") && !exists(unqualifiedName)
                            ? new TableName(Splitter.on('.').limit(2).splitToList(name), false)
                            : unqualifiedName);
        }
        TableRoot root = includesTableFormats ? TableRoot.find(nodes, pathResolver) : null;
        List<DataFile> files = root != null
                ? root.getFormat().listDataFiles(root)
                : DataFile.of(TableDiscovery.listDataFiles(nodes), null);
        if (files.isEmpty()) {
            throw createNoFilesError("'" + name + "'");
        }
        view.releaseLateListings();
        return FileListCache.shareFiles(files, pathResolver.getRoot().getContext());
    }

    /** Returns the files of any format that match the path or glob {@code path}. Throws if there are none. */
    public List<DataFile> listFiles(String path) {
        List<DataFile> files = DataFile.of(pathResolver.findFiles(path), null);
        if (files.isEmpty()) {
            throw new ParquetException(ErrorCode.UNKNOWN_TABLE, "No files were found for '" + path + "'");
        }
        return files;
    }

    /** Returns the paths of the files that match the glob {@code path}, or of the directories if it ends with a slash. */
    public List<String> findPaths(String path) {
        return path.endsWith("/")
                ? pathResolver.findDirectories(path).stream()
                        .map(directory -> directory.getPath() + "/")
                        .toList()
                : pathResolver.findFiles(path).stream()
                        .map(FileTreeNode::getPath)
                        .toList();
    }

    static ParquetException createNoFilesError(String name) {
        return new ParquetException(ErrorCode.UNKNOWN_TABLE, "No Parquet files were found for " + name);
    }

    /** Whether a table or schema named {@code name} exists. */
    public boolean exists(TableName name) {
        ExternalCatalog catalog = findExternalCatalog(name);
        if (catalog != null) {
            return catalog.findTable(name) != null;
        }
        FileTreeNode node = name.isPath() ? null : findNode(name);
        if (node != null) {
            return TableDiscovery.isDeclaredSchema(node) || TableDiscovery.containsData(node);
        }
        return name.isPath()
                ? pathResolver.resolveWriteTarget(name.parts().getFirst()).isOccupied()
                : !TableNameResolver.findShards(pathResolver.getRoot(), name).isEmpty();
    }

    private @Nullable FileTreeNode findNode(TableName name) {
        return TableNameResolver.findNode(pathResolver.getRoot(), name);
    }

    ParquetException createUnknownTableError(TableName name) {
        TableFunctionCall call = findTableFunction(name);
        if (call != null) {
            return new ParquetException(
                    ErrorCode.UNKNOWN_TABLE,
                    "There is no Parquet table named " + name + ". The table of that name is read with "
                            + call.function() + " and cannot be changed; CREATE TABLE ... AS copies it to Parquet");
        }
        List<String> tableNames = listTablesAndTextFiles().stream()
                .map(table -> table.schema().equals(Catalog.DEFAULT_SCHEMA)
                        ? table.name()
                        : table.schema() + "." + table.name())
                .toList();
        return new ParquetException(
                ErrorCode.UNKNOWN_TABLE,
                "There is no table named " + name + " in "
                        + pathResolver.getRoot().getLocation()
                        + IdentifierMatcher.formatSuggestion(name.toString(), tableNames));
    }
}
