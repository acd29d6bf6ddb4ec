package io.parquetjdbc.driver.connection;

import io.parquetjdbc.catalog.CatalogTable;
import io.parquetjdbc.catalog.FieldListParser;
import io.parquetjdbc.driver.result.JdbcType;
import io.parquetjdbc.driver.result.ResultOptions;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.text.LikePattern;
import io.parquetjdbc.session.QueryResult;
import io.parquetjdbc.session.Session;
import io.parquetjdbc.session.SessionFunctions;
import io.parquetjdbc.session.TableFunctions;
import io.parquetjdbc.session.write.FileProcedures;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import java.sql.DatabaseMetaData;
import java.sql.PseudoColumnUsage;
import java.sql.Types;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the results of the metadata methods, with the columns and row order that JDBC specifies. */
record MetadataResults(Session session, ResultOptions resultOptions) {
    private static final String TABLE = "TABLE";
    private static final String VIEW = "VIEW";

    private static final List<DataType> TYPES = List.of(
            DataType.BOOLEAN,
            DataType.TINYINT,
            DataType.SMALLINT,
            DataType.INTEGER,
            DataType.BIGINT,
            DataType.REAL,
            DataType.DOUBLE,
            DataType.decimal(DataType.WIDE_DIGITS, DataType.WIDE_DIGITS),
            DataType.VARCHAR,
            DataType.JSON,
            DataType.JSONB,
            DataType.VARBINARY,
            DataType.UUID,
            DataType.INTERVAL,
            DataType.VARIANT,
            DataType.DATE,
            DataType.TIME,
            DataType.timestamp(9),
            DataType.timestampTz(9),
            DataType.NULL,
            DataType.nested(Kind.ARRAY, List.of()),
            DataType.nested(Kind.MAP, List.of()),
            DataType.nested(Kind.STRUCT, List.of()));

    /**
     * Creates a result whose columns are named in {@code header}. A column is VARCHAR unless its name ends in #
     * (INTEGER), ## (SMALLINT), ### (BIGINT) or ? (BOOLEAN). Missing values are NULL.
     */
    static QueryResult createResult(String header, Stream<Map<String, Object>> rows) {
        List<Field> fields = Stream.of(header.strip().split("\\s+"))
                .flatMap(name ->
                        FieldListParser.parseFields(name.replaceFirst("#+", "#"), getIntegerType(name)).stream())
                .toList();
        return QueryResult.of(
                fields,
                rows.map(row -> fields.stream()
                                .map(field -> row.get(field.name()) instanceof Integer number
                                        ? (Object) number.longValue()
                                        : row.get(field.name()))
                                .toList())
                        .toList());
    }

    private static DataType getIntegerType(String headerName) {
        if (headerName.endsWith("###")) {
            return DataType.BIGINT;
        }
        return headerName.endsWith("##") ? DataType.SMALLINT : DataType.INTEGER;
    }

    /**
     * Returns the items that match {@code pattern} case-sensitively or, if there are none, case-insensitively as SQL
     * names do. A null {@code pattern} matches all items.
     */
    private static <T> Stream<T> filterByPattern(
            List<T> items, Function<T, String> nameFunction, @Nullable String pattern) {
        if (pattern == null) {
            return items.stream();
        }
        LikePattern exact = new LikePattern(pattern, "\\");
        LikePattern caseInsensitive = new LikePattern(pattern.toLowerCase(Locale.ROOT), "\\");
        return items.stream().anyMatch(item -> exact.matches(nameFunction.apply(item)))
                ? items.stream().filter(item -> exact.matches(nameFunction.apply(item)))
                : items.stream()
                        .filter(item ->
                                caseInsensitive.matches(nameFunction.apply(item).toLowerCase(Locale.ROOT)));
    }

    private Stream<Session.TableSummary> listTables(@Nullable String schemaPattern, @Nullable String tablePattern) {
        return filterTables(session.listTables(), schemaPattern, tablePattern);
    }

    private static Stream<Session.TableSummary> filterTables(
            List<Session.TableSummary> allTables, @Nullable String schemaPattern, @Nullable String tablePattern) {
        return filterByPattern(
                filterByPattern(allTables, Session.TableSummary::schema, schemaPattern)
                        .toList(),
                Session.TableSummary::name,
                tablePattern);
    }

    QueryResult getSchemas(@Nullable String pattern) {
        List<String> names = session.listSchemas().stream().sorted().toList();
        return createResult(
                "TABLE_SCHEM TABLE_CATALOG",
                filterByPattern(names, name -> name, pattern).map(name -> Map.of("TABLE_SCHEM", name)));
    }

    QueryResult getTableTypes() {
        return createResult(
                "TABLE_TYPE",
                Stream.of(Session.TableSummary.TEMPORARY_TYPE, TABLE, VIEW).map(type -> Map.of("TABLE_TYPE", type)));
    }

    private static String getTableType(Session.TableSummary table) {
        if (table.isTemporary()) {
            return Session.TableSummary.TEMPORARY_TYPE;
        }
        return table.isView() ? VIEW : TABLE;
    }

    QueryResult getTables(@Nullable String schemaPattern, @Nullable String tablePattern, String @Nullable [] types) {
        return createResult(
                """
                TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME
                SELF_REFERENCING_COL_NAME REF_GENERATION
                """,
                listTables(schemaPattern, tablePattern)
                        .filter(table ->
                                types == null || Stream.of(types).anyMatch(getTableType(table)::equalsIgnoreCase))
                        .sorted(Comparator.comparing(Session.TableSummary::isView))
                        .map(table -> Map.of(
                                "TABLE_SCHEM",
                                table.schema(),
                                "TABLE_NAME",
                                table.name(),
                                "TABLE_TYPE",
                                getTableType(table))));
    }

    QueryResult getFunctions(@Nullable String pattern) {
        Map<String, String> tableSignatures = TableFunctions.getSignatures();
        Map<String, String> signatures = new TreeMap<>(tableSignatures);
        signatures.putAll(SessionFunctions.getSignatures());
        FunctionRegistry.INSTANCE
                .getSignatures()
                .forEach(signature -> signature.names().forEach(name -> signatures.put(name, signature.parameters())));
        return createResult(
                "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE## SPECIFIC_NAME",
                filterByPattern(List.copyOf(signatures.keySet()), name -> name, pattern)
                        .map(name -> Map.of(
                                "FUNCTION_NAME",
                                name,
                                "REMARKS",
                                name + "(" + signatures.get(name) + ")",
                                "FUNCTION_TYPE",
                                tableSignatures.containsKey(name)
                                        ? DatabaseMetaData.functionReturnsTable
                                        : DatabaseMetaData.functionNoTable,
                                "SPECIFIC_NAME",
                                name)));
    }

    QueryResult getProcedures(@Nullable String pattern) {
        return createResult(
                "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME RESERVED1 RESERVED2 RESERVED3 REMARKS PROCEDURE_TYPE## SPECIFIC_NAME",
                filterByPattern(
                                FileProcedures.SIGNATURES.keySet().stream()
                                        .sorted()
                                        .toList(),
                                name -> name,
                                pattern)
                        .map(name -> Map.of(
                                "PROCEDURE_NAME",
                                name,
                                "REMARKS",
                                name + "(" + FileProcedures.SIGNATURES.get(name) + ")",
                                "PROCEDURE_TYPE",
                                DatabaseMetaData.procedureNoResult,
                                "SPECIFIC_NAME",
                                name)));
    }

    QueryResult getPseudoColumns(
            @Nullable String schemaPattern, @Nullable String tablePattern, @Nullable String pattern) {
        return createResult(
                """
        TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE# COLUMN_SIZE# DECIMAL_DIGITS# NUM_PREC_RADIX# COLUMN_USAGE
        REMARKS CHAR_OCTET_LENGTH# IS_NULLABLE
        """,
                listTables(schemaPattern, tablePattern)
                        .filter(table -> !table.isView())
                        .flatMap(table -> filterByPattern(CatalogTable.HIDDEN_COLUMNS, Field::name, pattern)
                                .map(field -> createColumnRow(table, field, 0))));
    }

    QueryResult getColumns(@Nullable String schemaPattern, @Nullable String tablePattern, @Nullable String pattern) {
        return createResult(
                """
                TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE# TYPE_NAME COLUMN_SIZE# BUFFER_LENGTH#
                DECIMAL_DIGITS# NUM_PREC_RADIX# NULLABLE# REMARKS COLUMN_DEF SQL_DATA_TYPE#
                SQL_DATETIME_SUB# CHAR_OCTET_LENGTH# ORDINAL_POSITION# IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA
                SCOPE_TABLE SOURCE_DATA_TYPE## IS_AUTOINCREMENT IS_GENERATEDCOLUMN
                """,
                session
                        .readColumns(allTables -> filterTables(allTables, schemaPattern, tablePattern)
                                .toList())
                        .entrySet()
                        .stream()
                        .flatMap(table -> {
                            List<Field> fields = table.getValue().fields();
                            List<Integer> columnIndexes =
                                    IntStream.range(0, fields.size()).boxed().toList();
                            return filterByPattern(
                                            columnIndexes,
                                            index -> fields.get(index).name(),
                                            pattern)
                                    .map(index -> {
                                        Map<String, Object> row =
                                                createColumnRow(table.getKey(), fields.get(index), index + 1);
                                        row.compute(
                                                "COLUMN_DEF",
                                                (_, _) -> table.getValue()
                                                        .defaults()
                                                        .get(fields.get(index).name()));
                                        return row;
                                    });
                        }));
    }

    private Map<String, Object> createColumnRow(Session.TableSummary table, Field field, int position) {
        JdbcType type = JdbcType.of(field.type(), resultOptions);
        Map<String, Object> row = createBaseRow(type);
        row.putAll(Map.of(
                "TABLE_SCHEM",
                table.schema(),
                "TABLE_NAME",
                table.name(),
                "COLUMN_NAME",
                field.name(),
                "COLUMN_SIZE",
                type.precision(),
                "NULLABLE",
                field.nullable() ? DatabaseMetaData.columnNullable : DatabaseMetaData.columnNoNulls,
                "ORDINAL_POSITION",
                position,
                "IS_NULLABLE",
                field.nullable() ? "YES" : "NO",
                "IS_AUTOINCREMENT",
                "NO",
                "IS_GENERATEDCOLUMN",
                "NO"));
        if (type.hasScale()) {
            row.put("DECIMAL_DIGITS", type.scale());
        } else if (type.code() == Types.VARCHAR || type.code() == Types.VARBINARY) {
            row.put("CHAR_OCTET_LENGTH", type.precision());
        }
        row.put("COLUMN_USAGE", PseudoColumnUsage.NO_USAGE_RESTRICTIONS.name());
        if (field.type().isNested()
                || resultOptions.getReportedKind(field.type()) != field.type().kind()) {
            row.put("REMARKS", field.type().toString());
        }
        return row;
    }

    private static Map<String, Object> createBaseRow(JdbcType type) {
        Map<String, Object> row = new HashMap<>(Map.of("TYPE_NAME", type.name(), "DATA_TYPE", type.code()));
        if (type.isNumber()) {
            row.put("NUM_PREC_RADIX", 10);
        }
        return row;
    }

    QueryResult getTypeInfo() {
        return createResult(
                """
                TYPE_NAME DATA_TYPE# PRECISION# LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS NULLABLE##
                CASE_SENSITIVE? SEARCHABLE## UNSIGNED_ATTRIBUTE? FIXED_PREC_SCALE? AUTO_INCREMENT?
                LOCAL_TYPE_NAME MINIMUM_SCALE## MAXIMUM_SCALE## SQL_DATA_TYPE# SQL_DATETIME_SUB#
                NUM_PREC_RADIX#
                """,
                TYPES.stream()
                        .map(type -> JdbcType.of(type, resultOptions))
                        .distinct()
                        .sorted(Comparator.comparingInt(JdbcType::code))
                        .map(MetadataResults::createTypeInfoRow));
    }

    private static Map<String, Object> createTypeInfoRow(JdbcType type) {
        boolean isVarchar = type.code() == Types.VARCHAR;
        Map<String, Object> row = createBaseRow(type);
        row.putAll(Map.of(
                "PRECISION",
                type.precision(),
                "NULLABLE",
                DatabaseMetaData.typeNullable,
                "CASE_SENSITIVE",
                isVarchar,
                "SEARCHABLE",
                isVarchar ? DatabaseMetaData.typeSearchable : DatabaseMetaData.typePredBasic,
                "UNSIGNED_ATTRIBUTE",
                false,
                "FIXED_PREC_SCALE",
                false,
                "AUTO_INCREMENT",
                false,
                "MINIMUM_SCALE",
                0,
                "MAXIMUM_SCALE",
                type.scale()));
        String literalPrefix = switch (type.code()) {
            case Types.VARCHAR -> type.name().equals("VARCHAR") ? "'" : null;
            case Types.VARBINARY -> "X'";
            case Types.DATE, Types.TIME, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> type.name() + " '";
            default -> null;
        };
        if (literalPrefix != null) {
            row.putAll(Map.of("LITERAL_PREFIX", literalPrefix, "LITERAL_SUFFIX", "'"));
        }
        if (type.code() == Types.DECIMAL) {
            row.put("CREATE_PARAMS", "precision,scale");
        } else if (type.code() == Types.TIMESTAMP) {
            row.put("CREATE_PARAMS", "precision");
        }
        return row;
    }
}
