package io.parquetjdbc.records.mapping;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.FlatVector;
import java.time.ZoneId;

/** Converts single struct values to records, for {@code ResultSet.getObject}. */
public final class StructMapper {
    private final ValueReader reader;

    /** Throws if {@code recordClass} does not match the struct {@code type}. */
    public StructMapper(Class<?> recordClass, DataType type, ZoneId zone) {
        reader = new ReaderBinder(zone)
                .bindValue(
                        JavaTypeResolver.resolveRecord(recordClass),
                        type,
                        new Binding(recordClass.getSimpleName(), "field", ""))
                .reader();
    }

    /** Returns the record for {@code row}, which is not null. */
    public Object readRecord(FlatVector vector, int row) {
        return ((Object[]) reader.readValues(vector, new int[] {row}))[0];
    }
}
