package io.parquetjdbc.expression.json;

import static io.parquetjdbc.expression.json.JsonTree.NONE;

import java.math.BigDecimal;

/** Tests whether one node of a {@link JsonTree} is part of another. Numbers compare by value. */
public final class JsonContainment {
    private final JsonTree tree;
    private final Runnable cancellationCheck;

    /** @param cancellationCheck is called in loops, since two arrays take quadratic time */
    public JsonContainment(JsonTree tree, Runnable cancellationCheck) {
        this.tree = tree;
        this.cancellationCheck = cancellationCheck;
    }

    /** PostgreSQL's {@code @>}: the structures match from the root, except that an array also contains its scalars. */
    public boolean includes(int container, int part) {
        return (!tree.isContainer(part) && tree.isArray(container))
                ? hasMatchingElement(container, part)
                : matches(container, part);
    }

    /** DuckDB's {@code json_contains}: {@code part} matches a value at any depth. */
    public boolean containsAnywhere(int container, int part) {
        if (matches(container, part)) {
            return true;
        }
        boolean isScalarPart = !tree.isContainer(part);
        for (int child = tree.getFirstChild(container); child != NONE; child = tree.getNextSibling(child)) {
            if (tree.isContainer(child) ? containsAnywhere(child, part) : isScalarPart && matches(child, part)) {
                return true;
            }
        }
        return false;
    }

    /** PostgreSQL's {@code ?}: the string {@code key} is a key of an object, a string of an array, or the document. */
    public boolean hasKey(int root, int key) {
        return tree.isObject(root) ? tree.findField(root, key) != NONE : includes(root, key);
    }

    /** PostgreSQL's {@code ?&} if {@code requiresAll}, and otherwise {@code ?|}. {@code keys} is an array; its nulls are skipped. */
    public boolean hasKeys(int root, int keys, boolean requiresAll) {
        for (int key = tree.getFirstChild(keys); key != NONE; key = tree.getNextSibling(key)) {
            if (tree.isString(key) && hasKey(root, key) != requiresAll) {
                return !requiresAll;
            }
        }
        return requiresAll;
    }

    private boolean matches(int value, int part) {
        if (tree.isContainer(part)) {
            return tree.isObject(part)
                    ? tree.isObject(value) && hasMatchingFields(value, part)
                    : tree.isArray(value) && hasMatchingElements(value, part);
        }
        return tree.hasSameText(value, part)
                || (tree.isNumber(value) && tree.isNumber(part) && isEqualNumber(value, part));
    }

    private boolean isEqualNumber(int number, int other) {
        if (isShortestForm(number) && isShortestForm(other)) {
            return false;
        }
        BigDecimal value = tree.toBigDecimal(number);
        BigDecimal otherValue = tree.toBigDecimal(other);
        return value != null && otherValue != null && value.compareTo(otherValue) == 0;
    }

    /** Returns whether {@code number} has no exponent, no zero at the end of a fraction, and no sign before a zero. */
    private boolean isShortestForm(int number) {
        byte[] bytes = tree.text.getBytes();
        int start = tree.getTextStart(number);
        int end = tree.getTextEnd(number);
        boolean endsInZero = bytes[end - 1] == '0';
        for (int i = start; i < end; i++) {
            if (bytes[i] > '9' || (endsInZero && bytes[i] == '.')) {
                return false;
            }
        }
        return !(endsInZero && bytes[start] == '-' && end == start + 2);
    }

    private boolean hasMatchingFields(int object, int part) {
        for (int field = tree.getFirstChild(part); field != NONE; field = tree.getNextSibling(field)) {
            int actual = tree.findField(object, tree.getKeyStart(field), tree.getKeyEnd(field));
            if (actual == NONE || !matches(actual, field)) {
                return false;
            }
        }
        return true;
    }

    private boolean hasMatchingElements(int array, int part) {
        for (int element = tree.getFirstChild(part); element != NONE; element = tree.getNextSibling(element)) {
            if (!hasMatchingElement(array, element)) {
                return false;
            }
        }
        return true;
    }

    private boolean hasMatchingElement(int array, int part) {
        cancellationCheck.run();
        for (int element = tree.getFirstChild(array); element != NONE; element = tree.getNextSibling(element)) {
            if (matches(element, part)) {
                return true;
            }
        }
        return false;
    }
}
