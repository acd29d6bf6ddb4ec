package io.parquetjdbc.reader.column;

import io.parquetjdbc.reader.crypto.ModuleCipher;
import io.parquetjdbc.reader.crypto.ModuleType;
import io.parquetjdbc.reader.file.ParquetFileHandle;
import io.parquetjdbc.reader.format.EncryptedPages;
import io.parquetjdbc.reader.format.PageHeader;
import io.parquetjdbc.runtime.QueryContext;
import org.jspecify.annotations.Nullable;

/** Random access to the stored bytes of a {@link LargePage}, which are decrypted as they are read. */
final class LargePageContent {
    private final ParquetFileHandle fileHandle;
    private final long pageOffset;
    private final int size;

    /** Reads the bytes from {@code plaintextPrefixBytes} on. Null if the page is not encrypted. */
    private final ModuleCipher.@Nullable RangeReader module;

    private final int plaintextPrefixBytes;

    /** Returns the bytes as they are in the file. */
    LargePageContent(ParquetFileHandle fileHandle, long pageOffset, int size) {
        this(fileHandle, pageOffset, size, null, 0);
    }

    private LargePageContent(
            ParquetFileHandle fileHandle,
            long pageOffset,
            int size,
            ModuleCipher.@Nullable RangeReader module,
            int plaintextPrefixBytes) {
        this.fileHandle = fileHandle;
        this.pageOffset = pageOffset;
        this.size = size;
        this.module = module;
        this.plaintextPrefixBytes = plaintextPrefixBytes;
    }

    /** Authenticates these bytes in a pass of its own, and returns their plaintext. */
    LargePageContent decrypt(ModuleCipher cipher, PageHeader header, int pageOrdinal, QueryContext context) {
        ModuleType type = EncryptedPages.getModuleType(header);
        int levelBytes = EncryptedPages.getPlaintextLevelBytes(
                header, fileHandle.read(pageOffset, ModuleCipher.LENGTH_BYTES), 0);
        ModuleCipher.RangeReader file = (position, target, offset, length) -> {
            context.checkCancelled();
            fileHandle.read(position, target, offset, length);
        };
        ModuleCipher.RangeReader plaintext =
                cipher.openPage(type, pageOrdinal, file, pageOffset + levelBytes, size - levelBytes);
        int plaintextSize = EncryptedPages.checkPlaintextSize(header, size - cipher.getOverheadBytes(type));
        return new LargePageContent(fileHandle, pageOffset, plaintextSize, plaintext, levelBytes);
    }

    int getSize() {
        return size;
    }

    /** Reads {@code length} bytes at {@code position} of the page. The range must be within its levels, or after them. */
    void read(long position, byte[] target, int offset, int length) {
        if (module == null || position < plaintextPrefixBytes) {
            fileHandle.read(pageOffset + position, target, offset, length);
        } else {
            module.read(position - plaintextPrefixBytes, target, offset, length);
        }
    }
}
