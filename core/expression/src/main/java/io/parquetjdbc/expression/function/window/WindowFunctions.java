package io.parquetjdbc.expression.function.window;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.DOUBLE;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.WindowCall;
import io.parquetjdbc.expression.function.AggregateCallContext;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionKind;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import java.util.List;
import java.util.Locale;

/** The functions that need OVER. */
public final class WindowFunctions implements FunctionGroup {
    @Override
    public FunctionKind getKind() {
        return FunctionKind.WINDOW;
    }

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "row_number, rank, dense_rank()",
                call -> bindWindowCall(
                        call, WindowCall.Function.valueOf(call.name().toUpperCase(Locale.ROOT))));
        registry.defineFunction("rank_dense()", call -> bindWindowCall(call, WindowCall.Function.DENSE_RANK));
        registry.defineFunction(
                "percent_rank()",
                call -> bindRatio(
                        call,
                        bindDecrement(call, bindWindowCall(call, WindowCall.Function.RANK)),
                        call.bindFunction("greatest", bindDecrement(call, bindPartitionSize(call)), Literals.of(1L))));
        registry.defineFunction(
                "cume_dist()",
                call -> bindRatio(call, bindWindowCall(call, WindowCall.Function.PEERS_END), bindPartitionSize(call)));
        registry.defineFunction(
                "ntile(buckets)",
                call -> call.bindRowFunction(
                        BIGINT,
                        List.of(
                                bindWindowCall(call, WindowCall.Function.ROW_NUMBER),
                                bindPartitionSize(call),
                                call.coerceTo(0, BIGINT)),
                        values -> computeBucket((Long) values[0] - 1, (Long) values[1], (Long) values[2])));
        registry.defineFunction("lag, lead(value[, offset[, default]])", WindowFunctions::bindLagOrLead);
        registry.defineFunction(
                "first_value(value)",
                call -> bindWindowCall(call, WindowCall.Function.NTH, call.getArgument(0), Literals.of(1L)));
        registry.defineFunction(
                "last_value(value)",
                call -> bindWindowCall(call, WindowCall.Function.NTH, call.getArgument(0), Literals.of(-1L)));
        registry.defineFunction(
                "nth_value(value, n)",
                call -> bindWindowCall(
                        call,
                        WindowCall.Function.NTH,
                        call.getArgument(0),
                        call.binder()
                                .bindValueIf(
                                        call.bindFunction(">", call.coerceTo(1, BIGINT), Literals.of(0L)),
                                        call.coerceTo(1, BIGINT))));
    }

    private static Expression bindWindowCall(CallBinding call, WindowCall.Function function, Expression... arguments) {
        return getCollector(call).addWindowCall(function, List.of(arguments));
    }

    /** Throws if {@code call} has a clause that only aggregates take. */
    static AggregateCallContext.CallCollector getCollector(CallBinding call) {
        AggregateCallContext context = call.requireAggregateContext();
        if (context.distinct() || context.filter() != null || !context.order().isEmpty()) {
            throw new ParquetException(
                    ErrorCode.SYNTAX,
                    call.name() + " is not an aggregate, so it takes no DISTINCT, FILTER or ORDER BY");
        }
        return context.collector();
    }

    private static Expression bindPartitionSize(CallBinding call) {
        return bindWindowCall(call, WindowCall.Function.PARTITION_SIZE);
    }

    private static Expression bindDecrement(CallBinding call, Expression count) {
        return call.bindFunction("-", count, Literals.of(1L));
    }

    private static Expression bindRatio(CallBinding call, Expression numerator, Expression denominator) {
        return call.bindFunction("/", call.binder().bindCast(numerator, DOUBLE), denominator);
    }

    /**
     * Returns the 1-based bucket of the row at {@code index}. The first {@code rowCount % bucketCount} buckets have one
     * extra row.
     */
    private static long computeBucket(long index, long rowCount, long bucketCount) {
        if (bucketCount < 1) {
            throw CallBinding.createInvalidArgumentError("ntile requires at least one bucket, not " + bucketCount);
        }
        long smallBucketSize = rowCount / bucketCount;
        long largeBucketRows = rowCount % bucketCount * (smallBucketSize + 1);
        return 1
                + (index < largeBucketRows
                        ? index / (smallBucketSize + 1)
                        : rowCount % bucketCount + (index - largeBucketRows) / smallBucketSize);
    }

    private static Expression bindLagOrLead(CallBinding call) {
        Expression offset = call.getArgumentCount() > 1 ? call.coerceTo(1, BIGINT) : Literals.of(1L);
        Expression distance = call.name().equals("lag") ? call.bindFunction("-", offset) : offset;
        Expression shifted = bindWindowCall(call, WindowCall.Function.SHIFT, call.getArgument(0), distance);
        if (call.getArgumentCount() < 3) {
            return shifted;
        }
        // With IGNORE NULLS, every row that is found has a value, except the current row at a distance of 0.
        Expression targetRowMarker = call.requireAggregateContext().ignoresNulls()
                ? shifted
                : bindWindowCall(call, WindowCall.Function.SHIFT, Literals.of(true), distance);
        Expression isOutsidePartition = call.bindFunction(
                "and",
                call.bindFunction("is null", targetRowMarker),
                call.bindFunction("<>", distance, Literals.of(0L)));
        return call.binder().bindCase(List.of(isOutsidePartition), List.of(call.getArgument(2), shifted));
    }
}
