package io.parquetjdbc.reader.format;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.crypto.ModuleCipher;
import io.parquetjdbc.reader.crypto.ModuleType;
import org.jspecify.annotations.Nullable;

/** The layout of an encrypted page: a module for its header, and one for its content. */
public final class EncryptedPages {
    private EncryptedPages() {}

    /**
     * Like {@link PageHeader#tryParse}. The sizes of the result are those in the file, with the modules' overhead.
     *
     * @param mayBeDictionary whether the page is the chunk's first. Footers do not reliably say whether that is a dictionary
     */
    public static @Nullable PageHeader tryParseHeader(
            ModuleCipher cipher, int pageOrdinal, boolean mayBeDictionary, byte[] bytes, int offset, int limit) {
        if (limit - offset < ModuleCipher.LENGTH_BYTES || limit - offset < ModuleCipher.readModuleSize(bytes, offset)) {
            return null;
        }
        int moduleSize = (int) ModuleCipher.readModuleSize(bytes, offset);
        byte[] plaintext = mayBeDictionary
                ? cipher.tryDecrypt(ModuleType.DICTIONARY_PAGE_HEADER, 0, bytes, offset, moduleSize)
                : null;
        if (plaintext == null) {
            plaintext = cipher.tryDecrypt(ModuleType.DATA_PAGE_HEADER, pageOrdinal, bytes, offset, moduleSize);
        }
        if (plaintext == null) {
            throw ModuleCipher.createAuthenticationError(ModuleType.DATA_PAGE_HEADER, pageOrdinal);
        }
        PageHeader header = PageHeader.tryParse(plaintext, 0, plaintext.length);
        // DuckDB stores the size of the plaintext.
        long pageSize = header == null
                ? 0
                : (long) header.compressedSize()
                        + (cipher.hasAad() ? 0 : cipher.getOverheadBytes(getModuleType(header)));
        if (header == null || pageSize > Integer.MAX_VALUE) {
            throw ParquetException.corrupt("the decrypted header of page " + pageOrdinal + " is invalid");
        }
        return header.withStoredSizes(moduleSize, (int) pageSize);
    }

    public static ModuleType getModuleType(PageHeader header) {
        return header.type() == PageHeader.Type.DICTIONARY ? ModuleType.DICTIONARY_PAGE : ModuleType.DATA_PAGE;
    }

    /**
     * Returns the bytes of the page that precede its module. Arrow encrypts a V2 page whole, but parquet-java leaves its levels in
     * plaintext.
     *
     * @param bytes has the first four bytes of the page at {@code offset}
     */
    public static int getPlaintextLevelBytes(PageHeader header, byte[] bytes, int offset) {
        return header.compressedSize() >= ModuleCipher.LENGTH_BYTES
                        && ModuleCipher.readModuleSize(bytes, offset) == header.compressedSize()
                ? 0
                : header.getLevelBytes();
    }

    /** Decrypts the page at {@code offset} of {@code bytes} to the start of {@code output}, and returns the size of the result. */
    public static int decryptPage(
            ModuleCipher cipher, PageHeader header, int pageOrdinal, byte[] bytes, int offset, byte[] output) {
        int levelBytes = getPlaintextLevelBytes(header, bytes, offset);
        System.arraycopy(bytes, offset, output, 0, levelBytes);
        int decryptedBytes = cipher.decryptPage(
                getModuleType(header),
                pageOrdinal,
                bytes,
                offset + levelBytes,
                header.compressedSize() - levelBytes,
                output,
                levelBytes);
        return checkPlaintextSize(header, levelBytes + decryptedBytes);
    }

    /** Returns {@code plaintextSize}, the size of a page after decryption. Throws if it cannot hold the page's levels. */
    public static int checkPlaintextSize(PageHeader header, int plaintextSize) {
        if (plaintextSize < header.getLevelBytes()) {
            throw ParquetException.corrupt("a decrypted page has " + plaintextSize + " bytes, but declares "
                    + header.getLevelBytes() + " bytes of levels");
        }
        return plaintextSize;
    }
}
