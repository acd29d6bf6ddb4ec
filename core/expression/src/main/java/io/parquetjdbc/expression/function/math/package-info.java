/** Functions of numbers. */
@Internal
@NullMarked
package io.parquetjdbc.expression.function.math;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
