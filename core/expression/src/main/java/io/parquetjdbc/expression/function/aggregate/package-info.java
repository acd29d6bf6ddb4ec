/** Aggregate functions, defined by the engine's primitive aggregates or by reducers of a group's values. */
@Internal
@NullMarked
package io.parquetjdbc.expression.function.aggregate;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
