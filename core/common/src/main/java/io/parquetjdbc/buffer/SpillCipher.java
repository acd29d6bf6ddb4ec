package io.parquetjdbc.buffer;

import io.parquetjdbc.crypto.Aes;

/**
 * Encrypts one append-only spill file with AES-CTR, under a random key that exists only in this object. CTR keeps every offset, so
 * any range can be read.
 */
final class SpillCipher {
    private static final byte[] NONCE = new byte[Aes.NONCE_BYTES];

    private final byte[] key = Aes.generateRandomBytes(32);

    /** Encrypts or decrypts the {@code length} bytes that belong at {@code fileOffset}, to the start of {@code output}. */
    void applyKeystream(long fileOffset, byte[] input, int offset, int length, byte[] output) {
        Aes.applyCtr(key, NONCE, 0, fileOffset, input, offset, length, output, 0);
    }
}
