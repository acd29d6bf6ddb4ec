package io.parquetjdbc.sql.resolve;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.sql.resolve.PivotCellFinder.Cell;
import io.parquetjdbc.sql.syntax.SqlNodes;
import io.parquetjdbc.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Computes the cells of a PIVOT. Few cells are filtered aggregates. With many, testing each row for each cell would be quadratic, so the
 * rows are grouped by the axes too, and each result is then placed at the index of its cell.
 */
final class PivotAggregation {
    private static final int MAX_FILTERED_CELL_COUNT = 8;

    private final ResolverContext context;
    private final OpaqueOperatorTable operators;
    private final SqlNode from;
    private final List<SqlNode> keys;
    private final List<SqlNode> axisValues;
    private final List<Cell> cells;
    private final SqlParserPos position;

    /**
     * The table that the result is selected from.
     *
     * @param isGrouped whether it has one row for each value of {@code keys}, instead of needing GROUP BY
     * @param callMapper returns the value of a resolved aggregate call for a cell index
     */
    record Input(
            SqlNode from, List<SqlNode> keys, boolean isGrouped, BiFunction<SqlNode, Integer, SqlNode> callMapper) {
        SqlNode createCellValue(SqlNode aggregate, int cellIndex) {
            return replaceAggregates(aggregate, call -> callMapper.apply(call, cellIndex));
        }
    }

    PivotAggregation(
            ResolverContext context,
            SqlNode from,
            List<SqlNode> keys,
            List<SqlNode> axisValues,
            List<Cell> cells,
            SqlParserPos position) {
        this.context = context;
        this.operators = context.getOperators();
        this.from = from;
        this.keys = keys;
        this.axisValues = axisValues;
        this.cells = cells;
        this.position = position;
    }

    /** @param aggregates the resolved expressions of USING */
    Input createInput(List<SqlNode> aggregates) {
        List<SqlNode> calls = new ArrayList<>();
        boolean readsOnlyCalls = true;
        for (SqlNode aggregate : aggregates) {
            SqlNode remainder = replaceAggregates(aggregate, call -> {
                calls.add(call);
                return SqlNodeList.EMPTY;
            });
            readsOnlyCalls &= SqlNodes.streamSubtree(remainder).noneMatch(SqlIdentifier.class::isInstance);
        }
        List<Literal> emptyValues = cells.size() > MAX_FILTERED_CELL_COUNT && readsOnlyCalls && selectsSingleValues()
                ? evaluateWithoutRows(calls)
                : null;
        return emptyValues == null
                ? new Input(
                        from, keys, false, (call, cellIndex) -> addFilter(call, createCondition(cells.get(cellIndex))))
                : createGroupedInput(calls, emptyValues);
    }

    /** Returns the value of each of {@code calls} in an empty cell, or null if the table depends on an outer row. */
    private @Nullable List<Literal> evaluateWithoutRows(List<SqlNode> calls) {
        SqlSelect query = QueryBlock.createSelect(calls, from, position);
        query.setWhere(operators.createCondition(operators.createConstant(false, position)));
        List<List<Literal>> rows = context.analysis().getProbe().readRows(query, 1);
        return rows == null ? null : rows.getFirst();
    }

    private Input createGroupedInput(List<SqlNode> calls, List<Literal> emptyValues) {
        SqlNode anyCellCondition = createAnyCellCondition();
        int keyCount = keys.size();
        int groupKeyCount = keyCount + axisValues.size();
        Table groups = selectGroups(
                from,
                Stream.concat(keys.stream(), axisValues.stream()).toList(),
                calls.stream().map(call -> addFilter(call, anyCellCondition)));
        Table cellTable = createCellTable();
        List<SqlNode> equalities = IntStream.range(0, axisValues.size())
                .mapToObj(i -> operators.createFunctionCall(
                        "=",
                        groups.columns().get(keyCount + i),
                        cellTable.columns().get(i)))
                .toList();
        SqlNode cellIndexes = createList(cellTable.columns().getLast());
        Table rows = selectGroups(
                JoinResolver.createJoin(
                        JoinNode.Type.LEFT,
                        groups.node(),
                        cellTable.node(),
                        operators.createFunctionCall("and", position, equalities),
                        operators),
                groups.columns().subList(0, keyCount),
                groups.columns().stream()
                        .skip(groupKeyCount)
                        .map(value -> operators.createFunctionCall(
                                "list scatter", createList(value), cellIndexes, createInteger(cells.size()))));
        return new Input(rows.node(), rows.columns().subList(0, keyCount), true, (call, cellIndex) -> {
            int callIndex = calls.indexOf(call);
            SqlNode value = operators.createFunctionCall(
                    "element_at", rows.columns().get(keyCount + callIndex), createInteger(cellIndex + 1));
            // An aggregate that has a value without rows, such as count, is never NULL with rows.
            Literal emptyValue = emptyValues.get(callIndex);
            return emptyValue.value() == null
                    ? value
                    : operators.createFunctionCall("coalesce", value, operators.createLiteral(emptyValue, position));
        });
    }

    private record Table(SqlNode node, List<SqlNode> columns) {}

    private Table selectGroups(SqlNode source, List<SqlNode> groupKeys, Stream<SqlNode> aggregates) {
        List<SqlNode> values = Stream.concat(groupKeys.stream(), aggregates).toList();
        SqlSelect query = QueryBlock.createSelect(values, source, position);
        query.setGroupBy(SqlNodes.list(groupKeys, position));
        return createTable(new QueryBlock(query, Collections.nCopies(values.size(), "")));
    }

    /** Returns a row for each cell: its values, and its index. */
    private Table createCellTable() {
        List<SqlNode> values = new ArrayList<>();
        for (int cellIndex = 0; cellIndex < cells.size(); cellIndex++) {
            values.addAll(cells.get(cellIndex).values());
            values.add(createInteger(cellIndex));
        }
        return createTable(
                QueryResolver.createValues(values, Collections.nCopies(axisValues.size() + 1, ""), position, context));
    }

    private Table createTable(QueryBlock block) {
        ResolvedFrom table = context.analysis().createTableReference(block);
        return new Table(
                table.node(),
                IntStream.range(0, block.labels().size())
                        .mapToObj(i -> table.createColumnReference(i, position))
                        .toList());
    }

    private SqlNode createList(SqlNode value) {
        return operators.createCall(
                new OperatorDescriptor.Aggregate("list", 1, false, false, List.of(), false), position, List.of(value));
    }

    private SqlNode createInteger(long value) {
        return operators.createConstant(value, position);
    }

    /** Whether each of {@code cells} has constants other than NULL that equal at most one value of their axes, which coercion could break. */
    private boolean selectsSingleValues() {
        context.analysis().recordTypeDependency();
        for (int i = 0; i < axisValues.size(); i++) {
            DataType axisType = new ExpressionProbe(context.analysis()).getType(axisValues.get(i));
            for (Cell cell : cells) {
                if (!(OpaqueOperatorTable.findDescriptor(cell.values().get(i))
                                instanceof OperatorDescriptor.Constant(Literal literal))
                        || literal.value() == null
                        || !(literal.type().equals(axisType)
                                || (literal.type().isExactNumber() && axisType.isExactNumber()))) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Returns a condition that is true for the rows of all {@code cells}. The arguments of an aggregate may fail for other rows. */
    private SqlNode createAnyCellCondition() {
        return operators.createFunctionCall(
                "and",
                position,
                IntStream.range(0, axisValues.size())
                        .mapToObj(i -> operators.createFunctionCall(
                                "in",
                                position,
                                Stream.concat(
                                                Stream.of(axisValues.get(i)),
                                                cells.stream()
                                                        .map(cell ->
                                                                cell.values().get(i))
                                                        .distinct())
                                        .toList()))
                        .toList());
    }

    private SqlNode createCondition(Cell cell) {
        return operators.createFunctionCall(
                "and",
                position,
                IntStream.range(0, axisValues.size())
                        .mapToObj(i -> operators.createFunctionCall(
                                "is not distinct from",
                                axisValues.get(i),
                                cell.values().get(i)))
                        .toList());
    }

    /** Returns the resolved {@code value} with the result of {@code mapper} for each of its aggregate calls. */
    private static SqlNode replaceAggregates(SqlNode value, UnaryOperator<SqlNode> mapper) {
        if (OpaqueOperatorTable.findDescriptor(value) instanceof OperatorDescriptor.Aggregate) {
            return mapper.apply(value);
        }
        return value instanceof SqlCall call
                ? call.getOperator()
                        .createCall(
                                call.getParserPosition(),
                                call.getOperandList().stream()
                                        .map(operand -> replaceAggregates(operand, mapper))
                                        .toList())
                : value;
    }

    private SqlNode addFilter(SqlNode call, SqlNode condition) {
        OperatorDescriptor.Aggregate aggregate =
                (OperatorDescriptor.Aggregate) requireNonNull(OpaqueOperatorTable.findDescriptor(call));
        List<SqlNode> operands = new ArrayList<>(((SqlCall) call).getOperandList());
        int filterIndex = aggregate.argumentCount();
        operands.add(
                filterIndex,
                aggregate.hasFilter()
                        ? operators.createFunctionCall("and", condition, operands.remove(filterIndex))
                        : condition);
        return operators.createCall(aggregate.withFilter(), call.getParserPosition(), operands);
    }
}
