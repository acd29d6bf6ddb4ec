/** Runs the explorer's queries in the background, and caches their results. */
@Internal
@NullMarked
package io.parquetjdbc.shell.explore.query;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
