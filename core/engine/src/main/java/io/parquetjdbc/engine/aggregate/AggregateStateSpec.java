package io.parquetjdbc.engine.aggregate;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.expression.order.SortKey;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.StructVector;
import java.util.List;

/**
 * A primitive aggregate.
 *
 * @param columnIndex the index of the input column; unused for ROWS
 * @param type the state's type; a sum, minimum or maximum has the same physical representation as its input
 * @param order for FIRST and TOP, the sort keys, which refer to fields of the input structs
 * @param limit for TOP, the number of structs to retain
 */
record AggregateStateSpec(StateKind kind, int columnIndex, DataType type, List<SortKey> order, int limit) {
    AggregateStateSpec(StateKind kind, int columnIndex, DataType type, List<SortKey> order) {
        this(kind, columnIndex, type, order, 0);
    }

    enum StateKind {
        ROWS,
        NULLS,
        /** Zero, not NULL, if there are no values. */
        SUM,
        MIN,
        MAX,
        FIRST,
        /** A sorted array of the input structs that are first in the sort order. */
        TOP,
        MERGED_TOP,
        BIT_AND,
        BIT_OR,
        BIT_XOR,
        PRODUCT,
        MOMENTS,
        MERGED_MOMENTS,
        SKETCH,
        MERGED_SKETCH,
        QUANTILE_SKETCH,
        MERGED_QUANTILE_SKETCH,
        /** An array of the values that are not null. */
        COLLECT,
        /** The concatenation of the input arrays. */
        CONCATENATE
    }

    Accumulator createAccumulator() {
        return switch (kind) {
            case ROWS -> new CountAccumulator(-1);
            case NULLS -> new CountAccumulator(columnIndex);
            case SUM -> {
                if (type.isFloatingPoint()) {
                    yield new DoubleSumAccumulator(columnIndex);
                }
                yield type.isStoredAsBytes()
                        ? new BigDecimalSumAccumulator(columnIndex, type)
                        : new ExactSumAccumulator(columnIndex, type);
            }
            case MIN, MAX ->
                type.isStoredAsBytes() || type.isNested()
                        ? new GenericMinMaxAccumulator(this)
                        : new NumericMinMaxAccumulator(columnIndex, type, kind == StateKind.MAX);
            case FIRST -> new GenericMinMaxAccumulator(this);
            case TOP, MERGED_TOP -> new TopEntriesAccumulator(this, kind == StateKind.MERGED_TOP);
            case BIT_AND -> new ReduceAccumulator(columnIndex, type, (a, b) -> a & b);
            case BIT_OR -> new ReduceAccumulator(columnIndex, type, (a, b) -> a | b);
            case BIT_XOR -> new ReduceAccumulator(columnIndex, type, (a, b) -> a ^ b);
            case PRODUCT ->
                new ReduceAccumulator(
                        columnIndex,
                        type,
                        (a, b) -> Double.doubleToRawLongBits(Double.longBitsToDouble(a) * Double.longBitsToDouble(b)));
            case MOMENTS, MERGED_MOMENTS -> new MomentsAccumulator(columnIndex, kind == StateKind.MERGED_MOMENTS);
            case SKETCH, MERGED_SKETCH -> new KmvSketchAccumulator(columnIndex, kind == StateKind.MERGED_SKETCH);
            case QUANTILE_SKETCH, MERGED_QUANTILE_SKETCH ->
                new QuantileSketchAccumulator(columnIndex, type, kind == StateKind.MERGED_QUANTILE_SKETCH);
            case COLLECT, CONCATENATE -> new ArrayAggAccumulator(columnIndex, type, kind == StateKind.CONCATENATE);
        };
    }

    /** Returns the aggregate that merges states of this kind, which it reads from column {@code stateColumnIndex}. */
    AggregateStateSpec toMergeSpec(int stateColumnIndex) {
        StateKind mergeKind = switch (kind) {
            case ROWS, NULLS -> StateKind.SUM;
            case MOMENTS -> StateKind.MERGED_MOMENTS;
            case TOP -> StateKind.MERGED_TOP;
            case SKETCH -> StateKind.MERGED_SKETCH;
            case QUANTILE_SKETCH -> StateKind.MERGED_QUANTILE_SKETCH;
            case COLLECT -> StateKind.CONCATENATE;
            default -> kind;
        };
        return new AggregateStateSpec(mergeKind, stateColumnIndex, type, order, limit);
    }

    /** Returns whether the state is an array of all values. */
    boolean isCollection() {
        return kind == StateKind.COLLECT || kind == StateKind.CONCATENATE;
    }

    /** Returns the flat size of the columns of {@code batch} that the collections among {@code states} read. */
    static long getCollectedBytes(List<AggregateStateSpec> states, Batch batch) {
        long bytes = 0;
        for (AggregateStateSpec state : states) {
            bytes += state.isCollection() ? batch.column(state.columnIndex).getFlatBytes(0, batch.size()) : 0;
        }
        return bytes;
    }

    /** Returns whether the state contains many of its input values, and so does not reduce the data of a small group. */
    boolean retainsInputValues() {
        return isCollection() || kind == StateKind.QUANTILE_SKETCH || kind == StateKind.MERGED_QUANTILE_SKETCH;
    }

    /** Returns whether the state is the input value that is first according to {@link #comparesBefore}. */
    boolean selectsSingleValue() {
        return kind == StateKind.MIN || kind == StateKind.MAX || kind == StateKind.FIRST;
    }

    /** Returns whether {@code values[row]} replaces {@code otherValues[otherRow]} as the state. Neither may be null. */
    @AllowInlining
    boolean comparesBefore(FlatVector values, int row, FlatVector otherValues, int otherRow) {
        if (kind == StateKind.MIN || kind == StateKind.MAX) {
            int comparison = values.compare(row, otherValues, otherRow);
            return kind == StateKind.MAX ? comparison > 0 : comparison < 0;
        }
        for (SortKey key : order) {
            int comparison = key.compare(
                    ((StructVector) values).field(key.columnIndex()),
                    row,
                    ((StructVector) otherValues).field(key.columnIndex()),
                    otherRow);
            if (comparison != 0) {
                return comparison < 0;
            }
        }
        return false;
    }
}
