package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.WindowFrame;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.TypeConstraint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The semantics of an operator in a resolved query. Calls with equal descriptors and operands have the same value. */
public sealed interface OperatorDescriptor {
    record Constant(Expression.Literal value) implements OperatorDescriptor {}

    record Parameter(int index) implements OperatorDescriptor {}

    /** A value of an enclosing query, supplied by a {@link Subquery} or a {@link JoinCondition} of that query. */
    record CorrelatedReference(int id) implements OperatorDescriptor {}

    /**
     * A scalar function of the engine. {@code instanceNumber} is unique for each call of a volatile function, and
     * otherwise 0.
     */
    record Scalar(String name, int instanceNumber) implements OperatorDescriptor {}

    /**
     * A CAST or a TRY_CAST.
     *
     * @param preservesPrecision whether the target is a timestamp or decimal without an explicit precision
     * @param fractionDigits the number of digits to which seconds are rounded, or -1 for the type's own scale
     */
    record Cast(
            DataType type,
            @Nullable TypeConstraint constraint,
            boolean preservesPrecision,
            int fractionDigits,
            boolean nullOnFailure)
            implements OperatorDescriptor {}

    /**
     * A function that takes a lambda. The operands are the other arguments, and then the lambda's body.
     *
     * @param depth the number of lambdas that enclose the call. Parameters are identified by it and not by their names, so
     *     that an expression equals its repetition in GROUP BY.
     */
    record HigherOrderCall(String name, int depth, int parameterCount) implements OperatorDescriptor {}

    /** A parameter of the nearest enclosing {@link HigherOrderCall} that has {@code depth}. */
    record LambdaParameter(int depth, int index) implements OperatorDescriptor {}

    /** {@code value LIKE ANY (patterns)} or the like. The operands are those of the operator, with a list as the second. */
    record QuantifiedMatch(String operatorName, boolean isAll) implements OperatorDescriptor {}

    /** A searched CASE. The operands are the conditions, the result for each condition, and the ELSE result. */
    record Case() implements OperatorDescriptor {}

    /**
     * {@code CASE x WHEN ...}. The operands are x, the values of all branches, the result of each branch, and the ELSE
     * result.
     *
     * @param valueCounts the number of values after each WHEN
     */
    record SimpleCase(List<Integer> valueCounts) implements OperatorDescriptor {}

    /**
     * Compares the first row constructor with each of the others. The operands are their fields, in row-major order.
     */
    record RowComparison(String comparison, int fieldCount) implements OperatorDescriptor {}

    /**
     * An expression that equals a key of GROUP BY or DISTINCT provided that some parameters have equal values. The operands
     * are, for each candidate key, the key and then the pairs of parameters or constants that must be equal.
     *
     * @param pairCounts the number of pairs of each candidate
     */
    record MatchedKey(String clauseName, List<Integer> pairCounts) implements OperatorDescriptor {}

    /** The top-level condition of a clause such as WHERE. */
    record Condition() implements OperatorDescriptor {}

    /** The count of a LIMIT or an OFFSET, for which Calcite requires a numeric type. */
    record RowCount() implements OperatorDescriptor {}
    /** The argument at {@code index} of the enclosing {@link MacroBody}. {@code depth} counts the macros around that. */
    record MacroParameter(int depth, int index) implements OperatorDescriptor {}

    /** A parameter of a macro, and whether the body may read it more than once for a row. */
    record MacroBinding(MacroParameter parameter, boolean isRepeated) {}

    /** An expanded macro. The operands are the argument for each of {@code bindings}, and then the body. */
    record MacroBody(List<MacroBinding> bindings) implements OperatorDescriptor {}

    /** A volatile operand that is computed as a column, so that all calls with it see one value. */
    record SharedValue() implements OperatorDescriptor {}

    record FieldAccess(String name) implements OperatorDescriptor {}

    /** Produces a row for each element of a list or entry of a map. */
    record Unnest() implements OperatorDescriptor {}

    record SortOrder(boolean descending, boolean nullsFirst) {}

    /** An aggregate or a window function. The operands are its arguments, the filter if it has one, and the keys of its order. */
    record Aggregate(
            String name,
            int argumentCount,
            boolean distinct,
            boolean hasFilter,
            List<SortOrder> order,
            boolean ignoresNulls)
            implements OperatorDescriptor {
        Aggregate withFilter() {
            return new Aggregate(name, argumentCount, distinct, true, order, ignoresNulls);
        }

        public int getOperandCount() {
            return argumentCount + (hasFilter ? 1 : 0) + order.size();
        }
    }

    enum FrameBoundType {
        UNBOUNDED,
        PRECEDING,
        CURRENT,
        FOLLOWING
    }

    /**
     * A window call. The operands are those of {@code function}, the partition keys, the order keys, and the offsets of
     * the frame bounds that have one.
     */
    record Over(
            Aggregate function,
            int partitionKeyCount,
            List<SortOrder> order,
            WindowFrame.Units units,
            FrameBoundType start,
            FrameBoundType end,
            WindowFrame.Exclusion exclusion)
            implements OperatorDescriptor {}

    enum SubqueryKind {
        VALUE,
        ARRAY,
        EXISTS,
        ANY
    }

    /**
     * A subquery. The operands are the values of its {@link CorrelatedReference}s and then, for {@code ANY}, the
     * compared values.
     *
     * @param comparison the operator of an {@code ANY}
     */
    record Subquery(SubqueryKind kind, String comparison, int rootIndex, List<Integer> correlationIds)
            implements OperatorDescriptor {}

    /** The operands are the values for the {@link CorrelatedReference}s of the right side, and then the condition. */
    record JoinCondition(JoinNode.Type type, boolean isSwapped, boolean isAsof, List<Integer> correlationIds)
            implements OperatorDescriptor {}
}
