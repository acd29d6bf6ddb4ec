package io.parquetjdbc.reader.crypto;

import io.parquetjdbc.error.ParquetException;

/** The key of an encrypted column chunk, or the reason why there is none. That is an error only once its pages are needed. */
public sealed interface ChunkEncryption {
    /** Returns this chunk's key and cipher, or throws. */
    Available requireKey();

    record Available(FileKey key, boolean isFooterKey, ModuleCipher cipher) implements ChunkEncryption {
        @Override
        public Available requireKey() {
            return this;
        }
    }

    record Unavailable(ParquetException cause) implements ChunkEncryption {
        @Override
        public Available requireKey() {
            throw new ParquetException(cause.code(), String.valueOf(cause.getMessage()), cause);
        }
    }
}
