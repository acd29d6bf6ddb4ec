package io.parquetjdbc.expression.function.window;

import static io.parquetjdbc.type.DataType.DOUBLE;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.BoundScalarFunction.Trait;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.WindowCall;
import io.parquetjdbc.expression.function.AggregateCallContext;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionKind;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.StructVector;
import java.util.ArrayList;
import java.util.List;

/** The window function {@code fill}, which replaces NULL by linear interpolation over the window's order key. */
public final class FillFunction implements FunctionGroup {
    /** The known points that a row reads, by their offset among all known points. */
    private static final long[] OFFSETS = {-2, -1, 1, 2};

    @Override
    public FunctionKind getKind() {
        return FunctionKind.WINDOW;
    }

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("fill(number)", FillFunction::bindFill);
    }

    private static Expression bindFill(CallBinding call) {
        AggregateCallContext.CallCollector collector =
                WindowFunctions.getCollector(call).withIgnoredNulls();
        if (collector.getWindowOrder().size() != 1) {
            throw new ParquetException(ErrorCode.SYNTAX, "fill needs a window with exactly one ORDER BY key");
        }
        Expression orderKey = collector.getWindowOrder().getFirst();
        Expression x = call.binder()
                .bindCast(orderKey.type().isNumber() ? orderKey : call.bindFunction("epoch", orderKey), DOUBLE);
        Expression y = call.coerceTo(0, DOUBLE);
        Expression isKnown =
                call.bindFunction("and", call.bindFunction("is not null", x), call.bindFunction("is not null", y));
        Expression knownPoint = call.binder().bindValueIf(isKnown, call.bindFunction("row", x, y));
        List<Expression> operands = new ArrayList<>();
        for (long offset : OFFSETS) {
            operands.add(collector.addWindowCall(WindowCall.Function.SHIFT, List.of(knownPoint, Literals.of(offset))));
        }
        operands.add(x);
        Expression estimate = call.bindRowLoop(
                DOUBLE,
                operands,
                (arguments, result) -> row -> writeEstimate(arguments, row, (DoubleVector) result),
                Trait.TAKES_NULLS);
        DataType type = call.getArgumentType(0).isNumber() ? call.getArgumentType(0) : DOUBLE;
        return call.bindFunction(
                "coalesce",
                call.getArgument(0),
                call.binder().bindCast(type.isInteger() ? call.bindFunction("trunc", estimate) : estimate, type));
    }

    /**
     * Uses the known points on both sides, or else the nearest two on one side, or else the only one.
     *
     * @param arguments the points at {@link #OFFSETS}, and then the order key
     */
    private static void writeEstimate(FlatVector[] arguments, int row, DoubleVector result) {
        DoubleVector keys = (DoubleVector) arguments[OFFSETS.length];
        boolean hasPrevious = !arguments[1].isNull(row);
        boolean hasNext = !arguments[2].isNull(row);
        if (keys.isNull(row) || !(hasPrevious || hasNext)) {
            result.writableNulls()[row] = 1;
            return;
        }
        int nearestIndex = hasPrevious ? 1 : 2;
        FlatVector other = arguments[hasNext ? nearestIndex + 1 : 0];
        double nearestX = getCoordinate(arguments[nearestIndex], 0, row);
        double nearestY = getCoordinate(arguments[nearestIndex], 1, row);
        double span = other.isNull(row) ? 0 : getCoordinate(other, 0, row) - nearestX;
        result.values()[row] = span == 0
                ? nearestY
                : nearestY + (getCoordinate(other, 1, row) - nearestY) * (keys.values()[row] - nearestX) / span;
    }

    private static double getCoordinate(FlatVector points, int axis, int row) {
        return ((DoubleVector) ((StructVector) points).field(axis)).values()[row];
    }
}
