/**
 * Stores the temporary tables of a connection.
 *
 * <p>A {@link io.parquetjdbc.session.temporary.TemporaryTable} is an immutable list of segments, whose rows are in memory until
 * the pool spills them. A write creates a new version of the table, which shares the unchanged segments. The {@link
 * io.parquetjdbc.session.temporary.TemporaryTables} of a connection, the savepoint of its transaction and each running query hold references to versions, and a
 * segment is freed with its last reference.
 */
@Internal
@NullMarked
package io.parquetjdbc.session.temporary;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
