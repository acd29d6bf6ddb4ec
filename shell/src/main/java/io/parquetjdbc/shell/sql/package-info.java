/** Tokenizes the SQL that the user types, and quotes names and values for the SQL that the shell generates. */
@Internal
@NullMarked
package io.parquetjdbc.shell.sql;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
