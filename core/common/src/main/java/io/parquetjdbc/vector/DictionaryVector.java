package io.parquetjdbc.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Ids into an immutable dictionary. A null row has the id of a null entry. */
public final class DictionaryVector extends Vector {
    private static final int[] ZERO_IDS = new int[Batch.MAX_ROWS];

    private FlatVector dictionary;
    private int[] ids;
    private int size;
    private boolean mayHaveNulls;
    private @Nullable FlatVector flat;
    private boolean isFlatValid;

    public DictionaryVector(FlatVector dictionary, int[] ids, int size, boolean mayHaveNulls) {
        this.dictionary = dictionary;
        this.ids = ids;
        this.size = size;
        this.mayHaveNulls = mayHaveNulls;
    }

    /**
     * Returns the single entry of {@code value} repeated {@code size} times. {@code size} is at most
     * {@link Batch#MAX_ROWS}.
     */
    public static DictionaryVector constant(FlatVector value, int size) {
        return new DictionaryVector(value, ZERO_IDS, size, value.isNull(0));
    }

    /** Reuses this object for other rows of the same type. The ids are shared, not copied. */
    public DictionaryVector set(FlatVector dictionary, int[] ids, int size, boolean mayHaveNulls) {
        this.dictionary = dictionary;
        this.ids = ids;
        this.size = size;
        this.mayHaveNulls = mayHaveNulls;
        isFlatValid = false;
        return this;
    }

    /** Reuses a {@link #constant} for a batch of another size. Its flat form is rebuilt only if the size differs. */
    public DictionaryVector resize(int rowCount) {
        return rowCount == size ? this : set(dictionary, ids, rowCount, mayHaveNulls);
    }

    public FlatVector dictionary() {
        return dictionary;
    }

    /** Returns the dictionary, and prevents its reuse, so that its elements or fields can be the dictionary of another vector. */
    public FlatVector shareDictionary() {
        dictionary.isShared = true;
        return dictionary;
    }

    public int[] ids() {
        return ids;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean isNull(int row) {
        return mayHaveNulls && dictionary.isNull(ids[row]);
    }

    @Override
    public boolean mayHaveNulls() {
        return mayHaveNulls;
    }

    @Override
    public FlatVector flat() {
        if (flat == null) {
            flat = dictionary.newFlat();
        }
        if (!isFlatValid) {
            flat.gather(dictionary, ids, size, mayHaveNulls);
            isFlatValid = true;
        }
        return flat;
    }

    @Override
    public FlatVector newFlat() {
        return dictionary.newFlat();
    }

    @Override
    public DictionaryVector copyOver(@Nullable Vector recycled) {
        dictionary.isShared = true;
        if (recycled instanceof DictionaryVector other && other.ids.length >= size) {
            System.arraycopy(ids, 0, other.ids, 0, size);
            return other.set(dictionary, other.ids, size, mayHaveNulls);
        }
        return new DictionaryVector(dictionary, Arrays.copyOf(ids, size), size, mayHaveNulls);
    }

    @Override
    public long getFlatBytes(int from, int count) {
        return dictionary.getFlatBytes(ids, from, count);
    }

    /** Returns the heap bytes that a copy of this vector keeps reachable through its dictionary. */
    public long getDictionaryBytes() {
        return dictionary.retainedBytes() + dictionary.getViewedBytes();
    }

    @Override
    public long retainedBytes() {
        return (long) Integer.BYTES * ids.length + (flat == null ? 0 : flat.retainedBytes());
    }
}
