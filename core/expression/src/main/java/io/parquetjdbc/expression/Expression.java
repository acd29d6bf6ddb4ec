package io.parquetjdbc.expression;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An immutable, typed tree that computes a value from the columns of a row. */
public sealed interface Expression {
    DataType type();

    default List<Expression> getChildren() {
        return List.of();
    }

    /** Returns a copy of this node with {@code children}, which must have the types of the current children. */
    default Expression withChildren(List<Expression> children) {
        return this;
    }

    /** Returns the input columns that this expression reads, including duplicates. */
    default Stream<Column> streamColumns() {
        return getColumns().stream();
    }

    /** Like {@link #streamColumns}. Planning runs mostly before the JIT has compiled it, when a stream costs far more than a loop. */
    default List<Column> getColumns() {
        List<Column> columns = new ArrayList<>();
        addColumns(this, columns);
        return columns;
    }

    private static void addColumns(Expression expression, Collection<Column> columns) {
        if (expression instanceof Column column) {
            columns.add(column);
            return;
        }
        for (Expression child : expression.getChildren()) {
            addColumns(child, columns);
        }
    }

    /** Returns this expression and all its descendants, in pre-order. */
    default Stream<Expression> streamSubexpressions() {
        List<Expression> subexpressions = new ArrayList<>();
        collectSubexpressions(subexpressions);
        return subexpressions.stream();
    }

    private void collectSubexpressions(List<Expression> subexpressions) {
        subexpressions.add(this);
        for (Expression child : getChildren()) {
            child.collectSubexpressions(subexpressions);
        }
    }

    /** Returns whether this expression only reads an existing value, so that it can be duplicated at no cost. */
    default boolean isTrivial() {
        return this instanceof FieldAccess fieldAccess
                ? fieldAccess.struct().isTrivial()
                : this instanceof Column || this instanceof Literal || this instanceof Variable;
    }

    /** Returns whether every column that this expression reads is in {@code availableColumns}. */
    default boolean referencesOnly(Collection<Column> availableColumns) {
        if (this instanceof Column column) {
            return availableColumns.contains(column);
        }
        for (Expression child : getChildren()) {
            if (!child.referencesOnly(availableColumns)) {
                return false;
            }
        }
        return true;
    }

    /** Returns whether this expression reads no column, and no variable that it does not declare. */
    default boolean isClosed() {
        return Variables.readsOnly(this, List.of());
    }

    default boolean isVolatile() {
        for (Expression child : getChildren()) {
            if (child.isVolatile()) {
                return true;
            }
        }
        return this instanceof Call call && call.function().hasTrait(BoundScalarFunction.Trait.VOLATILE);
    }

    /** Returns this expression with {@code mapper} applied to each node, bottom-up. */
    default Expression transform(UnaryOperator<Expression> mapper) {
        List<Expression> children = getChildren();
        if (children.isEmpty()) {
            return mapper.apply(this);
        }
        Expression[] mappedChildren = new Expression[children.size()];
        for (int i = 0; i < mappedChildren.length; i++) {
            mappedChildren[i] = children.get(i).transform(mapper);
        }
        return mapper.apply(withChildren(List.of(mappedChildren)));
    }

    /** Returns this expression with {@code replacement} applied to each column reference. */
    default Expression replaceColumns(Function<Column, ? extends Expression> replacement) {
        return transform(
                subexpression -> subexpression instanceof Column column ? replacement.apply(column) : subexpression);
    }

    /**
     * Returns a mapper that replaces each column reference with its index in {@code columns}, for evaluation on batches
     * with that layout.
     */
    static UnaryOperator<Expression> createPositionMapper(List<? extends Expression> columns) {
        Map<Expression, Column> positions = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            positions.putIfAbsent(columns.get(i), new Column(i, columns.get(i).type()));
        }
        return expression ->
                expression.replaceColumns(column -> requireNonNull(positions.get(column), "A column is out of scope"));
    }

    /** Returns the distinct columns that {@code expressions} read. */
    static List<Column> collectColumns(Stream<? extends Expression> expressions) {
        Set<Column> columns = new LinkedHashSet<>();
        expressions.forEachOrdered(expression -> addColumns(expression, columns));
        return List.copyOf(columns);
    }

    static List<DataType> getTypes(List<? extends Expression> expressions) {
        DataType[] types = new DataType[expressions.size()];
        for (int i = 0; i < types.length; i++) {
            types[i] = expressions.get(i).type();
        }
        return List.of(types);
    }

    /** Returns the terms of this expression if it is an AND, and otherwise the expression itself. */
    default List<Expression> getConjuncts() {
        return this instanceof Logical logical && !logical.isDisjunction() ? logical.terms() : List.of(this);
    }

    /**
     * An input column. In a plan, {@code index} is a unique id; in a running operator, it is the column's index in the
     * batch.
     */
    record Column(int index, DataType type) implements Expression {
        private static final AtomicInteger ID_COUNTER = new AtomicInteger();

        /**
         * Returns a column whose id is unique within a plan. Ids wrap around to 0, because negative ids are reserved.
         */
        public static Column createUnique(DataType type) {
            return new Column(ID_COUNTER.incrementAndGet() & Integer.MAX_VALUE, type);
        }

        public static List<Column> createUniqueLike(List<? extends Expression> templates) {
            return templates.stream()
                    .map(template -> createUnique(template.type()))
                    .toList();
        }

        /** Returns a column for each of {@code types}, identified by its index. */
        public static List<Column> createPositional(List<DataType> types) {
            return IntStream.range(0, types.size())
                    .mapToObj(i -> new Column(i, types.get(i)))
                    .toList();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Column that && index == that.index;
        }

        @Override
        public int hashCode() {
            return index;
        }
    }

    /** A field of a struct. */
    record FieldAccess(Expression struct, int index) implements Expression {
        @Override
        public DataType type() {
            return struct.type().child(index);
        }

        @Override
        public List<Expression> getChildren() {
            return List.of(struct);
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            return new FieldAccess(children.get(0), index);
        }
    }

    /** A constant. {@code value} has the Java class that {@link Kind} specifies for {@code type}. */
    record Literal(@Nullable Object value, DataType type) implements Expression {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Literal that && Objects.deepEquals(value, that.value) && type.equals(that.type);
        }

        @Override
        public int hashCode() {
            return 31 * type.hashCode()
                    + (value instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(value));
        }
    }

    /** The value that the nearest enclosing {@link Let} or {@link Lambda} that declares this variable supplies. */
    record Variable(int id, DataType type) implements Expression {}

    /** Evaluates {@code value} once for each row, and then {@code body}, which reads the result as {@code variable}. */
    record Let(Variable variable, Expression value, Expression body) implements Expression {
        @Override
        public DataType type() {
            return body.type();
        }

        @Override
        public List<Expression> getChildren() {
            return List.of(value, body);
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            return new Let(variable, children.get(0), children.get(1));
        }

        /**
         * Returns the body with each use of the variable replaced by {@code replacement}, which must have no free
         * variable.
         */
        public Expression substituteVariable(Expression replacement) {
            return Variables.substitute(body, variable, replacement);
        }
    }

    /**
     * A function of {@code parameters}, which is an operand of a {@link HigherOrderCall} and not a value. Its type is that
     * of {@code body}, which may also read the columns of the row.
     */
    record Lambda(List<Variable> parameters, Expression body) implements Expression {
        /** Returns the lambda whose parameters replace {@code placeholders} in {@code body}, which must have no free variable. */
        public static Lambda of(List<Column> placeholders, Expression body) {
            // The ids depend only on the body, so lambdas with equal bodies are equal.
            int firstId = Variables.findMaxId(body) + 1;
            List<Variable> parameters = IntStream.range(0, placeholders.size())
                    .mapToObj(i -> new Variable(firstId + i, placeholders.get(i).type()))
                    .toList();
            return new Lambda(
                    parameters,
                    body.replaceColumns(column ->
                            placeholders.contains(column) ? parameters.get(placeholders.indexOf(column)) : column));
        }

        @Override
        public DataType type() {
            return body.type();
        }

        @Override
        public List<Expression> getChildren() {
            return List.of(body);
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            return new Lambda(parameters, children.get(0));
        }

        /** Returns the body with each parameter replaced by the column at its index in {@code arguments}. */
        public Expression substituteParameters(List<Column> arguments) {
            Expression result = body;
            for (int i = 0; i < parameters.size(); i++) {
                result = Variables.substitute(result, parameters.get(i), arguments.get(i));
            }
            return result;
        }
    }

    /**
     * Applies {@code lambda} to the elements of {@code list}. The result is NULL if {@code list} is.
     *
     * @param initial the first accumulator of a reduction, or null to start with the first element
     * @param context checks for cancellation and reserves the memory of the result, unless it is null
     */
    record HigherOrderCall(
            HigherOrderFunction function,
            Expression list,
            Lambda lambda,
            @Nullable Expression initial,
            @Nullable QueryContext context)
            implements Expression {
        @Override
        public DataType type() {
            return switch (function) {
                case TRANSFORM -> DataType.array(lambda.type());
                case FILTER -> list.type();
                case REDUCE -> lambda.type();
            };
        }

        @Override
        public List<Expression> getChildren() {
            return initial == null ? List.of(list, lambda) : List.of(list, lambda, initial);
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            return new HigherOrderCall(
                    function,
                    children.get(0),
                    (Lambda) children.get(1),
                    initial == null ? null : children.get(2),
                    context);
        }
    }

    /** The value of {@code operand}, or NULL for a row in which evaluating it raises a data error. */
    record Try(Expression operand) implements Expression {
        @Override
        public DataType type() {
            return operand.type();
        }

        @Override
        public List<Expression> getChildren() {
            return List.of(operand);
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            return new Try(children.get(0));
        }
    }

    /**
     * A function call. The result is NULL if any argument is NULL, unless the function has the trait
     * {@code TAKES_NULLS}.
     */
    record Call(BoundScalarFunction function, List<Expression> arguments) implements Expression {
        @Override
        public DataType type() {
            return function.type();
        }

        @Override
        public List<Expression> getChildren() {
            return arguments;
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            return new Call(function, children);
        }
    }

    /**
     * A predicate that compares {@code operand} with constants: TRUE for values in {@code whenTrue}, FALSE for values
     * in {@code whenFalse}, and otherwise NULL.
     *
     * @param displayFormat the predicate as SQL, with {@code %s} for the operand and {@code %%} for a percent sign; it is for
     *     display only, and equality ignores it
     */
    record ValueSetPredicate(Expression operand, ValueSet whenTrue, ValueSet whenFalse, String displayFormat)
            implements Expression {
        @Override
        public DataType type() {
            return DataType.BOOLEAN;
        }

        @Override
        public List<Expression> getChildren() {
            return List.of(operand);
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            return new ValueSetPredicate(children.get(0), whenTrue, whenFalse, displayFormat);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof ValueSetPredicate that
                    && operand.equals(that.operand)
                    && whenTrue.equals(that.whenTrue)
                    && whenFalse.equals(that.whenFalse);
        }

        @Override
        public int hashCode() {
            return 31 * operand.hashCode() + whenTrue.hashCode();
        }
    }

    /**
     * OR if {@code isDisjunction}, else AND. Each term is evaluated only for the rows that the preceding terms did not
     * decide.
     */
    record Logical(boolean isDisjunction, List<Expression> terms) implements Expression {
        /** Returns the AND of {@code terms}, which must not be empty. */
        public static Expression createConjunction(List<Expression> terms) {
            return terms.size() == 1 ? terms.get(0) : new Logical(false, terms);
        }

        @Override
        public DataType type() {
            return DataType.BOOLEAN;
        }

        @Override
        public List<Expression> getChildren() {
            return terms;
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            return new Logical(isDisjunction, children);
        }
    }

    /**
     * Selects the result of the first true condition. {@code results} has one more element than {@code conditions}, for
     * ELSE.
     */
    record Case(List<Expression> conditions, List<Expression> results) implements Expression {
        @Override
        public DataType type() {
            return results.get(0).type();
        }

        @Override
        public List<Expression> getChildren() {
            List<Expression> children = new ArrayList<>(conditions);
            children.addAll(results);
            return children;
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            int conditionCount = conditions.size();
            return new Case(children.subList(0, conditionCount), children.subList(conditionCount, children.size()));
        }
    }
}
