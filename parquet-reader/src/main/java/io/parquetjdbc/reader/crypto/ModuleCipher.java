package io.parquetjdbc.reader.crypto;

import io.parquetjdbc.crypto.Aes;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.vector.LittleEndianBytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts and decrypts the modules of a footer or of one column chunk. A module is its length in four bytes, a nonce, the
 * ciphertext and, except in a CTR page, a tag. {@code pageOrdinal} counts the chunk's data pages, and is ignored for other types.
 * Immutable and thread-safe.
 */
public final class ModuleCipher {
    public static final int LENGTH_BYTES = Integer.BYTES;

    /** The size of the nonce and tag after a plaintext footer. */
    public static final int SIGNATURE_BYTES = Aes.GCM_OVERHEAD_BYTES;

    private static final int CIPHERTEXT_OFFSET = LENGTH_BYTES + Aes.NONCE_BYTES;
    private static final int FIRST_CTR_COUNTER = 1;
    /** GCM uses counter 1 for its tag. */
    private static final int FIRST_GCM_COUNTER = 2;

    private static final int VERIFICATION_BUFFER_BYTES = 64 << 10;

    private final byte[] key;
    private final byte @Nullable [] fileAad;
    private final boolean hasCtrPages;
    private final int rowGroupOrdinal;
    private final int columnOrdinal;

    /** Reads {@code length} bytes at {@code position} to the start of {@code target} plus {@code offset}. */
    public interface RangeReader {
        void read(long position, byte[] target, int offset, int length);
    }

    /**
     * Creates the cipher of a footer.
     *
     * @param fileAad the result of {@link #buildFileAad}, or null for a file of DuckDB, whose modules have no AAD
     */
    public ModuleCipher(byte[] key, byte @Nullable [] fileAad, boolean hasCtrPages) {
        this(key, fileAad, hasCtrPages, 0, 0);
    }

    /** Creates the cipher of a column chunk. */
    public ModuleCipher(
            byte[] key, byte @Nullable [] fileAad, boolean hasCtrPages, int rowGroupOrdinal, int columnOrdinal) {
        this.key = key;
        this.fileAad = fileAad;
        this.hasCtrPages = hasCtrPages;
        this.rowGroupOrdinal = rowGroupOrdinal;
        this.columnOrdinal = columnOrdinal;
    }

    /** Returns the bytes with which the AAD of each module of a file starts. */
    public static byte[] buildFileAad(byte[] aadPrefix, byte[] fileId) {
        return ByteBuffer.allocate(aadPrefix.length + fileId.length)
                .put(aadPrefix)
                .put(fileId)
                .array();
    }

    /** Returns false for a file of DuckDB. */
    public boolean hasAad() {
        return fileAad != null;
    }

    public boolean isAuthenticated(ModuleType type) {
        return !hasCtrPages || (type != ModuleType.DATA_PAGE && type != ModuleType.DICTIONARY_PAGE);
    }

    /** Returns the bytes by which a module exceeds its plaintext. */
    public int getOverheadBytes(ModuleType type) {
        return CIPHERTEXT_OFFSET + (isAuthenticated(type) ? Aes.TAG_BYTES : 0);
    }

    private byte[] buildAad(ModuleType type, int pageOrdinal) {
        if (fileAad == null) {
            return new byte[0];
        }
        int ordinalCount = (type == ModuleType.FOOTER ? 0 : 2) + (type.hasPageOrdinal() ? 1 : 0);
        ByteBuffer aad = ByteBuffer.allocate(fileAad.length + 1 + ordinalCount * Short.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(fileAad)
                .put(type.code);
        if (type != ModuleType.FOOTER) {
            aad.putShort(checkOrdinal(rowGroupOrdinal, "row groups")).putShort(checkOrdinal(columnOrdinal, "columns"));
        }
        if (type.hasPageOrdinal()) {
            aad.putShort(checkOrdinal(pageOrdinal, "data pages in a column chunk"));
        }
        return aad.array();
    }

    private static short checkOrdinal(int ordinal, String countedItems) {
        if (ordinal > Short.MAX_VALUE) {
            throw new ParquetException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "an encrypted file can have at most " + (Short.MAX_VALUE + 1) + " " + countedItems);
        }
        return (short) ordinal;
    }

    /** Returns the module of {@code plaintext}, for a type without a page ordinal. */
    public byte[] encrypt(ModuleType type, byte[] plaintext) {
        return encrypt(type, 0, plaintext, 0, plaintext.length);
    }

    public byte[] encrypt(ModuleType type, int pageOrdinal, byte[] plaintext, int offset, int length) {
        byte[] module = new byte[Math.addExact(length, getOverheadBytes(type))];
        LittleEndianBytes.setInt(module, 0, module.length - LENGTH_BYTES);
        if (isAuthenticated(type)) {
            Aes.encryptGcm(key, buildAad(type, pageOrdinal), plaintext, offset, length, module, LENGTH_BYTES);
        } else {
            byte[] nonce = Aes.generateRandomBytes(Aes.NONCE_BYTES);
            System.arraycopy(nonce, 0, module, LENGTH_BYTES, nonce.length);
            Aes.applyCtr(key, nonce, FIRST_CTR_COUNTER, 0, plaintext, offset, length, module, CIPHERTEXT_OFFSET);
        }
        return module;
    }

    /** Returns the size that the module at {@code offset} declares, including its length field. */
    public static long readModuleSize(byte[] bytes, int offset) {
        return LENGTH_BYTES + Integer.toUnsignedLong(LittleEndianBytes.getInt(bytes, offset));
    }

    /** Returns the size of the plaintext. Throws unless the module at {@code offset} has exactly {@code moduleSize} bytes. */
    private int checkModuleSize(ModuleType type, int pageOrdinal, byte[] bytes, int offset, int moduleSize) {
        if (moduleSize < getOverheadBytes(type)) {
            throw ParquetException.corrupt(type.describeModule(pageOrdinal) + " has " + moduleSize
                    + " bytes, but needs at least " + getOverheadBytes(type));
        } else if (readModuleSize(bytes, offset) != moduleSize) {
            throw ParquetException.corrupt(type.describeModule(pageOrdinal) + " declares "
                    + readModuleSize(bytes, offset) + " bytes, but has " + moduleSize);
        }
        return moduleSize - getOverheadBytes(type);
    }

    /** Returns the plaintext of a module that is not a page, or null if it does not authenticate. */
    public byte @Nullable [] tryDecrypt(ModuleType type, int pageOrdinal, byte[] bytes, int offset, int moduleSize) {
        byte[] plaintext = new byte[checkModuleSize(type, pageOrdinal, bytes, offset, moduleSize)];
        return Aes.tryDecryptGcm(
                        key,
                        buildAad(type, pageOrdinal),
                        bytes,
                        offset + LENGTH_BYTES,
                        moduleSize - LENGTH_BYTES,
                        plaintext,
                        0)
                ? plaintext
                : null;
    }

    /** Returns the plaintext of {@code module}, for a type without a page ordinal. Throws if it does not authenticate. */
    public byte[] decrypt(ModuleType type, byte[] module) {
        byte[] plaintext = tryDecrypt(type, 0, module, 0, module.length);
        if (plaintext == null) {
            throw createAuthenticationError(type, 0);
        }
        return plaintext;
    }

    /** Decrypts a page into {@code output}, which is another array, and returns the size of the plaintext. */
    public int decryptPage(
            ModuleType type,
            int pageOrdinal,
            byte[] bytes,
            int offset,
            int moduleSize,
            byte[] output,
            int outputOffset) {
        int length = checkModuleSize(type, pageOrdinal, bytes, offset, moduleSize);
        if (!isAuthenticated(type)) {
            byte[] nonce = Arrays.copyOfRange(bytes, offset + LENGTH_BYTES, offset + CIPHERTEXT_OFFSET);
            Aes.applyCtr(
                    key, nonce, FIRST_CTR_COUNTER, 0, bytes, offset + CIPHERTEXT_OFFSET, length, output, outputOffset);
        } else if (!Aes.tryDecryptGcm(
                key,
                buildAad(type, pageOrdinal),
                bytes,
                offset + LENGTH_BYTES,
                moduleSize - LENGTH_BYTES,
                output,
                outputOffset)) {
            throw createAuthenticationError(type, pageOrdinal);
        }
        return length;
    }

    /**
     * Authenticates the page at {@code position} of {@code file} in constant memory, and returns a reader of its plaintext, whose
     * positions start at 0.
     */
    public RangeReader openPage(ModuleType type, int pageOrdinal, RangeReader file, long position, int moduleSize) {
        byte[] prefix = new byte[CIPHERTEXT_OFFSET];
        file.read(position, prefix, 0, Math.min(prefix.length, moduleSize));
        int plaintextLength = checkModuleSize(type, pageOrdinal, prefix, 0, moduleSize);
        byte[] nonce = Arrays.copyOfRange(prefix, LENGTH_BYTES, CIPHERTEXT_OFFSET);
        int firstCounter = isAuthenticated(type) ? FIRST_GCM_COUNTER : FIRST_CTR_COUNTER;
        RangeReader plaintext = (start, target, offset, length) -> {
            file.read(position + CIPHERTEXT_OFFSET + start, target, offset, length);
            // The JDK copies the input of an operation in place, so this bounds the copy.
            for (int decryptedBytes = 0; decryptedBytes < length; decryptedBytes += VERIFICATION_BUFFER_BYTES) {
                int count = Math.min(VERIFICATION_BUFFER_BYTES, length - decryptedBytes);
                int index = offset + decryptedBytes;
                Aes.applyCtr(key, nonce, firstCounter, start + decryptedBytes, target, index, count, target, index);
            }
        };
        if (isAuthenticated(type)) {
            Aes.TagCalculator calculator = new Aes.TagCalculator(key, buildAad(type, pageOrdinal), nonce);
            byte[] buffer = new byte[VERIFICATION_BUFFER_BYTES];
            for (long start = 0; start < plaintextLength; start += buffer.length) {
                int length = (int) Math.min(buffer.length, plaintextLength - start);
                plaintext.read(start, buffer, 0, length);
                calculator.addPlaintext(buffer, length);
            }
            byte[] tag = new byte[Aes.TAG_BYTES];
            file.read(position + moduleSize - tag.length, tag, 0, tag.length);
            if (!MessageDigest.isEqual(tag, calculator.computeTag())) {
                throw createAuthenticationError(type, pageOrdinal);
            }
        }
        return plaintext;
    }

    /** Returns the signature of a plaintext footer. */
    public byte[] signFooter(byte[] footer) {
        return computeSignature(footer, footer.length, Aes.generateRandomBytes(Aes.NONCE_BYTES));
    }

    /** Returns whether the last {@link #SIGNATURE_BYTES} of {@code signedFooter} are the signature of the others. */
    public boolean verifyFooter(byte[] signedFooter) {
        int footerLength = signedFooter.length - SIGNATURE_BYTES;
        byte[] signature = Arrays.copyOfRange(signedFooter, footerLength, signedFooter.length);
        return MessageDigest.isEqual(
                signature, computeSignature(signedFooter, footerLength, Arrays.copyOf(signature, Aes.NONCE_BYTES)));
    }

    private byte[] computeSignature(byte[] footer, int length, byte[] nonce) {
        Aes.TagCalculator calculator = new Aes.TagCalculator(key, buildAad(ModuleType.FOOTER, 0), nonce);
        calculator.addPlaintext(footer, length);
        return ByteBuffer.allocate(SIGNATURE_BYTES)
                .put(nonce)
                .put(calculator.computeTag())
                .array();
    }

    /** A chunk's key has already decrypted its metadata or the footer, so it is not the cause. */
    public static ParquetException createAuthenticationError(ModuleType type, int pageOrdinal) {
        return ParquetException.corrupt(
                type.describeModule(pageOrdinal) + " fails authentication, so the file was modified or is corrupt");
    }
}
