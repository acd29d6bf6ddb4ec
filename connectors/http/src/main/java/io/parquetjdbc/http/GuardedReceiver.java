package io.parquetjdbc.http;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.function.Predicate;

/** Passes a response to another receiver if its status and headers satisfy a condition, and otherwise cancels its body. */
final class GuardedReceiver implements ResponseReceiver {
    private final ResponseReceiver delegate;
    private final Predicate<HttpResponse.ResponseInfo> condition;
    private boolean isAccepted;

    GuardedReceiver(ResponseReceiver delegate, Predicate<HttpResponse.ResponseInfo> condition) {
        this.delegate = delegate;
        this.condition = condition;
    }

    /** Whether the last response satisfied the condition. */
    boolean isAccepted() {
        return isAccepted;
    }

    @Override
    public Map<String, String> getRequestHeaders() {
        return delegate.getRequestHeaders();
    }

    @Override
    public void startBody(HttpResponse.ResponseInfo responseInfo) {
        isAccepted = condition.test(responseInfo);
        if (isAccepted) {
            delegate.startBody(responseInfo);
        }
    }

    @Override
    public boolean consumeBytes(ByteBuffer bytes) {
        return isAccepted && delegate.consumeBytes(bytes);
    }

    @Override
    public void finishBody() throws IOException {
        if (isAccepted) {
            delegate.finishBody();
        }
    }
}
