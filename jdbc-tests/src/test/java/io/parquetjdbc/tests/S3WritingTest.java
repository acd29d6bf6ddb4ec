package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.workloads.FaultInjectingProxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests write statements on S3. */
@Tag("slow")
class S3WritingTest extends AbstractS3Test {
    /** About 24 MB of incompressible data. */
    private static final String LARGE_QUERY =
            "SELECT range AS i, hash(range) AS a, hash(-range) AS b FROM range(1500000)";

    private static final String DIGEST_QUERY = "SELECT count(*), bit_xor(hash(i, a, b)) FROM ";

    private Connection connectWritable(String prefix) throws SQLException {
        return DriverManager.getConnection(buildUrl(prefix, CREDENTIAL_OPTIONS + "&writable"));
    }

    private long countRequests(String pattern) {
        return proxy.getRequests().stream()
                .filter(request -> Pattern.compile(pattern).matcher(request).find())
                .count();
    }

    @Test
    void usesMultipartUploadAndServerSideCopy() throws Exception {
        try (Connection connection = connectWritable("parts");
                Statement statement = connection.createStatement()) {
            statement.execute("COPY (" + LARGE_QUERY + ") TO 'in/a é+.parquet'");
            assertThat(countRequests("^PUT .*partNumber")).isGreaterThan(2);
            statement.execute("COPY (" + LARGE_QUERY + " LIMIT 10) TO 'in/b.parquet'");
            statement.execute("COPY (" + LARGE_QUERY + ") TO 'in/c.parquet'");
            proxy.resetCounts();
            assertThat(statement.executeUpdate("CALL parquet_merge('in/*', 'merged.parquet')"))
                    .isEqualTo(3_000_010);
            assertThat(countRequests("(?i)x-amz-copy-source:")).isGreaterThan(1);
            assertThat(proxy.getResponseBytes()).isLessThan(12 << 20);
            assertThat(Sql.readRows(connection, DIGEST_QUERY + "merged"))
                    .isEqualTo(Sql.readRows(
                            connection,
                            DIGEST_QUERY + "((" + LARGE_QUERY + ") UNION ALL (" + LARGE_QUERY + " LIMIT 10) UNION ALL ("
                                    + LARGE_QUERY + "))"));
        }
    }

    @Test
    void createsInsertsIntoAndOverwritesTables() throws Exception {
        try (Connection connection = connectWritable("made");
                Statement statement = connection.createStatement()) {
            statement.execute("COPY (SELECT range AS n, range % 40 AS k FROM range(80)) TO 't' (PARTITION_BY k)");
            statement.execute("INSERT INTO t VALUES (1000, 99)");
            assertThat(Sql.readRows(connection, "SELECT count(*), sum(n), max(k) FROM t"))
                    .containsExactly("81 | 4160 | 99");
            statement.execute("COPY (FROM t WHERE k > 38) TO 't' (PARTITION_BY k, OVERWRITE)");
            statement.execute("COPY t TO 't.csv'");
            assertThat(Sql.readRows(connection, "FROM 't.csv'")).containsExactly("39 | 39", "79 | 39", "1000 | 99");
            assertThat(Sql.readRows(connection, "SELECT count(*) FROM parquet_pages(t)"))
                    .containsExactly("2");
        }
    }

    @Test
    void changesAndDropsTables() throws Exception {
        try (Connection connection = connectWritable("changed");
                Connection other = connectWritable("changed");
                Statement statement = connection.createStatement()) {
            statement.execute("""
                    CREATE SCHEMA s;
                    COPY (SELECT range AS n, range % 2 AS k FROM range(4)) TO 's/p' (PARTITION_BY k);
                    COPY (SELECT 1 AS n) TO 's/f.parquet';
                    MERGE INTO s.p USING s.f USING (n) WHEN MATCHED THEN UPDATE SET k = 0;
                    CALL parquet_compact('s.p');
                    ALTER TABLE s.p RENAME n TO m, RENAME TO q""");
            assertThat(Sql.readRows(connection, "FROM s.q")).containsExactly("0 | 0", "2 | 0", "1 | 0", "3 | 1");
            other.setAutoCommit(false);
            other.createStatement().execute("UPDATE s.f SET n = 2");
            statement.execute("UPDATE s.f SET n = 3");
            Sql.assertFails(other::commit, "40001");
            assertThat(Sql.readRows(connection, "FROM s.f")).containsExactly("3");
            statement.execute("DROP SCHEMA s CASCADE");
            assertThat(Sql.readRows(connection, "SHOW TABLES")).isEmpty();
        }
    }

    @Test
    void abortsUploadOnFailureOrRollback() throws Exception {
        try (Connection connection = connectWritable("aborted");
                Statement statement = connection.createStatement()) {
            proxy.setFaultRule(request -> request.contains("partNumber=2")
                    ? FaultInjectingProxy.Fault.Response.ofError(403, "AccessDenied")
                    : FaultInjectingProxy.Fault.NONE);
            Sql.assertFails(() -> statement.execute("CREATE TABLE t AS " + LARGE_QUERY), "42501", "s3:PutObject");
            proxy.setFaultRule(request -> FaultInjectingProxy.Fault.NONE);
            connection.setAutoCommit(false);
            statement.execute("CREATE TABLE t AS " + LARGE_QUERY);
            connection.rollback();
            assertThat(countRequests("^DELETE .*uploadId")).isEqualTo(2).isEqualTo(countRequests("^POST .*uploads"));
            assertThat(Sql.readRows(connection, "SHOW TABLES")).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1_000_000})
    void secondConcurrentWriterFails(int rowCount) throws Exception {
        try (Connection transactional = connectWritable("race" + rowCount);
                Connection autoCommitting = connectWritable("race" + rowCount)) {
            transactional.setAutoCommit(false);
            transactional.createStatement().execute("COPY (" + LARGE_QUERY + " LIMIT " + rowCount + ") TO 't.parquet'");
            autoCommitting.createStatement().execute("COPY (SELECT 'quick' AS who) TO 't.parquet'");
            Sql.assertFails(transactional::commit, "58P02");
            assertThat(Sql.readRows(transactional, "FROM t")).containsExactly("quick");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1_000_000})
    void doesNotReportLostResponseAsConflict(int rowCount) throws Exception {
        AtomicBoolean isResponseLost = new AtomicBoolean();
        proxy.setFaultRule(
                request -> request.toLowerCase(Locale.ROOT).contains("if-none-match") && !isResponseLost.getAndSet(true)
                        ? FaultInjectingProxy.Fault.RESET
                        : FaultInjectingProxy.Fault.NONE);
        try (Connection connection = connectWritable("lost" + rowCount)) {
            connection.createStatement().execute("COPY (" + LARGE_QUERY + " LIMIT " + rowCount + ") TO 't.parquet'");
            assertThat(isResponseLost).isTrue();
            assertThat(Sql.readRows(connection, "SELECT count(*) FROM t")).containsExactly(Integer.toString(rowCount));
        }
    }
}
