package io.parquetjdbc.reader.file;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.crypto.ModuleCipher;
import io.parquetjdbc.reader.crypto.ModuleType;
import io.parquetjdbc.reader.format.ByteRange;
import io.parquetjdbc.reader.format.ColumnChunk;
import io.parquetjdbc.reader.format.ColumnIndex;
import io.parquetjdbc.reader.format.OffsetIndex;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file that is open for one worker. It validates every range before reading it, and counts the bytes read.
 */
public final class ParquetFileHandle implements AutoCloseable {
    /**
     * Indexes are only an optimization, so larger ones are ignored. A parsed index can take twenty times its serialized
     * size.
     */
    static final long MAX_INDEX_BYTES = Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 256);

    private final ParquetFile file;
    private final StoredFile.Handle handle;
    private final LongAdder bytesRead;

    public ParquetFileHandle(ParquetFile file, LongAdder bytesRead, QueryContext context) {
        this.file = file;
        this.bytesRead = bytesRead;
        try {
            this.handle = file.getStoredFile().open(context);
        } catch (RuntimeException e) {
            throw ParquetException.whileReading(file.getStoredFile().location(), e);
        }
    }

    public ParquetFile getFile() {
        return file;
    }

    public boolean containsDataRange(long position, long length) {
        return file.containsDataRange(position, length);
    }

    public void read(long position, byte[] target, int offset, int length) {
        file.checkDataRange("the range", position, length);
        handle.read(position, target, offset, length);
        bytesRead.add(length);
    }

    public byte[] read(long position, int length) {
        byte[] bytes = new byte[length];
        read(position, bytes, 0, length);
        return bytes;
    }

    /** Returns the offset index of {@code chunk}, or null if it is absent or unusable. */
    public @Nullable OffsetIndex readOffsetIndex(ColumnChunk chunk, long rowCount) {
        byte[] bytes = readIndexBytes(chunk, /* isOffsetIndex= */ true);
        OffsetIndex index = bytes == null ? null : new OffsetIndex(bytes, rowCount);
        return index != null && index.isValidFor(chunk) ? index : null;
    }

    public @Nullable ColumnIndex readColumnIndex(ColumnChunk chunk) {
        byte[] bytes = readIndexBytes(chunk, /* isOffsetIndex= */ false);
        return bytes == null ? null : new ColumnIndex(bytes);
    }

    private byte @Nullable [] readIndexBytes(ColumnChunk chunk, boolean isOffsetIndex) {
        ByteRange range = isOffsetIndex ? chunk.offsetIndexRange() : chunk.columnIndexRange();
        boolean isUsable = !chunk.lacksKey()
                && containsDataRange(range.offset(), range.length())
                && range.length() > 0
                && range.length() <= MAX_INDEX_BYTES;
        if (!isUsable) {
            return null;
        }
        byte[] bytes = read(range.offset(), (int) range.length());
        ModuleCipher cipher = chunk.findCipher();
        return cipher == null
                ? bytes
                : cipher.decrypt(isOffsetIndex ? ModuleType.OFFSET_INDEX : ModuleType.COLUMN_INDEX, bytes);
    }

    /** Throws if the file has changed since its footer was read. */
    public void checkUnchanged() {
        try {
            handle.checkUnchanged();
        } catch (RuntimeException e) {
            throw ParquetException.whileReading(file.getStoredFile().location(), e);
        }
    }

    @Override
    public void close() {
        handle.close();
    }
}
