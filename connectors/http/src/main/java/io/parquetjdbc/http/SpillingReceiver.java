package io.parquetjdbc.http;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Receives the headers of a response, and spills its body unless that is only a range. */
public final class SpillingReceiver implements ResponseReceiver {
    private final Map<String, String> requestHeaders;
    private final Supplier<SpilledBody> bodyFactory;
    private HttpResponse.@Nullable ResponseInfo responseInfo;
    private @Nullable SpilledBody body;

    private SpillingReceiver(Map<String, String> requestHeaders, Supplier<SpilledBody> bodyFactory) {
        this.requestHeaders = requestHeaders;
        this.bodyFactory = bodyFactory;
    }

    /** Creates a receiver whose body holds no memory, and lasts until the query closes. */
    static SpillingReceiver forFile(Map<String, String> requestHeaders, QueryContext context) {
        return new SpillingReceiver(
                requestHeaders, () -> new SpilledBody(Long.MAX_VALUE, /* retainsLastBlock= */ false, context));
    }

    /** Creates a receiver for a body of at most {@code maxBytes} that is parsed immediately. A small one is not written to disk. The caller closes it. */
    public static SpillingReceiver forDocument(
            Map<String, String> requestHeaders, long maxBytes, QueryContext context) {
        return new SpillingReceiver(
                requestHeaders, () -> new SpilledBody(maxBytes, /* retainsLastBlock= */ true, context));
    }

    HttpResponse.ResponseInfo getResponseInfo() {
        return requireNonNull(responseInfo);
    }

    /** Returns the decoded body of the response from {@code url}, or throws if it was partial. Call it once. */
    SpilledBody decodeBody(HttpUrl url) {
        if (body == null) {
            throw new ParquetException(
                    ErrorCode.IO, "The server sent a part of " + url + " when all of it was requested");
        }
        body = ContentEncodings.decodeBody(body, ContentEncodings.getEncoding(getResponseInfo()), url);
        return body;
    }

    /** Like {@link #decodeBody}, as a stream. */
    public InputStream openBody(HttpUrl url) {
        return decodeBody(url).openStream();
    }

    /** Releases the body before the query closes. */
    public void close() {
        if (body != null) {
            body.close();
        }
    }

    @Override
    public Map<String, String> getRequestHeaders() {
        return requestHeaders;
    }

    @Override
    public void startBody(HttpResponse.ResponseInfo newResponseInfo) {
        responseInfo = newResponseInfo;
        close();
        body = newResponseInfo.statusCode() == 206 ? null : bodyFactory.get();
    }

    @Override
    public boolean consumeBytes(ByteBuffer bytes) {
        if (body == null) {
            return bytes.remaining() <= 1;
        }
        body.appendBytes(bytes);
        return true;
    }

    @Override
    public void finishBody() throws IOException {
        int status = getResponseInfo().statusCode();
        if (status != 200 && status != 203 && status != 206) {
            throw new IOException("the response has the status " + status + " instead of 200");
        } else if (body != null) {
            body.seal();
        }
    }
}
