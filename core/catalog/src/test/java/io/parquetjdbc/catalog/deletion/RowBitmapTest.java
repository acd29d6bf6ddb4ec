package io.parquetjdbc.catalog.deletion;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.runtime.QueryContext;
import java.util.Arrays;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class RowBitmapTest {
    /** The positions cross the boundaries of containers and of 32 bits, and need each kind of container. */
    @Test
    void agreesWithSortedSet() {
        Random random = new Random(1);
        long base = (1L << 32) - 150_000;
        NavigableSet<Long> expected = new TreeSet<>();
        random.longs(500, base, base + 400_000).forEach(expected::add);
        random.longs(8000, base + 90_000, base + 140_000).forEach(expected::add);
        for (long position = base + 215_000; position < base + 225_000; position++) {
            expected.add(position);
        }
        RowBitmap bitmap;
        try (QueryContext context = QueryContext.standalone();
                RowBitmap.Builder builder = new RowBitmap.Builder(context)) {
            expected.stream().filter(position -> position % 7 > 0).forEach(builder::add);
            RowBitmap part = builder.build();
            long partCardinality = part.getCardinality();
            builder.addAll(part);
            expected.reversed().stream().filter(position -> position % 7 < 2).forEach(builder::add);
            builder.addAll(part);
            bitmap = builder.build();
            assertThat(part.countRows(0, Long.MAX_VALUE)).isEqualTo(partCardinality);
        }
        assertThat(bitmap.getCardinality()).isEqualTo(expected.size());
        assertThat(bitmap.getRetainedBytes()).isBetween(8L << 10, 16L << 10);
        int[] offsets = new int[4096];
        for (int round = 0; round < 1000; round++) {
            long start = round % 10 == 0 ? (base + round * 400L) & -65_536 : base + random.nextInt(-5000, 405_000);
            int rowCount = random.nextInt(offsets.length + 1);
            int[] expectedOffsets = expected.subSet(start, start + rowCount).stream()
                    .mapToInt(position -> (int) (position - start))
                    .toArray();
            assertThat(Arrays.copyOf(offsets, bitmap.copyOffsets(start, rowCount, offsets)))
                    .isEqualTo(expectedOffsets);
            assertThat(bitmap.countRows(start, start + rowCount)).isEqualTo(expectedOffsets.length);
        }
    }
}
