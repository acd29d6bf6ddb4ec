package io.parquetjdbc.sql.resolve;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.expression.WindowFrame;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.resolve.OperatorDescriptor.FrameBoundType;
import io.parquetjdbc.sql.syntax.WindowSyntax;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Resolves OVER clauses, using the windows that the query's WINDOW clause declares. */
final class WindowResolver {
    private final ExpressionResolver expressionResolver;
    private final ResolverContext context;
    private final Map<String, Specification> declaredWindows = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** A volatile key of a named window has one value for all the functions that use the window. */
    private final IdentityHashMap<SqlNode, SqlNode> volatileOperands = new IdentityHashMap<>();

    /** @param frameWindow the window that defines the frame, if there is one */
    private record Specification(List<SqlNode> partition, List<SqlNode> order, WindowSyntax frameWindow) {}

    WindowResolver(ExpressionResolver expressionResolver, ResolverContext context) {
        this.expressionResolver = expressionResolver;
        this.context = context;
    }

    void declareWindows(List<SqlNode> windows) {
        for (SqlNode window : windows) {
            String name = requireNonNull(((SqlWindow) window).getDeclName()).getSimple();
            if (declaredWindows.put(name, resolveSpecification(window)) != null) {
                throw SqlErrors.withPosition(
                        window.getParserPosition(),
                        ErrorCode.DUPLICATE_NAME,
                        "The WINDOW clause defines " + name + " more than once");
            }
        }
    }

    private Specification resolveSpecification(SqlNode node) {
        if (!(node instanceof WindowSyntax window)) {
            String name = ((SqlIdentifier) node).getSimple();
            Specification declaredWindow = declaredWindows.get(name);
            if (declaredWindow == null) {
                throw SqlErrors.createSyntaxError(
                        node,
                        "There is no window named " + name
                                + IdentifierMatcher.formatSuggestion(name, declaredWindows.keySet()));
            }
            return declaredWindow;
        } else if (window.getRefName() == null) {
            return new Specification(window.getPartitionList(), window.getOrderList(), window);
        }
        Specification base = resolveSpecification(window.getRefName());
        if (!window.getPartitionList().isEmpty()
                || (!window.getOrderList().isEmpty() && !base.order().isEmpty())) {
            throw SqlErrors.createSyntaxError(
                    node, "A window cannot change the PARTITION BY or ORDER BY of its base window");
        }
        return new Specification(
                base.partition(),
                base.order().isEmpty() ? window.getOrderList() : base.order(),
                window.getLowerBound() == null ? base.frameWindow() : window);
    }

    SqlNode resolve(
            OperatorDescriptor.Aggregate function,
            List<SqlNode> functionOperands,
            SqlNode node,
            SqlParserPos position) {
        Specification window = resolveSpecification(node);
        WindowSyntax frame = window.frameWindow();
        List<SqlNode> operands = new ArrayList<>(functionOperands);
        operands.addAll(window.partition());
        window.order().forEach(key -> operands.add(OrderByItems.getValue(key)));
        SqlNode lowerBound = frame.getLowerBound();
        SqlNode upperBound = frame.getUpperBound();
        FrameBoundType start = lowerBound == null ? FrameBoundType.UNBOUNDED : parseFrameBound(lowerBound, operands);
        FrameBoundType end = upperBound == null ? FrameBoundType.CURRENT : parseFrameBound(upperBound, operands);
        boolean endsBeforeStart = (lowerBound != null && SqlWindow.isUnboundedFollowing(lowerBound))
                || (upperBound != null && SqlWindow.isUnboundedPreceding(upperBound))
                || (end != FrameBoundType.UNBOUNDED && start.compareTo(end) > 0);
        if (endsBeforeStart) {
            throw SqlErrors.createSyntaxError(frame, "The window's frame ends before it starts");
        }
        OperatorDescriptor descriptor = new OperatorDescriptor.Over(
                function,
                window.partition().size(),
                window.order().stream().map(OrderByItems::getSortOrder).toList(),
                getUnits(frame),
                start,
                end,
                getExclusion(frame.getExclude()));
        return context.getOperators()
                .createCall(
                        descriptor,
                        position,
                        OpaqueOperatorTable.shareVolatileOrderKeys(
                                function,
                                operands.stream().map(this::resolveOperand).toList()));
    }

    private static WindowFrame.Units getUnits(WindowSyntax window) {
        return switch (window.getUnit()) {
            case ROWS -> WindowFrame.Units.ROWS;
            case RANGE -> WindowFrame.Units.RANGE;
            case GROUPS -> WindowFrame.Units.GROUPS;
        };
    }

    private static WindowFrame.Exclusion getExclusion(SqlLiteral exclusion) {
        if (SqlWindow.isExcludeCurrentRow(exclusion)) {
            return WindowFrame.Exclusion.CURRENT_ROW;
        } else if (SqlWindow.isExcludeGroup(exclusion)) {
            return WindowFrame.Exclusion.GROUP;
        }
        return SqlWindow.isExcludeTies(exclusion) ? WindowFrame.Exclusion.TIES : WindowFrame.Exclusion.NO_OTHERS;
    }

    private SqlNode resolveOperand(SqlNode operand) {
        SqlNode resolved = expressionResolver.resolveAllowingAggregates(operand, "a window function");
        return OpaqueOperatorTable.isVolatile(resolved)
                ? volatileOperands.computeIfAbsent(operand, _ -> resolved)
                : resolved;
    }

    private static FrameBoundType parseFrameBound(SqlNode bound, List<SqlNode> offsets) {
        if (bound instanceof SqlCall offset) {
            offsets.add(offset.operand(0));
            return offset.getKind() == SqlKind.PRECEDING ? FrameBoundType.PRECEDING : FrameBoundType.FOLLOWING;
        }
        return SqlWindow.isCurrentRow(bound) ? FrameBoundType.CURRENT : FrameBoundType.UNBOUNDED;
    }
}
