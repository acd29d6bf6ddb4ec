/** Functions of text: case, search, padding, formatting and similarity, and LIKE. */
@Internal
@NullMarked
package io.parquetjdbc.expression.function.text;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
