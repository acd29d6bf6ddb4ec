package io.parquetjdbc.shell.terminal;

import java.util.List;
import java.util.Locale;

/** The keywords that the prompt completes and highlights. Those that are common column names, such as DAY, are left out. */
final class SqlKeywords {
    static final List<String> ALL = List.of("""
            SELECT DISTINCT FROM WHERE GROUP HAVING QUALIFY WINDOW ORDER BY ASC DESC NULLS LIMIT OFFSET ALL AS ON AND OR NOT IN IS
            JOIN INNER LEFT RIGHT FULL OUTER CROSS ASOF LATERAL USING UNION INTERSECT EXCEPT WITH RECURSIVE BETWEEN LIKE ILIKE EXISTS
            CASE WHEN THEN ELSE END NULL TRUE FALSE OVER PARTITION FILTER INTERVAL EXCLUDE UNNEST CAST COUNT PIVOT UNPIVOT VALUES
            EXPLAIN ANALYZE DESCRIBE SUMMARIZE SHOW TABLES CREATE REPLACE TEMP TEMPORARY ALTER DROP TABLE VIEW MACRO
            INSERT INTO UPDATE SET DELETE MERGE RETURNING COPY TO BEGIN COMMIT ROLLBACK""".split("\\s+"));

    private SqlKeywords() {}

    static boolean isKeyword(String word) {
        return ALL.contains(word.toUpperCase(Locale.ROOT));
    }
}
