package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Parquet modular encryption on S3, where scans plan their byte ranges from the encrypted indexes. */
class S3EncryptedFilesTest extends AbstractS3Test {
    @Test
    void writesAndPrunesAnEncryptedTable() throws SQLException {
        String options = CREDENTIAL_OPTIONS + "&writable&" + TestKeys.formatOption("kf", "kc1");
        try (Connection connection = DriverManager.getConnection(buildUrl("", options))) {
            connection
                    .createStatement()
                    .execute(
                            "COPY (SELECT i AS id, 2 * i AS salary FROM range(1000) r(i)) TO 'modular-encryption/t.parquet'"
                                    + " (PAGE_ROWS 100, ENCRYPTION_CONFIG {footer_key: 'kf', column_keys: {salary: 'kc1'}})");
            String sql = "SELECT id FROM 'modular-encryption/t.parquet' WHERE salary = 1300";
            assertThat(Sql.readRows(connection, sql)).containsExactly("650");
            assertThat(Sql.readRows(connection, "EXPLAIN ANALYZE " + sql)).contains("  pages: 2 read, 18 skipped");
        }
    }
}
