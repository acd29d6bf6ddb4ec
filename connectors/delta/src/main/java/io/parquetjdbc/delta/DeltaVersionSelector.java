package io.parquetjdbc.delta;

import com.google.common.primitives.Longs;
import io.parquetjdbc.catalog.TableRoot;
import io.parquetjdbc.catalog.TableVersion;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.storage.StoredFile;
import java.time.Instant;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Selects the log files from which a version of a Delta table is reconstructed. */
final class DeltaVersionSelector {
    private static final Pattern COMPACTION_FILE = Pattern.compile("\\d+\\.(00\\d{18})\\.compacted\\.json");

    private DeltaVersionSelector() {}

    /** Returns the log files up to {@code version}. */
    static NavigableMap<String, StoredFile> listLogFiles(TableRoot tableRoot, TableVersion version) {
        return switch (version) {
            case TableVersion.Latest _ -> DeltaLog.listFiles(tableRoot);
            case TableVersion.Numbered(long number) ->
                selectFilesUpTo(number, DeltaLog.listAllFiles(tableRoot), tableRoot);
            case TableVersion.AsOf(Instant instant) -> {
                NavigableMap<String, StoredFile> files = DeltaLog.listAllFiles(tableRoot);
                yield selectFilesUpTo(new DeltaHistory(tableRoot, files).findVersionAt(instant), files, tableRoot);
            }
            case TableVersion.Named(String name) -> {
                // Some clients bind every parameter as text.
                Long number = Longs.tryParse(name);
                if (number == null) {
                    throw new ParquetException(
                            ErrorCode.INVALID_ARGUMENT,
                            "The Delta table " + tableRoot.getLocation() + " has no " + version
                                    + ": Delta has numbered versions, and no tags or branches");
                }
                yield listLogFiles(tableRoot, new TableVersion.Numbered(number));
            }
        };
    }

    /** Returns the entries of {@code allFiles} up to and including {@code version}. Throws if they cannot reconstruct it. */
    private static NavigableMap<String, StoredFile> selectFilesUpTo(
            long version, NavigableMap<String, StoredFile> allFiles, TableRoot tableRoot) {
        long latestVersion = -1;
        long oldestVersion = Long.MAX_VALUE;
        NavigableMap<String, StoredFile> files = new TreeMap<>();
        for (StoredFile file : allFiles.values()) {
            long fileVersion = DeltaLog.getVersion(file);
            boolean isCheckpoint = DeltaLog.isCheckpoint(file);
            if (isCheckpoint || DeltaLog.isCommit(file)) {
                latestVersion = fileVersion;
                oldestVersion =
                        Math.min(oldestVersion, isCheckpoint || fileVersion == 0 ? fileVersion : Long.MAX_VALUE);
            }
            Matcher compaction = COMPACTION_FILE.matcher(file.name());
            if ((compaction.matches() ? Long.parseLong(compaction.group(1)) : fileVersion) <= version) {
                files.put(file.name(), file);
            }
        }
        if (oldestVersion > latestVersion) {
            throw DeltaErrors.createCorruptTableError(tableRoot, "its log has neither version 0 nor a checkpoint");
        } else if (version < oldestVersion || version > latestVersion) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The Delta table " + tableRoot.getLocation()
                            + (version < 0 || version > latestVersion ? " has no version " : " no longer has version ")
                            + version + ": its log has the versions " + oldestVersion + " to " + latestVersion);
        } else if (!files.containsKey(DeltaLog.formatCommitName(version)) && !DeltaLog.hasCheckpoint(files, version)) {
            throw DeltaErrors.createCorruptTableError(tableRoot, "its log lacks the commit of version " + version);
        }
        return files;
    }
}
