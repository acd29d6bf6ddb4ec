/**
 * JSON files as tables. {@code JsonRecordReader} finds the bytes of each record, {@code JsonSchemaSniffer} infers the
 * columns from a sample of them, and {@code JsonScan} converts them to vectors. {@code JsonWriter} writes rows.
 */
@Internal
@NullMarked
package io.parquetjdbc.text.json;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
