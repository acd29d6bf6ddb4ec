package io.parquetjdbc.driver.connection;

import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.session.QueryResult;
import io.parquetjdbc.session.Session;
import io.parquetjdbc.session.Session.TableSummary;
import io.parquetjdbc.session.TableKey;
import java.sql.DatabaseMetaData;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the results that list the keys of a table. The arguments are names rather than patterns, and null matches any name. */
record KeyMetadataResults(
        Session session,
        @Nullable String schemaName,
        @Nullable String tableName) {
    QueryResult getPrimaryKeys() {
        return MetadataResults.createResult(
                "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ## PK_NAME",
                readKeys()
                        .filter(TableKey::isPrimary)
                        .flatMap(key -> createRows(key)
                                .sorted(Comparator.comparing(row -> String.valueOf(row.get("COLUMN_NAME"))))));
    }

    /** Reports each key as a unique index, which is where clients look for UNIQUE constraints. */
    QueryResult getIndexInfo() {
        return MetadataResults.createResult(
                """
                TABLE_CAT TABLE_SCHEM TABLE_NAME NON_UNIQUE? INDEX_QUALIFIER INDEX_NAME TYPE## ORDINAL_POSITION## COLUMN_NAME
                ASC_OR_DESC CARDINALITY### PAGES### FILTER_CONDITION
                """, readKeys().sorted(Comparator.comparing(TableKey::name)).flatMap(KeyMetadataResults::createRows));
    }

    private Stream<TableKey> readKeys() {
        List<TableSummary> schemaTables = filterByName(session.listTables(), TableSummary::schema, schemaName);
        return TableKey.readKeys(session, filterByName(schemaTables, TableSummary::name, tableName)).stream();
    }

    private static List<TableSummary> filterByName(
            List<TableSummary> tables, Function<TableSummary, String> nameFunction, @Nullable String name) {
        return name == null ? tables : IdentifierMatcher.findMatches(tables, nameFunction, name);
    }

    /** Returns a row for each column of {@code key}, with the values of both results. */
    private static Stream<Map<String, Object>> createRows(TableKey key) {
        return IntStream.range(0, key.columnNames().size())
                .mapToObj(index -> Map.ofEntries(
                        Map.entry("TABLE_SCHEM", key.table().schema()),
                        Map.entry("TABLE_NAME", key.table().name()),
                        Map.entry("COLUMN_NAME", key.columnNames().get(index)),
                        Map.entry("KEY_SEQ", index + 1),
                        Map.entry("PK_NAME", key.name()),
                        Map.entry("ORDINAL_POSITION", index + 1),
                        Map.entry("INDEX_NAME", key.name()),
                        Map.entry("NON_UNIQUE", false),
                        Map.entry("TYPE", (int) DatabaseMetaData.tableIndexOther)));
    }
}
