package io.parquetjdbc.catalog;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the files at the top of a location that a registered {@link FileFormat} reads, such as CSV and JSON. Each is a table, named without its extension. */
final class TextTables {
    private TextTables() {}

    /** Returns the table names of the files, except those in {@code hiddenNames}. Files that would share a name keep their extensions. */
    static List<String> listNames(FileTreeNode root, Collection<String> hiddenNames) {
        Map<String, List<String>> fileNamesByTable = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (FileTreeNode file : getEntries(root)) {
            if (isCandidate(file) && isReadable(root, file)) {
                fileNamesByTable
                        .computeIfAbsent(getTableName(file), _ -> new ArrayList<>())
                        .add(file.getName());
            }
        }
        hiddenNames.forEach(fileNamesByTable::remove);
        return fileNamesByTable.entrySet().stream()
                .flatMap(table -> table.getValue().size() == 1 ? Stream.of(table.getKey()) : table.getValue().stream())
                .toList();
    }

    /** Returns the files that may be the table {@code name}. It reads no file and loads no format, since it runs for every table of every statement. */
    static List<FileTreeNode> findCandidates(FileTreeNode root, String name) {
        List<FileTreeNode> candidates = new ArrayList<>();
        for (FileTreeNode file : getEntries(root)) {
            if (file.getName().regionMatches(true, 0, name, 0, name.length())
                    && isCandidate(file)
                    && (file.getName().length() == name.length()
                            || getTableName(file).length() == name.length())) {
                candidates.add(file);
            }
        }
        return candidates;
    }

    /** Returns the call that reads the one of {@code candidates} that {@code name} means, or null. Throws if {@code name} is ambiguous. */
    static @Nullable TableFunctionCall createReadCall(FileTreeNode root, List<FileTreeNode> candidates, String name) {
        List<FileTreeNode> files =
                candidates.stream().filter(file -> isReadable(root, file)).toList();
        List<FileTreeNode> matches = IdentifierMatcher.findMatches(files, FileTreeNode::getName, name);
        matches = matches.isEmpty() ? IdentifierMatcher.findMatches(files, TextTables::getTableName, name) : matches;
        if (matches.size() > 1) {
            throw new ParquetException(
                    ErrorCode.UNKNOWN_TABLE,
                    "The name " + name + " could mean \"" + matches.get(0).getName() + "\" or \""
                            + matches.get(1).getName() + "\"; write one of those");
        } else if (matches.isEmpty()) {
            return null;
        }
        List<String> paths = List.of(matches.getFirst().getName());
        return new TableFunctionCall(requireNonNull(FileFormats.findReadFunction(paths)), List.copyOf(paths), Map.of());
    }

    private static List<FileTreeNode> getEntries(FileTreeNode root) {
        return root.isDirectory() ? root.listChildren() : List.of(root);
    }

    private static boolean isCandidate(FileTreeNode entry) {
        return !entry.isDirectory()
                && FileNames.classifyFile(entry.getName()) == FileNames.Content.OTHER
                && !entry.isHidden()
                && entry.asFile().size() > 0;
    }

    /** In a directory that a table format governs, only its log can name data. */
    private static boolean isReadable(FileTreeNode root, FileTreeNode file) {
        return FileFormats.findReadFunction(List.of(file.getName())) != null
                && TableDiscovery.findTableFormat(root) == null;
    }

    private static String getTableName(FileTreeNode file) {
        String name = file.getName();
        int dotIndex = name.toLowerCase(Locale.ROOT).endsWith(".gz")
                ? name.lastIndexOf('.', name.length() - ".gz".length() - 1)
                : name.lastIndexOf('.');
        return dotIndex < 0 ? name : name.substring(0, dotIndex);
    }
}
