package io.parquetjdbc.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.http.BufferedBodyReceiver;
import io.parquetjdbc.runtime.QueryContext;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The response to a write or delete request. A store sends the status 200 of a copy or a completion before it knows
 * the outcome, so only the operation's result proves success.
 */
final class S3WriteResponse extends BufferedBodyReceiver {
    private static final int MAX_BYTES = 1 << 20;

    private final Result expectedResult;
    private final Map<String, String> fields = new HashMap<>();
    private int attemptCount;
    private @Nullable S3Error error;

    /** Where a successful response has its result. */
    enum Result {
        NONE,
        ETAG_HEADER,
        ETAG_ELEMENT,
        UPLOAD_ID_ELEMENT
    }

    S3WriteResponse(Result expectedResult) {
        super(MAX_BYTES);
        this.expectedResult = expectedResult;
    }

    /** Sends {@code request}, and retries it until a response has the expected result or an error. */
    S3WriteResponse send(S3Request request, S3BucketClient bucket, QueryContext context) {
        error = bucket.send(request, this, context);
        return this;
    }

    @Nullable
    S3Error getError() {
        return error;
    }

    /** Whether an earlier attempt may have taken effect. */
    boolean wasRetried() {
        return attemptCount > 1;
    }

    /** @param action such as "write s3://bucket/key" */
    S3WriteResponse requireSuccess(String action) {
        if (error != null) {
            throw error.toException(action);
        }
        return this;
    }

    /** Returns the ETag or the upload id, or an empty string if the response has none. */
    String getResult() {
        return switch (expectedResult) {
            case NONE -> "";
            case ETAG_HEADER -> S3Object.unquoteEtag(getHeader("ETag"));
            case ETAG_ELEMENT -> S3Object.unquoteEtag(fields.getOrDefault("/ETag", ""));
            case UPLOAD_ID_ELEMENT -> fields.getOrDefault("/UploadId", "");
        };
    }

    @Override
    public Map<String, String> getRequestHeaders() {
        attemptCount++;
        return Map.of();
    }

    @Override
    public void finishBody() throws IOException {
        fields.clear();
        // The store may send spaces while it works.
        String document = new String(getBody(), UTF_8).strip();
        if (!document.isEmpty()) {
            S3XmlParser.parseElements(document.getBytes(UTF_8), fields::put);
        }
        if (expectedResult != Result.NONE && getResult().isBlank() && getEmbeddedError() == null) {
            throw new IOException(
                    "the response has no " + (expectedResult == Result.UPLOAD_ID_ELEMENT ? "UploadId" : "ETag"));
        }
    }

    /** After {@link #finishBody}, returns the error that the body reported despite its status, if any. */
    @Nullable
    S3Error getEmbeddedError() {
        String code = fields.get("/Code");
        return code == null ? null : new S3Error(200, code, fields.getOrDefault("/Message", ""), "", null);
    }
}
