package io.parquetjdbc.catalog.commit;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.CancellableSleep;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import java.util.ArrayList;
import java.util.List;

/** Runs the protocol for one {@link CommitPlan}. The process may die between any two of its operations. */
final class Commit {
    private final CommitPlan plan;
    private final CancellationToken cancellation;
    private final CommitId id;
    private final ConflictCheck conflictCheck;
    private final QueryContext context;

    Commit(CommitPlan plan, CancellationToken cancellation, QueryContext context) {
        this.plan = plan;
        this.cancellation = cancellation;
        this.id = plan.id();
        this.conflictCheck = new ConflictCheck(plan, cancellation, context);
        this.context = context;
    }

    void run() {
        if (!plan.needsJournal()) {
            publishSingleFile();
            return;
        }
        List<Participant> participants = plan.createParticipants(context);
        try (Lease lease =
                new Lease(id, participants.stream().map(Participant::directory).toList(), context)) {
            lease.startRenewal();
            try {
                acquireClaims(participants);
                prepareCommit(participants, lease);
            } catch (RuntimeException e) {
                finishParticipants(participants, false);
                throw e;
            }
            boolean committed = recordOutcome(participants);
            List<String> conflictingPaths = finishParticipants(participants, committed);
            if (!committed) {
                throw new ParquetException(
                        ErrorCode.FILE_CHANGED,
                        "Another writer treated the commit to "
                                + getPrimary(participants).location()
                                + " as abandoned, and rolled it back; run it again");
            } else if (!conflictingPaths.isEmpty()) {
                throw new ParquetException(
                        ErrorCode.FILE_EXISTS,
                        "Another writer created " + String.join(", ", conflictingPaths)
                                + " during the commit. The transaction's other changes are committed");
            }
        }
    }

    private static Directory getPrimary(List<Participant> participants) {
        return participants.getFirst().directory();
    }

    private void publishSingleFile() {
        if (plan.parts().isEmpty()) {
            for (Participant conflictingCommit; (conflictingCommit = conflictCheck.findConflictingCommit()) != null; ) {
                conflictCheck.awaitCompletion(conflictingCommit);
            }
            PendingFile file = plan.namedFiles().getFirst();
            file.publish(file.path, context);
        } else {
            CommitPlan.Part part = plan.parts().getFirst();
            checkDirectoryNames(part);
            part.file().publish(part.path(), context);
        }
    }

    /** Writes the journals, and returns once no other commit has an overlapping claim. If two writers see each other's journal, the one with the later id deletes its journal while it waits. */
    private void acquireClaims(List<Participant> participants) {
        writeJournals(participants);
        for (Participant conflictingCommit;
                id.isExclusive() && (conflictingCommit = conflictCheck.findConflictingCommit()) != null; ) {
            boolean mustWithdraw = conflictingCommit.getCommitId().compareTo(id) < 0;
            if (mustWithdraw) {
                participants
                        .reversed()
                        .forEach(participant ->
                                Participant.deleteFile(participant.directory(), id.getJournalName(), context));
            }
            conflictCheck.awaitCompletion(conflictingCommit);
            if (mustWithdraw) {
                writeJournals(participants);
            }
        }
    }

    private void writeJournals(List<Participant> participants) {
        for (Participant participant : participants) {
            PropertyFiles.write(
                    participant.directory(),
                    id.getJournalName(),
                    participant.journal().toProperties(),
                    true,
                    context);
        }
    }

    private void prepareCommit(List<Participant> participants, Lease lease) {
        long journalsWrittenNanos = System.nanoTime();
        for (Participant participant : participants) {
            for (String marker : participant.journal().suspendedMarkers()) {
                Participant.deleteFile(participant.directory(), marker, context);
            }
        }
        ParallelTasks.forEachRemoteIo(plan.parts().size(), context, index -> {
            CommitPlan.Part part = plan.parts().get(index);
            lease.checkNotExpired();
            part.file().publish(part.path(), context);
            checkDirectoryNames(part);
        });
        if (getPrimary(participants).isRemote() && plan.needsGracePeriod()) {
            long elapsedNanos = System.nanoTime() - journalsWrittenNanos;
            CancellableSleep.sleepNanos(
                    ListingValidator.GRACE_PERIOD.toNanos() - elapsedNanos, cancellation::throwIfCancelled);
        }
        for (Participant participant : participants) {
            checkExists(participant.directory(), id.getJournalName());
            participant.journal().moves().forEach(move -> checkExists(participant.directory(), move.source()));
        }
        lease.checkNotExpired();
    }

    private void checkExists(Directory directory, String name) {
        if (directory.findFile(List.of(name), context) == null) {
            throw new ParquetException(
                    ErrorCode.FILE_CHANGED,
                    "Another program deleted " + directory.location() + "/" + name
                            + " before the commit; run it again");
        }
    }

    /** On a case-insensitive file system, another writer may have created {@code k=us} since {@code k=US} was chosen. */
    private static void checkDirectoryNames(CommitPlan.Part part) {
        Directory parent = part.file().scope.directory();
        if (parent.isRemote()) {
            return;
        }
        for (String name : RelativePaths.split(RelativePaths.getParent(part.path()))) {
            parent = parent.resolve(List.of(name));
            String actualName = RelativePaths.toAbsoluteSegments(parent, "").getLast();
            if (!NameFolding.normalize(actualName).equals(NameFolding.normalize(name))
                    && NameFolding.foldName(actualName).equals(NameFolding.foldName(name))) {
                throw new ParquetException(
                        ErrorCode.FILE_CHANGED,
                        "The directory " + parent.location() + " was created as " + actualName
                                + " concurrently, and this file system ignores letter case; run the statement again");
            }
        }
    }

    /** Writes the outcome file, which is the commit point. Returns whether the commit succeeded. */
    private boolean recordOutcome(List<Participant> participants) {
        plan.namedFiles().forEach(PendingFile::release);
        Directory primary = getPrimary(participants);
        Outcome outcome;
        try {
            outcome = new Outcome(true, participants.getFirst().journal().peers()).propose(primary, id, context);
        } catch (ParquetException failure) {
            if (!tryAbort(primary, failure)) {
                return true;
            }
            finishParticipants(participants, false);
            throw failure;
        }
        return outcome.committed() && (participants.getFirst().hasJournal(context) || hasAllParts());
    }

    /** After a failed request the outcome file may or may not exist. Returns whether the commit is aborted. */
    private boolean tryAbort(Directory primary, ParquetException failure) {
        try {
            return !Outcome.ABORTED.propose(primary, id, context).committed();
        } catch (ParquetException e) {
            throw new ParquetException(
                    ErrorCode.COMMIT_UNKNOWN,
                    "The commit to " + primary.location()
                            + " either took full effect or none; query the table to find out. " + failure.getMessage(),
                    failure);
        }
    }

    /** Whether all part files exist. If another writer recovered the commit while this process was paused, this indicates the outcome. */
    private boolean hasAllParts() {
        return !plan.parts().isEmpty()
                && plan.parts().stream()
                        .allMatch(part ->
                                part.file().scope.directory().findFile(RelativePaths.split(part.path()), context)
                                        != null);
    }

    /** Rolls each participant forward or back, and returns the conflicting paths. A failure leaves a journal, from which readers determine the committed files and the next writer completes the work. */
    private List<String> finishParticipants(List<Participant> participants, boolean committed) {
        List<String> conflictingPaths = new ArrayList<>();
        for (Participant participant : participants.reversed()) {
            Recovery.runQuietly(
                    "complete the commit in " + participant.directory().location(),
                    () -> conflictingPaths.addAll(participant.finish(committed, context)));
        }
        Recovery.runQuietly(
                "delete the outcome of a commit", () -> Outcome.deleteIfUnused(getPrimary(participants), id, context));
        return conflictingPaths;
    }
}
