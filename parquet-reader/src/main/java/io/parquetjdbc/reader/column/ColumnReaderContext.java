package io.parquetjdbc.reader.column;

import io.parquetjdbc.reader.codec.DecompressorCache;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.Batch;
import java.util.concurrent.atomic.LongAdder;

/** The resources that the column readers of one worker share. Not thread-safe. */
public final class ColumnReaderContext implements AutoCloseable {
    final DecompressorCache decompressors = new DecompressorCache();
    final PageBufferPool pageBuffers;
    final QueryContext context;
    final LongAdder dataPagesRead;

    final PageLimits pageLimits;

    /** Holds a compressed page only while it is decompressed. */
    final PageBuffer compressedBuffer;

    /** The same for the plaintext of an encrypted page. The JDK cannot decrypt in place without a copy. */
    final PageBuffer decryptedBuffer;

    private int[] scratchIndexes = {};

    /** Creates a context for reading one column at a time. */
    public ColumnReaderContext(QueryContext context, LongAdder dataPagesRead) {
        this(context, PageLimits.of(context.memoryLimit(), 1), dataPagesRead);
    }

    public ColumnReaderContext(QueryContext context, PageLimits pageLimits, LongAdder dataPagesRead) {
        this.pageBuffers = context.getEngine().get(PageBufferPool.COMPONENT);
        this.context = context;
        this.dataPagesRead = dataPagesRead;
        this.pageLimits = pageLimits;
        this.compressedBuffer = new PageBuffer(pageBuffers, context);
        this.decryptedBuffer = new PageBuffer(pageBuffers, context);
    }

    /** Returns an array for the rows of one batch, whose contents are valid until another column is read. */
    int[] getScratchIndexes() {
        if (scratchIndexes.length == 0) {
            scratchIndexes = new int[Batch.MAX_ROWS];
        }
        return scratchIndexes;
    }

    @Override
    public void close() {
        decompressors.close();
        compressedBuffer.release();
        decryptedBuffer.release();
    }
}
