package io.parquetjdbc.engine;

import static io.parquetjdbc.engine.LimitedMemoryPlans.AMPLE_BYTES;
import static io.parquetjdbc.engine.LimitedMemoryPlans.bindCall;
import static io.parquetjdbc.engine.LimitedMemoryPlans.bindRandom;
import static io.parquetjdbc.engine.LimitedMemoryPlans.createTable;
import static io.parquetjdbc.engine.LimitedMemoryPlans.executePlan;
import static io.parquetjdbc.engine.LimitedMemoryPlans.executeWithSuspension;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares joins of points with open-ended intervals, as ASOF makes them, with the equality join that has the same rows. */
class IntervalJoinTest {
    private static final long SMALL_LIMIT_BYTES = 1 << 20;
    private static final int INTERVAL_COUNT = 24_000;

    @ParameterizedTest
    @CsvSource({"INNER, false, 0", "LEFT, false, 2", "LEFT, true, 2", "FULL, true, 0", "ANTI, false, 0"})
    void matchesEqualityJoinInMemoryAndInChunks(JoinNode.Type type, boolean buildsLeft, int keyCount) {
        // Interval i is [10i, 10i + 10), except that the last has no end. Some points precede the first, and some
        // follow the last.
        PlanNode points = createTable(
                INTERVAL_COUNT,
                List.of(
                        id -> bindCall(
                                "nullif",
                                bindCall("-", bindRandom(id, 11L * INTERVAL_COUNT), 500),
                                bindCall("*", id, 10)),
                        id -> bindCall("%", id, Math.max(1, keyCount))));
        PlanNode intervals = createTable(
                INTERVAL_COUNT,
                List.of(
                        id -> bindCall("*", id, 10),
                        id -> bindCall("nullif", bindCall("+", bindCall("*", id, 10), 10), 10L * INTERVAL_COUNT),
                        id -> bindCall("%", bindCall("div", id, 5000), Math.max(1, keyCount))));
        Column point = points.columns().get(1);
        List<Expression> keys = keyCount == 0
                ? List.of()
                : List.of(bindCall(
                        "=", points.columns().getLast(), intervals.columns().getLast()));
        List<Expression> bounds = List.of(
                bindCall(">=", point, intervals.columns().get(1)),
                bindCall(
                        "is not false", bindCall("<", point, intervals.columns().get(2))));
        List<Expression> equality = List.of(
                bindCall(">=", point, 0),
                bindCall(
                        "=",
                        bindCall("least", bindCall("div", point, 10), INTERVAL_COUNT - 1),
                        intervals.columns().getFirst()));
        Function<List<Expression>, PlanNode> joinFactory = conditions -> new JoinNode(
                type,
                points,
                intervals,
                Stream.concat(keys.stream(), conditions.stream()).toList(),
                null,
                buildsLeft);

        long[] expected = executePlan(joinFactory.apply(equality), AMPLE_BYTES).getSortedHashes();
        assertThat(expected).isNotEmpty();
        assertThat(executePlan(joinFactory.apply(bounds), AMPLE_BYTES).getSortedHashes())
                .isEqualTo(expected);
        LimitedMemoryPlans.Result spilled = executeWithSuspension(joinFactory.apply(bounds), SMALL_LIMIT_BYTES);
        assertThat(spilled.spilledBytes()).isPositive();
        assertThat(spilled.getSortedHashes()).isEqualTo(expected);
    }
}
