/** The optional annotation of record components. */
@NullMarked
package io.parquetjdbc.records.annotation;

import org.jspecify.annotations.NullMarked;
