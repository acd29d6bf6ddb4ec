/**
 * The command line, {@code bin/parquet-sql}. It parses its arguments, and passes statements to {@code run} from scripts
 * or from the prompt in {@code terminal}. With {@code --explore}, it starts {@code explore} instead.
 */
@Internal
@NullMarked
package io.parquetjdbc.shell;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
