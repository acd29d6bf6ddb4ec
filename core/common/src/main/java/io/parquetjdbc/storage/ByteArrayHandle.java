package io.parquetjdbc.storage;

/** Reads a file whose content is in an array, which it retains and which must not be modified. */
public final class ByteArrayHandle implements StoredFile.Handle {
    private final byte[] content;

    public ByteArrayHandle(byte[] content) {
        this.content = content;
    }

    @Override
    public void read(long position, byte[] target, int offset, int length) {
        System.arraycopy(content, Math.toIntExact(position), target, offset, length);
    }

    @Override
    public void checkUnchanged() {}

    @Override
    public void close() {}
}
