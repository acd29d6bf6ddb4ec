package io.parquetjdbc.catalog.commit;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.CancellableSleep;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.StoredFile;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds commits whose claims overlap those of {@code plan}, and checks that the claimed files are unchanged. */
record ConflictCheck(CommitPlan plan, CancellationToken cancellation, QueryContext context) {
    /** Longer than the lease timeout, so that an abandoned commit from another machine is detected first. */
    private static final Duration WAIT_TIMEOUT = Duration.ofMinutes(2);

    private static final Duration MAX_POLL_INTERVAL = Duration.ofMillis(500);

    /** Returns a running conflicting commit, or null after checking the preconditions. Recovers abandoned commits. */
    @Nullable
    Participant findConflictingCommit() {
        while (true) {
            StorageView view = new StorageView();
            List<Map<String, StoredFile>> currentFiles = plan.claims().stream()
                    .map(claim -> claim.lister().listFiles(view, context))
                    .toList();
            plan.namedFiles().stream()
                    .map(file -> file.scope)
                    .distinct()
                    .forEach(scope -> view.listCommitted(scope.directory().resolve(List.of()), context));
            Participant conflictingCommit = view.getParticipants().stream()
                    .filter(this::hasOverlappingClaim)
                    .filter(participant -> !isAwaitingCleanup(participant))
                    .min(Comparator.comparing(Participant::getCommitId))
                    .orElse(null);
            if (conflictingCommit == null) {
                checkPreconditions(currentFiles);
                return null;
            } else if (!Lease.isAbandoned(conflictingCommit, context)) {
                return conflictingCommit;
            }
            Recovery.recover(conflictingCommit, context);
        }
    }

    private boolean hasOverlappingClaim(Participant other) {
        return !other.getCommitId().equals(plan.id())
                && Stream.concat(
                                plan.claims().stream()
                                        .map(claim -> claim.scope().toAbsoluteSegments()),
                                plan.namedFiles().stream().map(PendingFile::toAbsoluteSegments))
                        .anyMatch(other::hasClaimOn);
    }

    /** Whether {@code other} is committed but could not delete its old files, which another program has open. It blocks no later commit. */
    private boolean isAwaitingCleanup(Participant other) {
        if (!other.journal().moves().isEmpty() || !Lease.isAbandoned(other, context)) {
            return false;
        }
        Outcome outcome = other.readOutcome(context);
        return outcome != null && outcome.committed();
    }

    private void checkPreconditions(List<Map<String, StoredFile>> currentFiles) {
        for (int index = 0; index < currentFiles.size(); index++) {
            Claim claim = plan.claims().get(index);
            claim.checkUnchanged(currentFiles.get(index), plan.removedPaths()::contains);
            // Two writers that each delete the files that the other leaves would lose the table's columns.
            if (claim.kind() == Claim.Kind.PART_OF_TABLE
                    && claim.toAbsolutePaths(currentFiles.get(index).keySet()).allMatch(plan.removedPaths()::contains)
                    && !plan.decidesExistence(claim.scope())) {
                throw claim.createConflictError();
            }
        }
        for (PendingFile file : plan.needsJournal() ? plan.namedFiles() : List.<PendingFile>of()) {
            Directory directory = file.scope.directory();
            if (!plan.replacesFile(file) && directory.findFile(RelativePaths.split(file.path), context) != null) {
                throw ParquetException.exists(file.scope.getLocation());
            } else if (!file.keepsPosition
                    && !file.scope.resolve(List.of()).list(context).isEmpty()) {
                throw ParquetException.exists(file.scope.getLocation());
            }
        }
    }

    /** Waits until {@code conflictingCommit} has finished or is abandoned. Throws after {@link #WAIT_TIMEOUT}. */
    void awaitCompletion(Participant conflictingCommit) {
        long deadlineNanos = System.nanoTime() + WAIT_TIMEOUT.toNanos();
        for (long delayNanos = TimeUnit.MILLISECONDS.toNanos(1);
                conflictingCommit.hasJournal(context) && !Lease.isAbandoned(conflictingCommit, context);
                delayNanos = Math.min(2 * delayNanos, MAX_POLL_INTERVAL.toNanos())) {
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new ParquetException(
                        ErrorCode.FILE_CHANGED,
                        "Another writer has been committing to "
                                + conflictingCommit.directory().location() + " for " + WAIT_TIMEOUT.toSeconds()
                                + " s. Run the statement again");
            }
            CancellableSleep.sleepNanos(delayNanos, cancellation::throwIfCancelled);
        }
    }
}
