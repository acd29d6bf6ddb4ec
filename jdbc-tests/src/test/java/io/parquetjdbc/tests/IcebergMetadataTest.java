package io.parquetjdbc.tests;

import static io.parquetjdbc.fixture.Fixture.row;
import static io.parquetjdbc.tests.IcebergFixture.parseColumns;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The metadata files, snapshots, manifest encodings and paths of Iceberg tables. */
class IcebergMetadataTest extends AbstractIcebergTest {
    private Path getMetadataFile(IcebergFixture fixture) {
        return Path.of(
                ((HasTableOperations) fixture.table).operations().current().metadataFileLocation());
    }

    @Test
    void readsSnapshotsTagsBranchesAndTimestamps() throws Exception {
        IcebergFixture fixture = createTable(2, "id long");
        assertThat(queryRows("FROM t FOR VERSION AS OF 'main'")).isEmpty();
        fixture.appendRows(row(1L));
        long firstId = fixture.table.currentSnapshot().snapshotId();
        fixture.table.updateSchema().addColumn("note", Types.StringType.get()).commit();
        fixture.appendRows(row(2L, "b"));
        long secondId = fixture.table.currentSnapshot().snapshotId();
        fixture.table
                .manageSnapshots()
                .createTag("first", firstId)
                .createBranch("draft", firstId)
                .rollbackTo(firstId)
                .commit();
        ObjectNode metadata =
                (ObjectNode) JsonUtil.mapper().readTree(getMetadataFile(fixture).toFile());
        for (int i = 0; i < 3; i++) {
            ((ObjectNode) metadata.get("snapshot-log").get(i)).put("timestamp-ms", 1000 * (i + 1));
        }
        Files.writeString(directory.resolve("t/metadata/v99.metadata.json"), metadata.toString());

        assertThat(queryRows("FROM t FOR VERSION AS OF " + secondId)).containsExactly("1 | NULL", "2 | b");
        assertThat(queryRows("FROM t FOR VERSION AS OF '" + firstId + "'")).containsExactly("1");
        assertThat(queryRows("FROM t FOR VERSION AS OF 'first'")).containsExactly("1");
        assertThat(queryRows("FROM t FOR VERSION AS OF 'draft'")).containsExactly("1 | NULL");
        String asOf = "SELECT count(*) FROM t FOR TIMESTAMP AS OF TIMESTAMP '1970-01-01 00:00:%s'";
        assertThat(queryRows(asOf.formatted("01.999"))).containsExactly("1");
        assertThat(queryRows(asOf.formatted("02"))).containsExactly("2");
        assertThat(queryRows(asOf.formatted("03"))).containsExactly("1");
        Sql.assertFails(() -> queryRows(asOf.formatted("00")), "22023", "starts at 1970-01-01T00:00:01Z");
        Sql.assertFails(() -> queryRows("FROM t FOR VERSION AS OF 42"), "22023", "no snapshot 42");
        Sql.assertFails(() -> queryRows("FROM t FOR VERSION AS OF 'drat'"), "22023", "'drat'", "draft");
        assertThat(queryRows("SELECT version, operation, refs, details['total-records'] FROM table_history('t')"))
                .containsExactly(
                        secondId + " | append | [] | 2", firstId + " | append | [\"draft\",\"first\",\"main\"] | 1");
    }

    @Test
    void readsHighestMetadataVersionAndRejectsTie() throws Exception {
        IcebergFixture fixture = createTable(2, "id long");
        Path metadata = directory.resolve("t/metadata");
        Files.copy(getMetadataFile(fixture), metadata.resolve("v9.metadata.json"));
        Files.copy(getMetadataFile(fixture), metadata.resolve("12345678-0000-0000-0000-000000000000.metadata.json"));
        Files.writeString(metadata.resolve("version-hint.text"), "9");
        fixture.appendRows(row(1L));
        String latestName = "00010-" + new UUID(0, 1) + ".gz.metadata.json";
        try (OutputStream output = new GZIPOutputStream(Files.newOutputStream(metadata.resolve(latestName)))) {
            Files.copy(getMetadataFile(fixture), output);
        }
        assertThat(queryRows("FROM t")).containsExactly("1");
        Files.copy(getMetadataFile(fixture), metadata.resolve("v10.metadata.json"));
        Sql.assertFails(() -> queryRows("FROM t"), "42000", latestName, "v10.metadata.json");
        Files.writeString(metadata.resolve("v11.metadata.json"), "{\"format-version\": 2, ");
        Sql.assertFails(() -> queryRows("FROM t"), "XX001", "v11.metadata.json");
    }

    @Test
    void readsManifestPathsEmbeddedInVersion1Snapshot() throws Exception {
        IcebergFixture fixture = createTable(1, "id long");
        fixture.appendRows(row(1L));
        fixture.table.updateSpec().addField("id").commit();
        fixture.appendRows(row(2L));
        ObjectNode metadata =
                (ObjectNode) JsonUtil.mapper().readTree(getMetadataFile(fixture).toFile());
        ObjectNode snapshot = (ObjectNode) metadata.get("snapshots").get(1);
        snapshot.remove("manifest-list");
        fixture.table
                .currentSnapshot()
                .allManifests(fixture.table.io())
                .forEach(manifest -> snapshot.withArray("manifests").add(manifest.path()));
        Files.writeString(directory.resolve("t/metadata/v99.metadata.json"), metadata.toString());
        assertThat(queryRows("FROM t")).containsExactly("1", "2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "snappy", "zstandard"})
    void readsManifestListWithCodec(String codec) throws Exception {
        IcebergFixture fixture = createTable(2, "id long");
        fixture.appendRows(row(1L));
        IcebergFixture.rewriteAvroFile(
                Path.of(fixture.table.currentSnapshot().manifestListLocation()), codec, schema -> schema);
        assertThat(queryRows("FROM t")).containsExactly("1");
    }

    /** iceberg-core precedes a fixed value with its length. With the declared size one more, the same bytes have the layout of other writers. */
    @Test
    void readsFixedPartitionValueWithoutLength() throws Exception {
        IcebergFixture fixture =
                new IcebergFixture(directory.resolve("t"), 2, parseColumns("v fixed[2]"), spec -> spec.identity("v"));
        fixture.appendRows(row(new byte[] {10, 11}));
        Path manifest = Path.of(fixture.table
                .currentSnapshot()
                .allManifests(fixture.table.io())
                .getFirst()
                .path());
        String content = Files.readString(manifest, StandardCharsets.ISO_8859_1);
        Files.writeString(manifest, content.replace("\"size\":2", "\"size\":3"), StandardCharsets.ISO_8859_1);
        assertThat(queryRows("SELECT upper(hex(v)) FROM t")).containsExactly("040A0B");
    }

    @Test
    void readsMovedTableAtItsNewLocation() throws Exception {
        IcebergFixture fixture = createTable(2, "id long");
        Path file = fixture.writeFile(fixture.table.schema(), List.of(row(1L), row(2L)));
        DataFile dataFile = fixture.describeDataFile(file, row())
                .withPath("file:" + file)
                .withRecordCount(2)
                .build();
        fixture.table.newFastAppend().appendFile(dataFile).commit();
        fixture.commitDeletes(fixture.writePositionDeletes(dataFile, row(dataFile.location(), 0L)));
        Files.move(directory.resolve("t"), directory.resolve("copy"));
        assertThat(queryRows("SELECT id, _file FROM copy")).containsExactly("2 | copy/data/1.parquet");
        assertThat(queryRows("SELECT num_rows FROM parquet_file_metadata('copy')"))
                .containsExactly("2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "%s/t2/outside.parquet",
                "%s/t/../t2/outside.parquet",
                "file://%s/t2/outside.parquet",
                "../t2/outside.parquet"
            })
    void confinesManifestPathsToAllowedLocations(String pathTemplate) throws Exception {
        IcebergFixture fixture = createTable(2, "id long");
        Path outside = Files.createDirectory(directory.resolve("t2")).resolve("outside.parquet");
        Files.move(fixture.writeFile(fixture.table.schema(), List.of(row(1L))), outside);
        fixture.table
                .newFastAppend()
                .appendFile(fixture.describeDataFile(outside, row())
                        .withPath(pathTemplate.formatted(directory))
                        .build())
                .commit();
        if (!pathTemplate.contains("..")) {
            assertThat(Sql.readRows(directory.resolve("t"), "FROM t", "allowedLocations=" + outside.getParent()))
                    .containsExactly("1");
        }
        Sql.assertFails(() -> Sql.readRows(directory.resolve("t"), "FROM t"), "42501", "outside.parquet");
    }

    @Test
    void rejectsUnsupportedFeaturesByName() throws Exception {
        IcebergFixture fixture =
                new IcebergFixture(directory.resolve("t"), 2, parseColumns("id long"), spec -> spec.identity("id"));
        fixture.appendRows(row(1L));
        fixture.table
                .newFastAppend()
                .appendFile(fixture.describeDataFile(directory.resolve("t/a.orc"), row(2L))
                        .build())
                .appendFile(fixture.describeDataFile(directory.resolve("t/b.parquet"), row(3L))
                        .withEncryptionKeyMetadata(ByteBuffer.allocate(4))
                        .build())
                .commit();
        assertThat(queryRows("FROM t WHERE id = 1")).containsExactly("1");
        Sql.assertFails(() -> queryRows("FROM t WHERE id = 2"), "42000", "a.orc", "ORC");
        Sql.assertFails(() -> queryRows("FROM t WHERE id = 3"), "42000", "b.parquet", "encryption");
        Sql.assertFails(() -> queryRows("FROM 't/data/*.parquet'"), "42000", "Iceberg", "only as a whole");
        try (Connection connection = Sql.connect(directory, "writable")) {
            Sql.assertFails(() -> connection.createStatement().execute("DELETE FROM t"), "42000", "Iceberg");
        }
        Files.writeString(directory.resolve("t/metadata/v99.metadata.json"), "{\"format-version\": 4}");
        Sql.assertFails(() -> queryRows("FROM t"), "42000", "format-version 4");
        Files.writeString(directory.resolve("t/metadata/v100.metadata.json"), "{\"view-uuid\": \"\"}");
        Sql.assertFails(() -> queryRows("FROM t"), "42000", "Iceberg view");
    }

    /** Each input is a few kilobytes, and would allocate gigabytes. */
    @Test
    void rejectsMetadataThatExpandsWithoutBound() throws Exception {
        IcebergFixture fixture = createTable(2, "id long");
        fixture.appendRows(row(1L));
        Path manifestList = Path.of(fixture.table.currentSnapshot().manifestListLocation());
        for (String type : List.of("\"bytes\"", "{\"type\": \"array\", \"items\": \"null\"}")) {
            try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
                writer.create(new org.apache.avro.Schema.Parser().parse(type), manifestList.toFile());
                // The zigzag varint of 2^31 - 16.
                writer.appendEncoded(ByteBuffer.wrap(new byte[] {-32, -1, -1, -1, 15, 0}));
            }
            Sql.assertFails(
                    () -> queryRows("FROM t"),
                    "XX001",
                    "manifest list",
                    type.contains("null") ? "values" : "2147483632 bytes");
        }
        String fields = String.join(",", Collections.nCopies(20_000, "{\"type\": \"int\"}"));
        try (Writer writer = new OutputStreamWriter(
                new GZIPOutputStream(Files.newOutputStream(directory.resolve("t/metadata/v9.gz.metadata.json"))),
                UTF_8)) {
            writer.write("{\"schema\": {\"name\": \"" + "x".repeat(100_000) + "\", \"fields\": [" + fields + "]}}");
        }
        Sql.assertFails(() -> queryRows("FROM t"), "54000", "full names");
    }

    @Test
    void describesTableWithoutReadingManifests() throws Exception {
        IcebergFixture fixture = createTable(2, "id long");
        fixture.appendRows(row(1L));
        Files.delete(Path.of(fixture.table.currentSnapshot().manifestListLocation()));
        try (Connection connection = Sql.connect(directory)) {
            assertThat(Sql.readColumns(
                            connection.getMetaData().getColumns(null, null, "%", "%"), "TABLE_NAME", "COLUMN_NAME"))
                    .containsExactly("t id");
            Sql.assertFails(() -> Sql.readRows(connection, "FROM t"), "58P01", "snap-");
        }
    }

    /** Each commit replaces both files, whose values sum to 0. */
    @Test
    void readsConsistentSnapshotDuringConcurrentCommits() throws Exception {
        IcebergFixture fixture = createTable(2, "id long");
        LongConsumer committer = value -> fixture.table
                .newOverwrite()
                .overwriteByRowFilter(Expressions.alwaysTrue())
                .addFile(fixture.writeDataFile(List.of(row(value))))
                .addFile(fixture.writeDataFile(List.of(row(-value))))
                .commit();
        committer.accept(1);
        try (ExecutorService executor = Executors.newSingleThreadExecutor();
                Connection connection = Sql.connect(directory)) {
            Future<?> writer =
                    executor.submit(() -> LongStream.rangeClosed(2, 12).forEach(committer));
            do {
                assertThat(Sql.readRows(
                                connection, "SELECT count(*), sum(id), max(id) = (SELECT max(id) FROM t) FROM t"))
                        .containsExactly("2 | 0 | true");
            } while (!writer.isDone());
            writer.get();
            assertThat(Sql.readRows(connection, "SELECT max(id) FROM t")).containsExactly("12");
        }
    }
}
