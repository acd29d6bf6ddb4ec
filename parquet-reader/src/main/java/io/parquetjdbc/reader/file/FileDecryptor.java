package io.parquetjdbc.reader.file;

import io.parquetjdbc.crypto.Keyring;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.crypto.ChunkEncryption;
import io.parquetjdbc.reader.crypto.FileKey;
import io.parquetjdbc.reader.crypto.KeyResolver;
import io.parquetjdbc.reader.crypto.ModuleCipher;
import io.parquetjdbc.reader.crypto.ModuleType;
import io.parquetjdbc.reader.format.ColumnChunk;
import io.parquetjdbc.reader.format.CryptoMetadata.Algorithm;
import io.parquetjdbc.reader.format.CryptoMetadata.ChunkCrypto;
import io.parquetjdbc.reader.format.CryptoMetadata.FileCrypto;
import io.parquetjdbc.reader.format.Footer;
import io.parquetjdbc.reader.format.ThriftReader;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Authenticates and decrypts the footer of an encrypted file, and the metadata of its chunks, with one connection's keys. Thread-safe. */
public final class FileDecryptor {
    private final FileCrypto crypto;
    private final boolean isFooterEncrypted;
    private final KeyResolver keyResolver;

    /** Null if the file needs a prefix that the connection lacks. */
    private final byte @Nullable [] aadPrefix;

    private final byte[] footerBytes;

    /** Null if the connection lacks the key of a plaintext footer. */
    private @Nullable FileKey footerKey;

    /** DuckDB writes no file id, no AADs and no {@code crypto_metadata}, and encrypts every column with the footer key. */
    private boolean hasDuckDbLayout;

    /** @param storedFooter the bytes that the footer length at the end of the file covers */
    FileDecryptor(StoredFile file, byte[] storedFooter, boolean isFooterEncrypted, QueryContext context) {
        this.isFooterEncrypted = isFooterEncrypted;
        this.crypto =
                isFooterEncrypted ? FileCrypto.parseCryptoMetadata(storedFooter) : FileCrypto.parseFooter(storedFooter);
        this.keyResolver = new KeyResolver(file, crypto.footerKeyMetadata(), context);
        Keyring keyring = context.getKeyring();
        byte[] suppliedPrefix = keyring == null ? null : keyring.getAadPrefix();
        this.aadPrefix = getAlgorithm().needsSuppliedPrefix()
                ? suppliedPrefix
                : getAlgorithm().aadPrefix();
        this.footerBytes = isFooterEncrypted ? decryptFooter(storedFooter) : verifyFooter(storedFooter);
    }

    private byte[] decryptFooter(byte[] storedFooter) {
        List<FileKey> keys = keyResolver.getKeys(crypto.footerKeyMetadata(), "its footer");
        for (FileKey key : keys) {
            byte[] footer = tryDecryptFooter(storedFooter, key, getFileAad());
            if (footer == null && getFileAad().length == 0) {
                footer = tryDecryptFooter(storedFooter, key, null);
                hasDuckDbLayout = footer != null;
            }
            if (footer != null) {
                footerKey = key;
                return footer;
            }
        }
        throw createWrongKeyError("its encrypted footer", keys);
    }

    private byte @Nullable [] tryDecryptFooter(byte[] storedFooter, FileKey key, byte @Nullable [] fileAad) {
        return new ModuleCipher(key.key(), fileAad, false)
                .tryDecrypt(
                        ModuleType.FOOTER,
                        0,
                        storedFooter,
                        crypto.endOffset(),
                        storedFooter.length - crypto.endOffset());
    }

    private byte[] verifyFooter(byte[] signedFooter) {
        if (!keyResolver.hasKey(crypto.footerKeyMetadata())) {
            return signedFooter;
        } else if (signedFooter.length - crypto.endOffset() != ModuleCipher.SIGNATURE_BYTES) {
            throw ParquetException.corrupt("the footer of this encrypted file has a signature of "
                    + (signedFooter.length - crypto.endOffset()) + " bytes instead of "
                    + ModuleCipher.SIGNATURE_BYTES);
        }
        List<FileKey> keys = keyResolver.getKeys(crypto.footerKeyMetadata(), "its footer");
        for (FileKey key : keys) {
            if (new ModuleCipher(key.key(), getFileAad(), false).verifyFooter(signedFooter)) {
                footerKey = key;
                return signedFooter;
            }
        }
        throw createWrongKeyError("the signature of its footer", keys);
    }

    private ParquetException createWrongKeyError(String subject, List<FileKey> keys) {
        return new ParquetException(
                ErrorCode.ACCESS_DENIED,
                subject + " fails authentication with " + keys.getFirst() + ": the key"
                        + (getAlgorithm().needsSuppliedPrefix() ? " or aadPrefix" : "")
                        + " is wrong, or the file was modified");
    }

    private byte[] getFileAad() {
        return ModuleCipher.buildFileAad(getAadPrefix(), getAlgorithm().fileId());
    }

    /** Returns the stored or supplied prefix, which is empty if the file has none. */
    public byte[] getAadPrefix() {
        if (aadPrefix == null) {
            throw new ParquetException(
                    ErrorCode.ACCESS_DENIED,
                    "it is encrypted with an AAD prefix that it does not store. Set the option aadPrefix");
        }
        return aadPrefix;
    }

    public Algorithm getAlgorithm() {
        return crypto.algorithm();
    }

    public boolean isFooterEncrypted() {
        return isFooterEncrypted;
    }

    /** Throws if the connection lacks the key. */
    public FileKey getFooterKey() {
        if (footerKey == null) {
            keyResolver.getKeys(crypto.footerKeyMetadata(), "the file");
            throw new ParquetException(
                    ErrorCode.ACCESS_DENIED,
                    "its footer key was unavailable when it was opened. Open a new connection");
        }
        return footerKey;
    }

    /** Returns the key of a column that has no chunk. Throws if the connection lacks it. */
    public FileKey getColumnKey(byte[] keyMetadata) {
        return keyResolver.getKeys(keyMetadata, "the column").getFirst();
    }

    /** Returns the serialized {@code FileMetaData} in plaintext. */
    byte[] getFooterBytes() {
        return footerBytes;
    }

    long estimateRetainedBytes() {
        return 1024 + keyResolver.estimateRetainedBytes();
    }

    Footer parseFooter() {
        return Footer.parse(footerBytes, this::parseChunk);
    }

    private ColumnChunk parseChunk(int offset, int rowGroupOrdinal, int columnOrdinal) {
        ChunkCrypto chunk = ChunkCrypto.read(new ThriftReader(footerBytes, offset, footerBytes.length));
        ThriftReader in = new ThriftReader(footerBytes, offset, footerBytes.length);
        if (!chunk.isEncrypted() && !hasDuckDbLayout) {
            return ColumnChunk.read(in, null, null);
        }
        try {
            byte[] keyMetadata = chunk.columnKeyMetadata();
            byte[] module = chunk.encryptedMetadata();
            List<FileKey> keys =
                    keyMetadata == null ? List.of(getFooterKey()) : keyResolver.getKeys(keyMetadata, "the column");
            for (FileKey key : keys) {
                ModuleCipher cipher = new ModuleCipher(
                        key.key(),
                        hasDuckDbLayout ? null : getFileAad(),
                        getAlgorithm().hasCtrPages(),
                        rowGroupOrdinal,
                        columnOrdinal);
                byte[] metadata = module == null
                        ? null
                        : cipher.tryDecrypt(ModuleType.COLUMN_METADATA, 0, module, 0, module.length);
                if (module == null || metadata != null) {
                    return ColumnChunk.read(
                            in, new ChunkEncryption.Available(key, keyMetadata == null, cipher), metadata);
                }
            }
            throw createWrongKeyError("the column's encrypted metadata", keys);
        } catch (ParquetException e) {
            return ColumnChunk.read(
                    new ThriftReader(footerBytes, offset, footerBytes.length),
                    new ChunkEncryption.Unavailable(e),
                    null);
        }
    }
}
