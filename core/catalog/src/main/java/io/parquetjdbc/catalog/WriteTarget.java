package io.parquetjdbc.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.parquetjdbc.catalog.commit.Claim;
import io.parquetjdbc.catalog.commit.ListingEditor;
import io.parquetjdbc.catalog.commit.NameFolding;
import io.parquetjdbc.catalog.commit.RelativePaths;
import io.parquetjdbc.catalog.commit.Scope;
import io.parquetjdbc.catalog.commit.StorageView;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.format.PhysicalType;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.storage.UrlLocation;
import io.parquetjdbc.type.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The target path of a write statement, within the allowed locations, and the entry that currently exists there. */
public final class WriteTarget {
    private final FileTreeNode root;

    /** The path relative to {@link #root}. Existing segments use the store's letter case and normalization. */
    private final List<String> segments;

    /** The deepest existing directory on the path. */
    private final FileTreeNode deepestExistingDirectory;

    private final @Nullable FileTreeNode existing;

    /** Resolves {@code requestedSegments} below {@code root}. Throws if a directory on the path has a table format that allows no other writer. */
    WriteTarget(FileTreeNode root, List<String> requestedSegments) {
        ExternalCatalog catalog = root.findExternalCatalog();
        if (catalog != null) {
            throw catalog.createReadOnlyError();
        } else if (root.isUrl()) {
            throw UrlLocation.createReadOnlyError(root.getLocation());
        }
        List<String> names = new ArrayList<>(requestedSegments);
        FileTreeNode directory = root;
        FileTreeNode next = root;
        for (int depth = 0; next != null && next.isDirectory(); depth++) {
            TableDiscovery.requireWritable(next);
            directory = next;
            next = depth < names.size() ? findChild(directory, names.get(depth)) : null;
            if (next != null) {
                names.set(depth, next.getName());
            }
        }
        int missingCount = names.size() - directory.getDepthBelow(root);
        if (next != null && (next == root || missingCount > 1)) {
            throw new ParquetException(
                    ErrorCode.ACCESS_DENIED, next.getLocation() + " is a file, and writing needs a directory");
        }
        this.root = root;
        this.segments = List.copyOf(names);
        this.deepestExistingDirectory = directory;
        this.existing = missingCount == 0 ? directory : next;
    }

    /** Returns the child that {@code name} resolves to, or null. On macOS and Windows, it may differ from {@code name} in case or normalization. */
    private static @Nullable FileTreeNode findChild(FileTreeNode directory, String name) {
        FileTreeNode child = directory.findChild(name);
        if (child != null || directory.isRemote()) {
            return child;
        }
        List<FileTreeNode> foldedMatches = directory.listChildren().stream()
                .filter(entry -> NameFolding.foldName(entry.getName()).equals(NameFolding.foldName(name)))
                .toList();
        if (foldedMatches.isEmpty() || !directory.asDirectory().isCaseInsensitive()) {
            return null;
        } else if (foldedMatches.getFirst().isPartition()) {
            throw new ParquetException(
                    ErrorCode.FILE_EXISTS,
                    "The partition " + foldedMatches.getFirst().getLocation()
                            + " exists, and this file system cannot tell it from " + name
                            + ". Write to the table with INSERT or PARTITION_BY");
        }
        return foldedMatches.getFirst();
    }

    public String getLocation() {
        return root.asDirectory().resolve(segments).location();
    }

    public boolean isDirectory() {
        return existing != null && existing.isDirectory();
    }

    /** Whether the target is a file, or a directory with a file at any depth. Names that start with a dot are ignored. */
    public boolean isOccupied() {
        return existing != null && hasFile(existing);
    }

    private static boolean hasFile(FileTreeNode node) {
        if (node.isDirectory()) {
            return node.listChildren().stream()
                    .anyMatch(child -> !child.getName().startsWith(".") && hasFile(child));
        }
        return !StorageView.isInternal(node.asFile());
    }

    /** Returns the existing file at the target, or an empty list. */
    public List<StoredFile> getExistingFile() {
        return existing == null || existing.isDirectory() ? List.of() : List.of(existing.asFile());
    }

    public Scope getFileScope() {
        if (isDirectory()) {
            throw new ParquetException(
                    ErrorCode.FILE_EXISTS, getLocation() + " is a directory, and this statement writes a file");
        }
        return createScope(segments.size() - 1);
    }

    public Scope getTableScope() {
        if (existing != null && !existing.isDirectory()) {
            throw new ParquetException(
                    ErrorCode.FILE_EXISTS, getLocation() + " is a file, and this statement writes a directory");
        }
        return createScope(segments.size());
    }

    /** Places the journal above any partition directories, so that every reader of the table lists it. */
    private Scope createScope(int directoryDepth) {
        int depth = directoryDepth;
        while (depth > 0
                && segments.get(depth - 1).indexOf('=') > 0
                && !root.asDirectory().resolve(segments.subList(0, depth)).isLink()) {
            depth--;
        }
        return new Scope(
                root.asDirectory().resolve(segments.subList(0, depth)),
                String.join("/", segments.subList(depth, segments.size())),
                Math.max(0, depth - deepestExistingDirectory.getDepthBelow(root)));
    }

    /** Returns the claim of a statement that creates a table at this target, in the format with {@code extension}. */
    public Claim claimNewTable(String extension) {
        return new Claim(Claim.Kind.CREATE, getTableScope(), extension, Map.of(), createLister(extension));
    }

    /** Returns the claim of a statement that replaces the table at this target. Throws if the directory may contain anything but one table. */
    public Claim claimExistingTable(String extension, StorageView view) {
        Scope scope = getTableScope();
        if (existing != null) {
            OverwriteGuard.checkSingleTable(existing, extension);
        }
        return claimAllFiles(Claim.Kind.REPLACE, scope, extension, view);
    }

    Claim claimAllFiles(Claim.Kind kind, Scope scope, String extension, StorageView view) {
        Claim.Lister lister = createLister(extension);
        return new Claim(kind, scope, extension, lister.listFiles(view, root.getContext()), lister);
    }

    /** Returns the claim that no other writer changes the Parquet table at this target. */
    public Claim claimUnchanged(StorageView view) {
        return claimAllFiles(Claim.Kind.UNCHANGED, getTableScope(), ".parquet", view);
    }

    @Nullable
    FileTreeNode getExistingNode() {
        return existing;
    }

    /** Returns the target that is named {@code name} in the parent directory of this one. */
    public WriteTarget resolveSibling(String name) {
        return getParent().resolveChild(name);
    }

    public WriteTarget resolveChild(String name) {
        return new WriteTarget(
                root, Stream.concat(segments.stream(), Stream.of(name)).toList());
    }

    public String getName() {
        return segments.getLast();
    }

    WriteTarget getParent() {
        return new WriteTarget(root, segments.subList(0, segments.size() - 1));
    }

    /** Returns a lister of the committed files. It outlives the statement, so it retains no {@link FileTreeNode}. */
    Claim.Lister createLister(String extension) {
        return createLister(table -> OverwriteGuard.listDataFiles(table, extension));
    }

    /** Returns a lister of the committed files that {@code fileSelector} finds in this directory. */
    Claim.Lister createLister(Function<FileTreeNode, List<FileTreeNode>> fileSelector) {
        Directory location = root.asDirectory().resolve(List.of());
        List<String> path = segments;
        String scopePath = getTableScope().path();
        return (view, context) -> {
            FileTreeNode table = resolveCommitted(location, path, view, context).existing;
            Map<String, StoredFile> files = new LinkedHashMap<>();
            for (FileTreeNode file : table == null ? List.<FileTreeNode>of() : fileSelector.apply(table)) {
                List<String> relativeSegments = file.getSegments().subList(path.size(), file.getDepthBelow(null));
                files.put(RelativePaths.join(scopePath, String.join("/", relativeSegments)), file.asFile());
            }
            return files;
        };
    }

    private static WriteTarget resolveCommitted(
            Directory location, List<String> path, StorageView view, QueryContext context) {
        StorageEntry freshRoot = view.open(location.resolve(List.of()), ListingEditor.NONE, context);
        return new WriteTarget(new FileTreeNode(freshRoot, "", context), path);
    }

    /** Returns a predicate that tests whether the committed table at this target has the columns and partition keys of {@code layout}. It retains no {@link FileTreeNode}. */
    public Predicate<QueryContext> createLayoutCheck(TableLayout layout) {
        Directory location = root.asDirectory().resolve(List.of());
        List<String> path = segments;
        List<String> partitionKeys = layout.partitionKeys();
        List<Field> fields = layout.lastFile().getFields();
        Map<String, String> ownEntries = selectOwnEntries(layout);
        boolean isEncrypted = layout.lastFile().isEncrypted();
        return context -> StorageView.readConsistently(context, view -> {
            WriteTarget current = resolveCommitted(location, path, view, context);
            TableLayout currentLayout =
                    current.isDirectory() && TableDiscovery.containsData(requireNonNull(current.existing))
                            ? current.readLayout()
                            : null;
            view.validate(context);
            return currentLayout != null
                    && currentLayout.partitionKeys().equals(partitionKeys)
                    && currentLayout.lastFile().getFields().equals(fields)
                    && currentLayout.lastFile().isEncrypted() == isEncrypted
                    && Objects.equals(selectOwnEntries(currentLayout), ownEntries);
        });
    }

    /** Returns the footer entries with the table's constraints. Partition types may be declared by only some files. */
    private static Map<String, String> selectOwnEntries(TableLayout layout) {
        return Map.copyOf(Maps.filterKeys(
                layout.lastFile().getFooter().keyValueMetadata(),
                key -> key.startsWith("parquet-jdbc.") && !key.equals(PartitionTypes.FOOTER_KEY)));
    }

    /** Throws if the location is itself one table, and this target would add an entry to it that is not named like a part file. */
    public void checkNotInLocationTable() {
        if (segments.isEmpty() || !deepestExistingDirectory.equals(root) || existing != null) {
            return;
        }
        String name = segments.getFirst();
        boolean isPartOrHidden = name.matches("(?s)[._].*|part[-.].*|.+=.*") || DatasetNames.isAnonymousShard(name);
        if (!isPartOrHidden
                && TableDiscovery.isDataset(root)
                && !TableDiscovery.containsUnrelatedDatasets(root, false)) {
            throw ParquetException.unsupported(root.getLocation() + " is itself one table, which " + name
                    + " would become part of. Use INSERT, or write to a directory in allowedLocations");
        }
    }

    /**
     * The layout of a table, derived from its last file.
     *
     * @param partitionKeys the partition columns in that file's path
     * @param lastPath that file's path relative to the table's directory
     * @param hasInt96 whether it has INT96 timestamps, which Spark cannot read together with other timestamp types
     */
    public record TableLayout(
            List<String> partitionKeys,
            ParquetFile lastFile,
            StoredFile storedFile,
            List<String> lastPath,
            boolean hasInt96) {}

    public TableLayout readLayout() {
        FileTreeNode lastDataFile = requireNonNull(TableDiscovery.findLastDataFile(requireNonNull(existing)));
        ParquetFile file = FooterCache.open(lastDataFile.asFile(), lastDataFile.getContext());
        return new TableLayout(
                HivePartitions.parseColumns(List.of(lastDataFile.getDirectoryNamesBelow(existing))).stream()
                        .map(HivePartitions.PartitionColumn::name)
                        .toList(),
                file,
                lastDataFile.asFile(),
                lastDataFile.getSegments().subList(segments.size(), lastDataFile.getDepthBelow(null)),
                file.getColumns().stream()
                        .flatMap(ParquetField::getLeaves)
                        .anyMatch(leaf -> leaf.physicalType() == PhysicalType.INT96));
    }
}
