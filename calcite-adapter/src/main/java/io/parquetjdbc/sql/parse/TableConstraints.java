package io.parquetjdbc.sql.parse;

import io.parquetjdbc.sql.syntax.SqlNodes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;

/**
 * The constraints and column defaults of a table, except NOT NULL, which is part of a column's field.
 *
 * @param defaults the SQL text of each default, by column name
 */
public record TableConstraints(List<UniqueKey> uniqueKeys, List<Check> checks, Map<String, String> defaults) {
    public static final TableConstraints NONE = new TableConstraints(List.of(), List.of(), Map.of());

    /** The footer entry that has the result of {@link #format}. */
    public static final String FOOTER_KEY = "parquet-jdbc.constraints";

    /** A PRIMARY KEY or UNIQUE constraint. {@code name} is empty if the statement gave none. */
    public record UniqueKey(String name, boolean isPrimary, List<String> columnNames) {}

    /** A CHECK constraint. {@code name} is empty if the statement gave none. */
    public record Check(String name, String conditionSql) {
        /** Whether the condition has an identifier that may denote the column {@code columnName}. */
        public boolean mayReference(String columnName) {
            return SqlNodes.streamSubtree(new TokenCursor(conditionSql).parseExpression())
                    .anyMatch(node -> node instanceof SqlIdentifier identifier
                            && identifier.names.stream().anyMatch(columnName::equalsIgnoreCase));
        }
    }

    public boolean isEmpty() {
        return equals(NONE);
    }

    /** Whether a row can violate one of them. */
    public boolean restrictsRows() {
        return !uniqueKeys.isEmpty() || !checks.isEmpty();
    }

    /** Returns these constraints and those of {@code other}, whose defaults take precedence. */
    public TableConstraints concat(TableConstraints other) {
        Map<String, String> allDefaults = new LinkedHashMap<>(defaults);
        allDefaults.putAll(other.defaults);
        return new TableConstraints(
                Stream.concat(uniqueKeys.stream(), other.uniqueKeys.stream()).toList(),
                Stream.concat(checks.stream(), other.checks.stream()).toList(),
                allDefaults);
    }

    /**
     * Returns named constraints in a persistent format, which is empty if there are none: {@code CONSTRAINT "t_pkey"
     * PRIMARY KEY ("id"), CONSTRAINT "t_check" CHECK (n > 0), DEFAULT (1) FOR "n"}.
     */
    public String format() {
        StringJoiner elements = new StringJoiner(", ");
        uniqueKeys.forEach(key -> elements.add("CONSTRAINT " + SqlText.quoteName(key.name())
                + (key.isPrimary() ? " PRIMARY KEY (" : " UNIQUE (") + SqlText.quoteNames(key.columnNames()) + ")"));
        checks.forEach(check -> elements.add(
                "CONSTRAINT " + SqlText.quoteName(check.name()) + " CHECK (" + check.conditionSql() + ")"));
        defaults.forEach((name, sql) -> elements.add("DEFAULT (" + sql + ") FOR " + SqlText.quoteName(name)));
        return elements.toString();
    }

    /** Parses the result of {@link #format}. */
    public static TableConstraints parse(String text) {
        return text.isEmpty()
                ? NONE
                : StatementParser.runParser(
                        () -> new ColumnDefinitionParser(new TokenCursor(text)).parseStoredConstraints());
    }
}
