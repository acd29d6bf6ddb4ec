package io.parquetjdbc.sql.parse;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;

/** Parses a table name that SQL gives as a string. */
public final class QualifiedNames {
    private QualifiedNames() {}

    /** Returns the dot-separated parts of {@code text}. A part in double quotes may contain dots. */
    public static List<String> parseName(String text) {
        if (!text.contains("\"")) {
            return Splitter.on('.').splitToList(text);
        }
        TokenCursor cursor = new TokenCursor(text);
        List<String> parts = new ArrayList<>();
        do {
            parts.add(cursor.parseLabel());
        } while (cursor.skipIfMatches("."));
        cursor.expectEnd();
        return parts;
    }
}
