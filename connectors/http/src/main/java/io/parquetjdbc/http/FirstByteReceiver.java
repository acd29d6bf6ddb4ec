package io.parquetjdbc.http;

import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Requests a file's first byte for the headers of the response, and cancels a longer body. It replaces HEAD, which presigned URLs and some servers reject. */
public final class FirstByteReceiver implements ResponseReceiver {
    static final Map<String, String> REQUEST_HEADERS = Map.of("Range", "bytes=0-0");

    private HttpResponse.@Nullable ResponseInfo responseInfo;
    private long receivedBytes;

    /** Returns null unless the response was successful. An empty file has no first byte, which gives the status 416. */
    public HttpResponse.@Nullable ResponseInfo getResponseInfo() {
        return responseInfo;
    }

    @Override
    public Map<String, String> getRequestHeaders() {
        return REQUEST_HEADERS;
    }

    @Override
    public void startBody(HttpResponse.ResponseInfo newResponseInfo) {
        responseInfo = newResponseInfo;
        receivedBytes = 0;
    }

    @Override
    public boolean consumeBytes(ByteBuffer bytes) {
        receivedBytes += bytes.remaining();
        return receivedBytes <= 1;
    }

    @Override
    public void finishBody() {}
}
