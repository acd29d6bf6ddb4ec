package io.parquetjdbc.delta;

import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import io.parquetjdbc.catalog.TableRoot;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.FileRangeInputStream;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.storage.StoredFile;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lists the versioned files of a {@code _delta_log} directory: commits, checkpoints and checksums. */
final class DeltaLog {
    private static final int VERSION_DIGITS = 20;
    private static final Pattern VERSIONED_FILE = Pattern.compile("00\\d{18}\\..*");
    private static final int MAX_LAST_CHECKPOINT_BYTES = 16 << 20;

    private DeltaLog() {}

    /** Returns the log's files by name. On a remote store it omits those before the last checkpoint. */
    static NavigableMap<String, StoredFile> listFiles(TableRoot tableRoot) {
        Directory directory = tableRoot.getSubdirectory(DeltaFormat.LOG_DIRECTORY);
        QueryContext context = tableRoot.getContext();
        NavigableMap<String, StoredFile> files = directory.isRemote() ? listFromCheckpoint(directory, context) : null;
        return files == null ? listAllFiles(tableRoot) : addSkippedCommits(files, directory, context);
    }

    static NavigableMap<String, StoredFile> listAllFiles(TableRoot tableRoot) {
        Directory directory = tableRoot.getSubdirectory(DeltaFormat.LOG_DIRECTORY);
        return addSkippedCommits(
                indexByName(directory.list(tableRoot.getContext())), directory, tableRoot.getContext());
    }

    static boolean hasCheckpoint(NavigableMap<String, StoredFile> files, long version) {
        String prefix = formatVersion(version) + ".checkpoint.";
        String name = files.ceilingKey(prefix);
        return name != null && name.startsWith(prefix);
    }

    static long getVersion(StoredFile logFile) {
        return Long.parseLong(logFile.name(), 0, VERSION_DIGITS, 10);
    }

    static boolean isCheckpoint(StoredFile logFile) {
        return logFile.name().startsWith(".checkpoint.", VERSION_DIGITS);
    }

    static boolean isCommit(StoredFile logFile) {
        return logFile.name().substring(VERSION_DIGITS).equals(".json");
    }

    /**
     * Opens a JSON file of the log. A writer that commits by hard link changes the file's ctime again when it deletes the temporary name. Listing the log again would
     * not suffice while a writer commits frequently, since each listing can end in such a file.
     */
    static FileRangeInputStream openCommit(
            StoredFile commit, TableRoot tableRoot, long readAheadBytes, QueryContext context) {
        try {
            return new FileRangeInputStream(commit, 0, commit.size(), readAheadBytes, context);
        } catch (ParquetException e) {
            StoredFile current = e.code() == ErrorCode.FILE_CHANGED
                    ? tableRoot.getFile(DeltaFormat.LOG_DIRECTORY + "/" + commit.name())
                    : null;
            if (current == null || current.size() != commit.size()) {
                throw e;
            }
            return new FileRangeInputStream(current, 0, current.size(), readAheadBytes, context);
        }
    }

    /** Returns null if {@code _last_checkpoint}, which is only a hint, does not refer to an existing checkpoint. */
    private static @Nullable NavigableMap<String, StoredFile> listFromCheckpoint(
            Directory directory, QueryContext context) {
        Long version = readLastCheckpointVersion(directory, context);
        if (version == null) {
            return null;
        }
        NavigableMap<String, StoredFile> files = indexByName(directory.listAfter(formatVersion(version), context));
        return hasCheckpoint(files, version) ? files : null;
    }

    private static @Nullable Long readLastCheckpointVersion(Directory directory, QueryContext context) {
        try {
            StoredFile hint = directory.findFile(List.of("_last_checkpoint"), context);
            if (hint == null || hint.size() > MAX_LAST_CHECKPOINT_BYTES) {
                return null;
            }
            List<?> rows =
                    DeltaColumnVector.parseJson(hint.readAll(context), new StructType().add("version", LongType.LONG));
            return !rows.isEmpty() && rows.getFirst() instanceof List<?> row && row.getFirst() instanceof Number version
                    ? version.longValue()
                    : null;
        } catch (ParquetException e) {
            // Writers overwrite the hint in place.
            if (e.code() == ErrorCode.FILE_CHANGED || e.code() == ErrorCode.CORRUPT_FILE) {
                return null;
            }
            throw e;
        }
    }

    private static NavigableMap<String, StoredFile> indexByName(List<StorageEntry> entries) {
        InputSizeLimit.LISTED_FILES.check(entries.size());
        NavigableMap<String, StoredFile> files = new TreeMap<>();
        for (StorageEntry entry : entries) {
            if (entry instanceof StoredFile file
                    && VERSIONED_FILE.matcher(file.name()).matches()) {
                files.put(file.name(), file);
            }
        }
        return files;
    }

    /** A directory listing is not atomic: with a concurrent writer it can contain a commit and lack the previous one. */
    private static NavigableMap<String, StoredFile> addSkippedCommits(
            NavigableMap<String, StoredFile> files, Directory directory, QueryContext context) {
        long previousVersion = Long.MAX_VALUE;
        for (String name : List.copyOf(files.keySet())) {
            long version = Long.parseLong(name, 0, VERSION_DIGITS, 10);
            boolean isCommitListed = files.containsKey(name.substring(0, VERSION_DIGITS) + ".json");
            for (long skipped = isCommitListed ? version - 1 : version; skipped > previousVersion; skipped--) {
                StoredFile commit = directory.findFile(List.of(formatCommitName(skipped)), context);
                if (commit == null) {
                    break;
                }
                files.put(commit.name(), commit);
            }
            previousVersion = version;
        }
        return files;
    }

    static String formatCommitName(long version) {
        return formatVersion(version) + ".json";
    }

    private static String formatVersion(long version) {
        return String.format(Locale.ROOT, "%020d", version);
    }
}
