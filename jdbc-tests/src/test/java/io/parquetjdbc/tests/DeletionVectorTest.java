package io.parquetjdbc.tests;

import static io.parquetjdbc.tests.DeltaTest.formatAddAction;
import static io.parquetjdbc.tests.DeltaTest.formatField;
import static io.parquetjdbc.tests.DeltaTest.formatMetadataAction;
import static io.parquetjdbc.tests.DeltaTest.formatProtocolAction;
import static io.parquetjdbc.tests.DeltaTest.formatRemoveAction;
import static io.parquetjdbc.tests.DeltaTest.formatStruct;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.workloads.DeltaTableWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.roaringbitmap.RoaringBitmap;

/** Queries on Delta tables with deletion vectors. */
class DeletionVectorTest {
    private static final String ID_FIELD = formatField("id", "\"long\"", "");

    @TempDir
    Path directory;

    private void writeCommit(int version, String... actions) throws IOException {
        Path log = Files.createDirectories(directory.resolve("t/_delta_log"));
        Files.move(
                Files.write(log.resolve("_commit.tmp"), List.of(actions)),
                log.resolve("%020d.json".formatted(version)));
    }

    private void createTable(String deletionVectorField, String... fields) throws IOException {
        writeCommit(
                0,
                formatProtocolAction("deletionVectors"),
                formatMetadataAction(formatStruct(fields), "", ""),
                formatAddAction("a.parquet", "", deletionVectorField));
    }

    private String writeVector(RoaringBitmap deletedRows, int vectorId) throws IOException {
        return DeltaTableWriter.writeDeletionVector(deletedRows, vectorId, directory.resolve("t"));
    }

    private void writeIds(int count) {
        new Fixture("required int64 id;")
                .write(
                        directory.resolve("t/a.parquet"),
                        LongStream.range(0, count).mapToObj(List::of).toList());
    }

    /** Of the row groups of 10,000 rows, one has few deleted rows, one only those, one a long run, one most, and one none. */
    @Test
    void queriesAgreeWithFilterOnRowNumber() throws Exception {
        Path file = new Fixture(
                        "required int64 id; optional binary name (STRING); optional double amount; repeated int32 tags;")
                .withRowLimits(10_000, 700)
                .write(
                        directory.resolve("t/a.parquet"),
                        IntStream.range(0, 50_000)
                                .mapToObj(id -> Fixture.row(
                                        (long) id,
                                        id % 7 == 0 ? null : "n" + id % 50,
                                        id % 11 == 0 ? null : id / 4.0,
                                        List.of(id, id + 1).subList(0, id % 3)))
                                .toList());
        Files.copy(file, directory.resolve("plain.parquet"));
        RoaringBitmap deletedRows = RoaringBitmap.bitmapOf(IntStream.range(0, 50_000)
                .filter(id -> (id < 10_000 && id % 97 < 2)
                        || (id >= 10_000 && id < 27_000)
                        || (id / 10_000 == 3 && id % 60 > 0))
                .toArray());
        createTable(
                writeVector(deletedRows, 0),
                ID_FIELD,
                formatField("name", "\"string\"", ""),
                formatField("amount", "\"double\"", ""),
                formatField(
                        "tags", "{\"type\": \"array\", \"elementType\": \"integer\", \"containsNull\": false}", ""));
        String liveRows = """
                (SELECT *, _row FROM plain WHERE NOT (
                    (id < 10000 AND id % 97 < 2) OR (id >= 10000 AND id < 27000) OR (id / 10000 = 3 AND id % 60 > 0)))""";
        try (Connection connection = Sql.connect(directory)) {
            for (String query : List.of(
                    "SELECT count(*) FROM t",
                    "SELECT count(name), min(id), max(amount) FROM t",
                    "SELECT name, count(*), sum(id), sum(amount), sum(len(tags)), sum(_row) FROM t GROUP BY name ORDER BY name",
                    "SELECT count(*), sum(amount) FROM t WHERE name <> 'n3' AND id % 5 > 0",
                    "SELECT count(*), sum(id) FROM t WHERE name = 'n10'",
                    "SELECT count(*) FROM t WHERE id < 35000",
                    "SELECT id, name, tags FROM t WHERE id IN (0, 2, 97, 15000, 27000, 30000, 30001, 49999)",
                    "SELECT id, name, amount, tags FROM t WHERE id BETWEEN 9690 AND 27010",
                    "SELECT id FROM t LIMIT 200",
                    "SELECT id, name FROM t LIMIT 5 OFFSET 9790",
                    "SELECT id, name FROM t LIMIT 5 OFFSET 12900",
                    "SELECT id, name, amount, tags FROM t ORDER BY id LIMIT 3",
                    "SELECT id, name, amount, tags FROM t WHERE id < 40000 ORDER BY amount DESC LIMIT 3")) {
                assertThat(Sql.readRows(connection, query))
                        .as(query)
                        .isNotEmpty()
                        .isEqualTo(Sql.readRows(connection, query.replace("FROM t", "FROM " + liveRows)));
            }
            assertThat(Sql.readRows(connection, "SELECT count(*) FROM t WHERE id < 100 AND 1 / (id % 97) >= 0"))
                    .as("a filter that fails on a deleted row")
                    .containsExactly("96");
        }
    }

    @Test
    void readsInlineVector() throws Exception {
        writeIds(4);
        byte[] vector = DeltaTableWriter.serializeVector(RoaringBitmap.bitmapOf(0, 2, 3));
        createTable(
                ", \"deletionVector\": {\"storageType\": \"i\", \"pathOrInlineDv\": \"%s\", \"sizeInBytes\": %d, \"cardinality\": 3}"
                        .formatted(DeltaTableWriter.encodeZ85(vector), vector.length),
                ID_FIELD);
        assertThat(Sql.readRows(directory, "FROM t")).containsExactly("1");
    }

    @Test
    void rejectsVectorThatDisagreesWithChecksumOrLog() throws Exception {
        writeIds(4);
        String field = writeVector(RoaringBitmap.bitmapOf(2), 0);
        Path vectorFile = directory.resolve("t/deletion_vector_00000000-0000-0000-0000-000000000000.bin");
        createTable(field.replace("\"cardinality\": 1", "\"cardinality\": 2"), ID_FIELD);
        Sql.assertFails(() -> Sql.readRows(directory, "FROM t"), "XX001", "has 1 rows", "cardinality 2");
        byte[] bytes = Files.readAllBytes(vectorFile);
        // The low byte of the only position.
        bytes[bytes.length - 6] = 3;
        Files.write(vectorFile, bytes);
        Sql.assertFails(
                () -> Sql.readRows(directory, "FROM t"),
                "XX001",
                vectorFile.getFileName().toString(),
                "checksum");
        Files.write(vectorFile, Arrays.copyOf(bytes, 20));
        Sql.assertFails(() -> Sql.readRows(directory, "FROM t"), "XX001", "outside the file of 20 bytes");
    }

    /** Each commit moves a row from one file to a new one, so any mixture of two versions has another sum. */
    @Test
    void readsConsistentVersionsDuringConcurrentCommits() throws Exception {
        int rowCount = 40;
        writeIds(rowCount);
        createTable("", ID_FIELD);
        FutureTask<Void> writer = new FutureTask<>(() -> {
            String oldVector = "";
            for (int id = 0; id < rowCount; id++) {
                new Fixture("required int64 id;")
                        .write(directory.resolve("t/" + id + ".parquet"), List.of(List.of((long) id)));
                String newVector = writeVector(RoaringBitmap.bitmapOfRange(0, id + 1), id);
                writeCommit(
                        id + 1,
                        formatRemoveAction("a.parquet").replace("}}", oldVector + "}}"),
                        formatAddAction("a.parquet", "", newVector),
                        formatAddAction(id + ".parquet", "", ""));
                oldVector = newVector;
            }
            return null;
        });
        try (Connection connection = Sql.connect(directory)) {
            String query =
                    "SELECT count(*), sum(id), count(*) FILTER (a._file <> b._file) FROM t a JOIN main.t b USING (id)";
            assertThat(Sql.readRows(connection, query)).containsExactly("40 | 780 | 0");
            Thread.startVirtualThread(writer);
            while (!writer.isDone()) {
                assertThat(Sql.readRows(connection, query)).containsExactly("40 | 780 | 0");
            }
            writer.get();
            assertThat(Sql.readRows(connection, "SELECT count(DISTINCT _file) FROM t"))
                    .containsExactly("40");
            assertThat(Sql.readRows(connection, "SELECT count(DISTINCT _file), sum(id) FROM t FOR VERSION AS OF 7"))
                    .containsExactly("8 | 780");
        }
    }
}
