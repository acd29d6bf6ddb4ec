/** Results as batches of column vectors, as an extension to JDBC. */
@NullMarked
package io.parquetjdbc.batch;

import org.jspecify.annotations.NullMarked;
