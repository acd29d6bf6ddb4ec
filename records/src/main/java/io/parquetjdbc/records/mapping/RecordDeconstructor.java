package io.parquetjdbc.records.mapping;

/** Calls the accessors of one record class. {@link RecordBytecode} generates the implementations. */
interface RecordDeconstructor {
    /** Passes each component of {@code record} to the writer with its index. */
    void writeComponents(Object record, ValueWriter[] writers);
}
