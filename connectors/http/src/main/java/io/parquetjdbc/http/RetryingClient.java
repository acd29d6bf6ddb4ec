package io.parquetjdbc.http;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.runtime.TraceEventType;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Sends the requests for one server, and retries them under a {@link RetryPolicy}. Thread-safe. */
public final class RetryingClient {
    /** A smaller body fits the socket's buffer, so sending it cannot fail before the response is read. */
    private static final int MIN_EXPECT_CONTINUE_BYTES = 64 << 10;

    private final RetryPolicy retryPolicy;
    private final TraceEventType eventType;
    private volatile boolean hasResponded;

    /**
     * The protocol-specific part of one request.
     *
     * @param <E> the protocol's representation of an error response
     */
    public interface Request<E> {
        /** Returns the URI, method, body and credentials of the next attempt. */
        HttpRequest.Builder buildAttempt();

        /** Returns the name of the requested resource for messages, without secrets. */
        String getLocation();

        /** Returns the error of an attempt, or null if it succeeded. {@code response} is null after a 2xx status. */
        @Nullable
        E findError(@Nullable ErrorResponse response);

        /** Whether to retry after a backoff. */
        boolean isTransient(E error);

        /** Tries to remove the cause of a permanent error, such as expired credentials. Returns whether to retry immediately. */
        boolean correctCause(E error);
    }

    public RetryingClient(RetryPolicy retryPolicy, TraceEventType eventType) {
        this.retryPolicy = retryPolicy;
        this.eventType = eventType;
    }

    /**
     * Returns the error of the last attempt, or null if {@code receiver} got a successful response.
     *
     * @throws ParquetException with {@link ErrorCode#IO} if the last attempt got no valid response
     */
    public <E> @Nullable E send(Request<E> request, ResponseReceiver receiver, QueryContext context) {
        int timeoutCount = 0;
        boolean expectContinue = false;
        for (int attempt = 1; ; attempt++) {
            context.checkCancelled();
            HttpRequest.Builder builder = request.buildAttempt().expectContinue(expectContinue);
            receiver.getRequestHeaders().forEach(builder::header);
            HttpRequest httpRequest = builder.build();
            try {
                E error = request.findError(new HttpCall(receiver, context)
                        .run(httpRequest, eventType, getIdleTimeout(httpRequest).multipliedBy(1L << timeoutCount)));
                hasResponded = true;
                if (error == null || attempt == RetryPolicy.MAX_ATTEMPTS) {
                    return error;
                } else if (request.isTransient(error)) {
                    retryPolicy.awaitBackoff(attempt, context);
                } else if (!request.correctCause(error)) {
                    return error;
                }
            } catch (IOException e) {
                timeoutCount += e instanceof HttpTimeoutException ? 1 : 0;
                int maxAttempts = isConnectFailure(e) && !hasResponded
                        ? RetryPolicy.MAX_FIRST_CONNECT_ATTEMPTS
                        : RetryPolicy.MAX_ATTEMPTS;
                if (attempt >= maxAttempts || timeoutCount == RetryPolicy.MAX_TIMEOUTS) {
                    throw createIoError(e, httpRequest.uri(), request.getLocation());
                }
                // A server that rejects an upload early closes the connection, and its response is lost. Waiting for
                // 100 Continue prevents that but costs a round trip, so only retries do.
                expectContinue = httpRequest
                                .bodyPublisher()
                                .map(HttpRequest.BodyPublisher::contentLength)
                                .orElse(0L)
                        >= MIN_EXPECT_CONTINUE_BYTES;
                retryPolicy.awaitBackoff(attempt, context);
            }
        }
    }

    private Duration getIdleTimeout(HttpRequest request) {
        boolean isRead = request.method().equals("GET") || request.method().equals("HEAD");
        return isRead ? retryPolicy.readIdleTimeout() : retryPolicy.writeIdleTimeout();
    }

    private static boolean isConnectFailure(IOException failure) {
        return failure instanceof ConnectException
                || failure instanceof HttpConnectTimeoutException
                || failure instanceof SSLHandshakeException;
    }

    private static ParquetException createIoError(IOException failure, URI uri, String location) {
        return new ParquetException(
                ErrorCode.IO,
                (isConnectFailure(failure) ? "Cannot reach " : "Got no valid response from ") + uri.getScheme() + "://"
                        + uri.getAuthority() + " for " + location + ": " + describeCause(failure),
                failure);
    }

    /** The JDK's client throws connection failures without a message, so one is derived from the exception types. */
    private static String describeCause(IOException failure) {
        if (failure.getMessage() != null) {
            return failure.getMessage();
        } else if (failure.getCause() instanceof UnresolvedAddressException) {
            return "the host is not known";
        }
        return failure instanceof ConnectException ? "the connection was refused" : failure.toString();
    }
}
