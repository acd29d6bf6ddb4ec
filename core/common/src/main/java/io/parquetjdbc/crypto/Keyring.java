package io.parquetjdbc.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a connection: those of {@code encryptionKeys}, then those of {@code keyLookup}. Thread-safe.
 *
 * <p>Metadata is cached separately for each keyring. Two are equal only if they list the same keys and have no lookup, since a
 * lookup may return different keys to each connection.
 */
public final class Keyring {
    private static final int MAX_CACHED_KEYS = 1024;

    /** The normalized entries of {@code encryptionKeys}, which are compared but never printed. */
    private final List<String> entries = new ArrayList<>();

    private final Map<String, byte[]> keysById = new HashMap<>();
    private final List<byte[]> unnamedKeys = new ArrayList<>();
    private final KeyLookup listedKeys = keysById::get;
    private final @Nullable KeyLookup lookup;
    private final @Nullable String aadPrefix;

    /** The results of {@code lookup}, each of which may have cost a request. A missing key is requested again. */
    private final Map<List<String>, byte[]> cachedKeys = new ConcurrentHashMap<>();

    private Keyring(@Nullable KeyLookup lookup, @Nullable String aadPrefix) {
        this.lookup = lookup;
        this.aadPrefix = aadPrefix;
    }

    /** Parses the connection options of the same names. No error contains any part of {@code encryptionKeys}. */
    public static Keyring of(@Nullable String encryptionKeys, @Nullable Object keyLookup, @Nullable String aadPrefix) {
        if (keyLookup != null && !(keyLookup instanceof KeyLookup)) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The option keyLookup must be an instance of " + KeyLookup.class.getName() + ", but is a "
                            + keyLookup.getClass().getName());
        }
        Keyring keyring = new Keyring((KeyLookup) keyLookup, aadPrefix);
        if (encryptionKeys != null) {
            for (String entry : encryptionKeys.split(",", -1)) {
                if (!entry.isBlank()) {
                    keyring.addEntry(entry);
                }
            }
        }
        return keyring;
    }

    /** An id may contain colons, as an ARN does. */
    private void addEntry(String entry) {
        int separatorIndex = entry.lastIndexOf(':');
        String keyId = entry.substring(0, Math.max(0, separatorIndex)).strip();
        String encodedKey = entry.substring(separatorIndex + 1).strip();
        byte[] key = LocalKeyWrapping.decodeBase64(encodedKey);
        entries.add(keyId + ":" + encodedKey);
        if (!Aes.isValidKey(key)) {
            throw createEntryError("must be id:key or key, where key is 16, 24 or 32 bytes in Base64");
        } else if (keyId.isEmpty()) {
            unnamedKeys.add(key);
        } else if (keysById.put(keyId, key) != null) {
            throw createEntryError("has the id of an earlier entry");
        }
    }

    private ParquetException createEntryError(String reason) {
        return new ParquetException(
                ErrorCode.INVALID_ARGUMENT, "Entry " + entries.size() + " of the option encryptionKeys " + reason);
    }

    /** Returns the AAD prefix for files that do not store theirs. */
    public byte @Nullable [] getAadPrefix() {
        return aadPrefix == null ? null : aadPrefix.getBytes(UTF_8);
    }

    /** Returns the keys that {@code keyMetadata} may denote: at most one, unless it is empty. */
    public List<byte[]> findKeys(byte[] keyMetadata) {
        if (keyMetadata.length == 0 && !unnamedKeys.isEmpty()) {
            return List.copyOf(unnamedKeys);
        }
        String keyId = new String(keyMetadata, UTF_8);
        byte[] key = keysById.get(keyId);
        if (key == null) {
            key = requestKey(
                    List.of(Base64.getEncoder().encodeToString(keyMetadata)),
                    keyId,
                    source -> source.findKeyByMetadata(keyMetadata.clone()));
        }
        return key == null ? List.of() : List.of(key);
    }

    /** See {@link KeyLookup#unwrapKey}. */
    public byte @Nullable [] unwrapKey(String wrappedKey, String masterKeyId) {
        byte[] key = listedKeys.unwrapKey(wrappedKey, masterKeyId);
        return key != null
                ? Aes.checkKey(key, masterKeyId)
                : requestKey(
                        List.of(masterKeyId, wrappedKey),
                        masterKeyId,
                        source -> source.unwrapKey(wrappedKey, masterKeyId));
    }

    /** See {@link KeyLookup#wrapKey}. */
    public @Nullable String wrapKey(byte[] key, String masterKeyId) {
        String wrappedKey = listedKeys.wrapKey(key, masterKeyId);
        return wrappedKey != null
                ? wrappedKey
                : callLookup(masterKeyId, source -> source.wrapKey(key.clone(), masterKeyId));
    }

    private byte @Nullable [] requestKey(
            List<String> cacheKey, String keyId, Function<KeyLookup, byte @Nullable []> request) {
        byte[] key = cachedKeys.get(cacheKey);
        if (key == null) {
            byte[] suppliedKey = callLookup(keyId, request);
            if (suppliedKey == null) {
                return null;
            } else if (cachedKeys.size() >= MAX_CACHED_KEYS) {
                cachedKeys.clear();
            }
            key = Aes.checkKey(suppliedKey.clone(), keyId);
            cachedKeys.put(cacheKey, key);
        }
        return key;
    }

    private <T> @Nullable T callLookup(String keyId, Function<KeyLookup, @Nullable T> request) {
        try {
            return lookup == null ? null : request.apply(lookup);
        } catch (ParquetException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new ParquetException(
                    ErrorCode.ACCESS_DENIED, "keyLookup failed for the key '" + keyId + "': " + e, e);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Keyring keyring
                        && lookup == null
                        && keyring.lookup == null
                        && entries.equals(keyring.entries)
                        && Objects.equals(aadPrefix, keyring.aadPrefix));
    }

    /** Does not depend on the keys, because {@code toString} prints it. */
    @Override
    public int hashCode() {
        return lookup == null ? keysById.keySet().hashCode() : System.identityHashCode(this);
    }
}
