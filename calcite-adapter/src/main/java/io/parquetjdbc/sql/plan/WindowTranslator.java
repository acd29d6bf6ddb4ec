package io.parquetjdbc.sql.plan;

import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.WindowNode;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.AggregateCall;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.SortExpression;
import io.parquetjdbc.expression.WindowCall;
import io.parquetjdbc.expression.WindowFrame;
import io.parquetjdbc.expression.evaluate.Evaluator;
import io.parquetjdbc.expression.function.AggregateCallContext;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.sql.resolve.OperatorDescriptor;
import io.parquetjdbc.type.DataType;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Collects the window functions of one operator, so that those with the same partition keys and order share a sort. */
final class WindowTranslator {
    private final ExpressionBinder binder;
    private final Map<WindowSpecification, Map<WindowCall, Column>> callsByWindow = new LinkedHashMap<>();

    private record WindowSpecification(List<Expression> partition, List<SortExpression> order) {}

    private record WindowCallCollector(
            Map<WindowCall, Column> columns, WindowFrame frame, List<Expression> orderKeys, boolean ignoresNulls)
            implements AggregateCallContext.CallCollector {
        private Column getOrCreateColumn(WindowCall call) {
            return columns.computeIfAbsent(call, _ -> Column.createUnique(call.getResultType()));
        }

        @Override
        public Expression addAggregate(AggregateCall call) {
            return getOrCreateColumn(WindowCall.of(call, frame));
        }

        @Override
        public Expression addWindowCall(WindowCall.Function function, List<Expression> arguments) {
            return getOrCreateColumn(new WindowCall(
                    function,
                    arguments,
                    null,
                    function == WindowCall.Function.NTH ? frame : WindowFrame.PARTITION,
                    ignoresNulls && !arguments.isEmpty()));
        }

        @Override
        public boolean isWindow() {
            return true;
        }

        @Override
        public List<Expression> getWindowOrder() {
            return orderKeys;
        }

        @Override
        public AggregateCallContext.CallCollector withIgnoredNulls() {
            return new WindowCallCollector(columns, frame, orderKeys, true);
        }
    }

    WindowTranslator(ExpressionBinder binder) {
        this.binder = binder;
    }

    /** Returns the value of a call, as an expression over columns that {@link #addWindowNodes} adds later. */
    Expression bindWindowCall(OperatorDescriptor.Over over, List<Expression> operands) {
        int partitionKeyStart = over.function().getOperandCount();
        int orderKeyStart = partitionKeyStart + over.partitionKeyCount();
        int frameOffsetStart = orderKeyStart + over.order().size();
        WindowSpecification specification = new WindowSpecification(
                operands.subList(partitionKeyStart, orderKeyStart).stream()
                        .map(binder::bindSortKey)
                        .toList(),
                AggregateTranslator.createSortExpressions(
                        binder, over.order(), operands.subList(orderKeyStart, frameOffsetStart)));
        Iterator<Expression> frameOffsets = operands.listIterator(frameOffsetStart);
        List<Expression> orderKeys = operands.subList(orderKeyStart, frameOffsetStart);
        // Without an order, all the rows of a partition are peers.
        OperatorDescriptor.FrameBoundType endBoundType = orderKeys.isEmpty()
                        && over.units() == WindowFrame.Units.RANGE
                        && over.end() == OperatorDescriptor.FrameBoundType.CURRENT
                ? OperatorDescriptor.FrameBoundType.UNBOUNDED
                : over.end();
        WindowFrame frame = new WindowFrame(
                over.units(),
                bindFrameBound(over, over.start(), frameOffsets, orderKeys),
                bindFrameBound(over, endBoundType, frameOffsets, orderKeys),
                over.exclusion());
        return AggregateTranslator.bindFunction(
                binder,
                over.function(),
                operands,
                new WindowCallCollector(
                        callsByWindow.computeIfAbsent(specification, _ -> new LinkedHashMap<>()),
                        frame,
                        orderKeys,
                        over.function().ignoresNulls()));
    }

    private WindowFrame.Bound bindFrameBound(
            OperatorDescriptor.Over over,
            OperatorDescriptor.FrameBoundType boundType,
            Iterator<Expression> offsets,
            List<Expression> orderKeys) {
        if (boundType == OperatorDescriptor.FrameBoundType.UNBOUNDED
                || boundType == OperatorDescriptor.FrameBoundType.CURRENT) {
            return boundType == OperatorDescriptor.FrameBoundType.CURRENT
                    ? WindowFrame.Bound.CURRENT
                    : WindowFrame.Bound.UNBOUNDED;
        }
        Expression offset = offsets.next();
        if (!(offset instanceof Expression.Literal literal)) {
            throw ParquetException.unsupported("A frame's offset that is not a constant is not supported");
        } else if (literal.value() != null
                && Objects.equals(
                        Evaluator.evaluateConstant(
                                binder.bindCall("<", offset, binder.bindCall("*", offset, Literals.of(0L)))),
                        true)) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT, "A frame's offset cannot be negative: " + literal.value());
        } else if (over.units() != WindowFrame.Units.RANGE) {
            Expression rowOffset = binder.bindCast(offset, DataType.BIGINT);
            return new WindowFrame.Bound(List.of(
                    boundType == OperatorDescriptor.FrameBoundType.PRECEDING
                            ? binder.bindCall("-", rowOffset)
                            : rowOffset));
        } else if (orderKeys.size() != 1) {
            throw new ParquetException(ErrorCode.SYNTAX, "RANGE with an offset needs exactly one ORDER BY key");
        }
        // Near the limits of a narrow integer type, the bound would overflow that type.
        Expression key = orderKeys.get(0).type().isInteger()
                ? binder.bindCast(orderKeys.get(0), DataType.BIGINT)
                : orderKeys.get(0);
        Expression value = binder.bindCall(
                (boundType == OperatorDescriptor.FrameBoundType.PRECEDING)
                                != over.order().get(0).descending()
                        ? "-"
                        : "+",
                key,
                offset);
        DataType type = ExpressionBinder.getCommonType(List.of(value, key));
        return new WindowFrame.Bound(Stream.of(value, key)
                .map(expression -> binder.bindSortKey(binder.bindCast(expression, type)))
                .toList());
    }

    PlanNode addWindowNodes(PlanNode input) {
        PlanNode plan = input;
        for (Map.Entry<WindowSpecification, Map<WindowCall, Column>> window : callsByWindow.entrySet()) {
            plan = new WindowNode(
                    plan,
                    window.getKey().partition(),
                    window.getKey().order(),
                    window.getValue().entrySet().stream()
                            .map(call -> new Assignment<>(call.getValue(), call.getKey()))
                            .toList());
        }
        return plan;
    }
}
