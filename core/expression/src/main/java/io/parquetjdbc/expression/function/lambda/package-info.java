/** The functions that take a lambda, and the expressions that are defined in terms of them. */
@Internal
@NullMarked
package io.parquetjdbc.expression.function.lambda;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
