/**
 * The SQL operators and functions: their argument types, result types and kernels.
 *
 * <p>An {@link io.parquetjdbc.expression.function.ExpressionBinder} builds typed expressions, adding casts and folding
 * constants with the same kernels that run on rows. {@code FunctionRegistry} defines each function once, for the
 * planner's validator as well as for the engine. Performance-critical functions have vectorized kernels; the others
 * operate on Java objects, one row at a time.
 *
 * <p>This package has what binding itself needs: coercion, casts, arithmetic and the conditional operators. Each other
 * family is a subpackage, which the registry reaches only through {@code FunctionIndex}.
 */
@Internal
@NullMarked
package io.parquetjdbc.expression.function;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
