/** Functions of dates and times: fields, differences, construction, formatting and parsing. */
@Internal
@NullMarked
package io.parquetjdbc.expression.function.datetime;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
