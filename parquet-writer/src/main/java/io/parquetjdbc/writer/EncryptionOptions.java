package io.parquetjdbc.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.crypto.Aes;
import io.parquetjdbc.crypto.KeyLookup;
import io.parquetjdbc.crypto.Keyring;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.crypto.FileKey;
import io.parquetjdbc.reader.crypto.KeyMaterial;
import io.parquetjdbc.writer.format.EncryptionSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Immutable options for encrypting a file, which name keys by their ids. The footer key encrypts the footer, and every column that
 * has no key of its own and is not listed as plaintext. Each {@code with} method returns a modified copy.
 */
public final class EncryptionOptions {
    private static final int DATA_KEY_BYTES = 32;

    private final String footerKeyId;
    private Map<String, String> columnKeyIds = Map.of();
    private Set<String> plaintextColumns = Set.of();
    private boolean hasPlaintextFooter;
    private boolean hasCtrPages;
    private boolean wrapsKeys;
    private String aadPrefix = "";
    private boolean storesAadPrefix = true;

    private EncryptionOptions(String footerKeyId) {
        this.footerKeyId = footerKeyId;
    }

    /** An empty {@code keyId} selects a key without an id, and the file then names none. */
    public static EncryptionOptions ofFooterKey(String keyId) {
        return new EncryptionOptions(keyId);
    }

    private EncryptionOptions copyWith(Consumer<EncryptionOptions> mutator) {
        EncryptionOptions copy = new EncryptionOptions(footerKeyId);
        copy.columnKeyIds = columnKeyIds;
        copy.plaintextColumns = plaintextColumns;
        copy.hasPlaintextFooter = hasPlaintextFooter;
        copy.hasCtrPages = hasCtrPages;
        copy.wrapsKeys = wrapsKeys;
        copy.aadPrefix = aadPrefix;
        copy.storesAadPrefix = storesAadPrefix;
        mutator.accept(copy);
        for (String column : copy.plaintextColumns) {
            if (copy.columnKeyIds.containsKey(column)) {
                throw new ParquetException(
                        ErrorCode.INVALID_ARGUMENT, "Column " + column + " has a key, and is also listed as plaintext");
            }
        }
        return copy;
    }

    /** Sets the keys of top-level columns. A key applies to all leaves of its column. */
    public EncryptionOptions withColumnKeys(Map<String, String> keyIdsByColumn) {
        return copyWith(copy -> copy.columnKeyIds = Map.copyOf(keyIdsByColumn));
    }

    public EncryptionOptions withPlaintextColumns(Set<String> columnNames) {
        return copyWith(copy -> copy.plaintextColumns = Set.copyOf(columnNames));
    }

    /** Sets whether the footer is only signed, so that readers without keys can read the schema and the plaintext columns. */
    public EncryptionOptions withPlaintextFooter(boolean isPlaintext) {
        return copyWith(copy -> copy.hasPlaintextFooter = isPlaintext);
    }

    /** Selects AES_GCM_CTR_V1, which does not authenticate pages, instead of AES_GCM_V1. */
    public EncryptionOptions withCtrPages(boolean usesCtr) {
        return copyWith(copy -> copy.hasCtrPages = usesCtr);
    }

    /**
     * Sets whether the ids name master keys, which wrap random data keys through {@link KeyLookup#wrapKey}. Spark and pyarrow's
     * {@code CryptoFactory} read only such files.
     */
    public EncryptionOptions withKeyWrapping(boolean isWrapped) {
        return copyWith(copy -> copy.wrapsKeys = isWrapped);
    }

    /** Binds the file to {@code prefix}. Unless {@code isStored}, readers must supply it. */
    public EncryptionOptions withAadPrefix(String prefix, boolean isStored) {
        return copyWith(copy -> {
            copy.aadPrefix = prefix;
            copy.storesAadPrefix = isStored;
        });
    }

    /** Looks up the keys in {@code keyring}, which is null for a connection without keys. Throws if one is missing. */
    EncryptionSpec resolveKeys(@Nullable Keyring keyring) {
        FileKey footerKey = resolveKey(footerKeyId, true, keyring);
        Map<String, FileKey> keysById = new HashMap<>();
        Map<String, FileKey> columnKeys = new HashMap<>();
        columnKeyIds.forEach((column, keyId) ->
                columnKeys.put(column, keysById.computeIfAbsent(keyId, _ -> resolveKey(keyId, false, keyring))));
        return new EncryptionSpec(
                footerKey,
                columnKeys,
                plaintextColumns,
                hasPlaintextFooter,
                hasCtrPages,
                aadPrefix.getBytes(UTF_8),
                storesAadPrefix);
    }

    private FileKey resolveKey(String keyId, boolean isFooterKey, @Nullable Keyring keyring) {
        if (keyring != null && wrapsKeys) {
            byte[] dataKey = Aes.generateRandomBytes(DATA_KEY_BYTES);
            String wrappedKey = keyId.isEmpty() ? null : keyring.wrapKey(dataKey, keyId);
            if (wrappedKey != null) {
                return new FileKey(dataKey, KeyMaterial.formatMetadata(wrappedKey, keyId, isFooterKey), keyId, false);
            }
        } else if (keyring != null) {
            List<byte[]> keys = keyring.findKeys(keyId.getBytes(UTF_8));
            if (keys.size() > 1) {
                throw new ParquetException(
                        ErrorCode.INVALID_ARGUMENT,
                        "encryptionKeys has " + keys.size() + " keys without an id, so an empty key id is ambiguous");
            } else if (keys.size() == 1) {
                return new FileKey(keys.getFirst(), keyId.getBytes(UTF_8), keyId, false);
            }
        }
        throw new ParquetException(
                ErrorCode.ACCESS_DENIED,
                "Cannot encrypt with " + FileKey.describeKey(keyId)
                        + ", which neither encryptionKeys nor keyLookup supplies");
    }
}
