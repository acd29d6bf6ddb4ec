package io.parquetjdbc.catalog.commit;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.storage.StoredFile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Detects a commit that ran between a statement's listings, by listing again if there is evidence of one.
 *
 * <p>Parents are listed before their children. So a commit that was running during the first listings either still has its journal, or has finished, in which case the new listings have all of its changes, including some that the first listings lack.
 */
final class ListingValidator {
    /**
     * On an object store, a commit that {@link CommitPlan#needsGracePeriod} changes no data file for this long after it has written its
     * journals. Listings that take less time in total therefore find a journal, or a state that no commit has changed in part.
     */
    static final Duration GRACE_PERIOD = Duration.ofSeconds(1);

    /** More children than this are listed in batches, if the store supports it. */
    private static final int MIN_BATCHED_LISTINGS = 32;

    private final StorageView view;
    private final QueryContext context;

    /** Keyed by location. */
    private final Map<String, StorageView.Listing> previousListings = new HashMap<>();

    ListingValidator(StorageView view, QueryContext context) {
        this.view = view;
        this.context = context;
    }

    void validate() {
        if (!mayBeInconsistent()) {
            return;
        }
        for (StorageView.Listing listing : view.getListings()) {
            previousListings.put(listing.directory().location(), listing);
        }
        Set<String> children = previousListings.values().stream()
                .flatMap(listing -> listing.entries().stream())
                .filter(Directory.class::isInstance)
                .map(StorageEntry::location)
                .collect(Collectors.toSet());
        List<Directory> level = previousListings.values().stream()
                .map(StorageView.Listing::directory)
                .filter(directory -> !children.contains(directory.location()))
                .map(directory -> directory.resolve(List.of()))
                .toList();
        while (!level.isEmpty()) {
            List<Directory> parents = level;
            List<Directory> nextLevel = Collections.synchronizedList(new ArrayList<>());
            ParallelTasks.forEachRead(
                    parents.size(),
                    parents.stream().anyMatch(Directory::isRemote),
                    context,
                    index -> nextLevel.addAll(compareListing(parents.get(index))));
            level = nextLevel;
        }
        view.getParticipants().forEach(this::checkStillHidden);
    }

    private boolean mayBeInconsistent() {
        if (view.hasSeenAnyJournal()) {
            return true;
        }
        boolean isUnknown = false;
        for (StorageView.Listing listing : view.getListings()) {
            // Every journaled commit changes a directory that is not a partition.
            if (!StorageView.isPartition(listing.directory()) && !isHidden(listing.directory())) {
                Directory.Freshness freshness = listing.directory().checkFreshness();
                if (freshness == Directory.Freshness.CHANGED
                        || (freshness == Directory.Freshness.UNKNOWN
                                && !listing.directory().isRemote())) {
                    return true;
                }
                isUnknown |= freshness == Directory.Freshness.UNKNOWN;
            }
        }
        // Listing a remote store again costs requests, so it needs slow listings or evidence that this driver writes
        // there.
        return isUnknown
                && (view.getListingDuration().compareTo(GRACE_PERIOD) >= 0
                        || view.getListings().stream().anyMatch(ListingValidator::hasCommitEvidence));
    }

    /** Whether {@code listing} is an emptied partition, or has a part file of this driver. Its age is irrelevant, since a later commit may add no file. */
    private static boolean hasCommitEvidence(StorageView.Listing listing) {
        return listing.entries().isEmpty()
                ? StorageView.isPartition(listing.directory())
                : listing.entries().stream().anyMatch(entry -> CommitId.isOwnPartFile(entry.name()));
    }

    private static boolean isHidden(StorageEntry entry) {
        return (entry.name().startsWith("_") || entry.name().startsWith("."))
                && !(entry instanceof Directory directory && StorageView.isPartition(directory));
    }

    /** Compares a directory with its earlier listing, and returns the children to compare next. */
    private List<Directory> compareListing(Directory directory) {
        StorageView.Listing listing = previousListings.get(directory.location());
        List<StorageEntry> previousEntries = listing == null ? List.of() : listing.entries();
        boolean isUnchanged = listing != null && listing.directory().checkFreshness() == Directory.Freshness.UNCHANGED;
        List<StorageEntry> currentEntries = isUnchanged ? previousEntries : refreshListing(directory);
        Set<String> previousDirectoryNames = new HashSet<>();
        Map<String, StoredFile> missingFiles = new HashMap<>();
        for (StorageEntry entry : previousEntries) {
            if (entry instanceof StoredFile file) {
                missingFiles.put(file.name(), file);
            } else {
                previousDirectoryNames.add(entry.name());
            }
        }
        List<Directory> children = new ArrayList<>();
        for (StorageEntry entry : currentEntries) {
            if (entry instanceof StoredFile file) {
                compareFile(directory, missingFiles.remove(file.name()), file);
            } else if (entry instanceof Directory child && !isHidden(child)) {
                boolean isNew = !previousDirectoryNames.remove(child.name());
                if (previousListings.containsKey(child.location()) || (isNew && StorageView.isPartition(child))) {
                    children.add(child);
                } else if (isNew) {
                    view.reportUnattributedChange(directory);
                }
            }
        }
        missingFiles.values().forEach(file -> compareFile(directory, file, null));
        if (children.size() > MIN_BATCHED_LISTINGS) {
            directory.prefetchListings(children, context);
        }
        for (StorageEntry entry : previousEntries) {
            if (entry instanceof Directory removedDirectory
                    && !isHidden(removedDirectory)
                    && previousDirectoryNames.contains(removedDirectory.name())) {
                children.add(removedDirectory.resolve(List.of()));
            }
        }
        return children;
    }

    /** Lists {@code directory} again. An object store lists journals before part files. A local file system guarantees no order, so it needs a separate listing for each. */
    private List<StorageEntry> refreshListing(Directory directory) {
        List<StorageEntry> entries = directory.list(context);
        for (CommitId id : StorageView.findJournals(entries)) {
            if (!view.hasSeenJournal(id)) {
                view.excludeCommit(id, directory);
            }
        }
        boolean mayHaveMissedJournal = !directory.isRemote()
                && !StorageView.isPartition(directory)
                && entries.stream().anyMatch(entry -> CommitId.fromPartFile(entry.name()) != null);
        return mayHaveMissedJournal ? directory.resolve(List.of()).list(context) : entries;
    }

    private void compareFile(Directory directory, @Nullable StoredFile previous, @Nullable StoredFile current) {
        StoredFile file = requireNonNull(previous != null ? previous : current);
        CommitId id = CommitId.fromPartFile(file.name());
        boolean isPartFile = file.name().startsWith(CommitId.PART_PREFIX);
        if (isHidden(file)
                || view.isHidden(id)
                || (previous != null && current != null && previous.hasSameMetadata(current))) {
            return;
        }
        if (id != null && previous == null) {
            view.excludeCommit(id, directory);
        } else if (previous != null && (current == null || previous.isReplacedBy(current))) {
            // An exclusive commit may have no other effect.
            view.invalidateListings(directory);
        } else if (previous != null || !isPartFile) {
            view.reportUnattributedChange(directory);
        }
    }

    /** An exclusive commit that has passed its commit point may have deleted old files before they were listed. */
    private void checkStillHidden(Participant participant) {
        if (participant.getCommitId().isExclusive() && view.isHidden(participant.getCommitId())) {
            Outcome outcome = participant.readOutcome(context);
            if ((outcome != null && outcome.committed()) || !participant.hasJournal(context)) {
                view.excludeCommit(participant.getCommitId(), participant.directory());
            }
        }
    }
}
