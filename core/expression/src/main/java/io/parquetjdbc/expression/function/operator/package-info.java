/** TRY, and the less common operators of PostgreSQL and DuckDB. */
@Internal
@NullMarked
package io.parquetjdbc.expression.function.operator;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
