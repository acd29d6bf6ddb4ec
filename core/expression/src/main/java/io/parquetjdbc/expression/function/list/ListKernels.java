package io.parquetjdbc.expression.function.list;

import io.parquetjdbc.expression.evaluate.ResultGrowthListener;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LittleEndianBytes;
import io.parquetjdbc.vector.LongVector;
import java.util.Arrays;

/** Vectorized kernels for the most common list functions. */
public final class ListKernels {
    private ListKernels() {}

    /** Makes a list of each row's arguments. */
    static void createLists(FlatVector[] arguments, FlatVector result) {
        ListVector lists = (ListVector) result;
        int rowCount = lists.size();
        int length = arguments.length;
        for (int row = 0; row < rowCount; row++) {
            lists.starts()[row] = row * length;
            lists.lengths()[row] = length;
        }
        if (length == 1) {
            lists.view(arguments[0]);
            return;
        }
        // Sizing the result first lets its growth listener reserve the memory, or shrink the batch.
        lists.elements().reset(Math.multiplyExact(rowCount, length));
        if (tryInterleaveNumbers(arguments, rowCount, lists.elements())) {
            return;
        }
        FlatVector columns = lists.elements().newFlat();
        columns.watchGrowth(new ResultGrowthListener(null));
        int[] indexes = new int[rowCount * length];
        for (int column = 0; column < length; column++) {
            columns.appendRange(arguments[column], 0, rowCount);
            for (int row = 0; row < rowCount; row++) {
                indexes[row * length + column] = column * rowCount + row;
            }
        }
        lists.elements().reset(0);
        lists.elements().appendRows(columns, indexes, 0, indexes.length);
    }

    /** Writes the rows of {@code columns} one after another to {@code elements}. Returns false unless their values have 64 bits. */
    private static boolean tryInterleaveNumbers(FlatVector[] columns, int rowCount, FlatVector elements) {
        for (FlatVector column : columns) {
            if (column instanceof LongVector longs ? longs.isWide() : !(column instanceof DoubleVector)) {
                return false;
            }
        }
        int stride = columns.length;
        for (int offset = 0; offset < stride; offset++) {
            if (columns[offset] instanceof LongVector longs) {
                long[] source = longs.values();
                long[] target = ((LongVector) elements).values();
                for (int row = 0; row < rowCount; row++) {
                    target[row * stride + offset] = source[row];
                }
            } else {
                double[] source = ((DoubleVector) columns[offset]).values();
                double[] target = ((DoubleVector) elements).values();
                for (int row = 0; row < rowCount; row++) {
                    target[row * stride + offset] = source[row];
                }
            }
            byte[] nulls = columns[offset].nulls();
            for (int row = 0; nulls != null && row < rowCount; row++) {
                elements.writableNulls()[row * stride + offset] = nulls[row];
            }
        }
        return true;
    }

    /**
     * Makes lists of the length in the third argument. Each element of the first argument goes to the 0-based index that the
     * corresponding element of the second gives, unless that is NULL. The other elements are NULL.
     */
    static void scatterElements(FlatVector[] arguments, FlatVector result) {
        ListVector values = (ListVector) arguments[0];
        ListVector indexLists = (ListVector) arguments[1];
        LongVector indexes = (LongVector) indexLists.elements();
        ListVector lists = (ListVector) result;
        int length = Math.toIntExact(((LongVector) arguments[2]).values()[0]);
        // Sizing the result first lets its growth listener reserve the memory, or shrink the batch.
        lists.elements().reset(Math.multiplyExact(lists.size(), length));
        int[] sourceIndexes = new int[lists.size() * length];
        Arrays.fill(sourceIndexes, -1);
        for (int row = 0; row < lists.size(); row++) {
            lists.starts()[row] = row * length;
            lists.lengths()[row] = length;
            int count = result.isNull(row) ? 0 : values.lengths()[row];
            for (int i = 0; i < count; i++) {
                int position = indexLists.starts()[row] + i;
                if (!indexes.isNull(position)) {
                    sourceIndexes[row * length + (int) indexes.values()[position]] = values.starts()[row] + i;
                }
            }
        }
        lists.elements().gatherOrNull(values.elements(), sourceIndexes, sourceIndexes.length);
    }

    /** Concatenates the non-null elements of each list, with the row's separator between them. */
    public static void joinElements(FlatVector[] arguments, FlatVector result) {
        ListVector lists = (ListVector) arguments[0];
        BytesVector strings = (BytesVector) lists.elements();
        BytesVector separators = (BytesVector) arguments[1];
        BytesVector joined = (BytesVector) result;
        for (int row = 0; row < result.size(); row++) {
            if (row > 0 && RowWiseKernel.areRowsIdentical(arguments, row - 1, row)) {
                joined.starts()[row] = joined.starts()[row - 1];
                joined.lengths()[row] = joined.lengths()[row - 1];
                continue;
            }
            int end = lists.starts()[row] + lists.lengths()[row];
            int separatorLength = separators.lengths()[row];
            long length = -separatorLength;
            for (int i = lists.starts()[row]; i < end; i++) {
                length += strings.isNull(i) ? 0 : separatorLength + (long) strings.lengths()[i];
            }
            int position = joined.allocateRow(row, (int) Math.max(0, Math.min(Integer.MAX_VALUE, length)));
            for (int i = lists.starts()[row], prefixLength = 0; i < end; i++) {
                if (!strings.isNull(i)) {
                    LittleEndianBytes.copyForward(
                            separators.data(), separators.starts()[row], joined.data(), position, prefixLength);
                    LittleEndianBytes.copyForward(
                            strings.data(),
                            strings.starts()[i],
                            joined.data(),
                            position + prefixLength,
                            strings.lengths()[i]);
                    position += prefixLength + strings.lengths()[i];
                    prefixLength = separatorLength;
                }
            }
        }
    }
}
