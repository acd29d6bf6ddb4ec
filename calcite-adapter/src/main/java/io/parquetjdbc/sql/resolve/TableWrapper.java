package io.parquetjdbc.sql.resolve;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.sql.resolve.Scope.ScopeColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Selects from a resolved FROM clause in a derived table that keeps all of the clause's names. */
final class TableWrapper {
    private final StatementAnalysis analysis;
    private final ResolvedFrom from;

    /** The columns that have a qualified or an unqualified name, hidden ones included. */
    private final List<ScopeColumn> columns;

    TableWrapper(StatementAnalysis analysis, ResolvedFrom from) {
        this.analysis = analysis;
        this.from = from;
        this.columns = Stream.concat(
                        from.scope().columns().stream(),
                        from.scope().rangeVariables().stream().flatMap(range -> range.columns().stream()))
                .distinct()
                .toList();
    }

    int getColumnCount() {
        return columns.size();
    }

    /** Returns a query that selects every column, and then {@code extraValues}. */
    SqlSelect selectColumns(SqlNode... extraValues) {
        SqlParserPos position = from.node().getParserPosition();
        return QueryBlock.createSelect(
                Stream.concat(
                                columns.stream()
                                        .map(column -> column.referenceFactory().apply(position)),
                                Stream.of(extraValues))
                        .toList(),
                from.node(),
                position);
    }

    /** Returns {@code query}, whose leading columns are those of {@link #selectColumns}, as a table of positional columns. */
    ResolvedFrom createTable(SqlSelect query) {
        List<String> labels =
                new ArrayList<>(columns.stream().map(ScopeColumn::label).toList());
        labels.addAll(Collections.nCopies(query.getSelectList().size() - labels.size(), ""));
        return analysis.createTableReference(new QueryBlock(query, labels));
    }

    /** Returns {@code table}, a result of {@link #createTable}, with the names of the original clause. */
    ResolvedFrom restoreNames(ResolvedFrom table) {
        Map<ScopeColumn, ScopeColumn> replacements = new HashMap<>();
        for (ScopeColumn column : columns) {
            ScopeColumn tableColumn = table.scope().columns().get(replacements.size());
            replacements.put(column, new ScopeColumn(column.label(), tableColumn.referenceFactory(), column.hidden()));
        }
        UnaryOperator<List<ScopeColumn>> replaceAll = list -> list.stream()
                .map(column -> requireNonNull(replacements.get(column)))
                .toList();
        return new ResolvedFrom(
                table.node(),
                new Scope(
                        from.scope().rangeVariables().stream()
                                .map(range -> new Scope.RangeVariable(range.name(), replaceAll.apply(range.columns())))
                                .toList(),
                        replaceAll.apply(from.scope().columns())));
    }
}
