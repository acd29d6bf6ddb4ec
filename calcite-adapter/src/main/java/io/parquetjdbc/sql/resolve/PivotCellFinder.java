package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.syntax.SqlNodes;
import io.parquetjdbc.type.DataType;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Finds the values of an axis of PIVOT: in its IN list, in its subquery, or in the pivoted table. */
record PivotCellFinder(ResolvedFrom from, ExpressionResolver resolver, SqlParserPos position) {
    private static final int MAX_COLUMNS = 10_000;

    /** The resolved values that some axes have in one column of the result, and the label of that column. */
    record Cell(List<SqlNode> values, String label) {}

    /** @param entries the second operand of {@link Construct#PIVOT_AXIS} */
    List<Cell> findCells(List<SqlNode> axisValues, @Nullable SqlNode entries) {
        if (entries instanceof SqlNodeList list) {
            return list.stream()
                    .map(entry -> resolveEntry(entry, axisValues.size()))
                    .toList();
        } else if (entries == null) {
            SqlSelect select = QueryBlock.createSelect(axisValues, from.node(), position);
            select.setGroupBy(SqlNodes.list(axisValues, position));
            return readCells(new QueryBlock(select, Collections.nCopies(axisValues.size(), "")))
                    .sorted(Comparator.comparing(Cell::label))
                    .toList();
        }
        QueryBlock block = QueryResolver.resolve(entries, resolver.getContext());
        PivotResolver.checkValueCount(entries, block.labels().size(), axisValues.size());
        return readCells(block).toList();
    }

    /** A name is text, as in DuckDB. */
    private Cell resolveEntry(SqlNode entry, int valueCount) {
        SqlNodeList nodes = (SqlNodeList) SqlUtil.stripAs(entry);
        PivotResolver.checkValueCount(nodes, nodes.size(), valueCount);
        List<SqlNode> values = nodes.stream()
                .map(node -> node instanceof SqlIdentifier name && name.isSimple()
                        ? getOperators().createConstant(name.getSimple(), position)
                        : resolver.resolveScalar(node, "the IN list of PIVOT"))
                .toList();
        return new Cell(
                values,
                entry instanceof SqlCall alias
                        ? alias.<SqlIdentifier>operand(1).getSimple()
                        : IntStream.range(0, valueCount)
                                .mapToObj(i -> formatValue(nodes.get(i), values.get(i)))
                                .collect(Collectors.joining("_")));
    }

    private String formatValue(SqlNode node, SqlNode value) {
        if (node instanceof SqlIdentifier name && name.isSimple()) {
            return name.getSimple();
        } else if (node instanceof SqlLiteral literal && literal.getTypeName() != SqlTypeName.BOOLEAN) {
            return Objects.requireNonNullElse(literal.toValue(), "NULL");
        }
        Literal text = new ExpressionProbe(resolver.getContext().analysis())
                .tryEvaluate(getOperators().createCast(value, DataType.VARCHAR));
        if (text == null) {
            throw SqlErrors.createSyntaxError(
                    node, "A value in the IN list of PIVOT must be a constant, or have an alias");
        }
        return Objects.toString(text.value(), "NULL");
    }

    /** Runs {@code block}, and returns a cell for each distinct row that has no NULL. */
    private Stream<Cell> readCells(QueryBlock block) {
        StatementAnalysis analysis = resolver.getContext().analysis();
        if (getOperators().hasParameters() && analysis.getProbe().isDescribing()) {
            throw analysis.getProbe().createUnknownColumnsException();
        }
        int valueCount = block.labels().size();
        ResolvedFrom table = analysis.createTableReference(block);
        List<SqlNode> columns = IntStream.range(0, valueCount)
                .mapToObj(i -> table.createColumnReference(i, position))
                .toList();
        Stream<SqlNode> texts = columns.stream().map(column -> getOperators().createCast(column, DataType.VARCHAR));
        SqlSelect query =
                QueryBlock.createSelect(Stream.concat(columns.stream(), texts).toList(), table.node(), position);
        query.setWhere(getOperators()
                .createCondition(getOperators()
                        .createFunctionCall(
                                "and",
                                position,
                                columns.stream()
                                        .map(column -> getOperators().createFunctionCall("is not null", column))
                                        .toList())));
        List<List<Literal>> rows = analysis.getProbe().readRows(query, MAX_COLUMNS + 1);
        if (rows == null) {
            throw SqlErrors.withPosition(
                    position,
                    ErrorCode.UNSUPPORTED,
                    "PIVOT cannot find values that depend on outer rows; list them with IN (...)");
        }
        checkColumnCount(rows.size());
        return rows.stream()
                .distinct()
                .map(row -> new Cell(
                        row.subList(0, valueCount).stream()
                                .map(value -> getOperators().createLiteral(value, position))
                                .toList(),
                        row.subList(valueCount, row.size()).stream()
                                .map(text -> (String) text.value())
                                .collect(Collectors.joining("_"))));
    }

    /** Returns the cross product of {@code cells} and those of a further axis. */
    List<Cell> combineCells(List<Cell> cells, List<Cell> axisCells, int aggregateCount) {
        checkColumnCount((long) cells.size() * axisCells.size() * aggregateCount);
        return cells.stream()
                .flatMap(cell -> axisCells.stream()
                        .map(axisCell -> new Cell(
                                Stream.concat(cell.values().stream(), axisCell.values().stream())
                                        .toList(),
                                cell.values().isEmpty() ? axisCell.label() : cell.label() + "_" + axisCell.label())))
                .toList();
    }

    private void checkColumnCount(long columnCount) {
        if (columnCount > MAX_COLUMNS) {
            throw SqlErrors.withPosition(
                    position,
                    ErrorCode.LIMIT_EXCEEDED,
                    "PIVOT makes more than " + MAX_COLUMNS
                            + " columns; filter its table, or list the values with IN (...)");
        }
    }

    private OpaqueOperatorTable getOperators() {
        return resolver.getContext().getOperators();
    }
}
