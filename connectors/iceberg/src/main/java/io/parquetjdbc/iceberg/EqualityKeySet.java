package io.parquetjdbc.iceberg;

import io.parquetjdbc.catalog.deletion.RowBitmap;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.KeyHasher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A hash table from the keys of equality deletes to their highest sequence numbers. Two NULLs are equal. After the last {@link #addKeys},
 * any thread may probe it.
 *
 * <p>The engine's hash tables do not apply: connectors do not depend on the engine, and its tables hold one query's reservation, whereas
 * this one is cached across statements. Hashing and key equality are shared, through {@link KeyHasher}.
 */
final class EqualityKeySet {
    /** A page has at most {@link Batch#MAX_ROWS} rows. */
    private static final int PAGE_BITS = Integer.SIZE - Integer.numberOfLeadingZeros(Batch.MAX_ROWS - 1);

    /** Limits the table to 2^28 keys, so that the slot count fits an {@code int}. */
    private static final int MAX_PAGE_COUNT = 1 << (28 - PAGE_BITS);

    private static final int MIN_SLOT_COUNT = 16;

    /** A key's hash, and its slots at the lowest load, while the table grows. */
    private static final int ENTRY_BYTES = Long.BYTES + 6 * Integer.BYTES;

    private static final int PAGE_OBJECT_BYTES = 256;

    private final List<Page> pages = new ArrayList<>();

    /** Each slot is 0 if it is empty, and otherwise {@code (pageIndex << PAGE_BITS | row) + 1}. */
    private int[] slots = new int[MIN_SLOT_COUNT];

    private int keyCount;
    private long retainedBytes = PAGE_OBJECT_BYTES;

    /** The rows of one batch. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Page(FlatVector[] keys, long[] hashes, long sequenceNumber) {}

    /** Returns the heap bytes that {@link #addKeys} allocates for {@code batch}. */
    static long estimateBytes(Batch batch) {
        return (long) PAGE_OBJECT_BYTES * (1 + batch.columnCount())
                + batch.getFlatBytes(0, batch.size())
                + (long) ENTRY_BYTES * batch.size();
    }

    long getRetainedBytes() {
        return retainedBytes;
    }

    boolean isFull() {
        return pages.size() >= MAX_PAGE_COUNT;
    }

    void addKeys(Batch batch, long sequenceNumber) {
        FlatVector[] keys = new FlatVector[batch.columnCount()];
        Arrays.setAll(keys, column -> batch.column(column).copyRangeOver(0, batch.size(), null));
        Page page = new Page(keys, new long[batch.size()], sequenceNumber);
        KeyHasher.hashRows(keys, batch.size(), page.hashes());
        pages.add(page);
        retainedBytes += estimateBytes(batch);
        ensureCapacity(keyCount + batch.size());
        for (int row = 0; row < batch.size(); row++) {
            int slot = findSlot(keys, row, page.hashes()[row]);
            keyCount += slots[slot] == 0 ? 1 : 0;
            if (slots[slot] == 0 || getSequenceNumber(slots[slot]) < sequenceNumber) {
                slots[slot] = ((pages.size() - 1) << PAGE_BITS | row) + 1;
            }
        }
    }

    /** Adds to {@code deletedRows} the position of each row of {@code batch} whose key was deleted after {@code sequenceNumber}. */
    void collectMatches(Batch batch, long firstPosition, long sequenceNumber, RowBitmap.Builder deletedRows) {
        FlatVector[] keys = new FlatVector[batch.columnCount()];
        Arrays.setAll(keys, column -> batch.column(column).flat());
        long[] hashes = new long[batch.size()];
        KeyHasher.hashRows(keys, batch.size(), hashes);
        for (int row = 0; row < batch.size(); row++) {
            int entry = slots[findSlot(keys, row, hashes[row])];
            if (entry != 0 && getSequenceNumber(entry) > sequenceNumber) {
                deletedRows.add(firstPosition + row);
            }
        }
    }

    /** Returns the slot of the key at {@code row}, or the empty slot that ends its probe sequence. */
    private int findSlot(FlatVector[] keys, int row, long hash) {
        int mask = slots.length - 1;
        int slot = (int) hash & mask;
        for (int entry = slots[slot]; entry != 0; entry = slots[slot]) {
            Page page = getPage(entry);
            if (page.hashes()[getRow(entry)] == hash && KeyHasher.areKeysEqual(keys, row, page.keys(), getRow(entry))) {
                break;
            }
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void ensureCapacity(int requiredKeyCount) {
        if (2 * requiredKeyCount <= slots.length) {
            return;
        }
        int[] oldSlots = slots;
        slots = new int[Integer.highestOneBit(4 * requiredKeyCount - 1)];
        for (int entry : oldSlots) {
            if (entry != 0) {
                Page page = getPage(entry);
                slots[findSlot(page.keys(), getRow(entry), page.hashes()[getRow(entry)])] = entry;
            }
        }
    }

    private Page getPage(int entry) {
        return pages.get((entry - 1) >> PAGE_BITS);
    }

    private static int getRow(int entry) {
        return (entry - 1) & ((1 << PAGE_BITS) - 1);
    }

    private long getSequenceNumber(int entry) {
        return getPage(entry).sequenceNumber();
    }
}
