package io.parquetjdbc.session;

import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.catalog.StatementCatalog;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.catalog.commit.ListingEditor;
import io.parquetjdbc.catalog.commit.StorageView;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.write.Transaction;
import io.parquetjdbc.sql.parse.ParsedStatement;
import io.parquetjdbc.sql.parse.ScriptSplitter;
import io.parquetjdbc.sql.parse.StatementParser;
import io.parquetjdbc.sql.resolve.ParameterValueRequiredException;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.time.ZoneId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the statements of one connection. Thread-safe.
 *
 * @param creationPath the search path when the JDBC statement of this session was created; null for the connection's session
 * @param warningListener receives the warnings of statements
 */
public record Session(
        Catalog catalog,
        SessionState state,
        SessionSettings.@Nullable SearchPath creationPath,
        Consumer<String> warningListener) {
    public Session(Catalog catalog, ZoneId zone, ExecutionConfig executionConfig, boolean writable) {
        this(
                catalog,
                new SessionState(
                        new SessionSettings(zone, SessionSettings.SearchPath.DEFAULT, executionConfig, Map.of()),
                        writable),
                null,
                _ -> {});
    }

    /** Returns the session of a new JDBC statement, which shares all state but is not affected by {@link #setSchema}. */
    public Session createStatementSession(Consumer<String> statementWarningListener) {
        return new Session(catalog, state, state.getSettings().searchPath(), statementWarningListener);
    }

    /** Returns this session for one statement: with the listings of {@code view} and the transaction's uncommitted
     * changes.
     */
    Session withView(StorageView view, QueryContext context) {
        return withView(view, transaction().createEditor(context));
    }

    Session withView(StorageView view, ListingEditor editor) {
        return new Session(catalog.withView(view, editor).withZone(zone()), state, creationPath, warningListener);
    }

    public ZoneId zone() {
        return state.getSettings().zone();
    }

    public ExecutionConfig executionConfig() {
        return state.getSettings().executionConfig();
    }

    public ViewRegistry views() {
        return state.getViews();
    }

    public Transaction transaction() {
        return state.getTransaction();
    }

    public TransactionControl transactionControl() {
        return state.getTransactionControl();
    }

    List<String> getSearchPath() {
        SessionSettings.SearchPath path = state.getSettings().searchPath();
        return creationPath == null ? path.schemas() : path.getSchemas(creationPath);
    }

    /** Returns the current schema, which is the first of the search path. */
    public String getSchema() {
        return getSearchPath().getFirst();
    }

    /** Makes {@code schema} the search path of the statement sessions that are created later. */
    public void setSchema(String schema) {
        state.updateSettings(
                settings -> settings.withSearchPath(settings.searchPath().withJdbcSchema(schema)));
    }

    /** Rolls back the transaction, and releases the connection's memory and files. */
    public void close() {
        catalog().releaseRejectedRows();
        state.close();
    }

    /** Runs the read-only {@code action}, and retries it if a concurrent commit made its listings inconsistent. */
    <T> T readConsistently(QueryContext context, Function<Session, T> action) {
        return transaction()
                .runListings(
                        context,
                        () -> StorageView.readConsistently(context, view -> {
                            T result = action.apply(withView(view, context));
                            view.validate(context);
                            view.releaseListings();
                            return result;
                        }));
    }

    /** Returns the type that {@code name} denotes in a cast. */
    public static DataType parseType(String name) {
        ClassPreloader.await();
        return StatementParser.parseType(name);
    }

    /** The parameter types and result columns of a statement. {@code columns} is empty unless it is a query. */
    public record StatementSignature(List<DataType> parameters, List<ResultField> columns) {}

    /** A table or a view, as clients list it. */
    public record TableSummary(String schema, String name, boolean isView, boolean isTemporary) {
        /** The type of a temporary table in {@code information_schema} and in JDBC. */
        public static final String TEMPORARY_TYPE = "LOCAL TEMPORARY";
    }

    /** Qualifies {@code name} with the current schema. A write uses no other, so that it cannot hit a table by fallback. */
    TableName qualifyName(TableName name) {
        List<String> schemas = getSearchPath();
        return name.isPath() || name.parts().size() > 1 || schemas.equals(List.of(Catalog.DEFAULT_SCHEMA))
                ? name
                : name.withSchema(schemas.getFirst());
    }

    /** Qualifies {@code name}, which a query reads, with the first schema of the search path that has such a table. */
    TableName searchName(TableName name, StatementCatalog statementCatalog) {
        List<String> schemas = getSearchPath();
        if (schemas.size() > 1 && !name.isPath() && name.parts().size() == 1) {
            for (String schema : schemas) {
                TableName candidate = name.withSchema(schema);
                if (statementCatalog.exists(candidate) || statementCatalog.findTableFunction(candidate) != null) {
                    return candidate;
                }
            }
        }
        return qualifyName(name);
    }

    ParsedStatement.@Nullable CreateView findView(TableName name) {
        return views().findView(name, getSearchPath());
    }

    /** Returns the names of all schemas, empty ones included. */
    public List<String> listSchemas() {
        try (QueryContext context = createContext()) {
            return readConsistently(context, session -> new SchemaReader(session, context).listSchemas());
        }
    }

    /** Returns all tables and views, sorted by schema and name. */
    public List<TableSummary> listTables() {
        try (QueryContext context = createContext()) {
            return readConsistently(context, session -> new SchemaReader(session, context).listTables());
        }
    }

    private QueryContext createContext() {
        return createContext(new CancellationToken(null));
    }

    /** Creates the context for one call of {@link #execute}, which takes ownership of it. */
    public QueryContext createContext(CancellationToken cancellation) {
        return new QueryContext(executionConfig(), cancellation);
    }

    /** The columns of a table, and the SQL text of their defaults by column name. */
    public record TableColumns(List<Field> fields, Map<String, String> defaults) {
        TableColumns(List<Field> fields) {
            this(fields, Map.of());
        }
    }

    /**
     * Returns the visible columns of the tables that {@code tableSelector} selects from all tables. An unreadable table
     * has no columns, so that it does not fail the listing of the others; a query on it reports the error.
     */
    public Map<TableSummary, TableColumns> readColumns(UnaryOperator<List<TableSummary>> tableSelector) {
        try (QueryContext context = createContext()) {
            return readConsistently(context, session -> {
                SchemaReader schemaReader = new SchemaReader(session, context);
                Map<TableSummary, TableColumns> columns = new LinkedHashMap<>();
                tableSelector
                        .apply(schemaReader.listTables())
                        .forEach(table -> columns.put(table, schemaReader.readColumns(table)));
                return columns;
            });
        }
    }

    static List<Field> renameLeadingColumns(List<Field> queryColumns, List<String> names) {
        if (names.size() > queryColumns.size()) {
            throw new ParquetException(
                    ErrorCode.SYNTAX,
                    "There are more column names than the query has columns: " + names.size() + " names for "
                            + queryColumns.size() + " columns");
        }
        return IntStream.range(0, queryColumns.size())
                .mapToObj(i -> i < names.size()
                        ? new Field(
                                names.get(i),
                                queryColumns.get(i).type(),
                                queryColumns.get(i).nullable())
                        : queryColumns.get(i))
                .toList();
    }

    /** Returns null unless {@code sql} has several statements. Most text is not read twice, since it has no inner semicolon. */
    private @Nullable ScriptRunner findScript(String sql, QueryContext context) {
        int semicolonIndex = sql.indexOf(';');
        if (semicolonIndex < 0 || sql.substring(semicolonIndex + 1).isBlank()) {
            return null;
        }
        try {
            return ScriptRunner.tryCreate(this, sql, context);
        } catch (RuntimeException | Error e) {
            context.close();
            throw e;
        }
    }

    /** Checks a statement without running it. The types of its columns may still change with those of its parameters. */
    public StatementSignature describe(String sql) {
        try (QueryContext context = createContext()) {
            ScriptRunner script = findScript(sql, context);
            return script != null
                    ? script.describe()
                    : readConsistently(context, session -> new StatementRunner(session, sql, context).describe());
        } catch (ParameterValueRequiredException _) {
            return new StatementSignature(
                    Collections.nCopies(ScriptSplitter.countParameters(sql), DataType.VARCHAR), List.of());
        }
    }

    /**
     * Starts a statement or a script, and takes ownership of {@code context}.
     *
     * @param parameters values of the Java types that {@link Kind} specifies
     * @param maxRows the maximum number of rows that will be read, or 0 for no limit
     */
    public StatementResult execute(
            String sql, List<? extends @Nullable Object> parameters, long maxRows, QueryContext context) {
        ScriptRunner script = findScript(sql, context);
        if (script == null) {
            return new StatementRunner(this, sql, context).execute(parameters, maxRows, /* requiresQuery= */ false);
        }
        try (context) {
            return script.execute(parameters, maxRows);
        }
    }

    /** Like {@link #execute}, but rejects a statement that is not a query before running it. A script must end with one. */
    public QueryResult executeQuery(
            String sql, List<? extends @Nullable Object> parameters, long maxRows, QueryContext context) {
        ScriptRunner script = findScript(sql, context);
        if (script == null) {
            return (QueryResult)
                    new StatementRunner(this, sql, context).execute(parameters, maxRows, /* requiresQuery= */ true);
        }
        try (context) {
            return script.executeQuery(parameters, maxRows);
        }
    }

    /** Runs a statement that is not a query once for each set of parameters, atomically, and closes {@code context}. */
    public long[] executeBatch(
            String sql, List<? extends List<? extends @Nullable Object>> batch, QueryContext context) {
        try (context) {
            ScriptRunner script = findScript(sql, context);
            return script != null
                    ? new long[] {script.executeUpdate(batch)}
                    : new StatementRunner(this, sql, context).executeBatch(batch);
        }
    }
}
