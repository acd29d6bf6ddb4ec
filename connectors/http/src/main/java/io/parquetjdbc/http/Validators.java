package io.parquetjdbc.http;

import java.net.http.HttpHeaders;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The ETag and Last-Modified headers that identify one version of a file. An empty string means that one is not used. */
public record Validators(String etag, String lastModified) {
    static final Validators NONE = new Validators("", "");

    /** Returns the validators of a response, or null unless they change with every change to the file's bytes. */
    static @Nullable Validators findStrong(HttpHeaders headers) {
        Validators validators = new Validators(headers.firstValue("ETag").orElse(""), "");
        if (validators.hasStrongEtag()) {
            return validators;
        }
        // The header has whole seconds, so a file that was modified in the current second can change without it.
        String lastModified = headers.firstValue("Last-Modified").orElse("");
        try {
            return parseDate(lastModified)
                            .isBefore(parseDate(headers.firstValue("Date").orElse("")))
                    ? new Validators(validators.etag, lastModified)
                    : null;
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static Instant parseDate(String text) {
        return DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from);
    }

    private boolean hasStrongEtag() {
        return !etag.isEmpty() && !etag.startsWith("W/");
    }

    /** A weak ETag never satisfies If-Match, so it is only compared in {@link #matches}. */
    Map<String, String> getPreconditionHeaders() {
        if (hasStrongEtag()) {
            return Map.of("If-Match", etag);
        }
        return lastModified.isEmpty() ? Map.of() : Map.of("If-Unmodified-Since", lastModified);
    }

    /** Returns false if {@code headers} describe another version. */
    boolean matches(HttpHeaders headers) {
        return matchesHeader(etag, headers, "ETag") && matchesHeader(lastModified, headers, "Last-Modified");
    }

    /** Some stores omit the quotes of an ETag, and a proxy that compresses a body marks its ETag as weak. */
    private static boolean matchesHeader(String expected, HttpHeaders headers, String name) {
        String actual = headers.firstValue(name).orElse("");
        return expected.isEmpty()
                || actual.isEmpty()
                || getOpaqueValue(expected).equals(getOpaqueValue(actual));
    }

    private static String getOpaqueValue(String value) {
        String unquoted = value.replace("\"", "");
        return unquoted.startsWith("W/") ? unquoted.substring("W/".length()) : unquoted;
    }
}
