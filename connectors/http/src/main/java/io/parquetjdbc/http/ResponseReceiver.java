package io.parquetjdbc.http;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.Map;

/**
 * Consumes the body of a successful response, on the HTTP client's thread. One receiver is reused for all attempts of a
 * request.
 */
public interface ResponseReceiver {
    /** Returns the additional request headers for the next attempt, which may resume a truncated body. */
    Map<String, String> getRequestHeaders();

    void startBody(HttpResponse.ResponseInfo responseInfo);

    /** Consumes {@code bytes}. Returns false to cancel the rest of the body. */
    boolean consumeBytes(ByteBuffer bytes);

    /** Throws {@link IOException}, which makes the request retryable, if the body is truncated or invalid. */
    void finishBody() throws IOException;
}
