package io.parquetjdbc.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.error.UrlSecrets;
import io.parquetjdbc.storage.ConnectionOption;
import io.parquetjdbc.storage.OptionValues;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A location and its options, as the driver and the reader and writer APIs take them. Options in the URL take precedence. */
public final class ConnectionUrl {
    public static final String PREFIX = "jdbc:parquet:";

    public static final ConnectionOption BASIC_TYPES = ConnectionOption.ofFlag(
            "basicTypes",
            "Presents every type as one that all JDBC clients know: instants as TIMESTAMP; nested values, UUID, INTERVAL, JSON and"
                    + " VARIANT as VARCHAR.");
    public static final ConnectionOption NESTED_AS_JSON = ConnectionOption.ofFlag(
            "nestedAsJson", "Presents lists, structs and maps as JSON text. basicTypes includes it.");
    public static final ConnectionOption INSTANTS_AS_TIMESTAMP = ConnectionOption.ofFlag(
            "instantsAsTimestamp", "Presents TIMESTAMP WITH TIME ZONE as TIMESTAMP. basicTypes includes it.");

    public static final ConnectionOption WARMUP = ConnectionOption.ofEnabledFlag(
            "warmup", "Lets the driver warm up the JIT while no statement runs, once per JVM, for at most 14 seconds.");

    /** The options that only affect JDBC. */
    private static final List<ConnectionOption> DRIVER_OPTIONS =
            List.of(BASIC_TYPES, NESTED_AS_JSON, INSTANTS_AS_TIMESTAMP, WARMUP);

    private final String location;
    private final OptionValues options;

    /**
     * Parses {@code url}, which may omit {@link #PREFIX}.
     *
     * @param properties further options. An unknown key is ignored in {@link Properties}, to which tools add their own.
     */
    public ConnectionUrl(String url, Map<?, ?> properties) {
        String[] locationAndQuery = splitUrl(url);
        location = locationAndQuery[0];
        if (hasMisplacedSecret(locationAndQuery)) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "Invalid JDBC URL: options must follow a single ? and be separated by &");
        }
        Map<String, Object> values = collectProperties(properties);
        for (String pair : splitPairs(locationAndQuery)) {
            if (!pair.isEmpty()) {
                addUrlOption(pair.split("=", 2), values);
            }
        }
        options = new OptionValues(values);
    }

    public String getLocation() {
        return location;
    }

    public OptionValues getOptions() {
        return options;
    }

    private static Map<String, Object> collectProperties(Map<?, ?> properties) {
        Map<String, Object> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        if (properties instanceof Properties withDefaults) {
            for (String key : withDefaults.stringPropertyNames()) {
                values.put(key, withDefaults.getProperty(key));
            }
        }
        for (Map.Entry<?, ?> entry : properties.entrySet()) {
            String key = entry.getKey().toString();
            Object value = entry.getValue();
            // Objects, such as a supplier of credentials, have no declared option.
            if (!(properties instanceof Properties)
                    && (value instanceof String || value instanceof Number || value instanceof Boolean)) {
                key = SessionOptions.getOption(key, DRIVER_OPTIONS).key();
            }
            values.put(key, value);
        }
        return values;
    }

    private static int getPrefixLength(String url) {
        return url.regionMatches(true, 0, PREFIX, 0, PREFIX.length()) ? PREFIX.length() : 0;
    }

    /** Returns the location and, if there are any, the options. An HTTP URL's own query ends at {@code #}, or else at the first option. */
    private static String[] splitUrl(String url) {
        String text = url.substring(getPrefixLength(url));
        if (!text.contains("://") || !UrlSecrets.isHttpUrl(text)) {
            return text.split("\\?", 2);
        } else if (text.contains("#")) {
            return text.split("#", 2);
        }
        int start = text.indexOf('?') + 1;
        while (start > 0
                && SessionOptions.findOption(text.substring(start).split("[=&]", 2)[0], DRIVER_OPTIONS) == null) {
            start = text.indexOf('&', start) + 1;
        }
        return start == 0 ? new String[] {text} : new String[] {text.substring(0, start - 1), text.substring(start)};
    }

    /** Returns {@code locations}, a location or a list of them, without the secrets that URLs may contain. */
    public static String removeUrlSecrets(String locations) {
        return locations.contains("://") ? UrlSecrets.removeFromList(locations) : locations;
    }

    private static String[] splitPairs(String[] locationAndQuery) {
        return locationAndQuery.length == 1 ? new String[0] : locationAndQuery[1].split("&", -1);
    }

    /**
     * Returns whether a secret option follows a wrong separator. It would be parsed as part of the location or of
     * another option, and be displayed.
     */
    private static boolean hasMisplacedSecret(String[] locationAndQuery) {
        String displayedLocation = locationAndQuery[0].split("\\?", 2)[0];
        String url = locationAndQuery.length == 1 ? displayedLocation : displayedLocation + "?" + locationAndQuery[1];
        // The secrets' keys come from the storage providers, which a well-formed local URL must not load.
        boolean hasIrregularAssignment = displayedLocation.contains("=");
        for (String pair : splitPairs(locationAndQuery)) {
            String[] tokens = pair.split("=", -1);
            hasIrregularAssignment |= tokens.length > 2
                    || (tokens.length == 2 && SessionOptions.findOption(tokens[0], DRIVER_OPTIONS) == null);
        }
        return hasIrregularAssignment && url.matches("(?is)(?:[^?]*|[^?]*\\?.*[^&])" + getSecretKeyPattern() + "=.*");
    }

    /** Returns a regular expression that matches the key of any secret option. */
    public static String getSecretKeyPattern() {
        return listOptions().stream()
                .filter(ConnectionOption::isSecret)
                .map(option -> Pattern.quote(option.key()))
                .collect(Collectors.joining("|", "(?:", ")"));
    }

    private static void addUrlOption(String[] pair, Map<String, Object> values) {
        if (SessionOptions.findOption(pair[0], DRIVER_OPTIONS) == null) {
            boolean mayBeSecret = pair.length == 1
                    && listOptions().stream().anyMatch(option -> option.isSecret() && values.containsKey(option.key()));
            if (mayBeSecret || !pair[0].matches("[\\w.-]*")) {
                throw new ParquetException(
                        ErrorCode.INVALID_ARGUMENT, "An option is written name=value, with %26 for an & in its value");
            }
        }
        ConnectionOption option = SessionOptions.getOption(pair[0], DRIVER_OPTIONS);
        try {
            values.put(option.key(), pair.length == 1 ? "true" : URLDecoder.decode(pair[1].replace("+", "%2B"), UTF_8));
        } catch (IllegalArgumentException e) {
            throw option.newInvalidValueError("a string in which each % starts an escape such as %20");
        }
    }

    /** Returns {@code url} without its secret and unknown options. */
    public static String removeSecrets(String url) {
        String[] locationAndQuery = splitUrl(url);
        StringJoiner displayedQuery = new StringJoiner("&", "?", "").setEmptyValue("");
        for (String pair : splitPairs(locationAndQuery)) {
            ConnectionOption option =
                    pair.isEmpty() ? null : SessionOptions.findOption(pair.split("=", 2)[0], DRIVER_OPTIONS);
            if (option != null && !option.isSecret()) {
                displayedQuery.add(removeSecretsFromOption(pair));
            }
        }
        String location = locationAndQuery[0];
        return url.substring(0, getPrefixLength(url))
                + (location.contains("://") ? UrlSecrets.removeFromPath(location) : location)
                + displayedQuery;
    }

    /** A value such as that of {@code allowedLocations} may contain URLs, whose delimiters may be escaped. */
    private static String removeSecretsFromOption(String pair) {
        if (pair.indexOf('%') < 0) {
            return removeUrlSecrets(pair);
        }
        try {
            String decoded = URLDecoder.decode(pair.replace("+", "%2B"), UTF_8);
            String displayed = removeUrlSecrets(decoded);
            return displayed.equals(decoded)
                    ? pair
                    : displayed.replace("%", "%25").replace("&", "%26");
        } catch (IllegalArgumentException e) {
            return pair.split("=", 2)[0] + "=";
        }
    }

    /** Returns all connection options, including those of the storage providers. */
    public static List<ConnectionOption> listOptions() {
        return SessionOptions.listOptions(DRIVER_OPTIONS);
    }
}
