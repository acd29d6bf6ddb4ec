/**
 * Results and files as Arrow streams. {@link io.parquetjdbc.arrow.ArrowStreams} is the entry point. {@code ArrowFields} maps the types,
 * {@code RecordBatchEncoder} lays out validity, offsets and children, and {@code FixedWidthEncoder} lays out fixed-width values.
 */
@NullMarked
package io.parquetjdbc.arrow;

import org.jspecify.annotations.NullMarked;
