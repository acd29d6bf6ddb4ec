package io.parquetjdbc.tests;

import static io.parquetjdbc.fixture.Fixture.row;
import static io.parquetjdbc.tests.TestKeys.KEYS;
import static io.parquetjdbc.tests.TestKeys.createEncryption;
import static io.parquetjdbc.tests.TestKeys.encodeKey;
import static io.parquetjdbc.tests.TestKeys.formatOption;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import io.parquetjdbc.ParquetDataSource;
import io.parquetjdbc.crypto.KeyLookup;
import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.reader.ParquetReader;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.vector.LongVector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.crypto.ColumnEncryptionProperties;
import org.apache.parquet.crypto.FileEncryptionProperties;
import org.apache.parquet.crypto.ParquetCipher;
import org.apache.parquet.crypto.keytools.PropertiesDrivenCryptoFactory;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads the encrypted files of parquet-java. */
class EncryptedReadingTest {
    private static final String SCHEMA =
            "required int64 id; optional int64 salary; optional binary name (STRING); repeated int32 tags;";
    private static final String ALL_KEYS = formatOption("kf", "kc1", "kc2");
    private static final Map<String, String> COLUMN_KEYS = Map.of("salary", "kc1", "name", "kc2", "tags", "kc2");
    private static final List<List<Object>> ROWS = LongStream.range(0, 1000)
            .mapToObj(id -> row(
                    id, id % 10 == 9 ? null : 2 * id, "name " + id % 7, Collections.nCopies((int) id % 3, (int) id)))
            .toList();
    private static final String TOTALS = "SELECT count(*), sum(salary), max(name), sum(len(tags)) FROM t";
    private static final String EXPECTED_TOTALS = "1000 | 898200 | name 6 | 999";

    @TempDir
    Path directory;

    private Path writeFile(Fixture fixture, FileEncryptionProperties encryption) {
        return fixture.with(writer -> writer.withEncryption(encryption)).write(directory.resolve("t.parquet"), ROWS);
    }

    private Path writeFile(FileEncryptionProperties.Builder encryption) {
        return writeFile(
                new Fixture(SCHEMA).withRowLimits(500, 100).with(writer -> writer.withPageWriteChecksumEnabled(false)),
                encryption.build());
    }

    private List<String> readRows(String sql, String... options) throws SQLException {
        return Sql.readRows(directory, sql, options);
    }

    private static void flipBit(Path file, long offset) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[(int) offset] ^= 1;
        Files.delete(file);
        Files.write(file, bytes);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
    void readsTheSameRowsAsFromAPlainFile(int variant) throws SQLException {
        FileEncryptionProperties.Builder encryption = createEncryption((variant & 1) == 0 ? Map.of() : COLUMN_KEYS)
                .withAlgorithm((variant & 2) == 0 ? ParquetCipher.AES_GCM_V1 : ParquetCipher.AES_GCM_CTR_V1);
        if ((variant & 4) != 0) {
            encryption.withPlaintextFooter().withAADPrefix("part 0".getBytes(UTF_8));
        }
        writeFile(
                new Fixture(SCHEMA)
                        .withRandomSettings(new Random(31L * variant))
                        .withRowLimits(400, 70)
                        .with(writer -> writer.withWriterVersion(
                                (variant & 8) == 0 ? WriterVersion.PARQUET_1_0 : WriterVersion.PARQUET_2_0)),
                encryption.build());
        new Fixture(SCHEMA).write(directory.resolve("plain.parquet"), ROWS);
        try (Connection connection = Sql.connect(directory, ALL_KEYS)) {
            for (String filter : List.of("true", "id IN (5, 333, 950)", "salary = 1400", "id % 211 = 0")) {
                assertThat(Sql.readRows(connection, "SELECT * FROM t WHERE " + filter))
                        .isNotEmpty()
                        .isEqualTo(Sql.readRows(connection, "SELECT * FROM plain WHERE " + filter));
            }
        }
    }

    @Test
    void prunesByEncryptedStatisticsPageIndexesAndBloomFilters() throws SQLException {
        writeFile(
                new Fixture(SCHEMA)
                        .withRowLimits(500, 100)
                        .with(writer -> writer.withDictionaryEncoding(false).withBloomFilterNDV("salary", 500)),
                createEncryption(COLUMN_KEYS).build());
        assertThat(readRows("EXPLAIN ANALYZE SELECT salary FROM t WHERE salary = 601", ALL_KEYS))
                .contains("  row groups: 0 read, 2 skipped (1 by statistics, 1 by bloom filter)");
        assertThat(readRows("EXPLAIN ANALYZE SELECT salary, name FROM t WHERE salary = 600", ALL_KEYS))
                .contains("  row groups: 1 read, 1 skipped (1 by statistics)", "  pages: 2 read, 18 skipped");
    }

    @ParameterizedTest
    @CsvSource({
        "AES_GCM_V1, PARQUET_1_0, UNCOMPRESSED",
        "AES_GCM_V1, PARQUET_2_0, SNAPPY",
        "AES_GCM_CTR_V1, PARQUET_1_0, ZSTD",
        "AES_GCM_CTR_V1, PARQUET_2_0, LZ4_RAW"
    })
    void readsPagesThatExceedTheBuffers(ParquetCipher algorithm, WriterVersion version, CompressionCodecName codec)
            throws SQLException, IOException {
        Random random = new Random(1);
        List<List<Object>> rows = LongStream.range(0, 40_000)
                .mapToObj(id -> row(id % 100 == 0 ? null : (Object) (double) random.nextInt(1000)))
                .toList();
        Path file = new Fixture("optional double x;")
                .with(writer -> writer.withEncryption(createEncryption(Map.of())
                                .withAlgorithm(algorithm)
                                .build())
                        .withWriterVersion(version)
                        .withCompressionCodec(codec)
                        .withPageWriteChecksumEnabled(algorithm == ParquetCipher.AES_GCM_CTR_V1)
                        .withPageRowCountLimit(rows.size())
                        .withDictionaryEncoding(false))
                .write(directory.resolve("t.parquet"), rows);
        long sum = rows.stream()
                .mapToLong(row -> row.getFirst() == null ? 0 : ((Double) row.getFirst()).longValue())
                .sum();
        // A page of 317 kB exceeds 1/32 of the limit.
        String sql = "SELECT sum(x)::BIGINT, count(x) FROM t";
        assertThat(readRows(sql, ALL_KEYS, "memoryLimit=6MB")).containsExactly(sum + " | 39600");
        flipBit(file, Files.size(file) / 2);
        Sql.assertFails(
                () -> readRows(sql, ALL_KEYS, "memoryLimit=6MB"),
                "XX001",
                "column x",
                algorithm == ParquetCipher.AES_GCM_V1 ? "fails authentication" : "checksum mismatch");
    }

    @Test
    void readsTheColumnsWhoseKeysItHas() throws SQLException {
        writeFile(createEncryption(COLUMN_KEYS));
        String keys = formatOption("kf", "kc2");
        assertThat(readRows("SELECT count(*), max(id), max(name) FROM t WHERE id > 3", keys))
                .containsExactly("996 | 999 | name 6");
        for (String sql : List.of(
                "SELECT * FROM t",
                "SELECT max(salary) FROM t",
                "SELECT count(salary) FROM t",
                "SELECT id FROM t WHERE salary IS NULL",
                "SELECT id FROM t WHERE salary = 4",
                "SELECT id FROM t ORDER BY salary LIMIT 1")) {
            Sql.assertFails(() -> readRows(sql, keys), "42501", "t.parquet", "column salary", "key 'kc1'");
        }
    }

    @Test
    void readsThePlaintextColumnsOfASignedFileWithoutKeys() throws SQLException, IOException {
        Path file = writeFile(createEncryption(COLUMN_KEYS).withPlaintextFooter());
        assertThat(readRows("SELECT sum(id) FROM t")).containsExactly("499500");
        assertThat(readRows("SELECT max(salary) FROM t", formatOption("kc1"))).containsExactly("1996");
        Sql.assertFails(() -> readRows("SELECT max(salary) FROM t"), "42501", "column salary", "encrypted");
        flipBit(file, Files.readString(file, ISO_8859_1).lastIndexOf("parquet-mr"));
        Sql.assertFails(() -> readRows("SELECT sum(id) FROM t", ALL_KEYS), "42501", "t.parquet", "signature");
    }

    @Test
    void reportsWrongKeysWithoutShowingThem() throws SQLException {
        writeFile(createEncryption(COLUMN_KEYS));
        String wrongKey = encodeKey("kc2");
        Sql.assertFails(() -> readRows(TOTALS), "42501", "t.parquet", "footer is encrypted with the key 'kf'");
        Sql.assertFails(() -> readRows(TOTALS, "encryptionKeys=kf:" + wrongKey), "42501", "t.parquet", "is wrong");
        String keys = formatOption("kf", "kc2") + ",kc1:" + wrongKey;
        assertThatThrownBy(() -> readRows(TOTALS, keys))
                .hasMessageContainingAll("t.parquet", "column salary", "key 'kc1'", "is wrong")
                .hasMessageNotContaining(wrongKey);
        for (String invalidEntry :
                List.of(wrongKey.substring(4), "k:" + wrongKey + "!", wrongKey + ":k", "kf:" + wrongKey)) {
            assertThatThrownBy(() -> readRows(TOTALS, formatOption("kf") + "," + invalidEntry))
                    .hasMessageContaining("Entry 2 of the option encryptionKeys")
                    .hasMessageNotContaining(wrongKey.substring(4));
        }
        try (Connection connection = Sql.connect(directory, ALL_KEYS)) {
            assertThat(connection.getMetaData().getURL()).isEqualTo("jdbc:parquet:" + directory);
            assertThat(Sql.readRows(connection, "SHOW ALL").toString()).doesNotContain(wrongKey);
        }
    }

    @ParameterizedTest
    @CsvSource({"10, header of data page 2", "300, encrypted data page 2"})
    void reportsAModifiedPage(int offsetInPage, String expectedModule) throws SQLException, IOException {
        Path file = writeFile(createEncryption(COLUMN_KEYS));
        String pageOffset = readRows(
                        "SELECT file_offset FROM parquet_page_index('t', 'salary') WHERE row_group_id = 1 AND page_id = 2",
                        ALL_KEYS)
                .getFirst();
        flipBit(file, Long.parseLong(pageOffset) + offsetInPage);
        Sql.assertFails(
                () -> readRows(TOTALS, ALL_KEYS), "XX001", "t.parquet", "column salary", "row group 1", expectedModule);
    }

    @Test
    void needsAnAadPrefixThatTheFileDoesNotStore() throws SQLException {
        writeFile(createEncryption(Map.of())
                .withAADPrefix("tester".getBytes(UTF_8))
                .withoutAADPrefixStorage());
        assertThat(readRows(TOTALS, ALL_KEYS, "aadPrefix=tester")).containsExactly(EXPECTED_TOTALS);
        Sql.assertFails(() -> readRows(TOTALS, ALL_KEYS), "42501", "Set the option aadPrefix");
        Sql.assertFails(() -> readRows(TOTALS, ALL_KEYS, "aadPrefix=other"), "42501", "key or aadPrefix is wrong");
    }

    @Test
    void triesEachKeyWithoutAnIdForAFileThatNamesNone() throws SQLException {
        ColumnPath salary = ColumnPath.get("salary");
        writeFile(FileEncryptionProperties.builder(KEYS.get("kf"))
                .withEncryptedColumns(Map.of(
                        salary,
                        ColumnEncryptionProperties.builder(salary)
                                .withKey(KEYS.get("kc1"))
                                .build())));
        assertThat(readRows(TOTALS, "encryptionKeys=" + encodeKey("kc1") + ",:" + encodeKey("kf")))
                .containsExactly(EXPECTED_TOTALS);
        Sql.assertFails(() -> readRows(TOTALS, ALL_KEYS), "42501", "a key without an id");
    }

    @Test
    void sharesNoDecryptedMetadataWithAConnectionThatLacksTheKey() throws SQLException, IOException {
        Path file = writeFile(createEncryption(COLUMN_KEYS));
        // A file that was just written bypasses the caches.
        Files.setLastModifiedTime(file, FileTime.fromMillis(1));
        List<String> queries = List.of(
                "SELECT count(*) FROM t", "DESCRIBE t", "FROM parquet_schema('t')", "SELECT max(salary) FROM t");
        for (String sql : queries) {
            assertThat(readRows(sql, ALL_KEYS)).isNotEmpty();
            Sql.assertFails(() -> readRows(sql), "42501", "key 'kf'");
            Sql.assertFails(() -> readRows(sql, "encryptionKeys=kf:" + encodeKey("kc1")), "42501", "key 'kf'");
        }
        assertThat(readRows("SELECT column_name FROM information_schema.columns", ALL_KEYS))
                .hasSize(4);
        assertThat(readRows("SELECT column_name FROM information_schema.columns"))
                .isEmpty();
        Sql.assertFails(() -> readRows("SELECT max(salary) FROM t", formatOption("kf")), "42501", "key 'kc1'");
    }

    @Test
    void requestsOnlyTheNeededKeysFromALookup() throws SQLException {
        Path file = writeFile(createEncryption(COLUMN_KEYS));
        List<String> requestedIds = Collections.synchronizedList(new ArrayList<>());
        ParquetDataSource dataSource = new ParquetDataSource("jdbc:parquet:" + directory + "?threads=1");
        dataSource.setKeyLookup(keyId -> {
            requestedIds.add(keyId);
            return KEYS.get(keyId);
        });
        try (Connection connection = dataSource.getConnection()) {
            assertThat(Sql.readRows(connection, "SELECT sum(salary) FROM t")).containsExactly("898200");
        }
        assertThat(requestedIds).containsExactly("kf", "kc1");

        KeyLookup lookup = KEYS::get;
        try (BatchStream batches = ParquetReader.open(file, Map.of("keyLookup", lookup))
                .select("salary")
                .read()) {
            assertThat(((LongVector) batches.next().column(0).flat()).values()).startsWith(0, 2, 4);
        }

        dataSource.setKeyLookup(_ -> {
            throw new IllegalStateException("the vault is sealed");
        });
        try (Connection connection = dataSource.getConnection()) {
            Sql.assertFails(() -> Sql.readRows(connection, TOTALS), "42501", "t.parquet", "'kf'", "vault is sealed");
        }
    }

    @Test
    void mergesNoFilesWhoseBinaryKeyMetadataDecodesToTheSameText() throws SQLException, IOException {
        List<byte[]> keys = List.of(KEYS.get("kf"), KEYS.get("kc1"));
        for (int i = 0; i < keys.size(); i++) {
            // Each of these bytes is invalid UTF-8.
            Path file = writeFile(FileEncryptionProperties.builder(keys.get(i))
                    .withFooterKeyMetadata(new byte[] {(byte) (0x80 + i)}));
            Files.move(file, Files.createDirectories(directory.resolve("parts")).resolve("part-" + i + ".parquet"));
        }
        ParquetDataSource dataSource = new ParquetDataSource("jdbc:parquet:" + directory + "?writable");
        dataSource.setKeyLookup(new KeyLookup() {
            @Override
            public byte[] findKey(String keyId) {
                return null;
            }

            @Override
            public byte[] findKeyByMetadata(byte[] keyMetadata) {
                return keys.get(keyMetadata[0] & 1);
            }
        });
        try (Connection connection = dataSource.getConnection()) {
            Sql.assertFails(
                    () -> connection.createStatement().execute("CALL parquet_merge('parts', 'x.parquet')"),
                    "22023",
                    "part-1.parquet is not encrypted like");
        }
    }

    private Path writeWrappedKeyFile(boolean isDoubleWrapped, boolean isInternal) throws IOException {
        Configuration configuration = TestKeys.createKmsConfiguration();
        configuration.set("parquet.encryption.footer.key", "kf");
        configuration.set("parquet.encryption.column.keys", "kc1: salary; kc2: name");
        configuration.setBoolean("parquet.encryption.double.wrapping", isDoubleWrapped);
        configuration.setBoolean("parquet.encryption.key.material.store.internally", isInternal);
        org.apache.hadoop.fs.Path path =
                new org.apache.hadoop.fs.Path(directory.resolve("t.parquet").toUri());
        return writeFile(
                new Fixture(SCHEMA),
                new PropertiesDrivenCryptoFactory().getFileEncryptionProperties(configuration, path, null));
    }

    @ParameterizedTest
    @CsvSource({"false, true", "true, true", "false, false", "true, false"})
    void unwrapsKeysWithMasterKeysOrAKms(boolean isDoubleWrapped, boolean isInternal) throws SQLException, IOException {
        writeWrappedKeyFile(isDoubleWrapped, isInternal);
        assertThat(readRows(TOTALS, ALL_KEYS)).containsExactly(EXPECTED_TOTALS);
        Sql.assertFails(() -> readRows(TOTALS, formatOption("kf", "kc2")), "42501", "column salary", "key 'kc1'");
        Sql.assertFails(
                () -> readRows(TOTALS, "encryptionKeys=kf:" + encodeKey("kc1")), "42501", "'kf' does not unwrap");

        Properties properties = new Properties();
        properties.put("keyLookup", new KeyLookup() {
            @Override
            public byte[] findKey(String keyId) {
                return null;
            }

            @Override
            public byte[] unwrapKey(String wrappedKey, String masterKeyId) {
                return new TestKeys.LocalKms().unwrapKey(wrappedKey, masterKeyId);
            }
        });
        try (Connection connection = DriverManager.getConnection("jdbc:parquet:" + directory, properties)) {
            assertThat(Sql.readRows(connection, TOTALS)).containsExactly(EXPECTED_TOTALS);
        }
    }

    @Test
    void unwrapsTheOtherLocalFormats() {
        KeyLookup lookup = KEYS::get;
        byte[] key = KEYS.get("kc2");
        String envelope = "{\"localWrappingVersion\":\"1.0\",\"encryptedKey\":\"" + lookup.wrapKey(key, "kf") + "\"}";
        assertThat(lookup.unwrapKey(envelope, "kf")).isEqualTo(key);
        String concatenation = Base64.getEncoder().encodeToString(Bytes.concat(KEYS.get("kf"), key));
        assertThat(lookup.unwrapKey(concatenation, "kf")).isEqualTo(key);
    }

    @Test
    void rejectsSeparatingAFileFromItsKeyMaterial() throws SQLException, IOException {
        writeWrappedKeyFile(true, false);
        try (Connection connection = Sql.connect(directory, ALL_KEYS, "writable")) {
            Sql.assertFails(
                    () -> connection.createStatement().execute("ALTER TABLE t RENAME TO u"), "42000", "does not move");
            Sql.assertFails(
                    () -> connection.createStatement().execute("DELETE FROM t WHERE id = 1"), "42000", "separate file");
        }
        Files.delete(directory.resolve("_KEY_MATERIAL_FOR_t.parquet.json"));
        Sql.assertFails(() -> readRows(TOTALS, formatOption("kf")), "42501", "_KEY_MATERIAL_FOR_t.parquet.json");
    }

    @Test
    void readsTheLayoutOfDuckDb() throws Exception {
        Path plainFile = Sql.writeParquet(
                directory.resolve("plain.parquet"),
                "SELECT i AS id, 'name ' || i % 7 AS name FROM range(5000) r(i)",
                "ROW_GROUP_SIZE 2048");
        Path file = Files.write(
                directory.resolve("t.parquet"),
                DuckDbEncryption.encryptFile(Files.readAllBytes(plainFile), KEYS.get("kf")));
        String select = "SELECT sum(id), max(name) FROM ";
        try (Connection duckDb = Sql.connectDuckDb()) {
            duckDb.createStatement()
                    .execute("PRAGMA add_parquet_key('k', '" + new String(KEYS.get("kf"), UTF_8) + "')");
            assertThat(Sql.readRows(
                            duckDb, select + "read_parquet('" + file + "', encryption_config = {footer_key: 'k'})"))
                    .containsExactly("12497500 | name 6");
        }
        assertThat(readRows(select + "t", "encryptionKeys=" + encodeKey("kf"))).containsExactly("12497500 | name 6");
    }

    /** Spill files are unlinked at once, so only the process's descriptors lead to them. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @EnabledOnOs(OS.LINUX)
    void encryptsSpillFilesIfTheConnectionHasKeys(boolean hasKeys, @TempDir Path spillDirectory) throws Exception {
        String query = "SELECT i, 'secret ' || i || repeat('x', 100) AS s FROM range(40000) r(i)";
        for (String sql : List.of(query + " ORDER BY s", query, "CREATE TEMP TABLE u AS " + query)) {
            try (Connection connection = Sql.connect(
                            directory, "memoryLimit=4MB", "spillDirectory=" + spillDirectory, hasKeys ? ALL_KEYS : "");
                    Statement statement = connection.createStatement(
                            sql.equals(query) ? ResultSet.TYPE_SCROLL_INSENSITIVE : ResultSet.TYPE_FORWARD_ONLY,
                            ResultSet.CONCUR_READ_ONLY)) {
                ResultSet rows = statement.execute(sql) ? statement.getResultSet() : statement.executeQuery("FROM u");
                assertThat(sql.equals(query) ? rows.last() : rows.next()).isTrue();
                String spilledBytes = readOpenFiles(spillDirectory.toRealPath());
                assertThat(spilledBytes.length()).as(sql).isGreaterThan(100_000);
                assertThat(spilledBytes.contains("secret")).as(sql).isEqualTo(!hasKeys);
                if (sql.equals(query)) {
                    rows.first();
                }
                int rowCount = 0;
                do {
                    rowCount += rows.getString(2).equals("secret " + rows.getLong(1) + "x".repeat(100)) ? 1 : 0;
                } while (rows.next());
                assertThat(rowCount).isEqualTo(40_000);
            }
        }
    }

    private static String readOpenFiles(Path parentDirectory) throws IOException {
        StringBuilder contents = new StringBuilder();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    if (Files.readSymbolicLink(descriptor).startsWith(parentDirectory)) {
                        contents.append(Files.readString(descriptor, ISO_8859_1));
                    }
                } catch (NoSuchFileException _) {
                    // Another thread has closed it.
                }
            }
        }
        return contents.toString();
    }

    @Test
    void inspectsEncryptedFiles() throws SQLException {
        writeFile(
                new Fixture(SCHEMA).withRowLimits(1000, 500).with(writer -> writer.withBloomFilterNDV("salary", 500)),
                createEncryption(COLUMN_KEYS).build());
        try (Connection connection = Sql.connect(directory, formatOption("kf", "kc1"))) {
            assertThat(Sql.readRows(connection, "SELECT num_values, stats_max FROM parquet_metadata('t')"))
                    .containsExactly("1000 | 999", "1000 | 1996", "NULL | NULL", "NULL | NULL");
            assertThat(Sql.readRows(connection, "SELECT num_values FROM parquet_pages('t', 'salary')"))
                    .containsExactly("500", "500");
            assertThat(Sql.readRows(connection, "SELECT stats_min FROM parquet_page_index('t', 'salary')"))
                    .containsExactly("0", "1000");
            assertThat(Sql.readRows(connection, "SELECT count(*) FROM parquet_bloom_filters('t')"))
                    .containsExactly("1");
            Sql.assertFails(() -> Sql.readRows(connection, "FROM parquet_dictionary('t', 'name')"), "42501", "'kc2'");
        }
        assertThat(readRows("SELECT count(*), max(value) FROM parquet_dictionary('t', 'name')", ALL_KEYS))
                .containsExactly("7 | name 6");
    }
}
