package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.resolve.Scope.ScopeColumn;
import io.parquetjdbc.sql.syntax.Construct;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Resolves TABLESAMPLE and USING SAMPLE. Each row gets a random key. A percentage keeps the rows whose key, from 0 to 1, is
 * below it, and a sample of an exact size keeps those with the lowest keys.
 */
final class SampleResolver {
    private static final long KEY_RANGE = 1L << 52;

    private final StatementAnalysis analysis;
    private final OpaqueOperatorTable operators;
    private final ExpressionResolver resolver;
    private final SqlCall sample;
    private final SqlParserPos position;
    private final ResolvedFrom from;
    private final TableWrapper wrapper;

    private SampleResolver(SqlCall sample, ResolverContext context) {
        this.analysis = context.analysis();
        this.operators = context.getOperators();
        this.resolver = new ExpressionResolver(context, Scope.EMPTY);
        this.sample = sample;
        this.position = sample.getParserPosition();
        this.from = new FromResolver(context).resolve(sample.operand(0));
        this.wrapper = new TableWrapper(analysis, from);
    }

    /** Resolves a call of {@link Construct#SAMPLE}. */
    static ResolvedFrom resolve(SqlCall sample, ResolverContext context) {
        return new SampleResolver(sample, context).resolve(sample.operand(1), sample.operand(3));
    }

    private ResolvedFrom resolve(SqlNode size, @Nullable SqlNode seed) {
        boolean isPercentage = Construct.find(size) == Construct.PERCENTAGE;
        boolean isExact = isReservoir() || !isPercentage;
        ResolvedFrom rows = wrapper.createTable(wrapper.selectColumns(createKey(seed, isExact)));
        SqlNode key = rows.createColumnReference(wrapper.getColumnCount(), position);
        SqlSelect query = rows.selectLeadingColumns(wrapper.getColumnCount());
        LimitResolver limitResolver = new LimitResolver(resolver.getContext());
        if (isExact) {
            query.setOrderBy(
                    SqlNodeList.of(OrderByItems.createKey(key, new OperatorDescriptor.SortOrder(false, false))));
            query = limitResolver.applySampleSize(query, size);
        } else {
            SqlNode rate = operators.createConstant(limitResolver.evaluatePercentage(size) / 100, position);
            query.setWhere(operators.createCondition(operators.createFunctionCall("<", key, rate)));
        }
        return wrapper.restoreNames(wrapper.createTable(query));
    }

    private boolean isReservoir() {
        SqlIdentifier method = sample.operand(2);
        return method != null
                && switch (method.getSimple().toLowerCase(Locale.ROOT)) {
                    case "reservoir" -> true;
                    case "bernoulli", "system" -> false;
                    default ->
                        throw SqlErrors.createSyntaxError(
                                method,
                                "There is no sampling method named " + method + "; use bernoulli, system or reservoir");
                };
    }

    /** If the sample {@code isExact}, only the order of the keys matters, so a hash is not scaled. */
    private SqlNode createKey(@Nullable SqlNode seed, boolean isExact) {
        if (seed == null) {
            return operators.createFunctionCall("random", position, List.of());
        }
        List<SqlNode> operands = new ArrayList<>(createRowIdentity());
        SqlNode seedValue = resolver.resolveScalar(seed, "the seed of a sample");
        operands.add(seedValue);
        SqlNode hash = operators.createFunctionCall("hash", position, operands);
        if (isExact) {
            return hash;
        }
        SqlNode bits = operators.createFunctionCall("&", hash, operators.createConstant(KEY_RANGE - 1, position));
        return operators.createFunctionCall("/", bits, operators.createConstant((double) KEY_RANGE, position));
    }

    /** Returns values that differ for each row, and do not depend on the number of threads. */
    private List<SqlNode> createRowIdentity() {
        TableSource source = analysis.findTableSource(from.node());
        if (source instanceof TableSource.Files) {
            List<SqlNode> location =
                    createReferences(column -> column.hidden() && column.label().startsWith("_"));
            if (!location.isEmpty()) {
                // A value that is the same for many rows, such as the file, is hashed once for them.
                return location.stream()
                        .map(value -> operators.createFunctionCall("hash", value))
                        .toList();
            }
        }
        if (new ScanQueries(analysis).isFilteredScan(from.node())) {
            return List.of(operators.createRowNumber(List.of(), position));
        }
        // The order of a query's rows may vary, so a row is identified by its values and its number among equal rows.
        SqlNode valueHash =
                operators.createFunctionCall("hash", position, createReferences(column -> !column.hidden()));
        return List.of(valueHash, operators.createRowNumber(List.of(valueHash), position));
    }

    private List<SqlNode> createReferences(Predicate<ScopeColumn> filter) {
        return from.scope().columns().stream()
                .filter(filter)
                .map(column -> column.referenceFactory().apply(position))
                .toList();
    }
}
