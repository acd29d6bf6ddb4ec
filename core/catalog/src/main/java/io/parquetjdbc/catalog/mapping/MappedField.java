package io.parquetjdbc.catalog.mapping;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column or nested field of a table, and what identifies it in a data file.
 *
 * @param fieldId negative if the field is matched by name alone
 * @param physicalNames the names that it may have in a file. If it has an id, they match only the file's fields that have none
 * @param children one for each child of {@code type}. A list's element and a map's key and value are matched by position
 * @param defaultValue its value in a file that lacks it, as the Java class of its {@link io.parquetjdbc.type.Kind}
 */
public record MappedField(
        String name,
        DataType type,
        int fieldId,
        List<String> physicalNames,
        List<MappedField> children,
        @Nullable Object defaultValue) {
    public Field toField() {
        return new Field(name, type, true);
    }
}
