/**
 * Rows as Avro generic records. {@link io.parquetjdbc.avro.AvroReader} is the entry point. {@code RowSchemaResolver} chooses between a
 * stored schema and one that {@code SchemaDeriver} derives, and {@code DatumReaders} converts values to the chosen schema.
 */
@NullMarked
package io.parquetjdbc.avro;

import org.jspecify.annotations.NullMarked;
