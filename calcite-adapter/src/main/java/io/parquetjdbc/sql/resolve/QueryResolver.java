package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.syntax.SqlNodes;
import io.parquetjdbc.sql.syntax.UnionByName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Resolves the kinds of query: WITH, set operations and VALUES here, and SELECT through {@link SelectResolver}. */
final class QueryResolver {
    private QueryResolver() {}

    static QueryBlock resolve(SqlNode query, ResolverContext context) {
        return context.analysis().runWithDepthLimit(query, () -> resolveWithOrder(query, List.of(), context));
    }

    private static QueryBlock resolveWithOrder(SqlNode query, List<SqlNode> orderKeys, ResolverContext context) {
        if (query instanceof SqlWith with) {
            ResolverContext innerContext = context;
            Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
            for (SqlNode item : with.withList) {
                SqlIdentifier name = ((SqlWithItem) item).name;
                if (!names.add(name.getSimple())) {
                    throw SqlErrors.withPosition(
                            name.getParserPosition(),
                            ErrorCode.DUPLICATE_NAME,
                            "The WITH clause defines " + name + " more than once");
                }
                innerContext = innerContext.withCommonTable(resolveCommonTable((SqlWithItem) item, innerContext));
            }
            return resolveWithOrder(with.body, orderKeys, innerContext);
        } else if (query instanceof SqlSelect select) {
            return SelectResolver.resolve(select, orderKeys, context);
        }
        QueryBlock block;
        if (query instanceof SqlOrderBy orderBy) {
            block = resolveWithLimit(orderBy, context);
        } else if (query.isA(SqlKind.SET_QUERY)) {
            block = resolveSetOperation((SqlCall) query, context);
        } else {
            block = resolveValues(query, context);
        }
        return orderKeys.isEmpty() ? block : SelectResolver.applyOrderBy(block, orderKeys, context);
    }

    private static QueryBlock resolveWithLimit(SqlOrderBy query, ResolverContext context) {
        QueryBlock block = resolveWithOrder(query.query, query.orderList, context);
        return query.offset == null && query.fetch == null
                ? block
                : new LimitResolver(context).applyLimit(block, query.offset, query.fetch);
    }

    private static ResolverContext.CommonTable resolveCommonTable(SqlWithItem item, ResolverContext context) {
        String name = item.name.getSimple();
        List<String> columnNames = SqlNodes.names(item.columnList);
        StatementAnalysis analysis = context.analysis();
        if (!item.recursive.booleanValue()
                || item.query.getKind() != SqlKind.UNION
                || ((SqlCall) item.query).getOperator() instanceof UnionByName) {
            QueryBlock block = resolve(item.query, context).withLabels(columnNames);
            return new ResolverContext.CommonTable(
                    name, new TableSource.CommonTable(analysis.addRoot(block.query())), block.labels());
        }
        SqlCall union = (SqlCall) item.query;
        QueryBlock seed = resolve(union.operand(0), context).withLabels(columnNames);

        TableSource.WorkTable workTable = new TableSource.WorkTable(analysis.addRoot(seed.query()));
        QueryBlock step = resolve(
                union.operand(1),
                context.withCommonTable(new ResolverContext.CommonTable(name, workTable, seed.labels())));
        SqlNode unionQuery = combineBlocks(union.getOperator(), union.getParserPosition(), List.of(seed, step))
                .query();
        TableSource source = analysis.getReferenceCounts().containsKey(workTable)
                ? new TableSource.Recursive(
                        workTable.seedRootIndex(),
                        analysis.addRoot(step.query()),
                        workTable,
                        !((SqlSetOperator) union.getOperator()).isAll())
                : new TableSource.CommonTable(analysis.addRoot(unionQuery));
        return new ResolverContext.CommonTable(name, source, seed.labels());
    }

    private static QueryBlock resolveSetOperation(SqlCall call, ResolverContext context) {
        boolean isUnion = call.getKind() == SqlKind.UNION;
        List<QueryBlock> blocks = (isUnion ? SqlNodes.flattenChain(call) : call.getOperandList())
                .stream().map(operand -> resolve(operand, context)).toList();
        if (call.getOperator() instanceof UnionByName union) {
            return combineBlocks(
                    union.isAll() ? SqlStdOperatorTable.UNION_ALL : SqlStdOperatorTable.UNION,
                    call.getParserPosition(),
                    alignColumnsByName(blocks, context));
        }
        return combineBlocks(call.getOperator(), call.getParserPosition(), blocks);
    }

    /** Gives each of {@code blocks} the columns of all, in order of first appearance, with NULL for those that it lacks. */
    private static List<QueryBlock> alignColumnsByName(List<QueryBlock> blocks, ResolverContext context) {
        Set<String> seenLabels = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> labels = blocks.stream()
                .flatMap(block -> block.labels().stream())
                .filter(seenLabels::add)
                .toList();
        List<QueryBlock> alignedBlocks = new ArrayList<>();
        for (QueryBlock block : blocks) {
            SqlParserPos position = block.getPosition();
            ResolvedFrom rows = context.analysis().createTableReference(block);
            Map<String, SqlNode> valuesByLabel = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            for (String label : block.labels()) {
                if (valuesByLabel.put(label, rows.createColumnReference(valuesByLabel.size(), position)) != null) {
                    throw SqlErrors.withPosition(
                            position,
                            ErrorCode.DUPLICATE_NAME,
                            "UNION BY NAME needs distinct column names, but " + label + " occurs twice");
                }
            }
            List<SqlNode> values = labels.stream()
                    .map(label -> valuesByLabel.computeIfAbsent(
                            label, _ -> context.getOperators().createConstant(null, position)))
                    .toList();
            alignedBlocks.add(new QueryBlock(QueryBlock.createSelect(values, rows.node(), position), labels));
        }
        return alignedBlocks;
    }

    /** Combines {@code blocks} with {@code operator}, as a balanced tree to limit the depth. */
    private static QueryBlock combineBlocks(SqlOperator operator, SqlParserPos position, List<QueryBlock> blocks) {
        if (blocks.size() == 1) {
            return blocks.get(0);
        }
        QueryBlock left = combineBlocks(operator, position, blocks.subList(0, blocks.size() / 2));
        QueryBlock right = combineBlocks(operator, position, blocks.subList(blocks.size() / 2, blocks.size()));
        if (left.labels().size() != right.labels().size()) {
            throw SqlErrors.createSyntaxError(
                    right.query(),
                    "The two sides of " + operator.getKind() + " have "
                            + left.labels().size() + " and " + right.labels().size() + " columns");
        }
        return new QueryBlock(operator.createCall(position, left.query(), right.query()), left.labels());
    }

    private static QueryBlock resolveValues(SqlNode query, ResolverContext context) {
        if (query.getKind() != SqlKind.VALUES) {
            throw SqlErrors.createUnsupportedError(query, query.getKind().name().replace('_', ' ') + " as a query");
        }
        List<SqlNode> rows = ((SqlCall) query).getOperandList();
        int columnCount = ((SqlCall) rows.get(0)).operandCount();
        ExpressionResolver expressionResolver = new ExpressionResolver(context, Scope.EMPTY);
        List<SqlNode> values = new ArrayList<>();
        for (SqlNode row : rows) {
            if (((SqlCall) row).operandCount() != columnCount) {
                throw SqlErrors.createSyntaxError(
                        row, "Each row of VALUES must have " + columnCount + " values, as the first has");
            }
            ExpressionResolver.requireUnnamedFields((SqlCall) row)
                    .getOperandList()
                    .forEach(value -> values.add(expressionResolver.resolveScalar(value, "VALUES")));
        }
        SqlParserPos position = query.getParserPosition();
        List<String> labels = IntStream.rangeClosed(1, columnCount)
                .mapToObj(i -> "column" + i)
                .toList();
        return createValues(values, labels, position, context);
    }

    /** Returns a query of the resolved {@code cells}, which are in row-major order. */
    static QueryBlock createValues(
            List<SqlNode> cells, List<String> labels, SqlParserPos position, ResolverContext context) {
        int columnCount = labels.size();
        TableSource source = new TableSource.Values(context.analysis().addValueList(cells), columnCount);
        return new QueryBlock(
                context.analysis()
                        .createTableReference(source, List.of(), labels, position)
                        .selectLeadingColumns(columnCount),
                labels);
    }
}
