package io.parquetjdbc.catalog.commit;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.WriterProcess;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The final names of a change set's files, grouped by the directories that get a journal.
 *
 * @param parts each part file with its final path
 * @param namedFiles the files whose names a statement specified
 * @param removedPaths the absolute segments of the files of all claims
 */
record CommitPlan(
        CommitId id,
        List<Part> parts,
        List<PendingFile> namedFiles,
        List<Claim> claims,
        Set<List<String>> removedPaths,
        List<Scope> markedTables) {
    record Part(PendingFile file, String path) {}

    /** @param id the id in the names of unstaged files; if null, a new id is created and the files are renamed */
    static CommitPlan create(
            @Nullable CommitId id, List<PendingFile> files, List<Claim> claims, List<Scope> markedTables) {
        List<PendingFile> namedFiles =
                files.stream().filter(file -> !file.isPart).toList();
        CommitId finalId =
                id != null ? id : CommitId.create(!claims.isEmpty() || !namedFiles.isEmpty(), files.size() == 1);
        List<Part> parts = new ArrayList<>();
        for (PendingFile file : files) {
            if (file.isPart) {
                String name = file.keepsPosition
                        ? finalId.getRewrittenFileName(parts.size(), RelativePaths.getName(file.path))
                        : finalId.getPartFileName(parts.size(), file.extension);
                parts.add(new Part(
                        file, id != null ? file.path : RelativePaths.join(RelativePaths.getParent(file.path), name)));
            }
        }
        Set<List<String>> removedPaths = claims.stream()
                .flatMap(claim -> claim.toAbsolutePaths(claim.getRemovedFiles().keySet()))
                .collect(Collectors.toSet());
        return new CommitPlan(finalId, parts, namedFiles, claims, removedPaths, markedTables);
    }

    /** Publishing one file is atomic by itself. */
    boolean needsJournal() {
        return parts.size() + namedFiles.size() > 1 || !claims.isEmpty();
    }

    /** Whether a reader could see a part of this commit without listing a part file of this driver. */
    boolean needsGracePeriod() {
        Set<List<String>> changedPaths = new HashSet<>(removedPaths);
        namedFiles.forEach(file -> changedPaths.add(file.toAbsoluteSegments()));
        return changedPaths.size() + parts.size() > 1
                && changedPaths.stream().anyMatch(path -> !CommitId.isOwnPartFile(path.getLast()));
    }

    /** Returns one participant per directory. The first is the primary. */
    List<Participant> createParticipants(QueryContext context) {
        Map<String, Directory> directories = new TreeMap<>();
        Stream.concat(parts.stream().map(Part::file), namedFiles.stream())
                .map(file -> file.scope.directory())
                .distinct()
                .forEach(directory -> directories.putIfAbsent(directory.getCanonicalLocation(), directory));
        claims.forEach(claim -> directories.putIfAbsent(
                claim.scope().directory().getCanonicalLocation(), claim.scope().directory()));
        List<Directory> peers = List.copyOf(directories.values());
        return peers.stream()
                .map(directory -> new Participant(directory, createJournal(directory, peers, context)))
                .toList();
    }

    private Journal createJournal(Directory directory, List<Directory> peers, QueryContext context) {
        String location = directory.getCanonicalLocation();
        Predicate<Scope> isInDirectory =
                scope -> scope.directory().getCanonicalLocation().equals(location);
        List<Part> localParts = parts.stream()
                .filter(part -> isInDirectory.test(part.file().scope))
                .toList();
        List<String> claimedPaths = new ArrayList<>();
        Map<String, Long> removedFileSizes = new TreeMap<>();
        for (Claim claim : claims) {
            if (isInDirectory.test(claim.scope())) {
                claimedPaths.add(claim.scope().path());
                removedFileSizes.putAll(ChangeSet.getSizes(claim));
            }
        }
        // Replaying the deletion of a name would delete the file that was moved there.
        Set<List<String>> targets =
                namedFiles.stream().map(PendingFile::toAbsoluteSegments).collect(Collectors.toSet());
        if (!targets.isEmpty()) {
            removedFileSizes
                    .keySet()
                    .removeIf(path -> targets.contains(RelativePaths.toAbsoluteSegments(directory, path)));
        }
        List<Journal.Move> moves = new ArrayList<>();
        for (PendingFile file : namedFiles) {
            if (isInDirectory.test(file.scope)) {
                claimedPaths.add(file.path);
                moves.add(new Journal.Move(file.stage(context).name(), file.path, replacesFile(file)));
            }
        }
        List<Claim> localClaims = claims.stream()
                .filter(claim -> isInDirectory.test(claim.scope()))
                .toList();
        Set<String> droppedMarkers = localClaims.stream()
                .filter(claim -> claim.kind() == Claim.Kind.DROP)
                .map(claim -> ChangeSet.getMarkerPath(claim.scope()))
                .collect(Collectors.toSet());
        List<String> suspendedMarkers = Stream.concat(
                        localParts.stream().map(part -> part.file().scope),
                        localClaims.stream().map(Claim::scope))
                .flatMap(scope -> Stream.of(ChangeSet.SUCCESS_MARKER, ChangeSet.getMarkerPath(scope)))
                .distinct()
                .filter(marker -> directory.findFile(RelativePaths.split(marker), context) != null)
                .toList();
        return new Journal(
                id,
                WriterProcess.CURRENT_ID,
                System.currentTimeMillis(),
                peers.stream()
                        .map(peer -> requireNonNull(RelativePaths.relativize(directory, peer)))
                        .toList(),
                claimedPaths,
                localParts.stream().map(Part::path).toList(),
                removedFileSizes,
                moves,
                Stream.concat(
                                markedTables.stream().filter(isInDirectory).map(ChangeSet::getMarkerPath),
                                suspendedMarkers.stream().filter(marker -> !droppedMarkers.contains(marker)))
                        .distinct()
                        .toList(),
                suspendedMarkers);
    }

    /** Whether {@code file} may replace an existing file, because its statement allows it or the commit removes that file anyway. */
    boolean replacesFile(PendingFile file) {
        return file.replaces || removedPaths.contains(file.toAbsoluteSegments());
    }

    /** Whether the commit drops the table at {@code table}, or gives it a file. */
    boolean decidesExistence(Scope table) {
        List<String> tablePath = table.toAbsoluteSegments();
        return claims.stream()
                        .anyMatch(claim ->
                                claim.kind() == Claim.Kind.DROP && claim.scope().contains(table))
                || Stream.concat(parts.stream().map(Part::file), namedFiles.stream())
                        .anyMatch(file -> RelativePaths.startsWith(file.toAbsoluteSegments(), tablePath));
    }
}
