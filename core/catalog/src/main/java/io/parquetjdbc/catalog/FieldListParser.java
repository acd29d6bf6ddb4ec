package io.parquetjdbc.catalog;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.util.List;
import java.util.stream.Stream;

/** Parses the whitespace-separated column lists that declare the driver's built-in tables. */
public final class FieldListParser {
    private FieldListParser() {}

    /** Returns one nullable field per name. The suffix {@code #} selects {@code numberType}, {@code ?} selects BOOLEAN, {@code %} selects DOUBLE, and the default is VARCHAR. */
    public static List<Field> parseFields(String fieldList, DataType numberType) {
        return Stream.of(fieldList.strip().split("\\s+"))
                .map(name -> new Field(name.replaceFirst("[#?%]$", ""), parseType(name, numberType), true))
                .toList();
    }

    private static DataType parseType(String name, DataType numberType) {
        if (name.endsWith("#")) {
            return numberType;
        } else if (name.endsWith("%")) {
            return DataType.DOUBLE;
        }
        return name.endsWith("?") ? DataType.BOOLEAN : DataType.VARCHAR;
    }
}
