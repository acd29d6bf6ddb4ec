package io.parquetjdbc.tests;

import static io.parquetjdbc.fixture.Fixture.row;
import static io.parquetjdbc.workloads.DeltaTableWriter.quoteJson;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.fixture.FlatType;
import io.parquetjdbc.workloads.DeltaTableWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.roaringbitmap.RoaringBitmap;

/** Reads Delta tables whose logs the tests write according to the Delta protocol. */
class DeltaTest {
    private static final String ID_FIELD = formatField("id", "\"long\"", "");

    @TempDir
    Path directory;

    private int version;

    static String formatField(String name, String type, String metadata) {
        return "{\"name\": \"%s\", \"type\": %s, \"nullable\": true, \"metadata\": {%s}}"
                .formatted(name, type, metadata);
    }

    private static String formatMappedField(String name, String type, int id) {
        return formatField(
                name,
                type,
                "\"delta.columnMapping.id\": %d, \"delta.columnMapping.physicalName\": \"col-%d\"".formatted(id, id));
    }

    static String formatStruct(String... fields) {
        return "{\"type\": \"struct\", \"fields\": [" + String.join(", ", fields) + "]}";
    }

    static String formatProtocolAction(String... features) {
        String names = Stream.of(features).map(DeltaTableWriter::quoteJson).collect(Collectors.joining(", "));
        return "{\"protocol\": {\"minReaderVersion\": 3, \"minWriterVersion\": 7, \"readerFeatures\": [%s], \"writerFeatures\": [%1$s]}}"
                .formatted(names);
    }

    static String formatMetadataAction(String schema, String partitions, String configuration) {
        return "{\"metaData\": {\"id\": \"t\", \"format\": {\"provider\": \"parquet\", \"options\": {}}, \"schemaString\": %s, \"partitionColumns\": [%s], \"configuration\": {%s}}}"
                .formatted(quoteJson(schema), partitions, configuration);
    }

    static String formatAddAction(String path, String partition, String extraFields) {
        return "{\"add\": {\"path\": %s, \"partitionValues\": {%s}, \"size\": 1, \"modificationTime\": 1, \"dataChange\": true%s}}"
                .formatted(quoteJson(path), partition, extraFields);
    }

    static String formatRemoveAction(String path) {
        return "{\"remove\": {\"path\": %s, \"dataChange\": true}}".formatted(quoteJson(path));
    }

    /** Returns a DuckDB query for a checkpoint that adds {@code quotedPaths}. */
    static String buildCheckpointQuery(String schema, String quotedPaths) {
        return """
SELECT {'minReaderVersion': 1, 'minWriterVersion': 2} AS protocol
UNION ALL BY NAME SELECT {'id': 't', 'format': {'provider': 'parquet', 'options': MAP {'k': 'v'}}, 'schemaString': '%s', 'partitionColumns': []::text[], 'configuration': MAP {'k': 'v'}} AS metaData
UNION ALL BY NAME SELECT {'path': p, 'partitionValues': MAP {}::map(text, text), 'size': 1::bigint, 'modificationTime': 1::bigint, 'dataChange': true} AS add FROM unnest([%s]) t(p)""".formatted(schema, quotedPaths);
    }

    private void writeCommit(String... actions) throws IOException {
        Files.write(
                Files.createDirectories(directory.resolve("t/_delta_log")).resolve("%020d.json".formatted(version++)),
                List.of(actions));
    }

    private Path writeIds(String path, long first, long end) {
        return new Fixture("required int64 id;")
                .withRowLimits(100, 10)
                .write(
                        directory.resolve("t").resolve(path),
                        LongStream.range(first, end).mapToObj(List::of).toList());
    }

    private List<String> queryRows(String sql) throws SQLException {
        return Sql.readRows(directory, sql);
    }

    @Test
    void readsCurrentSnapshotWithPartitionValuesFromLog() throws Exception {
        writeIds("day=x y/a+b.parquet", 1, 2);
        writeIds("old.parquet", 2, 3);
        writeIds("null.parquet", 3, 4);
        writeCommit(
                formatProtocolAction(),
                formatMetadataAction(
                        formatStruct(
                                formatField("day", "\"date\"", ""), ID_FIELD, formatField("added", "\"string\"", "")),
                        "\"day\"",
                        ""),
                formatAddAction("day=x%20y/a+b.parquet", "\"day\": \"2024-02-29\"", ""),
                formatAddAction("old.parquet", "\"day\": \"2020-01-01\"", ""));
        assertThat(queryRows("SELECT count(*) FROM t")).containsExactly("2");
        writeCommit(formatRemoveAction("old.parquet"), formatAddAction("null.parquet", "\"day\": null", ""));
        assertThat(queryRows("SELECT *, _file FROM t"))
                .containsExactly("2024-02-29 | 1 | NULL | t/day=x y/a+b.parquet", "NULL | 3 | NULL | t/null.parquet");
        assertThat(Sql.readRows(directory.resolve("t"), "SELECT id FROM t WHERE year(day) = 2024"))
                .containsExactly("1");
        Sql.assertFails(() -> queryRows("SELECT * FROM 't/*.parquet'"), "42000", "Delta", "whole");
    }

    @Test
    void readsCommitOfSeveralBatches() throws Exception {
        writeIds("first.parquet", 1, 2);
        writeIds("last.parquet", 2, 3);
        List<String> actions = new ArrayList<>(List.of(formatAddAction("first.parquet", "", "")));
        List<String> removals = new ArrayList<>();
        for (int i = 0; i < 1500; i++) {
            actions.add(formatAddAction(i + ".parquet", "", ""));
            removals.add(formatRemoveAction(i + ".parquet"));
        }
        actions.addAll(List.of(
                formatAddAction("last.parquet", "", ""),
                formatProtocolAction(),
                formatMetadataAction(formatStruct(ID_FIELD), "", "")));
        writeCommit(actions.toArray(String[]::new));
        writeCommit(removals.toArray(String[]::new));
        assertThat(queryRows("FROM t")).containsExactly("1", "2");
    }

    @Test
    void checkpointReplacesEarlierCommits() throws Exception {
        writeIds("a.parquet", 1, 2);
        writeIds("b.parquet", 2, 3);
        Sql.writeParquet(
                directory.resolve("t/_delta_log/00000000000000000005.checkpoint.parquet"),
                buildCheckpointQuery(formatStruct(ID_FIELD), "'a.parquet', 'gone.parquet'"));
        version = 5;
        writeCommit("{\"commitInfo\": {}}");
        writeCommit(formatRemoveAction("gone.parquet"), formatAddAction("b.parquet", "", ""));
        assertThat(queryRows("SELECT * FROM t")).containsExactly("1", "2");
    }

    @Test
    void prunesFilesByLogStatistics() throws Exception {
        new Fixture("required int64 id; required int96 at;")
                .write(
                        directory.resolve("t/a.parquet"),
                        List.of(row(5L, FlatType.createInt96Sample(0, 1_999_000).physicalValue())));
        String bounds =
                "{\"minValues\": {\"id\": %d, \"at\": \"%s\"}, \"maxValues\": {\"id\": %1$d, \"at\": \"%2$s\"}}";
        writeCommit(
                formatProtocolAction(),
                formatMetadataAction(formatStruct(ID_FIELD, formatField("at", "\"timestamp\"", "")), "", ""),
                formatAddAction(
                        "a.parquet", "", ", \"stats\": " + quoteJson(bounds.formatted(5, "1970-01-01T00:00:00.001Z"))),
                formatAddAction(
                        "vacuumed.parquet",
                        "",
                        ", \"stats\": " + quoteJson(bounds.formatted(9, "1969-01-01T00:00:00.000Z"))));
        assertThat(queryRows("SELECT id FROM t WHERE id < 9")).containsExactly("5");
        assertThat(queryRows("SELECT id FROM t WHERE at > '1970-01-01 00:00:00.0015Z'"))
                .containsExactly("5");
        Sql.assertFails(() -> queryRows("SELECT * FROM t"), "58P01", "vacuumed.parquet");
    }

    @Test
    void appliesDeletionVectorsInAllOptimizedPaths() throws Exception {
        writeIds("a.parquet", 0, 300);
        RoaringBitmap deleted = RoaringBitmap.bitmapOf(0, 1, 3, 299);
        deleted.add(100L, 200L);
        writeCommit(
                formatProtocolAction("deletionVectors"),
                formatMetadataAction(formatStruct(ID_FIELD), "", ""),
                formatAddAction(
                        "a.parquet", "", DeltaTableWriter.writeDeletionVector(deleted, 0, directory.resolve("t"))));
        assertThat(queryRows("SELECT count(*) FROM t")).containsExactly("196");
        assertThat(queryRows("SELECT count(id), min(id), max(id) FROM t")).containsExactly("196 | 2 | 298");
        assertThat(queryRows("SELECT id, _row FROM t LIMIT 2 OFFSET 96")).containsExactly("99 | 99", "200 | 200");
        assertThat(queryRows("SELECT id FROM t WHERE id IN (3, 4, 150)")).containsExactly("4");
        assertThat(queryRows("SELECT id FROM t ORDER BY id DESC LIMIT 1")).containsExactly("298");
    }

    @ParameterizedTest
    @CsvSource({"name, col-", "id, other"})
    void mappedColumnsKeepTheirValuesThroughRenamesAndDrops(String mode, String physicalNamePrefix) throws Exception {
        new Fixture(
                        "required int32 X1 = 1; optional group X2 = 2 { required int64 X3 = 3; required int64 X4 = 4; } required int64 X5 = 5;"
                                .replace("X", physicalNamePrefix))
                .write(directory.resolve("t/a.parquet"), List.of(row(1, row(3L, 4L), 5L)));
        writeCommit(
                formatProtocolAction("columnMapping"),
                formatMetadataAction(
                        formatStruct(
                                formatMappedField("renamed", "\"long\"", 1),
                                formatMappedField(
                                        "s",
                                        formatStruct(
                                                formatMappedField("kept", "\"long\"", 4),
                                                formatMappedField("fresh", "\"long\"", 7)),
                                        2),
                                formatMappedField("readded", "\"long\"", 6),
                                formatMappedField("p", "\"integer\"", 8)),
                        "\"p\"",
                        "\"delta.columnMapping.mode\": \"" + mode + "\""),
                formatAddAction("a.parquet", "\"col-8\": \"8\"", ""));
        assertThat(queryRows("SELECT *, s.kept FROM t WHERE renamed = 1 AND s.fresh IS NULL"))
                .containsExactly("1 | {\"kept\":4,\"fresh\":null} | NULL | 8 | 4");
    }

    private static String formatBounds(String column, String bound) {
        return ", \"stats\": "
                + quoteJson("{\"minValues\": {\"%s\": \"%s\"}, \"maxValues\": {\"%1$s\": \"%2$s\"}}"
                        .formatted(column, bound));
    }

    @Test
    void readsConsistentSnapshotsDuringConcurrentAppends() throws Exception {
        Path data = writeIds("f0.parquet", 1, 2);
        writeCommit(
                formatProtocolAction(),
                formatMetadataAction(formatStruct(ID_FIELD), "", ""),
                formatAddAction("f0.parquet", "", ""));
        FutureTask<Void> writer = new FutureTask<>(() -> {
            for (int nextVersion = 1; nextVersion <= 200; nextVersion++) {
                Files.copy(data, data.resolveSibling("f" + nextVersion + ".parquet"));
                Path temporaryFile = Files.writeString(
                        directory.resolve("t/_delta_log/_commit.tmp"),
                        formatAddAction("f" + nextVersion + ".parquet", "", ""));
                Files.createLink(temporaryFile.resolveSibling("%020d.json".formatted(nextVersion)), temporaryFile);
                Files.delete(temporaryFile);
            }
            return null;
        });
        try (Connection connection = Sql.connect(directory)) {
            String query = "SELECT sum(id) = 1 + max(regexp_extract(_file, '[0-9]+')::int) FROM t";
            assertThat(Sql.readRows(connection, query)).containsExactly("true");
            Thread.startVirtualThread(writer);
            while (!writer.isDone()) {
                assertThat(Sql.readRows(connection, query)).containsExactly("true");
            }
            writer.get();
            assertThat(Sql.readRows(connection, "SELECT sum(id) FROM t")).containsExactly("201");
        }
    }

    @Test
    void readsPartitionTimestampWithoutOffsetInConnectionZone() throws Exception {
        writeIds("a.parquet", 1, 2);
        writeIds("b.parquet", 2, 3);
        writeCommit(
                formatProtocolAction(),
                formatMetadataAction(formatStruct(ID_FIELD, formatField("p", "\"timestamp\"", "")), "\"p\"", ""),
                formatAddAction("a.parquet", "\"p\": \"2020-01-01 08:09:10.001\"", ""),
                formatAddAction("b.parquet", "\"p\": \"2020-01-01T16:09:10.001000Z\"", ""));
        String query = "SELECT id FROM t WHERE p = '2020-01-01 08:09:10.001'";
        assertThat(Sql.readRows(directory, query, "timeZone=America/Los_Angeles"))
                .containsExactly("1", "2");
        assertThat(Sql.readRows(directory, query, "timeZone=UTC")).containsExactly("1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            string    | 'customer-0042'                          | customer                      | 'customes'
            string    | 'a😀'                                    | a\\ufffd                      | 'b'
            string    | 'a😀'                                    | a\\ud83d                      | 'b'
            timestamp | TIMESTAMP WITH TIME ZONE '1900-01-01 00:00:00+00' | 1900-01-01T00:09:21.000+00:09 | '1900-01-01 00:02:00+00'
            timestamp | TIMESTAMP WITH TIME ZONE '1972-01-01 00:00:00+00' | 1971-12-31T23:15:30.000-00:44 | '1972-01-01 00:02:00+00'
            """)
    void truncatedBoundsKeepMatchingRows(String type, String value, String bound, String outside) throws Exception {
        Path file = Sql.writeParquet(directory.resolve("t/a.parquet"), "SELECT " + value + " AS x");
        writeCommit(
                formatProtocolAction(),
                formatMetadataAction(formatStruct(formatField("x", quoteJson(type), "")), "", ""),
                formatAddAction("a.parquet", "", formatBounds("x", bound)));
        assertThat(queryRows("SELECT count(*) FROM t WHERE x = " + value)).containsExactly("1");
        assertThat(queryRows("SELECT count(*) FROM t WHERE x <> " + value)).containsExactly("0");
        Files.delete(file);
        assertThat(queryRows("SELECT count(*) FROM t WHERE x = " + outside)).containsExactly("0");
    }

    @Test
    void matchesEquivalentPathEncodings() throws Exception {
        String removed = writeIds("removed.parquet", 1, 2).toUri().getRawPath();
        writeIds("at=10:30/a.parquet", 2, 3);
        writeIds("at=11:30/a.parquet", 3, 4);
        writeIds("~/a.parquet", 4, 5);
        writeIds("~b.parquet", 5, 6);
        writeCommit(
                formatProtocolAction(),
                formatMetadataAction(formatStruct(ID_FIELD), "", ""),
                formatAddAction(removed, "", ""),
                formatAddAction("at=10:30/a.parquet", "", ""),
                formatAddAction("at=11:30/a.parquet", "", ""),
                formatAddAction("~/a.parquet", "", ""),
                formatAddAction("~b.parquet", "", ""));
        writeCommit(formatRemoveAction("file:" + removed), formatRemoveAction("at=11%3A30/a.parquet"));
        assertThat(queryRows("FROM t")).containsExactly("2", "4", "5");
        writeIds(directory.resolve("~plain.parquet").toString(), 6, 7);
        assertThat(queryRows("FROM '~plain.parquet'")).containsExactly("6");
    }

    @Test
    void ignoresColumnMappingWithoutItsFeature() throws Exception {
        writeIds("a.parquet", 1, 2);
        writeCommit(
                formatProtocolAction(),
                formatMetadataAction(
                        formatStruct(formatMappedField("id", "\"long\"", 1)),
                        "",
                        "\"delta.columnMapping.mode\": \"name\""),
                formatAddAction("a.parquet", "", ""));
        assertThat(queryRows("FROM t")).containsExactly("1");
    }

    @Test
    void readsVoidAndUserDefinedTypesUnderColumnMapping() throws Exception {
        Sql.writeParquet(
                directory.resolve("t/a.parquet"), "SELECT [{'size': 3}] AS \"col-1\", {'col-4': 4} AS \"col-3\"");
        String vector = "{\"type\": \"udt\", \"pyClass\": null, \"sqlType\": %s}"
                .formatted(formatStruct(formatField("size", "\"integer\"", "")));
        writeCommit(
                formatProtocolAction("columnMapping"),
                formatMetadataAction(
                        formatStruct(
                                formatMappedField(
                                        "vectors",
                                        "{\"type\": \"array\", \"containsNull\": true, \"elementType\": " + vector
                                                + "}",
                                        1),
                                formatMappedField("nothing", "\"void\"", 2),
                                formatMappedField(
                                        "s",
                                        formatStruct(
                                                formatMappedField("n", "\"integer\"", 4),
                                                formatMappedField("v", "\"void\"", 5)),
                                        3)),
                        "",
                        "\"delta.columnMapping.mode\": \"name\""),
                formatAddAction("a.parquet", "", ""));
        assertThat(queryRows("FROM t WHERE nothing IS NULL"))
                .containsExactly("[{\"size\":3}] | NULL | {\"n\":4,\"v\":null}");
    }

    @Test
    void convertsStoredTimesAndCopiesExtremeYears() throws Exception {
        new Fixture("required int96 instant; required int96 wall; required int32 widened (DATE);")
                .write(
                        directory.resolve("t/a.parquet"),
                        Stream.of(LocalDate.of(1, 1, 1), LocalDate.of(9999, 12, 31))
                                .map(date -> (int) date.toEpochDay())
                                .map(day -> row(
                                        FlatType.createInt96Sample(day, 1000).physicalValue(),
                                        FlatType.createInt96Sample(day, 0).physicalValue(),
                                        day))
                                .toList());
        writeCommit(
                formatProtocolAction("timestampNtz", "typeWidening"),
                formatMetadataAction(
                        formatStruct(
                                formatField("instant", "\"timestamp\"", ""),
                                formatField("wall", "\"timestamp_ntz\"", ""),
                                formatField("widened", "\"timestamp_ntz\"", "")),
                        "",
                        ""),
                formatAddAction("a.parquet", "", ""));
        try (Connection connection = Sql.connect(directory, "writable", "timeZone=UTC")) {
            connection.createStatement().execute("COPY t TO 'copied.parquet'");
            assertThat(Sql.readRows(connection, "SELECT instant::timestamp, wall, widened FROM copied"))
                    .containsExactly(
                            "0001-01-01 00:00:00.000001 | 0001-01-01 00:00:00 | 0001-01-01 00:00:00",
                            "9999-12-31 00:00:00.000001 | 9999-12-31 00:00:00 | 9999-12-31 00:00:00");
        }
    }

    @Test
    void readsPlainFilesOnceTheLogIsDeleted() throws Exception {
        writeIds("a.parquet", 1, 2);
        writeIds("b.parquet", 2, 3);
        writeCommit(
                formatProtocolAction(),
                formatMetadataAction(formatStruct(ID_FIELD), "", ""),
                formatAddAction("a.parquet", "", ""));
        assertThat(queryRows("FROM t")).containsExactly("1");
        Files.move(directory.resolve("t/_delta_log"), directory.resolve("_moved"));
        assertThat(queryRows("FROM t")).containsExactly("1", "2");
    }

    @Test
    void rejectsCatalogManagedTableByName() throws Exception {
        writeCommit(formatProtocolAction("catalogManaged"), formatMetadataAction(formatStruct(ID_FIELD), "", ""));
        Sql.assertFails(() -> queryRows("FROM t"), "42000", "catalog-managed");
    }

    @Test
    void reportsCauseForUnreadableTables(@TempDir Path outside) throws Exception {
        Path outsideFile = writeIds(outside.resolve("a.parquet").toString(), 1, 2);
        writeCommit(
                formatProtocolAction(),
                formatMetadataAction(formatStruct(ID_FIELD), "", ""),
                formatAddAction(outsideFile.toUri().toString(), "", ""));
        Sql.assertFails(() -> queryRows("SELECT * FROM t"), "42501", "allowedLocations");
        assertThat(Sql.readRows(directory, "SELECT * FROM t", "allowedLocations=" + outside))
                .containsExactly("1");
        writeCommit(formatMetadataAction(formatStruct(formatField("id", "\"string\"", "")), "", ""));
        Sql.assertFails(
                () -> Sql.readRows(directory, "SELECT * FROM t", "allowedLocations=" + outside),
                "42000",
                "VARCHAR",
                "BIGINT");
        writeCommit(formatProtocolAction("teleportation"));
        Sql.assertFails(() -> queryRows("SELECT * FROM t"), "42000", "teleportation");
        writeCommit("{\"add\": {\"path\": ");
        Sql.assertFails(() -> queryRows("SELECT * FROM t"), "XX001", "00003.json");
    }
}
