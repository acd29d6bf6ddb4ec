package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.resolve.SelectList.Item;
import io.parquetjdbc.sql.syntax.Construct;
import io.parquetjdbc.sql.syntax.SqlNodes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * Resolves a SELECT and its ORDER BY. The innermost query computes the select items and the other values that later
 * clauses need; QUALIFY, DISTINCT and ORDER BY each wrap the previous query.
 */
final class SelectResolver {
    private static final int MAX_GROUPING_SETS = 4096;

    private final ResolverContext context;
    private final ExpressionResolver expressionResolver;
    private final List<Item> items;
    private final List<SqlNode> values;

    /** An ORDER BY key. {@code valueIndex} is the index of its expression in {@code values}. */
    private record OrderKey(int valueIndex, OperatorDescriptor.SortOrder sortOrder) {}

    private SelectResolver(ExpressionResolver expressionResolver, List<Item> items) {
        this.context = expressionResolver.getContext();
        this.expressionResolver = expressionResolver;
        this.items = items;
        this.values = new ArrayList<>(items.stream().map(Item::value).toList());
    }

    static QueryBlock resolve(SqlSelect select, List<SqlNode> order, ResolverContext context) {
        ResolvedFrom from = resolveFrom(select, context);
        ExpressionResolver expressionResolver =
                new ExpressionResolver(context, from == null ? Scope.EMPTY : from.scope());
        expressionResolver.addWindows(select.getWindowList());
        SelectList selectList = new SelectList(select.getSelectList(), expressionResolver);
        if (selectList.getItems().isEmpty()) {
            throw SqlErrors.createSyntaxError(select, "The select list has no remaining columns");
        }
        List<SqlNode> distinctKeys = select.getDistinctOn() == null ? List.of() : select.getDistinctOn();
        return new SelectResolver(expressionResolver, selectList.getItems())
                .resolveClauses(select, from, distinctKeys, order);
    }

    /** Returns null for a SELECT that needs no table. Calcite requires one for WHERE, GROUP BY and HAVING. */
    private static @Nullable ResolvedFrom resolveFrom(SqlSelect select, ResolverContext context) {
        FromResolver fromResolver = new FromResolver(context);
        if (select.getFrom() != null) {
            return fromResolver.resolve(select.getFrom());
        }
        boolean requiresTable = select.getWhere() != null || select.getGroup() != null || select.getHaving() != null;
        return requiresTable ? fromResolver.createSingleRowTable(select.getParserPosition()) : null;
    }

    /**
     * Applies ORDER BY to a query that is not a SELECT, such as a set operation. A key may use a table qualifier from
     * within it.
     */
    static QueryBlock applyOrderBy(QueryBlock block, List<SqlNode> order, ResolverContext context) {
        ResolvedFrom from = context.analysis().createTableReference(block);
        List<Item> items = IntStream.range(0, block.labels().size())
                .mapToObj(i -> new Item(
                        from.createColumnReference(i, block.getPosition()),
                        block.labels().get(i),
                        false))
                .toList();
        Scope scope = from.scope();
        for (SqlNode node : order.stream().flatMap(SqlNodes::streamSubtree).toList()) {
            if (node instanceof SqlIdentifier name
                    && name.names.size() == 2
                    && scope.findColumns(name.names.subList(0, 1)).isEmpty()) {
                scope = scope.concat(new Scope(
                        List.of(new Scope.RangeVariable(
                                name.names.subList(0, 1), from.scope().columns())),
                        List.of()));
            }
        }
        return new SelectResolver(new ExpressionResolver(context, scope), items)
                .resolveClauses(SqlNodes.createSelect(List.of(), null, block.getPosition()), from, List.of(), order);
    }

    private QueryBlock resolveClauses(
            SqlSelect select, @Nullable ResolvedFrom from, List<SqlNode> distinctOn, List<SqlNode> orderBy) {
        SqlParserPos position = select.getParserPosition();
        SqlNode where = select.getWhere() == null
                ? null
                : context.getOperators()
                        .createCondition(expressionResolver.resolveScalar(expandCondition(select.getWhere()), "WHERE"));
        SqlNodeList group = select.getGroup() == null ? null : resolveGroupBy(select.getGroup());
        expressionResolver.preferAggregateAliases(group == null ? List.of() : group);
        SqlNode having = select.getHaving() == null
                ? null
                : context.getOperators().createCondition(resolveHaving(select.getHaving(), group));
        List<OrderKey> order =
                expandColumns(orderBy).stream().flatMap(this::resolveOrderKeys).toList();
        if (select.isDistinct()) {
            checkOrderIsSelected(orderBy);
        }
        int distinctColumnCount = values.size();
        List<Integer> distinctKeyIndexes =
                expandColumns(distinctOn).stream().map(this::resolveKeyIndex).toList();
        int qualifyIndex = select.getQualify() == null
                ? -1
                : addValue(expressionResolver.resolve(expandCondition(select.getQualify())));

        List<SqlNode> groupKeys = group == null ? List.of() : GroupingKeys.listKeys(group);
        if (CollatedKeys.hasCollatedKey(groupKeys)) {
            values.replaceAll(value -> CollatedKeys.replaceUngrouped(value, groupKeys));
            having = having == null ? null : CollatedKeys.replaceUngrouped(having, groupKeys);
        }
        if (group != null && context.getOperators().hasParameters()) {
            KeyMatcher matcher = new KeyMatcher(context.getOperators(), "GROUP BY", groupKeys);
            values.replaceAll(matcher::replaceUngrouped);
            having = having == null ? null : matcher.replaceUngrouped(having);
        }

        SqlSelect query = QueryBlock.createSelect(values, from == null ? null : from.node(), position);
        query.setWhere(where);
        query.setGroupBy(group);
        query.setHaving(having);
        if (qualifyIndex >= 0) {
            query = applyFilter(query, rows -> rows.createColumnReference(qualifyIndex, position));
        }
        if (!distinctKeyIndexes.isEmpty()) {
            query = applyFilter(query, rows -> createFirstRowCondition(rows, distinctKeyIndexes, order, position));
        }
        if (select.isDistinct()) {
            query = createDerivedTable(query).selectLeadingColumns(distinctColumnCount);
            query.setOperand(0, SqlNodeList.of(SqlSelectKeyword.DISTINCT.symbol(position)));
        }
        if (!order.isEmpty() || query.getSelectList().size() > items.size()) {
            ResolvedFrom rows = createDerivedTable(query);
            query = rows.selectLeadingColumns(items.size());
            query.setOrderBy(order.isEmpty() ? null : SqlNodes.list(createSortKeys(rows, order, position), position));
        }
        return new QueryBlock(query, items.stream().map(Item::label).toList());
    }

    /** Returns {@code expressions} with a repetition for each column of a COLUMNS among them. */
    private List<SqlNode> expandColumns(List<SqlNode> expressions) {
        for (SqlNode expression : expressions) {
            if (!SqlNodes.findColumnsCalls(expression).isEmpty()) {
                return new ColumnsExpander(expressionResolver).expandAll(expressions);
            }
        }
        return expressions;
    }

    /** A condition must hold for each column of its COLUMNS. The terms of an AND are repeated separately. */
    private SqlNode expandCondition(SqlNode condition) {
        if (SqlNodes.findColumnsCalls(condition).isEmpty()) {
            return condition;
        }
        List<SqlNode> terms =
                condition.getKind() == SqlKind.AND ? SqlNodes.flattenChain((SqlCall) condition) : List.of(condition);
        return SqlNodes.call("and", condition.getParserPosition(), expandColumns(terms));
    }

    private SqlNode resolveHaving(SqlNode having, @Nullable SqlNodeList group) {
        SqlNode condition = expressionResolver.resolve(expandCondition(having));
        if (hasUngroupedWindowOrUnnest(condition, group == null ? List.of() : GroupingKeys.listKeys(group))) {
            throw SqlErrors.createSyntaxError(having, "A window function or UNNEST is not allowed in HAVING");
        }
        return condition;
    }

    private static boolean hasUngroupedWindowOrUnnest(SqlNode value, List<SqlNode> groupKeys) {
        if (OpaqueOperatorTable.streamDescriptors(value).noneMatch(ExpressionResolver::isWindowOrUnnest)
                || groupKeys.stream().anyMatch(key -> key.equalsDeep(value, Litmus.IGNORE))) {
            return false;
        }
        OperatorDescriptor descriptor = OpaqueOperatorTable.findDescriptor(value);
        return (descriptor != null && ExpressionResolver.isWindowOrUnnest(descriptor))
                || SqlNodes.getChildren(value).stream().anyMatch(child -> hasUngroupedWindowOrUnnest(child, groupKeys));
    }

    private static boolean hasWindow(SqlNode value) {
        return OpaqueOperatorTable.streamDescriptors(value).anyMatch(OperatorDescriptor.Over.class::isInstance);
    }

    /** With DISTINCT, a key of ORDER BY may differ from a select item only in its parameters, or by a COLLATE clause. */
    private void checkOrderIsSelected(List<SqlNode> orderBy) {
        KeyMatcher matcher = new KeyMatcher(
                context.getOperators(), "the select list of DISTINCT", List.copyOf(values.subList(0, items.size())));
        for (int i = items.size(); i < values.size(); i++) {
            SqlNode key = values.get(i);
            SqlNode matched = items.stream().anyMatch(item -> CollatedKeys.isCollationOf(key, item.value()))
                    ? key
                    : matcher.findMatchingKeys(key);
            if (matched == null) {
                throw SqlErrors.createSyntaxError(
                        orderBy.get(0), "With DISTINCT, each ORDER BY expression must be in the select list");
            }
            values.set(i, matched);
        }
    }

    private ResolvedFrom createDerivedTable(SqlSelect query) {
        return context.analysis()
                .createTableReference(new QueryBlock(
                        query, Collections.nCopies(query.getSelectList().size(), "")));
    }

    private SqlSelect applyFilter(SqlSelect query, Function<ResolvedFrom, SqlNode> condition) {
        ResolvedFrom rows = createDerivedTable(query);
        SqlSelect filtered = rows.selectLeadingColumns(values.size());
        filtered.setWhere(context.getOperators().createCondition(condition.apply(rows)));
        return filtered;
    }

    private SqlNode createFirstRowCondition(
            ResolvedFrom rows, List<Integer> keyIndexes, List<OrderKey> order, SqlParserPos position) {
        OpaqueOperatorTable operators = context.getOperators();
        SqlNode rowNumber = operators.createWindowCall(
                "row_number",
                keyIndexes.stream()
                        .map(index -> rows.createColumnReference(index, position))
                        .toList(),
                createSortKeys(rows, order, position),
                position);
        return operators.createFunctionCall("=", rowNumber, operators.createConstant(1L, position));
    }

    private static List<SqlNode> createSortKeys(ResolvedFrom rows, List<OrderKey> order, SqlParserPos position) {
        return order.stream()
                .map(key ->
                        OrderByItems.createKey(rows.createColumnReference(key.valueIndex(), position), key.sortOrder()))
                .toList();
    }

    private Stream<OrderKey> resolveOrderKeys(SqlNode key) {
        SqlNode value = OrderByItems.getValue(key);
        return (value.getKind() == SqlKind.ORDER_BY_ALL
                        ? IntStream.range(0, items.size())
                        : IntStream.of(resolveKeyIndex(value)))
                .mapToObj(valueIndex -> new OrderKey(valueIndex, OrderByItems.getSortOrder(key)));
    }

    /**
     * Returns the index in {@code values} of the value of {@code key}, adding it if absent. A simple name matches a
     * label first.
     */
    private int resolveKeyIndex(SqlNode key) {
        Item collatedItem =
                Construct.find(key) == Construct.COLLATE ? findSortedItem(((SqlCall) key).operand(0)) : null;
        if (collatedItem != null) {
            SqlNode collation = expressionResolver.resolve(((SqlCall) key).operand(1));
            return addValue(context.getOperators().createFunctionCall("collate", collatedItem.value(), collation));
        }
        Item item = findSortedItem(key);
        List<Item> matchingItems = key instanceof SqlIdentifier name && name.isSimple()
                ? IdentifierMatcher.findMatches(items, Item::label, name.getSimple())
                : List.of();
        if (matchingItems.stream()
                .anyMatch(
                        other -> !other.value().equalsDeep(matchingItems.get(0).value(), Litmus.IGNORE))) {
            throw SqlErrors.createSyntaxError(key, "The name " + key + " is ambiguous: the select list has it twice");
        }
        if (item != null) {
            return addValue(item.value());
        }
        return addValue(
                matchingItems.isEmpty() ? resolveKey(key) : matchingItems.get(0).value());
    }

    private int addValue(SqlNode value) {
        int valueIndex = IntStream.range(0, values.size())
                .filter(i -> values.get(i).equalsDeep(value, Litmus.IGNORE))
                .findFirst()
                .orElse(values.size());
        if (valueIndex == values.size()) {
            values.add(value);
        }
        return valueIndex;
    }

    /** As a whole key of ORDER BY, {@code #2} is the second select item, and not the second column of FROM. */
    private @Nullable Item findSortedItem(SqlNode key) {
        return findItemByOrdinal(Construct.find(key) == Construct.COLUMN_ORDINAL ? ((SqlCall) key).operand(0) : key);
    }

    /** Returns the select item at the 1-based ordinal {@code key}, or null if {@code key} is not an integer literal. */
    private @Nullable Item findItemByOrdinal(SqlNode key) {
        if (!(key instanceof SqlNumericLiteral number) || !number.isInteger()) {
            return null;
        }
        double ordinal = number.getValueAs(BigDecimal.class).doubleValue();
        if (ordinal < 1 || ordinal > items.size()) {
            throw SqlErrors.createSyntaxError(
                    key, "There is no item " + key + " in the select list, which has " + items.size());
        }
        return items.get((int) ordinal - 1);
    }

    private SqlNodeList resolveGroupBy(SqlNodeList keys) {
        if (keys.size() == 1 && keys.get(0).getKind() == SqlKind.GROUP_BY_ALL) {
            List<SqlNode> groupKeys = values.stream()
                    .filter(value -> !ExpressionResolver.hasAggregate(value)
                            && !hasWindow(value)
                            && SqlNodes.streamSubtree(value).anyMatch(SqlIdentifier.class::isInstance))
                    .toList();
            return SqlNodes.list(groupKeys, keys.getParserPosition());
        } else if (GroupingKeys.countSets(keys.getList()) > MAX_GROUPING_SETS) {
            throw SqlErrors.withPosition(
                    keys.getParserPosition(),
                    ErrorCode.LIMIT_EXCEEDED,
                    "GROUP BY makes more than " + MAX_GROUPING_SETS + " grouping sets");
        }
        return GroupingKeys.expandIfKeyRepeats(SqlNodes.list(
                expandColumns(keys).stream().map(this::resolveGroupKey).toList(), keys.getParserPosition()));
    }

    private SqlNode resolveGroupKey(SqlNode key) {
        if (GroupingKeys.isGrouping(key)) {
            return ((SqlCall) key)
                    .getOperator()
                    .createCall(
                            key.getParserPosition(),
                            ((SqlCall) key)
                                    .getOperandList().stream()
                                            .map(this::resolveGroupKey)
                                            .toList());
        }
        Item item = findItemByOrdinal(key);
        if (key instanceof SqlNodeList) {
            return key;
        }
        // An UNNEST in a key is expanded before the rows are grouped.
        SqlNode value = item != null ? item.value() : resolveKey(key);
        return ExpressionResolver.hasAggregate(value) || hasWindow(value)
                ? ExpressionResolver.requireScalar(value, key, "GROUP BY")
                : value;
    }

    /**
     * Resolves a top-level key. One that names or repeats a volatile select item resolves to that item, as in
     * PostgreSQL.
     */
    private SqlNode resolveKey(SqlNode key) {
        SqlNode resolved = expressionResolver.resolveAllowingVolatileAlias(key);
        List<SqlNode> itemValues = values.subList(0, items.size());
        if (!OpaqueOperatorTable.isVolatile(resolved) || itemValues.contains(resolved)) {
            return resolved;
        }
        return itemValues.stream()
                .filter(value -> OpaqueOperatorTable.equalsIgnoringInstances(value, resolved))
                .findFirst()
                .orElse(resolved);
    }
}
