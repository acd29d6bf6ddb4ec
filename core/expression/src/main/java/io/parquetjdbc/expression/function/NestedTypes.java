package io.parquetjdbc.expression.function;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.FieldNameMatcher;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.StructVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How the children of two nested types correspond, for casts and for common types. */
public final class NestedTypes {
    private NestedTypes() {}

    /** Returns the name that {@code row(...)} assigns to the field at the zero-based {@code index}. */
    public static String getDefaultFieldName(int index) {
        return "f" + (index + 1);
    }

    private static boolean hasNamedFields(DataType type) {
        List<Field> fields = type.children();
        return type.kind() == Kind.STRUCT
                && IntStream.range(0, fields.size())
                        .anyMatch(i -> !fields.get(i).name().equals(getDefaultFieldName(i)));
    }

    /**
     * Returns the common type of two nested types of the same kind, or null if there is none. For structs with named
     * fields it has the union of their fields; all other children correspond by position.
     */
    public static @Nullable DataType findCommonType(DataType left, DataType right) {
        boolean byName = hasNamedFields(left) && hasNamedFields(right);
        if (!byName && left.children().size() != right.children().size()) {
            return null;
        }
        int[] leftIndexes = byName
                ? FieldNameMatcher.matchFields(right.children(), left.children())
                : IntStream.range(0, left.children().size()).toArray();
        List<Field> children = new ArrayList<>(left.children());
        for (int i = 0; i < leftIndexes.length; i++) {
            int index = leftIndexes[i];
            if (index < 0) {
                children.add(right.children().get(i));
                continue;
            }
            DataType commonType = TypeCoercion.getCommonType(left.child(index), right.child(i));
            if (commonType == null) {
                return null;
            }
            Field nameSource = hasNamedFields(left)
                    ? children.get(index)
                    : right.children().get(i);
            children.set(index, new Field(nameSource.name(), commonType, true));
        }
        return DataType.nested(left.kind(), children);
    }

    /**
     * Returns, for each child of {@code to}, the index of the child of {@code from} that a cast reads, or -1 if it
     * becomes NULL. Fields correspond by name if the structs share a name, and otherwise by position.
     *
     * @return null if the children correspond neither way
     */
    public static int @Nullable [] matchChildren(DataType from, DataType to) {
        int[] byName = FieldNameMatcher.matchFields(to.children(), from.children());
        boolean isSameSize = byName.length == from.children().size();
        boolean isNamed = hasNamedFields(from) && hasNamedFields(to);
        if (isNamed
                ? IntStream.of(byName).anyMatch(index -> index >= 0)
                : isSameSize && IntStream.of(byName).allMatch(index -> index >= 0)) {
            return byName;
        }
        return isSameSize ? IntStream.range(0, byName.length).toArray() : null;
    }

    /** Returns the entries of a new map. Throws if an entry or a key is NULL, or if a key repeats. */
    public static List<?> checkEntries(List<?> entries) {
        Set<Object> keys = new TreeSet<>(ValueComparator::compare);
        for (Object entry : entries) {
            Object key = entry == null ? null : ((List<?>) entry).getFirst();
            if (entry == null) {
                throw CallBinding.createInvalidArgumentError("A map cannot have a NULL entry");
            } else if (key == null || !keys.add(key)) {
                throw createMapKeyError(key == null, keys.size() + 1);
            }
        }
        return entries;
    }

    /**
     * Binds access to the field {@code name}, matched exactly or else case-insensitively. Maps, JSON and variants
     * accept any name.
     */
    public static Expression bindFieldAccess(ExpressionBinder binder, Expression value, String name) {
        if (value.type().kind() != Kind.STRUCT) {
            if (!value.type().isJson()
                    && !Set.of(Kind.MAP, Kind.VARIANT, Kind.NULL)
                            .contains(value.type().kind())) {
                throw new ParquetException(
                        ErrorCode.TYPE_MISMATCH,
                        "A value of type " + value.type() + " has no fields; cannot access the field " + name);
            }
            return binder.bindCall("element_at", value, Literals.of(name));
        }
        List<String> names = value.type().children().stream().map(Field::name).toList();
        int index = FieldNameMatcher.matchNames(List.of(name), names)[0];
        if (index < 0) {
            throw new ParquetException(
                    ErrorCode.UNKNOWN_COLUMN,
                    "There is no field named " + name + "; the struct has " + String.join(", ", names));
        }
        return ExpressionBinder.foldConstants(new Expression.FieldAccess(value, index));
    }

    /** Returns the error for the key of a map's entry at the 1-based {@code position}, which is NULL or else repeated. */
    public static ParquetException createMapKeyError(boolean isNull, int position) {
        return CallBinding.createInvalidArgumentError(
                isNull
                        ? "A map cannot have a NULL key"
                        : "The keys of a map must be unique, and entry " + position + " repeats one");
    }

    /** Returns a struct of {@code value}, or NULL if that is. It compares by the value's collation, and scans do not prune by its bytes. */
    static Expression wrapInStruct(Expression value) {
        DataType type = DataType.nested(Kind.STRUCT, List.of(new Field(getDefaultFieldName(0), value.type(), true)));
        Kernel kernel = (arguments, result) -> ((StructVector) result).view(arguments.clone());
        return ExpressionBinder.createCall(BoundScalarFunction.createNamed("sort_key", 1, type, kernel), value);
    }
}
