package io.parquetjdbc.catalog.commit;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.ByteArrayHandle;
import io.parquetjdbc.storage.StoredFile;
import java.lang.ref.WeakReference;

/** An in-memory file. Caches retain files as keys, so it references its content weakly; its owner and its readers hold strong references. */
final class MemoryFile implements StoredFile {
    private static final byte[] NO_BYTES = {};
    static final MemoryFile EMPTY = new MemoryFile(NO_BYTES);

    private final WeakReference<byte[]> content;
    private final int size;

    MemoryFile(byte[] content) {
        this.content = new WeakReference<>(content);
        this.size = content.length;
    }

    @Override
    public String name() {
        return "memory";
    }

    @Override
    public String location() {
        return name();
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public Handle open(QueryContext context) {
        byte[] bytes = content.get();
        if (bytes == null) {
            throw new ParquetException(ErrorCode.FILE_CHANGED, "the transaction that wrote it has ended");
        }
        return new ByteArrayHandle(bytes);
    }

    @Override
    public void delete() {
        content.clear();
    }
}
