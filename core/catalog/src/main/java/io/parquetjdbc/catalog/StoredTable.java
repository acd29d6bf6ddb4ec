package io.parquetjdbc.catalog;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.catalog.commit.Claim;
import io.parquetjdbc.catalog.commit.RelativePaths;
import io.parquetjdbc.catalog.commit.Scope;
import io.parquetjdbc.catalog.commit.StorageView;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.scan.ParquetFileTable;
import io.parquetjdbc.storage.StoredFile;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The data files of an existing table that a statement changes or drops: a directory, one file, or a group of shards.
 * Paths are relative to the directory of {@link #getScope()}.
 */
public final class StoredTable {
    private static final String EXTENSION = ".parquet";

    /** The table's directory, or the directory that it shares with other tables. */
    private final WriteTarget directory;

    private final FileTreeNode directoryNode;
    private final boolean hasOwnDirectory;
    private final Claim partialClaim;
    private final Map<String, TableEntry> entriesByLocation = new LinkedHashMap<>();

    /**
     * A data file of the table.
     *
     * @param directoryNames the directories between the table's directory and the file
     */
    public record TableEntry(StoredFile file, String path, List<String> directoryNames) {}

    private StoredTable(WriteTarget directory, boolean hasOwnDirectory, List<FileTreeNode> files) {
        this.directory = directory;
        this.directoryNode = requireNonNull(directory.getExistingNode());
        this.hasOwnDirectory = hasOwnDirectory;
        Scope scope = directory.getTableScope();
        this.partialClaim = hasOwnDirectory
                ? new Claim(Claim.Kind.PART_OF_TABLE, scope, EXTENSION, Map.of(), directory.createLister(EXTENSION))
                : claimSharedDirectory(directory);
        Set<FileTreeNode> checkedDirectories = new HashSet<>();
        for (FileTreeNode file : files) {
            List<String> names = file.getDirectoryNamesBelow(directoryNode);
            requireNoCommitLog(file, checkedDirectories);
            String path = RelativePaths.join(RelativePaths.join(scope.path(), String.join("/", names)), file.getName());
            entriesByLocation.put(file.getLocation(), new TableEntry(file.asFile(), path, names));
        }
    }

    /** Returns the table in {@code directory}. Throws if it may contain anything but one table. */
    static StoredTable ofDirectory(WriteTarget directory) {
        FileTreeNode node = requireNonNull(directory.getExistingNode());
        OverwriteGuard.checkSingleTable(node, EXTENSION);
        return new StoredTable(directory, true, OverwriteGuard.listDataFiles(node, EXTENSION));
    }

    /** Returns the table of {@code files}, which are children of {@code directory}. */
    static StoredTable ofFiles(WriteTarget directory, List<FileTreeNode> files) {
        for (FileTreeNode file : files) {
            if (!file.isData()) {
                throw ParquetException.unsupported(
                        file.getLocation() + " is not a Parquet file, and only Parquet tables can be changed");
            }
        }
        return new StoredTable(directory, false, files);
    }

    static Claim claimSharedDirectory(WriteTarget directory) {
        Claim.Lister lister = directory.createLister(node -> node.listChildren().stream()
                .filter(child -> !child.isDirectory())
                .toList());
        return new Claim(Claim.Kind.PART_OF_SCHEMA, directory.getTableScope(), EXTENSION, Map.of(), lister);
    }

    /** Some conventions accept new files, but none of them would learn that one of its own was replaced. */
    private static void requireNoCommitLog(FileTreeNode file, Set<FileTreeNode> checkedDirectories) {
        for (FileTreeNode node = file; node.getDepthBelow(null) > 0 && checkedDirectories.add(node.getParent()); ) {
            node = node.getParent();
            TableConvention convention = TableConventions.detectConvention(node);
            if (convention != null) {
                throw ParquetException.unsupported(node.getLocation() + " is " + convention.getDescription()
                        + ", and changing one is not supported");
            }
        }
    }

    public Scope getScope() {
        return partialClaim.scope();
    }

    /** Whether the table is a directory, to which files can be added. */
    public boolean hasOwnDirectory() {
        return hasOwnDirectory;
    }

    /** Whether the table's directory is the location of the connection, or another allowed location. */
    public boolean isLocation() {
        return hasOwnDirectory && directoryNode.getDepthBelow(null) == 0;
    }

    /** Returns the table's directory, or the directory that contains its files. */
    public WriteTarget getDirectory() {
        return directory;
    }

    public boolean hasSuccessMarker() {
        return hasOwnDirectory && directoryNode.findChild("_SUCCESS") != null;
    }

    public Collection<TableEntry> getEntries() {
        return entriesByLocation.values();
    }

    /** Returns the entry of each file of {@code table}, which is this table with a complete listing. */
    public List<TableEntry> getEntries(ParquetFileTable table) {
        List<TableEntry> entries = table.files().stream()
                .map(file -> entriesByLocation.get(
                        ((ListedTableFile) file).storedFile().location()))
                .filter(Objects::nonNull)
                .toList();
        if (entries.size() != table.files().size() || entries.size() != entriesByLocation.size()) {
            throw ParquetException.unsupported(
                    "The table " + table.name() + " has " + table.files().size()
                            + " data files, but " + getScope().getLocation() + " has " + entriesByLocation.size()
                            + ", so it cannot be changed safely");
        }
        return entries;
    }

    /** Returns the claim, without files, under which single files are removed. */
    public Claim getPartialClaim() {
        return partialClaim;
    }

    /** Returns a claim of all committed files of a table that {@link #hasOwnDirectory}. */
    public Claim claimAllFiles(Claim.Kind kind, StorageView view) {
        return directory.claimAllFiles(kind, getScope(), EXTENSION, view);
    }
}
