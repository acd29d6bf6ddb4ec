package io.parquetjdbc.sql.parse;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.sql.parse.RowChangeStatement.Action;
import io.parquetjdbc.sql.parse.RowChangeStatement.Clause;
import io.parquetjdbc.sql.parse.RowChangeStatement.Match;
import io.parquetjdbc.sql.parse.RowChangeStatement.ValueMapping;
import io.parquetjdbc.sql.syntax.Construct;
import io.parquetjdbc.sql.syntax.SqlNodes;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites UPDATE, DELETE and MERGE as a query with a row for each change. Each clause becomes a branch of UNION ALL, so
 * that its values are cast to the target's types separately, and see only the tables that the clause may refer to.
 *
 * <p>The result has these columns: the file index and the row index, which are NULL for an insertion; the action's code;
 * a value for each of {@link #getValueColumns}; and the old value of each of {@link #getMovingColumns}.
 */
public final class RowChangeQuery {
    public static final int UPDATE_CODE = 0;
    public static final int DELETE_CODE = 1;
    public static final int INSERT_CODE = 2;

    private final RowChangeStatement statement;
    private final Target target;
    private final boolean isReturning;
    private final SqlParserPos position;
    private final List<SqlNode> commonTables;
    private final @Nullable SqlNode source;

    /** For each clause, its values by the index of their column. */
    private final List<Map<Integer, SqlNode>> assignments = new ArrayList<>();

    private final SortedSet<Integer> assignedColumns = new TreeSet<>();

    /**
     * The table that the statement changes.
     *
     * @param columns its visible columns
     * @param partitionColumns the indexes of the columns whose values determine the file of a row
     * @param fileIndexName the name of the hidden BIGINT column with the index of a row's file
     * @param rowIndexName the name of the hidden BIGINT column with the index of a row in its file
     */
    public record Target(
            List<Field> columns,
            Set<Integer> partitionColumns,
            TableConstraints constraints,
            String fileIndexName,
            String rowIndexName) {}

    /**
     * Resolves the assignments of {@code statement}.
     *
     * @param isReturning whether the caller needs all columns of each affected row
     * @param labelReader returns the labels of a query
     */
    public RowChangeQuery(
            RowChangeStatement statement,
            Target target,
            boolean isReturning,
            Function<ParsedStatement.Select, List<String>> labelReader) {
        this.statement = statement;
        this.target = target;
        this.isReturning = isReturning;
        this.position = statement.position();
        this.commonTables = new ArrayList<>(statement.commonTables());
        if (statement.name().parts().size() == 1
                && isCommonTable(statement.name().getAlias())) {
            throw SqlErrors.withPosition(
                    position,
                    ErrorCode.SYNTAX,
                    statement.name() + " is defined by the WITH clause, and " + statement.getKeyword()
                            + " needs a table");
        }
        this.source = prepareSource();
        for (Clause clause : statement.clauses()) {
            assignments.add(
                    clause.mapping() == ValueMapping.EXPLICIT
                            ? mapValues(clause, clause.columns(), clause.values())
                            : mapSourceColumns(clause, labelReader));
            if (clause.action() == Action.UPDATE) {
                assignedColumns.addAll(assignments.getLast().keySet());
            }
        }
    }

    private boolean isCommonTable(String name) {
        return commonTables.stream()
                .anyMatch(item -> ((SqlWithItem) item).name.getSimple().equalsIgnoreCase(name));
    }

    /** Makes a subquery that several branches read a common table, so that all of them get the same rows. */
    private @Nullable SqlNode prepareSource() {
        SqlNode table = statement.source();
        if (table == null || !statement.isMerge()) {
            return table;
        } else if (table.getKind() == SqlKind.JOIN
                && statement.clauses().stream().allMatch(clause -> clause.mapping() == ValueMapping.EXPLICIT)) {
            return table;
        }
        SqlCall aliased = (SqlCall) SourceAliases.ensureAlias(table, statement.alias());
        SqlNode unaliased = aliased.operand(0);
        if (statement.clauses().size() == 1
                || unaliased instanceof SqlIdentifier
                || unaliased.getKind() == SqlKind.COLLECTION_TABLE) {
            return aliased;
        }
        String name = "source of MERGE";
        while (isCommonTable(name)) {
            name += "_";
        }
        SqlIdentifier identifier = new SqlIdentifier(name, position);
        commonTables.add(new SqlWithItem(
                position, identifier, null, selectAll(aliased), SqlLiteral.createBoolean(false, position)));
        return SqlNodes.as(identifier, List.of(SourceAliases.getAlias(aliased)));
    }

    private SqlNode selectAll(SqlNode table) {
        return SqlNodes.createSelect(List.of(SqlIdentifier.star(position)), table, position);
    }

    private Map<Integer, SqlNode> mapValues(Clause clause, List<SqlIdentifier> columns, List<SqlNode> values) {
        int columnCount =
                columns.isEmpty() && !values.isEmpty() ? target.columns().size() : columns.size();
        if (values.size() != columnCount) {
            throw SqlErrors.createSyntaxError(
                    values.getFirst(),
                    clause.action() + " has " + values.size() + " values for " + columnCount + " columns");
        }
        Map<Integer, SqlNode> valuesByColumn = new HashMap<>();
        for (int i = 0; i < columnCount; i++) {
            int columnIndex = columns.isEmpty() ? i : findColumn(columns.get(i));
            SqlNode value = ColumnDefaults.isDefaultKeyword(values.get(i)) ? getDefault(columnIndex) : values.get(i);
            if (valuesByColumn.put(columnIndex, value) != null) {
                throw SqlErrors.createSyntaxError(
                        columns.get(i), "The column " + columns.get(i) + " is assigned twice");
            }
        }
        return valuesByColumn;
    }

    private SqlNode getDefault(int columnIndex) {
        return ColumnDefaults.parseDefault(
                target.constraints(), target.columns().get(columnIndex).name(), position);
    }

    private int findColumn(SqlIdentifier name) {
        List<Field> matches = IdentifierMatcher.findMatches(target.columns(), Field::name, name.getSimple());
        if (matches.isEmpty()) {
            throw SqlErrors.withPosition(
                    name.getParserPosition(),
                    ErrorCode.UNKNOWN_COLUMN,
                    "There is no column named " + name + " in " + statement.name()
                            + IdentifierMatcher.formatSuggestion(name.getSimple(), getColumnNames()));
        }
        return target.columns().indexOf(matches.getFirst());
    }

    private List<String> getColumnNames() {
        return target.columns().stream().map(Field::name).toList();
    }

    private Map<Integer, SqlNode> mapSourceColumns(
            Clause clause, Function<ParsedStatement.Select, List<String>> labelReader) {
        SqlNode aliasedSource = requireNonNull(source);
        List<String> labels = labelReader.apply(createStatement(selectAll(aliasedSource)));
        List<SqlIdentifier> columns =
                labels.stream().map(label -> new SqlIdentifier(label, position)).toList();
        List<SqlNode> values = labels.stream()
                .<SqlNode>map(
                        label -> new SqlIdentifier(List.of(SourceAliases.getAlias(aliasedSource), label), position))
                .toList();
        if (clause.mapping() == ValueMapping.SOURCE && isReordered(labels)) {
            throw SqlErrors.withPosition(
                    position,
                    ErrorCode.SYNTAX,
                    "The source has the columns of " + statement.name() + " in another order. Write " + clause.action()
                            + " BY NAME or " + clause.action() + " BY POSITION");
        }
        return mapValues(clause, clause.mapping() == ValueMapping.SOURCE_BY_NAME ? columns : List.of(), values);
    }

    /** DuckDB matches {@code *} by position and Spark by name, so a statement on which they disagree is ambiguous. */
    private boolean isReordered(List<String> labels) {
        List<String> sourceNames =
                labels.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
        List<String> targetNames = getColumnNames().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
        return !sourceNames.equals(targetNames) && new HashSet<>(sourceNames).containsAll(targetNames);
    }

    /** Returns the columns that an update changes within a file, in ascending order. */
    public List<Integer> getPatchedColumns() {
        return assignedColumns.stream()
                .filter(index -> !target.partitionColumns().contains(index))
                .toList();
    }

    /** Returns the assigned partition columns. A row in which one changes is deleted and inserted. */
    public List<Integer> getMovingColumns() {
        return assignedColumns.stream()
                .filter(target.partitionColumns()::contains)
                .toList();
    }

    /** Whether the statement may add rows to a file, by an INSERT clause or by moving them. */
    public boolean mayInsertRows() {
        return !getMovingColumns().isEmpty()
                || statement.clauses().stream().anyMatch(clause -> clause.action() == Action.INSERT);
    }

    public Target getTarget() {
        return target;
    }

    public RowChangeStatement getStatement() {
        return statement;
    }

    /** Whether a new or updated row may violate a CHECK constraint or a unique key. */
    public boolean mayViolateConstraints() {
        TableConstraints constraints = target.constraints();
        Set<String> assignedNames = assignedColumns.stream()
                .map(index -> target.columns().get(index).name())
                .collect(Collectors.toSet());
        return (constraints.restrictsRows() && mayInsertRows())
                || (!constraints.checks().isEmpty() && !assignedNames.isEmpty())
                || constraints.uniqueKeys().stream()
                        .anyMatch(key -> !Collections.disjoint(key.columnNames(), assignedNames));
    }

    /** Whether the result has all columns of each affected row, for RETURNING or for the constraints. */
    public boolean hasEntireRows() {
        return isReturning || mayViolateConstraints();
    }

    /** Returns the columns for which the result has a value: all, or only the assigned ones. */
    public List<Integer> getValueColumns() {
        return mayInsertRows() || hasEntireRows()
                ? IntStream.range(0, target.columns().size()).boxed().toList()
                : List.copyOf(assignedColumns);
    }

    public List<DataType> getResultTypes() {
        return Stream.concat(
                        Stream.of(DataType.BIGINT, DataType.BIGINT, DataType.BIGINT),
                        Stream.concat(getValueColumns().stream(), getMovingColumns().stream())
                                .map(index -> target.columns().get(index).type()))
                .toList();
    }

    public ParsedStatement.Select createQuery() {
        List<SqlNode> branches = new ArrayList<>();
        for (int i = 0; i < statement.clauses().size(); i++) {
            if (statement.clauses().get(i).action() != Action.DO_NOTHING) {
                branches.add(createBranch(i));
            }
        }
        return createStatement(branches.stream()
                .reduce((left, right) -> SqlStdOperatorTable.UNION_ALL.createCall(position, left, right))
                .orElseGet(() -> createBranch(0)));
    }

    private ParsedStatement.Select createStatement(SqlNode body) {
        SqlNode query =
                commonTables.isEmpty() ? body : new SqlWith(position, SqlNodes.list(commonTables, position), body);
        return new ParsedStatement.Select(ParsedStatement.Mode.WRITE, query, statement.parameterCount());
    }

    private SqlNode createBranch(int clauseIndex) {
        Clause clause = statement.clauses().get(clauseIndex);
        boolean hasTargetRow = clause.match() != Match.NOT_MATCHED_BY_TARGET;
        List<SqlNode> items = new ArrayList<>();
        items.add(hasTargetRow ? referenceTarget(target.fileIndexName()) : SqlLiteral.createNull(position));
        items.add(hasTargetRow ? referenceTarget(target.rowIndexName()) : SqlLiteral.createNull(position));
        int actionCode = switch (clause.action()) {
            case UPDATE -> UPDATE_CODE;
            case INSERT -> INSERT_CODE;
            case DELETE, DO_NOTHING -> DELETE_CODE;
        };
        items.add(SqlNodes.createInteger(actionCode, position));
        boolean needsEntireRow = clause.action() == Action.UPDATE
                ? hasEntireRows() || !getMovingColumns().isEmpty()
                : isReturning;
        for (int columnIndex : getValueColumns()) {
            SqlNode value = assignments.get(clauseIndex).get(columnIndex);
            if (value != null) {
                items.add(value);
            } else if (clause.action() == Action.INSERT) {
                items.add(getDefault(columnIndex));
            } else {
                items.add(referenceOldValue(
                        columnIndex,
                        needsEntireRow || (clause.action() == Action.UPDATE && assignedColumns.contains(columnIndex))));
            }
        }
        getMovingColumns()
                .forEach(columnIndex -> items.add(referenceOldValue(columnIndex, clause.action() == Action.UPDATE)));
        items.replaceAll(
                item -> Construct.LABELLED_ITEM.createCall(position, item, SqlLiteral.createCharString("", position)));
        SqlSelect select = SqlNodes.createSelect(items, createFrom(clause.match()), position);
        select.setWhere(createCondition(clauseIndex));
        return select;
    }

    private SqlNode referenceOldValue(int columnIndex, boolean isNeeded) {
        return isNeeded ? referenceTarget(target.columns().get(columnIndex).name()) : SqlLiteral.createNull(position);
    }

    private SqlNode referenceTarget(String columnName) {
        return new SqlIdentifier(List.of(statement.alias(), columnName), position);
    }

    private SqlNode createFrom(Match match) {
        SqlNode table = WriteParser.createTableNode(statement.name(), position);
        // Without an alias, a column can also be qualified with the schema.
        if (!statement.alias().equals(statement.name().getAlias())) {
            table = SqlNodes.as(table, List.of(statement.alias()));
        }
        if (source == null) {
            return table;
        }
        SqlNode condition = statement.joinCondition();
        return switch (match) {
            case MATCHED ->
                SqlNodes.createJoin(
                        table, condition == null ? JoinType.CROSS : JoinType.INNER, source, condition, position);
            case NOT_MATCHED_BY_TARGET ->
                SqlNodes.createJoin(source, JoinType.LEFT_ANTI_JOIN, table, condition, position);
            case NOT_MATCHED_BY_SOURCE ->
                SqlNodes.createJoin(table, JoinType.LEFT_ANTI_JOIN, source, condition, position);
        };
    }

    /** Returns the condition under which the clause is the first of its kind that applies. */
    private @Nullable SqlNode createCondition(int clauseIndex) {
        Clause clause = statement.clauses().get(clauseIndex);
        List<SqlNode> terms = new ArrayList<>();
        for (Clause earlier : statement.clauses().subList(0, clauseIndex)) {
            if (earlier.match() == clause.match()) {
                terms.add(SqlStdOperatorTable.IS_NOT_TRUE.createCall(position, requireNonNull(earlier.condition())));
            }
        }
        SqlNode condition =
                clause.action() == Action.DO_NOTHING ? SqlLiteral.createBoolean(false, position) : clause.condition();
        if (condition != null) {
            terms.add(condition);
        }
        return terms.stream()
                .reduce((left, right) -> SqlStdOperatorTable.AND.createCall(position, left, right))
                .orElse(null);
    }
}
