package io.parquetjdbc.session;

import io.parquetjdbc.cancellation.PlanningCancellation;
import io.parquetjdbc.catalog.CatalogTable;
import io.parquetjdbc.catalog.IncrementalFileListing;
import io.parquetjdbc.catalog.InformationSchema;
import io.parquetjdbc.catalog.StatementCatalog;
import io.parquetjdbc.catalog.TableFunctionCall;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.catalog.TableReference;
import io.parquetjdbc.catalog.WriteTargetResolver;
import io.parquetjdbc.catalog.inspect.TableHistory;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.scan.ParquetFileTable;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.temporary.TemporaryTable;
import io.parquetjdbc.session.temporary.TemporaryTables;
import io.parquetjdbc.sql.parse.ParsedStatement;
import io.parquetjdbc.sql.plan.LogicalQuery;
import io.parquetjdbc.sql.resolve.PlaceholderTable;
import io.parquetjdbc.sql.resolve.TableDefinition;
import io.parquetjdbc.sql.resolve.TableSource;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.table.TableProvider;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The tables of one statement. Each is resolved at its first reference, and its sampled listing is extended on demand. */
final class StatementTables {
    private final Session session;
    private final QueryContext context;
    private final StatementCatalog statementCatalog;
    private final Map<TableName, CatalogTable> tables = new HashMap<>();
    private final Map<TableName, TemporaryTable> temporaryTables = new HashMap<>();
    private final Map<TableReference, RowSource> sources = new HashMap<>();

    /**
     * Whether the execution is likely to read the partition with a value. False for all values until the statement is
     * bound.
     */
    private Predicate<String> isReferencedPartitionValue = _ -> false;
    /** Set while a query is resolved for execution; see {@link #resolveQuery}. */
    private boolean defersLocalFooters;

    StatementTables(Session session, QueryContext context) {
        this.session = session;
        this.context = context;
        this.statementCatalog = session.catalog().createStatementCatalog(context);
    }

    void setPartitionValueFilter(Predicate<String> filter) {
        isReferencedPartitionValue = filter;
    }

    /** Returns the qualified names of the stored tables that have been resolved. */
    Set<TableName> getTableNames() {
        return tables.keySet();
    }

    StatementCatalog getStatementCatalog() {
        return statementCatalog;
    }

    WriteTargetResolver getWriteTargets() {
        return statementCatalog.createWriteTargetResolver();
    }

    void prefetchTables(Collection<? extends TableReference> references) {
        Set<TableName> names = new LinkedHashSet<>();
        for (TableReference reference : references) {
            if (reference instanceof TableName name
                    && !name.isPath()
                    && InformationSchema.findByName(name) == null
                    && findTemporaryTable(name) == null
                    && session.findView(name) == null) {
                names.add(session.searchName(name, statementCatalog));
            }
        }
        names.removeAll(tables.keySet());
        statementCatalog.prefetchTables(List.copyOf(names), isReferencedPartitionValue);
    }

    /** Returns the version of the temporary table {@code name} that this statement reads, or null. */
    @Nullable
    TemporaryTable findTemporaryTable(TableName name) {
        TemporaryTables allTables = session.state().findTemporaryTables();
        return allTables == null || !TemporaryTables.acceptsName(name)
                ? null
                : temporaryTables.computeIfAbsent(
                        new TableName(
                                List.of(TemporaryTables.SCHEMA, name.getAlias().toLowerCase(Locale.ROOT)), false),
                        _ -> allTables.acquireTable(name, context));
    }

    TableProvider getTableProvider(TableName name) {
        TableProvider temporaryTable = findTemporaryTable(name);
        return temporaryTable != null ? temporaryTable : getTable(name).table();
    }

    List<ResultField> resolveFields(LogicalQuery query, QueryPlan plan) {
        Map<TableName, TableProvider> providers = new HashMap<>(temporaryTables);
        tables.forEach((name, table) -> providers.put(name, table.table()));
        return ResultFieldResolver.resolveFields(query.labels(), plan, providers);
    }

    private CatalogTable getTable(TableName name) {
        return tables.computeIfAbsent(
                session.searchName(name, statementCatalog),
                key -> statementCatalog.getTable(key, isReferencedPartitionValue, defersLocalFooters));
    }

    RowSource getRowSource(TableReference reference) {
        return sources.computeIfAbsent(
                reference,
                key -> key instanceof TableFunctionCall call && call.function().equals(TableHistory.FUNCTION_NAME)
                        ? openHistory(call)
                        : TableFunctions.openSource(key, session, statementCatalog, context));
    }

    /** Throws unless {@code name} denotes stored files, whose format may have versions. */
    private void requireStoredTable(TableName name) {
        if (findTemporaryTable(name) != null) {
            throw name.createNoVersionsError("a temporary table");
        } else if (InformationSchema.findByName(name) != null || session.findView(name) != null) {
            throw name.createNoVersionsError("a view");
        } else if (TableFunctions.findImpliedCall(name, session, statementCatalog) != null) {
            throw name.createNoVersionsError("a text file");
        }
    }

    private RowSource openHistory(TableFunctionCall call) {
        String text = TableFunctions.getStringArguments(call, 1).getFirst();
        TableName name = text.contains("/") || text.startsWith(".")
                ? new TableName(List.of(text), true)
                : TableName.parseQualifiedName(text);
        requireStoredTable(name);
        return TableHistory.createSource(statementCatalog.openHistory(session.searchName(name, statementCatalog)));
    }

    TableDefinition getTableDefinition(TableReference reference) {
        if (reference instanceof TableName name && name.hasVersion()) {
            requireStoredTable(name);
        }
        if (!(reference instanceof TableName name) || InformationSchema.findByName(name) != null) {
            return new TableDefinition.External(getRowSource(reference).columns());
        }
        TemporaryTable temporaryTable = findTemporaryTable(name);
        if (temporaryTable != null) {
            return new TableDefinition.Files(
                    temporaryTable.columns(),
                    temporaryTable.getDefinition().columns().size());
        }
        ParsedStatement.CreateView view = session.findView(name);
        if (view == null && TableFunctions.findImpliedCall(name, session, statementCatalog) != null) {
            return new TableDefinition.External(getRowSource(name).columns());
        }
        return view != null
                ? new TableDefinition.View(view)
                : new TableDefinition.Files(
                        getTable(name).table().columns(), getTable(name).visibleColumnCount());
    }

    /** Makes the statement's references to the table {@code name} resolve to {@code table}. */
    void putTable(TableName name, CatalogTable table) {
        tables.put(session.qualifyName(name), table);
    }

    void putRowSource(TableReference reference, RowSource source) {
        sources.put(reference, source);
    }

    /** Returns the table {@code name} with a complete file listing, and therefore with the columns of all its files. */
    CatalogTable getFullyListedTable(TableName name) {
        getTable(name);
        extendListings(table -> List.of(IncrementalFileListing.ScanConstraint.ALL));
        return getTable(name);
    }

    /**
     * Resolves a query for execution. Any footer of a local table may add a column or widen a type, so the footers of pruned
     * partitions stay unread only if the query references nothing that is stored in the files.
     */
    LogicalQuery resolveQuery(Supplier<LogicalQuery> querySupplier) {
        LogicalQuery query;
        defersLocalFooters = true;
        try {
            query = querySupplier.get();
        } catch (ParquetException e) {
            defersLocalFooters = false;
            if (e.code().isStop() || !readDeferredFooters()) {
                throw e;
            }
            return querySupplier.get();
        } finally {
            defersLocalFooters = false;
        }
        return !referencesOnlyPathColumns(query) && readDeferredFooters() ? querySupplier.get() : query;
    }

    /** Whether {@code query} runs on one table with deferred footers, and references only its partition and hidden columns. */
    private boolean referencesOnlyPathColumns(LogicalQuery query) {
        if (query.mode() == ParsedStatement.Mode.DESCRIBE || query.tables().size() != 1) {
            return false;
        }
        PlaceholderTable reference = query.tables().values().iterator().next();
        IncrementalFileListing listing =
                reference.getSource() instanceof TableSource.Files(TableName name) && findTemporaryTable(name) == null
                        ? getTable(name).partialListing()
                        : null;
        return listing != null
                && listing.hasDeferredFooters()
                && reference.getColumnIndexes().stream().allMatch(listing::isPathColumn);
    }

    /** Completes the local tables that have deferred footers. Returns whether there was one. */
    boolean readDeferredFooters() {
        boolean hasDeferredFooters = false;
        for (Map.Entry<TableName, CatalogTable> entry : tables.entrySet()) {
            IncrementalFileListing listing = entry.getValue().partialListing();
            if (listing != null && listing.hasDeferredFooters()) {
                listing.addRequiredFiles(
                        entry.getValue().table().columns(), List.of(IncrementalFileListing.ScanConstraint.ALL));
                entry.setValue(listing.buildTable());
                hasDeferredFooters = true;
            }
        }
        return hasDeferredFooters;
    }

    boolean extendListings(QueryPlan plan) {
        return extendListings(table -> ScanConstraintCollector.collectConstraints(plan, table));
    }

    /**
     * Extends each sampled listing with the files that match its scan constraints. Returns whether any was extended.
     */
    private boolean extendListings(
            Function<ParquetFileTable, List<IncrementalFileListing.ScanConstraint>> constraintsByTable) {
        boolean isExtended = false;
        for (Map.Entry<TableName, CatalogTable> entry : tables.entrySet()) {
            ParquetFileTable table = entry.getValue().table();
            IncrementalFileListing listing = entry.getValue().partialListing();
            if (listing != null && listing.addRequiredFiles(table.columns(), constraintsByTable.apply(table))) {
                entry.setValue(listing.buildTable());
                isExtended = true;
            }
        }
        return isExtended;
    }

    /**
     * Runs {@code action}, and retries with complete listings after a column or type error: a column that is absent or
     * all NULL in the sampled files may have values in the others.
     */
    <T> T retryWithFullListing(Supplier<T> action) {
        try {
            return PlanningCancellation.runPhase(context.cancellation(), action);
        } catch (ParquetException e) {
            if (EnumSet.of(ErrorCode.UNKNOWN_COLUMN, ErrorCode.TYPE_MISMATCH, ErrorCode.INVALID_CAST)
                            .contains(e.code())
                    && extendListings(table -> List.of(IncrementalFileListing.ScanConstraint.ALL))) {
                return PlanningCancellation.runPhase(context.cancellation(), action);
            }
            throw e;
        }
    }
}
