package io.parquetjdbc.http;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import java.nio.ByteBuffer;

/** A file that is read through the range cache. It is the cache's key, so its equality must include the credentials that read it. */
public interface RemoteFile extends StoredFile {
    /** Fills {@code target} with the bytes from {@code position}, and returns it. Throws {@link #createChangedError} if this version is gone. */
    RangeBuffer fetchRange(long position, RangeBuffer target, QueryContext context);

    static ParquetException createChangedError() {
        return new ParquetException(
                ErrorCode.FILE_CHANGED, "the file was changed or deleted while the query ran; run it again");
    }

    @Override
    default boolean isRemote() {
        return true;
    }

    @Override
    default void prefetch(long position, int length, QueryContext context) {
        context.getEngine().get(RangeCache.COMPONENT).prefetch(this, position, length, context);
    }

    @Override
    default Handle open(QueryContext context) {
        return new Handle() {
            @Override
            public void read(long position, byte[] target, int offset, int length) {
                context.getEngine()
                        .get(RangeCache.COMPONENT)
                        .read(RemoteFile.this, position, ByteBuffer.wrap(target, offset, length), context);
            }

            // Each range was already checked against the version.
            @Override
            public void checkUnchanged() {}

            @Override
            public void close() {}
        };
    }
}
