package io.parquetjdbc.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Wraps keys with a key that this process holds, in the formats of the key tools of parquet-java and Arrow. */
public final class LocalKeyWrapping {
    /** The member that holds the Base64 text in the JSON envelope of their {@code LocalWrapKmsClient}. */
    private static final Pattern ENVELOPE_MEMBER = Pattern.compile("\"encryptedKey\"\\s*:\\s*\"([^\"]*)\"");

    private LocalKeyWrapping() {}

    static String wrapKey(byte[] key, byte[] masterKey, String masterKeyId) {
        byte[] wrappedKey = new byte[key.length + Aes.GCM_OVERHEAD_BYTES];
        Aes.encryptGcm(
                Aes.checkKey(masterKey, masterKeyId), masterKeyId.getBytes(UTF_8), key, 0, key.length, wrappedKey, 0);
        return Base64.getEncoder().encodeToString(wrappedKey);
    }

    static byte[] unwrapKey(String wrappedKey, byte[] masterKey, String masterKeyId) {
        Matcher envelope = ENVELOPE_MEMBER.matcher(wrappedKey);
        byte[] bytes = decodeBase64(envelope.find() ? envelope.group(1).replace("\\/", "/") : wrappedKey);
        byte[] key = tryDecryptKey(bytes, Aes.checkKey(masterKey, masterKeyId), masterKeyId.getBytes(UTF_8));
        if (key != null) {
            return key;
        }
        // The sample KmsClient of pyarrow stores the master key followed by the key.
        if (bytes.length > masterKey.length
                && MessageDigest.isEqual(masterKey, Arrays.copyOf(bytes, masterKey.length))) {
            return Arrays.copyOfRange(bytes, masterKey.length, bytes.length);
        }
        throw new ParquetException(
                ErrorCode.ACCESS_DENIED,
                "the master key '" + masterKeyId
                        + "' does not unwrap the file's key. It is the wrong key, or the key was"
                        + " wrapped by a KMS, which needs a keyLookup that implements unwrapKey");
    }

    /** Decrypts a nonce, ciphertext and tag. Returns null if they do not authenticate. */
    public static byte @Nullable [] tryDecryptKey(byte[] wrappedKey, byte[] wrappingKey, byte[] aad) {
        if (wrappedKey.length < Aes.GCM_OVERHEAD_BYTES) {
            return null;
        }
        byte[] key = new byte[wrappedKey.length - Aes.GCM_OVERHEAD_BYTES];
        return Aes.tryDecryptGcm(wrappingKey, aad, wrappedKey, 0, wrappedKey.length, key, 0) ? key : null;
    }

    /** Returns no bytes if {@code text} is not Base64, so that it fails as any other invalid wrapped key does. */
    public static byte[] decodeBase64(String text) {
        try {
            return Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            return new byte[0];
        }
    }
}
