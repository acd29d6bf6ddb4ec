/**
 * Java records as rows: {@link io.parquetjdbc.records.ParquetRecords} reads files and queries into streams of records,
 * and writes records. {@link io.parquetjdbc.records.RecordWriter} writes them one at a time.
 */
@NullMarked
package io.parquetjdbc.records;

import org.jspecify.annotations.NullMarked;
