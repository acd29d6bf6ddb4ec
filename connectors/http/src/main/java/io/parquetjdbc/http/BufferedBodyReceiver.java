package io.parquetjdbc.http;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpHeaders;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.Map;

/** Buffers a response body, and stops once it has {@code maxBytes}. */
public class BufferedBodyReceiver implements ResponseReceiver {
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private final int maxBytes;
    private HttpHeaders responseHeaders = HttpHeaders.of(Map.of(), (name, value) -> true);

    public BufferedBodyReceiver(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    public final byte[] getBody() {
        return body.toByteArray();
    }

    public final String getHeader(String name) {
        return responseHeaders.firstValue(name).orElse("");
    }

    @Override
    public Map<String, String> getRequestHeaders() {
        return Map.of();
    }

    @Override
    public final void startBody(HttpResponse.ResponseInfo responseInfo) {
        responseHeaders = responseInfo.headers();
        body.reset();
    }

    @Override
    public final boolean consumeBytes(ByteBuffer bytes) {
        byte[] copy = new byte[bytes.remaining()];
        bytes.get(copy);
        body.writeBytes(copy);
        return body.size() < maxBytes;
    }

    @Override
    public void finishBody() throws IOException {}
}
