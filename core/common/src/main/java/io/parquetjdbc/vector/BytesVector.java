package io.parquetjdbc.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Byte strings, stored as slices of one array that the vector either owns or only views, such as a page. Slices may
 * overlap and be in any order. The slice of a null row is also in bounds, so kernels need no null check.
 */
public final class BytesVector extends SliceVector {
    private static final int MAX_SHORT_LENGTH = 2 * Long.BYTES;

    /** The JVM copies and compares whole blocks of this size without the mispredicted branches that the last bytes cost. */
    private static final int BLOCK_BYTES = 64;

    /** Slices that are scattered over more bytes are likely to be outside the CPU cache. */
    private static final int MAX_CACHED_BYTES = 1 << 20;

    @SuppressWarnings("UnusedVariable")
    private int prefetchSink;

    private byte[] data = NO_BYTES;
    private byte[] ownedData = NO_BYTES;
    private int ownedLength;
    private final @Nullable Collation collation;

    /** Creates a vector whose values compare by their bytes. */
    public BytesVector() {
        this(null);
    }

    public BytesVector(@Nullable Collation collation) {
        this.collation = collation;
    }

    /** Returns null if values compare by their bytes. */
    public @Nullable Collation collation() {
        return collation;
    }

    public byte[] data() {
        return data;
    }

    public byte[] bytes(int row) {
        return Arrays.copyOfRange(data, starts[row], starts[row] + lengths[row]);
    }

    public String string(int row) {
        return new String(data, starts[row], lengths[row], UTF_8);
    }

    /** Makes this vector a view of {@code bytes}. The caller fills in the slices. Nothing may be appended to a view. */
    public void view(byte[] bytes) {
        data = bytes;
    }

    /**
     * Adopts the rows from {@code firstRow} onward, whose slices refer to {@code source}. The bytes are copied only if
     * earlier rows refer to another array.
     */
    @SuppressWarnings("ReferenceEquality")
    public void adopt(byte[] source, int firstRow) {
        if (firstRow == 0 || data == source) {
            data = source;
        } else {
            copySlices(source, firstRow, size - firstRow);
        }
    }

    /** Copies the viewed bytes into this vector, so that the viewed array can be reused and rows can be appended. */
    @SuppressWarnings("ReferenceEquality")
    public void detach() {
        if (data != ownedData) {
            byte[] viewedData = data;
            data = ownedData;
            copySlices(viewedData, 0, size);
        }
    }

    /**
     * Allocates {@code length} bytes for {@code row}, which the caller fills, and returns their offset in
     * {@link #data()}.
     */
    public int allocateRow(int row, int length) {
        int start = allocate(length);
        starts[row] = start;
        lengths[row] = length;
        return start;
    }

    public void set(int row, byte[] bytes, int start, int length) {
        int target = allocateRow(row, length);
        System.arraycopy(bytes, start, data, target, length);
    }

    public void append(byte[] bytes, int start, int length) {
        set(extend(1), bytes, start, length);
    }

    public void append(byte[] bytes) {
        append(bytes, 0, bytes.length);
    }

    /**
     * Ensures capacity for {@code length} more bytes in one allocation. For long values this needs half the memory of
     * incremental growth.
     */
    public void expectBytes(long length) {
        ownedLength = allocate(Math.min(length, MAX_ARRAY_LENGTH - ownedLength));
    }

    private int allocate(long length) {
        int start = ownedLength;
        if (length > ownedData.length - start) {
            ownedData = Arrays.copyOf(ownedData, computeNewLength(ownedData.length, start + length, Byte.BYTES));
            data = ownedData;
        }
        ownedLength = start + (int) length;
        return start;
    }

    /**
     * Returns whether two values have equal bytes, ignoring the collation. Most keys are at most 16 bytes long and are
     * compared as two words.
     */
    public boolean isEqual(int row, BytesVector other, int otherRow) {
        int length = lengths[row];
        if (length != other.lengths[otherRow] || length > MAX_SHORT_LENGTH) {
            return length == other.lengths[otherRow]
                    && areBytesEqual(data, starts[row], other.data, other.starts[otherRow], length);
        }
        int start = starts[row];
        int otherStart = other.starts[otherRow];
        int tailOffset = Math.max(0, length - Long.BYTES);
        return LittleEndianBytes.getPartial(data, start, length)
                        == LittleEndianBytes.getPartial(other.data, otherStart, length)
                && LittleEndianBytes.getPartial(data, start + tailOffset, length)
                        == LittleEndianBytes.getPartial(other.data, otherStart + tailOffset, length);
    }

    /** Returns whether two ranges of {@code length} bytes are equal. It is fastest for more than 16 bytes. */
    public static boolean areBytesEqual(byte[] left, int leftStart, byte[] right, int rightStart, int length) {
        int count = roundToBlocks(length, Math.min(left.length - leftStart, right.length - rightStart));
        int mismatch = Arrays.mismatch(left, leftStart, leftStart + count, right, rightStart, rightStart + count);
        return Integer.compareUnsigned(mismatch, length) >= 0;
    }

    private static int roundToBlocks(int length, int maxLength) {
        return length + Math.min(-length & (BLOCK_BYTES - 1), maxLength - length);
    }

    @Override
    public int compare(int row, FlatVector other, int otherRow) {
        BytesVector that = (BytesVector) other;
        if (collation != null) {
            return collation.compare(this, row, that, otherRow);
        }
        int start = starts[row];
        int otherStart = that.starts[otherRow];
        long prefix = LittleEndianBytes.getPartial(data, start, lengths[row]);
        long otherPrefix = LittleEndianBytes.getPartial(that.data, otherStart, that.lengths[otherRow]);
        if (prefix != otherPrefix) {
            return Long.compareUnsigned(Long.reverseBytes(prefix), Long.reverseBytes(otherPrefix));
        } else if (Math.min(lengths[row], that.lengths[otherRow]) <= Long.BYTES) {
            return lengths[row] - that.lengths[otherRow];
        }
        return Arrays.compareUnsigned(
                data, start, start + lengths[row], that.data, otherStart, otherStart + that.lengths[otherRow]);
    }

    @Override
    void takeArrays(FlatVector other) {
        super.takeArrays(other);
        ownedData = ((BytesVector) other).ownedData;
        data = ownedData;
    }

    @Override
    void clearValues() {
        data = ownedData;
        ownedLength = 0;
    }

    @Override
    void copyContents(SliceVector source, int firstRow, int count) {
        copySlices(((BytesVector) source).data, firstRow, count);
    }

    @Override
    void shareRows(FlatVector source, int[] rows, int count) {
        BytesVector bytes = (BytesVector) source;
        gatherSlices(bytes, rows, 0, 0, count);
        data = bytes.data;
    }

    /** Copies the bytes of rows whose slices still refer to {@code source}. */
    private void copySlices(byte[] source, int firstRow, int count) {
        long totalLength = 0;
        int minStart = Integer.MAX_VALUE;
        int maxEnd = 0;
        for (int i = firstRow; i < firstRow + count; i++) {
            int length = lengths[i];
            // An empty slice may start anywhere. It is masked, since a branch would be unpredictable.
            int emptyMask = (length - 1) >> 31;
            totalLength += length;
            minStart = Math.min(minStart, starts[i] | (emptyMask >>> 1));
            maxEnd = Math.max(maxEnd, (starts[i] + length) & ~emptyMask);
        }
        // Adjacent values in a page are 4 bytes apart, and one bulk copy is faster than one copy per value.
        if (totalLength > 0 && maxEnd - minStart <= totalLength + 4L * count) {
            int target = allocate(maxEnd - minStart);
            System.arraycopy(source, minStart, data, target, maxEnd - minStart);
            for (int i = firstRow; i < firstRow + count; i++) {
                starts[i] = (starts[i] - minStart + target) & (-lengths[i] >> 31);
            }
            return;
        }
        if (maxEnd - minStart > MAX_CACHED_BYTES && totalLength < MAX_CACHED_BYTES) {
            prefetchSlices(source, firstRow, count);
        }
        copyEachSlice(source, firstRow, count, allocate(totalLength));
    }

    private void prefetchSlices(byte[] source, int firstRow, int count) {
        int lastIndex = source.length - 1;
        int sum = 0;
        for (int i = firstRow; i < firstRow + count; i++) {
            sum += source[Math.min(starts[i], lastIndex)] + source[Math.min(starts[i] + lengths[i], lastIndex)];
        }
        prefetchSink = sum;
    }

    /** Copies the slices to the end of the used bytes, from offset {@code firstTarget}, so it may overwrite the bytes after each. */
    private void copyEachSlice(byte[] source, int firstRow, int count, int firstTarget) {
        for (int i = firstRow, target = firstTarget; i < firstRow + count; i++) {
            int start = starts[i];
            int length = lengths[i];
            if (length <= MAX_SHORT_LENGTH) {
                LittleEndianBytes.copyForward(source, start, data, target, length);
            } else {
                int maxLength = Math.min(source.length - start, data.length - target);
                System.arraycopy(source, start, data, target, roundToBlocks(length, maxLength));
            }
            starts[i] = target;
            target += length;
        }
    }

    @Override
    public BytesVector newFlat() {
        return new BytesVector(collation);
    }

    @Override
    public long getFlatBytes(int from, int count) {
        long bytes = (long) Long.BYTES * count;
        for (int i = from; i < from + count; i++) {
            bytes += lengths[i];
        }
        return bytes;
    }

    @Override
    public long getFlatBytes(int[] rows, int from, int count) {
        long bytes = (long) Long.BYTES * count;
        for (int i = from; i < from + count; i++) {
            bytes += lengths[rows[i]];
        }
        return bytes;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    long getViewedBytes() {
        return data == ownedData ? 0 : HeapSizes.getArrayBytes(data.length);
    }

    @Override
    public long retainedBytes() {
        return super.retainedBytes() + HeapSizes.getArrayBytes(ownedData.length);
    }
}
