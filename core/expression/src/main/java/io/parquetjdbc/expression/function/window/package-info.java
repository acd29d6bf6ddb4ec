/** Window functions. */
@Internal
@NullMarked
package io.parquetjdbc.expression.function.window;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
