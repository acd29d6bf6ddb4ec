package io.parquetjdbc.session;

import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.catalog.InformationSchema;
import io.parquetjdbc.catalog.StatementCatalog;
import io.parquetjdbc.config.Setting;
import io.parquetjdbc.engine.stream.GeneratedSource;
import io.parquetjdbc.engine.stream.ObjectRowGenerator;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.ValueFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table of {@code information_schema}. */
record InformationSchemaSource(InformationSchema table, Session session, StatementCatalog statementCatalog)
        implements RowSource {
    @Override
    public String name() {
        return InformationSchema.NAME + "." + table.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public List<Field> columns() {
        return table.getColumns();
    }

    @Override
    public BatchSource openScan(List<Integer> columnIndexes, QueryContext context) {
        List<List<@Nullable Object>> rows = readRows(context);
        return new GeneratedSource(1, splitIndex -> new ObjectRowGenerator(columns(), columnIndexes, rows.iterator()));
    }

    private List<List<@Nullable Object>> readRows(QueryContext context) {
        SchemaReader schemaReader = new SchemaReader(session, statementCatalog, context);
        Stream<List<@Nullable Object>> rows = switch (table) {
            case SETTINGS ->
                Stream.of(Setting.values())
                        .map(setting -> List.of(
                                setting.getName(),
                                new SettingAccessor(session, context).formatValue(setting),
                                setting.getDescription()));
            case VARIABLES ->
                session.state().getVariables().listVariables().stream().map(this::createVariableRow);
            case ROUTINES ->
                Stream.ofNullable(session.state().getMacros())
                        .flatMap(macros -> macros.listMacros().stream())
                        .map(macro -> createRow(
                                Catalog.DEFAULT_SCHEMA,
                                macro.name(),
                                macro.isTable() ? "TABLE MACRO" : "MACRO",
                                macro.definitionText()));
            case SCHEMATA -> schemaReader.listSchemas().stream().map(InformationSchemaSource::createRow);
            case TABLES ->
                schemaReader.listTables().stream()
                        .map(summary -> createRow(summary.schema(), summary.name(), getTableType(summary)));
            case VIEWS ->
                session.views().getViews().stream()
                        .map(view ->
                                createRow(view.name().getSchema(), view.name().getAlias(), view.queryText()));
            case SEQUENCES -> Stream.empty();
            case COLUMNS ->
                schemaReader.listTables().stream()
                        .flatMap(summary -> createColumnRows(summary, schemaReader.readColumns(summary)));
        };
        return rows.toList();
    }

    private static Stream<List<@Nullable Object>> createColumnRows(
            Session.TableSummary table, Session.TableColumns columns) {
        List<Field> fields = columns.fields();
        return IntStream.range(0, fields.size()).mapToObj(i -> {
            DataType type = fields.get(i).type();
            return createRow(
                    table.schema(),
                    table.name(),
                    fields.get(i).name(),
                    i + 1L,
                    columns.defaults().get(fields.get(i).name()),
                    fields.get(i).nullable() ? "YES" : "NO",
                    type.toString(),
                    type.isExactNumber() ? Long.valueOf(type.precision()) : null,
                    type.isExactNumber() ? Long.valueOf(type.scale()) : null);
        });
    }

    private List<@Nullable Object> createVariableRow(VariableRegistry.Variable variable) {
        DataType type = variable.value().type();
        Object value = variable.value().value();
        return Arrays.asList(
                variable.name(),
                value == null ? null : ValueFormatter.format(type, value, session.zone()),
                type.toString());
    }

    private static String getTableType(Session.TableSummary table) {
        if (table.isTemporary()) {
            return Session.TableSummary.TEMPORARY_TYPE;
        }
        return table.isView() ? "VIEW" : "BASE TABLE";
    }

    /** Prepends the catalog column. */
    private static List<@Nullable Object> createRow(@Nullable Object... values) {
        List<@Nullable Object> row = new ArrayList<>(Arrays.asList(values));
        row.addFirst(Catalog.DATABASE_NAME);
        return row;
    }
}
