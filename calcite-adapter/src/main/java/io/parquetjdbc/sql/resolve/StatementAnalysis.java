package io.parquetjdbc.sql.resolve;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.catalog.TableReference;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.sql.parse.ParsedStatement;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.syntax.SqlNodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The state of resolving one statement and, once that is complete, its result. */
public final class StatementAnalysis {
    private static final int MAX_DEPTH = 400;
    private static final int MAX_TABLES = 10_000;

    private final Function<TableReference, TableDefinition> definitionResolver;
    private final SessionScope sessionScope;
    private final List<SqlNode> roots = new ArrayList<>();
    private final List<List<SqlNode>> valueLists = new ArrayList<>();
    private final Map<String, PlaceholderTable> tables = new LinkedHashMap<>();
    private final Map<TableReference, TableDefinition> definitions = new HashMap<>();
    private final Map<TableSource, Integer> referenceCounts = new HashMap<>();
    private final Map<String, ResolverContext.CommonTable> views = new HashMap<>();
    private final Map<String, String> labelsByColumn = new HashMap<>();
    private final OpaqueOperatorTable operators = new OpaqueOperatorTable(labelsByColumn);
    private final Map<String, SqlNode> tableNodes = new HashMap<>();
    private final Map<Integer, SqlNode> correlatedValues = new HashMap<>();
    private final Function<StatementAnalysis, QueryProbe> probeFactory;
    private @Nullable QueryProbe probe;
    private boolean isCacheable = true;
    private List<String> labels = List.of();

    /** The innermost macro whose body is being resolved, if any. */
    private @Nullable MacroFrame macroFrame;

    /** The bound table names of the view that is being resolved. */
    private Map<TableName, TableName> qualifiedNames = Map.of();

    private int nextId;
    private int depth;

    private StatementAnalysis(
            SessionScope sessionScope,
            Function<TableReference, TableDefinition> definitionResolver,
            Function<StatementAnalysis, QueryProbe> probeFactory) {
        this.probeFactory = probeFactory;
        this.sessionScope = sessionScope;
        this.definitionResolver = definitionResolver;
    }

    public static StatementAnalysis of(
            ParsedStatement.Select statement,
            SessionScope sessionScope,
            Function<TableReference, TableDefinition> definitionResolver,
            Function<StatementAnalysis, QueryProbe> probeFactory) {
        StatementAnalysis analysis = new StatementAnalysis(sessionScope, definitionResolver, probeFactory);
        QueryBlock result = analysis.resolveStatement(statement);
        analysis.addRoot(result.query());
        analysis.labels = result.labels();
        return analysis;
    }

    /**
     * Resolves a view as a common table of the entire statement, so that it is computed once for any number of
     * references.
     */
    ResolverContext.CommonTable resolveView(ParsedStatement.CreateView view) {
        ResolverContext.CommonTable commonTable = views.get(view.name().toString());
        if (commonTable == null) {
            QueryBlock block = resolveDefinition(
                            null,
                            view.qualifiedNames(),
                            context -> QueryResolver.resolve(view.select().query(), context))
                    .withLabels(view.columnNames());
            commonTable = new ResolverContext.CommonTable(
                    view.name().getAlias(), new TableSource.CommonTable(addRoot(block.query())), block.labels());
            views.put(view.name().toString(), commonTable);
        }
        return commonTable;
    }

    /** Runs {@code resolver} on the body of a view or macro, in which no name of the enclosing query is visible. */
    <T> T resolveDefinition(
            @Nullable MacroFrame frame, Map<TableName, TableName> boundNames, Function<ResolverContext, T> resolver) {
        MacroFrame enclosingFrame = macroFrame;
        Map<TableName, TableName> enclosingNames = qualifiedNames;
        macroFrame = frame;
        qualifiedNames = boundNames;
        try {
            return resolver.apply(new ResolverContext(this, List.of(), null));
        } finally {
            macroFrame = enclosingFrame;
            qualifiedNames = enclosingNames;
        }
    }

    @Nullable
    MacroFrame getMacroFrame() {
        return macroFrame;
    }

    /** Returns the table that {@code name} denoted when the enclosing view was created, or else {@code name}. */
    TableName qualifyName(TableName name) {
        return qualifiedNames.getOrDefault(name, name);
    }

    private QueryBlock resolveStatement(ParsedStatement.Select statement) {
        return QueryResolver.resolve(statement.query(), new ResolverContext(this, List.of(), null));
    }

    /** Returns the queries of the statement. The last produces its result. */
    public List<SqlNode> getRoots() {
        return roots;
    }

    /** Returns the cells of each VALUES clause. They reference no column, so Calcite need not validate them. */
    public List<List<SqlNode>> getValueLists() {
        return valueLists;
    }

    public List<String> getLabels() {
        return labels;
    }

    /** Returns the tables that the roots reference, by generated name. */
    public Map<String, PlaceholderTable> getTables() {
        return tables;
    }

    /** Returns the catalog's definition of each table reference. */
    public Map<TableReference, TableDefinition> getDefinitions() {
        return definitions;
    }

    /** Returns the number of references to each source. */
    public Map<TableSource, Integer> getReferenceCounts() {
        return referenceCounts;
    }

    /** Returns the name in the statement of a {@code column} of the roots, which has a generated name there. */
    public String getLabel(SqlIdentifier column) {
        String generatedName = String.join(".", column.names);
        return labelsByColumn.getOrDefault(generatedName, generatedName);
    }

    /** Returns {@code column} with the alias {@code label}, which {@link #getLabel} then returns for it. */
    Scope.ScopeColumn renameColumn(Scope.ScopeColumn column, String label) {
        Function<SqlParserPos, SqlNode> referenceFactory = position -> {
            SqlNode reference = column.referenceFactory().apply(position);
            if (reference instanceof SqlIdentifier name) {
                labelsByColumn.put(String.join(".", name.names), label);
            }
            return reference;
        };
        return new Scope.ScopeColumn(label, referenceFactory, column.hidden());
    }

    /**
     * Returns a string that encodes all of {@code queries} that is passed to Calcite. Statements that differ only in
     * names, constants and functions have the same shape.
     */
    public String computeShape(List<SqlNode> queries) {
        StringBuilder shape = new StringBuilder();
        tables.forEach((alias, table) -> shape.append(alias).append(table.getColumnIndexes()));
        queries.forEach(query -> appendShape(query, shape));
        return shape.toString();
    }

    private static void appendShape(@Nullable SqlNode node, StringBuilder shape) {
        if (node instanceof SqlCall || node instanceof SqlNodeList) {
            shape.append(node instanceof SqlCall call ? OpaqueOperatorTable.formatShape(call.getOperator()) : "")
                    .append('(');
            (node instanceof SqlCall call ? call.getOperandList() : (SqlNodeList) node)
                    .forEach(child -> appendShape(child, shape));
            shape.append(')');
        } else if (node instanceof SqlDynamicParam parameter) {
            shape.append('?').append(parameter.getIndex());
        } else if (node instanceof SqlLiteral literal) {
            shape.append('\'').append(literal.getValue());
        } else {
            shape.append(node instanceof SqlIdentifier name ? name.names : node);
        }
        shape.append(',');
    }

    public OpaqueOperatorTable getOperators() {
        return operators;
    }

    SessionScope getSessionScope() {
        return sessionScope;
    }

    QueryProbe getProbe() {
        if (probe == null) {
            probe = probeFactory.apply(this);
        }
        return probe;
    }

    /** Whether the result is valid for every execution in which the tables have the same definitions. */
    public boolean isCacheable() {
        return isCacheable;
    }

    public void disableCaching() {
        isCacheable = false;
    }

    /** Records that the statement's columns depend on the type of an expression, which the value of a parameter may change. */
    void recordTypeDependency() {
        isCacheable &= !operators.hasParameters();
    }

    /** Returns a new ID for the references to {@code value} from a subquery. */
    int addCorrelatedValue(SqlNode value) {
        int correlationId = allocateId();
        correlatedValues.put(correlationId, value);
        return correlationId;
    }

    public SqlNode getCorrelatedValue(int correlationId) {
        return requireNonNull(correlatedValues.get(correlationId));
    }

    /** Returns the table in FROM that has the resolved {@code column}. */
    SqlNode getTableNode(SqlIdentifier column) {
        return requireNonNull(tableNodes.get(column.names.getFirst()));
    }

    /** Returns the source of the resolved table {@code node}, or null for a derived table or a join. */
    @Nullable
    TableSource findTableSource(SqlNode node) {
        return node instanceof SqlIdentifier alias
                ? requireNonNull(tables.get(alias.getSimple())).getSource()
                : null;
    }

    int allocateId() {
        return nextId++;
    }

    int addValueList(List<SqlNode> cells) {
        valueLists.add(cells);
        return valueLists.size() - 1;
    }

    int addRoot(SqlNode query) {
        roots.add(query);
        return roots.size() - 1;
    }

    TableDefinition getTableDefinition(TableReference name, SqlParserPos position) {
        return SqlErrors.withPosition(position, () -> definitions.computeIfAbsent(name, definitionResolver));
    }

    /**
     * Runs {@code action}, which may recurse. Throws at a depth above {@code MAX_DEPTH}, to prevent a stack overflow.
     */
    <T> T runWithDepthLimit(SqlNode node, Supplier<T> action) {
        if (++depth > MAX_DEPTH) {
            throw SqlErrors.withPosition(
                    node.getParserPosition(),
                    ErrorCode.LIMIT_EXCEEDED,
                    "The statement is nested more than " + MAX_DEPTH + " deep");
        }
        T result = action.get();
        depth--;
        return result;
    }

    /** Creates a reference to {@code source} with the qualified name {@code name}. */
    ResolvedFrom createTableReference(
            TableSource source, List<String> name, List<String> columnLabels, SqlParserPos position) {
        if (tables.size() == MAX_TABLES) {
            throw SqlErrors.withPosition(
                    position, ErrorCode.LIMIT_EXCEEDED, "The statement names more than " + MAX_TABLES + " tables");
        }
        PlaceholderTable table = new PlaceholderTable(source);
        String alias = "t" + allocateId();
        tables.put(alias, table);
        referenceCounts.merge(source, 1, Integer::sum);
        SqlNode node = new SqlIdentifier(alias, position);
        tableNodes.put(alias, node);
        return new ResolvedFrom(node, createScope(alias, name, columnLabels, table::markColumnUsed));
    }

    /** Creates an unnamed derived table from {@code block}. */
    ResolvedFrom createTableReference(QueryBlock block) {
        String alias = "t" + allocateId();
        SqlNode node = SqlNodes.as(block.query(), List.of(alias));
        tableNodes.put(alias, node);
        return new ResolvedFrom(node, createScope(alias, List.of(), block.labels(), column -> {}));
    }

    private Scope createScope(
            String alias, List<String> name, List<String> columnLabels, IntConsumer columnUseListener) {
        return Scope.of(
                name,
                IntStream.range(0, columnLabels.size())
                        .mapToObj(i -> new Scope.ScopeColumn(columnLabels.get(i), position -> {
                            columnUseListener.accept(i);
                            labelsByColumn.put(alias + "." + QueryBlock.formatColumnName(i), columnLabels.get(i));
                            return new SqlIdentifier(List.of(alias, QueryBlock.formatColumnName(i)), position);
                        }))
                        .toList());
    }
}
