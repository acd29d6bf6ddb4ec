/**
 * Maps vectors to records and back. A {@code JavaType} describes a component. {@code ReaderBinder} matches it with a
 * column's type, and builds a tree of readers that convert one column at a time. {@code ValueWriters} builds a tree that
 * appends one record at a time, so that a caller may reuse the lists and arrays of a record. Constructors and accessors
 * are called from hidden classes ({@code RecordBytecode}), so no value is boxed or passed through reflection.
 */
@Internal
@NullMarked
package io.parquetjdbc.records.mapping;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
