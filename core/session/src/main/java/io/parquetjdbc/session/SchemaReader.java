package io.parquetjdbc.session;

import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.catalog.CatalogTable;
import io.parquetjdbc.catalog.StatementCatalog;
import io.parquetjdbc.catalog.TableFunctionCall;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.scan.LazyFileList;
import io.parquetjdbc.reader.scan.TableFile;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.Session.TableSummary;
import io.parquetjdbc.session.temporary.TemporaryTable;
import io.parquetjdbc.session.temporary.TemporaryTables;
import io.parquetjdbc.session.write.StoredConstraints;
import io.parquetjdbc.sql.parse.ParsedStatement;
import io.parquetjdbc.type.Field;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Lists the tables and views of a session, and their columns, for one statement. */
record SchemaReader(Session session, StatementCatalog statementCatalog, QueryContext context) {
    SchemaReader(Session session, QueryContext context) {
        this(session, session.catalog().createStatementCatalog(context), context);
    }

    List<String> listSchemas() {
        return Stream.of(
                        Stream.of(Catalog.DEFAULT_SCHEMA),
                        statementCatalog.listSchemas().stream(),
                        listTemporaryTables().map(TableSummary::schema))
                .flatMap(names -> names)
                .distinct()
                .toList();
    }

    List<TableSummary> listTables() {
        Stream<TableSummary> tables = statementCatalog.listTablesAndTextFiles().stream()
                .filter(table -> session.findView(table.toTableName()) == null)
                .map(table -> new TableSummary(table.schema(), table.name(), false, false));
        return Stream.concat(
                        Stream.concat(tables, listTemporaryTables()),
                        session.views().getViews().stream()
                                .map(view -> new TableSummary(
                                        view.name().getSchema(), view.name().getAlias(), true, false)))
                .sorted(Comparator.comparing(TableSummary::schema).thenComparing(TableSummary::name))
                .toList();
    }

    private Stream<TableSummary> listTemporaryTables() {
        TemporaryTables tables = session.state().findTemporaryTables();
        return tables == null
                ? Stream.empty()
                : tables.listNames().stream().map(name -> new TableSummary(TemporaryTables.SCHEMA, name, false, true));
    }

    Session.TableColumns readColumns(TableSummary table) {
        TableName name = new TableName(List.of(table.schema(), table.name()), false);
        if (table.isTemporary()) {
            TemporaryTable temporaryTable = session.state().getTemporaryTables().acquireTable(name, context);
            return temporaryTable == null
                    ? new Session.TableColumns(List.of())
                    : new Session.TableColumns(
                            temporaryTable.getDefinition().columns(),
                            temporaryTable.getDefinition().constraints().defaults());
        }
        ParsedStatement.CreateView view = session.findView(name);
        try {
            TableFunctionCall call = view == null ? statementCatalog.findTableFunction(name) : null;
            if (call != null) {
                return new Session.TableColumns(
                        TableFunctions.openTable(call, statementCatalog, session.zone(), context)
                                .columns());
            } else if (view != null) {
                return new Session.TableColumns(readColumns(view, new Planner(session, context)));
            }
            CatalogTable storedTable = statementCatalog.getTable(name);
            return new Session.TableColumns(storedTable.getVisibleColumns(), readDefaults(storedTable));
        } catch (ParquetException e) {
            context.checkCancelled();
            return new Session.TableColumns(List.of());
        }
    }

    /** An invalid footer entry does not hide the table's columns; a write to the table reports it. */
    private Map<String, String> readDefaults(CatalogTable table) {
        try {
            // A lazy list belongs to a table format, which stores no defaults in footers, and would have to read its
            // manifests.
            List<TableFile> files = table.table().files();
            return files instanceof LazyFileList || files.isEmpty()
                    ? Map.of()
                    : StoredConstraints.read(table.table(), context).defaults();
        } catch (ParquetException e) {
            context.checkCancelled();
            return Map.of();
        }
    }

    static List<Field> readColumns(ParsedStatement.CreateView view, Planner planner) {
        List<Field> queryColumns = ResultField.getFields(
                planner.describe(() -> planner.planQuery(view)).columns());
        if (view.select().parameterCount() > 0) {
            throw new ParquetException(ErrorCode.SYNTAX, "A view cannot have parameters (?)");
        }
        return Session.renameLeadingColumns(queryColumns, view.columnNames());
    }
}
