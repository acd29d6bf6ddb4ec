package io.parquetjdbc.optimizer;

import io.parquetjdbc.cancellation.PlanningCancellation;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.Expression.Logical;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.comparison.ComparisonPredicate;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Normalization of, and inference from, lists of predicates. A list denotes the conjunction of its elements. */
final class PredicateUtils {
    /** The maximum node count of a shared value that is duplicated in order to split a condition. */
    private static final int MAX_INLINED_NODE_COUNT = 32;

    private PredicateUtils() {}

    /** Splits {@code conditions} into distinct conjuncts, and drops those that are the constant TRUE. */
    static List<Expression> extractConjuncts(List<Expression> conditions) {
        if (conditions.isEmpty()) {
            return List.of();
        }
        Set<Expression> conjuncts = new LinkedHashSet<>();
        for (Expression condition : conditions) {
            for (Expression conjunct : inlineSharedValues(condition).getConjuncts()) {
                conjuncts.addAll(factorCommonTerms(conjunct));
            }
        }
        conjuncts.removeIf(PredicateUtils::isTrue);
        return List.copyOf(conjuncts);
    }

    /**
     * Repeats the operand of {@code year(t) BETWEEN a AND b} or the like in each term, so that scans and joins can use the
     * terms separately. That is done only for a small deterministic operand that shares no value itself.
     */
    private static Expression inlineSharedValues(Expression condition) {
        if (condition instanceof Logical junction) {
            List<Expression> terms = junction.terms().stream()
                    .map(PredicateUtils::inlineSharedValues)
                    .toList();
            if (terms.equals(junction.terms())) {
                return junction;
            }
            return ExpressionBinder.DEFAULT.bindCall(junction.isDisjunction() ? "or" : "and", terms);
        } else if (condition instanceof Expression.Let let
                && isSplittable(let.body())
                && !let.value().isVolatile()
                && let.value().streamSubexpressions().count() <= MAX_INLINED_NODE_COUNT
                && let.value().streamSubexpressions().noneMatch(Expression.Let.class::isInstance)) {
            return inlineSharedValues(let.substituteVariable(let.value()));
        }
        return condition;
    }

    private static boolean isSplittable(Expression body) {
        return body instanceof Expression.Let let ? isSplittable(let.body()) : body instanceof Logical;
    }

    static boolean isTrue(Expression condition) {
        return condition instanceof Literal literal && Objects.equals(literal.value(), true);
    }

    static boolean isNeverTrue(Expression condition) {
        return condition instanceof Literal && !isTrue(condition);
    }

    /** {@code (a AND b) OR (a AND c)} is {@code a AND (b OR c)}. */
    private static List<Expression> factorCommonTerms(Expression condition) {
        PlanningCancellation.checkCancelled();
        ComparisonPredicate comparison = ComparisonPredicate.of(condition);
        if (comparison != null
                && comparison.isEquality()
                && !comparison.nullSafe()
                && comparison.left() instanceof Column
                && comparison.left().equals(comparison.right())) {
            return List.of(ExpressionBinder.DEFAULT.bindCall("is not null", comparison.left()));
        }
        if (!(condition instanceof Logical disjunction) || condition.isVolatile()) {
            return List.of(condition);
        }
        List<Expression> commonTerms = disjunction.terms().get(0).getConjuncts().stream()
                .filter(term -> disjunction.terms().stream()
                                .allMatch(branch -> branch.getConjuncts().contains(term))
                        && cannotFail(term))
                .toList();
        return commonTerms.isEmpty()
                ? List.of(condition)
                : concatPredicates(
                        commonTerms, List.of(filterBranchTerms(disjunction, term -> !commonTerms.contains(term))));
    }

    private static Expression filterBranchTerms(Logical disjunction, Predicate<Expression> isRetained) {
        return ExpressionBinder.DEFAULT.bindCall(
                "or",
                disjunction.terms().stream()
                        .map(branch -> ExpressionBinder.DEFAULT.bindCall(
                                "and",
                                branch.getConjuncts().stream()
                                        .filter(isRetained)
                                        .toList()))
                        .toList());
    }

    /** Whether evaluating {@code term} never throws. Only such a term may be moved away from the terms that guard it. */
    static boolean cannotFail(Expression term) {
        return term.streamSubexpressions()
                .allMatch(subexpression -> !(subexpression instanceof Expression.Call call)
                        || ComparisonPredicate.of(call) != null
                        || isTotalDecimalArithmetic(call));
    }

    /** A decimal result type has enough digits for any operands, unless its precision was capped. */
    private static boolean isTotalDecimalArithmetic(Expression.Call call) {
        if (call.type().kind() != Kind.DECIMAL || call.type().precision() >= DataType.WIDE_DIGITS) {
            return false;
        }
        return switch (call.function().id().name()) {
            case "+", "-", "*" -> true;
            case "/" ->
                call.arguments().getLast() instanceof Literal divisor
                        && divisor.value() instanceof Number number
                        && Math.abs(number.doubleValue()) >= 1;
            default -> false;
        };
    }

    /** Returns the predicates on {@code columns} alone that are implied by disjunctions which also read other columns. */
    static List<Expression> deriveImpliedPredicates(List<Expression> conditions, Set<Column> columns) {
        List<Expression> implied = new ArrayList<>();
        for (Expression condition : conditions) {
            if (condition instanceof Logical disjunction
                    && !condition.referencesOnly(columns)
                    && !Collections.disjoint(columns, condition.getColumns())) {
                implied.add(filterBranchTerms(disjunction, term -> term.referencesOnly(columns) && cannotFail(term)));
            }
        }
        implied.removeIf(PredicateUtils::isTrue);
        return implied;
    }

    /** Whether one of {@code conditions} is FALSE or NULL whenever all of {@code columns} are NULL. */
    static boolean rejectsNulls(List<Expression> conditions, Set<Column> columns) {
        return conditions.stream()
                .anyMatch(condition -> condition.streamColumns().anyMatch(columns::contains)
                        && isNeverTrue(ExpressionBinder.substituteColumns(
                                condition,
                                column -> columns.contains(column) ? new Literal(null, column.type()) : column)));
    }

    /** Returns both columns if {@code condition} has the form {@code a = b}, and otherwise an empty list. */
    static List<Column> getEquatedColumns(Expression condition) {
        ComparisonPredicate comparison = ComparisonPredicate.of(condition);
        return comparison != null
                        && comparison.isEquality()
                        && !comparison.nullSafe()
                        && comparison.left() instanceof Column left
                        && comparison.right() instanceof Column right
                ? List.of(left, right)
                : List.of();
    }

    /** Adds the equalities between {@code leftColumns} and {@code rightColumns} to {@code keys}, and returns the other conditions. */
    static List<Expression> extractJoinKeys(
            List<Expression> conditions,
            Set<Column> leftColumns,
            Set<Column> rightColumns,
            List<ComparisonPredicate> keys) {
        List<Expression> residuals = new ArrayList<>();
        for (Expression condition : conditions) {
            ComparisonPredicate comparison = ComparisonPredicate.findBetween(condition, leftColumns, rightColumns);
            if (comparison != null && comparison.isEquality()) {
                keys.add(comparison);
            } else {
                residuals.add(condition);
            }
        }
        return residuals;
    }

    /** Maps each column of an equality to the set of columns that transitively equal it, itself included. */
    static Map<Column, Set<Column>> buildEquivalenceClasses(List<Expression> conditions) {
        Map<Column, Set<Column>> classes = new LinkedHashMap<>();
        for (Expression condition : conditions) {
            Set<Column> merged = new LinkedHashSet<>();
            getEquatedColumns(condition).forEach(column -> merged.addAll(classes.getOrDefault(column, Set.of(column))));
            merged.forEach(column -> classes.put(column, merged));
        }
        return classes;
    }

    /** Copies each comparison with constants to the equivalent columns: {@code a = b AND a < 5} implies {@code b < 5}. */
    static List<Expression> deriveTransitivePredicates(
            List<Expression> conditions, Map<Column, Set<Column>> equivalenceClasses) {
        return conditions.stream()
                .flatMap(condition -> condition instanceof Expression.ValueSetPredicate predicate
                                && predicate.operand() instanceof Column column
                        ? equivalenceClasses.getOrDefault(column, Set.of()).stream()
                                .filter(other -> !other.equals(column)
                                        && (other.type().equals(column.type())
                                                || (other.type().isInteger()
                                                        && column.type().isInteger())))
                                .map(other -> predicate.withChildren(List.of(other)))
                        : Stream.empty())
                .toList();
    }

    static List<Expression> concatPredicates(List<Expression> first, List<Expression> second) {
        List<Expression> predicates = new ArrayList<>(first);
        predicates.addAll(second);
        return predicates;
    }
}
