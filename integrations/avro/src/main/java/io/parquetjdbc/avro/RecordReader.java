package io.parquetjdbc.avro;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.StructVector;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** Converts a row or a struct to a record. */
final class RecordReader implements DatumReader {
    private final List<Field> fields;
    private final Schema schema;
    private final DatumReader[] fieldReaders;
    /** For each of {@link #fields}, the index of its field in {@link #schema}. */
    private final int[] avroIndexes;

    private RecordReader(List<Field> fields, Schema schema) {
        this.fields = fields;
        this.schema = schema;
        this.fieldReaders = new DatumReader[fields.size()];
        this.avroIndexes = new int[fields.size()];
    }

    /**
     * Returns null unless the record {@code schema} describes {@code fields}, in order. It may have further fields of the type null,
     * which parquet-avro does not store.
     */
    static @Nullable RecordReader find(List<Field> fields, Schema schema) {
        RecordReader reader = new RecordReader(fields, schema);
        int index = 0;
        for (Schema.Field avroField : schema.getFields()) {
            if (index < fields.size() && fields.get(index).name().equals(AvroNames.getOriginalName(avroField))) {
                DatumReader fieldReader =
                        DatumReaders.findReader(fields.get(index).type(), avroField.schema());
                if (fieldReader == null) {
                    return null;
                }
                reader.fieldReaders[index] = fieldReader;
                reader.avroIndexes[index++] = avroField.pos();
            } else if (avroField.schema().getType() != Schema.Type.NULL) {
                return null;
            }
        }
        return index == fields.size() ? reader : null;
    }

    /** Converts a row of top-level columns. A failure names the column. */
    GenericRecord readRow(FlatVector[] columns, int row) {
        GenericRecord record = new GenericData.Record(schema);
        for (int i = 0; i < fieldReaders.length; i++) {
            try {
                record.put(avroIndexes[i], fieldReaders[i].read(columns[i], row));
            } catch (ParquetException e) {
                throw new ParquetException(e.code(), "Column " + fields.get(i).name() + ": " + e.getMessage(), e);
            }
        }
        return record;
    }

    @Override
    public GenericRecord read(FlatVector struct, int row) {
        GenericRecord record = new GenericData.Record(schema);
        for (int i = 0; i < fieldReaders.length; i++) {
            record.put(avroIndexes[i], fieldReaders[i].read(((StructVector) struct).field(i), row));
        }
        return record;
    }
}
