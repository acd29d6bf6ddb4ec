package io.parquetjdbc.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.storage.UrlLocation;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A normalized HTTP or HTTPS URL. All components are percent-encoded, and empty if absent. The user info and the query are secrets.
 *
 * @param origin the scheme, host and port, in lower case and without a default port
 */
public record HttpUrl(String origin, String userInfo, String path, String query) {
    private static final Pattern URL = Pattern.compile(
            "(?is)(https?)://(?:([^/?#]*)@)?([a-z\\d.-]+|\\[[\\da-f:.]+])(?::(\\d{1,5}))?(/[^?#]*)?(?:\\?([^#]*))?(?:#.*)?");
    private static final Pattern ILLEGAL_CHARACTERS = Pattern.compile("[^\\w.~!$&'()*+,;=:@/?%-]+|%(?!\\p{XDigit}{2})");
    /** Some servers also split at a backslash, and ignore parameters after a semicolon. */
    private static final Pattern PARENT_SEGMENT = Pattern.compile("[/\\\\]\\.\\.([/\\\\;]|$)");

    private static final int MAX_PORT = 65535;

    /** Parses {@code text}. The error for an invalid URL omits it, since its secrets cannot be located. */
    public static HttpUrl parse(String text) {
        HttpUrl url = tryParse(text);
        if (url == null) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "A URL needs a valid host and port, and percent-encoding for any / ? or # in its user name and password");
        }
        return url;
    }

    /** Returns null if {@code text} is not an HTTP or HTTPS URL. Characters that a URL cannot contain are escaped. */
    static @Nullable HttpUrl tryParse(String text) {
        Matcher url = URL.matcher(text);
        if (!url.matches()) {
            return null;
        }
        String scheme = url.group(1).toLowerCase(Locale.ROOT);
        int defaultPort = scheme.equals("https") ? 443 : 80;
        int port = url.group(4) == null ? defaultPort : Integer.parseInt(url.group(4));
        String origin =
                scheme + "://" + url.group(3).toLowerCase(Locale.ROOT) + (port == defaultPort ? "" : ":" + port);
        try {
            return port > MAX_PORT || new URI(origin).getHost() == null
                    ? null
                    : new HttpUrl(
                            origin,
                            escapeIllegal(url.group(2)),
                            escapeIllegal(url.group(5)),
                            escapeIllegal(url.group(6)));
        } catch (URISyntaxException e) {
            return null;
        }
    }

    private static String escapeIllegal(@Nullable String component) {
        return ILLEGAL_CHARACTERS
                .matcher(Objects.requireNonNullElse(component, ""))
                .replaceAll(match -> HexFormat.of()
                        .withPrefix("%")
                        .withUpperCase()
                        .formatHex(match.group().getBytes(UTF_8)));
    }

    /** Returns {@code text} as a path segment or a query value. */
    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A");
    }

    static String decode(String component) {
        return URLDecoder.decode(escapeIllegal(component).replace("+", "%2B"), UTF_8);
    }

    /** Returns this URL with {@code relativePath} appended after one slash. */
    public HttpUrl appendPath(String relativePath) {
        return new HttpUrl(
                origin,
                userInfo,
                getDirectoryPath() + escapeIllegal(relativePath).replace("?", "%3F"),
                query);
    }

    public HttpUrl withQuery(String encodedQuery) {
        return new HttpUrl(origin, userInfo, path, encodedQuery);
    }

    /** Returns the target of a Location header, or null if that is not an HTTP or HTTPS URL. */
    public @Nullable HttpUrl resolveReference(String reference) {
        if (reference.matches("(?s)[A-Za-z][\\w+.-]*:.*")) {
            return tryParse(reference);
        } else if (reference.startsWith("//")) {
            return tryParse((usesTls() ? "https:" : "http:") + reference);
        } else if (reference.startsWith("/")) {
            return tryParse(origin + reference);
        } else if (reference.startsWith("?")) {
            return tryParse(origin + path + reference);
        }
        HttpUrl target =
                tryParse(origin + (path.isEmpty() ? "/" : path.substring(0, path.lastIndexOf('/') + 1)) + reference);
        return target == null ? null : tryParse(target.toUri().normalize().toString());
    }

    /** Whether {@code url} may be read within this location. The location's query may select its content, so {@code url} cannot replace it. */
    boolean acceptsQueryOf(HttpUrl url) {
        return query.isEmpty() || url.query.isEmpty() || url.query.equals(query);
    }

    /** Returns this URL with the user info and the query of {@code location}, where it has none of its own. */
    HttpUrl inheritSecrets(HttpUrl location) {
        return new HttpUrl(
                origin,
                userInfo.isEmpty() ? location.userInfo : userInfo,
                path,
                query.isEmpty() ? location.query : query);
    }

    /** Returns this URL, and throws if its path has a wildcard or could resolve to a parent directory. */
    HttpUrl requireLiteralPath() {
        if (path.contains("*")) {
            throw UrlLocation.createPatternError(toString());
        } else if (hasParentSegment()) {
            throw new ParquetException(
                    ErrorCode.ACCESS_DENIED, "The URL " + this + " has a .. segment, which is not allowed");
        }
        return this;
    }

    public boolean usesTls() {
        return origin.startsWith("https:");
    }

    /** Returns the path with a trailing slash. */
    String getDirectoryPath() {
        return path.endsWith("/") ? path : path + "/";
    }

    /** Returns the last segment of the decoded path, or the host if there is none. */
    String getName() {
        String location = decode(origin + path).replaceFirst("/+$", "");
        return location.substring(location.lastIndexOf('/') + 1);
    }

    /** Whether a server might resolve the path to a parent directory, even if a proxy decodes it first. */
    private boolean hasParentSegment() {
        return PARENT_SEGMENT.matcher(decode(decode(path))).find();
    }

    /** Returns the URI to request, which has no user info. */
    URI toUri() {
        return URI.create(origin + (path.isEmpty() ? "/" : path) + (query.isEmpty() ? "" : "?" + query));
    }

    /** Omits the secrets. */
    @Override
    public String toString() {
        return origin + path;
    }
}
