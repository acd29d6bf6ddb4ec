package io.parquetjdbc.sql.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.parquetjdbc.cancellation.PlanningCancellation;
import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.ExpressionFormatter;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.lambda.LambdaBinder;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.resolve.OpaqueOperatorTable;
import io.parquetjdbc.sql.resolve.OperatorDescriptor;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Binds the expressions of one operator. Its subqueries, windows and UNNESTs add operators on top of its input. */
final class RexTranslator {
    private static final Set<String> SAME_OPERAND_TYPE_OPERATORS =
            Set.of("+", "-", "*", "/", "%", "=", "<>", "<", "<=", ">", ">=", "coalesce", "nullif", "greatest", "least");

    private final RelTranslator relTranslator;
    private final ExpressionBinder binder;
    private final List<Expression> input;
    private final WindowTranslator windowTranslator;
    /** The UNNEST assignments by level. The lists of each level depend on the elements of the previous level. */
    private final List<List<Assignment<Expression>>> unnestLevels = new ArrayList<>();

    private final Map<RexNode, Expression> subqueryValues = new HashMap<>();

    /** The columns computed for the volatile operands of windows and UNNESTs, which read an operand more than once. */
    private final Map<RexNode, Expression> volatileOperands = new HashMap<>();

    /** The parameters of the enclosing lambdas, by depth. */
    private final Map<Integer, List<Column>> lambdaParameters = new HashMap<>();

    private @Nullable MacroBinder macroBinder;
    private PlanNode plan;

    RexTranslator(RelTranslator relTranslator, RelationPlan input) {
        this.relTranslator = relTranslator;
        this.binder = relTranslator.getBinder();
        this.input = input.row();
        this.plan = input.plan();
        this.windowTranslator = new WindowTranslator(binder);
    }

    RelationPlan translateProjection(List<RexNode> values) {
        List<Expression> row = values.stream().map(this::translate).toList();
        return new RelationPlan(addWindowsAndUnnests(), row);
    }

    /**
     * Applies the conjuncts without a subquery first, to minimize the number of rows for which each subquery is
     * evaluated.
     */
    RelationPlan translateFilter(RexNode condition) {
        Map<Boolean, List<RexNode>> terms =
                flattenConjuncts(condition).collect(Collectors.partitioningBy(this::requiresPlanNode));
        plan = PlanNode.Filter.of(plan, translateConditions(requireNonNull(terms.get(false))));
        List<Expression> remainingConditions = translateConditions(requireNonNull(terms.get(true)));
        return new RelationPlan(PlanNode.Filter.of(addWindowsAndUnnests(), remainingConditions), input);
    }

    private List<Expression> translateConditions(List<RexNode> terms) {
        return terms.stream()
                .map(term -> {
                    Expression value = translate(term, true);
                    OpaqueOperatorTable.OperatorUsage usage = findUsage(term);
                    return usage == null
                            ? binder.bindCondition(value)
                            : SqlErrors.withPosition(usage.position(), () -> binder.bindCondition(value));
                })
                .filter(term -> !term.equals(Literals.of(true)))
                .toList();
    }

    private OpaqueOperatorTable.@Nullable OperatorUsage findUsage(RexNode node) {
        return node instanceof RexCall call ? relTranslator.getOperators().findUsage(call.getOperator()) : null;
    }

    private @Nullable OperatorDescriptor findDescriptor(RexNode node) {
        OpaqueOperatorTable.OperatorUsage usage = findUsage(node);
        return usage == null ? null : usage.descriptor();
    }

    private Stream<RexNode> flattenConjuncts(RexNode node) {
        OperatorDescriptor descriptor = findDescriptor(node);
        return descriptor instanceof OperatorDescriptor.Condition
                        || (descriptor instanceof OperatorDescriptor.Scalar scalar
                                && scalar.name().equals("and"))
                ? ((RexCall) node).getOperands().stream().flatMap(this::flattenConjuncts)
                : Stream.of(node);
    }

    private boolean requiresPlanNode(RexNode node) {
        OperatorDescriptor descriptor = findDescriptor(node);
        return descriptor instanceof OperatorDescriptor.Subquery
                || descriptor instanceof OperatorDescriptor.Over
                || descriptor instanceof OperatorDescriptor.SharedValue
                || (node instanceof RexCall call && call.getOperands().stream().anyMatch(this::requiresPlanNode));
    }

    private PlanNode addWindowsAndUnnests() {
        PlanNode result = windowTranslator.addWindowNodes(plan);
        for (List<Assignment<Expression>> lists : unnestLevels) {
            result = new PlanNode.Unnest(result, lists, false);
        }
        return result;
    }

    Expression translate(RexNode node) {
        return translate(node, false);
    }

    /** @param nullIsFalse whether {@code node} is a top-level condition, where NULL and false are equivalent */
    private Expression translate(RexNode node, boolean nullIsFalse) {
        PlanningCancellation.checkCancelled();
        if (node instanceof RexInputRef column) {
            return input.get(column.getIndex());
        } else if (node instanceof RexDynamicParam parameter) {
            return getParameterValue(parameter.getIndex());
        } else if (node instanceof RexLiteral literal) {
            // The only RexLiterals are those that Calcite generates, and the row counts of LIMIT and OFFSET.
            if (literal.getTypeName() == SqlTypeName.BOOLEAN) {
                return Literals.of(literal.getValueAs(Boolean.class));
            }
            return Literals.of(literal.isNull() ? null : literal.getValueAs(BigDecimal.class));
        }
        RexCall call = (RexCall) node;
        Expression volatileColumn = volatileOperands.isEmpty() ? null : volatileOperands.get(call);
        if (volatileColumn != null) {
            return volatileColumn;
        }
        OpaqueOperatorTable.OperatorUsage usage = findUsage(call);
        if (usage != null && usage.descriptor() instanceof OperatorDescriptor.HigherOrderCall function) {
            return SqlErrors.withPosition(
                    usage.position(), () -> translateHigherOrderCall(function, call.getOperands()));
        } else if (usage != null && usage.descriptor() instanceof OperatorDescriptor.MacroBody macro) {
            macroBinder = macroBinder == null ? new MacroBinder() : macroBinder;
            return macroBinder.bindBody(macro, call.getOperands(), this::translate);
        } else if (usage != null && usage.descriptor() instanceof OperatorDescriptor.SharedValue) {
            return translateOnce(call.getOperands().getFirst());
        }
        boolean rereadsOperands = isWindowOrUnnest(call);
        List<Expression> operands = new ArrayList<>(call.getOperands().size());
        for (RexNode operand : call.getOperands()) {
            operands.add(rereadsOperands ? translateOnce(operand) : translate(operand));
        }
        if (usage == null) {
            // A remaining cast was added by Calcite between its placeholder types.
            return call.getKind() == SqlKind.CAST
                    ? operands.get(0)
                    : binder.bindCall(call.getOperator().getName().toLowerCase(Locale.ROOT), operands);
        }
        inferParameterTypes(call, usage.descriptor(), operands);
        if (!(usage.descriptor() instanceof OperatorDescriptor.Subquery subquery)) {
            Expression bound =
                    SqlErrors.withPosition(usage.position(), () -> bindOrDefer(call, usage.descriptor(), operands));
            return CastTranslator.addErrorLocation(bound, operands, usage);
        }
        Expression value = subqueryValues.get(call);
        if (value == null) {
            RelationPlan joined = SqlErrors.withPosition(
                    usage.position(),
                    () -> new SubqueryPlanner(relTranslator, new RelationPlan(plan, operands))
                            .joinSubquery(subquery, nullIsFalse));
            plan = joined.plan();
            value = joined.row().get(0);
            if (!nullIsFalse) {
                subqueryValues.put(call, value);
            }
        }
        return value;
    }

    private Expression translateHigherOrderCall(OperatorDescriptor.HigherOrderCall function, List<RexNode> operands) {
        List<Expression> arguments = operands.subList(0, operands.size() - 1).stream()
                .map(this::translate)
                .toList();
        // An alias that was defined outside a lambda and is used inside it has the same depth.
        List<Column> shadowedParameters = lambdaParameters.getOrDefault(function.depth(), List.of());
        Expression value = new LambdaBinder(binder)
                .bindCall(function.name(), arguments, function.parameterCount(), parameters -> {
                    lambdaParameters.put(function.depth(), parameters);
                    return translate(operands.getLast());
                });
        lambdaParameters.put(function.depth(), shadowedParameters);
        return value;
    }

    private boolean isWindowOrUnnest(RexNode node) {
        OperatorDescriptor descriptor = findDescriptor(node);
        return descriptor instanceof OperatorDescriptor.Over || descriptor instanceof OperatorDescriptor.Unnest;
    }

    private boolean containsWindowOrUnnest(RexNode node) {
        return isWindowOrUnnest(node)
                || (node instanceof RexCall call && call.getOperands().stream().anyMatch(this::containsWindowOrUnnest));
    }

    /** Translates an operand into a column of the input if it is volatile. */
    private Expression translateOnce(RexNode operand) {
        Expression value = translate(operand);
        if (!value.isVolatile() || containsWindowOrUnnest(operand)) {
            return value;
        }
        Assignment<Expression> assignment = Assignment.of(value);
        plan = PlanNode.Project.of(plan, List.of(assignment));
        volatileOperands.put(operand, assignment.column());
        return assignment.column();
    }

    private Expression getParameterValue(int index) {
        return relTranslator.translation().bindContext().parameters().get(index);
    }

    /**
     * Reports the type of each parameter among the operands of {@code call}: the cast's target type, or another
     * operand's type.
     */
    private void inferParameterTypes(RexCall call, OperatorDescriptor descriptor, List<Expression> operands) {
        for (int i = 0; i < operands.size(); i++) {
            if (findDescriptor(call.getOperands().get(i)) instanceof OperatorDescriptor.Parameter parameter) {
                // In a row comparison, a field is compared with the field at the same index of the first row.
                List<Expression> peerOperands = descriptor instanceof OperatorDescriptor.RowComparison rowComparison
                        ? List.of(operands.get(i % rowComparison.fieldCount()))
                        : operands;
                Stream<DataType> inferredTypes = descriptor instanceof OperatorDescriptor.Cast cast
                        ? Stream.of(cast.type())
                        : getPeerTypes(descriptor, peerOperands);
                inferredTypes
                        .findFirst()
                        .ifPresent(type -> relTranslator
                                .translation()
                                .bindContext()
                                .parameterTypeListener()
                                .accept(parameter.index(), type));
            }
        }
    }

    /**
     * Returns the candidate types of a parameter. A constant operand counts only if all operands must have the same
     * type, as in {@code ? + 1} and unlike {@code substr(?, 2)}.
     */
    private static Stream<DataType> getPeerTypes(OperatorDescriptor descriptor, List<Expression> operands) {
        if (descriptor instanceof OperatorDescriptor.Scalar scalar
                && scalar.name().endsWith(" any")) {
            return Stream.of(operands.getFirst().type())
                    .filter(type -> type.kind() != Kind.NULL)
                    .map(DataType::array);
        }
        boolean hasSameOperandTypes = descriptor instanceof OperatorDescriptor.Scalar scalar
                && SAME_OPERAND_TYPE_OPERATORS.contains(scalar.name());
        Stream<Expression> constants = hasSameOperandTypes ? operands.stream() : Stream.empty();
        return Stream.concat(
                        operands.stream().filter(operand -> !(operand instanceof Literal)),
                        constants.filter(operand -> operand.type().kind() != Kind.NULL
                                && operand.type().kind() != Kind.INTERVAL))
                .map(Expression::type);
    }

    /**
     * Describing binds NULL for each parameter, which a call that needs a constant, such as a struct field name, may
     * reject. The call's type is then unknown until an execution supplies the value.
     */
    private Expression bindOrDefer(RexCall call, OperatorDescriptor descriptor, List<Expression> operands) {
        try {
            return bindCall(descriptor, operands);
        } catch (ParquetException e) {
            boolean dependsOnValue =
                    e.code() != ErrorCode.TYPE_MISMATCH && !e.code().isStop();
            if (relTranslator.translation().bindContext().isDescribing() && dependsOnValue && containsParameter(call)) {
                return Literals.of(null);
            }
            throw e;
        }
    }

    private boolean containsParameter(RexNode node) {
        return findDescriptor(node) instanceof OperatorDescriptor.Parameter
                || (node instanceof RexCall call && call.getOperands().stream().anyMatch(this::containsParameter));
    }

    private Expression bindCall(OperatorDescriptor descriptor, List<Expression> operands) {
        return switch (descriptor) {
            case OperatorDescriptor.Constant constant -> constant.value();
            case OperatorDescriptor.Scalar scalar ->
                binder.bindCall(scalar.name(), CastTranslator.resolveJsonStructure(scalar.name(), operands));
            case OperatorDescriptor.Parameter parameter -> getParameterValue(parameter.index());
            case OperatorDescriptor.CorrelatedReference reference -> relTranslator.getCorrelatedValue(reference.id());
            case OperatorDescriptor.LambdaParameter parameter ->
                requireNonNull(lambdaParameters.get(parameter.depth())).get(parameter.index());
            case OperatorDescriptor.QuantifiedMatch match ->
                new LambdaBinder(binder).bindQuantifiedMatch(match.operatorName(), match.isAll(), operands);
            case OperatorDescriptor.Cast cast -> CastTranslator.bindCast(binder, operands.get(0), cast);
            case OperatorDescriptor.MacroParameter parameter ->
                requireNonNull(macroBinder).getValue(parameter);
            case OperatorDescriptor.FieldAccess fieldAccess ->
                binder.bindFieldAccess(operands.get(0), fieldAccess.name());
            case OperatorDescriptor.Over over -> windowTranslator.bindWindowCall(over, operands);
            case OperatorDescriptor.Unnest _ -> bindUnnest(operands.get(0));
            case OperatorDescriptor.Case _ -> {
                int conditionCount = operands.size() / 2;
                yield binder.bindCase(
                        operands.subList(0, conditionCount), operands.subList(conditionCount, operands.size()));
            }
            case OperatorDescriptor.SimpleCase simpleCase -> bindSimpleCase(simpleCase, operands);
            case OperatorDescriptor.RowComparison rowComparison ->
                binder.bindRowComparison(
                        rowComparison.comparison(), Lists.partition(operands, rowComparison.fieldCount()));
            case OperatorDescriptor.MatchedKey matchedKey -> selectMatchingKey(matchedKey, operands);
            default -> throw new IllegalStateException("Not a scalar expression: " + descriptor);
        };
    }

    private Expression bindSimpleCase(OperatorDescriptor.SimpleCase simpleCase, List<Expression> operands) {
        List<List<Expression>> branchValues = new ArrayList<>();
        int start = 1;
        for (int valueCount : simpleCase.valueCounts()) {
            branchValues.add(operands.subList(start, start + valueCount));
            start += valueCount;
        }
        return binder.bindSimpleCase(operands.getFirst(), branchValues, operands.subList(start, operands.size()));
    }

    /** Returns the first candidate key whose pairs have equal values in this execution, or throws if there is none. */
    private Expression selectMatchingKey(OperatorDescriptor.MatchedKey matchedKey, List<Expression> operands) {
        boolean isDescribing = relTranslator.translation().bindContext().isDescribing();
        Iterator<Expression> operandIterator = operands.iterator();
        String difference = null;
        for (int pairCount : matchedKey.pairCounts()) {
            Expression key = operandIterator.next();
            difference = null;
            for (int i = 0; i < pairCount; i++) {
                Expression value = operandIterator.next();
                Expression keyValue = operandIterator.next();
                if (!isDescribing && !haveEqualValues(value, keyValue)) {
                    difference = ExpressionFormatter.format(value, String::valueOf) + " here and "
                            + ExpressionFormatter.format(keyValue, String::valueOf) + " there";
                }
            }
            if (difference == null) {
                return key;
            }
        }
        throw new ParquetException(
                ErrorCode.SYNTAX,
                "This expression must have the same parameter values as its counterpart in " + matchedKey.clauseName()
                        + ", but one is " + difference);
    }

    /** The types may differ, as those of setInt and setLong do. */
    private static boolean haveEqualValues(Expression first, Expression second) {
        return first instanceof Literal left
                && second instanceof Literal right
                && Objects.deepEquals(left.value(), right.value());
    }

    private Expression bindUnnest(Expression operand) {
        Kind kind = operand.type().kind();
        if (kind != Kind.ARRAY && kind != Kind.MAP && kind != Kind.NULL && kind != Kind.VARIANT) {
            throw new ParquetException(ErrorCode.TYPE_MISMATCH, "UNNEST takes a list or a map, not " + operand.type());
        }
        Expression list =
                operand.type().isNested() ? operand : binder.bindCast(operand, DataType.array(operand.type()));
        int level = unnestLevels.size();
        while (level > 0
                && unnestLevels.get(level - 1).stream()
                        .noneMatch(lowerUnnest -> list.streamColumns().anyMatch(lowerUnnest.column()::equals))) {
            level--;
        }
        if (level == unnestLevels.size()) {
            unnestLevels.add(new ArrayList<>());
        }
        List<Assignment<Expression>> lists = unnestLevels.get(level);
        if (!Assignment.getValues(lists).contains(list)) {
            lists.add(new Assignment<>(Column.createUnique(list.type().elementType()), list));
        }
        return lists.get(Assignment.getValues(lists).indexOf(list)).column();
    }
}
