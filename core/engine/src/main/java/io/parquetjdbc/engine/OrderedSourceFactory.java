package io.parquetjdbc.engine;

import static io.parquetjdbc.engine.SourceProjections.projectSource;

import io.parquetjdbc.engine.physical.PhysicalPlan;
import io.parquetjdbc.engine.physical.ProjectedInput;
import io.parquetjdbc.engine.scan.DynamicFilter;
import io.parquetjdbc.engine.sort.ExternalSort;
import io.parquetjdbc.engine.sort.ScanTopN;
import io.parquetjdbc.engine.sort.TopN;
import io.parquetjdbc.engine.stream.RowOrdinalStage;
import io.parquetjdbc.engine.stream.TransformSource;
import io.parquetjdbc.engine.window.WindowOperator;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.order.SortKey;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.SupportsLateTopN.TopNScan;
import java.util.List;

/** Opens the operators that order their input: sorts, top-N and windows. */
final class OrderedSourceFactory {
    private final OperatorFactory operators;
    private final LeafSourceFactory leaves;
    private final QueryContext context;

    OrderedSourceFactory(OperatorFactory operators, LeafSourceFactory leaves, QueryContext context) {
        this.operators = operators;
        this.leaves = leaves;
        this.context = context;
    }

    BatchSource openExternalSort(PhysicalPlan.ExternalSort node, List<DynamicFilter> filters) {
        List<? extends Expression> layout = node.input().expressions();
        ExternalSort sort = new ExternalSort(
                Expression.getTypes(layout), SortKey.of(node.logical().order(), 0), context);
        return projectSource(
                sort.run(operators.openUnaryInput(node, QueryProfile.InputMode.DRAINS, filters)),
                layout,
                node.columns());
    }

    BatchSource openTopN(PhysicalPlan.TopN node, List<DynamicFilter> filters) {
        List<? extends Expression> layout = node.input().expressions();
        TopN topN =
                new TopN(Expression.getTypes(layout), SortKey.of(node.logical().order(), 0), node.rowCount(), context);
        BatchSource input = operators.openUnaryInput(node, QueryProfile.InputMode.DRAINS, filters);
        return openTopRows(topN.run(new TransformSource(input, RowOrdinalStage::new)), layout, node);
    }

    BatchSource openScanTopN(PhysicalPlan.ScanTopN node, List<DynamicFilter> filters) {
        List<Expression> expressions = node.scanExpressions().stream()
                .map(Expression.createPositionMapper(node.scan().columns()))
                .toList();
        ScanTopN topN = new ScanTopN(node.rowCount(), leaves.createScanOpener(node.scan(), node), context);
        TopNScan scan = (TopNScan) leaves.planScan(node.scan(), filters);
        BatchSource rows = topN.run(scan, expressions, SortKey.of(node.logical().order(), 0));
        return openTopRows(rows, node.layout(), node);
    }

    /** Always projects, because {@code rows} has a row id after the columns of {@code layout}. */
    private static BatchSource openTopRows(BatchSource rows, List<? extends Expression> layout, PhysicalPlan node) {
        return TransformSource.createProjection(
                rows,
                node.columns().stream()
                        .map(Expression.createPositionMapper(layout))
                        .toList());
    }

    BatchSource openWindow(PhysicalPlan.SortedWindow node, List<DynamicFilter> filters) {
        WindowOperator windowOperator = new WindowOperator(node.logical(), node.columns(), context);
        ProjectedInput input = ProjectedInput.of(node.input(), windowOperator.getInputs());
        BatchSource rows = operators.openInput(
                input,
                node,
                QueryProfile.InputMode.DRAINS,
                OperatorFactory.propagateFilters(node, node.input(), filters));
        return windowOperator.run(
                node.rankLimit() == null ? rows : windowOperator.filterByRank(rows, node.rankLimit()));
    }
}
