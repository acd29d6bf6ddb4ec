package io.parquetjdbc.filter;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * An immutable set of values of one type, with or without NULL. It is represented as ascending boundaries, at each of
 * which membership is inverted. Since every value has a successor, all ranges include their lower bound and exclude
 * their upper bound.
 *
 * <p>Constants are instances of the Java classes listed in {@link Kind}. A numeric or temporal constant may exceed the
 * precision or range of the type: it is compared exactly and never rounded. Every exact numeric type accepts both
 * {@code Long} and {@code BigDecimal}.
 */
public final class ValueSet {
    public static final ValueSet NONE = new ValueSet(false, new OrderedValue[0], false);
    public static final ValueSet NULL = NONE.withNull(true);
    public static final ValueSet NOT_NULL = NONE.otherValues();

    private final boolean startsInside;
    private final OrderedValue[] boundaries;
    private final boolean containsNull;

    private ValueSet(boolean startsInside, OrderedValue[] boundaries, boolean containsNull) {
        this.startsInside = startsInside;
        this.boundaries = boundaries;
        this.containsNull = containsNull;
    }

    public static ValueSet atLeast(OrderedValue point) {
        return new ValueSet(false, new OrderedValue[] {point}, false);
    }

    public static ValueSet atMost(OrderedValue point) {
        return atLeast(point.getSuccessor()).otherValues();
    }

    public static ValueSet atLeast(DataType type, Object constant) {
        return atLeast(OrderedValue.computeLowerBound(type, constant, false));
    }

    public static ValueSet greaterThan(DataType type, Object constant) {
        return atLeast(OrderedValue.computeLowerBound(type, constant, true));
    }

    public static ValueSet lessThan(DataType type, Object constant) {
        return atLeast(type, constant).otherValues();
    }

    public static ValueSet atMost(DataType type, Object constant) {
        return greaterThan(type, constant).otherValues();
    }

    public static ValueSet equalTo(DataType type, Object constant) {
        return atLeast(type, constant).intersect(atMost(type, constant));
    }

    /** Returns the set of string or binary values that start with {@code prefix}. */
    public static ValueSet startingWith(byte[] prefix) {
        ValueSet from = atLeast(OrderedValue.of(prefix));
        int last = prefix.length - 1;
        while (last >= 0 && prefix[last] == (byte) 0xFF) {
            last--;
        }
        if (last < 0) {
            return from;
        }
        byte[] end = Arrays.copyOf(prefix, last + 1);
        end[last]++;
        return from.intersect(atLeast(OrderedValue.of(end)).otherValues());
    }

    /** Returns the union of {@code sets}, in O(n log n) time. */
    public static ValueSet unionOf(List<ValueSet> sets) {
        if (sets.size() <= 1) {
            return sets.isEmpty() ? NONE : sets.get(0);
        }
        int middle = sets.size() / 2;
        return unionOf(sets.subList(0, middle)).union(unionOf(sets.subList(middle, sets.size())));
    }

    /** Returns the complement of this set without NULL, which corresponds to the negation of a comparison. */
    public ValueSet otherValues() {
        return new ValueSet(!startsInside, boundaries, false);
    }

    public ValueSet withNull(boolean includesNull) {
        return new ValueSet(startsInside, boundaries, includesNull);
    }

    public ValueSet union(ValueSet other) {
        return otherValues().intersect(other.otherValues()).otherValues().withNull(containsNull || other.containsNull);
    }

    public ValueSet intersect(ValueSet other) {
        List<OrderedValue> merged = new ArrayList<>();
        boolean inThis = startsInside;
        boolean inOther = other.startsInside;
        int i = 0;
        int j = 0;
        while (i < boundaries.length || j < other.boundaries.length) {
            int order;
            if (i == boundaries.length) {
                order = 1;
            } else if (j == other.boundaries.length) {
                order = -1;
            } else {
                order = boundaries[i].compareTo(other.boundaries[j]);
            }
            OrderedValue point = order <= 0 ? boundaries[i] : other.boundaries[j];
            boolean wasInside = inThis && inOther;
            if (order <= 0) {
                inThis = !inThis;
                i++;
            }
            if (order >= 0) {
                inOther = !inOther;
                j++;
            }
            if (wasInside != (inThis && inOther)) {
                merged.add(point);
            }
        }
        return new ValueSet(
                startsInside && other.startsInside,
                merged.toArray(OrderedValue[]::new),
                containsNull && other.containsNull);
    }

    public boolean containsNull() {
        return containsNull;
    }

    public boolean contains(OrderedValue point) {
        return isInsideAfter(countBoundariesUpTo(point));
    }

    /**
     * Returns whether the set contains none, some or all of the values from {@code min} to {@code max} inclusive. A
     * null bound is unbounded.
     */
    public PredicateResult covers(@Nullable OrderedValue min, @Nullable OrderedValue max) {
        int first = min == null ? 0 : countBoundariesUpTo(min);
        int last = max == null ? boundaries.length : countBoundariesUpTo(max);
        return first == last ? PredicateResult.of(isInsideAfter(first)) : PredicateResult.MAYBE;
    }

    /** Returns the non-null values if they are discrete, as in an IN list, or null if the set contains a range. */
    public @Nullable List<OrderedValue> singleValues() {
        return listValues(1);
    }

    /** Returns the non-null values, or null if the set contains a range of more than {@code maxRangeLength} values. */
    public @Nullable List<OrderedValue> listValues(int maxRangeLength) {
        if (startsInside || boundaries.length % 2 != 0) {
            return null;
        }
        List<OrderedValue> values = new ArrayList<>();
        for (int i = 0; i < boundaries.length; i += 2) {
            OrderedValue value = boundaries[i];
            for (int length = 0; value.compareTo(boundaries[i + 1]) < 0; length++) {
                if (length == maxRangeLength) {
                    return null;
                }
                values.add(value);
                value = value.getSuccessor();
            }
        }
        return values;
    }

    /**
     * Returns the values that a non-decreasing function maps into this set, or null if they are unknown.
     *
     * @param lowerBoundFunction returns the minimum input whose output is at least the argument, or null if that is unknown
     */
    public @Nullable ValueSet preimage(Function<OrderedValue, @Nullable OrderedValue> lowerBoundFunction) {
        Deque<OrderedValue> mapped = new ArrayDeque<>();
        for (OrderedValue boundary : boundaries) {
            OrderedValue first = lowerBoundFunction.apply(boundary);
            if (first == null) {
                return null;
            } else if (!mapped.isEmpty() && mapped.getLast().compareTo(first) == 0) {
                mapped.removeLast();
            } else {
                mapped.addLast(first);
            }
        }
        return new ValueSet(startsInside, mapped.toArray(OrderedValue[]::new), containsNull);
    }

    OrderedValue[] getBoundaries() {
        return boundaries;
    }

    boolean isInsideAfter(int boundaryCount) {
        return startsInside == (boundaryCount % 2 == 0);
    }

    int countBoundariesUpTo(OrderedValue point) {
        int searchResult = Arrays.binarySearch(boundaries, point);
        return searchResult >= 0 ? searchResult + 1 : -searchResult - 1;
    }

    /**
     * Returns the fraction of the values from {@code min} to {@code max} that the set contains, assuming a uniform
     * distribution.
     */
    public double share(OrderedValue min, OrderedValue max, ToDoubleFunction<OrderedValue> toDouble) {
        double from = toDouble.applyAsDouble(min);
        double end = toDouble.applyAsDouble(max.getSuccessor());
        double coveredLength = 0;
        double position = from;
        int last = countBoundariesUpTo(max);
        for (int i = countBoundariesUpTo(min); i <= last; i++) {
            double next = i < last ? toDouble.applyAsDouble(boundaries[i]) : end;
            coveredLength += isInsideAfter(i) ? next - position : 0;
            position = next;
        }
        return coveredLength / (end - from);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ValueSet that
                && startsInside == that.startsInside
                && containsNull == that.containsNull
                && Arrays.equals(boundaries, that.boundaries);
    }

    @Override
    public int hashCode() {
        return boundaries.length == 0 ? 0 : 31 * boundaries.length + boundaries[0].hashCode();
    }
}
