package io.parquetjdbc.catalog.commit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.storage.StoredFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that a statement or transaction has written, and those that it removes. Closing it discards what is not committed. */
public final class ChangeSet implements AutoCloseable {
    static final String SUCCESS_MARKER = "_SUCCESS";

    private final boolean isStaged;
    private final Deque<PendingFile> files = new ArrayDeque<>();
    private final List<Claim> claims = new ArrayList<>();
    private final FileRemovals removals = new FileRemovals();

    /** The earliest claim of kind UNCHANGED for each table, by location. */
    private final Map<String, Claim> guards = new LinkedHashMap<>();

    private final List<Scope> markedTables = new ArrayList<>();
    private final List<Directory> removedDirectories = new ArrayList<>();

    /** The targets of superseded files, whose directories may have been created for them. */
    private final List<Scope> supersededTargets = new ArrayList<>();

    private @Nullable CommitId id;
    private @Nullable Overlay overlay;
    private boolean mayHaveSeveralParts;

    /** Whether a part file of this change set has been rewritten, so that the commit must not reorder the others. */
    private boolean hasRewrittenOwnPart;

    /** @param isStaged whether it spans several statements, or is merged into a change set that does; only staged files can be read before the commit */
    public ChangeSet(boolean isStaged) {
        this.isStaged = isStaged;
    }

    /** Registers a table that the commit creates or replaces. A statement calls this before it adds the table's files. */
    public void claimTable(Claim claim) {
        supersedeFiles(
                claim.scope(),
                claim.kind() != Claim.Kind.CREATE,
                file -> Claim.hasFormat(file.extension, claim.extension()));
        if (claim.kind() == Claim.Kind.DROP) {
            markedTables.removeIf(claim.scope()::contains);
        }
        claims.add(claim);
        overlay = null;
    }

    /**
     * Makes the commit delete {@code file}, and fail if another writer has changed it.
     *
     * @param table a partial claim without files
     * @param path relative to the directory of the scope of {@code table}
     */
    public void removeFile(Claim table, String path, StoredFile file) {
        removals.add(table, path, file);
    }

    /**
     * Creates the successor of the file at {@code path} relative to the directory of {@code table}.
     * A part file gets a new name that sorts in the same position. Any other name may have a meaning, and is kept.
     */
    public NewFile createSuccessor(Scope table, String path, List<StoredFile> predecessors, QueryContext context) {
        String name = RelativePaths.getName(path);
        boolean isPart = CommitId.isRenamedOnRewrite(name);
        String newPath = isPart
                ? RelativePaths.join(
                        RelativePaths.getParent(path), getOrCreateId(false).getRewrittenFileName(files.size(), name))
                : path;

        PendingFile file =
                new PendingFile(table, newPath, ".parquet", isPart, isPart, isStaged || !isPart, predecessors, context);
        file.keepsPosition = true;
        files.add(file);
        return file.file;
    }

    /** Whether the successor of the file {@code name} gets a name of its own. */
    public static boolean isPartFileName(String name) {
        return CommitId.isRenamedOnRewrite(name);
    }

    /** Makes the commit fail if another writer changes a table. Call it before adding the table's files. */
    public void guardTable(Claim claim) {
        guards.putIfAbsent(claim.scope().getLocation(), claim);
    }

    /** Makes the commit delete {@code directory} afterwards, if it is then empty. */
    public void removeDirectory(Directory directory) {
        removedDirectories.add(directory);
    }

    /** Declares that one directory may receive several part files. Call it before the first is created. */
    public void expectSeveralParts() {
        mayHaveSeveralParts = true;
    }

    private CommitId getOrCreateId(boolean isSingleFile) {
        if (id == null) {
            id = CommitId.create(
                    !claims.isEmpty() || !removals.isEmpty() || !guards.isEmpty(),
                    isSingleFile && !mayHaveSeveralParts);
        }
        return id;
    }

    /** Makes the commit write a {@code _SUCCESS} file to the directory of {@code table} as its last step. */
    public void addSuccessMarker(Scope table) {
        markedTables.add(table);
    }

    /** Creates the file at {@code target}. It supersedes an earlier file of this change set at that path. */
    public NewFile createFile(
            Scope target, String extension, boolean replaces, List<StoredFile> predecessors, QueryContext context) {
        return addFile(
                new PendingFile(target, target.path(), extension, false, replaces, isStaged, predecessors, context));
    }

    /** Creates a file with a generated name in the directory of {@code table}, or in {@code partition} below it. */
    public NewFile createPartFile(
            Scope table,
            List<String> partition,
            String extension,
            List<StoredFile> predecessors,
            QueryContext context) {

        String directory = RelativePaths.join(table.path(), String.join("/", partition));
        String path = RelativePaths.join(
                directory, getOrCreateId(partition.isEmpty()).getPartFileName(files.size(), extension));
        return addFile(new PendingFile(table, path, extension, true, true, isStaged, predecessors, context));
    }

    private NewFile addFile(PendingFile file) {
        files.add(file);
        if (!file.isPart && !file.keepsPosition) {
            supersedeFiles(file.scope, file.replaces, earlierFile -> earlierFile != file);
        }
        return file.file;
    }

    /** Discards the matching files at or below {@code target}. Throws if there are any and {@code replaces} is false. */
    private void supersedeFiles(Scope target, boolean replaces, Predicate<PendingFile> filter) {
        List<PendingFile> superseded = files.stream()
                .filter(filter)
                .filter(file -> RelativePaths.startsWith(file.toAbsoluteSegments(), target.toAbsoluteSegments()))
                .toList();
        if (!replaces && !superseded.isEmpty()) {
            throw ParquetException.exists(target.getLocation());
        }
        discardFiles(superseded);
    }

    private void discardFiles(List<PendingFile> superseded) {
        files.removeAll(Set.copyOf(superseded));
        superseded.forEach(file -> supersededTargets.add(file.scope));
        superseded.forEach(file -> Recovery.runQuietly("delete an uncommitted file", file::discard));
    }

    /** Whether it replaces the Parquet table at {@code table} or at an ancestor. */
    public boolean replacesTable(Scope table) {
        return claims.stream()
                .anyMatch(claim ->
                        claim.extension().equals(".parquet") && claim.scope().contains(table));
    }

    /** Whether it replaces a directory at or below {@code table}, such as a partition. */
    public boolean replacesPartOf(Scope table) {
        return claims.stream().anyMatch(claim -> table.contains(claim.scope()));
    }

    /** Returns the distinct scopes of its current and superseded files. */
    private List<Scope> getTargets() {
        return Stream.concat(supersededTargets.stream(), files.stream().map(file -> file.scope))
                .distinct()
                .toList();
    }

    /** Whether {@code file} is listed under a name that it does not yet have in the store. */
    public static boolean isStagedFile(StoredFile file) {
        return file instanceof AliasFile;
    }

    /** Throws if there is no relative path between {@code target} and {@code other}, since their journals could not refer to each other. */
    public static void checkSameStore(Scope target, Scope other) {
        if (RelativePaths.relativize(target.directory(), other.directory()) == null) {
            throw ParquetException.unsupported(
                    "A transaction cannot write atomically to both " + target.getLocation() + " and "
                            + other.getLocation() + ", which are in different buckets or drives. Commit between them");
        }
    }

    /** Moves the changes of {@code laterChanges} into this change set, which takes ownership of its files. */
    public void merge(ChangeSet laterChanges) {
        if (!laterChanges.files.isEmpty() || !laterChanges.removals.isEmpty()) {
            overlay = null;
        }
        mergeRemovals(laterChanges);
        laterChanges.claims.forEach(this::claimTable);
        laterChanges.guards.values().forEach(this::guardTable);
        markedTables.addAll(laterChanges.markedTables);
        removedDirectories.addAll(laterChanges.removedDirectories);
        supersededTargets.addAll(laterChanges.supersededTargets);
        hasRewrittenOwnPart |= laterChanges.hasRewrittenOwnPart;
        while (!laterChanges.files.isEmpty()) {
            addFile(laterChanges.files.removeFirst());
        }
    }

    /** Discards the files of this change set that {@code laterChanges} removes, and claims the other removed files. */
    private void mergeRemovals(ChangeSet laterChanges) {
        if (laterChanges.removals.isEmpty()) {
            return;
        }
        Map<List<String>, PendingFile> ownFiles = Maps.uniqueIndex(files, PendingFile::toAbsoluteSegments);
        List<PendingFile> superseded = new ArrayList<>();
        for (Claim claim : laterChanges.removals.getClaims()) {
            List<String> directory =
                    RelativePaths.toAbsoluteSegments(claim.scope().directory(), "");
            claim.files().forEach((path, file) -> {
                PendingFile ownFile = ownFiles.get(RelativePaths.append(directory, path));
                if (ownFile == null) {
                    removals.add(claim, path, file);
                } else {
                    superseded.add(ownFile);
                }
            });
        }
        Set<List<String>> overwrittenPaths = superseded.stream()
                .filter(file -> file.replaces)
                .map(PendingFile::toAbsoluteSegments)
                .collect(Collectors.toSet());
        laterChanges.files.forEach(file -> file.replaces |= overwrittenPaths.contains(file.toAbsoluteSegments()));
        hasRewrittenOwnPart |= superseded.stream().anyMatch(file -> file.isPart && !file.keepsPosition);
        discardFiles(superseded);
    }

    /** Returns an editor that makes the changes visible to their own transaction. Later statements do not modify it. */
    public ListingEditor getOverlay(QueryContext context) {
        if (overlay == null) {
            Overlay edits = new Overlay();
            stageFiles(context);
            for (Claim claim : claims) {
                edits.removeFiles(claim.scope().directory(), getSizes(claim));
                if (claim.kind() == Claim.Kind.DROP) {
                    edits.removeFiles(
                            claim.scope().directory(), Map.of(getMarkerPath(claim.scope()), Overlay.ANY_SIZE));
                }
            }
            removals.getClaims().forEach(edits::removeExpectedFiles);
            files.forEach(file -> edits.addFile(file.scope.directory(), file.path, file.stage(context)));
            markedTables.forEach(table -> edits.addFile(table.directory(), getMarkerPath(table), MemoryFile.EMPTY));
            overlay = edits;
        }
        return overlay;
    }

    static Map<String, Long> getSizes(Claim claim) {
        return Maps.transformValues(claim.getRemovedFiles(), StoredFile::size);
    }

    static String getMarkerPath(Scope table) {
        return RelativePaths.join(table.path(), SUCCESS_MARKER);
    }

    private void stageFiles(QueryContext context) {
        List<PendingFile> pendingFiles = List.copyOf(files);
        ParallelTasks.forEachRemoteIo(
                pendingFiles.size(), context, index -> pendingFiles.get(index).stage(context));
    }

    /**
     * Commits all changes atomically. The work runs on another thread, since an interrupt would close open file channels.
     *
     * @param context cancelling it aborts a wait for another writer
     */
    public void commit(QueryContext context) {
        if (files.isEmpty() && claims.isEmpty() && removals.isEmpty()) {
            return;
        }
        try {
            CompletableFuture.runAsync(() -> runCommit(context), context.getScheduler()::submitIo)
                    .join();
        } catch (CompletionException e) {
            throw ParallelTasks.rethrow(requireNonNull(e.getCause()));
        }
    }

    private void runCommit(QueryContext statementContext) {
        try (QueryContext context = statementContext.createDetached()) {
            if (isStaged) {
                stageFiles(context);
            }
            files.forEach(file -> file.keepsPosition |= hasRewrittenOwnPart && file.isPart);
            List<Claim> allClaims = Stream.of(claims, removals.getClaims(), guards.values())
                    .flatMap(Collection::stream)
                    .toList();
            new Commit(
                            CommitPlan.create(isStaged ? null : id, List.copyOf(files), allClaims, markedTables),
                            statementContext.cancellation(),
                            context)
                    .run();
            removedDirectories.forEach(
                    directory -> Recovery.runQuietly("delete an empty directory", directory::delete));
        }
    }

    /** Discards uncommitted files. Every step runs even if the thread was interrupted, and no failure masks the caller's exception. */
    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        for (PendingFile file : files) {
            Recovery.runQuietly("delete an uncommitted file", file::discard);
        }
        for (Scope target : getTargets().reversed()) {
            Recovery.runQuietly("delete an empty directory", target::deleteCreatedDirectories);
        }
        files.clear();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
