package io.parquetjdbc.config;

import io.parquetjdbc.runtime.ProductInfo;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The settings of SET, RESET and SHOW. */
public enum Setting {
    TIMEZONE(Kind.VARIABLE, "", "The time zone of SQL, getters and setters."),
    SEARCH_PATH(Kind.VARIABLE, "", "The schemas in which a query looks for an unqualified table name."),
    SCHEMA(Kind.VARIABLE, "", "The first schema of the search path."),
    THREADS(Kind.VARIABLE, "", "The number of workers for one query."),
    MEMORY_LIMIT(Kind.VARIABLE, "", "The heap for this connection's queries and temporary tables."),

    WRITABLE(Kind.CONSTANT, "", "Whether statements may write files. Only the URL sets it."),
    SPILL_DIRECTORY(Kind.CONSTANT, "", "The directory for rows that exceed the memory limit. Only the URL sets it."),
    TRANSACTION_READ_ONLY(Kind.CONSTANT, "", "Whether the current transaction may not write files."),
    TRANSACTION_ISOLATION(Kind.CONSTANT, "read committed", "The isolation level of transactions."),
    SERVER_VERSION(Kind.CONSTANT, ProductInfo.VERSION, "The driver's version."),
    CLIENT_ENCODING(Kind.CONSTANT, "UTF8", "Text is always Unicode."),
    STANDARD_CONFORMING_STRINGS(Kind.CONSTANT, "on", "A backslash is an escape only in E'...'."),
    DATESTYLE(Kind.CONSTANT, "ISO", "Dates print as in ISO 8601."),
    INTEGER_DIVISION(Kind.CONSTANT, "true", "The / of two integers truncates."),
    DEFAULT_NULL_ORDER(Kind.CONSTANT, "NULLS_LAST", "NULLs sort last unless ORDER BY specifies otherwise."),

    APPLICATION_NAME(Kind.IGNORED, "", "Has no effect."),
    CLIENT_MIN_MESSAGES(Kind.IGNORED, "notice", "Has no effect."),
    EXTRA_FLOAT_DIGITS(Kind.IGNORED, "1", "Has no effect: doubles print in their shortest exact form."),
    ENABLE_PROGRESS_BAR(Kind.IGNORED, "false", "Has no effect."),
    PRESERVE_INSERTION_ORDER(Kind.IGNORED, "true", "Has no effect: scans always keep their order.");

    /** What SET does with a setting. */
    public enum Kind {
        VARIABLE,
        /** SET accepts only the current value. */
        CONSTANT,
        /** The value is stored for SHOW, so that scripts for PostgreSQL and DuckDB run. */
        IGNORED
    }

    private final Kind kind;
    private final String defaultValue;
    private final String description;

    Setting(Kind kind, String defaultValue, String description) {
        this.kind = kind;
        this.defaultValue = defaultValue;
        this.description = description;
    }

    /** Returns the setting with {@code name}, ignoring case and underscores, or null. */
    public static @Nullable Setting findByName(String name) {
        String key = normalizeName(name);
        for (Setting setting : values()) {
            if (normalizeName(setting.name()).equals(key)) {
                return setting;
            }
        }
        return switch (key) {
            case "workerthreads" -> THREADS;
            case "maxmemory" -> MEMORY_LIMIT;
            case "tempdirectory" -> SPILL_DIRECTORY;
            default -> null;
        };
    }

    /** Returns {@code name} in lower case without underscores, so that URL options and SQL names compare equal. */
    public static String normalizeName(String name) {
        return name.replace("_", "").toLowerCase(Locale.ROOT);
    }

    public String getName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Kind getKind() {
        return kind;
    }

    /** Returns the initial value, or an empty string if it depends on the connection. */
    public String getDefaultValue() {
        return defaultValue;
    }

    public String getDescription() {
        return description;
    }
}
