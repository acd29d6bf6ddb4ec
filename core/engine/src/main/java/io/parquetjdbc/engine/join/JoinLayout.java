package io.parquetjdbc.engine.join;

import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.engine.scan.DynamicFilter;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.function.comparison.ComparisonOperator;
import io.parquetjdbc.expression.function.comparison.ComparisonPredicate;
import io.parquetjdbc.expression.order.SortKey;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.Batch;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes a join in terms of its build and probe sides: the columns of each side's batches, and the rows to output.
 */
public final class JoinLayout {
    /** The rows of one side that are output without a row of the other side. */
    enum SingleSideOutput {
        NONE,
        MATCHED,
        UNMATCHED,
        ALL
    }

    /**
     * A comparison of {@code probeColumn} with the build column at {@code buildIndex}, from which a dynamic filter can
     * be derived.
     */
    record FilterableComparison(Column probeColumn, ComparisonOperator comparison, int buildIndex, boolean nullSafe) {}

    /**
     * The indexes of the probe and build columns that an inequality compares.
     *
     * @param acceptsNull whether the condition is {@code inequality IS NOT FALSE}, so that NULL is an open end
     */
    record BandBound(int probeIndex, int buildIndex, boolean isStrict, boolean acceptsNull) {}

    /**
     * The inequalities that bound a probe value from below and from above. A join with keys has them only if one has an open
     * end, as for ASOF: most keys select so few rows that sorting them would not pay.
     */
    final @Nullable BandBound lowerBound;

    final @Nullable BandBound upperBound;

    /** Whether {@link #condition} consists of the two bounds and nothing else. */
    final boolean hasOnlyBandCondition;

    final boolean emitsPairs;
    final SingleSideOutput probeOnlyOutput;
    final SingleSideOutput buildOnlyOutput;
    final int keyCount;

    /** The number of leading build columns from which indexes and dynamic filters are built. */
    final int indexedColumnCount;

    /** For each key, whether NULL matches NULL. */
    final List<Boolean> nullSafe = new ArrayList<>();

    final List<FilterableComparison> filterableComparisons = new ArrayList<>();

    /** A predicate on probe columns only. A row that fails it has no match. */
    final @Nullable Expression guard;

    /** The residual predicate on pairs with equal keys, over the {@link #conditionColumns}. */
    final @Nullable Expression condition;

    /** Indexes into the concatenation of the probe columns, the build columns and the mark. */
    final int[] conditionColumns;

    final int[] outputColumns;

    /** The most rows of a batch whose columns fit in {@link Batch#MAX_BYTES} if all have a fixed width. */
    final int maxBatchRowCount;

    private final List<Expression> probeExpressions = new ArrayList<>();
    private final List<Expression> buildExpressions = new ArrayList<>();

    public JoinLayout(JoinNode join, List<Column> requiredColumns) {
        emitsPairs = join.type().emitsPairs();
        SingleSideOutput leftOutput = switch (join.type()) {
            case INNER -> SingleSideOutput.NONE;
            case SEMI -> SingleSideOutput.MATCHED;
            case MARK -> SingleSideOutput.ALL;
            case LEFT, FULL, ANTI -> SingleSideOutput.UNMATCHED;
        };
        SingleSideOutput rightOutput =
                join.type() == JoinNode.Type.FULL ? SingleSideOutput.UNMATCHED : SingleSideOutput.NONE;
        probeOnlyOutput = join.buildsLeft() ? rightOutput : leftOutput;
        buildOnlyOutput = join.buildsLeft() ? leftOutput : rightOutput;
        Set<Column> probeColumns = new HashSet<>(join.getProbeSide().columns());
        Set<Column> buildColumns = new HashSet<>(join.getBuildSide().columns());
        List<Expression> guards = new ArrayList<>();
        List<Expression> residuals = new ArrayList<>();
        List<ComparisonPredicate> comparisons = new ArrayList<>();
        List<ComparisonPredicate> openComparisons = new ArrayList<>();
        for (Expression term : join.conditions()) {
            ComparisonPredicate openComparison = findOpenComparison(term, probeColumns, buildColumns);
            openComparisons.addAll(openComparison == null ? List.of() : List.of(openComparison));
            ComparisonPredicate predicate = ComparisonPredicate.findBetween(term, probeColumns, buildColumns);
            comparisons.addAll(predicate == null ? List.of() : List.of(predicate));
            if (predicate != null && predicate.isEquality()) {
                probeExpressions.add(predicate.left());
                buildExpressions.add(predicate.right());
                nullSafe.add(predicate.nullSafe());
            } else {
                (term.referencesOnly(probeColumns) && !term.isVolatile() ? guards : residuals).add(term);
            }
        }
        keyCount = probeExpressions.size();
        // A guard may protect an expression that would throw for the rows that fail the guard.
        List<ComparisonPredicate> bandCandidates = Stream.concat(openComparisons.stream(), comparisons.stream())
                .filter(candidate -> keyCount == 0 || !openComparisons.isEmpty())
                .filter(candidate -> guards.isEmpty() || candidate.left() instanceof Column)
                .toList();
        lowerBound =
                findBandBound(bandCandidates, openComparisons, ComparisonOperator.GREATER, ComparisonOperator.AT_LEAST);
        upperBound =
                findBandBound(bandCandidates, openComparisons, ComparisonOperator.LESS, ComparisonOperator.AT_MOST);
        // Each bound is one of the residuals, since it references both sides and is no equality.
        hasOnlyBandCondition = lowerBound != null && upperBound != null && residuals.size() == 2;
        for (ComparisonPredicate predicate : comparisons) {
            if (predicate.left() instanceof Column column
                    && (predicate.isEquality() || predicate.right() instanceof Column)) {
                filterableComparisons.add(new FilterableComparison(
                        column,
                        predicate.comparison(),
                        findOrAdd(buildExpressions, predicate.right()),
                        predicate.nullSafe()));
            }
        }
        indexedColumnCount = buildExpressions.size();
        for (Column column : Expression.collectColumns(
                Stream.of(requiredColumns, guards, residuals).flatMap(List::stream))) {
            if (!column.equals(join.mark())) {
                findOrAdd(probeColumns.contains(column) ? probeExpressions : buildExpressions, column);
            }
        }
        List<Expression> allColumns = Stream.concat(
                        Stream.concat(probeExpressions.stream(), buildExpressions.stream()),
                        Stream.ofNullable(join.mark()))
                .toList();
        List<Column> residualColumns = Expression.collectColumns(residuals.stream());
        guard = guards.isEmpty()
                ? null
                : Expression.createPositionMapper(probeExpressions).apply(Expression.Logical.createConjunction(guards));
        condition = residuals.isEmpty()
                ? null
                : Expression.createPositionMapper(residualColumns)
                        .apply(Expression.Logical.createConjunction(residuals));
        conditionColumns =
                residualColumns.stream().mapToInt(allColumns::indexOf).toArray();
        outputColumns = requiredColumns.stream().mapToInt(allColumns::indexOf).toArray();
        maxBatchRowCount = Math.clamp(Batch.MAX_BYTES / Long.BYTES / Math.max(1, allColumns.size()), 1, Batch.MAX_ROWS);
    }

    /** Returns the comparison in a {@code term} of the form {@code comparison IS NOT FALSE}, or null. */
    private static @Nullable ComparisonPredicate findOpenComparison(
            Expression term, Set<Column> probeColumns, Set<Column> buildColumns) {
        return term instanceof Expression.ValueSetPredicate predicate
                        && predicate.operand().type().kind() == Kind.BOOLEAN
                        && predicate
                                .whenTrue()
                                .equals(ValueSet.equalTo(DataType.BOOLEAN, true).withNull(true))
                ? ComparisonPredicate.findBetween(predicate.operand(), probeColumns, buildColumns)
                : null;
    }

    private @Nullable BandBound findBandBound(
            List<ComparisonPredicate> comparisons,
            List<ComparisonPredicate> openComparisons,
            ComparisonOperator strict,
            ComparisonOperator inclusive) {
        return comparisons.stream()
                .filter(candidate -> candidate.comparison() == strict || candidate.comparison() == inclusive)
                .findFirst()
                .map(candidate -> new BandBound(
                        findOrAdd(probeExpressions, candidate.left()),
                        findOrAdd(buildExpressions, candidate.right()),
                        candidate.comparison() == strict,
                        openComparisons.contains(candidate)))
                .orElse(null);
    }

    /** Returns the order of either side by its keys and then by the column at {@code columnIndex}. */
    List<SortKey> createBandOrder(int columnIndex, boolean nullsFirst) {
        return Stream.concat(
                        IntStream.range(0, keyCount).mapToObj(keyIndex -> new SortKey(keyIndex, false, false)),
                        Stream.of(new SortKey(columnIndex, false, nullsFirst)))
                .toList();
    }

    private static int findOrAdd(List<Expression> side, Expression value) {
        if (!side.contains(value)) {
            side.add(value);
        }
        return side.indexOf(value);
    }

    /** Returns the required columns of the probe side's batches: the keys, followed by the other columns. */
    public List<Expression> getProbeExpressions() {
        return probeExpressions;
    }

    public List<Expression> getBuildExpressions() {
        return buildExpressions;
    }

    /** Returns whether unmatched probe rows are output with NULLs in the build columns. */
    boolean padsProbeRows() {
        return emitsPairs && probeOnlyOutput != SingleSideOutput.NONE;
    }

    boolean hasBandBound() {
        return lowerBound != null || upperBound != null;
    }

    /** Returns whether build rows are output depending on whether they matched. */
    boolean tracksBuildMatches() {
        return buildOnlyOutput != SingleSideOutput.NONE;
    }

    /** Returns whether the join outputs only build rows, so that it consumes the probe side before its first row. */
    public boolean hasBlockingProbe() {
        return tracksBuildMatches() && !emitsPairs;
    }

    /** Returns whether an unmatched probe row produces no output. */
    public boolean dropsUnmatchedProbeRows() {
        return probeOnlyOutput == SingleSideOutput.NONE || probeOnlyOutput == SingleSideOutput.MATCHED;
    }

    /**
     * Returns {@code filters}, plus a copy for the opposite key of each filter on a join key. This is valid because all
     * matches of a row that fails a filter fail its copy.
     */
    public List<DynamicFilter> propagateFilters(List<DynamicFilter> filters) {
        Set<DynamicFilter> propagated = new LinkedHashSet<>(filters);
        for (DynamicFilter filter : filters) {
            for (int keyIndex = 0; keyIndex < keyCount; keyIndex++) {
                if (probeExpressions.get(keyIndex) instanceof Column probeKey
                        && buildExpressions.get(keyIndex) instanceof Column buildKey
                        && List.of(probeKey, buildKey).contains(filter.column())) {
                    propagated.add(filter.withColumn(probeKey.equals(filter.column()) ? buildKey : probeKey));
                }
            }
        }
        return List.copyOf(propagated);
    }
}
