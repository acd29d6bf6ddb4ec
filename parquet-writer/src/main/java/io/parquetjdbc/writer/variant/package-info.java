/** Encodes VARIANT values, which vectors hold as JSON, in Parquet's binary encoding. */
@Internal
@NullMarked
package io.parquetjdbc.writer.variant;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
