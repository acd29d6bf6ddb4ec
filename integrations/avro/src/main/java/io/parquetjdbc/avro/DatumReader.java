package io.parquetjdbc.avro;

import io.parquetjdbc.vector.FlatVector;
import org.jspecify.annotations.Nullable;

/** Converts one row of a vector to a value of Avro's generic data model, which shares no memory with the vector. */
interface DatumReader {
    @Nullable
    Object read(FlatVector vector, int row);
}
