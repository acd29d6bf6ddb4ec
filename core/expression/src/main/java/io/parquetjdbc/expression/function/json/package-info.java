/** The JSON functions. They accept a string, JSON, JSONB or a VARIANT as a document. */
@Internal
@NullMarked
package io.parquetjdbc.expression.function.json;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
