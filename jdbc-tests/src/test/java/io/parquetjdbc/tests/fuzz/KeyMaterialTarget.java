package io.parquetjdbc.tests.fuzz;

import static io.parquetjdbc.fixture.Fixture.row;

import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.tests.TestKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.crypto.FileEncryptionProperties;
import org.apache.parquet.crypto.keytools.PropertiesDrivenCryptoFactory;

/** Fuzzes the JSON file that holds the wrapped keys of an encrypted file. */
final class KeyMaterialTarget implements Target {
    private final FileTarget fileTarget;
    private final Path materialFile;
    private final byte[] dataFile;
    private final byte[] seed;

    KeyMaterialTarget(Path directory) throws IOException {
        fileTarget = new FileTarget(directory, FileTarget.QUERIES.subList(0, 1), TestKeys.formatOption("kf", "kc1"));
        Configuration configuration = TestKeys.createKmsConfiguration();
        configuration.set("parquet.encryption.footer.key", "kf");
        configuration.set("parquet.encryption.column.keys", "kc1: id");
        configuration.setBoolean("parquet.encryption.key.material.store.internally", false);
        materialFile = directory.resolve("_KEY_MATERIAL_FOR_corrupt.parquet.json");
        Files.deleteIfExists(materialFile);
        FileEncryptionProperties encryption = new PropertiesDrivenCryptoFactory()
                .getFileEncryptionProperties(
                        configuration,
                        new org.apache.hadoop.fs.Path(directory
                                .resolve("corrupt.parquet")
                                .toAbsolutePath()
                                .toUri()),
                        null);
        dataFile = SeedFiles.writeSeed(
                directory,
                new Fixture("required int64 id;").with(writer -> writer.withEncryption(encryption)),
                id -> row(id));
        seed = Files.readAllBytes(materialFile);
    }

    @Override
    public List<byte[]> seeds() {
        return List.of(seed);
    }

    @Override
    public boolean accepts(byte[] input) throws IOException, SQLException {
        Files.write(materialFile, input);
        return fileTarget.accepts(dataFile);
    }
}
