package io.parquetjdbc.records.mapping;

import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.StructVector;
import java.util.Arrays;
import java.util.List;

/** Constructs records from the fields of structs, or from the columns of a batch. */
final class StructReader implements ValueReader {
    private final RecordConstructor constructor;
    private final List<Integer> fieldIndexes;
    private final List<ValueReader> readers;
    private final Binding binding;
    private final Object[] columns;
    private final int[][] indexes;
    private int[] identityIndexes = {};

    /** @param fieldIndexes the struct field or column of each component */
    StructReader(
            RecordConstructor constructor, List<Integer> fieldIndexes, List<ValueReader> readers, Binding binding) {
        this.constructor = constructor;
        this.fieldIndexes = fieldIndexes;
        this.readers = readers;
        this.binding = binding;
        this.columns = new Object[readers.size()];
        this.indexes = new int[readers.size()][];
    }

    int getFieldIndex(int componentIndex) {
        return fieldIndexes.get(componentIndex);
    }

    ValueReader getReader(int componentIndex) {
        return readers.get(componentIndex);
    }

    @Override
    public Object readValues(FlatVector vector, int[] rows) {
        for (int i = 0; i < columns.length; i++) {
            loadComponent(i, readers.get(i), ((StructVector) vector).field(fieldIndexes.get(i)), rows);
        }
        return constructRecords(rows.length);
    }

    /** Reads one component of the next records with {@code reader}. */
    void loadComponent(int componentIndex, ValueReader reader, FlatVector vector, int[] rows) {
        Object storedValues = reader.findStoredValues(vector, rows);
        if (storedValues != null) {
            setComponent(componentIndex, storedValues, rows);
            return;
        }
        if (identityIndexes.length < rows.length) {
            identityIndexes = new int[2 * rows.length];
            Arrays.setAll(identityIndexes, index -> index);
        }
        setComponent(componentIndex, reader.readValues(vector, rows), identityIndexes);
    }

    /** Gives record {@code i} of the next records the component {@code values[valueIndexes[i]]}. */
    void setComponent(int componentIndex, Object values, int[] valueIndexes) {
        columns[componentIndex] = values;
        indexes[componentIndex] = valueIndexes;
    }

    /** Returns {@code count} records of the components that were loaded last. */
    Object[] constructRecords(int count) {
        Object[] records = new Object[count];
        try {
            constructor.constructRecords(columns, indexes, records);
        } catch (RuntimeException e) {
            throw binding.createReadError(e);
        }
        return records;
    }
}
