/** CSV and JSON as {@link io.parquetjdbc.catalog.FileFormat}s. The subpackages do the parsing and formatting. */
@Internal
@NullMarked
package io.parquetjdbc.text;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
