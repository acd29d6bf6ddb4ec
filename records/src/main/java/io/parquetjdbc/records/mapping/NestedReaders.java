package io.parquetjdbc.records.mapping;

import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.StructVector;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The readers of collections, arrays and maps. Each reads the children of all its rows in one call. */
final class NestedReaders {
    private NestedReaders() {}

    record CollectionReader(JavaType.CollectionType type, ValueReader elementReader, Binding binding)
            implements ValueReader {
        @Override
        public Object readValues(FlatVector vector, int[] rows) {
            ListVector lists = (ListVector) vector;
            @Nullable
            Object[] elements = (Object[]) elementReader.readValues(lists.elements(), getElementRows(lists, rows));
            Object[] collections = new Object[rows.length];
            int[] lengths = lists.lengths();
            try {
                for (int i = 0, next = 0; i < rows.length; i++) {
                    int length = lengths[rows[i]];
                    Collection<@Nullable Object> collection = type.factory().apply(length);
                    for (int end = next + length; next < end; next++) {
                        collection.add(elements[next]);
                    }
                    collections[i] = collection;
                }
            } catch (RuntimeException e) {
                // A sorted set rejects an element that is null or not comparable.
                throw binding.createReadError(e);
            }
            return collections;
        }
    }

    record ArrayReader(Class<?> elementClass, ValueReader elementReader) implements ValueReader {
        @Override
        public Object readValues(FlatVector vector, int[] rows) {
            ListVector lists = (ListVector) vector;
            Object elements = elementReader.readValues(lists.elements(), getElementRows(lists, rows));
            Object[] arrays = new Object[rows.length];
            for (int i = 0, next = 0; i < rows.length; i++) {
                int length = lists.lengths()[rows[i]];
                arrays[i] = Array.newInstance(elementClass, length);
                Primitives.copyElements(elements, next, arrays[i], length);
                next += length;
            }
            return arrays;
        }
    }

    record MapReader(JavaType.MapType type, ValueReader keyReader, ValueReader valueReader, Binding binding)
            implements ValueReader {
        @Override
        public Object readValues(FlatVector vector, int[] rows) {
            ListVector lists = (ListVector) vector;
            StructVector entries = (StructVector) lists.elements();
            int[] entryRows = getElementRows(lists, rows);
            @Nullable Object[] keys = (Object[]) keyReader.readValues(entries.field(0), entryRows);
            @Nullable Object[] values = (Object[]) valueReader.readValues(entries.field(1), entryRows);
            Object[] maps = new Object[rows.length];
            int[] lengths = lists.lengths();
            try {
                for (int i = 0, next = 0; i < rows.length; i++) {
                    int length = lengths[rows[i]];
                    Map<@Nullable Object, @Nullable Object> map = type.factory().apply(length);
                    for (int end = next + length; next < end; next++) {
                        map.put(keys[next], values[next]);
                    }
                    maps[i] = map;
                }
            } catch (RuntimeException e) {
                throw binding.createReadError(e);
            }
            return maps;
        }
    }

    /** Returns the rows of {@code lists.elements()} that belong to {@code rows}, in order. */
    private static int[] getElementRows(ListVector lists, int[] rows) {
        int[] starts = lists.starts();
        int[] lengths = lists.lengths();
        int firstElement = rows.length == 0 ? 0 : starts[rows[0]];
        int count = 0;
        int gapBits = 0;
        for (int row : rows) {
            gapBits |= (starts[row] - firstElement - count) & (-lengths[row] >> 31);
            count = Math.addExact(count, lengths[row]);
        }
        int[] elementRows = new int[count];
        if (gapBits == 0) {
            // One loop over adjacent lists avoids a mispredicted branch at the end of each.
            for (int i = 0; i < count; i++) {
                elementRows[i] = firstElement + i;
            }
            return elementRows;
        }
        int next = 0;
        for (int row : rows) {
            for (int i = 0; i < lengths[row]; i++) {
                elementRows[next++] = starts[row] + i;
            }
        }
        return elementRows;
    }
}
