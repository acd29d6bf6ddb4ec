package io.parquetjdbc.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.crypto.ColumnEncryptionProperties;
import org.apache.parquet.crypto.FileDecryptionProperties;
import org.apache.parquet.crypto.FileEncryptionProperties;
import org.apache.parquet.crypto.keytools.KeyToolkit;
import org.apache.parquet.crypto.keytools.KmsClient;
import org.apache.parquet.crypto.keytools.PropertiesDrivenCryptoFactory;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.hadoop.metadata.ColumnPath;

/** Encryption keys, in the forms that the driver and parquet-java take. */
public final class TestKeys {
    public static final Map<String, byte[]> KEYS = Map.of(
            "kf", "footer key: 16 B".getBytes(UTF_8),
            "kc1", "column key one, 24 bytes".getBytes(UTF_8),
            "kc2", "column key two, of 32 bytes each".getBytes(UTF_8));

    private TestKeys() {}

    /** A KMS that wraps keys as the in-memory one of parquet-java's documentation does. */
    public static final class LocalKms implements KmsClient {
        @Override
        public void initialize(Configuration configuration, String instanceId, String url, String accessToken) {}

        @Override
        public String wrapKey(byte[] key, String masterKeyId) {
            return KeyToolkit.encryptKeyLocally(key, KEYS.get(masterKeyId), masterKeyId.getBytes(UTF_8));
        }

        @Override
        public byte[] unwrapKey(String wrappedKey, String masterKeyId) {
            return KeyToolkit.decryptKeyLocally(wrappedKey, KEYS.get(masterKeyId), masterKeyId.getBytes(UTF_8));
        }
    }

    public static String encodeKey(String keyId) {
        return Base64.getEncoder().encodeToString(KEYS.get(keyId));
    }

    /** Returns the URL option with the keys {@code keyIds}. */
    public static String formatOption(String... keyIds) {
        return Stream.of(keyIds)
                .map(keyId -> keyId + ":" + encodeKey(keyId))
                .collect(Collectors.joining(",", "encryptionKeys=", ""));
    }

    /** Returns properties with the footer key {@code kf}. Unless {@code keyIdsByColumn} is empty, other columns are plaintext. */
    public static FileEncryptionProperties.Builder createEncryption(Map<String, String> keyIdsByColumn) {
        FileEncryptionProperties.Builder builder =
                FileEncryptionProperties.builder(KEYS.get("kf")).withFooterKeyID("kf");
        return keyIdsByColumn.isEmpty()
                ? builder
                : builder.withEncryptedColumns(keyIdsByColumn.entrySet().stream()
                        .collect(Collectors.toMap(
                                entry -> ColumnPath.fromDotString(entry.getKey()),
                                entry -> ColumnEncryptionProperties.builder(ColumnPath.fromDotString(entry.getKey()))
                                        .withKey(KEYS.get(entry.getValue()))
                                        .withKeyID(entry.getValue())
                                        .build())));
    }

    /** Returns the configuration with which Spark wraps keys. */
    public static Configuration createKmsConfiguration() {
        Configuration configuration = new Configuration(false);
        configuration.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
        configuration.setBoolean("fs.file.impl.disable.cache", true);
        configuration.set("parquet.crypto.factory.class", PropertiesDrivenCryptoFactory.class.getName());
        configuration.set(KeyToolkit.KMS_CLIENT_CLASS_PROPERTY_NAME, LocalKms.class.getName());
        return configuration;
    }

    static FileDecryptionProperties.Builder createDecryption() {
        return FileDecryptionProperties.builder().withKeyRetriever(metadata -> KEYS.get(new String(metadata, UTF_8)));
    }

    /** Returns the rows that parquet-java reads, with checksums verified, in its text form. */
    static List<String> readWithParquetJava(
            Path file, FileDecryptionProperties decryption, FilterCompat.Filter filter) {
        try (ParquetReader<Group> reader = ParquetReader.builder(
                        new GroupReadSupport(), new org.apache.hadoop.fs.Path(file.toUri()))
                .withConf(createPlainConfiguration())
                .withDecryption(decryption)
                .withFilter(filter)
                .usePageChecksumVerification()
                .build()) {
            List<String> rows = new ArrayList<>();
            for (Group row = reader.read(); row != null; row = reader.read()) {
                rows.add(row.toString().strip().replaceAll("\\s+", " "));
            }
            return rows;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Configuration createPlainConfiguration() {
        Configuration configuration = createKmsConfiguration();
        configuration.unset("parquet.crypto.factory.class");
        return configuration;
    }
}
