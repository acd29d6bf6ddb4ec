/** Maps the fields of a table format's schema to the columns of its data files, by id or by name, at every depth. */
@Internal
@NullMarked
package io.parquetjdbc.catalog.mapping;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
