/** Measures, escapes and styles text for a terminal, and lays out grids of text and bars within its width. */
@Internal
@NullMarked
package io.parquetjdbc.shell.layout;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
