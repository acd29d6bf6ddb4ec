package io.parquetjdbc.catalog;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.util.List;
import java.util.stream.Stream;

/** Resolves the paths, tables and schemas that one statement creates, changes or drops. */
public final class WriteTargetResolver {
    private final StatementCatalog catalog;
    private final PathResolver pathResolver;

    WriteTargetResolver(StatementCatalog catalog, PathResolver pathResolver) {
        this.catalog = catalog;
        this.pathResolver = pathResolver;
    }

    /** Resolves the target {@code path} of a write statement. */
    public WriteTarget getPathTarget(String path) {
        return pathResolver.resolveWriteTarget(path);
    }

    /** Returns the files of the existing table {@code name}. Throws unless they are plain Parquet files of one table. */
    public StoredTable getStoredTable(TableName name) {
        FileTreeNode root = pathResolver.getRoot();
        List<FileTreeNode> shards = name.isPath() || TableNameResolver.findNode(root, name) != null
                ? List.of()
                : TableNameResolver.findShards(root, name);
        if (!shards.isEmpty()) {
            return StoredTable.ofFiles(
                    new WriteTarget(root, shards.getFirst().getParent().getSegments()), shards);
        } else if (catalog.findTableFunction(name) != null) {
            throw ParquetException.unsupported(name
                    + " is not a table of Parquet files, so it cannot be changed. CREATE TABLE ... AS makes one of it");
        } else if (!catalog.exists(name)) {
            throw name.isPath()
                    ? StatementCatalog.createNoFilesError(name.toString())
                    : catalog.createUnknownTableError(name);
        }
        WriteTarget target = getTableTarget(name);
        FileTreeNode node = target.getExistingNode();
        if (node == null) {
            throw ParquetException.unsupported(name + " is not a table of Parquet files, so it cannot be changed");
        } else if (!node.isDirectory()) {
            return StoredTable.ofFiles(target.getParent(), List.of(node));
        }
        TableDiscovery.requireSingleDataset(node, name.toString(), _ -> false);
        return StoredTable.ofDirectory(target);
    }

    /** Returns the schema {@code name}, which need not exist yet. */
    public StoredSchema getSchema(TableName name) {
        if (name.isPath()) {
            throw new ParquetException(ErrorCode.SYNTAX, "A schema has a name, and " + name + " is a path");
        }
        return new StoredSchema(getTableTarget(name));
    }

    /** Returns the location of the table {@code name}, which need not exist yet. */
    public WriteTarget getTableTarget(TableName name) {
        if (name.isPath()) {
            return getPathTarget(name.parts().get(0));
        }
        FileTreeNode root = pathResolver.getRoot();
        FileTreeNode match = TableNameResolver.findNode(root, name);
        if (match != null) {
            return new WriteTarget(root, match.getSegments());
        }
        if (!TableNameResolver.findShards(root, name).isEmpty()) {
            throw ParquetException.unsupported(
                    "The table " + name
                            + " is a group of files in a directory that other tables share, and writing into one is not supported");
        }
        FileTreeNode schema = TableNameResolver.findSchema(root, name);
        if (schema != null
                && (!schema.isDirectory()
                        || TableDiscovery.isDataset(schema)
                        || !(schema.equals(root)
                                || TableDiscovery.containsUnrelatedDatasets(schema, true)
                                || TableDiscovery.findFirstDataFile(schema) == null))) {
            throw new ParquetException(
                    ErrorCode.UNKNOWN_TABLE,
                    "There is no table named " + name + ", and " + schema.getLocation()
                            + " is itself one table, which a new one would become part of");
        } else if (!name.getAlias().matches("[^._/\\\\=*?\\x00][^/\\\\=*?\\x00]*")) {
            throw new ParquetException(
                    ErrorCode.UNKNOWN_TABLE,
                    "No table can be named " + name
                            + ": a name starts with neither . nor _, and has none of / \\ = * ?");
        }
        List<String> schemaSegments = schema != null ? schema.getSegments() : PathResolver.splitPath(name.getSchema());
        return new WriteTarget(
                root,
                Stream.concat(schemaSegments.stream(), Stream.of(name.getAlias()))
                        .toList());
    }
}
