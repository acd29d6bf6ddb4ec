package io.parquetjdbc.catalog.commit;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.runtime.TraceEventType;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.storage.TemporaryFiles;
import java.util.List;
import java.util.Objects;

/** Finishes or undoes the commits of writers that died, and deletes their temporary files. Readers never need it. */
public final class Recovery {
    private Recovery() {}

    /** Repairs the ancestors and descendants of {@code target} that {@code view} has listed. A failure is only logged. */
    public static void repairDirectories(StorageView view, Scope target, QueryContext context) {
        for (StorageView.Listing listing : view.getListings()) {
            List<StorageEntry> internalFiles =
                    listing.entries().stream().filter(StorageView::isInternal).toList();
            if (!internalFiles.isEmpty()
                    && RelativePaths.areOverlapping(
                            RelativePaths.toAbsoluteSegments(listing.directory(), ""), target.toAbsoluteSegments())) {
                runQuietly(
                        "clean up " + listing.directory().location(),
                        () -> repairDirectory(listing.directory(), internalFiles, context));
            }
        }
    }

    /**
     * Makes {@link StorageView#readConsistently} start again if a commit has yet to rename files in {@code target}, and
     * completes that commit if it is abandoned. A claim could not tell such a file from a later one of the same size.
     */
    public static void requireNoPendingMoves(StorageView view, Scope target, QueryContext context) {
        for (Participant participant : view.getParticipants()) {
            if (!participant.journal().moves().isEmpty()
                    && !view.isHidden(participant.getCommitId())
                    && participant.hasClaimOn(target.toAbsoluteSegments())) {
                if (Lease.isAbandoned(participant, context)) {
                    recover(participant, context);
                }
                view.excludeCommit(participant.getCommitId(), participant.directory());
                view.validate(context);
            }
        }
    }

    private static void repairDirectory(Directory directory, List<StorageEntry> internalFiles, QueryContext context) {
        List<CommitId> ids = internalFiles.stream()
                .map(entry -> CommitId.fromProtocolFile(entry.name()))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        for (CommitId id : ids) {
            Participant participant = Participant.read(directory, id, context);
            if (participant == null) {
                deleteProtocolFiles(directory, id, context);
            } else if (Lease.isAbandoned(participant, context)) {
                recover(participant, context);
            }
        }
        List<StorageEntry> abandonedFiles = internalFiles.stream()
                .filter(entry -> TemporaryFiles.isAbandoned(entry.name()))
                .toList();
        // A journal may reference these files. Their writers exited before this listing, so it
        // includes every such journal.
        if (!abandonedFiles.isEmpty()
                && StorageView.findJournals(directory.resolve(List.of()).list(context))
                        .isEmpty()) {
            ParallelTasks.forEachRemoteIo(
                    abandonedFiles.size(),
                    context,
                    index -> abandonedFiles.get(index).delete());
        }
    }

    /** Rolls one participant of an abandoned commit forward or back. */
    static void recover(Participant participant, QueryContext context) {
        CommitId id = participant.getCommitId();
        Directory primary = participant.getPrimary();
        Outcome outcome = participant.readOutcome(context);
        if (outcome == null) {
            // The primary journal is written first, and the outcome of a successful commit outlives all journals.
            outcome = Participant.hasJournal(primary, id, context)
                    ? Outcome.ABORTED.propose(primary, id, context)
                    : Objects.requireNonNullElse(participant.readOutcome(context), Outcome.ABORTED);
        }
        // If the journal is missing, the commit has finished concurrently, and a newly created
        // outcome is invalid.
        if (participant.hasJournal(context)) {
            participant.finish(outcome.committed(), context);
        }
        deleteProtocolFiles(participant.directory(), id, context);
        Outcome.deleteIfUnused(primary, id, context);
    }

    private static void deleteProtocolFiles(Directory directory, CommitId id, QueryContext context) {
        Participant.deleteFile(directory, id.getLeaseName(), context);
        Outcome.deleteIfUnused(directory, id, context);
    }

    /**
     * Runs a cleanup whose failure must not fail the statement or mask an earlier failure.
     *
     * @param description the text after "Could not" in the logged warning
     * @return whether {@code action} succeeded
     */
    static boolean runQuietly(String description, Runnable action) {
        try {
            action.run();
            return true;
        } catch (ParquetException e) {
            TraceEventType.logWarning("Could not " + description, e);
            return false;
        }
    }
}
