package io.parquetjdbc.iceberg;

import com.google.common.primitives.Longs;
import io.parquetjdbc.catalog.HistoryEntry;
import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.catalog.TableVersion;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Selects a table's snapshot and schema for time travel, and lists its history. */
public final class IcebergSnapshots {
    /** @param snapshot null if the table has no snapshot */
    record Selection(@Nullable Snapshot snapshot, Schema schema) {}

    private IcebergSnapshots() {}

    /** A branch can be written to, so it has the current schema. Every other version has the schema of its snapshot. */
    static Selection selectVersion(String tableName, TableMetadata metadata, TableVersion version) {
        return switch (version) {
            case TableVersion.Latest _ -> new Selection(metadata.currentSnapshot(), metadata.schema());
            case TableVersion.Numbered(long snapshotId) -> selectSnapshot(tableName, metadata, snapshotId);
            case TableVersion.Named(String name) -> selectReference(tableName, metadata, name);
            case TableVersion.AsOf(Instant instant) ->
                selectSnapshot(tableName, metadata, findSnapshotIdAsOf(tableName, metadata, instant));
        };
    }

    private static Selection selectSnapshot(String tableName, TableMetadata metadata, long snapshotId) {
        Snapshot snapshot = metadata.snapshot(snapshotId);
        if (snapshot == null) {
            throw createVersionError(
                    tableName, "no snapshot " + snapshotId + ", or it has expired. table_history lists its snapshots");
        }
        Schema schema = snapshot.schemaId() == null
                ? metadata.schema()
                : metadata.schemasById().get(snapshot.schemaId());
        if (schema == null) {
            throw ParquetException.corrupt("The metadata of the Iceberg table " + tableName + " lacks the schema "
                    + snapshot.schemaId() + " of snapshot " + snapshotId);
        }
        return new Selection(snapshot, schema);
    }

    private static Selection selectReference(String tableName, TableMetadata metadata, String name) {
        SnapshotRef reference = metadata.ref(name);
        if (reference != null) {
            Selection selection = selectSnapshot(tableName, metadata, reference.snapshotId());
            return reference.isTag() ? selection : new Selection(selection.snapshot(), metadata.schema());
        } else if (name.equals(SnapshotRef.MAIN_BRANCH)) {
            return selectVersion(tableName, metadata, TableVersion.LATEST);
        }
        Long snapshotId = Longs.tryParse(name);
        if (snapshotId == null) {
            throw createVersionError(
                    tableName,
                    "no tag or branch '" + name + "'"
                            + IdentifierMatcher.formatSuggestion(
                                    name, metadata.refs().keySet()));
        }
        return selectSnapshot(tableName, metadata, snapshotId);
    }

    /** The snapshot log records rollbacks, and omits the snapshots of other branches. */
    private static long findSnapshotIdAsOf(String tableName, TableMetadata metadata, Instant instant) {
        return metadata.snapshotLog().reversed().stream()
                .filter(entry -> !Instant.ofEpochMilli(entry.timestampMillis()).isAfter(instant))
                .findFirst()
                .orElseThrow(() -> createVersionError(
                        tableName,
                        "no snapshot at " + instant
                                + (metadata.snapshotLog().isEmpty()
                                        ? ": its snapshot log is empty"
                                        : ": its snapshot log starts at "
                                                + Instant.ofEpochMilli(metadata.snapshotLog()
                                                        .getFirst()
                                                        .timestampMillis()))))
                .snapshotId();
    }

    private static ParquetException createVersionError(String tableName, String problem) {
        return new ParquetException(ErrorCode.INVALID_ARGUMENT, "The Iceberg table " + tableName + " has " + problem);
    }

    /** Returns the snapshots of all branches that have not expired, the newest first. */
    public static List<HistoryEntry> listHistory(TableMetadata metadata) {
        Map<Long, List<String>> referencesBySnapshotId = new HashMap<>();
        new TreeMap<>(metadata.refs())
                .forEach((name, reference) -> referencesBySnapshotId
                        .computeIfAbsent(reference.snapshotId(), _ -> new ArrayList<>())
                        .add(name));
        return metadata.snapshots().stream()
                .sorted(Comparator.comparingLong(Snapshot::sequenceNumber).thenComparingLong(Snapshot::timestampMillis))
                .map(snapshot -> new HistoryEntry(
                        snapshot.snapshotId(),
                        Instant.ofEpochMilli(snapshot.timestampMillis()),
                        snapshot.operation(),
                        referencesBySnapshotId.getOrDefault(snapshot.snapshotId(), List.of()),
                        Objects.requireNonNullElse(snapshot.summary(), Map.of())))
                .toList()
                .reversed();
    }
}
