package io.parquetjdbc.engine;

import static io.parquetjdbc.engine.SourceProjections.appendPositionColumn;
import static io.parquetjdbc.engine.SourceProjections.projectSource;
import static io.parquetjdbc.engine.SourceProjections.selectOutput;

import io.parquetjdbc.engine.aggregate.HashAggregationOperator;
import io.parquetjdbc.engine.physical.PhysicalPlan;
import io.parquetjdbc.engine.plan.AggregateNode;
import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.GroupingSetsNode;
import io.parquetjdbc.engine.scan.DynamicFilter;
import io.parquetjdbc.engine.stream.ConcatenatedSource;
import io.parquetjdbc.expression.AggregateCall;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.SupportsMetadataAggregates.AggregateScan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Opens the aggregations of a physical plan. */
final class AggregateSourceFactory {
    private final OperatorFactory operators;
    private final LeafSourceFactory leaves;
    private final QueryContext context;

    AggregateSourceFactory(OperatorFactory operators, LeafSourceFactory leaves, QueryContext context) {
        this.operators = operators;
        this.leaves = leaves;
        this.context = context;
    }

    BatchSource openHashAggregate(PhysicalPlan.HashAggregate node, List<DynamicFilter> filters) {
        List<Column> keys = node.logical().keys();
        HashAggregationOperator aggregation =
                createAggregation(node.logical(), keys, node.input().plan().columns());
        BatchSource input = operators.openUnaryInput(node, QueryProfile.InputMode.DRAINS, filters);
        return selectOutput(aggregation.run(input, node.rowLimit()), node);
    }

    BatchSource openScanAggregate(PhysicalPlan.ScanAggregate node, List<DynamicFilter> filters) {
        List<Column> keys = node.logical().keys();
        HashAggregationOperator aggregation =
                createAggregation(node.logical(), keys, node.scan().columns());
        AggregateScan scan = (AggregateScan) leaves.planScan(node.scan(), DynamicFilter.retainByColumn(filters, keys));
        return selectOutput(aggregation.run(scan, leaves.createScanOpener(node.scan(), node), node.rowLimit()), node);
    }

    private HashAggregationOperator createAggregation(
            AggregateNode aggregate, List<Column> keys, List<Column> inputColumns) {
        UnaryOperator<Expression> toBatchColumns = Expression.createPositionMapper(appendPositionColumn(inputColumns));
        Expression position = toBatchColumns.apply(AggregateCall.POSITION);
        List<AggregateCall> calls = aggregate.calls().stream()
                .map(call -> call.value()
                        .withTiesBrokenBy(List.of())
                        .mapExpressions(toBatchColumns)
                        .withPosition(position))
                .toList();
        return new HashAggregationOperator(keys.stream().map(toBatchColumns).toList(), calls, context);
    }

    BatchSource openGroupingSets(PhysicalPlan.GroupingSetsAggregate node, List<DynamicFilter> filters) {
        BatchSource input = operators.openUnaryInput(node, QueryProfile.InputMode.DRAINS, filters);
        List<BatchSource> groups = RollupOperator.isApplicable(node.logical())
                ? new RollupOperator(node.logical(), context)
                        .run(input, node.input().plan().columns())
                : aggregateEachSet(node, input);
        return new ConcatenatedSource(IntStream.range(0, groups.size())
                .mapToObj(setIndex -> padGroupingSet(groups.get(setIndex), node, setIndex))
                .toList());
    }

    private List<BatchSource> aggregateEachSet(PhysicalPlan.GroupingSetsAggregate node, BatchSource input) {
        AggregateNode aggregate = node.logical().aggregate();
        List<HashAggregationOperator> aggregations = new ArrayList<>();
        for (List<Integer> keyIndexes : node.logical().sets()) {
            List<Column> keys = keyIndexes.stream().map(aggregate.keys()::get).toList();
            aggregations.add(
                    createAggregation(aggregate, keys, node.input().plan().columns()));
        }
        return HashAggregationOperator.runAll(aggregations, input, context);
    }

    /** Adds the set's index to {@code groups}, and NULL for each key that the set lacks. */
    private static BatchSource padGroupingSet(
            BatchSource groups, PhysicalPlan.GroupingSetsAggregate node, int setIndex) {
        GroupingSetsNode sets = node.logical();
        List<Column> keys =
                sets.sets().get(setIndex).stream().map(sets.keys()::get).toList();
        List<Column> layout = Assignment.appendColumns(keys, sets.aggregate().calls());
        List<Expression> outputs = new ArrayList<>();
        for (Column column : node.columns()) {
            if (column.equals(sets.setIndexColumn())) {
                outputs.add(new Expression.Literal((long) setIndex, column.type()));
            } else {
                outputs.add(layout.contains(column) ? column : new Expression.Literal(null, column.type()));
            }
        }
        return projectSource(groups, layout, outputs);
    }
}
