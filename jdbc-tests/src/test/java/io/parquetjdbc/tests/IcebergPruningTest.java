package io.parquetjdbc.tests;

import static io.parquetjdbc.fixture.Fixture.row;
import static io.parquetjdbc.tests.IcebergFixture.parseColumns;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Pruning of Iceberg manifests and data files by partitions and column metrics. */
class IcebergPruningTest extends AbstractIcebergTest {
    @SuppressWarnings("ArrayRecordComponent")
    record Partitioning(String type, UnaryOperator<PartitionSpec.Builder> spec, Object... values) {}

    private static Stream<Partitioning> listPartitionings() {
        long day = 86_400_000_000L;
        return Stream.of(
                new Partitioning("double", spec -> spec.identity("v"), -1.5, 0.0, Double.NaN),
                new Partitioning(
                        "fixed[2]", spec -> spec.identity("v"), new byte[] {0, 1}, new byte[] {4, -1}, new byte[] {-1, 0
                        }),
                new Partitioning("int", spec -> spec.truncate("v", 10), Integer.MIN_VALUE, -1, 0, 9, 10),
                new Partitioning("decimal(18,2)", spec -> spec.truncate("v", 50), -1L, 49L, 50L, 1065L),
                new Partitioning("decimal(18,2)", spec -> spec.truncate("v", 700), -1L, 0L, 999_999_999_999_999_999L),
                new Partitioning("string", spec -> spec.truncate("v", 2), "a", "ab🌲", "🌲🌲x"),
                new Partitioning("date", spec -> spec.month("v"), -1, 0, 30, 31, 20_000),
                new Partitioning("timestamp", spec -> spec.year("v"), -1L, 365 * day - 1, 365 * day, 9000 * day),
                new Partitioning("timestamptz", spec -> spec.day("v"), -1L, day - 1, day, 9000 * day),
                new Partitioning("timestamp_ns", spec -> spec.hour("v"), -1L, 3_599_999_999_999L, 9000 * day),
                new Partitioning("int", spec -> spec.bucket("v", 64), -4, 1, 2),
                new Partitioning("string", spec -> spec.bucket("v", 64), "", "a", "🌲"),
                new Partitioning("decimal(18,2)", spec -> spec.bucket("v", 64), -1L, 128L, 1065L),
                new Partitioning("time", spec -> spec.bucket("v", 64), 1L, 2L, day - 1),
                new Partitioning("timestamp_ns", spec -> spec.bucket("v", 64), -1L, 1999L, day));
    }

    /** Each value and NULL has a file without metrics. All but the last share a manifest. */
    @ParameterizedTest
    @MethodSource("listPartitionings")
    void prunesByPartitionWithoutLosingRows(Partitioning partitioning) throws Exception {
        IcebergFixture fixture = new IcebergFixture(
                directory.resolve("t"), 3, parseColumns("v " + partitioning.type()), partitioning.spec());
        List<Object> values = Arrays.asList(partitioning.values());
        AppendFiles append = fixture.table.newFastAppend();
        Stream.concat(values.stream().limit(values.size() - 1), Stream.of((Object) null))
                .forEach(value -> append.appendFile(fixture.writeDataFile(List.of(row(value)))));
        append.commit();
        DataFile lastFile = fixture.appendRows(row(values.getLast()));
        try (Connection connection = Sql.connect(directory);
                Statement statement = connection.createStatement()) {
            List<Object> parameters = new ArrayList<>();
            for (ResultSet rows = statement.executeQuery("FROM t WHERE v IS NOT NULL"); rows.next(); ) {
                parameters.add(
                        partitioning.type().equals("time") ? rows.getObject(1, LocalTime.class) : rows.getObject(1));
            }
            assertThat(parameters).hasSameSizeAs(values);
            for (int i = 0; i < values.size(); i++) {
                assertThat(List.of(
                                countRows(connection, "<", parameters.get(i)),
                                countRows(connection, "=", parameters.get(i)),
                                countRows(connection, ">", parameters.get(i))))
                        .as("value %d", i)
                        .containsExactly(i, 1, values.size() - 1 - i);
            }
            Files.delete(Path.of(lastFile.location()));
            assertThat(countRows(connection, "=", parameters.get(1))).isOne();
            assertThat(Sql.readRows(connection, "SELECT count(*) FROM t WHERE v IS NULL"))
                    .containsExactly("1");
        }
    }

    private static int countRows(Connection connection, String operator, Object value) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("FROM t WHERE v " + operator + " ?")) {
            statement.setObject(1, value);
            return Sql.readRows(statement.executeQuery()).size();
        }
    }

    @Test
    void prunesEachManifestByItsOwnSpec() throws Exception {
        IcebergFixture fixture = createTable(2, "id long");
        fixture.appendRows(row(1L), row(500L));
        fixture.table.updateSpec().addField(Expressions.bucket("id", 1000)).commit();
        fixture.appendRows(row(2L));
        fixture.appendRows(row(500L));
        Files.delete(Path.of(fixture.table
                .currentSnapshot()
                .allManifests(fixture.table.io())
                .getFirst()
                .path()));
        assertThat(queryRows("FROM t WHERE id IN (1, 2, 3)")).containsExactly("1", "2");
        Sql.assertFails(() -> queryRows("FROM t WHERE id = 500"), "58P01", "-m0.avro");
    }

    @Test
    void prunesByBoundsAndKeepsFilesThatMayHaveNaN() throws Exception {
        IcebergFixture fixture = createTable(2, "x float");
        Path withNaN = fixture.writeFile(fixture.table.schema(), List.of(row(1f), row(Float.NaN)));
        fixture.table
                .newFastAppend()
                .appendFile(fixture.describeDataFile(withNaN, row())
                        .withMetrics(fixture.createMetrics("x", 1f, 1f, null))
                        .build())
                .appendFile(fixture.describeDataFile(directory.resolve("t/missing.parquet"), row())
                        .withMetrics(fixture.createMetrics("x", 2f, 3f, 0L))
                        .build())
                .commit();
        fixture.table.updateSchema().updateColumn("x", Types.DoubleType.get()).commit();
        assertThat(queryRows("FROM t WHERE x > 100 OR x IS NULL")).containsExactly("NaN");
        Sql.assertFails(() -> queryRows("FROM t WHERE x = 2.5"), "58P01", "missing.parquet");
    }
}
