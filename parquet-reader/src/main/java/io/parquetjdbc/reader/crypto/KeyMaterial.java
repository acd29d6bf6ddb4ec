package io.parquetjdbc.reader.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.crypto.Aes;
import io.parquetjdbc.crypto.Keyring;
import io.parquetjdbc.crypto.LocalKeyWrapping;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.metadata.JsonValue;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The JSON key material, type PKMT1, of the key tools of parquet-java and Arrow. A master key wraps the data key (DEK) or, with
 * double wrapping, a key-encryption key (KEK) that wraps the DEK. The KMS address in it is never used.
 */
public final class KeyMaterial {
    private static final String TYPE_MEMBER = "keyMaterialType";
    private static final String TYPE = "PKMT1";
    private static final JsonValue TRUE = new JsonValue("true");
    private static final JsonValue FALSE = new JsonValue("false");

    private final Map<String, JsonValue> members;

    private KeyMaterial(Map<String, JsonValue> members) {
        this.members = members;
    }

    /** Returns null if {@code text} is not key material, as when it is the id of a key. */
    static @Nullable KeyMaterial tryParse(String text) {
        if (!text.contains(TYPE_MEMBER)) {
            return null;
        }
        Map<String, JsonValue> members = new JsonValue(text).parseMembers();
        if (!members.containsKey(TYPE_MEMBER)) {
            return null;
        } else if (!members.get(TYPE_MEMBER).parseString().equals(TYPE)) {
            throw ParquetException.unsupported("the " + TYPE_MEMBER + " of its key material is not " + TYPE);
        }
        return new KeyMaterial(members);
    }

    /** Returns the key metadata of a singly wrapped key. */
    public static byte[] formatMetadata(String wrappedKey, String masterKeyId, boolean isFooterKey) {
        Map<String, JsonValue> members = new LinkedHashMap<>();
        members.put(TYPE_MEMBER, JsonValue.ofString(TYPE));
        members.put("internalStorage", TRUE);
        members.put("isFooterKey", isFooterKey ? TRUE : FALSE);
        if (isFooterKey) {
            members.put("kmsInstanceID", JsonValue.ofString("DEFAULT"));
            members.put("kmsInstanceURL", JsonValue.ofString("DEFAULT"));
        }
        members.put("masterKeyID", JsonValue.ofString(masterKeyId));
        members.put("wrappedDEK", JsonValue.ofString(wrappedKey));
        members.put("doubleWrapping", FALSE);
        return JsonValue.ofObject(members).text().getBytes(UTF_8);
    }

    /** Returns the name under which a separate file holds the material, or null if this is the material itself. */
    @Nullable
    String findReference() {
        return FALSE.equals(members.get("internalStorage")) ? getString("keyReference") : null;
    }

    String getMasterKeyId() {
        return getString("masterKeyID");
    }

    /** Returns the data key, or null if {@code keyring} lacks the master key. */
    byte @Nullable [] unwrapKey(Keyring keyring) {
        if (!TRUE.equals(members.get("doubleWrapping"))) {
            return keyring.unwrapKey(getString("wrappedDEK"), getMasterKeyId());
        }
        byte[] wrappingKey = keyring.unwrapKey(getString("wrappedKEK"), getMasterKeyId());
        if (wrappingKey == null) {
            return null;
        }
        byte[] key = LocalKeyWrapping.tryDecryptKey(
                LocalKeyWrapping.decodeBase64(getString("wrappedDEK")),
                wrappingKey,
                LocalKeyWrapping.decodeBase64(getString("keyEncryptionKeyID")));
        if (key == null || !Aes.isValidKey(key)) {
            throw ParquetException.corrupt("the wrappedDEK for " + FileKey.describeKey(getMasterKeyId())
                    + " fails authentication, so the key material was modified or the KMS returned a wrong key");
        }
        return key;
    }

    private String getString(String name) {
        String value = members.getOrDefault(name, JsonValue.NULL).parseString();
        if (value.isEmpty()) {
            throw ParquetException.corrupt("its key material has no " + name);
        }
        return value;
    }
}
