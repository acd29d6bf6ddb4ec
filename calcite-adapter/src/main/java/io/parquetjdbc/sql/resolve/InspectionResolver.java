package io.parquetjdbc.sql.resolve;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.sql.syntax.SqlNodes;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Resolves DESCRIBE and SUMMARIZE as tables. */
record InspectionResolver(ResolverContext context) {
    QueryBlock resolveDescribe(SqlNode query) {
        SqlParserPos position = query.getParserPosition();
        List<SqlNode> cells = new ArrayList<>();
        for (Field column : getColumns(QueryResolver.resolve(query, context))) {
            cells.add(context.getOperators().createConstant(column.name(), position));
            cells.add(context.getOperators().createConstant(column.type().toString(), position));
        }
        return QueryResolver.createValues(cells, List.of("column_name", "column_type"), position, context);
    }

    QueryBlock resolveSummarize(SqlNode query) {
        QueryBlock source = QueryResolver.resolve(query, context);
        QueryProbe probe = context.analysis().getProbe();
        SqlNode summary = new SummarizeRewriter(query)
                .createSummaryQuery(getColumns(source), countRows(source), probe.getMemoryLimit());
        return QueryResolver.resolve(summary, context);
    }

    private List<Field> getColumns(QueryBlock block) {
        context.analysis().recordTypeDependency();
        List<DataType> types = context.analysis().getProbe().getColumnTypes(block.query());
        return IntStream.range(0, types.size())
                .mapToObj(i -> new Field(block.labels().get(i), types.get(i), true))
                .toList();
    }

    /** Returns the number of rows, or 0 if it is not needed or depends on an outer row. It only determines a sampling rate. */
    private long countRows(QueryBlock block) {
        StatementAnalysis analysis = context.analysis();
        analysis.disableCaching();
        SqlNode count = new ExpressionResolver(context, Scope.EMPTY)
                .resolve(SqlNodes.call("count", block.getPosition(), List.of()));
        SqlNode query = QueryBlock.createSelect(
                List.of(count), analysis.createTableReference(block).node(), block.getPosition());
        List<List<Literal>> rows =
                analysis.getProbe().isDescribing() ? null : analysis.getProbe().readRows(query, 1);
        return rows == null
                ? 0
                : (Long) requireNonNull(rows.getFirst().getFirst().value());
    }
}
