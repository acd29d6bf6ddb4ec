package io.parquetjdbc.expression.function.aggregate;

import io.parquetjdbc.expression.SortedValues;
import io.parquetjdbc.expression.order.SortableWords;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import java.util.Arrays;
import java.util.BitSet;

/** Selects numbers by rank without a full sort. */
public final class QuickSelect implements SortedValues {
    /** After this many partitioning rounds the pivots are considered degenerate, and the remaining range is sorted. */
    private static final int MAX_ROUNDS = 64;

    private static final int SORT_THRESHOLD = 32;

    private final long[] words;
    private final DataType type;

    /** The indexes whose words are at their sorted position. They partition the other words. */
    private final BitSet finalIndexes = new BitSet();

    static boolean isSupported(FlatVector values) {
        return values instanceof DoubleVector || (values instanceof LongVector longs && !longs.isWide());
    }

    /** Selects from the list at {@code row}, whose elements have {@code type} and are not null. */
    public QuickSelect(ListVector lists, int row, DataType type) {
        this.type = type;
        FlatVector values = lists.elements();
        int start = lists.starts()[row];
        words = new long[lists.lengths()[row]];
        for (int i = 0; i < words.length; i++) {
            words[i] = SortableWords.getWord(values, start + i);
        }
    }

    @Override
    public long size() {
        return words.length;
    }

    @Override
    public Object get(long rank) {
        return SortableWords.toValue(selectWord((int) rank), type);
    }

    private long selectWord(int rank) {
        int from = finalIndexes.previousSetBit(rank) + 1;
        int to = finalIndexes.nextSetBit(rank) < 0 ? words.length : finalIndexes.nextSetBit(rank);
        for (int round = 0; !finalIndexes.get(rank); round++) {
            if (to - from <= SORT_THRESHOLD || round == MAX_ROUNDS) {
                Arrays.sort(words, from, to);
                finalIndexes.set(from, to);
                break;
            }
            long first = words[from];
            long middle = words[(from + to) >>> 1];
            long pivot = Math.max(Math.min(first, middle), Math.min(Math.max(first, middle), words[to - 1]));
            int pivotStart = pivot == Long.MIN_VALUE ? from : partitionWords(from, to, pivot - 1);
            // Separating the words that equal the pivot takes a second pass, which only a minimal pivot needs to make
            // progress.
            int pivotEnd = pivotStart == from ? partitionWords(from, to, pivot) : pivotStart;
            finalIndexes.set(pivotStart, pivotEnd);
            from = rank >= pivotEnd ? pivotEnd : from;
            to = rank < pivotStart ? pivotStart : to;
        }
        return words[rank];
    }

    /**
     * Moves the words that are at most {@code limit} before the others, without a branch. Returns the index of the
     * first other word.
     */
    private int partitionWords(int from, int to, long limit) {
        int splitIndex = from;
        for (int i = from; i < to; i++) {
            long word = words[i];
            words[i] = words[splitIndex];
            words[splitIndex] = word;
            long difference = limit - word;
            splitIndex += (int) (~(difference ^ ((limit ^ word) & (difference ^ limit))) >>> 63);
        }
        return splitIndex;
    }
}
