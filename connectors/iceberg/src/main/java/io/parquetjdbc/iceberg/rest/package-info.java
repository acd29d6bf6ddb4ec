/**
 * Iceberg REST catalogs, for reading. {@link io.parquetjdbc.iceberg.rest.RestCatalogProvider} connects to one, and
 * gives each statement a {@code RestCatalog}, which loads tables through the connection's {@code RestClient}. A table's
 * files are read from the S3 locations that the catalog names, with the keys that it vends.
 */
@Internal
@NullMarked
package io.parquetjdbc.iceberg.rest;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
