package io.parquetjdbc.tests;

import static io.parquetjdbc.tests.IcebergFixture.parseColumns;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** A directory for one Iceberg table, {@code t}, which is queried in UTC. */
abstract class AbstractIcebergTest {
    @TempDir
    Path directory;

    IcebergFixture createTable(int formatVersion, String... columns) {
        return new IcebergFixture(directory.resolve("t"), formatVersion, parseColumns(columns), spec -> spec);
    }

    List<String> queryRows(String sql) throws SQLException {
        return Sql.readRows(directory, sql, "timeZone=UTC");
    }
}
