package io.parquetjdbc.session;

import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.engine.plan.GroupingSetsNode;
import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.table.ColumnPath;
import io.parquetjdbc.table.TableProvider;
import io.parquetjdbc.type.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Describes the columns of a plan's result, and finds those that are direct references to table columns. */
final class ResultFieldResolver {
    private final Map<Expression.Column, ResultField> fieldsByScanColumn = new HashMap<>();
    private final Map<TableName, TableProvider> tables;

    private ResultFieldResolver(Map<TableName, TableProvider> tables) {
        this.tables = tables;
    }

    static List<ResultField> resolveFields(List<String> labels, QueryPlan plan, Map<TableName, TableProvider> tables) {
        ResultFieldResolver resolver = new ResultFieldResolver(tables);
        resolver.visitPlan(plan.result().plan(), false);
        return IntStream.range(0, labels.size())
                .mapToObj(i -> {
                    Expression.Column column = plan.result().columns().get(i);
                    ResultField origin = resolver.fieldsByScanColumn.get(column);
                    Field field = new Field(
                            labels.get(i),
                            column.type(),
                            origin == null || origin.field().nullable());
                    return origin == null
                            ? new ResultField(field)
                            : new ResultField(field, origin.schema(), origin.table());
                })
                .toList();
    }

    /** @param isNullPadded whether an ancestor operator may replace the values of {@code plan} with NULL */
    @SuppressWarnings("ReferenceEquality")
    private void visitPlan(PlanNode plan, boolean isNullPadded) {
        if (plan instanceof PlanNode.Scan scan) {
            tables.forEach((name, table) -> {
                if (table == scan.table()) {
                    addScanColumns(scan, name, isNullPadded);
                }
            });
        } else if (plan instanceof JoinNode join) {
            visitPlan(join.left(), isNullPadded || join.type() == JoinNode.Type.FULL);
            visitPlan(join.right(), isNullPadded || join.type() != JoinNode.Type.INNER);
        } else {
            plan.getInputs().forEach(input -> visitPlan(input, isNullPadded || plan instanceof GroupingSetsNode));
        }
    }

    private void addScanColumns(PlanNode.Scan scan, TableName name, boolean isNullPadded) {
        for (int i = 0; i < scan.columns().size(); i++) {
            ColumnPath path = scan.paths().get(i);
            Field field = scan.table().columns().get(path.columnIndex());
            if (path.fieldIndexes().isEmpty()) {
                fieldsByScanColumn.put(
                        scan.columns().get(i),
                        new ResultField(
                                new Field(field.name(), field.type(), isNullPadded || field.nullable()),
                                name.getSchema(),
                                name.isPath() ? "" : scan.table().name()));
            }
        }
    }
}
