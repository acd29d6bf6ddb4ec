/**
 * JSON text without SQL: paths, operations on documents, and conversion to vectors. The casts, the JSON functions and
 * {@code read_json} share it.
 */
@Internal
@NullMarked
package io.parquetjdbc.expression.json;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
