package io.parquetjdbc.catalog;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of {@code information_schema}. */
public enum InformationSchema {
    SCHEMATA("catalog_name schema_name"),
    TABLES("table_catalog table_schema table_name table_type"),
    VIEWS("table_catalog table_schema table_name view_definition"),
    /** Always empty. Tools such as Hibernate read it whenever they inspect a schema. */
    SEQUENCES("""
        sequence_catalog sequence_schema sequence_name data_type numeric_precision# numeric_precision_radix# numeric_scale#
        start_value minimum_value maximum_value increment cycle_option
        """),
    ROUTINES("routine_catalog routine_schema routine_name routine_type routine_definition"),
    SETTINGS("name setting description"),
    VARIABLES("name value type"),
    COLUMNS("""
        table_catalog table_schema table_name column_name ordinal_position# column_default is_nullable data_type
        numeric_precision# numeric_scale#
        """);

    public static final String NAME = "information_schema";

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<Field> columns;

    InformationSchema(String fieldList) {
        columns = FieldListParser.parseFields(fieldList, DataType.INTEGER);
    }

    public List<Field> getColumns() {
        return columns;
    }

    public static @Nullable InformationSchema findByName(TableName name) {
        return Stream.of(values())
                .filter(table -> name.toString().equalsIgnoreCase(NAME + "." + table))
                .findFirst()
                .orElse(null);
    }
}
