package io.parquetjdbc.reader.column;

import io.parquetjdbc.reader.file.ParquetFileHandle;
import io.parquetjdbc.reader.format.ColumnChunk;
import io.parquetjdbc.reader.format.OffsetIndex;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Skips pages by using the offset index of a column chunk, which is loaded the first time that rows are skipped. */
final class PageLocator {
    private @Nullable Supplier<@Nullable OffsetIndex> offsetIndexLoader;
    private @Nullable OffsetIndex offsetIndex;

    void open(ParquetFileHandle fileHandle, ColumnChunk chunk, long rowCount) {
        offsetIndexLoader = () -> fileHandle.readOffsetIndex(chunk, rowCount);
        offsetIndex = null;
    }

    /**
     * Moves {@code pageReader} from the page that starts at {@code currentRow} to the page that contains
     * {@code targetRow}, if there is an offset index.
     *
     * @return the first row of the page at which {@code pageReader} is now positioned
     */
    long seekToPage(long currentRow, long targetRow, PageReader pageReader) {
        if (targetRow == currentRow) {
            return currentRow;
        }
        if (offsetIndexLoader != null) {
            offsetIndex = offsetIndexLoader.get();
            offsetIndexLoader = null;
        }
        if (offsetIndex == null) {
            return currentRow;
        }
        int pageIndex = offsetIndex.findPageIndex(targetRow);
        if (offsetIndex.getFirstRow(pageIndex) <= currentRow) {
            return currentRow;
        }
        pageReader.seek(offsetIndex.getPageOffset(pageIndex), pageIndex);
        return offsetIndex.getFirstRow(pageIndex);
    }
}
