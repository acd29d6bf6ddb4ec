/** Functions of lists. */
@Internal
@NullMarked
package io.parquetjdbc.expression.function.list;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
