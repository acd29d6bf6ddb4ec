/** The comparison operators, IN, BETWEEN, greatest and least. */
@Internal
@NullMarked
package io.parquetjdbc.expression.function.comparison;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
