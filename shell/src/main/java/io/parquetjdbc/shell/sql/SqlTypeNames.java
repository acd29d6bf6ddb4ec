package io.parquetjdbc.shell.sql;

import java.util.regex.Pattern;

/** Classifies the type names that DESCRIBE, SUMMARIZE and the inspection functions return. */
public final class SqlTypeNames {
    private static final Pattern NUMBER_TYPE =
            Pattern.compile("TINYINT|SMALLINT|INTEGER|BIGINT|REAL|DOUBLE|DECIMAL\\([\\d, ]*\\)");
    private static final Pattern TEMPORAL_TYPE = Pattern.compile("DATE|TIME(STAMP)?(\\(\\d\\))?( WITH .*ZONE)?");

    private SqlTypeNames() {}

    public static boolean isNumberType(String typeName) {
        return NUMBER_TYPE.matcher(typeName).matches();
    }

    public static boolean isTemporalType(String typeName) {
        return TEMPORAL_TYPE.matcher(typeName).matches();
    }
}
