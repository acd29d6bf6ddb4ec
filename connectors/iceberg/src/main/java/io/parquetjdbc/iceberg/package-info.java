/**
 * Iceberg tables, as a {@link io.parquetjdbc.catalog.TableFormat}. iceberg-core parses the table's metadata and manifests, which it
 * receives through the driver's storage. The driver reads the data and delete files, and prunes with its own value sets, because the
 * library's scan planning uses static thread pools and drops the files whose only matching values are NaN.
 */
@Internal
@NullMarked
package io.parquetjdbc.iceberg;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
