package io.parquetjdbc.expression.function.text;

import java.util.Set;
import java.util.regex.Pattern;

/** Quotes text for use in SQL, as PostgreSQL does. */
final class SqlQuoting {
    private static final Pattern PLAIN_IDENTIFIER = Pattern.compile("[a-z_][a-z0-9_]*");

    /** The keywords that PostgreSQL does not accept as every kind of name. */
    private static final Set<String> KEYWORDS = Set.of("""
            all analyse analyze and any array as asc asymmetric authorization between bigint binary bit boolean both case cast \
            char character check coalesce collate collation column concurrently constraint create cross current_catalog \
            current_date current_role current_schema current_time current_timestamp current_user dec decimal default deferrable \
            desc distinct do else end except exists extract false fetch float for foreign freeze from full grant greatest group \
            grouping having ilike in initially inner inout int integer intersect interval into is isnull join json lateral leading \
            least left like limit localtime localtimestamp national natural nchar none normalize not notnull null nullif numeric \
            offset on only or order out outer overlaps overlay placing position precision primary real references returning \
            right row select session_user setof similar smallint some substring symmetric system_user table tablesample then time \
            timestamp to trailing treat trim true union unique user using values varchar variadic verbose when where window with\
            """.split(" "));

    private SqlQuoting() {}

    static String quoteLiteral(String text) {
        return (text.contains("\\") ? "E'" : "'") + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    static String quoteIdentifier(String name) {
        return PLAIN_IDENTIFIER.matcher(name).matches() && !KEYWORDS.contains(name)
                ? name
                : '"' + name.replace("\"", "\"\"") + '"';
    }
}
