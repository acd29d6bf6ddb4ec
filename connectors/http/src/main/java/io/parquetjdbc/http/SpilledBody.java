package io.parquetjdbc.http;

import io.parquetjdbc.buffer.SpillFile;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** A whole response body in a spill file, which lasts until its query closes. One thread writes it, and then any may read it. */
final class SpilledBody {
    private static final int BLOCK_BYTES = 128 << 10;

    private final long maxBytes;
    private final boolean retainsLastBlock;
    private final QueryContext context;
    private final SpillFile file;
    private final List<Long> blockPositions = new ArrayList<>();
    private final MessageDigest digest;
    private ByteBuffer pendingBlock = ByteBuffer.allocate(BLOCK_BYTES);
    private long size;
    private String contentHash = "";

    /** @param retainsLastBlock whether an incomplete last block stays in memory */
    SpilledBody(long maxBytes, boolean retainsLastBlock, QueryContext context) {
        this.maxBytes = maxBytes;
        this.retainsLastBlock = retainsLastBlock;
        this.context = context;
        this.file = new SpillFile(context.getRoot());
        try {
            this.digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }

    void appendBytes(ByteBuffer bytes) {
        if (bytes.remaining() > maxBytes - size) {
            throw new ParquetException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A response has more than " + maxBytes + " bytes, which is the limit for the current heap size");
        }
        while (bytes.hasRemaining()) {
            int count = Math.min(bytes.remaining(), pendingBlock.remaining());
            pendingBlock.put(bytes.slice(bytes.position(), count));
            bytes.position(bytes.position() + count);
            size += count;
            if (!pendingBlock.hasRemaining()) {
                flushBlock();
            }
        }
    }

    private void flushBlock() {
        context.checkCancelled();
        digest.update(pendingBlock.array(), 0, pendingBlock.position());
        blockPositions.add(file.appendBytes(pendingBlock.flip()));
        pendingBlock.clear();
    }

    /** Ends the writes. */
    void seal() {
        if (retainsLastBlock) {
            digest.update(pendingBlock.array(), 0, pendingBlock.position());
        } else {
            if (pendingBlock.position() > 0) {
                flushBlock();
            }
            pendingBlock = ByteBuffer.allocate(0);
        }
        contentHash = HexFormat.of().formatHex(digest.digest());
    }

    long getSize() {
        return size;
    }

    String getContentHash() {
        return contentHash;
    }

    /** Returns the bytes from {@code position} to the end of its block. */
    private ByteBuffer readBlock(long position) {
        int offset = (int) (position % BLOCK_BYTES);
        if (position / BLOCK_BYTES == blockPositions.size()) {
            return pendingBlock.slice(offset, pendingBlock.position() - offset);
        }
        int blockLength = (int) Math.min(BLOCK_BYTES, size - (position - offset));
        return file.readBytes(blockPositions.get((int) (position / BLOCK_BYTES)), blockLength)
                .position(offset);
    }

    /** Fills {@code target} with the bytes from {@code position}. */
    void copyRange(long position, RangeBuffer target) {
        for (int copiedLength = 0, count; copiedLength < target.getLength(); copiedLength += count) {
            ByteBuffer block = readBlock(position + copiedLength);
            count = Math.min(block.remaining(), target.getLength() - copiedLength);
            target.putBytes(copiedLength, block.limit(block.position() + count));
        }
    }

    /** Returns an empty body with the same limit and query. */
    SpilledBody createEmpty() {
        return new SpilledBody(maxBytes, retainsLastBlock, context);
    }

    InputStream openStream() {
        return new BodyInputStream();
    }

    void close() {
        file.close();
    }

    private final class BodyInputStream extends InputStream {
        private ByteBuffer block = ByteBuffer.allocate(0);
        private long position;

        @Override
        public int read() {
            byte[] next = new byte[1];
            return read(next, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(next[0]);
        }

        @Override
        public int read(byte[] target, int offset, int length) {
            if (position == size) {
                return -1;
            } else if (!block.hasRemaining()) {
                context.checkCancelled();
                block = readBlock(position);
            }
            int count = Math.min(length, block.remaining());
            block.get(target, offset, count);
            position += count;
            return count;
        }
    }
}
