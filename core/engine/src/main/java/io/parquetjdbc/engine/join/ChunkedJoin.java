package io.parquetjdbc.engine.join;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.buffer.SpillableRun;
import io.parquetjdbc.engine.join.JoinLayout.BandBound;
import io.parquetjdbc.engine.sort.ExternalSort;
import io.parquetjdbc.engine.spill.MaterializedRows;
import io.parquetjdbc.engine.stream.ConcatenatedSource;
import io.parquetjdbc.engine.stream.GeneratedSource;
import io.parquetjdbc.engine.stream.LimitSource;
import io.parquetjdbc.engine.stream.TransformSource;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.MemoryGrant;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A block nested-loop join: the build side is divided into chunks that fit in memory, and the entire probe side probes each chunk in
 * turn. The probe rows that are output without a build row are output with the last chunk. A band join sorts both sides
 * first, and skips the probe rows that are outside a chunk's range, so that it reads most of them only once.
 *
 * @param grantedBytes the table size that the consumer's grant covers; a larger chunk takes a grant of its own
 */
record ChunkedJoin(JoinLayout layout, long grantedBytes, QueryContext context) {
    /** One bit, and the unused capacity of a growing bit set. */
    private static final int PROBE_ROWS_PER_BYTE = 4;

    /** Keeps each column of a chunk within the maximum length of an array. */
    private static final long MAX_CHUNK_BYTES = 1 << 30;

    /** Sorting both sides costs about as much as this many passes over the probe side. */
    private static final int MAX_UNSORTED_CHUNK_COUNT = 4;

    /**
     * Returns a source of the joined rows, with one split. It owns {@code buildRows}.
     *
     * @param probeSources returns a source of the same {@code probeRowCount} rows, in the same splits and order, on each call
     */
    BatchSource createSource(
            MaterializedRows buildRows, long maxChunkBytes, Supplier<BatchSource> probeSources, long probeRowCount) {
        long chunkBytes = Math.min(maxChunkBytes, MAX_CHUNK_BYTES);
        List<MaterializedRows> chunks = divideIntoChunks(buildRows, chunkBytes);
        return layout.hasBandBound() && chunks.size() > MAX_UNSORTED_CHUNK_COUNT
                ? joinSortedChunks(buildRows, chunkBytes, probeSources.get())
                : joinChunks(
                        chunks,
                        _ -> probeSources.get(),
                        probeSources.get().splitCount(),
                        probeRowCount,
                        buildRows::release);
    }

    private BatchSource joinSortedChunks(MaterializedRows buildRows, long chunkBytes, BatchSource probe) {
        BandBound bound = requireNonNull(
                layout.lowerBound != null && (layout.upperBound == null || !layout.lowerBound.acceptsNull())
                        ? layout.lowerBound
                        : layout.upperBound);
        MaterializedRows sortedBuildRows =
                sortRows(buildRows.createConsumingSource(), buildRows.types(), bound.buildIndex());
        MaterializedRows probeRows =
                sortRows(probe, Expression.getTypes(layout.getProbeExpressions()), bound.probeIndex());
        List<MaterializedRows> chunks = divideIntoChunks(sortedBuildRows, chunkBytes);
        List<SpillableRun> runs = probeRows.runs();
        BandRange[] runRanges = new BandRange[runs.size()];
        ParallelTasks.forEach(
                runs.size(),
                context.threads(),
                context,
                runIndex -> runRanges[runIndex] = BandRange.ofProbeRows(runs.get(runIndex), layout, context));
        IntFunction<BatchSource> probeSources = chunkIndex -> {
            boolean readsAllRows =
                    chunkIndex == chunks.size() - 1 && layout.probeOnlyOutput != JoinLayout.SingleSideOutput.NONE;
            BandRange chunkRange = BandRange.ofBuildRows(chunks.get(chunkIndex).runs(), layout, context);
            return GeneratedSource.flattenSources(
                    runs.size(),
                    runIndex -> readsAllRows || chunkRange.overlaps(runRanges[runIndex])
                            ? MaterializedRows.createRunSource(runs.get(runIndex), context)
                            : new ConcatenatedSource(List.of()));
        };
        return joinChunks(chunks, probeSources, runs.size(), probeRows.getRowCount(), () -> {
            sortedBuildRows.release();
            probeRows.release();
        });
    }

    private MaterializedRows sortRows(BatchSource rows, List<DataType> types, int columnIndex) {
        return MaterializedRows.of(
                new ExternalSort(types, layout.createBandOrder(columnIndex, false), context).run(rows), types, context);
    }

    /** @param probeSources returns the probe rows for a chunk index, each in the same split and position for all chunks */
    private BatchSource joinChunks(
            List<MaterializedRows> chunks,
            IntFunction<BatchSource> probeSources,
            int probeSplitCount,
            long probeRowCount,
            Runnable releaseAction) {
        boolean tracksProbeMatches = chunks.size() > 1 && layout.probeOnlyOutput != JoinLayout.SingleSideOutput.NONE;
        MemoryReservation memory = context.reserve("track the matched rows of a join");
        memory.resize(tracksProbeMatches ? probeRowCount / PROBE_ROWS_PER_BYTE : 0);
        BitSet[] matchedRows =
                Stream.generate(BitSet::new).limit(probeSplitCount).toArray(BitSet[]::new);
        BatchSource joined = GeneratedSource.flattenSources(
                chunks.size(),
                chunkIndex -> joinChunk(
                        chunks.get(chunkIndex),
                        probeSources.apply(chunkIndex),
                        tracksProbeMatches
                                ? new JoinProbeStage.ChunkMatches(matchedRows, chunkIndex == chunks.size() - 1)
                                : null));
        return new ConcatenatedSource(List.of(GeneratedSource.flattenSources(1, _ -> joined)), () -> {
            releaseAction.run();
            memory.close();
        });
    }

    /** Returns at least one chunk. A chunk exceeds {@code maxBytes} only if it has one run. */
    private List<MaterializedRows> divideIntoChunks(MaterializedRows rows, long maxBytes) {
        List<MaterializedRows> chunks = new ArrayList<>();
        List<SpillableRun> runs = rows.runs();
        int firstRun = 0;
        long rowBytes = 0;
        long rowCount = 0;
        for (int runIndex = 0; runIndex < runs.size(); runIndex++) {
            SpillableRun run = runs.get(runIndex);
            rowBytes += run.getSizeInBytes();
            rowCount += run.getRowCount();
            if (runIndex > firstRun && JoinBuildTable.estimatePeakBytes(rowBytes, rowCount, layout) > maxBytes) {
                chunks.add(rows.selectRuns(firstRun, runIndex));
                firstRun = runIndex;
                rowBytes = run.getSizeInBytes();
                rowCount = run.getRowCount();
            }
        }
        chunks.add(rows.selectRuns(firstRun, runs.size()));
        return chunks;
    }

    /** Returns the rows of one chunk. Its splits must be read sequentially, since the build rows depend on the probe. */
    private BatchSource joinChunk(
            MaterializedRows chunk, BatchSource probe, JoinProbeStage.@Nullable ChunkMatches matches) {
        long additionalBytes = JoinBuildTable.estimatePeakBytes(chunk, RecordLayout.EMPTY, layout) - grantedBytes;
        MemoryGrant grant = additionalBytes > 0 ? context.tryAcquireGrant(additionalBytes) : null;
        SharedBuildTable table = new SharedBuildTable(chunk, RecordLayout.EMPTY, layout, grant, context);
        BatchSource probed = new TransformSource(probe, () -> new JoinProbeStage(table, layout, matches, context));
        if (probed.splitCount() > 1) {
            // A limit runs its input on all workers, and returns it as one split.
            probed = new LimitSource(probed, 0, Long.MAX_VALUE, context);
        }
        return new ConcatenatedSource(List.of(probed, BuildRowGenerator.createSource(table, layout)), table::close);
    }
}
