package io.parquetjdbc.session;

import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.catalog.StatementCatalog;
import io.parquetjdbc.catalog.StoredSchema;
import io.parquetjdbc.catalog.StoredTable;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.catalog.WriteTargetResolver;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.option.StatementOptions;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.lineage.ColumnLineage;
import io.parquetjdbc.session.write.StatementOutput;
import io.parquetjdbc.session.write.StoredConstraints;
import io.parquetjdbc.session.write.TableEncryption;
import io.parquetjdbc.session.write.TableWriter;
import io.parquetjdbc.sql.parse.TableConstraints;
import io.parquetjdbc.sql.parse.WriteStatement;
import io.parquetjdbc.sql.parse.WriteStatement.CreateMode;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.type.Field;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Creates, renames and drops stored tables and schemas. Each method returns the number of rows written. */
record TableDefinitionExecutor(
        Session session, Planner planner, String sql, StatementOutput output, QueryContext context) {
    private static final String PARQUET_EXTENSION = ".parquet";

    private WriteTargetResolver getWriteTargets() {
        return planner.getTables().getWriteTargets();
    }

    private StatementCatalog getCatalog() {
        return planner.getTables().getStatementCatalog();
    }

    long createTable(WriteStatement.CreateTable create) {
        if (!shouldCreateTable(create.name(), create.mode())) {
            return 0;
        }
        TableConstraints constraints = new ConstraintValidator(planner, create.name(), create.columns(), sql, context)
                .validate(create.constraints());
        List<Expression.Column> columns = create.columns().stream()
                .map(column -> Expression.Column.createUnique(column.type()))
                .toList();
        return writeTable(
                create.name(),
                create.columns(),
                constraints,
                create.options(),
                new QueryPlan(new PlanNode.Values(columns, List.of())));
    }

    long createTable(WriteStatement.CreateTableAs create, List<? extends @Nullable Object> parameters) {
        if (!shouldCreateTable(create.name(), create.mode())) {
            return 0;
        }
        Planner.BoundStatement query = planner.bind(create.query(), sql, parameters);
        List<Field> columns = Session.renameLeadingColumns(getNullableColumns(query), create.columnNames());
        return writeTable(create.name(), columns, TableConstraints.NONE, create.options(), query.plan());
    }

    /** As in standard SQL, a table that is created from a query has no NOT NULL constraints. */
    static List<Field> getNullableColumns(Planner.BoundStatement query) {
        return ResultField.getFields(query.columns()).stream()
                .map(field -> new Field(field.name(), field.type(), true))
                .toList();
    }

    private boolean shouldCreateTable(TableName name, CreateMode mode) {
        if (mode == CreateMode.OR_REPLACE) {
            ChangedTable.requireNoView(name, "CREATE OR REPLACE TABLE", session);
            return true;
        }
        boolean isNew = isUnusedName(name);
        if (!isNew && mode == CreateMode.FAIL_IF_EXISTS) {
            throw new ParquetException(
                    ErrorCode.DUPLICATE_NAME,
                    "There is a table named " + name
                            + " already. INSERT adds to it, and CREATE OR REPLACE TABLE replaces it");
        }
        return isNew;
    }

    private boolean isUnusedName(TableName name) {
        return session.findView(name) == null && !getCatalog().exists(session.qualifyName(name));
    }

    private long writeTable(
            TableName name,
            List<Field> columns,
            TableConstraints constraints,
            Map<String, Object> options,
            QueryPlan rows) {
        TableName qualifiedName = session.qualifyName(name);
        StoredTable oldTable =
                getCatalog().exists(qualifiedName) ? getWriteTargets().getStoredTable(qualifiedName) : null;
        TableWriter writer = TableWriter.createForNewTable(
                name.toString(),
                columns,
                ColumnLineage.traceMetadata(rows, columns, context),
                StoredConstraints.toKeyValues(constraints),
                new StatementOptions(options));
        if (oldTable != null && context.getKeyring() != null && !options.containsKey(TableEncryption.OPTION)) {
            TableEncryption.requireUnencryptedFiles(oldTable, context);
        }
        Function<List<String>, NewFile> fileFactory;
        if (oldTable == null) {
            fileFactory = output.createTable(getWriteTargets().getTableTarget(qualifiedName), PARQUET_EXTENSION);
        } else if (oldTable.hasOwnDirectory()) {
            fileFactory = output.replaceTable(oldTable.getDirectory(), PARQUET_EXTENSION);
        } else if (oldTable.getEntries().size() == 1) {
            // Other programs know the table by the name of its file.
            output.prepareChange(oldTable);
            fileFactory = _ -> output.replaceFile(
                    oldTable, oldTable.getEntries().iterator().next());
        } else {
            output.dropTable(oldTable);
            fileFactory = output.createTable(oldTable.getDirectory().resolveChild(name.getAlias()), PARQUET_EXTENSION);
        }
        return writer.write(rows, fileFactory, context);
    }

    long dropTable(WriteStatement.DropTable drop) {
        ChangedTable.requireNoView(drop.name(), "DROP TABLE", session);
        TableName name = session.qualifyName(drop.name());
        if (!drop.ifExists() || getCatalog().exists(name)) {
            output.dropTable(getWriteTargets().getStoredTable(name));
        }
        return 0;
    }

    /** Copies the table's files, since only the commit of new files is atomic on every store. */
    long renameTable(TableName name, String newName) {
        ChangedTable.requireNoView(name, "ALTER TABLE", session);
        TableName oldName = session.qualifyName(name);
        StoredTable table = getWriteTargets().getStoredTable(oldName);
        if (oldName.isPath() || table.isLocation()) {
            throw ParquetException.unsupported(
                    "RENAME TO needs the name of a table within the location, and " + name + " is not one");
        }
        TableName target = new TableName(List.of(oldName.getSchema(), newName), false);
        if (!isUnusedName(target)) {
            throw new ParquetException(ErrorCode.DUPLICATE_NAME, "There is a table named " + newName + " already");
        }
        output.moveTable(table, getWriteTargets().getTableTarget(target));
        return 0;
    }

    long createSchema(WriteStatement.CreateSchema create) {
        TableName name = create.name();
        if (isDefaultSchema(name) || getCatalog().exists(name)) {
            if (create.ifNotExists()
                    && (isDefaultSchema(name)
                            || getWriteTargets().getSchema(name).holdsOnlyTables())) {
                return isDefaultSchema(name)
                        ? 0
                        : declareSchema(getWriteTargets().getSchema(name));
            }
            throw new ParquetException(
                    ErrorCode.DUPLICATE_NAME, "There is a schema or a table named " + name + " already");
        }
        return declareSchema(getWriteTargets().getSchema(name));
    }

    private long declareSchema(StoredSchema schema) {
        if (!schema.exists()) {
            output.openFile(schema.getMarker(), "", /* overwrite= */ false)
                    .get()
                    .seal();
        }
        return 0;
    }

    private static boolean isDefaultSchema(TableName name) {
        return !name.isPath() && name.parts().size() == 1 && name.getAlias().equalsIgnoreCase(Catalog.DEFAULT_SCHEMA);
    }

    /** Drops the stored contents. {@link WriteRunner} drops the views once the statement has succeeded. */
    long dropSchema(WriteStatement.DropSchema drop) {
        if (isDefaultSchema(drop.name())) {
            throw ParquetException.unsupported(
                    "The schema " + drop.name() + " is the location itself, and cannot be dropped");
        } else if (!getCatalog().exists(drop.name())) {
            if (drop.ifExists()) {
                return 0;
            }
            throw new ParquetException(ErrorCode.UNKNOWN_TABLE, "There is no schema named " + drop.name());
        }
        StoredSchema schema = getWriteTargets().getSchema(drop.name());
        if (!schema.holdsOnlyTables()) {
            throw ParquetException.unsupported(drop.name() + " is a table, and not a schema. Use DROP TABLE");
        }
        StoredSchema.Contents contents = schema.listContents();
        List<TableName> views = session.views().listViewsWithin(drop.name());
        if (!drop.isCascade() && !views.isEmpty()) {
            throw new ParquetException(
                    ErrorCode.DEPENDENT_OBJECTS,
                    "The schema " + drop.name() + " has the view " + views.getFirst()
                            + ". DROP SCHEMA ... CASCADE also drops it");
        } else if (!drop.isCascade()
                && (!contents.tables().isEmpty() || contents.schemas().size() > 1)) {
            throw new ParquetException(
                    ErrorCode.DEPENDENT_OBJECTS,
                    "The schema " + drop.name() + " is not empty. DROP SCHEMA ... CASCADE also drops its "
                            + contents.tables().size() + " tables");
        }
        contents.tables().forEach(table -> output.dropTable(getWriteTargets().getStoredTable(table.toTableName())));
        contents.schemas()
                .reversed()
                .forEach(name -> output.dropSchema(getWriteTargets().getSchema(new TableName(List.of(name), false))));
        return 0;
    }
}
