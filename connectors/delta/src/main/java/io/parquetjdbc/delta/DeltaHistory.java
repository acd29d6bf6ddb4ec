package io.parquetjdbc.delta;

import io.parquetjdbc.catalog.HistoryEntry;
import io.parquetjdbc.catalog.TableRoot;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.table.MetadataReservation;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;

/** The commits of a Delta log and their times. A commit's time is its in-commit timestamp where the table has those, and otherwise the modification time of its file. */
final class DeltaHistory {
    private final TableRoot tableRoot;
    private final List<StoredFile> commits;
    /** The time of each commit before the first with an in-commit timestamp. */
    private final long[] modificationMillis;

    /** @param logFiles the complete listing of the log */
    DeltaHistory(TableRoot tableRoot, NavigableMap<String, StoredFile> logFiles) {
        this.tableRoot = tableRoot;
        this.commits = logFiles.values().stream().filter(DeltaLog::isCommit).toList();
        long firstTimestampVersion =
                DeltaSnapshot.replayOrGetCached(tableRoot, logFiles).firstInCommitTimestampVersion();
        this.modificationMillis = new long
                [(int) commits.stream()
                        .filter(commit -> DeltaLog.getVersion(commit) < firstTimestampVersion)
                        .count()];
        for (int i = 0; i < modificationMillis.length; i++) {
            // Like Delta's readers, make the times strictly increasing: clocks are skewed, and S3 truncates to seconds.
            modificationMillis[i] = Math.max(
                    readModificationMillis(commits.get(i)), i == 0 ? Long.MIN_VALUE : modificationMillis[i - 1] + 1);
        }
    }

    private long readModificationMillis(StoredFile commit) {
        Instant modificationTime = commit.getModificationTime();
        if (modificationTime != null) {
            return modificationTime.toEpochMilli();
        }
        Long timestamp = readInfo(commit).timestamp();
        if (timestamp == null) {
            throw ParquetException.unsupported(
                    "The commit " + commit.location() + " has neither a modification time nor a timestamp");
        }
        return timestamp;
    }

    private DeltaCommitInfo readInfo(StoredFile commit) {
        return DeltaCommitInfo.readInfo(commit, tableRoot, tableRoot.getContext());
    }

    private Instant getCommitTime(int index) {
        Long millis = index < modificationMillis.length
                ? Long.valueOf(modificationMillis[index])
                : readInfo(commits.get(index)).inCommitTimestamp();
        if (millis == null) {
            throw ParquetException.whileReading(
                    commits.get(index).location(),
                    ParquetException.corrupt("it has no inCommitTimestamp, which the table requires"));
        }
        return Instant.ofEpochMilli(millis);
    }

    /** Returns the last version that was committed at or before {@code instant}. */
    long findVersionAt(Instant instant) {
        // Copying a table moves its files' times past its in-commit timestamps, so the two ranges are searched
        // separately.
        int index = findLastCommit(modificationMillis.length, commits.size(), instant);
        index = index >= 0 ? index : findLastCommit(0, modificationMillis.length, instant);
        if (index < 0) {
            String oldestCommit = commits.isEmpty()
                    ? "its log has no commit file"
                    : "the oldest commit in its log is version " + DeltaLog.getVersion(commits.getFirst()) + ", of "
                            + getCommitTime(0);
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The Delta table " + tableRoot.getLocation() + " has no version at or before " + instant + ": "
                            + oldestCommit);
        }
        return DeltaLog.getVersion(commits.get(index));
    }

    /** Returns the index of the last commit from {@code start} to {@code end}, exclusive, that is not after {@code instant}, or -1. */
    private int findLastCommit(int start, int end, Instant instant) {
        int low = start;
        int high = end;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (getCommitTime(middle).isAfter(instant)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low > start ? low - 1 : -1;
    }

    /** Returns an entry for each commit, the newest first. Their memory is reserved until the statement ends. */
    List<HistoryEntry> listEntries() {
        QueryContext context = tableRoot.getContext();
        MetadataReservation memory = new MetadataReservation("list the history of a Delta table");
        HistoryEntry[] entries = new HistoryEntry[commits.size()];
        ParallelTasks.forEachRead(entries.length, tableRoot.isRemote(), context, index -> {
            DeltaCommitInfo info = readInfo(commits.get(index));
            memory.add(info.estimateBytes(), context);
            entries[index] = new HistoryEntry(
                    DeltaLog.getVersion(commits.get(index)),
                    getCommitTime(index),
                    info.operation(),
                    List.of(),
                    info.details());
        });
        return List.of(entries).reversed();
    }
}
