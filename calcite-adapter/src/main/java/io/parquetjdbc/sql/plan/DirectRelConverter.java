package io.parquetjdbc.sql.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.parquetjdbc.cancellation.PlanningCancellation;
import io.parquetjdbc.sql.resolve.OpaqueOperatorTable;
import io.parquetjdbc.sql.resolve.OperatorDescriptor;
import io.parquetjdbc.sql.resolve.OrderByItems;
import io.parquetjdbc.sql.resolve.PlaceholderTable;
import io.parquetjdbc.sql.resolve.QueryBlock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptAbstractTable;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalIntersect;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalMinus;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSetOperator;
import org.jspecify.annotations.Nullable;

/**
 * Builds the relational tree of a resolved query without Calcite's validator and converter, which take a third of a new
 * JVM's first query. It accepts only valid queries without grouping sets; Calcite converts or rejects the others.
 */
final class DirectRelConverter {
    private final Map<String, PlaceholderTable> tables;
    private final RelFactory factory;

    /**
     * The columns that an expression may reference.
     *
     * @param indexesByName the index of each column in the FROM clause, by its qualified name
     * @param offset the index of the first column of the expression's input, which is not 0 in a nested join
     */
    private record InputColumns(Map<List<String>, Integer> indexesByName, int offset) {}

    DirectRelConverter(Map<String, PlaceholderTable> tables, RelFactory factory) {
        this.tables = tables;
        this.factory = factory;
    }

    /** Throws {@link ValidatorRequiredException} if Calcite must convert {@code query}. */
    RelNode convertQuery(SqlNode query) {
        PlanningCancellation.checkCancelled();
        if (query instanceof SqlSelect select) {
            return convertSelect(select);
        } else if (query instanceof SqlCall call && call.getOperator() instanceof SqlSetOperator operator) {
            List<RelNode> inputs = List.of(convertQuery(call.operand(0)), convertQuery(call.operand(1)));
            RelOptCluster cluster = factory.cluster();
            RelTraitSet traits = cluster.traitSet();
            return switch (call.getKind()) {
                case UNION -> new LogicalUnion(cluster, traits, inputs, operator.isAll());
                case INTERSECT -> new LogicalIntersect(cluster, traits, inputs, operator.isAll());
                default -> new LogicalMinus(cluster, traits, inputs, operator.isAll());
            };
        }
        throw new ValidatorRequiredException();
    }

    private RelNode convertSelect(SqlSelect select) {
        InputColumns columns = new InputColumns(new HashMap<>(), 0);
        RelNode rows = select.getFrom() == null
                ? factory.createSingleRow()
                : convertSource(select.getFrom(), columns.indexesByName());
        if (select.getWhere() != null) {
            rows = factory.createFilter(rows, convertScalar(select.getWhere(), columns));
        }
        List<RexNode> values = new ArrayList<>();
        for (SqlNode item : select.getSelectList()) {
            values.add(convertExpression(item.getKind() == SqlKind.AS ? ((SqlCall) item).operand(0) : item, columns));
        }
        boolean isAggregate =
                select.getGroup() != null || select.getHaving() != null || AggregateRelBuilder.hasAggregate(values);
        if (select.hasOrderBy() || select.getOffset() != null || select.getFetch() != null) {
            // The resolver puts these clauses in a query of their own, which only selects columns.
            if (isAggregate || select.isDistinct() || !values.stream().allMatch(RexInputRef.class::isInstance)) {
                throw new ValidatorRequiredException();
            }
            rows = convertSort(select, rows, columns);
        }
        rows = isAggregate ? convertAggregate(select, rows, values, columns) : factory.createProject(rows, values);
        return select.isDistinct() ? factory.createAggregate(rows, values.size(), List.of()) : rows;
    }

    private RelNode convertAggregate(SqlSelect select, RelNode input, List<RexNode> values, InputColumns columns) {
        List<RexNode> keys = new ArrayList<>();
        for (SqlNode key : select.getGroup() == null ? List.<SqlNode>of() : select.getGroup()) {
            keys.add(convertScalar(key, columns));
        }
        RexNode having = select.getHaving() == null ? null : convertExpression(select.getHaving(), columns);
        return new AggregateRelBuilder(factory, keys).build(input, values, having);
    }

    private RelNode convertSort(SqlSelect select, RelNode input, InputColumns columns) {
        List<RelFieldCollation> keys = new ArrayList<>();
        for (SqlNode key : select.getOrderList() == null ? List.<SqlNode>of() : select.getOrderList()) {
            OperatorDescriptor.SortOrder order = OrderByItems.getSortOrder(key);
            if (!(convertExpression(OrderByItems.getValue(key), columns) instanceof RexInputRef column)) {
                throw new ValidatorRequiredException();
            }
            keys.add(new RelFieldCollation(
                    column.getIndex(),
                    order.descending() ? RelFieldCollation.Direction.DESCENDING : RelFieldCollation.Direction.ASCENDING,
                    order.nullsFirst() ? RelFieldCollation.NullDirection.FIRST : RelFieldCollation.NullDirection.LAST));
        }
        return LogicalSort.create(
                input,
                RelCollations.of(keys),
                convertRowCount(select.getOffset(), columns),
                convertRowCount(select.getFetch(), columns));
    }

    private @Nullable RexNode convertRowCount(@Nullable SqlNode rowCount, InputColumns columns) {
        return rowCount == null ? null : convertExpression(rowCount, columns);
    }

    /** Appends the columns of {@code source} to {@code columnIndexes}. */
    private RelNode convertSource(SqlNode source, Map<List<String>, Integer> columnIndexes) {
        PlanningCancellation.checkCancelled();
        RelOptCluster cluster = factory.cluster();
        if (source instanceof SqlIdentifier alias) {
            PlaceholderTable table = requireNonNull(tables.get(alias.getSimple()));
            addColumns(alias.getSimple(), table.getColumnIndexes(), columnIndexes);
            return new LogicalTableScan(
                    cluster,
                    cluster.traitSet(),
                    List.of(),
                    new NamedTable(
                            alias.getSimple(), factory, table.getColumnIndexes().size()));
        } else if (source instanceof SqlJoin join
                && join.getJoinType() == JoinType.INNER
                && join.getCondition() != null) {
            InputColumns columns = new InputColumns(columnIndexes, columnIndexes.size());
            RelNode left = convertSource(join.getLeft(), columnIndexes);
            RelNode right = convertSource(join.getRight(), columnIndexes);
            RexNode condition = convertScalar(join.getCondition(), columns);
            return new LogicalJoin(
                    cluster,
                    cluster.traitSet(),
                    List.of(),
                    left,
                    right,
                    condition,
                    ImmutableSet.of(),
                    JoinRelType.INNER,
                    /* semiJoinDone= */ false,
                    ImmutableList.of());
        } else if (source instanceof SqlCall call && call.getKind() == SqlKind.AS && call.operandCount() == 2) {
            RelNode rows = convertQuery(call.operand(0));
            addColumns(
                    call.<SqlIdentifier>operand(1).getSimple(),
                    IntStream.range(0, countColumns(call.operand(0))).boxed().toList(),
                    columnIndexes);
            return rows;
        }
        throw new ValidatorRequiredException();
    }

    private static int countColumns(SqlNode query) {
        return query instanceof SqlSelect select
                ? select.getSelectList().size()
                : countColumns(((SqlCall) query).operand(0));
    }

    private static void addColumns(
            String alias, List<Integer> sourceIndexes, Map<List<String>, Integer> columnIndexes) {
        for (int sourceIndex : sourceIndexes) {
            columnIndexes.put(List.of(alias, QueryBlock.formatColumnName(sourceIndex)), columnIndexes.size());
        }
    }

    private RexNode convertScalar(SqlNode node, InputColumns columns) {
        RexNode value = convertExpression(node, columns);
        if (AggregateRelBuilder.hasAggregate(List.of(value))) {
            throw new ValidatorRequiredException();
        }
        return value;
    }

    /** Converts the cells of a VALUES clause, which reference no column. */
    List<RexNode> convertCells(List<SqlNode> cells) {
        return convertExpressions(cells, new InputColumns(Map.of(), 0));
    }

    private List<RexNode> convertExpressions(List<SqlNode> nodes, InputColumns columns) {
        List<RexNode> expressions = new ArrayList<>();
        for (SqlNode node : nodes) {
            expressions.add(convertExpression(node, columns));
        }
        return expressions;
    }

    private RexNode convertExpression(SqlNode node, InputColumns columns) {
        PlanningCancellation.checkCancelled();
        int index = node instanceof SqlIdentifier name ? columns.indexesByName().getOrDefault(name.names, -1) : -1;
        if (index >= columns.offset()) {
            return factory.createColumnReference(index - columns.offset());
        } else if (node instanceof SqlCall call && OpaqueOperatorTable.isOpaque(call.getOperator())) {
            return factory.createCall(call.getOperator(), convertExpressions(call.getOperandList(), columns));
        }
        throw new ValidatorRequiredException();
    }

    private static final class NamedTable extends RelOptAbstractTable {
        @SuppressWarnings("NullAway") // Only a planner would ask for the schema.
        NamedTable(String name, RelFactory factory, int columnCount) {
            super(null, name, factory.createRowType(columnCount));
        }
    }
}
