package io.parquetjdbc.catalog;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.catalog.commit.Claim;
import java.util.List;

/** The directory of a schema that a statement creates or drops. It need not exist. */
public final class StoredSchema {
    private final WriteTarget directory;

    StoredSchema(WriteTarget directory) {
        this.directory = directory;
    }

    public WriteTarget getDirectory() {
        return directory;
    }

    /** Returns the target of the empty file that declares the directory a schema. */
    public WriteTarget getMarker() {
        return directory.resolveChild(TableDiscovery.SCHEMA_MARKER);
    }

    /** Returns the claim, without files, under which the marker is removed. */
    public Claim getPartialClaim() {
        return StoredTable.claimSharedDirectory(directory);
    }

    /** Whether the directory is declared a schema, or contains unrelated tables. */
    public boolean exists() {
        FileTreeNode node = directory.getExistingNode();
        return node != null && TableDiscovery.containsUnrelatedDatasets(node, true);
    }

    /**
     * Whether the directory exists as a schema, or is one in all but its listing: CREATE TABLE s.t makes such a directory,
     * whose only entry is a table.
     */
    public boolean holdsOnlyTables() {
        FileTreeNode node = directory.getExistingNode();
        if (node == null || !node.isDirectory() || exists()) {
            return exists();
        }
        List<FileTreeNode> children = node.listDataChildren();
        return !TableDiscovery.isDataset(node)
                && children.size() == 1
                && children.getFirst().isDirectory()
                && !TableDiscovery.isPartitionLike(children.getFirst())
                && TableDiscovery.isDataset(children.getFirst());
    }

    /** Returns this schema, the schemas below it, and the tables of all of them. */
    public Contents listContents() {
        return TableLister.listContents(requireNonNull(directory.getExistingNode()));
    }

    /** The tables and the schemas below a directory. A schema is listed before those that it contains. */
    public record Contents(List<Catalog.TableListing> tables, List<String> schemas) {}
}
