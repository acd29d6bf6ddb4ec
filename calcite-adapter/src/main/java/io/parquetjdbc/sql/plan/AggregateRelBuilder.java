package io.parquetjdbc.sql.plan;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds the projection, aggregation, HAVING filter and final projection of one SELECT for {@link DirectRelConverter}. */
final class AggregateRelBuilder {
    private final RelFactory factory;
    private final int keyCount;

    /** The distinct keys, and then the other distinct arguments of the aggregates. */
    private final Map<RexNode, Integer> inputIndexes = new LinkedHashMap<>();

    private final Map<AggregateCall, Integer> callIndexes = new LinkedHashMap<>();

    AggregateRelBuilder(RelFactory factory, List<RexNode> keys) {
        this.factory = factory;
        keys.forEach(key -> addIfAbsent(inputIndexes, key));
        this.keyCount = inputIndexes.size();
    }

    static boolean hasAggregate(List<RexNode> values) {
        for (RexNode value : values) {
            if (value instanceof RexCall call
                    && (call.getOperator() instanceof SqlAggFunction || hasAggregate(call.getOperands()))) {
                return true;
            }
        }
        return false;
    }

    /** {@code values} and {@code having} reference the columns of {@code input}, and may contain aggregates. */
    RelNode build(RelNode input, List<RexNode> values, @Nullable RexNode having) {
        List<RexNode> groupedValues = rewriteAll(values);
        RexNode groupedHaving = having == null ? null : rewriteExpression(having);
        RelNode groups = factory.createAggregate(
                factory.createProject(input, List.copyOf(inputIndexes.keySet())),
                keyCount,
                List.copyOf(callIndexes.keySet()));
        return factory.createProject(
                groupedHaving == null ? groups : factory.createFilter(groups, groupedHaving), groupedValues);
    }

    private List<RexNode> rewriteAll(List<RexNode> values) {
        List<RexNode> groupedValues = new ArrayList<>();
        for (RexNode value : values) {
            groupedValues.add(rewriteExpression(value));
        }
        return groupedValues;
    }

    /** Replaces the keys and aggregates in {@code value} with references to the aggregation's columns. */
    private RexNode rewriteExpression(RexNode value) {
        int index = inputIndexes.getOrDefault(value, keyCount);
        if (index < keyCount) {
            return factory.createColumnReference(index);
        } else if (!(value instanceof RexCall call)) {
            // The column is not grouped.
            throw new ValidatorRequiredException();
        } else if (call.getOperator() instanceof SqlAggFunction function) {
            return factory.createColumnReference(
                    keyCount + addIfAbsent(callIndexes, createCall(function, call.getOperands())));
        } else {
            return factory.createCall(call.getOperator(), rewriteAll(call.getOperands()));
        }
    }

    private AggregateCall createCall(SqlAggFunction function, List<RexNode> arguments) {
        if (hasAggregate(arguments)) {
            throw new ValidatorRequiredException();
        }
        List<Integer> argumentIndexes = new ArrayList<>();
        for (RexNode argument : arguments) {
            argumentIndexes.add(addIfAbsent(inputIndexes, argument));
        }
        return AggregateCall.create(
                SqlParserPos.ZERO,
                function,
                /* distinct= */ false,
                /* approximate= */ false,
                /* ignoreNulls= */ false,
                List.of(),
                argumentIndexes,
                /* filterArg= */ -1,
                null,
                RelCollations.EMPTY,
                factory.anyType(),
                null);
    }

    private static <T> int addIfAbsent(Map<T, Integer> indexes, T element) {
        return indexes.computeIfAbsent(element, _ -> indexes.size());
    }
}
