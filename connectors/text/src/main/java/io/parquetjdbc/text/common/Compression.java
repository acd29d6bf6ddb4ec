package io.parquetjdbc.text.common;

import io.parquetjdbc.expression.option.StatementOptions;
import java.util.Locale;

/** The value of the option {@code compression}. */
public enum Compression {
    BY_NAME,
    GZIP,
    NONE;

    public static Compression parse(StatementOptions options) {
        return switch (options.getString("compression", "auto").toLowerCase(Locale.ROOT)) {
            case "auto", "auto_detect" -> BY_NAME;
            case "gzip" -> GZIP;
            case "none", "uncompressed" -> NONE;
            default -> throw options.createInvalidValueError("compression", "'gzip', 'none' or 'auto'");
        };
    }

    public boolean isGzip(String fileName) {
        return this == GZIP
                || (this == BY_NAME && fileName.toLowerCase(Locale.ROOT).endsWith(".gz"));
    }
}
