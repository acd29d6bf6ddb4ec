/** Hash functions and encodings of bytes. */
@Internal
@NullMarked
package io.parquetjdbc.expression.function.binary;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
