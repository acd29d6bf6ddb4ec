package io.parquetjdbc.expression.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.type.Utf8JsonParser;
import io.parquetjdbc.vector.LittleEndianBytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A hash table from the keys of objects, as UTF-8, to values. A lookup allocates nothing. Not thread-safe. */
public final class JsonKeyTable<V> {
    /** The length up to which the first and the last eight bytes identify a key. */
    private static final int MAX_SHORT_LENGTH = 2 * Long.BYTES;

    private @Nullable Entry<V>[] buckets = newBuckets(16);
    private int size;

    @SuppressWarnings("ArrayRecordComponent")
    private record Entry<V>(
            byte[] key,
            long head,
            long tail,
            V value,
            @Nullable Entry<V> next) {}

    @SuppressWarnings("unchecked")
    private static <V> @Nullable Entry<V>[] newBuckets(int count) {
        return (Entry<V>[]) new Entry<?>[count];
    }

    /** Adds {@code key}, which must be absent. */
    public void put(String key, V value) {
        if (4 * ++size > buckets.length) {
            @Nullable Entry<V>[] oldBuckets = buckets;
            buckets = newBuckets(2 * buckets.length);
            for (Entry<V> first : oldBuckets) {
                for (Entry<V> entry = first; entry != null; entry = entry.next()) {
                    insert(entry.key(), entry.value());
                }
            }
        }
        insert(key.getBytes(UTF_8), value);
    }

    private void insert(byte[] key, V value) {
        long head = LittleEndianBytes.getPartial(key, 0, key.length);
        long tail = getTail(key, 0, key.length);
        int index = getBucketIndex(head, tail);
        buckets[index] = new Entry<>(key, head, tail, value, buckets[index]);
    }

    /** Returns the value of the current text of {@code parser}, or null if it is absent. */
    public @Nullable V find(Utf8JsonParser parser) {
        byte[] bytes = parser.getTextBytes();
        int start = parser.getTextStart();
        int length = parser.getTextByteCount();
        long head = LittleEndianBytes.getPartial(bytes, start, length);
        long tail = getTail(bytes, start, length);
        for (Entry<V> entry = buckets[getBucketIndex(head, tail)]; entry != null; entry = entry.next()) {
            if (entry.head() == head
                    && entry.tail() == tail
                    && entry.key().length == length
                    && (length <= MAX_SHORT_LENGTH
                            || Arrays.equals(entry.key(), 0, length, bytes, start, start + length))) {
                return entry.value();
            }
        }
        return null;
    }

    private static long getTail(byte[] bytes, int start, int length) {
        return length <= Long.BYTES ? 0 : LittleEndianBytes.getLong(bytes, start + length - Long.BYTES);
    }

    private int getBucketIndex(long head, long tail) {
        long hash = (head + Long.rotateLeft(tail, 29)) * 0x9E3779B97F4A7C15L;
        return (int) (hash >>> Long.numberOfLeadingZeros(buckets.length - 1L));
    }
}
