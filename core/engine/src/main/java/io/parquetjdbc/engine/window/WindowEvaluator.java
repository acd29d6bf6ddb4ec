package io.parquetjdbc.engine.window;

import io.parquetjdbc.engine.aggregate.RangeAggregator;
import io.parquetjdbc.engine.aggregate.WindowAggregator;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.WindowCall;
import io.parquetjdbc.expression.WindowFrame;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Computes the functions of one window over sorted rows, one block at a time. Thread-safe. */
final class WindowEvaluator {
    private final SortedRows rows;
    private final QueryContext context;
    private final List<ColumnEvaluator> columnEvaluators = new ArrayList<>();
    private final List<HolisticAggregate> holisticAggregates = new ArrayList<>();

    private interface ColumnEvaluator {
        FlatVector evaluateBlock(WindowBoundaries boundaries, MemoryReservation memory);
    }

    /**
     * An evaluated block.
     *
     * @param rows the pass-through columns, followed by the result or the states of each call that is not holistic
     * @param holisticFrames the frames of each holistic call, which are evaluated a few at a time
     */
    record Block(Batch rows, List<HolisticAggregate.BlockFrames> holisticFrames) {}

    /** Builds the indexes that the calls need, in the store of {@code rows}. */
    WindowEvaluator(SortedRows rows, QueryContext context) {
        this.rows = rows;
        this.context = context;
        Map<Expression, EligibleValues> nonNullValues = new HashMap<>();
        for (WindowCall call : rows.getLayout().getCalls()) {
            if (call.isHolistic()) {
                holisticAggregates.add(new HolisticAggregate(call, rows, context));
            } else if (call.aggregate() != null) {
                WindowAggregator aggregator = rows.getLayout().getAggregator(call);
                aggregator
                        .getStates()
                        .forEach(state -> columnEvaluators.add(createStateEvaluator(aggregator, state, call.frame())));
            } else if (call.arguments().isEmpty()) {
                columnEvaluators.add((boundaries, _) -> computeRanks(call.function(), boundaries));
            } else {
                Expression value = call.arguments().getFirst();
                EligibleValues eligible = call.ignoresNulls()
                        ? nonNullValues.computeIfAbsent(
                                value, _ -> EligibleValues.of(rows.getColumn(value), true, rows.getStore()))
                        : EligibleValues.of(rows.getColumn(value), false, rows.getStore());
                columnEvaluators.add(new NavigationFunctionEvaluator(call, rows, eligible, context)::evaluateBlock);
            }
        }
    }

    private ColumnEvaluator createStateEvaluator(
            WindowAggregator aggregator, RangeAggregator state, WindowFrame frame) {
        if (state.countsRows()) {
            return (boundaries, _) -> countFrameRows(boundaries, frame);
        }
        BlockedColumn values = rows.getColumn(aggregator.getInputs().get(state.getInputIndex()));
        if (state.countsNulls() && !values.mayHaveNulls()) {
            return (boundaries, _) -> boundaries.createVector(_ -> 0);
        }
        StateTree tree = new StateTree(values, state, rows.getStore());
        return (boundaries, memory) -> tree.aggregateFrames(boundaries.getFrames(frame), memory);
    }

    /** Evaluates {@code block}, and adds its memory to {@code memory}. */
    Block evaluateBlock(int block, MemoryReservation memory) {
        memory.add(rows.getBlockBytes());
        WindowBoundaries boundaries = new WindowBoundaries(rows, block, memory);
        Vector[] results = new Vector[columnEvaluators.size()];
        for (int i = 0; i < results.length; i++) {
            context.checkCancelled();
            results[i] = columnEvaluators.get(i).evaluateBlock(boundaries, memory);
        }
        return new Block(
                rows.readPassThroughColumns(block).plus(results),
                holisticAggregates.stream()
                        .map(aggregate -> aggregate.findFrames(boundaries))
                        .toList());
    }

    private static FlatVector countFrameRows(WindowBoundaries boundaries, WindowFrame frame) {
        LongVector counts = new LongVector();
        counts.reset(boundaries.getRowCount());
        long[] values = counts.values();
        for (PositionRanges ranges : boundaries.getFrames(frame)) {
            for (int row = 0; row < ranges.getCount(); row++) {
                values[row] += ranges.getLength(row);
            }
        }
        return counts;
    }

    private static FlatVector computeRanks(WindowCall.Function function, WindowBoundaries boundaries) {
        RowGroups partitions = boundaries.getPartitions();
        return switch (function) {
            case ROW_NUMBER ->
                boundaries.createVector(row -> boundaries.getPosition(row) + 1 - partitions.getStart(row));
            case RANK -> {
                RowGroups peers = boundaries.getPeerGroups();
                yield boundaries.createVector(row -> peers.getStart(row) + 1 - partitions.getStart(row));
            }
            case DENSE_RANK -> {
                RowGroups peers = boundaries.getPeerGroups();
                long[] firstPeerGroups = boundaries.findFirstPeerGroups();
                yield boundaries.createVector(
                        row -> peers.getGlobalIndex(row) + 1 - firstPeerGroups[partitions.getLocalIndex(row)]);
            }
            case PEERS_END -> {
                RowGroups peers = boundaries.getPeerGroups();
                yield boundaries.createVector(row -> peers.getEnd(row) - partitions.getStart(row));
            }
            case PARTITION_SIZE -> boundaries.createVector(row -> partitions.getEnd(row) - partitions.getStart(row));
            case SHIFT, NTH, AGGREGATE -> throw new IllegalArgumentException(function + " is not a ranking function");
        };
    }
}
