package io.parquetjdbc.tests;

import static io.parquetjdbc.fixture.Fixture.row;
import static io.parquetjdbc.tests.IcebergFixture.parseColumns;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.workloads.IcebergTableWriter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Position deletes, deletion vectors and equality deletes of Iceberg tables. */
class IcebergDeletesTest {
    @TempDir
    Path directory;

    private IcebergFixture createPartitionedTable() {
        return new IcebergFixture(
                directory.resolve("t"),
                2,
                parseColumns("id int", "region string", "name string"),
                spec -> spec.identity("region"));
    }

    private IcebergFixture createTableWithStruct() {
        return new IcebergFixture(
                directory.resolve("t"),
                2,
                List.of(
                        NestedField.optional(1, "name", Types.StringType.get()),
                        NestedField.optional(
                                2,
                                "s",
                                Types.StructType.of(
                                        NestedField.optional(3, "a", Types.IntegerType.get()),
                                        NestedField.optional(4, "b", Types.IntegerType.get())))),
                spec -> spec);
    }

    private List<String> queryNames() throws SQLException {
        return Sql.readRows(directory, "SELECT name FROM t ORDER BY name");
    }

    @Test
    void appliesPositionDeletesUntilVectorSupersedesThem() throws Exception {
        IcebergFixture fixture = createPartitionedTable();
        DataFile first = fixture.appendRows(row(1, "east", "a"), row(2, "east", "b"), row(3, "east", "c"));
        DataFile second = fixture.writeDataFile(List.of(row(4, "east", "d"), row(5, "east", "e")));
        // The delete file is unsorted, and applies to a data file of its own commit.
        fixture.table
                .newRowDelta()
                .addRows(second)
                .addDeletes(fixture.writePositionDeletes(
                        first, row(first.location(), 0L), row(second.location(), 1L), row(first.location(), 0L)))
                .commit();
        fixture.commitDeletes(fixture.writePositionDeletes(first, row(first.location(), 2L)));
        assertThat(queryNames()).containsExactly("b", "d");
        assertThat(Sql.readRows(directory, "SELECT count(*), min(id), max(id) FROM t"))
                .containsExactly("2 | 2 | 4");

        fixture.table
                .updateProperties()
                .set(TableProperties.FORMAT_VERSION, "3")
                .commit();
        fixture.commitDeletes(IcebergTableWriter.writeDeletionVector(fixture.table, first, position -> position == 1)
                .orElseThrow());
        assertThat(queryNames()).containsExactly("a", "c", "d");
    }

    @Test
    void appliesEqualityDeletesToEarlierRowsOfTheirPartition() throws Exception {
        IcebergFixture fixture = createPartitionedTable();
        DataFile east = fixture.appendRows(row(1, "east", "a"), row(null, "east", "b"), row(3, "east", "c"));
        fixture.appendRows(row(1, "west", "d"), row(3, "west", "e"));
        fixture.table
                .newRowDelta()
                .addDeletes(fixture.writeEqualityDeletes(east, List.of("id"), List.of(row(1), row((Object) null))))
                .addRows(fixture.writeDataFile(List.of(row(1, "east", "f"))))
                .commit();
        assertThat(queryNames()).containsExactly("c", "d", "e", "f");

        fixture.table.updateSpec().removeField("region").commit();
        fixture.table.updateSchema().updateColumn("id", Types.LongType.get()).commit();
        fixture.commitDeletes(fixture.writeEqualityDeletes(null, List.of("id"), List.of(row(3L))));
        assertThat(queryNames()).containsExactly("d", "f");

        fixture.table.updateSchema().deleteColumn("id").deleteColumn("region").commit();
        assertThat(queryNames()).containsExactly("d", "f");
    }

    @Test
    void keepsHighestSequenceNumberOfRepeatedKey() throws Exception {
        IcebergFixture fixture = createPartitionedTable();
        DataFile first = fixture.appendRows(row(1, "east", "a"));
        for (String name : List.of("b", "c")) {
            fixture.table
                    .newRowDelta()
                    .addDeletes(fixture.writeEqualityDeletes(first, List.of("id", "region"), List.of(row(1, "east"))))
                    .addRows(fixture.writeDataFile(List.of(row(1, "east", name))))
                    .commit();
            assertThat(queryNames()).containsExactly(name);
        }
    }

    @Test
    void comparesStructFieldsWithIdsDeclaredAsLongs() throws Exception {
        IcebergFixture fixture = createTableWithStruct();
        fixture.appendRows(row("a", row(1, 2)), row("b", row(2, 1)));
        fixture.commitDeletes(fixture.writeEqualityDeletes(null, List.of("s.b"), List.of(row(row(2)))));
        Path manifest = Path.of(fixture.table
                .currentSnapshot()
                .deleteManifests(fixture.table.io())
                .getFirst()
                .path());
        IcebergFixture.rewriteAvroFile(manifest, "deflate", schema -> {
            assertThat(schema).contains("\"int\",\"element-id\":136");
            return schema.replace("\"int\",\"element-id\":136", "\"long\",\"element-id\":136");
        });
        assertThat(queryNames()).containsExactly("b");
    }

    @Test
    void comparesTwoFieldsOfNullableStruct() throws Exception {
        IcebergFixture fixture = createTableWithStruct();
        fixture.appendRows(row("a", row(1, 2)), row("b", row(2, 1)), row("c", null), row("d", row(1, null)));
        fixture.commitDeletes(fixture.writeEqualityDeletes(
                null, List.of("s.a", "s.b"), List.of(row(row(1, 2)), row(row(null, null)))));
        assertThat(queryNames()).containsExactly("b", "d");
    }

    @Test
    void matchesEqualityDeletesAgainAfterNameMappingChanges() throws Exception {
        IcebergFixture fixture =
                new IcebergFixture(directory.resolve("t"), 2, parseColumns("name string"), spec -> spec);
        Path file = new Fixture("required binary x (STRING); required binary y (STRING);")
                .write(directory.resolve("t/imported.parquet"), List.of(row("a", "b"), row("b", "c")));
        fixture.table
                .newFastAppend()
                .appendFile(
                        fixture.describeDataFile(file, row()).withRecordCount(2).build())
                .commit();
        fixture.commitDeletes(fixture.writeEqualityDeletes(null, List.of("name"), List.of(row("b"))));
        Consumer<String> nameMapper = physicalName -> fixture.table
                .updateProperties()
                .set(TableProperties.DEFAULT_NAME_MAPPING, "[{\"field-id\": 1, \"names\": [\"" + physicalName + "\"]}]")
                .commit();
        nameMapper.accept("x");
        assertThat(queryNames()).containsExactly("a");
        nameMapper.accept("y");
        assertThat(queryNames()).containsExactly("c");
    }

    @Test
    void rejectsEqualityDeleteFileWithoutItsKeyColumn() throws Exception {
        IcebergFixture fixture = createPartitionedTable();
        DataFile dataFile = fixture.appendRows(row(null, "east", "a"));
        DeleteFile deleteFile = fixture.writeEqualityDeletes(dataFile, List.of("id"), List.of(row(1)));
        fixture.commitDeletes(deleteFile);
        new Fixture("required int32 other = 9;").write(Path.of(deleteFile.location()), List.of(row(1)));
        Sql.assertFails(this::queryNames, "XX001", deleteFile.location(), "field id 1");
    }

    /** The keys occupy about 12 MB. */
    @Test
    void appliesEqualityDeletesThatExceedMemoryLimit() throws Exception {
        IcebergFixture fixture =
                new IcebergFixture(directory.resolve("t"), 2, parseColumns("name string"), spec -> spec);
        IntFunction<List<Object>> createRow = index -> row("x".repeat(400) + index);
        fixture.appendRows(createRow.apply(0), createRow.apply(1), createRow.apply(30_000), createRow.apply(59_998));
        List<List<Object>> keys = IntStream.range(0, 30_000)
                .mapToObj(index -> createRow.apply(2 * index))
                .toList();
        fixture.commitDeletes(fixture.writeEqualityDeletes(null, List.of("name"), keys));
        assertThat(Sql.readRows(directory, "SELECT ltrim(name, 'x') FROM t", "memoryLimit=10MB"))
                .containsExactly("1");
    }
}
