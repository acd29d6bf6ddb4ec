package io.parquetjdbc.tests.fuzz;

import static io.parquetjdbc.fixture.Fixture.row;
import static io.parquetjdbc.tests.TestKeys.createEncryption;

import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.tests.DuckDbEncryption;
import io.parquetjdbc.tests.TestKeys;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.crypto.FileEncryptionProperties;
import org.apache.parquet.crypto.ParquetCipher;

/**
 * Fuzzes encrypted files. Most mutations fail authentication, so some seeds have what lets them through: CTR pages, the plaintext
 * levels of V2 pages, and a plaintext footer whose key the connection lacks.
 */
final class EncryptedFileTarget implements Target {
    private static final Map<String, String> COLUMN_KEYS = Map.of("id", "kc1", "c", "kc2");

    private final Path directory;
    private final FileTarget fileTarget;

    EncryptedFileTarget(Path directory) throws IOException {
        this.directory = directory;
        List<String> statements = new ArrayList<>(FileTarget.QUERIES);
        statements.add("SELECT * FROM parquet_pages('corrupt.parquet')");
        this.fileTarget = new FileTarget(
                directory, statements, TestKeys.formatOption("kf", "kc1", "kc2") + "," + TestKeys.encodeKey("kf"));
    }

    @Override
    public List<byte[]> seeds() throws IOException, GeneralSecurityException {
        List<byte[]> seeds = new ArrayList<>();
        for (WriterVersion version : WriterVersion.values()) {
            seeds.add(writeSeed(version, createEncryption(Map.of()).build()));
            seeds.add(writeSeed(
                    version,
                    createEncryption(COLUMN_KEYS)
                            .withAlgorithm(ParquetCipher.AES_GCM_CTR_V1)
                            .build()));
        }
        seeds.add(writeSeed(
                WriterVersion.PARQUET_1_0,
                createEncryption(COLUMN_KEYS).withPlaintextFooter().build()));
        seeds.add(writeSeed(
                WriterVersion.PARQUET_2_0,
                FileEncryptionProperties.builder(TestKeys.KEYS.get("kf"))
                        .withFooterKeyID("absent")
                        .withPlaintextFooter()
                        .withEncryptedColumns(
                                createEncryption(COLUMN_KEYS).build().getEncryptedColumns())
                        .build()));
        seeds.add(DuckDbEncryption.encryptFile(writeSeed(WriterVersion.PARQUET_1_0, null), TestKeys.KEYS.get("kf")));
        return seeds;
    }

    private byte[] writeSeed(WriterVersion version, FileEncryptionProperties encryption) throws IOException {
        Fixture fixture = new Fixture("required int64 id; optional binary c (STRING);")
                .with(writer -> writer.withEncryption(encryption)
                        .withWriterVersion(version)
                        .withBloomFilterNDV("id", 20));
        return SeedFiles.writeSeed(directory, fixture, id -> row(id, id % 4 == 0 ? null : "value " + id % 3));
    }

    @Override
    public boolean accepts(byte[] input) throws IOException, SQLException {
        return fileTarget.accepts(input);
    }
}
