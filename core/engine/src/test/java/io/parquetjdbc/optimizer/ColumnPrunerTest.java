package io.parquetjdbc.optimizer;

import static io.parquetjdbc.optimizer.TestPlans.applyRule;
import static io.parquetjdbc.optimizer.TestPlans.bindCall;
import static io.parquetjdbc.optimizer.TestPlans.bindLessThan;
import static io.parquetjdbc.optimizer.TestPlans.createColumn;
import static io.parquetjdbc.optimizer.TestPlans.createScan;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.engine.plan.AggregateNode;
import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.engine.plan.SubPlan;
import io.parquetjdbc.engine.plan.WindowNode;
import io.parquetjdbc.expression.AggregateCall;
import io.parquetjdbc.expression.AggregateFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.HigherOrderFunction;
import io.parquetjdbc.expression.WindowCall;
import io.parquetjdbc.table.ColumnPath;
import io.parquetjdbc.table.RequiredSubfields;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ColumnPrunerTest {
    private final Column a = createColumn();
    private final Column b = createColumn();
    private final Column c = createColumn();
    private final PlanNode.Scan scan = createScan(a, b);
    private final PlanNode.Scan scanOfB =
            new PlanNode.Scan(scan.table(), List.of(b), List.of(ColumnPath.of(1)), List.of());

    @Test
    void removesUnusedProjectionWithItsInputColumn() {
        PlanNode project = new PlanNode.Project(scan, List.of(new Assignment<>(c, bindCall("+", a, a))));
        assertThat(applyRule(new ColumnPruner(), project, b)).isEqualTo(scanOfB);
    }

    @Test
    void keepsColumnsOfScanPredicates() {
        PlanNode filtered = scan.addConditions(List.of(bindLessThan(a, 5)));
        assertThat(applyRule(new ColumnPruner(), filtered, b)).isEqualTo(filtered);
    }

    @Test
    void removesUnusedAggregateCallButKeepsGroupKeys() {
        PlanNode aggregate = new AggregateNode(
                scan, List.of(b), List.of(new Assignment<>(c, new AggregateCall(AggregateFunction.SUM, a, false))));
        assertThat(applyRule(new ColumnPruner(), aggregate))
                .isEqualTo(new AggregateNode(scanOfB, List.of(b), List.of()));
    }

    @Test
    void removesUnusedWindow() {
        PlanNode window = new WindowNode(
                scan, List.of(a), List.of(), List.of(new Assignment<>(c, WindowCall.of(WindowCall.Function.RANK))));
        assertThat(applyRule(new ColumnPruner(), window, b)).isEqualTo(scanOfB);
    }

    @Test
    void removesMarkJoinWhoseMarkIsUnused() {
        PlanNode join = new JoinNode(
                JoinNode.Type.MARK,
                scan,
                createScan(c),
                List.of(bindCall("=", a, c)),
                Column.createUnique(DataType.BOOLEAN),
                false);
        assertThat(applyRule(new ColumnPruner(), join, b)).isEqualTo(scanOfB);
    }

    @Test
    void readsOnlyAccessedStructField() {
        Column struct = Column.createUnique(DataType.nested(
                Kind.STRUCT, List.of(new Field("x", DataType.BIGINT, true), new Field("y", DataType.BIGINT, true))));
        PlanNode.Scan structScan = createScan(struct);
        PlanNode.Project project =
                new PlanNode.Project(structScan, List.of(new Assignment<>(c, new Expression.FieldAccess(struct, 1))));
        ColumnPath secondFieldOnly = ColumnPath.of(0).withSubfields(RequiredSubfields.ALL.wrapInParent(1));
        assertThat(applyRule(new ColumnPruner(), project, c))
                .isEqualTo(project.withInput(
                        new PlanNode.Scan(structScan.table(), List.of(struct), List.of(secondFieldOnly), List.of())));
    }

    @Test
    void readsOnlyElementFieldThatLambdaAccesses() {
        Column element = Column.createUnique(DataType.nested(
                Kind.STRUCT, List.of(new Field("x", DataType.BIGINT, true), new Field("y", DataType.BIGINT, true))));
        Column list = Column.createUnique(DataType.array(element.type()));
        Expression.Lambda lambda = Expression.Lambda.of(List.of(element), new Expression.FieldAccess(element, 1));
        Assignment<Expression> values =
                Assignment.of(new Expression.HigherOrderCall(HigherOrderFunction.TRANSFORM, list, lambda, null, null));
        PlanNode.Scan listScan = createScan(list);
        PlanNode.Project project = new PlanNode.Project(listScan, List.of(values));
        ColumnPath secondFieldOnly = ColumnPath.of(0)
                .withSubfields(RequiredSubfields.ALL.wrapInParent(1).wrapInParent(0));
        assertThat(applyRule(new ColumnPruner(), project, values.column()))
                .isEqualTo(project.withInput(
                        new PlanNode.Scan(listScan.table(), List.of(list), List.of(secondFieldOnly), List.of())));
    }

    @Test
    void removesUnreadSharedRelationsAndColumns() {
        SubPlan shared = new SubPlan(scan, List.of(a, b));
        PlanNode sharedScan = new PlanNode.MaterializedScan(1, List.of(createColumn(), c), List.of(a, b));
        QueryPlan query = new QueryPlan(Map.of(1, shared, 2, shared), new SubPlan(sharedScan, List.of(c)));
        assertThat(new ColumnPruner().rewriteQuery(query))
                .isEqualTo(new QueryPlan(
                        Map.of(1, new SubPlan(scanOfB, List.of(b))),
                        new SubPlan(new PlanNode.MaterializedScan(1, List.of(c), List.of(b)), List.of(c))));
    }
}
