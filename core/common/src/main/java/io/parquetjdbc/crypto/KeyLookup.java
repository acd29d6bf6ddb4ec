package io.parquetjdbc.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/**
 * Supplies the keys of encrypted Parquet files. Any thread may call it. A key is an AES key of 16, 24 or 32 bytes.
 *
 * <p>A program that holds its keys implements {@link #findKey}. One whose master keys stay in a key management service (KMS)
 * overrides {@link #unwrapKey} and {@link #wrapKey} too.
 */
@FunctionalInterface
public interface KeyLookup {
    /**
     * Returns the key or master key named {@code keyId}, or null if it is unknown or access is denied.
     *
     * @param keyId empty for a file that names no key
     */
    byte @Nullable [] findKey(String keyId);

    /** Like {@link #findKey}, for a file's key metadata as it is stored. Override it if the metadata is not UTF-8 text. */
    default byte @Nullable [] findKeyByMetadata(byte[] keyMetadata) {
        return findKey(new String(keyMetadata, UTF_8));
    }

    /**
     * Decrypts a key that a {@code KmsClient} of parquet-java or Arrow has wrapped. Returns null if the master key is unavailable.
     * The default reverses {@link #wrapKey}, with the master key from {@link #findKey}.
     */
    default byte @Nullable [] unwrapKey(String wrappedKey, String masterKeyId) {
        byte[] masterKey = findKey(masterKeyId);
        return masterKey == null ? null : LocalKeyWrapping.unwrapKey(wrappedKey, masterKey, masterKeyId);
    }

    /**
     * Encrypts {@code key} with a master key, and returns the text to store in a file, or null if the master key is unavailable.
     * The default is AES-GCM with {@code masterKeyId} as AAD, in Base64, with the master key from {@link #findKey}.
     */
    default @Nullable String wrapKey(byte[] key, String masterKeyId) {
        byte[] masterKey = findKey(masterKeyId);
        return masterKey == null ? null : LocalKeyWrapping.wrapKey(key, masterKey, masterKeyId);
    }
}
