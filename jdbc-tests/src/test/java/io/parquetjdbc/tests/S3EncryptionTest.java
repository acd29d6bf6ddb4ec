package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import io.parquetjdbc.workloads.MinioCertificate;
import io.parquetjdbc.workloads.MinioServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.Properties;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** TLS and server-side encryption, against a MinIO with a certificate for 127.0.0.1. */
@Tag("slow")
class S3EncryptionTest {
    private static final String CUSTOMER_KEY = "c2VjcmV0+/" + "A".repeat(33) + "=";
    private static final String OTHER_KEY = "b3RoZXIg+/" + "A".repeat(33) + "=";
    /** About 11 MB of incompressible data, enough for a multipart upload and for a server-side part copy in a merge. */
    private static final String LARGE_QUERY = "SELECT hash(range) AS a FROM range(1400000)";

    private static MinioServer minio;
    private static SSLContext previousDefault;

    @BeforeAll
    static void startMinio(@TempDir Path certificateDirectory) throws Exception {
        previousDefault = SSLContext.getDefault();
        SSLContext sslContext = MinioCertificate.generate(certificateDirectory);
        Optional<MinioServer> started = MinioServer.startWithTls(certificateDirectory, sslContext);
        Assumptions.assumeTrue(
                started.isPresent() || System.getProperty("minio.required") != null, "There is no minio on the PATH");
        minio = started.orElseThrow();
        SSLContext.setDefault(sslContext);
    }

    @AfterAll
    static void stopMinio() {
        SSLContext.setDefault(previousDefault);
        if (minio != null) {
            minio.stop();
        }
    }

    private static String buildUrl(String prefix, String options) {
        return "jdbc:parquet:s3://%s/%s?endpoint=https://127.0.0.1:%d&%s&writable&%s"
                .formatted(MinioServer.BUCKET, prefix, minio.getPort(), AbstractS3Test.CREDENTIAL_OPTIONS, options);
    }

    @ParameterizedTest
    @CsvSource({
        "plain, '', , ",
        "sse-s3, serverSideEncryption=aes256, AES256, ",
        "sse-kms, sseKmsKeyId=" + MinioServer.KMS_KEY_ID + ", aws:kms, arn:aws:kms:" + MinioServer.KMS_KEY_ID
    })
    void encryptsWithManagedKey(String prefix, String options, String expectedAlgorithm, String expectedKeyId)
            throws Exception {
        try (Connection connection = DriverManager.getConnection(buildUrl(prefix, options))) {
            connection.createStatement().execute("COPY (SELECT 42 AS a) TO 't.parquet'");
            assertThat(Sql.readRows(connection, "FROM t")).containsExactly("42");
        }
        String key = prefix + "/t.parquet";
        assertThat(minio.getHeader(key, "x-amz-server-side-encryption")).isEqualTo(expectedAlgorithm);
        assertThat(minio.getHeader(key, "x-amz-server-side-encryption-aws-kms-key-id"))
                .isEqualTo(expectedKeyId);
    }

    @Test
    void writesCopiesAndReadsWithCustomerKey() throws SQLException {
        try (Connection connection = DriverManager.getConnection(buildUrl("sse-c", "sseCustomerKey=" + CUSTOMER_KEY));
                Statement statement = connection.createStatement()) {
            statement.execute("COPY (" + LARGE_QUERY + ") TO 'in/a.parquet' (COMPRESSION none)");
            statement.execute("CALL parquet_merge('in/*', 'merged.parquet')");
            String digest = "SELECT count(*), bit_xor(a) FROM ";
            assertThat(Sql.readRows(connection, digest + "merged"))
                    .isEqualTo(Sql.readRows(connection, digest + "(" + LARGE_QUERY + ")"));
            assertThat(connection.getMetaData().getURL()
                            + Sql.readRows(connection, "EXPLAIN ANALYZE FROM merged LIMIT 1"))
                    .doesNotContain(CUSTOMER_KEY);
        }
        assertThat(catchThrowable(() -> minio.getObject("sse-c/merged.parquet")))
                .hasMessageContaining("400");
    }

    @Test
    void doesNotShareCachedDataWithOtherKeys() throws SQLException {
        try (Connection owner = DriverManager.getConnection(buildUrl("cached", "sseCustomerKey=" + CUSTOMER_KEY))) {
            owner.createStatement().execute("COPY (SELECT 42 AS a) TO 't.parquet'");
            assertThat(Sql.readRows(owner, "FROM t")).containsExactly("42");
        }
        for (String options : new String[] {"", "sseCustomerKey=" + OTHER_KEY}) {
            try (Connection other = DriverManager.getConnection(buildUrl("cached", options))) {
                Throwable failure = catchThrowable(() -> Sql.readRows(other, "SELECT count(*) FROM t"));
                assertThat(failure).isInstanceOf(SQLException.class).hasMessageContaining("S3 failed to read");
                assertThat(Throwables.getStackTraceAsString(failure)).doesNotContain(OTHER_KEY);
            }
        }
    }

    @Test
    void rejectsCertificateOfAnotherHost() {
        String url = buildUrl("plain", "").replace("127.0.0.1", "localhost");
        Sql.assertFails(() -> DriverManager.getConnection(url), "08001", "Cannot reach https://localhost", "name");
    }

    @ParameterizedTest
    @CsvSource({
        "sseCustomerKey=KEY&endpoint=http://127.0.0.1:PORT, https",
        "sseCustomerKey=KEYKEY, 256-bit",
        "sseCustomerKey=KEY&serverSideEncryption=AES256, combined",
        "region=x;sseCustomerKey=KEY, separated by &",
        "serverSideEncryption=rot13, aws:kms",
        "serverSideEncryption=AES256&sseKmsKeyId=k, sseKmsKeyId"
    })
    void rejectsInvalidOptionsWithoutShowingTheKey(String options, String expectedMessage) {
        String url = buildUrl("plain", options.replace("KEY", CUSTOMER_KEY).replace("PORT", "" + minio.getPort()));
        Throwable failure = catchThrowable(() -> DriverManager.getConnection(url));
        assertThat(failure).hasMessageContaining(expectedMessage);
        assertThat(Throwables.getStackTraceAsString(failure)).doesNotContain(CUSTOMER_KEY);
    }

    @Test
    void listsOptionsWithoutTheKey() throws SQLException {
        String url = buildUrl("plain", "");
        Properties properties = new Properties();
        properties.setProperty("sseCustomerKey", CUSTOMER_KEY);
        assertThat(DriverManager.getDriver(url).getPropertyInfo(url, properties))
                .noneMatch(option -> CUSTOMER_KEY.equals(option.value))
                .extracting(option -> option.name)
                .contains("requesterPays", "serverSideEncryption", "sseKmsKeyId", "sseCustomerKey");
    }
}
