package io.parquetjdbc.catalog.deletion;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.scan.DeletedRows;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.MetadataReservation;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.ArrayContainer;
import org.roaringbitmap.Container;
import org.roaringbitmap.PeekableCharIterator;

/** An immutable set of row positions, as one Roaring container for each block of 65,536 rows. The library's bitmaps find a position by a linear search of their containers, which a scan would repeat for each batch. */
public final class RowBitmap implements DeletedRows {
    static final int BLOCK_BITS = 16;

    /** A container's object and array header, and its entries in this class or in the builder's map. */
    private static final int CONTAINER_BYTES = 112;

    private static final int BITMAP_BYTES = 256;

    /** The ascending block index of each container. */
    private final long[] blockIndexes;

    private final Container[] containers;
    /** The number of rows before each container, and then the total. */
    private final long[] precedingCounts;

    private final long retainedBytes;

    private RowBitmap(NavigableMap<Long, Container> blocks) {
        blockIndexes = new long[blocks.size()];
        containers = new Container[blocks.size()];
        precedingCounts = new long[blocks.size() + 1];
        long bytes = BITMAP_BYTES;
        int index = 0;
        for (Map.Entry<Long, Container> block : blocks.entrySet()) {
            Container container = block.getValue().runOptimize();
            container.trim();
            blockIndexes[index] = block.getKey();
            containers[index] = container;
            precedingCounts[index + 1] = precedingCounts[index] + container.getCardinality();
            bytes += estimateBytes(container);
            index++;
        }
        retainedBytes = bytes;
    }

    private static long estimateBytes(Container container) {
        return CONTAINER_BYTES + (long) container.getSizeInBytes();
    }

    public long getCardinality() {
        return precedingCounts[containers.length];
    }

    @Override
    public long getRetainedBytes() {
        return retainedBytes;
    }

    @Override
    public long countRows(long start, long end) {
        return countRowsBefore(end) - countRowsBefore(start);
    }

    private long countRowsBefore(long row) {
        int index = Arrays.binarySearch(blockIndexes, row >> BLOCK_BITS);
        if (index < 0) {
            return precedingCounts[-index - 1];
        }
        return precedingCounts[index] + ((char) row == 0 ? 0 : containers[index].rank((char) (row - 1)));
    }

    @Override
    public int copyOffsets(long start, int rowCount, int[] offsets) {
        int searchResult = Arrays.binarySearch(blockIndexes, start >> BLOCK_BITS);
        int count = 0;
        for (int index = searchResult < 0 ? -searchResult - 1 : searchResult;
                index < containers.length && (blockIndexes[index] << BLOCK_BITS) - start < rowCount;
                index++) {
            int blockOffset = (int) ((blockIndexes[index] << BLOCK_BITS) - start);
            PeekableCharIterator rows = containers[index].getCharIterator();
            if (blockOffset < 0) {
                rows.advanceIfNeeded((char) -blockOffset);
            }
            while (rows.hasNext()) {
                int offset = blockOffset + rows.nextAsInt();
                if (offset >= rowCount) {
                    break;
                }
                offsets[count++] = offset;
            }
        }
        return count;
    }

    /** Collects positions in any order, and reserves its memory from the engine's pool until it is closed. Not thread-safe. */
    public static final class Builder implements AutoCloseable {
        /** An array container has two bytes for each position, and its capacity can be twice its size. */
        private static final int POSITION_BYTES = 4;

        private final NavigableMap<Long, Container> blocks = new TreeMap<>();
        private final MetadataReservation memory = new MetadataReservation("read the deleted rows of a file");
        private final QueryContext context;
        private long currentBlockIndex = -1;
        private @Nullable Container currentContainer;
        private long pendingBytes;

        public Builder(QueryContext context) {
            this.context = context;
        }

        /** Adds {@code position}, which may be present already. Throws if it is negative. */
        @SuppressWarnings("ReferenceEquality")
        public void add(long position) {
            if (position < 0) {
                throw ParquetException.corrupt("the deleted position " + position + " is negative");
            }
            Container container = currentContainer;
            if (container == null || position >> BLOCK_BITS != currentBlockIndex) {
                currentBlockIndex = position >> BLOCK_BITS;
                container = blocks.get(currentBlockIndex);
                if (container == null) {
                    container = new ArrayContainer();
                    blocks.put(currentBlockIndex, container);
                    reserveBytes(CONTAINER_BYTES);
                }
            }
            int oldBytes = container.getSizeInBytes();
            currentContainer = container.add((char) position);
            if (currentContainer != container) {
                blocks.put(currentBlockIndex, currentContainer);
            }
            if (currentContainer.getSizeInBytes() > oldBytes) {
                reserveBytes(POSITION_BYTES);
            }
        }

        public void addAll(RowBitmap other) {
            for (int i = 0; i < other.containers.length; i++) {
                addContainer(other.blockIndexes[i], other.containers[i].clone());
            }
        }

        /** Takes ownership of {@code container}. */
        void addContainer(long blockIndex, Container container) {
            reserveBytes(estimateBytes(container));
            blocks.merge(blockIndex, container, (left, right) -> left.or(right));
            currentContainer = null;
        }

        private void reserveBytes(long bytes) {
            pendingBytes += bytes;
            if (pendingBytes >= MetadataReservation.MIN_BYTES) {
                context.checkCancelled();
                memory.add(pendingBytes, context);
                pendingBytes = 0;
            }
        }

        /** Returns the positions that were added, and empties this builder. */
        public RowBitmap build() {
            RowBitmap bitmap = new RowBitmap(blocks);
            blocks.clear();
            currentContainer = null;
            return bitmap;
        }

        @Override
        public void close() {
            memory.close();
        }
    }
}
