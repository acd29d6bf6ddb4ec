package io.parquetjdbc.tests;

import static io.parquetjdbc.fixture.Fixture.row;
import static io.parquetjdbc.tests.IcebergFixture.parseColumns;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.fixture.Fixture;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;

/** The columns of Iceberg tables: types, schema evolution, defaults and name mappings. */
class IcebergSchemaTest extends AbstractIcebergTest {
    @Test
    void matchesColumnsByFieldId() throws Exception {
        IcebergFixture fixture = createTable(3, "id int", "a string", "b string", "note string", "x float");
        fixture.appendRows(row(1, "a1", "b1", "old", 1.5f));
        fixture.table
                .updateSchema()
                .renameColumn("a", "c")
                .deleteColumn("note")
                .updateColumn("id", Types.LongType.get())
                .updateColumn("x", Types.DoubleType.get())
                .commit();
        fixture.table
                .updateSchema()
                .renameColumn("b", "a")
                .addColumn("note", Types.StringType.get())
                .addColumn("plan", Types.StringType.get(), Literal.of("basic"))
                .commit();
        fixture.table
                .updateSchema()
                .renameColumn("c", "b")
                .updateColumnDefault("plan", Literal.of("pro"))
                .commit();
        fixture.appendRows(row(5_000_000_000L, "a2", "b2", 2.5, "new", null));
        assertThat(queryRows("SELECT id, a, b, x, note, plan, _file, _row FROM t"))
                .containsExactly(
                        "1 | b1 | a1 | 1.5 | NULL | basic | t/data/1.parquet | 0",
                        "5000000000 | b2 | a2 | 2.5 | new | NULL | t/data/2.parquet | 0");
        assertThat(queryRows("SELECT id FROM t WHERE plan = 'basic' AND note IS NULL"))
                .containsExactly("1");
    }

    @Test
    void appliesEvolutionAndDefaultsInsideNestedTypes() throws Exception {
        IcebergFixture fixture = new IcebergFixture(
                directory.resolve("t"),
                3,
                List.of(
                        NestedField.optional(
                                1, "s", Types.StructType.of(NestedField.optional(4, "a", Types.IntegerType.get()))),
                        NestedField.optional(
                                2,
                                "l",
                                Types.ListType.ofOptional(
                                        5, Types.StructType.of(NestedField.optional(6, "a", Types.IntegerType.get())))),
                        NestedField.optional(
                                3,
                                "m",
                                Types.MapType.ofOptional(
                                        7,
                                        8,
                                        Types.StringType.get(),
                                        Types.StructType.of(NestedField.optional(9, "a", Types.IntegerType.get()))))),
                spec -> spec);
        List<Object> longList = row(Collections.nCopies(5000, row(row(2))));
        fixture.appendRows(
                row(row(1), longList, row(List.of(row("k", row(3))))),
                row(null, row(List.of(row((Object) null))), null));
        fixture.table
                .updateSchema()
                .deleteColumn("s.a")
                .addColumn("s", "d", Types.StringType.get(), Literal.of("x"))
                .renameColumn("l.element.a", "b")
                .addColumn("l", "d", Types.LongType.get(), Literal.of(7L))
                .updateColumn("m.value.a", Types.LongType.get())
                .commit();
        fixture.table
                .updateSchema()
                .addColumn("s", "a", Types.IntegerType.get())
                .commit();
        assertThat(queryRows("SELECT s, s.a, s.d, l[1], l[5000].d, m['k'].a FROM t"))
                .containsExactly(
                        "{\"d\":\"x\",\"a\":null} | NULL | x | {\"b\":2,\"d\":7} | 7 | 3",
                        "NULL | NULL | NULL | NULL | NULL | NULL");
        assertThat(queryRows("SELECT count(*) FROM t WHERE s.d = 'x'")).containsExactly("1");
    }

    @Test
    void readsDeclaredTypesDespiteFileAnnotations() throws Exception {
        IcebergFixture fixture =
                createTable(3, "u uuid", "ts timestamp", "tstz timestamptz_ns", "tm time", "untyped unknown");
        Path file = fixture.writeFile(
                fixture.table.schema().select("u", "ts", "tstz", "tm"), List.of(row(new byte[16], 1L, 1L, 1L)));
        fixture.table
                .newFastAppend()
                .appendFile(fixture.describeDataFile(file, row()).build())
                .commit();
        assertThat(queryRows("FROM t"))
                .containsExactly(
                        "00000000-0000-0000-0000-000000000000 | 1970-01-01 00:00:00.000001 | 1970-01-01 00:00:00.000000001+00:00 | 00:00:00.000001 | NULL");
    }

    @Test
    void readsImportedFilesThroughNameMappingAndPartitionValues() throws Exception {
        IcebergFixture fixture = new IcebergFixture(
                directory.resolve("t"), 1, parseColumns("id long", "region string"), spec -> spec.identity("region"));
        Path file = new Fixture("required int64 id;")
                .write(directory.resolve("t/a%20b/imported.parquet"), List.of(row(1L)));
        fixture.table
                .newFastAppend()
                .appendFile(fixture.describeDataFile(file, row(1L, "west")).build())
                .commit();
        Sql.assertFails(
                () -> queryRows("FROM t"), "42000", "imported.parquet has no field ids", "schema.name-mapping.default");
        fixture.table
                .updateProperties()
                .set(
                        TableProperties.DEFAULT_NAME_MAPPING,
                        NameMappingParser.toJson(MappingUtil.create(fixture.table.schema())))
                .commit();
        fixture.table.updateSchema().renameColumn("id", "key").commit();
        assertThat(queryRows("SELECT key, region FROM t")).containsExactly("1 | west");
    }
}
