/**
 * The interactive explorer, {@code parquet-sql --explore}. {@code Explorer} owns the terminal, {@code Navigator} applies keys to a
 * stack of nodes, and {@code FrameRenderer} draws the top one. Each frame is computed anew from cached query results.
 */
@Internal
@NullMarked
package io.parquetjdbc.shell.explore;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
