/** Functions of regular expressions. */
@Internal
@NullMarked
package io.parquetjdbc.expression.function.regex;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
