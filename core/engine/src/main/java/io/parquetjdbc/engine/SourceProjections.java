package io.parquetjdbc.engine;

import io.parquetjdbc.engine.physical.PhysicalPlan;
import io.parquetjdbc.engine.stream.TransformSource;
import io.parquetjdbc.expression.AggregateCall;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.runtime.BatchSource;
import java.util.List;
import java.util.stream.Stream;

/** Adapts the columns of a source to those that its consumer expects. */
final class SourceProjections {
    private SourceProjections() {}

    static List<Expression> appendPositionColumn(List<Column> columns) {
        return Stream.concat(columns.stream(), Stream.of(AggregateCall.POSITION))
                .toList();
    }

    /** Returns a source that evaluates {@code expressions} over {@code source}, whose columns are {@code layout}. */
    static BatchSource projectSource(
            BatchSource source, List<? extends Expression> layout, List<? extends Expression> expressions) {
        return layout.equals(expressions)
                ? source
                : TransformSource.createProjection(
                        source,
                        expressions.stream()
                                .map(Expression.createPositionMapper(layout))
                                .toList());
    }

    /** Narrows {@code source}, which holds all columns of the logical node, to those of {@code node}. */
    static BatchSource selectOutput(BatchSource source, PhysicalPlan node) {
        return projectSource(source, node.logical().columns(), node.columns());
    }
}
