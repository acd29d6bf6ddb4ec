/**
 * Rewrites of logical plans. They work on the plan of one execution, so they know its parameters, its types and its files'
 * footers.
 *
 * <p>{@link io.parquetjdbc.optimizer.Decorrelator} turns a correlated subquery into a join while the plan is built. {@link
 * io.parquetjdbc.optimizer.Optimizer} then applies these rules in order:
 *
 * <ol>
 *   <li>{@code DereferencePushdown} makes struct fields columns of their scans.
 *   <li>{@code PredicatePushdown} moves predicates toward the scans. At each join it calls {@code JoinTypeSimplifier}, {@code
 *       ScalarAggregateMerger}, {@code JoinOrderOptimizer} and {@code BuildSideSelector}. Those are not separate passes: a simplified
 *       join lets more predicates move, and the others need the filtered inputs.
 *   <li>{@code WindowToJoinRewriter} replaces whole-partition window aggregates over a scan with a join.
 *   <li>{@code DistinctWindowRewriter} removes DISTINCT from running aggregates.
 *   <li>{@code DependentKeyRemover} removes the group keys that other keys determine.
 *   <li>{@code LinearAggregateRewriter} derives sums of {@code x + 1}, {@code 2 * x} and the like from one sum and count.
 *   <li>{@code FrequencyAggregateRewriter} computes {@code approx_top_k} from a count by value.
 *   <li>{@code ColumnPruner} removes unused columns and nested fields.
 *   <li>{@code AggregatePushdown} aggregates the largest input of a join before the join.
 *   <li>{@code CommonSubexpressionEliminator} computes a subexpression that several aggregates share once.
 * </ol>
 */
@Internal
@NullMarked
package io.parquetjdbc.optimizer;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
