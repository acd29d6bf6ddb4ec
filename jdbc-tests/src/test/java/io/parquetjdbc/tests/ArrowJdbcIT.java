package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.adapter.jdbc.ArrowVectorIterator;
import org.apache.arrow.adapter.jdbc.JdbcParameterBinder;
import org.apache.arrow.adapter.jdbc.JdbcToArrow;
import org.apache.arrow.adapter.jdbc.JdbcToArrowConfigBuilder;
import org.apache.arrow.adapter.jdbc.JdbcToArrowUtils;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Arrow's JDBC adapter on the shaded jar, with {@code basicTypes}. */
class ArrowJdbcIT {
    private static final String CREATE_TABLE = """
            CREATE TABLE t AS SELECT true AS flag, 1::tinyint AS tiny, 2::bigint AS big, 1.5::real AS ratio,
                12.30::decimal(9, 2) AS price, 'é' AS name, DATE '1970-01-03' AS day, TIME '00:00:01' AS time_of_day,
                TIMESTAMP '1970-01-01 00:00:02' AS wall_clock, TIMESTAMPTZ '1970-01-01 01:00:03+01' AS instant,
                UUID '00112233-4455-6677-8899-aabbccddeeff' AS token, INTERVAL '90 minutes' AS wait, [1, NULL] AS list,
                {'city': 'Oslo'} AS address, map(['k'], [1]) AS attributes""";

    private static final String SIMPLIFIED_COLUMNS = "instant, token, wait, list, address, attributes";

    @AutoClose
    private final BufferAllocator allocator = new RootAllocator();

    @TempDir
    Path directory;

    private Connection connect() throws Exception {
        return Sql.connect(directory, "writable", "basicTypes", "timeZone=Asia/Tokyo");
    }

    private ArrowVectorIterator convertToArrow(ResultSet rows) throws Exception {
        return JdbcToArrow.sqlToArrowVectorIterator(
                rows, new JdbcToArrowConfigBuilder(allocator, JdbcToArrowUtils.getUtcCalendar()).build());
    }

    @Test
    void readsEveryTypeAndBindsSimplifiedOnesBack() throws Exception {
        try (Connection connection = connect()) {
            connection.createStatement().execute(CREATE_TABLE);
            connection.createStatement().execute("INSERT INTO t (flag) VALUES (NULL)");

            try (ArrowVectorIterator batches =
                            convertToArrow(connection.createStatement().executeQuery("FROM t"));
                    VectorSchemaRoot batch = batches.next()) {
                assertThat(batch.getFieldVectors())
                        .allMatch(vector -> vector.getValueCount() == 2 && vector.isNull(1))
                        .map(vector -> vector.getName() + " " + vector.getMinorType() + " " + vector.getObject(0))
                        .containsExactly(
                                "flag BIT true",
                                "tiny TINYINT 1",
                                "big BIGINT 2",
                                "ratio FLOAT4 1.5",
                                "price DECIMAL 12.30",
                                "name VARCHAR é",
                                "day DATEDAY 2",
                                "time_of_day TIMEMILLI 1970-01-01T00:00:01",
                                "wall_clock TIMESTAMPMILLITZ 2000",
                                "instant TIMESTAMPMILLITZ 3000",
                                "token VARCHAR 00112233-4455-6677-8899-aabbccddeeff",
                                "wait VARCHAR PT1H30M",
                                "list VARCHAR [1,null]",
                                "address VARCHAR {\"city\":\"Oslo\"}",
                                "attributes VARCHAR {\"k\":1}");
            }
            String query = "SELECT " + SIMPLIFIED_COLUMNS + " FROM t";
            List<String> originalRows = Sql.readRows(connection, query);
            PreparedStatement insert =
                    connection.prepareStatement("INSERT INTO t (" + SIMPLIFIED_COLUMNS + ") VALUES (?, ?, ?, ?, ?, ?)");
            try (ArrowVectorIterator batches =
                            convertToArrow(connection.createStatement().executeQuery(query));
                    VectorSchemaRoot batch = batches.next()) {
                JdbcParameterBinder binder =
                        JdbcParameterBinder.builder(insert, batch).bindAll().build();
                while (binder.next()) {
                    insert.addBatch();
                }
                insert.executeBatch();
            }
            assertThat(Sql.readRows(connection, query + " OFFSET 2")).isEqualTo(originalRows);
        }
    }

    @Test
    void dividesALongResultIntoBatches() throws Exception {
        List<String> ranges = new ArrayList<>();
        try (Connection connection = connect();
                ArrowVectorIterator batches =
                        convertToArrow(connection.createStatement().executeQuery("FROM range(2500)"))) {
            while (batches.hasNext()) {
                try (VectorSchemaRoot batch = batches.next()) {
                    ranges.add(batch.getVector(0).getObject(0) + "+" + batch.getRowCount());
                }
            }
        }
        assertThat(ranges).containsExactly("0+1024", "1024+1024", "2048+452");
    }
}
