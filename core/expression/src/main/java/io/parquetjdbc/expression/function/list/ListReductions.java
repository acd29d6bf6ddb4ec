package io.parquetjdbc.expression.function.list;

import static io.parquetjdbc.type.DataType.DOUBLE;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.AggregateFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ValueCasts;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.StructVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/** The primitive aggregates as kernels over the non-null elements of each list. */
final class ListReductions {
    private ListReductions() {}

    /** Binds {@code function} of the elements of {@code list}, which have the type that it requires. */
    static Expression bindReduction(CallBinding call, AggregateFunction function, Expression list) {
        DataType element = list.type().child(0);
        DataType type = function.getResultType(element);
        return switch (function) {
            case COUNT -> bindLongFold(call, list, type, 0, (count, _) -> count + 1);
            case BIT_AND -> bindLongFold(call, list, type, -1, (bits, value) -> bits & value);
            case BIT_OR -> bindLongFold(call, list, type, 0, (bits, value) -> bits | value);
            case BIT_XOR -> bindLongFold(call, list, type, 0, (bits, value) -> bits ^ value);
            case PRODUCT -> bindDoubleFold(call, list, 1, (product, value) -> product * value);
            case SUM ->
                element.isFloatingPoint() ? bindDoubleFold(call, list, 0, Double::sum) : bindExactSum(call, list, type);
            case AVG -> {
                Expression sum = bindReduction(call.withName("list sum"), AggregateFunction.SUM, list);
                Expression count = bindReduction(call.withName("list count"), AggregateFunction.COUNT, list);
                yield call.bindFunction(
                        "/",
                        element.kind() == Kind.DECIMAL ? sum : call.binder().bindCast(sum, DOUBLE),
                        count);
            }
            case MIN, MAX ->
                call.bindRowLoop(type, List.of(list), (arguments, result) -> {
                    ListVector lists = (ListVector) arguments[0];
                    return new ElementSelection(
                            lists.elements(),
                            result,
                            row -> findExtreme(lists, row, function == AggregateFunction.MAX));
                });
            case MOMENTS ->
                call.bindKernel(
                        type,
                        List.of(list),
                        (arguments, result) -> computeMoments((ListVector) arguments[0], (StructVector) result));
            default ->
                throw ParquetException.unsupported(
                        "An approximate aggregate cannot be applied to a list; use its exact form");
        };
    }

    /** Only a count has a result for a list without values, and only a count accepts elements that are not integers. */
    private static Expression bindLongFold(
            CallBinding call, Expression list, DataType type, long identity, LongBinaryOperator operator) {
        boolean isCount = call.name().equals("list count");
        return call.bindRowLoop(type, List.of(list), (arguments, result) -> row -> {
            ListVector lists = (ListVector) arguments[0];
            long state = identity;
            boolean hasResult = isCount;
            for (int i = lists.starts()[row], end = i + lists.lengths()[row]; i < end; i++) {
                if (!lists.elements().isNull(i)) {
                    state = operator.applyAsLong(state, isCount ? 0 : ((LongVector) lists.elements()).values()[i]);
                    hasResult = true;
                }
            }
            ((LongVector) result).values()[row] = state;
            setNullUnless(hasResult, result, row);
        });
    }

    private static Expression bindDoubleFold(
            CallBinding call, Expression list, double identity, DoubleBinaryOperator operator) {
        return call.bindRowLoop(DOUBLE, List.of(list), (arguments, result) -> row -> {
            ListVector lists = (ListVector) arguments[0];
            DoubleVector elements = (DoubleVector) lists.elements();
            double state = identity;
            boolean hasResult = false;
            for (int i = lists.starts()[row], end = i + lists.lengths()[row]; i < end; i++) {
                if (!elements.isNull(i)) {
                    state = operator.applyAsDouble(state, elements.values()[i]);
                    hasResult = true;
                }
            }
            ((DoubleVector) result).values()[row] = state;
            setNullUnless(hasResult, result, row);
        });
    }

    private static void setNullUnless(boolean hasResult, FlatVector result, int row) {
        if (!hasResult) {
            result.writableNulls()[row] = 1;
        }
    }

    /** Values of 64 bits are summed in 128, which cannot overflow. Wider ones are summed as objects. */
    private static Expression bindExactSum(CallBinding call, Expression list, DataType type) {
        return call.bindRowLoop(type, List.of(list), (arguments, result) -> {
            ListVector lists = (ListVector) arguments[0];
            return lists.elements() instanceof LongVector longs && !longs.isWide() && result instanceof LongVector sums
                    ? row -> sumLongs(lists, row, sums)
                    : row -> sumDecimals(lists, row, list.type().child(0), type, result);
        });
    }

    private static void sumLongs(ListVector lists, int row, LongVector result) {
        LongVector elements = (LongVector) lists.elements();
        long high = 0;
        long low = 0;
        boolean hasResult = false;
        for (int i = lists.starts()[row], end = i + lists.lengths()[row]; i < end; i++) {
            if (!elements.isNull(i)) {
                long value = elements.values()[i];
                low += value;
                high += (value >> 63) + (Long.compareUnsigned(low, value) < 0 ? 1 : 0);
                hasResult = true;
            }
        }
        result.set(row, high, low);
        setNullUnless(hasResult, result, row);
    }

    private static void sumDecimals(ListVector lists, int row, DataType element, DataType type, FlatVector result) {
        BigDecimal sum = null;
        for (int i = lists.starts()[row], end = i + lists.lengths()[row]; i < end; i++) {
            if (Values.get(element, lists.elements(), i) instanceof BigDecimal value) {
                sum = sum == null ? value : sum.add(value);
            }
        }
        if (sum != null) {
            Values.set(type, result, row, ValueCasts.toExactNumber(sum, type, RoundingMode.UNNECESSARY));
        }
        setNullUnless(sum != null, result, row);
    }

    private static int findExtreme(ListVector lists, int row, boolean isMax) {
        FlatVector elements = lists.elements();
        int best = -1;
        for (int i = lists.starts()[row], end = i + lists.lengths()[row]; i < end; i++) {
            if (!elements.isNull(i)
                    && (best < 0 || elements.compare(isMax ? best : i, elements, isMax ? i : best) < 0)) {
                best = i;
            }
        }
        return best;
    }

    /** Writes the fields of {@link AggregateFunction#MOMENTS_TYPE} for lists of pairs, by Welford's updates. */
    private static void computeMoments(ListVector lists, StructVector result) {
        StructVector pairs = (StructVector) lists.elements();
        DoubleVector xs = (DoubleVector) pairs.field(0);
        DoubleVector ys = (DoubleVector) pairs.field(1);
        for (int row = 0; row < result.size(); row++) {
            double count = 0;
            double meanX = 0;
            double meanY = 0;
            double xx = 0;
            double yy = 0;
            double xy = 0;
            for (int i = lists.starts()[row], end = ListArguments.getEnd(lists, row); i < end; i++) {
                if (!xs.isNull(i) && !ys.isNull(i)) {
                    double deltaX = xs.values()[i] - meanX;
                    double deltaY = ys.values()[i] - meanY;
                    count++;
                    meanX += deltaX / count;
                    meanY += deltaY / count;
                    xx += deltaX * (xs.values()[i] - meanX);
                    yy += deltaY * (ys.values()[i] - meanY);
                    xy += deltaX * (ys.values()[i] - meanY);
                }
            }
            appendFields(result, count, meanX, meanY, xx, yy, xy);
            setNullUnless(count > 0, result, row);
        }
    }

    @AllowInlining
    private static void appendFields(StructVector result, double... values) {
        for (int i = 0; i < values.length; i++) {
            ((DoubleVector) result.field(i)).append(values[i]);
        }
    }
}
