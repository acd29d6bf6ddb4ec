package io.parquetjdbc.sql.plan;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.DecimalTypes;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.sql.resolve.PlaceholderTable;
import io.parquetjdbc.sql.resolve.TableSource;
import io.parquetjdbc.type.DataType;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/** Translates the tables of a query. */
record TableSourceTranslator(RelTranslator relTranslator) {
    /**
     * A recursive step such as {@code n * 1.5} would widen its column indefinitely, so the last widening selects the
     * maximum type.
     */
    private static final int MAX_WIDENINGS = 3;

    RelationPlan translate(PlaceholderTable table) {
        BindContext bindContext = relTranslator.translation().bindContext();
        TableSource source = table.getSource();
        if (source instanceof TableSource.Files files) {
            PlanNode.Scan scan =
                    PlanNode.Scan.of(bindContext.tableResolver().apply(files.name()), table.getColumnIndexes());
            return RelationPlan.of(scan, scan.columns());
        } else if (source instanceof TableSource.External external) {
            PlanNode.Scan scan =
                    PlanNode.Scan.of(bindContext.sourceResolver().apply(external.table()), table.getColumnIndexes());
            return RelationPlan.of(scan, scan.columns());
        }
        RelationPlan relation = switch (source) {
            case TableSource.Values values -> translateValues(values);
            case TableSource.Series series -> translateSeries(series);
            default -> translateCommonTable(source);
        };
        return new RelationPlan(
                relation.plan(),
                table.getColumnIndexes().stream().map(relation.row()::get).toList());
    }

    private RelationPlan translateValues(TableSource.Values source) {
        return new SetOperationTranslator(relTranslator.getBinder())
                .createUnionAll(
                        listRows(source).stream().map(this::translateRow).toList());
    }

    List<List<RexNode>> listRows(TableSource.Values source) {
        return Lists.partition(
                relTranslator.translation().query().valueLists().get(source.valueListIndex()), source.columnCount());
    }

    /** Each row has a separate plan, which contains only that row's subqueries. */
    RelationPlan translateRow(List<RexNode> cells) {
        return new RexTranslator(relTranslator, new RelationPlan(PlanNode.Values.createSingleRow(), List.of()))
                .translateProjection(cells);
    }

    private RelationPlan translateSeries(TableSource.Series source) {
        RelationPlan arguments = relTranslator.translateRoot(source.rootIndex());
        List<Long> integerArguments = arguments.row().stream()
                .flatMap(value -> value instanceof Literal literal && literal.value() instanceof Long number
                        ? Stream.of(number)
                        : Stream.empty())
                .toList();
        long step = integerArguments.size() == 3 ? integerArguments.get(2) : 1;
        if (integerArguments.size() < arguments.row().size() || integerArguments.size() > 3 || step == 0) {
            Expression list = relTranslator.getBinder().bindCall(source.functionName(), arguments.row());
            Column element = Column.createUnique(list.type().elementType());
            return new RelationPlan(
                    new PlanNode.Unnest(arguments.plan(), List.of(new Assignment<>(element, list)), false),
                    List.of(element));
        }
        long start = integerArguments.size() == 1 ? 0 : integerArguments.get(0);
        BigInteger span = BigInteger.valueOf(integerArguments.get(integerArguments.size() == 1 ? 0 : 1))
                .subtract(BigInteger.valueOf(start))
                .subtract(BigInteger.valueOf(source.functionName().equals("range") ? Long.signum(step) : 0));
        long rowCount = span.signum() == -Long.signum(step)
                ? 0
                : span.divide(BigInteger.valueOf(step))
                        .add(BigInteger.ONE)
                        .min(BigInteger.valueOf(Long.MAX_VALUE))
                        .longValue();
        Column number = Column.createUnique(DataType.BIGINT);
        return new RelationPlan(new PlanNode.Series(number, start, step, rowCount), List.of(number));
    }

    /** A table that is referenced more than once is materialized, unless it is only a scan that supports pushdown. */
    private RelationPlan translateCommonTable(TableSource source) {
        TranslationContext translation = relTranslator.translation();
        PlanNode.MaterializedScan materializedScan =
                translation.materializedScans().get(source);
        if (materializedScan == null && source instanceof TableSource.WorkTable(int seedRootIndex)) {
            // A probe translates a part of the step without the recursion around it.
            materializedScan = createWorkTableScan(Expression.getTypes(
                    relTranslator.translateRoot(seedRootIndex).row()));
        } else if (materializedScan == null) {
            RelationPlan relation = source instanceof TableSource.Recursive recursive
                    ? translateRecursiveTable(recursive)
                    : relTranslator.translateRoot(((TableSource.CommonTable) source).rootIndex());
            boolean isReused = translation.query().referenceCounts().getOrDefault(source, 0) > 1;
            // A correlated subquery would otherwise compute new random values of the table for each outer row.
            boolean isSharedByOuterRows =
                    !relTranslator.correlatedValues().isEmpty() && SubqueryPlanner.isVolatile(relation);
            materializedScan = (isReused || isSharedByOuterRows)
                            && !(relation.plan() instanceof PlanNode.Scan scan && scan.supportsPushdown())
                    ? translation.tryMaterialize(relation)
                    : null;
            if (materializedScan == null) {
                if (isReused
                        && SubqueryPlanner.isVolatile(relation)
                        && !translation.materializedRelations().canMaterialize(relation.plan())) {
                    throw ParquetException.unsupported(
                            "A common table that calls random() or uuid() and refers to outer rows cannot be used"
                                    + " twice. Define it in the outer query, and join it on the outer columns");
                }
                return relation;
            }
            translation.materializedScans().put(source, materializedScan);
        }
        return RelationPlan.ofMaterializedScan(materializedScan);
    }

    private PlanNode.MaterializedScan createWorkTableScan(List<DataType> types) {
        List<Column> columns = types.stream().map(Column::createUnique).toList();
        return new PlanNode.MaterializedScan(
                relTranslator.translation().materializedRelations().allocateKey(), columns, columns);
    }

    private RelationPlan translateRecursiveTable(TableSource.Recursive source) {
        TranslationContext translation = relTranslator.translation();
        SetOperationTranslator setOperations = new SetOperationTranslator(relTranslator.getBinder());
        RelationPlan seed = relTranslator.translateRoot(source.seedRootIndex());
        List<DataType> types = Expression.getTypes(seed.row());
        for (int wideningCount = 0; ; wideningCount++) {
            PlanNode.MaterializedScan workTableScan = createWorkTableScan(types);
            List<Column> columns = workTableScan.columns();
            translation.materializedScans().put(source.workTable(), workTableScan);
            RelationPlan step = relTranslator.translateRoot(source.stepRootIndex());
            List<DataType> widenedTypes =
                    SetOperationTranslator.findCommonTypes(List.of(RelationPlan.of(seed.plan(), columns), step));
            if (widenedTypes.equals(types) || wideningCount == MAX_WIDENINGS) {
                return RelationPlan.of(
                        new PlanNode.RecursiveUnion(
                                workTableScan.key(),
                                columns,
                                List.of(
                                        setOperations.castToTypes(seed, types).toSubPlan(),
                                        setOperations.castToTypes(step, types).toSubPlan()),
                                source.distinct()),
                        columns);
            }
            types = wideningCount == MAX_WIDENINGS - 1
                    ? Streams.zip(types.stream(), widenedTypes.stream(), DecimalTypes::getGrowthLimit)
                            .toList()
                    : widenedTypes;
        }
    }
}
