package io.parquetjdbc.tests.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.catalog.deletion.DeletionVectorParser;
import io.parquetjdbc.catalog.deletion.RowBitmap;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.workloads.DeltaTableWriter;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/** Fuzzes the bitmap of a deletion vector. The input has no checksum, which would reject almost every mutation. */
final class DeletionVectorTarget implements Target {
    private static final int CHECKED_ROW_COUNT = 3 << 16;

    private final int[] offsets = new int[CHECKED_ROW_COUNT];

    /** Returns vectors with each kind of container. */
    @Override
    public List<byte[]> seeds() {
        RoaringBitmap runs = RoaringBitmap.bitmapOfRange(10, 70_000);
        runs.add(80_000L, 81_000L);
        runs.runOptimize();
        return Stream.of(
                        RoaringBitmap.bitmapOf(0, 3, 4, 70_000, 140_000),
                        runs,
                        RoaringBitmap.bitmapOf(
                                IntStream.range(0, 5000).map(i -> 2 * i).toArray()))
                .map(DeltaTableWriter::serializeVector)
                .toList();
    }

    /** A scan indexes arrays by the offsets, so those of an accepted vector must ascend and agree with its counts. */
    @Override
    public boolean accepts(byte[] input) {
        try (QueryContext context = QueryContext.standalone()) {
            RowBitmap bitmap = FuzzAssertions.parseOrNull(() -> DeletionVectorParser.parseVector(input, context));
            if (bitmap == null) {
                return false;
            }
            int count = bitmap.copyOffsets(1, CHECKED_ROW_COUNT, offsets);
            assertThat(bitmap.countRows(1, 1 + CHECKED_ROW_COUNT)).isEqualTo(count);
            assertThat(IntStream.range(0, count).allMatch(i -> offsets[i] > (i == 0 ? -1 : offsets[i - 1])))
                    .isTrue();
            return true;
        }
    }
}
