package io.parquetjdbc.records.mapping;

/** Counts the bytes of the strings and list elements that the writers of one batch have appended. */
final class ByteCounter {
    private long bytes;

    void addBytes(long count) {
        bytes += count;
    }

    long getBytes() {
        return bytes;
    }

    void reset() {
        bytes = 0;
    }
}
