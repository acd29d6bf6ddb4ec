/** Subscripts, and functions of maps and structs. */
@Internal
@NullMarked
package io.parquetjdbc.expression.function.nested;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
