package io.parquetjdbc.writer.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.crypto.Aes;
import io.parquetjdbc.reader.crypto.FileKey;
import io.parquetjdbc.reader.crypto.ModuleCipher;
import io.parquetjdbc.reader.crypto.ModuleType;
import io.parquetjdbc.reader.format.ThriftFields.ColumnChunkField;
import io.parquetjdbc.reader.format.ThriftFields.ColumnMetadataField;
import io.parquetjdbc.reader.format.ThriftFields.CryptoField;
import io.parquetjdbc.reader.format.ThriftFields.FileMetadataField;
import io.parquetjdbc.reader.format.ThriftFields.KeyValueField;
import io.parquetjdbc.writer.encoding.GrowableByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Encrypts the metadata of one new file, and supplies the ciphers of its pages. Thread-safe. */
public final class FileEncryptor {
    private static final int FILE_ID_BYTES = 8;

    private final EncryptionSpec spec;
    private final List<List<String>> leafPaths;
    private final byte[] fileId = Aes.generateRandomBytes(FILE_ID_BYTES);
    private final byte[] fileAad;

    public FileEncryptor(EncryptionSpec spec, List<List<String>> leafPaths) {
        this.spec = spec;
        this.leafPaths = leafPaths;
        this.fileAad = ModuleCipher.buildFileAad(spec.aadPrefix(), fileId);
    }

    boolean encryptsFooter() {
        return !spec.hasPlaintextFooter();
    }

    /** Returns null for a column that stays in plaintext. */
    public @Nullable ModuleCipher findChunkCipher(int rowGroupOrdinal, int leafIndex) {
        String columnName = leafPaths.get(leafIndex).getFirst();
        if (spec.plaintextColumns().contains(columnName)) {
            return null;
        }
        FileKey key = spec.columnKeys().getOrDefault(columnName, spec.footerKey());
        return new ModuleCipher(key.key(), fileAad, spec.hasCtrPages(), rowGroupOrdinal, leafIndex);
    }

    /** Returns {@code encoded} with its indexes encrypted, and its metadata too unless the footer's encryption covers it. */
    ColumnChunkMetadata.Encoded encryptChunk(ColumnChunkMetadata.Encoded encoded, int rowGroupOrdinal, int leafIndex) {
        ModuleCipher cipher = findChunkCipher(rowGroupOrdinal, leafIndex);
        if (cipher == null) {
            return encoded;
        }
        FileKey columnKey = spec.columnKeys().get(leafPaths.get(leafIndex).getFirst());
        ThriftStruct chunk = ThriftStruct.parse(encoded.chunk())
                .set(ColumnChunkField.CRYPTO_METADATA, buildCryptoMetadata(columnKey, leafPaths.get(leafIndex)));
        if (columnKey != null || spec.hasPlaintextFooter()) {
            ThriftStruct metadata = chunk.getStruct(ColumnChunkField.METADATA);
            chunk.remove(ColumnChunkField.METADATA)
                    .set(
                            ColumnChunkField.ENCRYPTED_COLUMN_METADATA,
                            cipher.encrypt(ModuleType.COLUMN_METADATA, metadata.toBytes()));
            if (spec.hasPlaintextFooter()) {
                // Readers without support for encryption need the offsets and sizes.
                chunk.set(
                        ColumnChunkField.METADATA,
                        metadata.remove(ColumnMetadataField.STATISTICS, ColumnMetadataField.ENCODING_STATS));
            }
        }
        return new ColumnChunkMetadata.Encoded(
                chunk.toBytes(),
                encryptIndex(cipher, ModuleType.COLUMN_INDEX, encoded.columnIndex()),
                encryptIndex(cipher, ModuleType.OFFSET_INDEX, encoded.offsetIndex()));
    }

    private static byte[] encryptIndex(ModuleCipher cipher, ModuleType type, byte[] index) {
        return index.length == 0 ? index : cipher.encrypt(type, index);
    }

    private static ThriftStruct buildCryptoMetadata(@Nullable FileKey columnKey, List<String> path) {
        if (columnKey == null) {
            return ThriftStruct.ofUnion(CryptoField.ENCRYPTION_WITH_FOOTER_KEY);
        }
        ThriftStruct member = new ThriftStruct()
                .setBinaries(
                        CryptoField.PATH_IN_SCHEMA,
                        path.stream().map(name -> name.getBytes(UTF_8)).toList());
        return new ThriftStruct()
                .set(
                        CryptoField.ENCRYPTION_WITH_COLUMN_KEY,
                        setKeyMetadata(member, CryptoField.KEY_METADATA, columnKey));
    }

    private static ThriftStruct setKeyMetadata(ThriftStruct struct, int field, FileKey key) {
        return key.metadata().length == 0 ? struct : struct.set(field, key.metadata());
    }

    /** Writes {@code footer}, which it modifies, either encrypted or followed by its signature. */
    void writeFooter(ThriftStruct footer, boolean hasRowGroups, GrowableByteBuffer out) {
        updateColumnKeyEntries(footer, hasRowGroups);
        ModuleCipher cipher = new ModuleCipher(spec.footerKey().key(), fileAad, spec.hasCtrPages());
        if (spec.hasPlaintextFooter()) {
            footer.set(FileMetadataField.ENCRYPTION_ALGORITHM, buildAlgorithm());
            byte[] bytes = setKeyMetadata(footer, FileMetadataField.FOOTER_SIGNING_KEY_METADATA, spec.footerKey())
                    .toBytes();
            out.write(bytes);
            out.write(cipher.signFooter(bytes));
        } else {
            ThriftStruct cryptoMetadata = new ThriftStruct().set(CryptoField.ENCRYPTION_ALGORITHM, buildAlgorithm());
            setKeyMetadata(cryptoMetadata, CryptoField.KEY_METADATA, spec.footerKey())
                    .writeTo(out);
            out.write(cipher.encrypt(ModuleType.FOOTER, footer.toBytes()));
        }
    }

    /** See {@link EncryptionSpec#COLUMN_KEY_PREFIX}. Entries that were inherited from another file are removed. */
    private void updateColumnKeyEntries(ThriftStruct footer, boolean hasRowGroups) {
        List<ThriftStruct> entries = new ArrayList<>(footer.getStructs(FileMetadataField.KEY_VALUE_METADATA));
        entries.removeIf(entry -> entry.getString(KeyValueField.KEY).startsWith(EncryptionSpec.COLUMN_KEY_PREFIX));
        if (!hasRowGroups) {
            Map<String, String> valuesByColumn = new TreeMap<>();
            spec.plaintextColumns().forEach(name -> valuesByColumn.put(name, EncryptionSpec.PLAINTEXT_VALUE));
            spec.columnKeys()
                    .forEach((name, key) ->
                            valuesByColumn.put(name, Base64.getEncoder().encodeToString(key.metadata())));
            valuesByColumn.forEach((name, value) ->
                    entries.add(ThriftStruct.ofKeyValue(EncryptionSpec.COLUMN_KEY_PREFIX + name, value)));
        }
        footer.remove(FileMetadataField.KEY_VALUE_METADATA);
        if (!entries.isEmpty()) {
            footer.setStructs(FileMetadataField.KEY_VALUE_METADATA, entries);
        }
    }

    private ThriftStruct buildAlgorithm() {
        ThriftStruct member = new ThriftStruct().set(CryptoField.AAD_FILE_UNIQUE, fileId);
        if (spec.aadPrefix().length > 0) {
            member.set(CryptoField.SUPPLY_AAD_PREFIX, !spec.storesAadPrefix());
            if (spec.storesAadPrefix()) {
                member.set(CryptoField.AAD_PREFIX, spec.aadPrefix());
            }
        }
        return new ThriftStruct().set(spec.hasCtrPages() ? CryptoField.AES_GCM_CTR_V1 : CryptoField.AES_GCM_V1, member);
    }
}
