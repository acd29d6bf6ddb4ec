package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.resolve.PivotCellFinder.Cell;
import io.parquetjdbc.sql.resolve.SelectList.Item;
import io.parquetjdbc.sql.syntax.SqlNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Resolves PIVOT as a query that has a row for each group, and a column for each aggregate and combination of axis values. */
final class PivotResolver {
    private final ResolverContext context;
    private final OpaqueOperatorTable operators;
    private final SqlParserPos position;
    private final ResolvedFrom from;
    private final ExpressionResolver resolver;

    private PivotResolver(SqlCall pivot, ResolverContext context) {
        this.context = context;
        this.operators = context.getOperators();
        this.position = pivot.getParserPosition();
        this.from = new FromResolver(context).resolve(pivot.operand(0));
        this.resolver = new ExpressionResolver(context, from.scope());
    }

    /** Resolves a call of {@link Construct#PIVOT}. */
    static QueryBlock resolve(SqlCall pivot, ResolverContext context) {
        return new PivotResolver(pivot, context).resolve(pivot.operand(1), pivot.operand(2), pivot.operand(3));
    }

    private QueryBlock resolve(SqlNodeList axes, SqlNodeList aggregateNodes, @Nullable SqlNodeList groupKeys) {
        List<Item> aggregates = resolveAggregates(aggregateNodes, !axes.isEmpty() || groupKeys == null);
        PivotCellFinder cellFinder = new PivotCellFinder(from, resolver, position);
        List<SqlNode> axisValues = new ArrayList<>();
        List<Cell> cells = List.of(new Cell(List.of(), ""));
        for (SqlNode node : axes) {
            SqlCall axis = (SqlCall) node;
            List<SqlNode> values = axis.<SqlNodeList>operand(0).stream()
                    .map(value -> resolver.resolveScalar(value, "the ON clause of PIVOT"))
                    .toList();
            axisValues.addAll(values);
            List<Cell> axisCells = cellFinder.findCells(values, axis.operand(1));
            cells = cellFinder.combineCells(cells, axisCells, aggregates.size());
        }
        List<Item> keys = List.of();
        if (groupKeys != null) {
            keys = groupKeys.stream().map(this::resolveGroupKey).toList();
        } else if (!axes.isEmpty()) {
            keys = listUnreferencedColumns(
                    from,
                    Stream.concat(axisValues.stream(), aggregates.stream().map(Item::value))
                            .toList(),
                    position);
        }
        PivotAggregation aggregation = new PivotAggregation(
                context, from.node(), keys.stream().map(Item::value).toList(), axisValues, cells, position);
        return createQuery(
                aggregation.createInput(aggregates.stream().map(Item::value).toList()), keys, cells, aggregates);
    }

    private QueryBlock createQuery(
            PivotAggregation.Input input, List<Item> keys, List<Cell> cells, List<Item> aggregates) {
        List<SqlNode> values = new ArrayList<>(input.keys());
        List<String> labels = new ArrayList<>(keys.stream().map(Item::label).toList());
        for (int cellIndex = 0; cellIndex < cells.size(); cellIndex++) {
            Cell cell = cells.get(cellIndex);
            for (Item aggregate : aggregates) {
                if (cell.values().isEmpty()) {
                    values.add(aggregate.value());
                    labels.add(aggregate.label());
                } else {
                    values.add(input.createCellValue(aggregate.value(), cellIndex));
                    labels.add(
                            aggregate.hasAlias() || aggregates.size() > 1
                                    ? cell.label() + "_" + aggregate.label()
                                    : cell.label());
                }
            }
        }
        if (values.isEmpty()) {
            // Without rows there is no value to name a column after.
            values.add(operators.createConstant(null, position));
            labels.add("NULL");
        }
        SqlSelect select = QueryBlock.createSelect(values, input.from(), position);
        select.setGroupBy(input.isGrouped() ? null : SqlNodes.list(input.keys(), position));
        return new QueryBlock(select, makeUnique(labels));
    }

    private List<Item> resolveAggregates(SqlNodeList nodes, boolean countsByDefault) {
        if (nodes.isEmpty() && countsByDefault) {
            return List.of(new Item(resolver.resolve(SqlNodes.call("count", position, List.of())), "count(*)", false));
        }
        List<Item> aggregates = new SelectList(nodes, resolver).getItems();
        for (Item item : aggregates) {
            if (!ExpressionResolver.hasAggregate(item.value())) {
                throw SqlErrors.createSyntaxError(
                        item.value(), "PIVOT needs an aggregate such as sum(x) or first(x), not " + item.label());
            }
        }
        return aggregates;
    }

    private Item resolveGroupKey(SqlNode key) {
        if (!(key instanceof SqlIdentifier name)) {
            throw SqlErrors.createSyntaxError(
                    key, "The GROUP BY of PIVOT takes column names; compute the key in a subquery");
        }
        return new Item(resolver.resolve(name), resolver.findLabel(name), false);
    }

    /** Returns the visible columns of {@code from} that none of the resolved {@code values} references. */
    static List<Item> listUnreferencedColumns(ResolvedFrom from, List<SqlNode> values, SqlParserPos position) {
        Set<List<String>> referencedNames =
                values.stream().flatMap(PivotResolver::streamColumnNames).collect(Collectors.toSet());
        return from.scope().getVisibleColumns().stream()
                .map(column -> new Item(column.referenceFactory().apply(position), column.label(), false))
                .filter(item -> streamColumnNames(item.value()).noneMatch(referencedNames::contains))
                .toList();
    }

    private static Stream<List<String>> streamColumnNames(SqlNode value) {
        return SqlNodes.streamSubtree(value)
                .filter(SqlIdentifier.class::isInstance)
                .map(name -> ((SqlIdentifier) name).names);
    }

    /** Appends _1, _2 and so on to each label that repeats an earlier one, ignoring case. */
    private static List<String> makeUnique(List<String> labels) {
        Set<String> usedLabels = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> uniqueLabels = new ArrayList<>();
        for (String label : labels) {
            String uniqueLabel = label.isEmpty() ? "''" : label;
            for (int suffix = 1; !usedLabels.add(uniqueLabel); suffix++) {
                uniqueLabel = label + "_" + suffix;
            }
            uniqueLabels.add(uniqueLabel);
        }
        return uniqueLabels;
    }

    static void checkValueCount(SqlNode values, int valueCount, int columnCount) {
        if (valueCount != columnCount) {
            throw SqlErrors.createSyntaxError(
                    values, "There are " + valueCount + " values here for " + columnCount + " columns");
        }
    }
}
