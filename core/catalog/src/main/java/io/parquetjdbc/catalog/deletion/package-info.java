/** The deleted rows of the data files of table formats, as compressed bitmaps: their parser and their cache. */
@Internal
@NullMarked
package io.parquetjdbc.catalog.deletion;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
