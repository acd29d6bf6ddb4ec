package io.parquetjdbc.session;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.config.SessionOptions;
import io.parquetjdbc.config.Setting;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.function.TimeZones;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.temporary.TemporaryTables;
import io.parquetjdbc.storage.ConnectionOption;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads and changes the settings of a connection as text, for one statement. */
record SettingAccessor(Session session, QueryContext context) {
    /** The entries of PostgreSQL's search paths that name no directory. */
    private static final Set<String> IMPLICIT_SCHEMAS = Set.of("$user", "pg_catalog", "pg_temp");

    private static final int SECONDS_PER_HOUR = 3600;
    private static final List<String> SIZE_UNITS = List.of("B", "KB", "MB", "GB", "TB");

    /** Returns the setting with {@code name}, or throws. No message contains a value, which may be a secret. */
    static Setting getSetting(String name) {
        Setting setting = Setting.findByName(name);
        if (setting != null) {
            return setting;
        }
        String key = Setting.normalizeName(name);
        for (ConnectionOption option : SessionOptions.listOptions(List.of())) {
            String optionKey = Setting.normalizeName(option.key());
            if (key.equals(optionKey) || key.equals("s3" + optionKey)) {
                throw createOptionError(option.key());
            }
        }
        String suffix = key.equals("statementtimeout")
                ? ". Use Statement.setQueryTimeout"
                : IdentifierMatcher.formatSuggestion(
                                name,
                                Stream.of(Setting.values())
                                        .map(Setting::getName)
                                        .toList())
                        + ". SHOW ALL lists the settings, and SET VARIABLE stores other values";
        throw new ParquetException(ErrorCode.UNKNOWN_OBJECT, "There is no setting named " + name + suffix);
    }

    private static ParquetException createOptionError(String optionKey) {
        return new ParquetException(
                ErrorCode.ACCESS_DENIED,
                optionKey + " is an option of the connection, and only its URL or properties can set it");
    }

    String formatValue(Setting setting) {
        SessionSettings settings = session.state().getSettings();
        ExecutionConfig config = settings.executionConfig();
        return switch (setting) {
            case TIMEZONE ->
                settings.zone().equals(ZoneOffset.UTC) ? "UTC" : settings.zone().getId();
            case SEARCH_PATH -> String.join(", ", session.getSearchPath());
            case SCHEMA -> session.getSchema();
            case THREADS -> Integer.toString(config.threadCount());
            case MEMORY_LIMIT -> formatSize(config.memoryPool().getLimit());
            case WRITABLE -> Boolean.toString(session.transaction().isWritable());
            case SPILL_DIRECTORY -> config.spillDirectory().toString();
            case TRANSACTION_READ_ONLY ->
                session.transaction().isWritable()
                                && !session.transactionControl().isReadOnly()
                        ? "off"
                        : "on";
            default -> settings.ignoredValues().getOrDefault(setting.getName(), setting.getDefaultValue());
        };
    }

    /** Formats {@code bytes} in the largest unit that is exact, so that SET accepts the result. */
    private static String formatSize(long bytes) {
        int unitIndex = Math.min(Long.numberOfTrailingZeros(bytes) / 10, SIZE_UNITS.size() - 1);
        return (bytes >> (10 * unitIndex)) + SIZE_UNITS.get(unitIndex);
    }

    /**
     * Changes {@code setting}.
     *
     * @param values the comma-separated values of SET; empty to restore the initial value
     * @param isLocal whether the previous value is restored when the transaction ends
     */
    void setValue(Setting setting, List<String> values, boolean isLocal) {
        if (setting.getKind() == Setting.Kind.CONSTANT) {
            checkUnchanged(setting, values);
            return;
        }
        SessionState state = session.state();
        SessionSettings previous = state.getSettings();
        SessionSettings source = values.isEmpty() ? state.getInitialSettings() : parseValue(setting, values, previous);
        if (isLocal) {
            state.getTransactionControl()
                    .addListener(_ -> state.updateSettings(current -> copyValue(setting, previous, current)));
        }
        state.updateSettings(current -> copyValue(setting, source, current));
        TemporaryTables tables = state.findTemporaryTables();
        if (tables != null
                && session.executionConfig().memoryPool().getLimit()
                        < previous.executionConfig().memoryPool().getLimit()) {
            // Their rows are reserved in the previous pool, where the new limit would not see them.
            tables.spillTables();
        }
    }

    private void checkUnchanged(Setting setting, List<String> values) {
        String value = formatValue(setting);
        if (values.isEmpty() || normalizeValue(values.getFirst()).equals(normalizeValue(value))) {
            return;
        }
        throw switch (setting) {
            case WRITABLE -> createOptionError("writable");
            case SPILL_DIRECTORY -> createOptionError("spillDirectory");
            case TRANSACTION_READ_ONLY ->
                ParquetException.unsupported("SET cannot change transaction_read_only. Use BEGIN READ ONLY");
            default ->
                ParquetException.unsupported(
                        "The setting " + setting.getName() + " is always " + value + ". " + setting.getDescription());
        };
    }

    /** Maps the spellings of a constant setting's value to one. */
    private static String normalizeValue(String value) {
        String word = CharMatcher.anyOf(" _-").removeFrom(value.toLowerCase(Locale.ROOT));
        return switch (word) {
            case "on", "1" -> "true";
            case "off", "0" -> "false";
            case "unicode" -> "utf8";
            case "iso,mdy", "iso,ymd" -> "iso";
            default -> word;
        };
    }

    /** Returns {@code settings} with {@code values} for {@code setting}. */
    private SessionSettings parseValue(Setting setting, List<String> values, SessionSettings settings) {
        String text = String.join(", ", values);
        ExecutionConfig config = settings.executionConfig();
        return switch (setting) {
            case TIMEZONE -> settings.withZone(parseZone(text));
            case SCHEMA -> withSchemas(settings, List.of(resolveSchema(text)));
            case SEARCH_PATH -> withSchemas(settings, parseSearchPath(text));
            case THREADS -> settings.withExecutionConfig(config.withThreads(SessionOptions.parseThreadCount(text)));
            case MEMORY_LIMIT ->
                settings.withExecutionConfig(
                        config.withMemoryPool(SessionOptions.createMemoryPool(config.engine(), text)));
            default -> settings.withIgnoredValues(Map.of(setting.getName(), text));
        };
    }

    /** Returns {@code target} with the value of {@code setting} from {@code source}. */
    private static SessionSettings copyValue(Setting setting, SessionSettings source, SessionSettings target) {
        ExecutionConfig config = target.executionConfig();
        return switch (setting) {
            case TIMEZONE -> target.withZone(source.zone());
            case SCHEMA, SEARCH_PATH -> withSchemas(target, source.searchPath().schemas());
            case THREADS ->
                target.withExecutionConfig(
                        config.withThreads(source.executionConfig().threadCount()));
            case MEMORY_LIMIT ->
                target.withExecutionConfig(
                        config.withMemoryPool(source.executionConfig().memoryPool()));
            default -> {
                Map<String, String> values = new HashMap<>(target.ignoredValues());
                values.compute(
                        setting.getName(), (name, _) -> source.ignoredValues().get(name));
                yield target.withIgnoredValues(values);
            }
        };
    }

    private static SessionSettings withSchemas(SessionSettings settings, List<String> schemas) {
        return settings.withSearchPath(settings.searchPath().withSqlSchemas(schemas));
    }

    /** As in PostgreSQL, a number is an offset in hours east of UTC. */
    private static ZoneId parseZone(String text) {
        try {
            if (text.matches("[+-]?\\d{1,2}(\\.\\d{1,9})?")) {
                return ZoneOffset.ofTotalSeconds(new BigDecimal(text)
                        .multiply(BigDecimal.valueOf(SECONDS_PER_HOUR))
                        .intValue());
            }
            // An INTERVAL prints as an ISO 8601 duration.
            return text.startsWith("PT")
                    ? ZoneOffset.ofTotalSeconds(
                            Ints.saturatedCast(Duration.parse(text).toSeconds()))
                    : TimeZones.parse(text);
        } catch (DateTimeException e) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "There is no time zone named '" + text + "'. Write a zone such as UTC, Europe/Berlin or +02:00",
                    e);
        }
    }

    /** As in DuckDB, {@code main} follows {@code name} in the search path. */
    void useSchema(String name) {
        List<String> schemas = Stream.of(resolveSchema(name), Catalog.DEFAULT_SCHEMA)
                .distinct()
                .toList();
        session.state().updateSettings(settings -> withSchemas(settings, schemas));
    }

    private String resolveSchema(String name) {
        List<String> existingSchemas = listSchemas();
        String schema = normalizeSchema(name, existingSchemas);
        if (!existingSchemas.contains(schema)) {
            throw new ParquetException(
                    ErrorCode.UNKNOWN_OBJECT,
                    "There is no schema named " + name + IdentifierMatcher.formatSuggestion(name, existingSchemas));
        }
        return schema;
    }

    /** As in PostgreSQL, the schemas of a search path need not exist yet. */
    private List<String> parseSearchPath(String text) {
        List<String> existingSchemas = listSchemas();
        List<String> schemas = Splitter.on(',')
                .trimResults(CharMatcher.anyOf(" \""))
                .omitEmptyStrings()
                .splitToStream(text)
                .filter(name -> !IMPLICIT_SCHEMAS.contains(name))
                .map(name -> normalizeSchema(name, existingSchemas))
                .distinct()
                .toList();
        return schemas.isEmpty() ? List.of(Catalog.DEFAULT_SCHEMA) : schemas;
    }

    /** Returns {@code name} in the existing schema's letter case. PostgreSQL's {@code public} is {@code main} unless it exists. */
    private static String normalizeSchema(String name, List<String> existingSchemas) {
        List<String> matches = IdentifierMatcher.findMatches(existingSchemas, schema -> schema, name);
        if (!matches.isEmpty()) {
            return matches.getFirst();
        }
        return name.equalsIgnoreCase("public") ? Catalog.DEFAULT_SCHEMA : name;
    }

    private List<String> listSchemas() {
        return session.readConsistently(
                context,
                snapshot -> snapshot.catalog().createStatementCatalog(context).listSchemas());
    }
}
