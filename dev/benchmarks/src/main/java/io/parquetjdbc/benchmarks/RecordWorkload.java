package io.parquetjdbc.benchmarks;

import dev.hardwood.row.StructAccessor;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** A record class of {@link RecordsSuite}, with the mapping code that a user of each peer writes by hand. */
interface RecordWorkload<T extends Record> {
    Class<T> getRecordClass();

    /** Builds a record from Hardwood's current row, by field index, which is its fastest access. */
    T readRecord(StructAccessor row);

    Schema getAvroSchema();

    GenericRecord toAvro(T record);

    /** Returns a number that depends on every component of {@code record}. */
    double computeDigest(T record);

    static GenericRecord createAvroRecord(Schema schema, @Nullable Object... values) {
        GenericRecord record = new GenericData.Record(schema);
        for (int i = 0; i < values.length; i++) {
            record.put(i, values[i]);
        }
        return record;
    }
}
