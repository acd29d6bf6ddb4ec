package io.parquetjdbc.engine;

import static io.parquetjdbc.engine.LimitedMemoryPlans.AMPLE_BYTES;
import static io.parquetjdbc.engine.LimitedMemoryPlans.bindCall;
import static io.parquetjdbc.engine.LimitedMemoryPlans.bindText;
import static io.parquetjdbc.engine.LimitedMemoryPlans.createTable;
import static io.parquetjdbc.engine.LimitedMemoryPlans.executePlan;
import static io.parquetjdbc.engine.LimitedMemoryPlans.executeWithSuspension;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.engine.physical.PhysicalPlan;
import io.parquetjdbc.engine.physical.PhysicalPlanner;
import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.engine.plan.SubPlan;
import io.parquetjdbc.engine.plan.WindowNode;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.WindowCall;
import io.parquetjdbc.type.DataType;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A FULL JOIN on row numbers streams its inputs, whose batches have different sizes. */
class PositionalJoinTest {
    @Test
    void streamsInOrderAndResumesAfterSuspension() {
        PlanNode left = createTable(20_000, List.of(id -> bindText(id, 100)));
        PlanNode right = createTable(13_001, List.of(id -> bindText(id, 30)));
        List<Column> columns =
                Stream.concat(left.columns().stream(), right.columns().stream()).toList();
        long[] expected = executePlan(joinOn(left, right, columns, List::getFirst), AMPLE_BYTES)
                .getSortedHashes();

        PlanNode positional = joinOn(numberRows(left), numberRows(right), columns, List::getLast);
        LimitedMemoryPlans.Result result = executeWithSuspension(positional, 8 << 20);
        assertThat(result.getSortedHashes()).hasSize(20_000).isEqualTo(expected);
        assertThat(result.maxIdleBytes()).isLessThan(1 << 20);
        assertThat(executePlan(positional, 8 << 20).rowHashes()).isEqualTo(result.rowHashes());
        assertThat(new PhysicalPlanner(_ -> 0, () -> {})
                        .planQuery(new QueryPlan(positional))
                        .result()
                        .inputs())
                .singleElement()
                .isInstanceOf(PhysicalPlan.Zip.class);
    }

    private static PlanNode numberRows(PlanNode input) {
        return new WindowNode(
                input,
                List.of(),
                List.of(),
                List.of(new Assignment<>(
                        Column.createUnique(DataType.BIGINT), WindowCall.of(WindowCall.Function.ROW_NUMBER))));
    }

    private static PlanNode joinOn(
            PlanNode left, PlanNode right, List<Column> columns, Function<List<Column>, Column> keySelector) {
        Expression condition = bindCall("=", keySelector.apply(left.columns()), keySelector.apply(right.columns()));
        PlanNode join = new JoinNode(JoinNode.Type.FULL, left, right, List.of(condition));
        return new PlanNode.UnionAll(Column.createUniqueLike(columns), List.of(new SubPlan(join, columns)));
    }
}
