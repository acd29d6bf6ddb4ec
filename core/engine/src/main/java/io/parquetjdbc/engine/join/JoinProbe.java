package io.parquetjdbc.engine.join;

import io.parquetjdbc.expression.evaluate.Evaluator;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.RowFilter;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Probes a join's build table with the batches of one worker. */
final class JoinProbe {
    private final JoinBuildTable table;
    private final JoinLayout layout;
    private final QueryContext context;
    private final @Nullable RowFilter guard;
    private final @Nullable RowFilter condition;
    private final ProbeKeyLookup keyLookup;
    private final JoinOutputBuilder conditionInput;
    private final JoinOutputBuilder output;
    private final boolean marksBuildRows;
    private final int[] probeRows = new int[Batch.MAX_ROWS];
    private final int[] buildRows = new int[Batch.MAX_ROWS];
    private final int[] selectedRows = new int[Batch.MAX_ROWS];
    private final byte[] matched = new byte[Batch.MAX_ROWS];

    /** For each probe row, the next build row to pair it with, or -1. */
    private final int[] candidates = new int[Batch.MAX_ROWS];

    private final int[] endRows = new int[Batch.MAX_ROWS];
    private BandJoinIndex.@Nullable SearchBuffers searchBuffers;
    private Batch batch = new Batch(0);
    private int position;

    /** The build row at which to continue the chain of the probe row at {@code position}, or -1 to start at its candidate. */
    private int resumeBuildRow = -1;

    /** The first probe row that has not been considered for output without a build row, or the batch size if none is. */
    private int probeOnlyPosition;

    private @Nullable MatchHistory history;

    /**
     * The matches of a batch's rows in the earlier chunks of a {@link ChunkedJoin}.
     *
     * @param firstIndex the index in {@code matchedRows} of the batch's first row
     */
    record MatchHistory(BitSet matchedRows, int firstIndex, boolean isLastChunk) {}

    /** The progress within a batch, from which a probe of the same or a rebuilt table can continue. */
    @SuppressWarnings("ArrayRecordComponent")
    record Position(
            int row,
            int buildRow,
            int probeOnlyRow,
            int[] candidates,
            byte[] matched,
            @Nullable MatchHistory history) {}

    JoinProbe(JoinBuildTable table, JoinLayout layout, QueryContext context) {
        this.table = table;
        this.layout = layout;
        this.context = context;
        this.guard = layout.guard == null ? null : Evaluator.createFilter(layout.guard);
        boolean hasExactCandidates =
                layout.hasOnlyBandCondition && table.bandIndex != null && table.bandIndex.hasExactCandidates();
        this.condition =
                layout.condition == null || hasExactCandidates ? null : Evaluator.createFilter(layout.condition);
        this.keyLookup = new ProbeKeyLookup(table.index, layout.keyCount);
        this.conditionInput = new JoinOutputBuilder(table, layout, layout.conditionColumns);
        this.output = new JoinOutputBuilder(table, layout, layout.outputColumns);
        this.marksBuildRows = layout.buildOnlyOutput != JoinLayout.SingleSideOutput.NONE;
    }

    /** Starts a batch. {@code matchHistory} is null unless the table is one of several chunks and probe matches are output. */
    void startBatch(Batch probeBatch, @Nullable MatchHistory matchHistory) {
        batch = probeBatch;
        history = matchHistory;
        findCandidates();
        if (guard != null) {
            applyGuard(guard);
        }
        Arrays.fill(matched, 0, probeBatch.size(), (byte) 0);
        position = 0;
        resumeBuildRow = -1;
        probeOnlyPosition = layout.probeOnlyOutput == JoinLayout.SingleSideOutput.NONE ? probeBatch.size() : 0;
        if (matchHistory != null) {
            for (int row = 0; row < probeBatch.size(); row++) {
                matched[row] = (byte) (matchHistory.matchedRows().get(matchHistory.firstIndex() + row) ? 1 : 0);
            }
        } else if (layout.emitsPairs && probeOnlyPosition == 0 && condition == null) {
            // Treating the all-NULL build row as an ordinary match preserves the order of the probe side.
            matchNullRow(candidates, probeBatch.size(), table.rowCount);
            probeOnlyPosition = probeBatch.size();
        }
    }

    private void findCandidates() {
        keyLookup.findFirstMatches(batch, candidates);
        if (table.bandIndex != null) {
            searchBuffers = searchBuffers == null ? new BandJoinIndex.SearchBuffers() : searchBuffers;
            table.bandIndex.findCandidateRanges(batch, candidates, endRows, searchBuffers);
        }
    }

    /** Replaces each -1 with {@code nullRow}, without a branch. */
    private static void matchNullRow(int[] firstRows, int count, int nullRow) {
        for (int row = 0; row < count; row++) {
            firstRows[row] += (firstRows[row] >> 31) & (nullRow + 1);
        }
    }

    Batch getBatch() {
        return batch;
    }

    boolean hasPendingOutput() {
        return position < batch.size() || probeOnlyPosition < batch.size();
    }

    Position getPosition() {
        return new Position(
                position,
                resumeBuildRow,
                probeOnlyPosition,
                Arrays.copyOf(candidates, batch.size()),
                Arrays.copyOf(matched, batch.size()),
                history);
    }

    /** Continues at {@code saved} in {@code probeBatch}, a copy of the batch in which it was saved. */
    void resumeBatch(Batch probeBatch, Position saved) {
        batch = probeBatch;
        if (table.bandIndex != null) {
            findCandidates();
        }
        System.arraycopy(saved.candidates(), 0, candidates, 0, batch.size());
        System.arraycopy(saved.matched(), 0, matched, 0, batch.size());
        position = saved.row();
        resumeBuildRow = saved.buildRow();
        probeOnlyPosition = saved.probeOnlyRow();
        history = saved.history();
    }

    private void applyGuard(RowFilter filter) {
        int count = filter.select(batch, selectedRows);
        for (int row = 0, selectedIndex = 0; row < batch.size() && count < batch.size(); row++) {
            if (selectedIndex < count && selectedRows[selectedIndex] == row) {
                selectedIndex++;
            } else {
                candidates[row] = -1;
            }
        }
    }

    /** Returns the next output for the current batch, which may be empty, or null if there is no more. */
    @Nullable
    Batch pollOutput() {
        while (position < batch.size()) {
            context.checkCancelled();
            int[] nextRows =
                    table.bandIndex != null && table.bandIndex.hasSingleCandidates() ? null : table.index.nextRows();
            boolean needsOnlyFirstMatch =
                    nextRows == null || (!layout.emitsPairs && !marksBuildRows && condition == null);
            int count = nextRows == null || needsOnlyFirstMatch ? collectFirstPairs() : collectNextPairs(nextRows);
            count = applyCondition(count, !needsOnlyFirstMatch);
            if (layout.emitsPairs && count > 0) {
                Batch pairs = buildPairs(output, count, !needsOnlyFirstMatch);
                markMatches(pairs.size());
                return pairs;
            }
            markMatches(count);
        }
        if (probeOnlyPosition == batch.size()) {
            return null;
        } else if (history != null && !history.isLastChunk()) {
            recordMatches(history);
            return null;
        }
        int from = probeOnlyPosition;
        probeOnlyPosition = Math.min(batch.size(), from + layout.maxBatchRowCount);
        return output.createProbeOnlyBatch(batch, matched, from, probeOnlyPosition);
    }

    private void recordMatches(MatchHistory target) {
        for (int row = 0; row < batch.size(); row++) {
            if (matched[row] == 1) {
                target.matchedRows().set(target.firstIndex() + row);
            }
        }
        probeOnlyPosition = batch.size();
    }

    /** Returns as many of the {@code count} collected pairs as fit in a batch, and rewinds to the first one that does not. */
    private Batch buildPairs(JoinOutputBuilder builder, int count, boolean repeatsProbeRows) {
        Batch pairs =
                builder.buildPairs(batch, probeRows, buildRows, count, !repeatsProbeRows && count == batch.size());
        int fittingCount = builder.countRowsWithinLimit(pairs, repeatsProbeRows);
        if (fittingCount == count) {
            return pairs;
        }
        position = probeRows[fittingCount];
        resumeBuildRow = buildRows[fittingCount];
        return builder.buildPairs(batch, probeRows, buildRows, fittingCount, false);
    }

    private int collectFirstPairs() {
        int end = Math.min(batch.size(), position + layout.maxBatchRowCount);
        int count = JoinIndex.selectMatches(candidates, position, end, probeRows, buildRows);
        position = end;
        return count;
    }

    private int collectNextPairs(int[] nextRows) {
        int maxCount = layout.maxBatchRowCount;
        int count = 0;
        if (resumeBuildRow >= 0) {
            candidates[position] = resumeBuildRow;
            resumeBuildRow = -1;
        }
        for (; position < batch.size(); position++) {
            int buildRow = candidates[position];
            if (buildRow >= 0 && !layout.emitsPairs && isAlreadyMatched(buildRow)) {
                continue;
            }
            int end = table.bandIndex == null ? Integer.MAX_VALUE : endRows[position];
            for (; buildRow >= 0 && buildRow < end; buildRow = buildRow < nextRows.length ? nextRows[buildRow] : -1) {
                if (count == maxCount) {
                    resumeBuildRow = buildRow;
                    return count;
                }
                probeRows[count] = position;
                buildRows[count++] = buildRow;
            }
        }
        return count;
    }

    /** Returns whether further pairs of the current probe row cannot change any match flag that is output. */
    private boolean isAlreadyMatched(int buildRow) {
        return marksBuildRows ? condition == null && table.matched[buildRow] == 1 : matched[position] == 1;
    }

    private int applyCondition(int count, boolean repeatsProbeRows) {
        if (condition == null || count == 0) {
            return count;
        }
        int selectedCount = condition.select(buildPairs(conditionInput, count, repeatsProbeRows), selectedRows);
        for (int i = 0; i < selectedCount; i++) {
            probeRows[i] = probeRows[selectedRows[i]];
            buildRows[i] = buildRows[selectedRows[i]];
        }
        return selectedCount;
    }

    private void markMatches(int count) {
        boolean marksProbeRows = probeOnlyPosition < batch.size();
        for (int i = 0; i < count && marksProbeRows; i++) {
            matched[probeRows[i]] = 1;
        }
        for (int i = 0; i < count && marksBuildRows; i++) {
            // Skipping a redundant write avoids invalidating the cache line on other cores.
            if (buildRows[i] < table.rowCount && table.matched[buildRows[i]] == 0) {
                table.matched[buildRows[i]] = 1;
            }
        }
    }
}
