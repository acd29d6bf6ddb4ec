package io.parquetjdbc.reader.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/**
 * A key that encrypts modules, with the key metadata by which a file refers to it.
 *
 * @param keyId the id of the key or, if it is wrapped, of its master key
 * @param isExternal whether {@code metadata} refers to a file of key material, and so is valid only for this file
 */
@SuppressWarnings("ArrayRecordComponent")
public record FileKey(byte[] key, byte[] metadata, String keyId, boolean isExternal) {
    private static final int MAX_DISPLAYED_ID_LENGTH = 200;

    /** Returns the description of a key for error messages. {@code keyId} comes from a file, so it may be long or binary. */
    public static String describeKey(String keyId) {
        String displayedId = keyId.substring(0, Math.min(keyId.length(), MAX_DISPLAYED_ID_LENGTH));
        return keyId.isEmpty() ? "a key without an id" : "the key '" + displayedId.replaceAll("\\p{Cc}", "?") + "'";
    }

    /**
     * Returns whether the same readers can obtain both keys. Wrapped keys need only the same master key. Other keys are compared too,
     * since empty or binary key metadata can give different keys the same {@code keyId}.
     */
    public boolean hasSameReaders(FileKey other) {
        return keyId.equals(other.keyId) && (Arrays.equals(key, other.key) || isWrapped() || other.isWrapped());
    }

    private boolean isWrapped() {
        return KeyMaterial.tryParse(new String(metadata, UTF_8)) != null;
    }

    @Override
    public String toString() {
        return describeKey(keyId);
    }
}
