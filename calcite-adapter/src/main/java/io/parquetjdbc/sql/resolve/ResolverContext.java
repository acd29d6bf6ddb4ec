package io.parquetjdbc.sql.resolve;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * The names visible to a query besides its FROM clause and the catalog: common tables, and the columns of enclosing
 * queries.
 */
record ResolverContext(
        StatementAnalysis analysis,
        List<ResolverContext.CommonTable> commonTables,
        @Nullable CorrelationScope correlationScope) {
    record CommonTable(String name, TableSource source, List<String> labels) {}

    /** The boundary of a subquery. Collects the outer values that the subquery references. */
    static final class CorrelationScope {
        private final ExpressionResolver outerResolver;
        private final List<Integer> correlationIds = new ArrayList<>();
        private final List<SqlNode> correlatedValues = new ArrayList<>();

        /** Searched before {@link #outerResolver}. A name that it resolves is not added to this scope's correlated values. */
        private final @Nullable CorrelationScope preferredScope;

        CorrelationScope(ExpressionResolver outerResolver) {
            this(outerResolver, null);
        }

        CorrelationScope(ExpressionResolver outerResolver, @Nullable CorrelationScope preferredScope) {
            this.outerResolver = outerResolver;
            this.preferredScope = preferredScope;
        }

        ExpressionResolver getOuterResolver() {
            return outerResolver;
        }

        List<Integer> getCorrelationIds() {
            return List.copyOf(correlationIds);
        }

        /** Returns the correlated values, followed by {@code otherOperands}. */
        List<SqlNode> createOperands(List<SqlNode> otherOperands) {
            return Stream.concat(correlatedValues.stream(), otherOperands.stream())
                    .toList();
        }

        /** Returns a correlated reference to the outer value {@code name}, or null if no enclosing query defines it. */
        @Nullable
        SqlNode findReference(SqlIdentifier name) {
            SqlNode preferredReference = preferredScope == null ? null : preferredScope.findReference(name);
            if (preferredReference != null) {
                return preferredReference;
            }
            SqlNode value = outerResolver.findValue(name);
            if (value == null) {
                return null;
            }
            StatementAnalysis analysis = outerResolver.getContext().analysis();
            int valueIndex = IntStream.range(0, correlatedValues.size())
                    .filter(i -> correlatedValues.get(i).equalsDeep(value, Litmus.IGNORE))
                    .findFirst()
                    .orElse(correlatedValues.size());
            if (valueIndex == correlatedValues.size()) {
                correlationIds.add(analysis.addCorrelatedValue(value));
                correlatedValues.add(value);
            }
            return analysis.getOperators()
                    .createCall(
                            new OperatorDescriptor.CorrelatedReference(correlationIds.get(valueIndex)),
                            name.getParserPosition(),
                            List.of());
        }
    }

    OpaqueOperatorTable getOperators() {
        return analysis.getOperators();
    }

    ResolverContext withCorrelationScope(CorrelationScope scope) {
        return new ResolverContext(analysis, commonTables, scope);
    }

    /** A later common table shadows an earlier one of the same name. */
    ResolverContext withCommonTable(CommonTable commonTable) {
        return new ResolverContext(
                analysis,
                Stream.concat(Stream.of(commonTable), commonTables.stream()).toList(),
                correlationScope);
    }
}
