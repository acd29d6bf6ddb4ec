package io.parquetjdbc.s3;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RangeCacheTest {
    private static final int MIB = 1 << 20;
    private static final int LIMIT = 8 * MIB;

    @AutoClose
    private final MockS3 store = new MockS3();

    @AutoClose
    private final EngineContext engine = new EngineContext(1, LIMIT);

    @AutoClose
    private final QueryContext context = new QueryContext(ExecutionConfig.of(engine), new CancellationToken(null));

    private final byte[] content = new byte[4 * MIB];
    private final S3Object object;

    RangeCacheTest() throws IOException {
        new Random(1).nextBytes(content);
        store.objects.put("key", content);
        object =
                new S3Object(MockS3.createBucket(store.getPort(), false, MockS3.NO_BACKOFF), "key", content.length, "");
    }

    private void assertReadsRange(int position, int length) {
        byte[] bytes = new byte[length];
        try (StoredFile.Handle handle = object.open(context)) {
            handle.read(position, bytes, 0, length);
        }
        assertThat(Arrays.mismatch(bytes, 0, length, content, position, position + length))
                .isEqualTo(-1);
    }

    @Test
    void growsSequentialRequestsWithinQuarterOfLimit() {
        for (int position = 0; position < content.length; position += 16 << 10) {
            assertReadsRange(position, 16 << 10);
            assertThat(engine.getMemoryPool().getUsedBytes()).isBetween(1L, LIMIT / 4L);
        }
        assertThat(engine.getMemoryPool().getPinnedBytes()).isZero();
        assertThat(store.findCalls("GetObject")).hasSizeLessThanOrEqualTo(12);
        assertThat(context.fetchedBytes().sum()).isEqualTo(content.length);
    }

    @Test
    void readsSiblingObject() {
        store.objects.put("directory/keys.json", new byte[] {7});
        S3Object file = new S3Object(object.bucket(), "directory/data.parquet", 1, "");
        assertThat(file.findSibling("keys.json", context).readAll(context)).containsExactly(7);
        assertThat(file.findSibling("key", context)).isNull();
    }

    @Test
    void keepsUnreadRangeWhileRowsSpill() {
        object.prefetch(0, MIB, context);
        assertReadsRange(0, 100);
        try (MemoryReservation rows = context.reserve("buffer rows")) {
            assertThat(rows.tryAddEvictable(13 * MIB / 2)).isFalse();
            assertReadsRange(100, MIB - 100);
            assertThat(store.findCalls("GetObject")).hasSize(1);
            assertThat(rows.tryAddEvictable(13 * MIB / 2)).isTrue();
        }
    }

    @Test
    void evictsUnreadRangeBeforeRowsOnceItsContextCloses() {
        try (QueryContext child = context.createChild(Runnable::run)) {
            object.prefetch(0, MIB, child);
            assertReadsRange(0, 100);
        }
        assertThat(context.reserve("buffer rows").tryAddEvictable(13 * MIB / 2)).isTrue();
    }

    @Test
    void readsWithoutCachingIfPoolIsFull() {
        object.prefetch(0, MIB, context);
        context.reserve("fill the pool").resize(LIMIT);
        object.prefetch(MIB, MIB, context);
        assertReadsRange(5, 2 * MIB);
        assertThat(engine.getMemoryPool().getUsedBytes()).isEqualTo(LIMIT);
    }
}
