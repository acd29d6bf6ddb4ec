package io.parquetjdbc.catalog.commit;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.CancellableSleep;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.storage.TemporaryFiles;
import io.parquetjdbc.table.MetadataReservation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One statement's view of storage: each directory is listed once, and each commit is either fully visible or invisible. Listing is thread-safe. */
public final class StorageView {
    private static final int MAX_ATTEMPTS = 8;
    /** A listed file, its node in the statement's tree and its slots in the lists of a table, without the characters of its name. */
    private static final int FILE_BYTES = 232;

    private static final int DIRECTORY_BYTES = 768;

    /** Keyed by location. */
    private final Map<String, Listing> listings = new ConcurrentHashMap<>();

    /** Whether each commit whose journal was seen is visible. The first value applies to all of its directories. */
    private final Map<CommitId, Boolean> visibility = new ConcurrentHashMap<>();

    private final List<Participant> participants = new CopyOnWriteArrayList<>();
    private final Set<CommitId> previouslyHiddenCommits = new HashSet<>();
    private final Overlay overlay = new Overlay();
    private final MetadataReservation memory = new MetadataReservation("list the files of a table");
    private final Queue<Runnable> releaseActions = new ConcurrentLinkedQueue<>();
    private final boolean isFirstAttempt;
    private final long startNanos = System.nanoTime();
    private final AtomicLong listingDurationNanos = new AtomicLong();

    private volatile boolean hasUnvalidatedListing;
    private volatile boolean needsReplanning;
    private volatile boolean isResolved;
    private volatile @Nullable String staleLocation;

    /** An unfiltered listing, which includes protocol files and the files of unfinished commits. */
    record Listing(Directory directory, List<StorageEntry> entries) {}

    public StorageView() {
        this(true);
    }

    private StorageView(boolean isFirstAttempt) {
        this.isFirstAttempt = isFirstAttempt;
    }

    /** Runs {@code action}, and retries it while a concurrent commit makes its listings inconsistent. It must call {@link #validate} before it relies on the listings, and must have no side effects if it fails. */
    public static <T> T readConsistently(QueryContext context, Function<StorageView, T> action) {
        StorageView view = new StorageView();
        for (int attempt = 1; ; attempt++) {
            try {
                return action.apply(view);
            } catch (ParquetException e) {
                // A table that seems to be missing or empty may be in the middle of a commit.
                if (e.code().isStop() || attempt == MAX_ATTEMPTS || view.isConsistent(context)) {
                    throw e;
                }
            }
            if (view.staleLocation != null) {
                CancellableSleep.sleepNanos(
                        TimeUnit.MILLISECONDS.toNanos(1L << (attempt - 1)), context::checkCancelled);
                view.releaseListings();
                view = new StorageView(false);
            }
            view.needsReplanning = false;
        }
    }

    /** Registers {@code action} to drop other references to the listings in {@link #releaseListings}. */
    public void onRelease(Runnable action) {
        releaseActions.add(action);
    }

    /** Drops the listings if they are large enough to be reserved. Call it once the statement's tables are resolved and validated. */
    public void releaseListings() {
        isResolved = true;
        if (!memory.isEmpty()) {
            listings.clear();
            participants.clear();
            releaseActions.forEach(Runnable::run);
            memory.close();
        }
    }

    /** Repeats {@link #releaseListings}, if it has been called, for the listings that the statement has made while it runs. */
    public void releaseLateListings() {
        if (isResolved) {
            releaseListings();
        }
    }

    /** Throws FILE_CHANGED, which {@link #readConsistently} catches, if the listings so far may contain a partial commit. */
    public void validate(QueryContext context) {
        if (!isConsistent(context)) {
            throw new ParquetException(
                    ErrorCode.FILE_CHANGED,
                    "Another writer changed " + Objects.requireNonNullElse(staleLocation, "a table")
                            + " while it was listed; run the statement again");
        }
    }

    private synchronized boolean isConsistent(QueryContext context) {
        if (hasUnvalidatedListing && staleLocation == null) {
            hasUnvalidatedListing = false;
            new ListingValidator(this, context).validate();
            needsReplanning = hasFilesOfNewlyHiddenCommit();
        }
        return staleLocation == null && !needsReplanning;
    }

    /** Whether a listing has files of a commit that was hidden since the last call. The action may have used them, so it must run again on the same listings. */
    private boolean hasFilesOfNewlyHiddenCommit() {
        Set<CommitId> newlyHidden = new HashSet<>();
        for (CommitId id : visibility.keySet()) {
            if (isHidden(id) && previouslyHiddenCommits.add(id)) {
                newlyHidden.add(id);
            }
        }
        return !newlyHidden.isEmpty()
                && listings.values().stream()
                        .flatMap(listing -> listing.entries().stream())
                        .anyMatch(entry -> newlyHidden.contains(CommitId.fromPartFile(entry.name())));
    }

    /** Returns {@code root} wrapped so that its listings, and those of its descendants, go through this view. */
    public StorageEntry open(StorageEntry root, ListingEditor listingEditor, QueryContext context) {
        if (!(root instanceof Directory directory)) {
            return root;
        }
        // The journals of a partition are in its table's directory.
        try {
            for (Directory current = directory; isPartition(current) && !current.isLink(); ) {
                Directory parent = current.resolve(List.of(".."));
                if (parent.location().equals(current.location())) {
                    break;
                }
                getListing(parent, context);
                current = parent;
            }
        } catch (ParquetException e) {
            if (e.code() != ErrorCode.ACCESS_DENIED) {
                throw e;
            }
        }
        return new ViewDirectory(directory, this, listingEditor);
    }

    static boolean isPartition(Directory directory) {
        return directory.name().indexOf('=') > 0;
    }

    /** Whether an entry is a temporary file or a file of the protocol. */
    public static boolean isInternal(StorageEntry entry) {
        String name = entry.name();
        return TemporaryFiles.isTemporary(name) || CommitId.fromProtocolFile(name) != null;
    }

    static List<CommitId> findJournals(List<StorageEntry> entries) {
        List<CommitId> ids = new ArrayList<>(0);
        for (StorageEntry entry : entries) {
            CommitId id = CommitId.fromProtocolFile(entry.name());
            if (id != null && entry.name().equals(id.getJournalName())) {
                ids.add(id);
            }
        }
        return ids;
    }

    List<StorageEntry> listCommitted(Directory directory, QueryContext context) {
        List<StorageEntry> entries = getListing(directory, context).entries();
        if (visibility.isEmpty()) {
            return entries;
        }
        return overlay.editListing(
                directory,
                entries.stream()
                        .filter(entry -> !isHidden(CommitId.fromPartFile(entry.name())))
                        .toList(),
                context);
    }

    private Listing getListing(Directory directory, QueryContext context) {
        Listing listing = listings.get(directory.location());
        if (listing == null) {
            listing = new Listing(directory, directory.list(context));
            listingDurationNanos.accumulateAndGet(System.nanoTime() - startNanos, Math::max);
            memory.add(estimateBytes(listing), context);
            for (CommitId id : findJournals(listing.entries())) {
                applyJournal(listing, id, context);
            }
            listings.put(directory.location(), listing);
            hasUnvalidatedListing = true;
        }
        return listing;
    }

    private static long estimateBytes(Listing listing) {
        long bytes = 0;
        for (StorageEntry entry : listing.entries()) {
            bytes += (entry instanceof Directory ? DIRECTORY_BYTES : FILE_BYTES)
                    + entry.name().length();
        }
        return bytes;
    }

    private void applyJournal(Listing listing, CommitId id, QueryContext context) {
        Directory directory = listing.directory();
        Participant participant = Participant.read(directory, id, context);
        if (participant == null) {
            excludeCommit(id, directory);
            return;
        }
        participants.add(participant);
        Outcome outcome = participant.readOutcome(context);
        visibility.putIfAbsent(id, outcome != null && outcome.committed());
        Journal journal = participant.journal();
        boolean committed = !isHidden(id);
        journal.getMarkers(committed).forEach(marker -> overlay.addFile(directory, marker, MemoryFile.EMPTY));
        if (committed) {
            overlay.removeFiles(directory, journal.removed());
            for (Journal.Move move : journal.moves()) {
                StoredFile source = directory.findFile(List.of(move.source()), context);
                if (source != null) {
                    overlay.addFile(directory, move.target(), source);
                }
            }
        }
    }

    boolean isHidden(@Nullable CommitId id) {
        return id != null && !visibility.getOrDefault(id, true);
    }

    boolean hasSeenJournal(CommitId id) {
        return visibility.containsKey(id);
    }

    /** Handles a commit that ran during the listings: an append is hidden entirely, and an exclusive commit invalidates the listings. */
    void excludeCommit(CommitId id, Directory directory) {
        if (id.isExclusive()) {
            invalidateListings(directory);
        } else {
            visibility.put(id, false);
        }
    }

    /** Reports a new or modified entry without a commit id. It normally causes only one retry, since other programs guarantee no atomicity and may write continuously. */
    void reportUnattributedChange(Directory directory) {
        if (isFirstAttempt || visibility.keySet().stream().anyMatch(CommitId::isExclusive)) {
            invalidateListings(directory);
        }
    }

    void invalidateListings(Directory changedDirectory) {
        staleLocation = changedDirectory.location();
    }

    /** Returns the time from the creation of this view to the end of its last listing. */
    Duration getListingDuration() {
        return Duration.ofNanos(listingDurationNanos.get());
    }

    Collection<Listing> getListings() {
        return listings.values();
    }

    List<Participant> getParticipants() {
        return participants;
    }

    boolean hasSeenAnyJournal() {
        return !visibility.isEmpty();
    }
}
