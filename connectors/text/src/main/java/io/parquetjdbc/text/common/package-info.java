/** What the text formats share: files and their line numbers, options, columns that come from paths, date formats, and buffered output. */
@Internal
@NullMarked
package io.parquetjdbc.text.common;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
