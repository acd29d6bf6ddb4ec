package io.parquetjdbc.engine.join;

import io.parquetjdbc.engine.scan.DynamicFilter;
import io.parquetjdbc.engine.scan.MembershipFilter;
import io.parquetjdbc.expression.function.comparison.ComparisonOperator;
import io.parquetjdbc.filter.OrderedValue;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.FlatVector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Derives filters for the probe side's scans from the contents of a join's build table. */
final class DynamicFilterBuilder {
    /** Up to this many keys are listed individually, which allows pruning by dictionaries and Bloom filters. */
    private static final int MAX_IN_LIST_SIZE = 16;

    private static final int MAX_BLOOM_FILTER_KEY_COUNT = 1 << 20;

    private DynamicFilterBuilder() {}

    static List<DynamicFilter> createFilters(JoinBuildTable table, JoinLayout layout) {
        List<DynamicFilter> filters = new ArrayList<>();
        for (JoinLayout.FilterableComparison filterable : layout.filterableComparisons) {
            FlatVector values = table.rows.getColumn(filterable.buildIndex());
            DataType type = filterable.probeColumn().type();
            if (!type.isNested()
                    && filterable.comparison() != ComparisonOperator.NOT_EQUAL
                    && !(filterable.nullSafe() && table.hasNulls(filterable.buildIndex()))) {
                KeyBitmap bitmap = filterable.comparison() == ComparisonOperator.EQUAL
                        ? table.findBitmap(filterable.buildIndex())
                        : null;
                boolean needsMembershipFilter = filterable.comparison() == ComparisonOperator.EQUAL
                        && table.rowCount > 1
                        && (bitmap == null ? table.rowCount <= MAX_BLOOM_FILTER_KEY_COUNT : !bitmap.isFull());
                MembershipFilter membershipFilter = null;
                if (needsMembershipFilter) {
                    membershipFilter = table.attachFilter(
                            bitmap != null ? bitmap : new BloomFilter(values, table.chunks, table.getFilterMemory()));
                }
                filters.add(new DynamicFilter(
                        filterable.probeColumn(),
                        computeValueSet(filterable.comparison(), values, table.chunks, bitmap),
                        table.rowCount <= MAX_IN_LIST_SIZE,
                        membershipFilter));
            }
        }
        return filters;
    }

    private static ValueSet computeValueSet(
            ComparisonOperator comparison, FlatVector values, RowChunks chunks, @Nullable KeyBitmap bitmap) {
        int rowCount = chunks.rowCount();
        if (comparison == ComparisonOperator.EQUAL && rowCount <= MAX_IN_LIST_SIZE) {
            return ValueSet.unionOf(IntStream.range(0, rowCount)
                    .filter(row -> !values.isNull(row))
                    .mapToObj(row -> createClosedRange(OrderedValue.of(values, row), OrderedValue.of(values, row)))
                    .toList());
        } else if (bitmap != null) {
            return createClosedRange(
                    OrderedValue.of(bitmap.minValue), OrderedValue.of(bitmap.minValue + bitmap.bitCount - 1));
        }
        ExtremeRows extremes = ExtremeRows.find(values, chunks);
        if (extremes == null) {
            return ValueSet.NONE;
        }
        OrderedValue min = OrderedValue.of(values, extremes.minRow());
        OrderedValue max = OrderedValue.of(values, extremes.maxRow());
        return switch (comparison) {
            case LESS, AT_MOST -> ValueSet.atMost(max);
            case GREATER, AT_LEAST -> ValueSet.atLeast(min);
            default -> createClosedRange(min, max);
        };
    }

    private static ValueSet createClosedRange(OrderedValue min, OrderedValue max) {
        return ValueSet.atLeast(min).intersect(ValueSet.atMost(max));
    }
}
