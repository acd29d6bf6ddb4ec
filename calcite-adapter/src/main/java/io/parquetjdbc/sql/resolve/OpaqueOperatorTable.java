package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.cancellation.PlanningCancellation;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.WindowFrame;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.syntax.SqlNodes;
import io.parquetjdbc.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Litmus;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/**
 * The operators of one statement. Calcite distinguishes calls by operator name, so each descriptor gets a unique name.
 */
public final class OpaqueOperatorTable {
    private static final int MAX_COLUMN_LABELS = 3;

    private final Map<String, String> labelsByColumn;
    private final Map<OperatorDescriptor, String> namesByDescriptor = new HashMap<>();
    private final List<OperatorUsage> usages = new ArrayList<>();
    private int volatileCallCount;
    private int lambdaDepth;
    private boolean hasParameters;

    /**
     * An operator's descriptor, and the position of the call in the SQL text.
     *
     * @param columnLabels the first few columns that the operands read, for error messages
     */
    public record OperatorUsage(OperatorDescriptor descriptor, SqlParserPos position, List<String> columnLabels) {}

    /** @param labelsByColumn the name in the statement of each column, by its generated name */
    OpaqueOperatorTable(Map<String, String> labelsByColumn) {
        this.labelsByColumn = labelsByColumn;
    }

    /** An opaque operator, with the index of its usage in the statement's table. */
    private interface IndexedOperator {
        int getUsageIndex();

        OperatorUsage getUsage();
    }

    public static boolean isOpaque(SqlOperator operator) {
        return operator instanceof IndexedOperator;
    }

    /**
     * Returns the usage in this statement of {@code operator}, which may come from another statement of the same shape.
     * Returns null for a built-in Calcite operator.
     */
    public @Nullable OperatorUsage findUsage(SqlOperator operator) {
        return operator instanceof IndexedOperator indexedOperator ? usages.get(indexedOperator.getUsageIndex()) : null;
    }

    /** Returns a string of all properties of {@code operator} on which Calcite and {@link #findUsage} depend. */
    static String formatShape(SqlOperator operator) {
        return operator instanceof IndexedOperator indexedOperator
                ? operator.getName()
                        + indexedOperator.getUsage().descriptor().getClass().getSimpleName()
                        + indexedOperator.getUsageIndex()
                : operator.getName() + operator.getKind();
    }

    /** Returns the descriptors of all calls in the resolved expression {@code node}. */
    static Stream<OperatorDescriptor> streamDescriptors(SqlNode node) {
        return SqlNodes.streamSubtree(node)
                .map(OpaqueOperatorTable::findDescriptor)
                .filter(Objects::nonNull);
    }

    /** Returns the descriptor of a resolved call, or null for any other node. */
    static @Nullable OperatorDescriptor findDescriptor(SqlNode node) {
        return node instanceof SqlCall call && call.getOperator() instanceof IndexedOperator indexedOperator
                ? indexedOperator.getUsage().descriptor()
                : null;
    }

    static boolean isVolatile(SqlNode resolved) {
        return streamDescriptors(resolved)
                .anyMatch(descriptor ->
                        descriptor instanceof OperatorDescriptor.Scalar scalar && scalar.instanceNumber() > 0);
    }

    /** Whether two resolved expressions are equal apart from the instance numbers of their volatile calls. */
    static boolean equalsIgnoringInstances(SqlNode left, SqlNode right) {
        if (!(left instanceof SqlCall first) || !(right instanceof SqlCall second)) {
            return left.equalsDeep(right, Litmus.IGNORE);
        }
        boolean isSameOperator = findDescriptor(first) instanceof OperatorDescriptor.Scalar scalar
                ? findDescriptor(second) instanceof OperatorDescriptor.Scalar other
                        && scalar.name().equals(other.name())
                : first.getOperator().getName().equals(second.getOperator().getName());
        return isSameOperator
                && first.operandCount() == second.operandCount()
                && IntStream.range(0, first.operandCount())
                        .allMatch(i -> equalsIgnoringInstances(first.operand(i), second.operand(i)));
    }

    /**
     * Returns the resolved {@code operands} of {@code function}, with each volatile key of its ORDER BY that repeats an
     * argument replaced by that argument, so that both have one value.
     */
    static List<SqlNode> shareVolatileOrderKeys(OperatorDescriptor.Aggregate function, List<SqlNode> operands) {
        List<SqlNode> shared = new ArrayList<>(operands);
        for (int i = function.getOperandCount() - function.order().size(); i < function.getOperandCount(); i++) {
            for (SqlNode argument : operands.subList(0, function.argumentCount())) {
                if (isVolatile(argument) && equalsIgnoringInstances(argument, operands.get(i))) {
                    shared.set(i, argument);
                    break;
                }
            }
        }
        return shared;
    }

    /** Starts the resolution of a lambda's body, and returns the number of lambdas that enclose it. */
    int enterLambda() {
        return lambdaDepth++;
    }

    void exitLambda() {
        lambdaDepth--;
    }

    /** Whether a parameter has been resolved so far. */
    boolean hasParameters() {
        return hasParameters;
    }

    SqlNode createCall(OperatorDescriptor descriptor, SqlParserPos position, List<SqlNode> operands) {
        PlanningCancellation.checkCancelled();
        String name = namesByDescriptor.computeIfAbsent(descriptor, _ -> "$" + namesByDescriptor.size());
        OperatorUsage usage = new OperatorUsage(descriptor, position, collectColumnLabels(operands));
        int usageIndex = usages.size();
        usages.add(usage);
        hasParameters |= descriptor instanceof OperatorDescriptor.Parameter;
        return (descriptor instanceof OperatorDescriptor.Aggregate
                        ? new OpaqueAggregate(name, usageIndex, usage)
                        : new OpaqueOperator(name, usageIndex, usage))
                .createCall(position, operands);
    }

    private List<String> collectColumnLabels(List<SqlNode> operands) {
        Set<String> labels = new LinkedHashSet<>();
        for (int i = 0; i < operands.size() && labels.size() < MAX_COLUMN_LABELS; i++) {
            if (operands.get(i) instanceof SqlIdentifier column) {
                labels.add(labelsByColumn.getOrDefault(String.join(".", column.names), ""));
            } else if (operands.get(i) instanceof SqlCall call
                    && call.getOperator() instanceof IndexedOperator operator) {
                labels.addAll(operator.getUsage().columnLabels());
            }
        }
        labels.remove("");
        return List.copyOf(labels).subList(0, Math.min(labels.size(), MAX_COLUMN_LABELS));
    }

    SqlNode createFunctionCall(String name, SqlParserPos position, List<SqlNode> operands) {
        boolean isVolatile = operands.isEmpty() && FunctionRegistry.INSTANCE.isVolatile(name);
        return createCall(
                new OperatorDescriptor.Scalar(name, isVolatile ? ++volatileCallCount : 0), position, operands);
    }

    SqlNode createFunctionCall(String name, SqlNode... operands) {
        return createFunctionCall(name, operands[0].getParserPosition(), List.of(operands));
    }

    SqlNode createConstant(@Nullable Object value, SqlParserPos position) {
        return createCall(
                new OperatorDescriptor.Constant(SqlErrors.withPosition(position, () -> Literals.of(value))),
                position,
                List.of());
    }

    SqlNode createLiteral(Expression.Literal value, SqlParserPos position) {
        return createCall(new OperatorDescriptor.Constant(value), position, List.of());
    }

    SqlNode createCast(SqlNode value, DataType type) {
        return createCall(
                new OperatorDescriptor.Cast(type, null, false, -1, false), value.getParserPosition(), List.of(value));
    }

    /** Returns the number of each row in its partition, in the order of the input. */
    SqlNode createRowNumber(List<SqlNode> partitionKeys, SqlParserPos position) {
        return createWindowCall("row_number", partitionKeys, List.of(), position);
    }

    /** Returns {@code name() OVER (PARTITION BY partitionKeys ORDER BY orderKeys)}, whose frame is the entire partition. */
    SqlNode createWindowCall(String name, List<SqlNode> partitionKeys, List<SqlNode> orderKeys, SqlParserPos position) {
        OperatorDescriptor over = new OperatorDescriptor.Over(
                new OperatorDescriptor.Aggregate(name, 0, false, false, List.of(), false),
                partitionKeys.size(),
                orderKeys.stream().map(OrderByItems::getSortOrder).toList(),
                WindowFrame.Units.ROWS,
                OperatorDescriptor.FrameBoundType.UNBOUNDED,
                OperatorDescriptor.FrameBoundType.UNBOUNDED,
                WindowFrame.Exclusion.NO_OTHERS);
        return createCall(
                over,
                position,
                Stream.concat(partitionKeys.stream(), orderKeys.stream().map(OrderByItems::getValue))
                        .toList());
    }

    SqlNode createCondition(SqlNode value) {
        return createCall(new OperatorDescriptor.Condition(), value.getParserPosition(), List.of(value));
    }

    /**
     * Returns nullable ANY. The engine derives the actual types for each execution, since they depend on parameters and
     * files.
     */
    public static RelDataType createAnyType(RelDataTypeFactory typeFactory) {
        return typeFactory.createTypeWithNullability(typeFactory.createSqlType(SqlTypeName.ANY), true);
    }

    public static RelDataType getReturnType(SqlOperator operator, RelDataTypeFactory typeFactory) {
        PlanningCancellation.checkCancelled();
        OperatorDescriptor descriptor = ((IndexedOperator) operator).getUsage().descriptor();
        if (descriptor instanceof OperatorDescriptor.RowCount) {
            return typeFactory.createSqlType(SqlTypeName.BIGINT);
        }
        return descriptor instanceof OperatorDescriptor.Condition
                        || descriptor instanceof OperatorDescriptor.JoinCondition
                ? typeFactory.createTypeWithNullability(typeFactory.createSqlType(SqlTypeName.BOOLEAN), true)
                : createAnyType(typeFactory);
    }

    private static RelDataType deriveCallType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        call.getOperandList().forEach(operand -> validator.deriveType(scope, operand));
        return getReturnType(call.getOperator(), validator.getTypeFactory());
    }

    @SuppressWarnings("Immutable")
    private static final class OpaqueOperator extends SqlOperator implements IndexedOperator {
        private final int usageIndex;
        private final OperatorUsage usage;

        OpaqueOperator(String name, int usageIndex, OperatorUsage usage) {
            super(name, SqlKind.OTHER_FUNCTION, 100, 100, null, null, null);
            this.usageIndex = usageIndex;
            this.usage = usage;
        }

        @Override
        public int getUsageIndex() {
            return usageIndex;
        }

        @Override
        public OperatorUsage getUsage() {
            return usage;
        }

        @Override
        public SqlSyntax getSyntax() {
            return SqlSyntax.FUNCTION;
        }

        @Override
        public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
            return deriveCallType(validator, scope, call);
        }

        @Override
        public boolean validRexOperands(int count, Litmus litmus) {
            return true;
        }
    }

    @SuppressWarnings("Immutable")
    private static final class OpaqueAggregate extends SqlAggFunction implements IndexedOperator {
        private final int usageIndex;
        private final OperatorUsage usage;

        OpaqueAggregate(String name, int usageIndex, OperatorUsage usage) {
            super(
                    name,
                    null,
                    SqlKind.OTHER_FUNCTION,
                    binding -> createAnyType(binding.getTypeFactory()),
                    null,
                    OperandTypes.VARIADIC,
                    SqlFunctionCategory.SYSTEM,
                    false,
                    false,
                    Optionality.IGNORED);
            this.usageIndex = usageIndex;
            this.usage = usage;
        }

        @Override
        public int getUsageIndex() {
            return usageIndex;
        }

        @Override
        public OperatorUsage getUsage() {
            return usage;
        }

        @Override
        public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
            return deriveCallType(validator, scope, call);
        }
    }
}
