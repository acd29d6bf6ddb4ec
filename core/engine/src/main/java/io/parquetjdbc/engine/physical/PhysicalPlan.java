package io.parquetjdbc.engine.physical;

import io.parquetjdbc.engine.join.JoinLayout;
import io.parquetjdbc.engine.plan.AggregateNode;
import io.parquetjdbc.engine.plan.GroupingSetsNode;
import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.WindowNode;
import io.parquetjdbc.engine.window.RankLimit;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A logical node with the algorithm that executes it and the columns that its parent reads. Instances are immutable. Choices that
 * depend on the data, such as a join's index and whether an operator spills, are left to the operators.
 */
public sealed interface PhysicalPlan {
    /** The node that this one implements. Its identity is the key of the run's metrics. */
    PlanNode logical();

    /** The columns of the output batches, in order: a subset of the logical node's. */
    List<Column> columns();

    /** The children, in the order in which EXPLAIN prints them. */
    default List<PhysicalPlan> inputs() {
        return List.of();
    }

    /** A node with one child. */
    sealed interface Unary extends PhysicalPlan {
        ProjectedInput input();

        @Override
        default List<PhysicalPlan> inputs() {
            return List.of(input().plan());
        }
    }

    /**
     * Reads a table.
     *
     * @param rowLimit the maximum number of rows that the parent reads, or {@code Long.MAX_VALUE}
     * @param isBuffered whether the batches are queued in an {@link io.parquetjdbc.buffer.OrderedBatchStream}
     */
    record TableScan(PlanNode.Scan logical, List<Column> columns, long rowLimit, boolean isBuffered)
            implements PhysicalPlan {}

    /** Reads a materialized shared relation, or the work table of a recursion. */
    record SharedScan(PlanNode.MaterializedScan logical, List<Column> columns) implements PhysicalPlan {}

    record Values(PlanNode.Values logical, List<Column> columns) implements PhysicalPlan {}

    record Series(PlanNode.Series logical, List<Column> columns) implements PhysicalPlan {}

    /** The expressions of {@code input} are the values of {@code columns}. */
    record Project(PlanNode.Project logical, List<Column> columns, ProjectedInput input) implements Unary {}

    record Filter(PlanNode.Filter logical, List<Column> columns, ProjectedInput input) implements Unary {}

    /** Returns at most {@code rowCount} rows, which is the lower of its own limit and its parent's. At 0 the input is not run. */
    record Limit(PlanNode.Limit logical, List<Column> columns, ProjectedInput input, long rowCount) implements Unary {}

    /** The expressions of {@code input} are {@code repeatedColumns} and then the lists to unnest. */
    record Unnest(PlanNode.Unnest logical, List<Column> columns, ProjectedInput input, List<Column> repeatedColumns)
            implements Unary {}

    /** A hash aggregation, of whose groups the parent reads at most {@code rowLimit}. */
    record HashAggregate(AggregateNode logical, List<Column> columns, ProjectedInput input, long rowLimit)
            implements Unary {}

    /** A hash aggregation directly over a scan of a table that supports metadata aggregates. */
    record ScanAggregate(AggregateNode logical, List<Column> columns, TableScan scan, long rowLimit)
            implements PhysicalPlan {
        @Override
        public List<PhysicalPlan> inputs() {
            return List.of(scan);
        }
    }

    /** One hash aggregation per grouping set, fed by a single pass over the input or by the groups of a finer set. */
    record GroupingSetsAggregate(GroupingSetsNode logical, List<Column> columns, ProjectedInput input)
            implements Unary {}

    /** Sorts all rows, spilling if necessary. The expressions of {@code input} start with the sort keys. */
    record ExternalSort(PlanNode.Sort logical, List<Column> columns, ProjectedInput input) implements Unary {}

    /** Keeps the first {@code rowCount} rows in memory. The expressions of {@code input} start with the sort keys. */
    record TopN(PlanNode.Sort logical, List<Column> columns, ProjectedInput input, int rowCount) implements Unary {}

    /**
     * A top-N over a table that supports late top-N. It tightens the scan's filter, and may fetch non-key columns last.
     *
     * @param layout the sort keys and then the other output columns
     * @param scanExpressions the values of {@code layout} over the columns of {@code scan}
     */
    record ScanTopN(
            PlanNode.Sort logical,
            List<Column> columns,
            TableScan scan,
            List<Expression> layout,
            List<Expression> scanExpressions,
            int rowCount)
            implements PhysicalPlan {
        /** A projection between the sort and the scan is evaluated by this node, and listed as its input. */
        @Override
        public List<PhysicalPlan> inputs() {
            if (logical.input() instanceof PlanNode.Project project) {
                return List.of(new Project(
                        project, Expression.collectColumns(layout.stream()), ProjectedInput.of(scan, scanExpressions)));
            }
            return List.of(scan);
        }
    }

    /**
     * Sorts by partition and order, and evaluates the window functions over the sorted rows.
     *
     * @param rankLimit the limit of the parent, a filter, or null if it has none
     */
    record SortedWindow(
            WindowNode logical,
            List<Column> columns,
            PhysicalPlan input,
            @Nullable RankLimit rankLimit) implements PhysicalPlan {
        @Override
        public List<PhysicalPlan> inputs() {
            return List.of(input);
        }
    }

    /**
     * Streams its inputs side by side. With one input it is {@code row_number() OVER ()}, and with two a FULL JOIN on that number.
     *
     * @param position the column that receives the row number
     */
    record Zip(PlanNode logical, List<Column> columns, List<PhysicalPlan> inputs, Column position)
            implements PhysicalPlan {}

    /** Stores {@code build} and streams {@code probe}. Without an equality key it is a band or nested-loop join. */
    record HashJoin(
            JoinNode logical, List<Column> columns, JoinLayout layout, ProjectedInput probe, ProjectedInput build)
            implements PhysicalPlan {
        @Override
        public List<PhysicalPlan> inputs() {
            return List.of(probe.plan(), build.plan());
        }
    }

    /** Each of {@code inputs} has the counterparts of {@code columns}, in the same order. */
    record UnionAll(PlanNode.UnionAll logical, List<Column> columns, List<PhysicalPlan> inputs)
            implements PhysicalPlan {}

    /** Runs {@code seed} once, and then {@code step} over the previous iteration's rows until there are none. */
    record RecursiveUnion(PlanNode.RecursiveUnion logical, List<Column> columns, PhysicalPlan seed, PhysicalPlan step)
            implements PhysicalPlan {
        @Override
        public List<PhysicalPlan> inputs() {
            return List.of(seed, step);
        }
    }
}
