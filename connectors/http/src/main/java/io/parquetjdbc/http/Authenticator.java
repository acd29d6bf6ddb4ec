package io.parquetjdbc.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.runtime.QueryContext;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** Supplies the credentials of GET requests to one origin. Implementations are thread-safe. */
public interface Authenticator {
    Authenticator NONE = (_, _) -> Map.of();

    /** Returns the headers for one attempt to get {@code uri}. */
    Map<String, List<String>> getHeaders(URI uri, QueryContext context);

    /** Discards the credentials in {@code sentHeaders} if {@code response} says that they expired. Returns whether new ones can be obtained. */
    default boolean invalidateCredentials(Map<String, List<String>> sentHeaders, ErrorResponse response) {
        return false;
    }

    /** Returns Basic authentication with the user info of {@code url}, or {@link #NONE} if it has none. */
    static Authenticator fromUserInfo(HttpUrl url) {
        if (url.userInfo().isEmpty()) {
            return NONE;
        }
        String credentials = HttpUrl.decode(url.userInfo().contains(":") ? url.userInfo() : url.userInfo() + ":");
        String header = "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
        return (_, _) -> Map.of("Authorization", List.of(header));
    }
}
