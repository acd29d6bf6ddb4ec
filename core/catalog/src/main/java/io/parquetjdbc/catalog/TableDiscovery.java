package io.parquetjdbc.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.table.SystematicSampler;
import io.parquetjdbc.type.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rules that determine which files form a table. */
final class TableDiscovery {
    /** Directories such as 2024, 01 and 2024-01-31 partition a table as key=value directories do. */
    private static final Pattern PARTITION_LIKE = Pattern.compile("\\d[\\d_T:.-]*");
    /** The number of footers that a comparison reads where it does not need all of them. */
    static final int SAMPLE_SIZE = 8;

    static final String SCHEMA_MARKER = "_SCHEMA";

    private TableDiscovery() {}

    /** Returns a description of the table format of {@code directory} if that format allows no other writer, or else null. */
    static @Nullable String findTableFormat(FileTreeNode directory) {
        TableConvention convention = TableConventions.detectConvention(directory);
        return convention == null || convention.acceptsForeignFiles() ? null : convention.getDescription();
    }

    /** Throws if reading the committed files of {@code directory} as plain Parquet would not return the table's rows. */
    static void requirePlainFiles(FileTreeNode directory) {
        OverwriteGuard.requireUnlocked(directory);
        TableConvention convention = TableConventions.detectConvention(directory);
        if (convention != null) {
            convention.requireReadable(directory);
        }
    }

    /** Returns the committed data files of {@code directory}, and the subdirectories that may contain data files. */
    static List<FileTreeNode> getCommittedChildren(FileTreeNode directory) {
        List<FileTreeNode> children = new ArrayList<>(directory.listDataChildren());
        children.removeIf(directory.getCommitFilter().negate());
        return children;
    }

    /** Whether CREATE SCHEMA made {@code directory}, so that its entries are separate tables however similar they are. */
    static boolean isDeclaredSchema(FileTreeNode directory) {
        return directory.findChild(SCHEMA_MARKER) != null;
    }

    /** Whether a directory has the markers, part files or partitions of a data set. */
    static boolean isDataset(FileTreeNode directory) {
        return directory.findChild("_SUCCESS") != null
                || TableConventions.detectConvention(directory) != null
                || directory.listChildren().stream()
                        .anyMatch(child -> child.isPartition() || (child.isPartFile() && child.isData()));
    }

    /** Whether {@code directory} contains only numbered shards or date directories, whose names identify no table. */
    static boolean hasOnlyAnonymousShards(FileTreeNode directory) {
        boolean hasShard = false;
        for (FileTreeNode child : directory.listChildren()) {
            boolean isShard =
                    child.isDirectory() ? isPartitionLike(child) : DatasetNames.isAnonymousShard(child.getName());
            if (isShard) {
                hasShard = hasShard || child.isData();
            } else if (child.isData()) {
                return false;
            }
        }
        return hasShard;
    }

    static boolean isPartitionLike(FileTreeNode entry) {
        return entry.isDirectory() && PARTITION_LIKE.matcher(entry.getName()).matches();
    }

    /**
     * Whether {@code directory} contains unrelated data sets.
     *
     * @param comparesAllChildren whether to compare every child, or only one of the children whose names differ only by a serial number
     */
    static boolean containsUnrelatedDatasets(FileTreeNode directory, boolean comparesAllChildren) {
        return containsUnrelatedDatasets(directory, child -> comparesAllChildren);
    }

    /** Throws if {@code directory} contains unrelated data sets. The children that {@code isCompared} accepts are compared even if their names differ only by a serial number. */
    static void requireSingleDataset(FileTreeNode directory, String name, Predicate<FileTreeNode> isCompared) {
        if (containsUnrelatedDatasets(directory, isCompared)) {
            String exampleTables = getCommittedChildren(directory).stream()
                    .map(child -> name + "." + ShardGroups.getTableName(child))
                    .distinct()
                    .limit(3)
                    .collect(Collectors.joining(", "));
            throw new ParquetException(
                    ErrorCode.UNKNOWN_TABLE,
                    "The directory " + name
                            + " contains unrelated data sets, so it is a schema. Name one of its tables, such as "
                            + exampleTables
                            + ". To merge all its files, use a pattern that ends in /**");
        }
    }

    private static boolean containsUnrelatedDatasets(FileTreeNode directory, Predicate<FileTreeNode> isCompared) {
        if (!directory.isDirectory() || findTableFormat(directory) != null) {
            return false;
        }
        if (!directory.isPartition() && isDeclaredSchema(directory)) {
            return true;
        }
        if (directory.isPartition() || isDataset(directory)) {
            return containsForeignEntries(directory, isCompared) || hasUnrelatedLastPartition(directory, isCompared);
        }
        List<FileTreeNode> children = getCommittedChildren(directory);
        if (children.stream().allMatch(TableDiscovery::isPartitionLike)) {
            return !children.isEmpty()
                    && (containsUnrelatedDatasets(children.getFirst(), isCompared)
                            || hasUnrelatedLastPartition(directory, isCompared));
        }
        Set<String> subjects = new HashSet<>();
        List<FileTreeNode> comparedChildren = children.stream()
                .filter(child ->
                        isCompared.test(child) || children.size() <= SAMPLE_SIZE || subjects.add(getSubject(child)))
                .toList();
        return areUnrelated(comparedChildren, isCompared);
    }

    /** Whether {@code directory}, which is marked as a data set, also contains unrelated entries. Entries with the same subject are related, regardless of their columns. */
    private static boolean containsForeignEntries(FileTreeNode directory, Predicate<FileTreeNode> isCompared) {
        Map<String, FileTreeNode> firstBySubject = new LinkedHashMap<>();
        for (FileTreeNode child : directory.listChildren()) {
            String subject = getSubject(child);
            if (!firstBySubject.containsKey(subject)
                    && child.isData()
                    && directory.getCommitFilter().test(child)) {
                firstBySubject.put(subject, child);
            }
        }
        return areUnrelated(
                SystematicSampler.sampleEvenly(List.copyOf(firstBySubject.values()), SAMPLE_SIZE), isCompared);
    }

    /** Checks the last partition or date directory, since a data set that was added later is missing from the first. Makes no additional remote listing. */
    private static boolean hasUnrelatedLastPartition(FileTreeNode directory, Predicate<FileTreeNode> isCompared) {
        List<FileTreeNode> partitions = directory.listChildren().stream()
                .filter(child -> child.isPartition() || isPartitionLike(child))
                .filter(directory.getCommitFilter())
                .toList();
        if (partitions.size() < 2
                || (directory.isRemote() && !partitions.getLast().isListedLeaf())) {
            return false;
        } else if (containsUnrelatedDatasets(partitions.getLast(), isCompared)) {
            return true;
        }
        FileTreeNode first = findFirstDataFile(partitions.getFirst());
        FileTreeNode last = findFirstDataFile(partitions.getLast());
        return first != null
                && last != null
                && !getSubject(first).equals(getSubject(last))
                && !areRelated(List.of(first, last));
    }

    private static String getSubject(FileTreeNode entry) {
        return entry.isPartition() || entry.getName().startsWith("part-")
                ? ""
                : DatasetNames.getSubject(entry.getName());
    }

    private static boolean areUnrelated(List<FileTreeNode> siblings, Predicate<FileTreeNode> isCompared) {
        if (!siblings.isEmpty() && siblings.getFirst().isRemote()) {
            siblings.getFirst()
                    .runInParallel(siblings.size(), index -> siblings.get(index).listChildren());
        }
        for (FileTreeNode sibling : siblings) {
            boolean isSeparateTable =
                    !sibling.isPartition() && !isPartitionLike(sibling) && findTableFormat(sibling) != null;
            if (isSeparateTable || containsUnrelatedDatasets(sibling, isCompared)) {
                return true;
            }
        }
        return siblings.size() > 1 && !areRelated(siblings);
    }

    /** Whether the names of {@code siblings} and the columns of their first files are those of one data set. */
    static boolean areRelated(List<FileTreeNode> siblings) {
        if (siblings.size() > TableCache.MAX_KEY_FILES && !siblings.getFirst().isRemote()) {
            return areManyRelated(siblings);
        }
        DatasetComparison comparison = new DatasetComparison();
        siblings.getFirst().runInParallel(siblings.size(), index -> {
            FileTreeNode sibling = siblings.get(index);
            FileTreeNode first = findFirstDataFile(sibling);
            if (first != null) {
                ParquetFile file = FooterCache.tryOpen(first.asFile(), first.getContext());
                comparison.addEntry(
                        sibling.getName(), getSubject(sibling), file == null ? List.of() : file.getFields());
            }
        });
        return comparison.isOneDataset();
    }

    /** Like {@link #areRelated}, with cached schemas, since the footers of {@code siblings} may not fit in their cache. */
    private static boolean areManyRelated(List<FileTreeNode> siblings) {
        List<FileTreeNode> nonEmptySiblings = new ArrayList<>();
        List<FileTreeNode> firstFiles = new ArrayList<>();
        for (FileTreeNode sibling : siblings) {
            FileTreeNode first = findFirstDataFile(sibling);
            if (first != null) {
                nonEmptySiblings.add(sibling);
                firstFiles.add(first);
            }
        }
        if (firstFiles.isEmpty()) {
            return true;
        }
        FileTreeNode directory = siblings.getFirst().getParent();
        // The first files of subdirectories must not replace the cache entry of the whole table.
        String name = firstFiles.equals(siblings) ? directory.getTableName() : directory.getName() + "/*";
        FileSchemas schemas = TableCache.getSchemas(name, DataFile.of(firstFiles, directory), directory.getContext());
        DatasetComparison comparison = new DatasetComparison();
        IdentityHashMap<List<ParquetField>, List<Field>> fieldsByColumns = new IdentityHashMap<>();
        for (int index = 0; index < firstFiles.size(); index++) {
            directory.getContext().checkCancelled();
            FileSchemas.FileSchema schema = schemas.findSchema(index);
            List<Field> fields = schema == null
                    ? List.of()
                    : fieldsByColumns.computeIfAbsent(
                            schema.columns(),
                            columns -> columns.stream().map(ParquetField::field).toList());
            FileTreeNode sibling = nonEmptySiblings.get(index);
            comparison.addEntry(sibling.getName(), getSubject(sibling), fields);
        }
        return comparison.isOneDataset();
    }

    /** Whether {@code entry} is a table format's directory, is a file, or has a data file below it. */
    static boolean containsData(FileTreeNode entry) {
        return findTableFormat(entry) != null || findFirstDataFile(entry) != null;
    }

    static @Nullable FileTreeNode findFirstDataFile(FileTreeNode node) {
        return findDataFile(node, UnaryOperator.identity());
    }

    /** Returns the last data file, whose layout new files follow, or null. Throws if a directory on its path allows no other writer. */
    static @Nullable FileTreeNode findLastDataFile(FileTreeNode node) {
        FileTreeNode last = findDataFile(node, Lists::reverse);
        FileTreeNode directory = node;
        for (String name : last == null ? List.<String>of() : last.getDirectoryNamesBelow(node)) {
            directory = requireNonNull(directory.findChild(name));
            requireWritable(directory);
        }
        return last;
    }

    /** Throws if {@code directory} has a table format whose readers would ignore or misread a new file. */
    static void requireWritable(FileTreeNode directory) {
        String format = findTableFormat(directory);
        if (format != null) {
            throw ParquetException.unsupported(
                    directory.getLocation() + " is " + format + ", and writing into one is not supported");
        }
    }

    private static @Nullable FileTreeNode findDataFile(FileTreeNode node, UnaryOperator<List<FileTreeNode>> order) {
        if (!node.isDirectory()) {
            return node;
        }
        for (FileTreeNode child : order.apply(node.listChildren())) {
            FileTreeNode first =
                    child.isData() && node.getCommitFilter().test(child) ? findDataFile(child, order) : null;
            if (first != null) {
                return first;
            }
        }
        return null;
    }

    /** Returns the files in {@code nodes} and the data files below its directories, in path order. Each level is listed in parallel. */
    static List<FileTreeNode> listDataFiles(List<FileTreeNode> nodes) {
        List<FileTreeNode> level = nodes;
        while (level.stream().anyMatch(FileTreeNode::isDirectory)) {
            level = expandDirectories(level);
        }
        return level;
    }

    /** Returns {@code level} with each directory replaced by its committed children. */
    static List<FileTreeNode> expandDirectories(List<FileTreeNode> level) {
        List<List<FileTreeNode>> expanded =
                new ArrayList<>(level.stream().map(List::of).toList());
        int[] directoryIndexes = IntStream.range(0, level.size())
                .filter(index -> level.get(index).isDirectory())
                .toArray();
        if (directoryIndexes.length > 0) {
            level.get(0).runInParallel(directoryIndexes.length, i -> {
                requirePlainFiles(level.get(directoryIndexes[i]));
                expanded.set(directoryIndexes[i], getCommittedChildren(level.get(directoryIndexes[i])));
            });
        }
        return expanded.stream().flatMap(List::stream).toList();
    }
}
