package io.parquetjdbc.sql.resolve;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** Replaces the call of a scalar macro with its body, so that each argument is evaluated once. */
record ScalarMacroExpander(MacroCall call, OpaqueOperatorTable operators) {
    /** A larger constant is passed like any other argument, since nested calls would copy it exponentially often. */
    private static final int MAX_INLINED_NODE_COUNT = 32;

    SqlNode expandCall(ExpressionResolver caller) {
        List<SqlNode> arguments = call.resolveArguments(caller::resolve);
        MacroFrame frame = call.createFrame();
        int depth = frame.getDepth();
        for (int i = 0; i < arguments.size(); i++) {
            SqlNode argument = arguments.get(i);
            boolean isClosed = MacroCall.isConstant(argument) && call.countNodes(argument) <= MAX_INLINED_NODE_COUNT;
            SqlNode value = isClosed || argument instanceof SqlIdentifier
                    ? argument
                    : operators.createCall(new OperatorDescriptor.MacroParameter(depth, i), call.position(), List.of());
            frame.addArgument(call.getParameterName(i), () -> value, isClosed);
        }
        SqlNode body = call.resolveInFrame(
                frame,
                context -> new ExpressionResolver(context, Scope.EMPTY)
                        .resolve(call.overload().body()));
        call.countNodes(body);
        List<OperatorDescriptor> descriptors =
                OpaqueOperatorTable.streamDescriptors(body).toList();
        if (descriptors.stream().noneMatch(ScalarMacroExpander::readsOtherRows)) {
            return bindArguments(copyBody(body, depth, List.of(), false), descriptors, depth, arguments);
        }
        // An aggregate, window or subquery is a plan node of its own, where no variable of this expression is visible.
        SqlNode expansion = copyBody(
                body, depth, arguments.stream().map(this::shareIfVolatile).toList(), false);
        call.countNodes(expansion);
        return expansion;
    }

    private static boolean readsOtherRows(OperatorDescriptor descriptor) {
        return descriptor instanceof OperatorDescriptor.Aggregate
                || descriptor instanceof OperatorDescriptor.Subquery
                || ExpressionResolver.isWindowOrUnnest(descriptor);
    }

    private SqlNode shareIfVolatile(SqlNode argument) {
        return OpaqueOperatorTable.isVolatile(argument)
                ? operators.createCall(new OperatorDescriptor.SharedValue(), call.position(), List.of(argument))
                : argument;
    }

    /** Wraps {@code body}, which has {@code descriptors}, in a call that supplies the arguments that it references. */
    private SqlNode bindArguments(
            SqlNode body, List<OperatorDescriptor> descriptors, int depth, List<SqlNode> arguments) {
        boolean hasLambda = descriptors.stream().anyMatch(OperatorDescriptor.HigherOrderCall.class::isInstance);
        List<OperatorDescriptor.MacroBinding> bindings = new ArrayList<>();
        List<SqlNode> operands = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            OperatorDescriptor.MacroParameter parameter = new OperatorDescriptor.MacroParameter(depth, i);
            int useCount = Collections.frequency(descriptors, parameter);
            if (useCount > 0) {
                bindings.add(new OperatorDescriptor.MacroBinding(parameter, useCount > 1 || hasLambda));
                operands.add(arguments.get(i));
            }
        }
        operands.add(body);
        return bindings.isEmpty()
                ? body
                : operators.createCall(new OperatorDescriptor.MacroBody(bindings), call.position(), operands);
    }

    /**
     * Returns {@code node} with the position of the call, which an error in it then reports.
     *
     * @param arguments replace the parameters at {@code depth}, unless it is empty
     */
    private SqlNode copyBody(SqlNode node, int depth, List<SqlNode> arguments, boolean isInAggregate) {
        OperatorDescriptor descriptor = OpaqueOperatorTable.findDescriptor(node);
        if (descriptor == null) {
            return node;
        } else if (descriptor instanceof OperatorDescriptor.MacroParameter parameter
                && parameter.depth() == depth
                && !arguments.isEmpty()) {
            SqlNode argument = arguments.get(parameter.index());
            return isInAggregate ? ExpressionResolver.requireScalar(argument, argument, "an aggregate") : argument;
        }
        List<SqlNode> operands = new ArrayList<>();
        for (SqlNode operand : ((SqlCall) node).getOperandList()) {
            operands.add(copyBody(
                    operand, depth, arguments, isInAggregate || descriptor instanceof OperatorDescriptor.Aggregate));
        }
        return operators.createCall(descriptor, call.position(), operands);
    }
}
