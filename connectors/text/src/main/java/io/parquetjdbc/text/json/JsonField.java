package io.parquetjdbc.text.json;

import io.parquetjdbc.text.common.TemporalFormat;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A column, or a child of a nested type.
 *
 * @param key the key in the file, which may differ from the name in SQL
 * @param children one for each child of an inferred type
 * @param temporalFormat the format of an inferred date or time
 */
record JsonField(
        String key,
        DataType type,
        boolean isInferred,
        List<JsonField> children,
        @Nullable TemporalFormat temporalFormat) {
    private static final long BYTES_PER_FIELD = 256;

    static JsonField createDeclared(String key, DataType type) {
        return new JsonField(key, type, false, List.of(), null);
    }

    static JsonField createInferred(String key, DataType type, List<JsonField> children) {
        return new JsonField(key, type, true, children, null);
    }

    /** Returns the struct of {@code fields}. Names in SQL match in any case, so a second {@code a} becomes {@code a_1}. */
    static JsonField createStruct(String key, List<JsonField> fields, boolean isInferred) {
        Set<String> keys = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        fields.forEach(field -> keys.add(field.key()));
        Set<String> usedNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<Field> namedFields = new ArrayList<>();
        for (JsonField field : fields) {
            String baseName = field.key().isEmpty() ? "column" + namedFields.size() : field.key();
            String name = baseName;
            for (int suffix = 1; (!name.equals(field.key()) && keys.contains(name)) || !usedNames.add(name); suffix++) {
                name = baseName + "_" + suffix;
            }
            namedFields.add(new Field(name, field.type(), true));
        }
        return new JsonField(key, DataType.nested(Kind.STRUCT, namedFields), isInferred, fields, null);
    }

    long estimateBytes() {
        return BYTES_PER_FIELD
                + (long) Character.BYTES * key.length()
                + children.stream().mapToLong(JsonField::estimateBytes).sum();
    }
}
