package io.parquetjdbc.catalog;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.catalog.commit.Claim;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.file.ParquetFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Checks that a directory contains the files of one table and nothing else that an overwrite would delete. It is stricter than table discovery for reads, since a false positive loses data. */
final class OverwriteGuard {
    private static final String PARQUET_EXTENSION = ".parquet";

    /** The lock that format version 1 holds while a directory has both old and new files. */
    private static final String VERSION_1_LOCK = "_OVERWRITING";

    /** Counters, dates and hexadecimal ids, by which the names of one job's files differ. */
    private static final Pattern SERIAL_PATTERN = Pattern.compile("[\\da-f]*\\d[\\da-f]*|(?<=\\d-)[a-f]{4}(?=-)");

    private OverwriteGuard() {}

    /** Throws if {@code directory} has a version 1 lock. The lock does not record which set of files is complete, so it must be removed manually. */
    static void requireUnlocked(FileTreeNode directory) {
        if (directory.findChild(VERSION_1_LOCK) != null) {
            throw new ParquetException(
                    ErrorCode.FILE_CHANGED,
                    directory.getLocation()
                            + " is being overwritten by an earlier version of this driver; run the statement again. "
                            + "If that writer has died, the directory may contain old and new files together: remove one set, and then "
                            + VERSION_1_LOCK);
        }
    }

    /** Returns the data files at or below {@code table} whose format has {@code extension}. */
    static List<FileTreeNode> listDataFiles(FileTreeNode table, String extension) {
        List<FileTreeNode> files = new ArrayList<>();
        for (List<FileTreeNode> level = List.of(table); !level.isEmpty(); ) {
            List<FileTreeNode> parents = level;
            table.runInParallel(parents.size(), index -> parents.get(index).listDataChildren());
            List<FileTreeNode> directories = new ArrayList<>();
            for (FileTreeNode parent : parents) {
                TableDiscovery.requireWritable(parent);
                requireUnlocked(parent);
                for (FileTreeNode child : parent.listChildren()) {
                    if (child.isDirectory() && child.isData()) {
                        directories.add(child);
                    } else if (!child.isDirectory() && hasFormat(child, extension)) {
                        files.add(child);
                    }
                }
            }
            FileTreeNode.expectListing(table.isRemote() ? directories : List.of());
            level = directories;
        }
        return files;
    }

    private static boolean hasFormat(FileTreeNode file, String extension) {
        return extension.equals(PARQUET_EXTENSION)
                ? file.isData()
                : !file.isHidden() && Claim.hasFormat(file.getName(), extension);
    }

    /** Throws unless all files that {@link #listDataFiles} finds belong to the one table in {@code directory}. */
    static void checkSingleTable(FileTreeNode directory, String extension) {
        List<FileTreeNode> files = listDataFiles(directory, extension);
        List<FileTreeNode> namedFiles = new ArrayList<>();
        for (FileTreeNode file : files) {
            checkPath(directory, file);
            if (!file.isPartFile() && !DatasetNames.isAnonymousShard(file.getName())) {
                namedFiles.add(file);
            }
        }
        for (FileTreeNode file : namedFiles) {
            // The files of a location are its tables, and text files have no schema to compare.
            boolean mayBeTable = file.getDepthBelow(directory) == 1
                    && (directory.getDepthBelow(null) == 0 || !extension.equals(PARQUET_EXTENSION));
            if (mayBeTable || !getStem(file).equals(getStem(namedFiles.getFirst()))) {
                throw createRejection(directory, file);
            }
        }
        if (extension.equals(PARQUET_EXTENSION) && !namedFiles.isEmpty()) {
            checkSameColumns(directory, namedFiles, files.getFirst());
            checkSameColumns(directory, namedFiles.subList(0, 1), files.getLast());
        }
        if (extension.equals(PARQUET_EXTENSION)
                && !files.isEmpty()
                && TableDiscovery.containsUnrelatedDatasets(directory, true)) {
            throw createRejection(directory, files.getLast());
        }
    }

    private static void checkPath(FileTreeNode directory, FileTreeNode file) {
        FileTreeNode current = directory;
        for (String name : file.getDirectoryNamesBelow(directory)) {
            current = requireNonNull(current.findChild(name));
            if (current.asDirectory().isLink()) {
                throw ParquetException.unsupported(
                        current.getLocation() + " is a link, and no statement deletes a file through one");
            } else if (!current.isPartition() && !TableDiscovery.isPartitionLike(current)) {
                throw createRejection(directory, file);
            }
        }
    }

    private static String getStem(FileTreeNode file) {
        return SERIAL_PATTERN.matcher(file.getName()).replaceAll("");
    }

    private static void checkSameColumns(FileTreeNode directory, List<FileTreeNode> files, FileTreeNode reference) {
        Set<String> expected = readColumnNames(reference);
        directory.runInParallel(files.size(), index -> {
            if (!readColumnNames(files.get(index)).equals(expected)) {
                throw createRejection(directory, files.get(index));
            }
        });
    }

    private static Set<String> readColumnNames(FileTreeNode file) {
        ParquetFile footer = FooterCache.tryOpen(file.asFile(), file.getContext());
        return footer == null
                ? Set.of()
                : footer.getFields().stream()
                        .map(field -> field.name().toLowerCase(Locale.ROOT))
                        .collect(Collectors.toSet());
    }

    private static ParquetException createRejection(FileTreeNode directory, FileTreeNode file) {
        return ParquetException.unsupported(directory.getLocation()
                + " may contain several tables, and the statement changes only one: " + file.getLocation()
                + " is not clearly a part of it. Move that file, or write to another directory");
    }
}
