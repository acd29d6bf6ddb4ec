/**
 * Runs and prints physical plans. {@link io.parquetjdbc.engine.PlanExecutor} starts a query, and {@code OperatorFactory} opens each
 * node as a source of batches.
 * An operator that needs all its input, such as a sort, reads it on all workers before its own source is returned.
 * The {@code pipeline} package runs independent inputs of such operators concurrently.
 */
@Internal
@NullMarked
package io.parquetjdbc.engine;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
