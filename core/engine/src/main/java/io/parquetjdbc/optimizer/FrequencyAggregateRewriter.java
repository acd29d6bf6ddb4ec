package io.parquetjdbc.optimizer;

import io.parquetjdbc.engine.plan.AggregateCallSet;
import io.parquetjdbc.engine.plan.AggregateDecomposition;
import io.parquetjdbc.engine.plan.AggregateNode;
import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.expression.AggregateCall;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.ListReducer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Computes an aggregate that depends only on how often each value occurs, such as {@code approx_top_k}, from a count by
 * value. Hashing the values is much cheaper than collecting and sorting them. The other calls must be decomposable.
 */
final class FrequencyAggregateRewriter implements NodeRewriteRule {
    @Override
    public PlanNode rewriteNode(PlanNode node) {
        if (!(node instanceof AggregateNode aggregate)) {
            return node;
        }
        Expression value = null;
        for (Assignment<AggregateCall> assignment : aggregate.calls()) {
            AggregateCall call = assignment.value();
            if (getCountedForm(call) != null && (value == null || value.equals(call.argument()))) {
                value = call.argument();
            } else if (!AggregateDecomposition.isDecomposable(call)) {
                return node;
            }
        }
        return (value == null || value.isVolatile()) ? node : countByValue(aggregate, value);
    }

    private static @Nullable BiFunction<Expression, Expression, AggregateCall> getCountedForm(AggregateCall call) {
        return (!call.distinct() && call.reducer() instanceof ListReducer.Holistic holistic)
                ? holistic.countedForm()
                : null;
    }

    private static PlanNode countByValue(AggregateNode aggregate, Expression value) {
        Column valueColumn = Column.createUnique(value.type());
        AggregateCallSet partialCalls = new AggregateCallSet();
        AggregateCallSet finalCalls = new AggregateCallSet();
        List<Assignment<Expression>> results = new ArrayList<>();
        for (Assignment<AggregateCall> call : aggregate.calls()) {
            BiFunction<Expression, Expression, AggregateCall> countedForm = getCountedForm(call.value());
            Expression result = countedForm != null
                    ? finalCalls.addCall(countedForm.apply(valueColumn, partialCalls.addCall(AggregateCall.COUNT_ROWS)))
                    : AggregateDecomposition.bindResult(
                            call.value(),
                            partial -> finalCalls.addCall(
                                    AggregateDecomposition.getMergeFunction(partial), partialCalls.addCall(partial)));
            results.add(new Assignment<>(call.column(), result));
        }
        List<Column> partialKeys = new ArrayList<>(aggregate.keys());
        partialKeys.add(valueColumn);
        PlanNode input = new PlanNode.Project(aggregate.input(), List.of(new Assignment<>(valueColumn, value)));
        PlanNode counts = new AggregateNode(input, partialKeys, partialCalls.toAssignments());
        return new PlanNode.Project(new AggregateNode(counts, aggregate.keys(), finalCalls.toAssignments()), results);
    }
}
