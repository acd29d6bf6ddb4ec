package io.parquetjdbc.reader.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.crypto.Keyring;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.metadata.JsonValue;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Resolves the key metadata of one file to the keys of a connection. A key is requested when it is first needed. Thread-safe. */
public final class KeyResolver {
    /** These surround the name of a data file in the name of its file of key material. */
    public static final String MATERIAL_FILE_PREFIX = "_KEY_MATERIAL_FOR_";

    public static final String MATERIAL_FILE_SUFFIX = ".json";

    private static final int MAX_MATERIAL_FILE_BYTES = 8 << 20;

    /** A failure is reused for this long, so that a scan of many row groups sends a KMS one request, but a later query retries. */
    private static final Duration RETRY_DELAY = Duration.ofSeconds(1);

    private final @Nullable Keyring keyring;
    private final String materialFileName;

    /** The members of the file of key material, or null if there is none. */
    private final @Nullable Map<String, JsonValue> externalMaterial;

    private final long externalMaterialBytes;
    private final Map<ByteBuffer, Resolution> resolutions = new ConcurrentHashMap<>();

    /** @param failure why {@code keys} is empty, unless the connection simply lacks the key */
    private record Resolution(
            List<FileKey> keys, String keyId, @Nullable ParquetException failure, long timeNanos) {}

    /** Reads the file of key material if {@code footerKeyMetadata} refers to one. Writers store all keys of a file in one way. */
    public KeyResolver(StoredFile file, byte[] footerKeyMetadata, QueryContext context) {
        this.keyring = context.getKeyring();
        this.materialFileName = MATERIAL_FILE_PREFIX + file.name() + MATERIAL_FILE_SUFFIX;
        StoredFile materialFile = keyring != null && refersToMaterialFile(footerKeyMetadata)
                ? file.findSibling(materialFileName, context)
                : null;
        if (materialFile != null && materialFile.size() > MAX_MATERIAL_FILE_BYTES) {
            throw new ParquetException(
                    ErrorCode.LIMIT_EXCEEDED,
                    materialFileName + " has " + materialFile.size() + " bytes, and the limit is "
                            + MAX_MATERIAL_FILE_BYTES);
        }
        this.externalMaterialBytes = materialFile == null ? 0 : materialFile.size();
        this.externalMaterial = materialFile == null
                ? null
                : new JsonValue(new String(materialFile.readAll(context), UTF_8)).parseMembers();
    }

    private static boolean refersToMaterialFile(byte[] keyMetadata) {
        KeyMaterial material = KeyMaterial.tryParse(new String(keyMetadata, UTF_8));
        return material != null && material.findReference() != null;
    }

    public long estimateRetainedBytes() {
        return 2 * externalMaterialBytes;
    }

    /** Returns whether the connection has a key for {@code keyMetadata}. Throws if the lookup or the unwrapping fails. */
    public boolean hasKey(byte[] keyMetadata) {
        Resolution resolution = getResolution(keyMetadata);
        ParquetException failure = resolution.failure();
        if (failure != null) {
            throw new ParquetException(failure.code(), String.valueOf(failure.getMessage()), failure);
        }
        return !resolution.keys().isEmpty();
    }

    /**
     * Returns the candidates for {@code keyMetadata}: one, unless it is empty. Throws if there is none.
     *
     * @param subject what the key encrypts, for the message
     */
    public List<FileKey> getKeys(byte[] keyMetadata, String subject) {
        if (!hasKey(keyMetadata)) {
            throw new ParquetException(
                    ErrorCode.ACCESS_DENIED,
                    subject + " is encrypted with "
                            + FileKey.describeKey(getResolution(keyMetadata).keyId())
                            + ", which neither encryptionKeys nor keyLookup supplies");
        }
        return getResolution(keyMetadata).keys();
    }

    private Resolution getResolution(byte[] keyMetadata) {
        Resolution resolution = resolutions.get(ByteBuffer.wrap(keyMetadata));
        if (resolution == null
                || (resolution.keys().isEmpty()
                        && System.nanoTime() - resolution.timeNanos() > RETRY_DELAY.toNanos())) {
            try {
                resolution = resolveKeys(keyMetadata);
            } catch (ParquetException e) {
                resolution = new Resolution(List.of(), "", e, System.nanoTime());
            }
            resolutions.put(ByteBuffer.wrap(keyMetadata), resolution);
        }
        return resolution;
    }

    private Resolution resolveKeys(byte[] keyMetadata) {
        String text = new String(keyMetadata, UTF_8);
        KeyMaterial material = KeyMaterial.tryParse(text);
        if (material == null) {
            return createResolution(
                    keyring == null ? List.of() : keyring.findKeys(keyMetadata), keyMetadata, text, false);
        }
        String reference = material.findReference();
        if (keyring == null) {
            return createResolution(
                    List.of(), keyMetadata, reference == null ? material.getMasterKeyId() : reference, false);
        } else if (reference != null) {
            material = getExternalMaterial(reference);
        }
        byte[] key = material.unwrapKey(keyring);
        return createResolution(
                key == null ? List.of() : List.of(key), keyMetadata, material.getMasterKeyId(), reference != null);
    }

    private static Resolution createResolution(
            List<byte[]> keys, byte[] keyMetadata, String keyId, boolean isExternal) {
        return new Resolution(
                keys.stream()
                        .map(key -> new FileKey(key, keyMetadata, keyId, isExternal))
                        .toList(),
                keyId,
                null,
                System.nanoTime());
    }

    private KeyMaterial getExternalMaterial(String reference) {
        if (externalMaterial == null) {
            throw new ParquetException(
                    ErrorCode.ACCESS_DENIED,
                    "it is encrypted with keys that are stored in " + materialFileName
                            + ", which was not found in its directory");
        }
        KeyMaterial material = KeyMaterial.tryParse(
                externalMaterial.getOrDefault(reference, JsonValue.NULL).parseString());
        if (material == null) {
            throw ParquetException.corrupt(
                    materialFileName + " has no key material for " + FileKey.describeKey(reference));
        }
        return material;
    }
}
