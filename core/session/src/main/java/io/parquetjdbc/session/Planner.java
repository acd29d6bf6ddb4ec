package io.parquetjdbc.session;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import io.parquetjdbc.cancellation.PlanningCancellation;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.catalog.TableVersion;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.MetadataCache;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.runtime.TraceEventType;
import io.parquetjdbc.session.temporary.TemporaryTables;
import io.parquetjdbc.sql.parse.ParsedStatement;
import io.parquetjdbc.sql.parse.RowChangeQuery;
import io.parquetjdbc.sql.parse.StatementParser;
import io.parquetjdbc.sql.plan.BindContext;
import io.parquetjdbc.sql.plan.LogicalQuery;
import io.parquetjdbc.sql.plan.ProbeContext;
import io.parquetjdbc.sql.resolve.TableDefinition;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Parses, plans and binds one statement. */
final class Planner {
    /** Plans by SQL text, shared by all connections. A plan is reused if its tables have equal definitions. */
    private static final EngineContext.Component<MetadataCache<Object, LogicalQuery>> PLAN_CACHE =
            MetadataCache.createComponent(64, Planner::estimateBytes);

    /** The peak that the syntax tree, the relational tree and the plan of a VALUES list need together. */
    private static final long BYTES_PER_TOKEN = 160;

    private static final int MAX_UNRESERVED_TOKEN_COUNT = 10_000;

    private final Session session;
    private final QueryContext context;
    private final StatementTables tables;
    private final StatementScope scope;
    private @Nullable ParsedStatement parsedStatement;
    private Runnable treeReleaseAction = () -> {};
    private Set<String> comparedLiterals = Set.of();

    /** The parameters of the execution that is being bound, or null if the statement is only described. */
    private @Nullable List<? extends @Nullable Object> executionParameters;

    Planner(Session session, QueryContext context) {
        this.session = session;
        this.context = context;
        this.tables = new StatementTables(session, context);
        this.scope = new StatementScope(session, context);
    }

    /**
     * Returns a planner for the same statement, which is not parsed again, over the storage view of
     * {@code otherSession}.
     */
    Planner withSession(Session otherSession) {
        Planner planner = new Planner(otherSession, context);
        planner.parsedStatement = parsedStatement;
        return planner;
    }

    StatementTables getTables() {
        return tables;
    }

    private static long estimateBytes(Object key, LogicalQuery query) {
        long columnCount = query.definitions().values().stream()
                .mapToLong(table -> table instanceof TableDefinition.Files filesDefinition
                        ? filesDefinition.columns().size()
                        : 100)
                .sum();
        return 50_000 + 100L * key.toString().length() + 500 * columnCount;
    }

    ParsedStatement parse(String sql) {
        if (parsedStatement == null) {
            ClassPreloader.await();
            parsedStatement = PlanningCancellation.runPhase(
                    context.cancellation(), () -> StatementParser.parse(sql, this::reserveTrees));
        }
        return parsedStatement;
    }

    /** Reserves the trees of a long statement from the engine's pool. Like plans in the cache, they do not count against {@code memoryLimit}. */
    private void reserveTrees(int tokenCount) {
        if (tokenCount > MAX_UNRESERVED_TOKEN_COUNT) {
            QueryContext treeContext = context.createDetached();
            treeReleaseAction = context.onClose(treeContext::close);
            treeContext.reserve("plan a statement of " + tokenCount + " tokens").resize(BYTES_PER_TOKEN * tokenCount);
        }
    }

    /** Releases the memory of the statement's trees, which an open result does not retain. */
    void releaseTrees() {
        treeReleaseAction.run();
    }

    boolean isQuery(String sql) {
        LogicalQuery cachedQuery = context.getEngine().get(PLAN_CACHE).get(scope.createCacheKey(sql));
        return cachedQuery != null
                ? cachedQuery.mode() != ParsedStatement.Mode.WRITE
                : parse(sql) instanceof ParsedStatement.Select;
    }

    /** Returns the cached plan for {@code key}, or null if there is none or a table definition has changed. */
    private @Nullable LogicalQuery findCachedPlan(Object key) {
        LogicalQuery query = context.getEngine().get(PLAN_CACHE).get(key);
        if (query == null) {
            return null;
        }
        comparedLiterals = query.comparedLiterals();
        tables.prefetchTables(query.definitions().keySet());
        try {
            return query.definitions().entrySet().stream()
                            .allMatch(table ->
                                    tables.getTableDefinition(table.getKey()).equals(table.getValue()))
                    ? query
                    : null;
        } catch (ParquetException e) {
            // If a table no longer exists, replanning reports that with the position in the SQL text.
            if (e.code() != ErrorCode.UNKNOWN_TABLE) {
                throw e;
            }
            return null;
        }
    }

    LogicalQuery planQuery(String sql) {
        return planQuery(sql, () -> (ParsedStatement.Select) parse(sql));
    }

    private LogicalQuery planQuery(String sql, Supplier<ParsedStatement.Select> select) {
        return getOrCreatePlan(scope.createCacheKey(sql), select);
    }

    private LogicalQuery getOrCreatePlan(Object key, Supplier<ParsedStatement.Select> select) {
        LogicalQuery query = findCachedPlan(key);
        if (query == null) {
            query = createPlan(select.get());
            if (query.isCacheable() && !scope.hasReadValue()) {
                context.getEngine().get(PLAN_CACHE).put(key, query);
            }
        }
        return query;
    }

    private LogicalQuery createPlan(ParsedStatement.Select select) {
        comparedLiterals = select.comparedLiterals();
        tables.prefetchTables(select.collectTableNames());
        return LogicalQuery.of(
                select, context.getEngine(), scope, createProbeContext(select), tables::getTableDefinition);
    }

    private ProbeContext createProbeContext(ParsedStatement.Select select) {
        return new PlannerProbeContext(this, context, session.zone(), executionParameters, select.parameterCount());
    }

    BindContext createBindContext(
            ExpressionBinder binder,
            List<Expression> parameters,
            boolean isDescribing,
            BiConsumer<Integer, DataType> parameterTypeListener) {
        return new BindContext(
                context,
                binder,
                parameters,
                isDescribing,
                parameterTypeListener,
                tables::getTableProvider,
                tables::getRowSource);
    }

    /**
     * Plans the query of {@code view}. Throws if it references the view's name, directly or through another view, since
     * the view would shadow the table of that name.
     */
    LogicalQuery planQuery(ParsedStatement.CreateView view) {
        return LogicalQuery.of(view.select(), context.getEngine(), scope, createProbeContext(view.select()), name -> {
            if (name instanceof TableName table
                    && table.getAlias().equalsIgnoreCase(view.name().getAlias())
                    && view.name()
                            .getSchema()
                            .equalsIgnoreCase(
                                    view.name().isInDefaultSchema() ? table.getSchema() : findSchema(table))) {
                throw new ParquetException(
                        ErrorCode.SYNTAX,
                        "The view " + view.name()
                                + " would refer to itself. To read files of that name, write their path in single quotes");
            }
            return tables.getTableDefinition(name);
        });
    }

    /** Returns {@code view} bound to the tables that its names denote now, whatever the search path becomes. */
    ParsedStatement.CreateView bindTableNames(ParsedStatement.CreateView view) {
        Map<TableName, TableName> qualifiedNames = new HashMap<>();
        planQuery(view).definitions().forEach((reference, definition) -> {
            if (reference instanceof TableName name
                    && !name.isPath()
                    && name.parts().size() == 1
                    && !(definition instanceof TableDefinition.View(var other)
                            && other.name().isInDefaultSchema())) {
                TableName latest = name.withVersion(TableVersion.LATEST);
                qualifiedNames.put(latest, latest.withSchema(findSchema(name)));
            }
        });
        return view.withQualifiedNames(qualifiedNames);
    }

    /** Returns the schema of the temporary table, view or table that {@code name} denotes. */
    private String findSchema(TableName name) {
        if (tables.findTemporaryTable(name) != null) {
            return TemporaryTables.SCHEMA;
        }
        ParsedStatement.CreateView view = session.findView(name);
        return (view != null ? view.name() : session.searchName(name, tables.getStatementCatalog())).getSchema();
    }

    /** A statement bound for one execution: its mode, its plan, and the columns of its query. */
    record BoundStatement(ParsedStatement.Mode mode, QueryPlan plan, List<ResultField> columns) {}

    /**
     * Binds {@code sql} for one execution. A sampled file listing is extended with the files that the plan needs, which
     * may change the table's columns.
     */
    BoundStatement bind(String sql, List<? extends @Nullable Object> parameters, long maxRows) {
        return bind(() -> planQuery(sql), sql, parameters, maxRows, List.of());
    }

    /** Binds the query of a write statement for one execution. */
    BoundStatement bind(ParsedStatement.Select select, String sql, List<? extends @Nullable Object> parameters) {
        return bindInsertSource(select, sql, parameters, List.of());
    }

    /** Binds the query of an INSERT into columns of {@code targetTypes} for one execution. */
    BoundStatement bindInsertSource(
            ParsedStatement.Select select,
            String sql,
            List<? extends @Nullable Object> parameters,
            List<DataType> targetTypes) {
        return bind(() -> planQuery(sql, () -> select), sql, parameters, 0, targetTypes);
    }

    /**
     * Binds a query that was generated for the statement {@code sql}. It has no SQL text, so its plan is not cached.
     */
    BoundStatement bindGenerated(ParsedStatement.Select select, String sql, long maxRows) {
        return bind(() -> createPlan(select), sql, List.of(), maxRows, List.of());
    }

    /** Like {@link #bindGenerated(ParsedStatement.Select, String, long)}, and casts the columns to {@code targetTypes} unless it is empty. */
    BoundStatement bindGenerated(
            ParsedStatement.Select select,
            String sql,
            List<? extends @Nullable Object> parameters,
            List<DataType> targetTypes) {
        return bind(() -> createPlan(select), sql, parameters, 0, targetTypes);
    }

    /** Binds the query of the UPDATE, DELETE or MERGE {@code sql}. Its plan is cached, unless another statement has generated it. */
    BoundStatement bindRowChanges(RowChangeQuery query, String sql, List<? extends @Nullable Object> parameters) {
        Object key = List.of(scope.createCacheKey(sql), query.getTarget());
        return bind(
                () -> query.getStatement().equals(parsedStatement)
                        ? getOrCreatePlan(key, query::createQuery)
                        : createPlan(query.createQuery()),
                sql,
                parameters,
                0,
                query.getResultTypes());
    }

    Session.StatementSignature describeGenerated(ParsedStatement.Select select, List<DataType> targetTypes) {
        ParsedStatement.Select query =
                new ParsedStatement.Select(ParsedStatement.Mode.RUN, select.query(), select.parameterCount());
        return describe(() -> createPlan(query), targetTypes);
    }

    /** Returns the types of the parameters in the query of an INSERT into columns of {@code targetTypes}. */
    List<DataType> describeInsertParameters(ParsedStatement.Select select, String sql, List<DataType> targetTypes) {
        return describe(() -> planQuery(sql, () -> select), targetTypes).parameters();
    }

    static void checkParameterCount(List<?> parameters, int expectedCount) {
        if (parameters.size() != expectedCount) {
            throw new ParquetException(
                    ErrorCode.SYNTAX, "The statement has parameters (?), so it needs a PreparedStatement");
        }
    }

    private BoundStatement bind(
            Supplier<LogicalQuery> querySupplier,
            String sql,
            List<? extends @Nullable Object> parameters,
            long maxRows,
            List<DataType> targetTypes) {
        Supplier<Set<String>> parameterStrings =
                Suppliers.memoize(() -> parameters.stream().map(String::valueOf).collect(Collectors.toSet()));
        // The number 1 selects the partition month=01 too.
        tables.setPartitionValueFilter(value -> comparedLiterals.contains(value)
                || comparedLiterals.contains(CharMatcher.is('0').trimLeadingFrom(value))
                || parameterStrings.get().contains(value));
        ExpressionBinder binder = new ExpressionBinder(session.zone(), Instant.now(), context);
        executionParameters = parameters;
        BoundStatement statement;
        try (TraceEventType.Span _ = TraceEventType.PLANNING.startSpan(sql)) {
            do {
                statement = tables.retryWithFullListing(() -> {
                    LogicalQuery query = tables.resolveQuery(querySupplier);
                    checkParameterCount(parameters, query.parameterCount());
                    QueryPlan plan = binder.bindStatement(
                            parameters,
                            values -> query.bind(
                                    createBindContext(binder, values, /* isDescribing= */ false, (_, _) -> {}),
                                    targetTypes));
                    return new BoundStatement(
                            query.mode(),
                            maxRows > 0 && query.mode() == ParsedStatement.Mode.RUN ? plan.withRowLimit(maxRows) : plan,
                            tables.resolveFields(query, plan));
                });
            } while (statement.mode() != ParsedStatement.Mode.DESCRIBE && tables.extendListings(statement.plan()));
        }
        return statement;
    }

    /** Returns the parameter types and result columns, by binding NULL for each parameter. */
    Session.StatementSignature describe(Supplier<LogicalQuery> querySupplier) {
        return describe(querySupplier, List.of());
    }

    private Session.StatementSignature describe(Supplier<LogicalQuery> querySupplier, List<DataType> targetTypes) {
        return tables.retryWithFullListing(() -> {
            LogicalQuery query = querySupplier.get();
            List<DataType> parameterTypes =
                    new ArrayList<>(Collections.nCopies(query.parameterCount(), DataType.VARCHAR));
            List<Expression> placeholders = new ArrayList<>();
            IdentityHashMap<Expression, Integer> parameterIndexes = new IdentityHashMap<>();
            for (int i = 0; i < query.parameterCount(); i++) {
                placeholders.add(new Expression.Literal(null, DataType.NULL));
                parameterIndexes.put(placeholders.getLast(), i);
            }
            // A function casts each argument to the type that it needs.
            ExpressionBinder binder = new ExpressionBinder(session.zone(), Instant.now(), null, (operand, type) -> {
                Integer index = parameterIndexes.get(operand);
                if (index != null && type.kind() != Kind.NULL) {
                    parameterTypes.set(index, type);
                }
            });
            QueryPlan plan = query.bind(
                    createBindContext(binder, placeholders, /* isDescribing= */ true, parameterTypes::set),
                    targetTypes);
            return new Session.StatementSignature(
                    parameterTypes,
                    ExplainResultBuilder.getResultColumns(query.mode(), tables.resolveFields(query, plan)));
        });
    }
}
