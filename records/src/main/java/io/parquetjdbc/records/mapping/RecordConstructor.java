package io.parquetjdbc.records.mapping;

/** Calls the canonical constructor of one record class. {@link RecordBytecode} generates the implementations. */
interface RecordConstructor {
    /**
     * Fills {@code records} with new instances.
     *
     * @param columns for each component, its values in the array class that {@link ValueReader#readValues} specifies
     * @param indexes for each component, the index in its column of each record's value
     */
    void constructRecords(Object[] columns, int[][] indexes, Object[] records);
}
