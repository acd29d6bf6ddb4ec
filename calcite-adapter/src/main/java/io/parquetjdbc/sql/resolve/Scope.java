package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.cancellation.PlanningCancellation;
import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.sql.parse.SqlErrors;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * The names that a FROM clause defines.
 *
 * @param columns the columns that resolve without a table qualifier, in the order of {@code *}
 */
record Scope(List<RangeVariable> rangeVariables, List<Scope.ScopeColumn> columns) {
    static final Scope EMPTY = new Scope(List.of(), List.of());

    Scope {
        columns = ColumnList.of(columns);
    }

    /**
     * A column in scope.
     *
     * @param referenceFactory creates the expression for a reference to the column at a position
     */
    record ScopeColumn(String label, Function<SqlParserPos, SqlNode> referenceFactory, boolean hidden) {
        ScopeColumn(String label, Function<SqlParserPos, SqlNode> referenceFactory) {
            this(label, referenceFactory, false);
        }
    }

    /** A table with its qualified name, any suffix of which may qualify a column. */
    record RangeVariable(List<String> name, List<ScopeColumn> columns) {
        RangeVariable {
            columns = ColumnList.of(columns);
        }

        boolean matchesQualifier(List<String> qualifier) {
            int prefixLength = name.size() - qualifier.size();
            return prefixLength >= 0
                    && IntStream.range(0, qualifier.size())
                            .allMatch(i -> name.get(prefixLength + i).equalsIgnoreCase(qualifier.get(i)));
        }
    }

    /** A column, and the remaining components of the identifier, which are struct field names. */
    record ResolvedColumn(ScopeColumn column, List<String> fieldNames) {}

    static Scope of(List<String> name, List<ScopeColumn> columns) {
        return new Scope(List.of(new RangeVariable(name, columns)), columns);
    }

    Scope concat(Scope other) {
        return new Scope(
                Stream.concat(rangeVariables.stream(), other.rangeVariables.stream())
                        .toList(),
                Stream.concat(columns.stream(), other.columns.stream()).toList());
    }

    List<ScopeColumn> getVisibleColumns() {
        return columns.stream().filter(column -> !column.hidden()).toList();
    }

    List<ScopeColumn> findColumns(List<String> qualifier) {
        List<RangeVariable> matchingTables = rangeVariables.stream()
                .filter(range -> range.matchesQualifier(qualifier))
                .toList();
        List<RangeVariable> tables = IdentifierMatcher.findMatches(
                matchingTables, range -> range.name().getLast(), qualifier.getLast());
        return tables.size() == 1
                ? tables.getFirst().columns()
                : tables.stream().flatMap(range -> range.columns().stream()).toList();
    }

    /**
     * Resolves {@code names}, preferring the longest prefix that is a table qualifier. Returns null if no column
     * matches, and throws if several do.
     */
    @Nullable
    ResolvedColumn findColumn(List<String> names, SqlParserPos position) {
        PlanningCancellation.checkCancelled();
        for (int columnNameIndex = names.size() - 1; columnNameIndex >= 0; columnNameIndex--) {
            List<ScopeColumn> matches = ColumnList.of(
                            columnNameIndex == 0 ? columns : findColumns(names.subList(0, columnNameIndex)))
                    .findMatches(names.get(columnNameIndex));
            if (matches.size() > 1) {
                throw SqlErrors.withPosition(
                        position,
                        ErrorCode.SYNTAX,
                        "The column " + String.join(".", names.subList(0, columnNameIndex + 1)) + " is ambiguous");
            } else if (!matches.isEmpty()) {
                return new ResolvedColumn(matches.get(0), names.subList(columnNameIndex + 1, names.size()));
            }
        }
        return null;
    }
}
