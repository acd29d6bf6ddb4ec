package io.parquetjdbc.buffer;

import io.parquetjdbc.runtime.QueryContext;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One temporary file of a {@link SpillFile}, with owner-only permissions. It is created on the first write. Thread-safe. */
final class SpillStripe {
    private static final int CIPHERTEXT_BUFFER_BYTES = 64 << 10;

    private final QueryContext context;

    /** Not a FileChannel: threads of other queries write here when they evict, and interrupting one would close it. */
    private @Nullable RandomAccessFile file;

    /** Created with the file if the connection has keys, since any of its rows may then come from an encrypted file. */
    private @Nullable SpillCipher cipher;

    private @Nullable Path pendingDeletePath;
    private long length;
    private boolean closed;

    SpillStripe(QueryContext context) {
        this.context = context;
    }

    private RandomAccessFile getOrCreateFile() throws IOException {
        if (closed) {
            throw new IOException("The spill file is closed");
        } else if (file == null) {
            cipher = context.getKeyring() == null ? null : new SpillCipher();
            Path path = Files.createTempFile(context.spillDirectory(), "parquet-jdbc-", ".spill");
            file = new RandomAccessFile(path.toFile(), "rw");
            // Unix allows unlinking an open file, which frees it even after a crash.
            pendingDeletePath = path.toFile().delete() ? null : path;
        }
        return file;
    }

    /** Appends the remaining {@code bytes}, and returns their file offset. */
    synchronized long appendBytes(ByteBuffer bytes) throws IOException {
        long offset = length;
        length += bytes.remaining();
        getOrCreateFile().seek(offset);
        int start = bytes.arrayOffset() + bytes.position();
        if (cipher == null) {
            getOrCreateFile().write(bytes.array(), start, bytes.remaining());
            return offset;
        }
        byte[] ciphertext = new byte[Math.min(CIPHERTEXT_BUFFER_BYTES, bytes.remaining())];
        for (int writtenBytes = 0; writtenBytes < bytes.remaining(); writtenBytes += ciphertext.length) {
            int count = Math.min(ciphertext.length, bytes.remaining() - writtenBytes);
            cipher.applyKeystream(offset + writtenBytes, bytes.array(), start + writtenBytes, count, ciphertext);
            getOrCreateFile().write(ciphertext, 0, count);
        }
        return offset;
    }

    synchronized void readBytes(long offset, byte[] target) throws IOException {
        getOrCreateFile().seek(offset);
        getOrCreateFile().readFully(target);
        if (cipher != null) {
            cipher.applyKeystream(offset, target, 0, target.length, target);
        }
    }

    /** Deletes the file. */
    synchronized void close() throws IOException {
        closed = true;
        if (file != null) {
            file.close();
        }
        if (pendingDeletePath != null) {
            Files.deleteIfExists(pendingDeletePath);
        }
    }
}
