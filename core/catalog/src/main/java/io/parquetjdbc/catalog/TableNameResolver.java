package io.parquetjdbc.catalog;

import com.google.common.base.Splitter;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Matches the parts of a qualified table name with the entries of a location. */
final class TableNameResolver {
    private TableNameResolver() {}

    /** Returns the file or directory below {@code root} that {@code name} denotes, or null. */
    static @Nullable FileTreeNode findNode(FileTreeNode root, TableName name) {
        List<String> parts = name.parts().stream()
                .flatMap(part -> Splitter.on('/').splitToStream(part))
                .toList();
        FileTreeNode match = null;
        if (parts.size() > 1 && parts.get(0).equalsIgnoreCase(Catalog.DEFAULT_SCHEMA)) {
            match = findDescendant(root, parts.subList(1, parts.size()));
        }
        match = match != null ? match : findDescendant(root, parts);
        // An unquoted file name, as in FROM trips.parquet.
        return match != null || parts.size() != 2 ? match : findDescendant(root, List.of(String.join(".", parts)));
    }

    /** Returns the files of the {@linkplain ShardGroups shard group} with {@code name}, or none. */
    static List<FileTreeNode> findShards(FileTreeNode root, TableName name) {
        FileTreeNode schema = findSchema(root, name);
        if (schema == null) {
            return List.of();
        }
        boolean isLocationName = schema.equals(root) && root.getTableName().equalsIgnoreCase(name.getAlias());
        if (!isLocationName
                && schema.listChildren().stream()
                        .noneMatch(file -> name.getAlias().equalsIgnoreCase(ShardGroups.getTableName(file)))) {
            return List.of();
        }
        TableDiscovery.requirePlainFiles(schema);
        List<FileTreeNode> siblings = TableLister.getCandidates(schema);
        Map<String, List<FileTreeNode>> groups = ShardGroups.findGroups(siblings);
        List<String> names = IdentifierMatcher.findMatches(groups.keySet(), key -> key, name.getAlias());
        if (!names.isEmpty()) {
            return groups.getOrDefault(names.getFirst(), List.of());
        }
        // A location that contains a single shard group can also be queried by the location's name.
        return isLocationName && groups.containsValue(siblings) ? siblings : List.of();
    }

    /** Returns the directory of the schema of the table {@code name}, or null. */
    static @Nullable FileTreeNode findSchema(FileTreeNode root, TableName name) {
        return name.isInDefaultSchema() ? root : findNode(root, new TableName(List.of(name.getSchema()), false));
    }

    private static @Nullable FileTreeNode findDescendant(FileTreeNode root, List<String> parts) {
        FileTreeNode matchingRoot = selectByName(List.of(root), parts.get(0));
        boolean startsAtRoot = matchingRoot != null && TableLister.isNamedAsOneTable(root);
        FileTreeNode node = root;
        for (String part : parts.subList(startsAtRoot ? 1 : 0, parts.size())) {
            FileTreeNode child = selectByName(node.listChildren(), part);
            if (child == null || !(child.isData() || child.getName().equalsIgnoreCase(part + ".parquet"))) {
                return null;
            }
            TableDiscovery.requirePlainFiles(node);
            node = child;
        }
        return node;
    }

    /** Returns the node named {@code name}, with or without its extension, or null. A case-sensitive match and a match of the full name take precedence. Throws if {@code name} is ambiguous. */
    private static @Nullable FileTreeNode selectByName(List<FileTreeNode> nodes, String name) {
        List<FileTreeNode> candidates = nodes.stream()
                .filter(node -> node.getName().equalsIgnoreCase(name)
                        || node.getTableName().equalsIgnoreCase(name))
                .toList();
        candidates = candidates.size() == 1
                ? candidates
                : candidates.stream()
                        .filter(node ->
                                node.getName().contains(".") || (node.isData() && TableDiscovery.containsData(node)))
                        .toList();
        List<FileTreeNode> fullNameMatches = IdentifierMatcher.findMatches(candidates, FileTreeNode::getName, name);
        List<FileTreeNode> tableNameMatches =
                IdentifierMatcher.findMatches(candidates, FileTreeNode::getTableName, name);
        boolean prefersFullName = !fullNameMatches.isEmpty()
                && (fullNameMatches.get(0).getName().equals(name) || tableNameMatches.isEmpty());
        List<FileTreeNode> matches = prefersFullName ? fullNameMatches : tableNameMatches;
        if (matches.size() > 1) {
            throw new ParquetException(
                    ErrorCode.UNKNOWN_TABLE,
                    "The name " + name + " could mean \"" + matches.get(0).getName() + "\" or \""
                            + matches.get(1).getName() + "\"; write one of those");
        }
        return matches.isEmpty() ? null : matches.get(0);
    }
}
