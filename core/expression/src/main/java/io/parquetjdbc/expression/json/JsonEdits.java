package io.parquetjdbc.expression.json;

import static io.parquetjdbc.expression.json.JsonTree.NONE;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.json.JsonPath.Child;

/** Changes the documents of a {@link JsonTree}. Each method may change its first node, but no other, and returns the result. */
public final class JsonEdits {
    private final JsonTree tree;

    /** What happens to the value at a path. */
    public enum Edit {
        /** Replaces or adds the value. */
        SET,
        /** Adds the value if there is none. */
        ADD,
        /** Replaces the value if there is one. */
        REPLACE,
        /** Inserts an element before the selected one, or adds a key that must be new. */
        INSERT_BEFORE,
        INSERT_AFTER,
        REMOVE
    }

    public JsonEdits(JsonTree tree) {
        this.tree = tree;
    }

    /**
     * Applies {@code edit} at {@code path}. In DuckDB's dialect missing parent objects are created, and an index may
     * be at most the array's length. In PostgreSQL's they are not, and an index out of range selects the nearer end.
     */
    public int applyEdit(int root, JsonPath path, Edit edit, int value) {
        if (path.hasWildcard()) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT, "The path of a change to JSON cannot have a wildcard");
        }
        boolean isDuckDb = path.dialect() == JsonPath.Dialect.DUCKDB;
        if (path.steps().isEmpty()) {
            return isDuckDb && (edit == Edit.SET || edit == Edit.REPLACE) ? value : root;
        }
        int parent = root;
        int stepIndex = 0;
        for (; stepIndex < path.steps().size() - 1; stepIndex++) {
            int child = findChild(parent, (Child) path.steps().get(stepIndex));
            if (child == NONE) {
                break;
            }
            parent = child;
        }
        boolean createsParents = isDuckDb && (edit == Edit.SET || edit == Edit.ADD);
        int newValue = tree.addCopy(value);
        for (int i = path.steps().size() - 1; i > stepIndex; i--) {
            Child step = (Child) path.steps().get(i);
            if (!createsParents
                    || (step.index != null
                            && step.key == null
                            && step.index != 0
                            && step.index != JsonPath.END_INDEX)) {
                return root;
            }
            int container = tree.addContainer(step.key != null);
            appendChild(container, step, newValue);
            newValue = container;
        }
        editChild(parent, (Child) path.steps().get(stepIndex), edit, newValue, !isDuckDb);
        return root;
    }

    private int findChild(int parent, Child step) {
        if (tree.isArray(parent) && step.index != null) {
            return tree.findElement(parent, step.index);
        } else if (!tree.isObject(parent) || step.keyBytes == null) {
            return NONE;
        }
        return tree.findField(parent, tree.addString(step.keyBytes, 0, step.keyBytes.length));
    }

    private void appendChild(int parent, Child step, int value) {
        if (tree.isObject(parent) && step.keyBytes != null) {
            int key = tree.addString(step.keyBytes, 0, step.keyBytes.length);
            tree.appendField(parent, tree.getTextStart(key), tree.getTextEnd(key), value);
        } else if (tree.isArray(parent)) {
            tree.appendChild(parent, value);
        }
    }

    private void editChild(int parent, Child step, Edit edit, int value, boolean clampsIndex) {
        int child = findChild(parent, step);
        if (child != NONE) {
            switch (edit) {
                case SET, REPLACE -> tree.setValue(child, value);
                case REMOVE -> tree.remove(child);
                case INSERT_BEFORE, INSERT_AFTER -> insertElement(parent, child, step, edit, value);
                case ADD -> {}
            }
        } else if (edit != Edit.REPLACE && edit != Edit.REMOVE) {
            addMissingChild(parent, step, value, clampsIndex);
        }
    }

    private void insertElement(int parent, int sibling, Child step, Edit edit, int value) {
        if (tree.isObject(parent)) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The key '" + step.key + "' exists. Use jsonb_set to replace its value");
        } else if (edit == Edit.INSERT_AFTER) {
            tree.insertAfter(parent, sibling, value);
        } else {
            tree.insertAfter(parent, sibling, tree.addCopy(sibling));
            tree.setValue(sibling, value);
        }
    }

    private void addMissingChild(int parent, Child step, int value, boolean clampsIndex) {
        if (!tree.isArray(parent)) {
            appendChild(parent, step, value);
        } else if (step.index != null && step.index < 0) {
            if (clampsIndex) {
                tree.insertAfter(parent, NONE, value);
            }
        } else if (step.index != null
                && (clampsIndex || step.index == JsonPath.END_INDEX || step.index == tree.countChildren(parent))) {
            tree.appendChild(parent, value);
        }
    }

    /** Applies {@code patch} as RFC 7386 specifies. {@code target} may be NONE. As in DuckDB, a changed field moves to the end. */
    public int mergePatch(int target, int patch) {
        if (!tree.isObject(patch)) {
            return patch;
        }
        int result = target != NONE && tree.isObject(target) ? target : tree.addContainer(true);
        for (int change = tree.getFirstChild(patch); change != NONE; change = tree.getNextSibling(change)) {
            int previous = tree.findField(result, tree.getKeyStart(change), tree.getKeyEnd(change));
            int value = tree.isNull(change) ? NONE : tree.addCopy(mergePatch(previous, change));
            if (previous != NONE) {
                tree.remove(previous);
            }
            if (value != NONE) {
                tree.appendField(result, tree.getKeyStart(change), tree.getKeyEnd(change), value);
            }
        }
        return result;
    }

    /** Merges two objects, and joins any other values into one array. */
    public int concatenate(int left, int right) {
        if (tree.isObject(left) && tree.isObject(right)) {
            for (int field = tree.getFirstChild(right); field != NONE; field = tree.getNextSibling(field)) {
                int previous = tree.findField(left, tree.getKeyStart(field), tree.getKeyEnd(field));
                if (previous == NONE) {
                    tree.appendField(left, tree.getKeyStart(field), tree.getKeyEnd(field), tree.addCopy(field));
                } else {
                    tree.setValue(previous, field);
                }
            }
            return left;
        }
        int result = tree.addContainer(false);
        appendElements(result, left);
        appendElements(result, right);
        return result;
    }

    /** Appends the elements of {@code operand}, or {@code operand} itself if it is not an array. */
    private void appendElements(int array, int operand) {
        if (!tree.isArray(operand)) {
            tree.appendChild(array, tree.addCopy(operand));
            return;
        }
        for (int element = tree.getFirstChild(operand); element != NONE; element = tree.getNextSibling(element)) {
            tree.appendChild(array, tree.addCopy(element));
        }
    }

    /** Removes the fields of an object, or the strings of an array, that equal {@code keys}: a string, or an array of them. */
    public int removeKeys(int root, int keys) {
        if (tree.isObject(root)) {
            removeFields(root, keys);
            return root;
        }
        // An object indexes its keys, so two long arrays do not take quadratic time.
        int keySet = tree.addContainer(true);
        addKeys(keySet, keys);
        for (int element = tree.getFirstChild(root); element != NONE; element = tree.getNextSibling(element)) {
            if (tree.isString(element) && tree.findField(keySet, element) != NONE) {
                tree.remove(element);
            }
        }
        return root;
    }

    private void removeFields(int object, int keys) {
        int field = tree.isString(keys) ? tree.findField(object, keys) : NONE;
        if (field != NONE) {
            tree.remove(field);
        }
        for (int key = tree.getFirstChild(keys); key != NONE; key = tree.getNextSibling(key)) {
            removeFields(object, key);
        }
    }

    private void addKeys(int keySet, int keys) {
        if (tree.isString(keys) && tree.findField(keySet, keys) == NONE) {
            tree.appendField(keySet, tree.getTextStart(keys), tree.getTextEnd(keys), tree.addCopy(keys));
        }
        for (int key = tree.getFirstChild(keys); key != NONE; key = tree.getNextSibling(key)) {
            addKeys(keySet, key);
        }
    }

    /** Removes the fields whose value is null, at any depth. */
    public int stripNulls(int root) {
        for (int child = tree.getFirstChild(root); child != NONE; child = tree.getNextSibling(child)) {
            if (tree.isContainer(child)) {
                stripNulls(child);
            } else if (tree.isNull(child) && tree.isObject(root)) {
                tree.remove(child);
            }
        }
        return root;
    }
}
