package io.parquetjdbc.driver.config;

import io.parquetjdbc.config.ConnectionUrl;
import io.parquetjdbc.config.SessionOptions;
import io.parquetjdbc.session.Session;
import io.parquetjdbc.storage.ConnectionOption;
import io.parquetjdbc.storage.OptionValues;
import io.parquetjdbc.type.Kind;
import java.nio.file.Path;
import java.sql.DriverPropertyInfo;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;

/** The settings that a JDBC URL and its properties give a connection. */
public final class ConnectionSettings {
    public static final String URL_PREFIX = ConnectionUrl.PREFIX;

    private final String location;
    private final String url;
    private final OptionValues options;

    public ConnectionSettings(String url, Properties properties) {
        ConnectionUrl parsedUrl = new ConnectionUrl(url, properties);
        this.location = parsedUrl.getLocation();
        this.options = parsedUrl.getOptions();
        this.url = ConnectionUrl.removeSecrets(URL_PREFIX + url.substring(URL_PREFIX.length()));
    }

    /** Returns a regular expression that matches the key of any secret option. */
    public static String getSecretKeyPattern() {
        return ConnectionUrl.getSecretKeyPattern();
    }

    /** Describes every option, with its value in {@code properties} unless that is secret. */
    public static DriverPropertyInfo[] describeOptions(Properties properties) {
        return ConnectionUrl.listOptions().stream()
                .map(option -> describeOption(option, properties))
                .toArray(DriverPropertyInfo[]::new);
    }

    private static DriverPropertyInfo describeOption(ConnectionOption option, Properties properties) {
        List<String> choices = option.choices();
        String value = properties.getProperty(option.key(), choices.isEmpty() ? null : choices.getFirst());
        DriverPropertyInfo info = new DriverPropertyInfo(
                option.key(), option.isSecret() || value == null ? null : ConnectionUrl.removeUrlSecrets(value));
        info.description = option.description();
        info.choices = choices.isEmpty() ? null : choices.toArray(String[]::new);
        return info;
    }

    /** Returns the URL without secret options. */
    public String getUrl() {
        return url;
    }

    public boolean allowsWarmup() {
        return options.getFlag(ConnectionUrl.WARMUP);
    }

    /** Opens a session with these settings. Throws if an option is invalid or a location does not exist. */
    public Session openSession() {
        SessionOptions sessionOptions = new SessionOptions(options, Path.of(""));
        return new Session(
                sessionOptions.openCatalog(location),
                sessionOptions.getZone(),
                sessionOptions.createExecutionConfig(),
                sessionOptions.isWritable());
    }

    /** Returns the kinds that the options ask to present as TIMESTAMP or VARCHAR. */
    public Set<Kind> getSimplifiedKinds() {
        Set<Kind> kinds = new HashSet<>();
        boolean usesBasicTypes = options.getFlag(ConnectionUrl.BASIC_TYPES);
        if (options.getFlag(ConnectionUrl.NESTED_AS_JSON) || usesBasicTypes) {
            Collections.addAll(kinds, Kind.ARRAY, Kind.MAP, Kind.STRUCT);
        }
        if (options.getFlag(ConnectionUrl.INSTANTS_AS_TIMESTAMP) || usesBasicTypes) {
            kinds.add(Kind.TIMESTAMP_TZ);
        }
        if (usesBasicTypes) {
            Collections.addAll(kinds, Kind.NULL, Kind.UUID, Kind.INTERVAL, Kind.VARIANT);
        }
        return Set.copyOf(kinds);
    }
}
