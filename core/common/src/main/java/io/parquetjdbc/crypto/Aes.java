package io.parquetjdbc.crypto;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** AES in the modes GCM and CTR. A GCM message is a nonce, the ciphertext and a tag. Thread-safe. */
public final class Aes {
    public static final int NONCE_BYTES = 12;
    public static final int TAG_BYTES = 16;
    public static final int GCM_OVERHEAD_BYTES = NONCE_BYTES + TAG_BYTES;

    private static final int BLOCK_BYTES = 16;

    /** Below this total, the warm-up would take longer than it saves. */
    private static final long WARM_UP_THRESHOLD_BYTES = 256 << 10;

    private static final int WARM_UP_CALL_COUNT = 20_000;
    private static final int WARM_UP_LARGE_INPUT_INTERVAL = 1000;
    private static final int WARM_UP_LARGE_INPUT_BYTES = 16 << 10;

    private static final SecureRandom RANDOM = new SecureRandom();
    private static final AtomicLong PROCESSED_BYTES = new AtomicLong();

    private Aes() {}

    public static boolean isValidKey(byte[] key) {
        return key.length == 16 || key.length == 24 || key.length == 32;
    }

    /** Returns {@code key}, or throws if its length is invalid. */
    public static byte[] checkKey(byte[] key, String keyId) {
        if (!isValidKey(key)) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "the key '" + keyId + "' has " + key.length + " bytes, but an AES key has 16, 24 or 32");
        }
        return key;
    }

    public static byte[] generateRandomBytes(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    /** Writes a message of {@code length} plus {@link #GCM_OVERHEAD_BYTES} bytes, with a random nonce. */
    public static void encryptGcm(
            byte[] key, byte[] aad, byte[] input, int offset, int length, byte[] output, int outputOffset) {
        byte[] nonce = generateRandomBytes(NONCE_BYTES);
        System.arraycopy(nonce, 0, output, outputOffset, NONCE_BYTES);
        recordBytes(length);
        try {
            createGcmCipher(Cipher.ENCRYPT_MODE, key, aad, nonce, 0)
                    .doFinal(input, offset, length, output, outputOffset + NONCE_BYTES);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * Decrypts a message of {@code length} bytes, which is at least {@link #GCM_OVERHEAD_BYTES}. Returns false if it does not
     * authenticate. {@code output} should not be {@code input}, because the JDK would then allocate a copy.
     */
    public static boolean tryDecryptGcm(
            byte[] key, byte[] aad, byte[] input, int offset, int length, byte[] output, int outputOffset) {
        recordBytes(length);
        try {
            createGcmCipher(Cipher.DECRYPT_MODE, key, aad, input, offset)
                    .doFinal(input, offset + NONCE_BYTES, length - NONCE_BYTES, output, outputOffset);
            return true;
        } catch (AEADBadTagException e) {
            return false;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * Encrypts or decrypts part of a CTR stream.
     *
     * @param firstCounter the counter of the stream's first block
     * @param streamOffset the position in the stream of the byte at {@code offset}
     */
    public static void applyCtr(
            byte[] key,
            byte[] nonce,
            int firstCounter,
            long streamOffset,
            byte[] input,
            int offset,
            int length,
            byte[] output,
            int outputOffset) {
        // The counter carries into the nonce, which only a stream of more than 64 GB reaches.
        long blockIndex = firstCounter + streamOffset / BLOCK_BYTES;
        ByteBuffer counterBlock = ByteBuffer.allocate(BLOCK_BYTES).put(nonce, 0, NONCE_BYTES);
        counterBlock.putLong(Long.BYTES, counterBlock.getLong(Long.BYTES) + blockIndex);
        recordBytes(length);
        Cipher cipher = createCtrCipher(key, counterBlock.array());
        cipher.update(new byte[(int) (streamOffset % BLOCK_BYTES)]);
        try {
            cipher.doFinal(input, offset, length, output, outputOffset);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Computes the GCM tag of a plaintext that is passed in parts. The JDK's decryption would buffer the whole message. */
    public static final class TagCalculator {
        private final Cipher cipher;
        private final byte[] discardedOutput = new byte[(64 << 10) + 2 * BLOCK_BYTES];

        public TagCalculator(byte[] key, byte[] aad, byte[] nonce) {
            this.cipher = createGcmCipher(Cipher.ENCRYPT_MODE, key, aad, nonce, 0);
        }

        public void addPlaintext(byte[] plaintext, int length) {
            int partBytes = discardedOutput.length - 2 * BLOCK_BYTES;
            recordBytes(length);
            try {
                for (int offset = 0; offset < length; offset += partBytes) {
                    cipher.update(plaintext, offset, Math.min(partBytes, length - offset), discardedOutput, 0);
                }
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }

        public byte[] computeTag() {
            try {
                byte[] lastBytes = cipher.doFinal();
                return Arrays.copyOfRange(lastBytes, lastBytes.length - TAG_BYTES, lastBytes.length);
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private static Cipher createGcmCipher(int mode, byte[] key, byte[] aad, byte[] nonce, int nonceOffset) {
        Cipher cipher = createCipher(
                "AES/GCM/NoPadding",
                mode,
                key,
                new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce, nonceOffset, NONCE_BYTES));
        cipher.updateAAD(aad);
        return cipher;
    }

    private static Cipher createCtrCipher(byte[] key, byte[] counterBlock) {
        return createCipher("AES/CTR/NoPadding", Cipher.ENCRYPT_MODE, key, new IvParameterSpec(counterBlock));
    }

    private static Cipher createCipher(String transformation, int mode, byte[] key, AlgorithmParameterSpec parameters) {
        try {
            Cipher cipher = Cipher.getInstance(transformation);
            cipher.init(mode, new SecretKeySpec(key, "AES"), parameters);
            return cipher;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void recordBytes(int length) {
        if (PROCESSED_BYTES.get() < WARM_UP_THRESHOLD_BYTES) {
            long previousBytes = PROCESSED_BYTES.getAndAdd(length);
            if (previousBytes < WARM_UP_THRESHOLD_BYTES && previousBytes + length >= WARM_UP_THRESHOLD_BYTES) {
                warmUp();
            }
        }
    }

    /**
     * The JDK uses the CPU's AES and carry-less multiplication instructions only from callers that the JIT has compiled, which takes
     * thousands of calls. With one call for each page, gigabytes would pass at 1/25 of the speed, so this makes the calls on tiny
     * inputs. A few are large, because the JIT discards compiled code when it first takes a branch that its profile lacks.
     */
    private static void warmUp() {
        byte[] key = new byte[2 * BLOCK_BYTES];
        byte[] input = new byte[WARM_UP_LARGE_INPUT_BYTES];
        byte[] output = new byte[input.length];
        Cipher gcmCipher = createGcmCipher(Cipher.ENCRYPT_MODE, key, key, key, 0);
        Cipher ctrCipher = createCtrCipher(key, new byte[BLOCK_BYTES]);
        try {
            for (int i = 0; i < WARM_UP_CALL_COUNT; i++) {
                int length = i % WARM_UP_LARGE_INPUT_INTERVAL == 0 ? input.length : 2 * BLOCK_BYTES;
                gcmCipher.update(input, 0, length, output, 0);
                ctrCipher.update(input, 0, length, output, 0);
            }
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
