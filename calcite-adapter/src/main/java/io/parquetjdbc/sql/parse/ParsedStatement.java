package io.parquetjdbc.sql.parse;

import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.sql.syntax.ComparedLiterals;
import io.parquetjdbc.sql.syntax.NamedTables;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;

/** A parsed SQL statement. */
public sealed interface ParsedStatement
        permits WriteStatement,
                SessionStatement,
                ParsedStatement.Select,
                ParsedStatement.LockingSelect,
                ParsedStatement.CreateView,
                ParsedStatement.DropView {
    enum Mode {
        RUN,
        EXPLAIN,
        EXPLAIN_ANALYZE,
        DESCRIBE,
        /** The query's rows are written to files. */
        WRITE
    }

    /**
     * A query and its execution mode. The syntax tree is never modified.
     *
     * @param comparedLiterals the result of {@link ComparedLiterals#collect} for {@code query}
     */
    record Select(Mode mode, SqlNode query, int parameterCount, Set<String> comparedLiterals)
            implements ParsedStatement {
        public Select(Mode mode, SqlNode query, int parameterCount) {
            this(mode, query, parameterCount, ComparedLiterals.collect(query));
        }

        /** Returns the names of the tables and views that the query probably reads. */
        public List<TableName> collectTableNames() {
            return NamedTables.collect(query).stream()
                    .map(parts -> new TableName(parts, false))
                    .toList();
        }
    }

    /** A query with FOR UPDATE or FOR SHARE. */
    record LockingSelect(Select select) implements ParsedStatement {}

    /**
     * A CREATE VIEW statement.
     *
     * @param columnNames the aliases of the query's leading columns
     * @param qualifiedNames the stored table that each unqualified name denoted when the view was created
     */
    record CreateView(
            TableName name,
            List<String> columnNames,
            Select select,
            String queryText,
            boolean orReplace,
            boolean ifNotExists,
            Map<TableName, TableName> qualifiedNames)
            implements ParsedStatement {
        public CreateView withName(TableName newName) {
            return new CreateView(newName, columnNames, select, queryText, orReplace, ifNotExists, qualifiedNames);
        }

        public CreateView withQualifiedNames(Map<TableName, TableName> names) {
            return new CreateView(name, columnNames, select, queryText, orReplace, ifNotExists, names);
        }
    }

    record DropView(TableName name, boolean ifExists) implements ParsedStatement {}
}
