package io.parquetjdbc.catalog.commit;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.storage.StoredFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Files to add to and remove from listings. Thread-safe. */
final class Overlay implements ListingEditor {
    /** The size that matches every file. */
    static final long ANY_SIZE = -1;

    /** Keyed by canonical location. */
    private final Map<String, Edits> editsByDirectory = new ConcurrentHashMap<>();

    /** @param removedFileSizes the size of each removed file, which distinguishes it from a later file of the same name
     * @param expectedNames the removed files that must still be listed */
    private record Edits(
            Map<String, StoredFile> added,
            Map<String, Long> removedFileSizes,
            Set<String> expectedNames,
            Set<String> directories) {
        boolean removes(StoredFile file) {
            Long size = removedFileSizes.get(file.name());
            return size != null && (size == ANY_SIZE || size == file.size());
        }
    }

    private Edits getEdits(Directory root, String directory) {
        return editsByDirectory.computeIfAbsent(
                root.resolve(RelativePaths.split(directory)).getCanonicalLocation(),
                location -> new Edits(
                        new ConcurrentHashMap<>(),
                        new ConcurrentHashMap<>(),
                        ConcurrentHashMap.newKeySet(),
                        ConcurrentHashMap.newKeySet()));
    }

    /** Lists {@code content} at {@code path} below {@code root}, and adds its parent directories. */
    void addFile(Directory root, String path, StoredFile content) {
        String parent = RelativePaths.getParent(path);
        getEdits(root, parent).added().put(RelativePaths.getName(path), AliasFile.of(content, root, path));
        while (!parent.isEmpty()
                && getEdits(root, RelativePaths.getParent(parent)).directories().add(RelativePaths.getName(parent))) {
            parent = RelativePaths.getParent(parent);
        }
    }

    void removeFiles(Directory root, Map<String, Long> sizeByPath) {
        Map<String, Edits> editsByParent = new HashMap<>();
        sizeByPath.forEach((path, size) -> editsByParent
                .computeIfAbsent(RelativePaths.getParent(path), parent -> getEdits(root, parent))
                .removedFileSizes()
                .put(RelativePaths.getName(path), size));
    }

    /**
     * Removes the files of {@code claim}. A listing that lacks one fails, since it may have another writer's version of
     * the same rows under a new name.
     */
    void removeExpectedFiles(Claim claim) {
        Directory root = claim.scope().directory();
        removeFiles(root, ChangeSet.getSizes(claim));
        claim.files().keySet().stream()
                .collect(Collectors.groupingBy(
                        RelativePaths::getParent, Collectors.mapping(RelativePaths::getName, Collectors.toList())))
                .forEach((parent, names) ->
                        getEdits(root, parent).expectedNames().addAll(names));
    }

    @Override
    public List<StorageEntry> editListing(Directory directory, List<StorageEntry> entries, QueryContext context) {
        Edits edits = editsByDirectory.isEmpty() ? null : editsByDirectory.get(directory.getCanonicalLocation());
        if (edits == null) {
            return entries;
        }
        if (!edits.expectedNames().isEmpty()
                && entries.stream()
                                .filter(entry -> entry instanceof StoredFile
                                        && edits.expectedNames().contains(entry.name()))
                                .count()
                        < edits.expectedNames().size()) {
            throw new ParquetException(
                    ErrorCode.FILE_CHANGED,
                    "Another writer changed a file in " + directory.location()
                            + " that this transaction has changed too. Roll back, and run the transaction again");
        }
        List<StorageEntry> edited = new ArrayList<>(edits.added().values());
        Set<String> missingDirectories = new HashSet<>(edits.directories());
        for (StorageEntry entry : entries) {
            if (!(entry instanceof StoredFile file)) {
                missingDirectories.remove(entry.name());
                edited.add(entry);
            } else if (!edits.added().containsKey(file.name()) && !edits.removes(file)) {
                edited.add(entry);
            }
        }
        missingDirectories.forEach(name -> edited.add(directory.resolve(List.of(name))));
        edited.sort(Comparator.comparing(StorageEntry::name));
        return edited;
    }
}
