package io.parquetjdbc.records.mapping;

import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.DictionaryVector;
import io.parquetjdbc.vector.FlatVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Converts each entry of a column's current dictionary once. The values must be immutable, since records share them. */
final class DictionaryCache {
    /** A cache with one slot per dictionary entry is not worthwhile for a batch that is smaller by more than this factor. */
    private static final int MAX_ENTRIES_PER_ROW = 64;

    /** Beyond this, a number or time costs less to convert again than to look up and to copy in each garbage collection. */
    private static final int MAX_FIXED_WIDTH_ENTRIES = 8192;

    private final ValueReader reader;
    private @Nullable FlatVector dictionary;
    private @Nullable Object[] entries = {};
    private boolean[] isConverted = {};

    DictionaryCache(ValueReader reader) {
        this.reader = reader;
    }

    /**
     * Returns the values by dictionary id, after converting those of {@code ids}, which are some of those of {@code vector}.
     * Returns null if the dictionary is too large.
     */
    @SuppressWarnings("ReferenceEquality")
    @Nullable
    Object findEntries(DictionaryVector vector, int[] ids) {
        FlatVector source = vector.dictionary();
        if (source != dictionary) {
            if (source.size() > MAX_ENTRIES_PER_ROW * vector.size()
                    || (source.size() > MAX_FIXED_WIDTH_ENTRIES && !(source instanceof BytesVector))) {
                return null;
            }
            dictionary = source;
            entries = new Object[source.size()];
            isConverted = new boolean[source.size()];
        }
        boolean areAllConverted = true;
        for (int id : ids) {
            areAllConverted &= isConverted[id];
        }
        if (!areAllConverted) {
            convertNewEntries(source, ids);
        }
        return entries;
    }

    /** An entry that no row uses is never converted, since it may not fit the component. */
    private void convertNewEntries(FlatVector source, int[] ids) {
        int[] newIds = new int[ids.length];
        int count = 0;
        for (int id : ids) {
            newIds[count] = id;
            count += isConverted[id] ? 0 : 1;
            isConverted[id] = true;
        }
        @Nullable Object[] values = (Object[]) reader.readValues(source, Arrays.copyOf(newIds, count));
        for (int i = 0; i < count; i++) {
            entries[newIds[i]] = values[i];
        }
    }
}
