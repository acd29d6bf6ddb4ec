/**
 * Makes the JIT compile the driver before the user's first queries. {@link io.parquetjdbc.session.warmup.IdleWarmup}
 * decides when to work, and {@link io.parquetjdbc.session.warmup.WarmupWorkload} runs generated queries on generated
 * in-memory files.
 */
@Internal
@NullMarked
package io.parquetjdbc.session.warmup;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
