package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.JDBCType;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The options {@code basicTypes}, {@code nestedAsJson} and {@code instantsAsTimestamp}. */
class BasicTypesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            TIMESTAMPTZ '2024-11-03 01:30:00.123456-05'   | TIMESTAMP | 2024-11-03 01:30:00.123456-05:00
            UUID '00112233-4455-6677-8899-aabbccddeeff'   | VARCHAR   | 00112233-4455-6677-8899-aabbccddeeff
            INTERVAL '14 months 3 days 4 hours'           | VARCHAR   | P1Y2M3DT4H
            '{"a": 1}'::json                              | VARCHAR   | {"a": 1}
            [1, NULL]                                     | VARCHAR   | [1,null]
            ['a,b', 'c"']                                 | VARCHAR   | ["a,b","c\\""]
            [X'00ff']                                     | VARCHAR   | ["AP8="]
            {'at': DATE '2024-01-02', 'tags': ['x']}      | VARCHAR   | {"at":"2024-01-02","tags":["x"]}
            map([1], [2.50])                              | VARCHAR   | {"1":2.50}
            """)
    void presentsAColumnConsistently(String expression, JDBCType expectedType, String expectedText)
            throws SQLException {
        try (Connection connection = Sql.connect(directory, "writable", "basicTypes", "timeZone=America/New_York")) {
            connection
                    .createStatement()
                    .execute("CREATE TABLE t AS SELECT " + expression + " AS c UNION ALL SELECT NULL");
            String expectedCodeAndName = expectedType.getVendorTypeNumber() + " " + expectedType;
            assertThat(Sql.readColumns(
                            connection.getMetaData().getColumns(null, null, "t", "c"), "DATA_TYPE", "TYPE_NAME"))
                    .containsExactly(expectedCodeAndName);

            ResultSet rows = connection.createStatement().executeQuery("FROM t ORDER BY c");
            ResultSetMetaData columns = rows.getMetaData();
            assertThat(columns.getColumnType(1) + " " + columns.getColumnTypeName(1))
                    .isEqualTo(expectedCodeAndName);
            assertThat(rows.next()).isTrue();
            Object value = rows.getObject(1);
            assertThat(rows.getString(1)).isEqualTo(expectedText);
            assertThat(value.getClass().getName()).isEqualTo(columns.getColumnClassName(1));
            assertThat(rows.next()).isTrue();
            assertThat(rows.getObject(1)).isNull();

            PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
            PreparedStatement lookup = connection.prepareStatement("FROM t WHERE c = ?");
            for (PreparedStatement statement : List.of(insert, lookup)) {
                ParameterMetaData parameters = statement.getParameterMetaData();
                assertThat(parameters.getParameterType(1) + " " + parameters.getParameterTypeName(1))
                        .isEqualTo(expectedCodeAndName);
                statement.setObject(1, value, expectedType);
            }
            insert.executeUpdate();
            assertThat(Sql.readRows(lookup.executeQuery())).containsExactly(expectedText, expectedText);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "basicTypes=false, TIMESTAMP_WITH_TIMEZONE ARRAY OTHER OTHER NULL",
        "instantsAsTimestamp, TIMESTAMP ARRAY OTHER OTHER NULL",
        "nestedAsJson, TIMESTAMP_WITH_TIMEZONE VARCHAR OTHER OTHER NULL",
        "basicTypes, TIMESTAMP VARCHAR VARCHAR VARCHAR VARCHAR"
    })
    void eachOptionSimplifiesItsOwnTypes(String option, String expectedTypes) throws SQLException {
        try (Connection connection = Sql.connect(directory, option)) {
            ResultSetMetaData columns = connection
                    .prepareStatement("SELECT now(), [1], INTERVAL '1 day', 1::variant, NULL")
                    .getMetaData();
            for (int i = 0; i < columns.getColumnCount(); i++) {
                assertThat(JDBCType.valueOf(columns.getColumnType(i + 1)))
                        .hasToString(expectedTypes.split(" ", -1)[i]);
            }
        }
    }

    @Test
    void jsonIsTextWithItsOwnTypeName() throws SQLException {
        try (Connection connection = Sql.connect(directory, "nestedAsJson")) {
            ResultSetMetaData columns =
                    connection.prepareStatement("SELECT '1'::json").getMetaData();
            assertThat(columns.getColumnType(1)).isEqualTo(Types.VARCHAR);
            assertThat(columns.getColumnTypeName(1)).isEqualTo("JSON");
        }
    }

    @Test
    void typeInfoListsEachBasicTypeOnce() throws SQLException {
        try (Connection connection = Sql.connect(directory, "basicTypes")) {
            assertThat(String.join(" ", Sql.readColumns(connection.getMetaData().getTypeInfo(), "TYPE_NAME")))
                    .isEqualTo(
                            "TINYINT BIGINT VARBINARY DECIMAL INTEGER SMALLINT REAL DOUBLE VARCHAR BOOLEAN DATE TIME TIMESTAMP");
        }
    }
}
