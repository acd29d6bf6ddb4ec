package io.parquetjdbc.catalog;

import io.parquetjdbc.error.ParquetException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Lists the tables of a location. It reads a footer only to decide whether differently named files are related. */
final class TableLister {
    private final List<Catalog.TableListing> tables = new ArrayList<>();

    private final List<String> schemas = new ArrayList<>();

    private TableLister() {}

    /** Returns the tables and schemas below {@code directory}, which is the location or a schema, starting with itself. */
    static StoredSchema.Contents listContents(FileTreeNode directory) {
        TableLister lister = new TableLister();
        lister.addSchema(directory, directory.getDepthBelow(null) == 0 ? Catalog.DEFAULT_SCHEMA : directory.getPath());
        return new StoredSchema.Contents(lister.tables, lister.schemas);
    }

    /** Returns all tables below {@code root}, ordered by schema and name. */
    static List<Catalog.TableListing> listTables(FileTreeNode root) {
        if (isNamedAsOneTable(root) && !isSchema(root)) {
            return List.of(new Catalog.TableListing(Catalog.DEFAULT_SCHEMA, root.getTableName()));
        }
        TableLister lister = new TableLister();
        lister.addSchema(root, Catalog.DEFAULT_SCHEMA);
        lister.tables.sort(
                Comparator.comparing(Catalog.TableListing::schema).thenComparing(Catalog.TableListing::name));
        return lister.tables;
    }

    /** Whether the names of its entries show that the location is itself a table. */
    static boolean isNamedAsOneTable(FileTreeNode root) {
        return !root.isDirectory()
                || TableDiscovery.isDataset(root)
                || evaluateOrDefault(() -> TableDiscovery.hasOnlyAnonymousShards(root), false);
    }

    /** Returns the entries of {@code directory} that are tables, schemas or shards, or that cannot be read. */
    static List<FileTreeNode> getCandidates(FileTreeNode directory) {
        List<FileTreeNode> children = directory.listChildren();
        if (directory.isRemote()) {
            directory.runInParallel(children.size(), index -> evaluateOrDefault(children.get(index)::isData, true));
        }
        return children.stream()
                .filter(child -> evaluateOrDefault(child::isData, true))
                .filter(directory.getCommitFilter())
                .toList();
    }

    private void addSchema(FileTreeNode directory, String schema) {
        schemas.add(schema);
        List<FileTreeNode> children = getCandidates(directory);
        Map<String, Long> nameCounts =
                children.stream().collect(Collectors.groupingBy(FileTreeNode::getTableName, Collectors.counting()));
        directory.runInParallel(directory.isRemote() ? children.size() : 0, index -> {
            if (!isSchema(children.get(index))) {
                isTable(children.get(index));
            }
        });
        Set<FileTreeNode> shards = new HashSet<>();
        ShardGroups.findGroups(children).forEach((name, files) -> {
            tables.add(new Catalog.TableListing(schema, name));
            shards.addAll(files);
        });
        for (FileTreeNode child : children) {
            if (isSchema(child)) {
                addSchema(child, child.getPath());
            } else if (!shards.contains(child) && isTable(child)) {
                boolean isAmbiguous = nameCounts.getOrDefault(child.getTableName(), 0L) > 1;
                tables.add(new Catalog.TableListing(schema, isAmbiguous ? child.getName() : child.getTableName()));
            }
        }
    }

    private static boolean isSchema(FileTreeNode entry) {
        return evaluateOrDefault(() -> TableDiscovery.containsUnrelatedDatasets(entry, false), false);
    }

    private static boolean isTable(FileTreeNode entry) {
        return evaluateOrDefault(() -> TableDiscovery.containsData(entry), true);
    }

    /** Returns the result of {@code predicate}, or {@code defaultValue} if a read fails. An unreadable entry is listed as a table, whose queries report the error, so that it does not hide the other tables. */
    private static boolean evaluateOrDefault(Supplier<Boolean> predicate, boolean defaultValue) {
        try {
            return predicate.get();
        } catch (ParquetException e) {
            if (e.code().isStop()) {
                throw e;
            }
            return defaultValue;
        }
    }
}
