package io.parquetjdbc.http;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.runtime.TraceEventType;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP request and its response. The client's timeout covers only the headers, so the waiting thread enforces the
 * idle timeout.
 */
final class HttpCall implements HttpResponse.BodySubscriber<Void> {
    private static final int POLL_MILLIS = 20;
    private static final int MAX_ERROR_BYTES = 64 << 10;

    private final ResponseReceiver receiver;
    private final QueryContext context;
    private final CompletableFuture<@Nullable Void> bodyCompletion = new CompletableFuture<>();
    private final BufferedBodyReceiver errorBody = new BufferedBodyReceiver(MAX_ERROR_BYTES);
    private final LongAdder receivedBytes = new LongAdder();
    private volatile long lastProgressNanos = System.nanoTime();
    private volatile Flow.@Nullable Subscription subscription;
    private volatile HttpResponse.@Nullable ResponseInfo responseInfo;

    HttpCall(ResponseReceiver receiver, QueryContext context) {
        this.receiver = receiver;
        this.context = context;
    }

    private boolean isSuccessful() {
        return requireNonNull(responseInfo).statusCode() / 100 == 2;
    }

    /** Returns the error response, or null if the receiver got its body. */
    @Nullable
    ErrorResponse run(HttpRequest request, TraceEventType eventType, Duration idleTimeout) throws IOException {
        context.requests().increment();
        TraceEventType.Span span =
                eventType.startSpan(request.method() + " " + request.uri().getPath()
                        + request.headers()
                                .firstValue("Range")
                                .map(range -> " " + range)
                                .orElse(""));
        CompletableFuture<?> responseFuture = SharedHttpClient.getClient(request.uri())
                .sendAsync(trackUpload(request), info -> {
                    responseInfo = info;
                    return this;
                });
        CompletableFuture<?> firstCompletion = CompletableFuture.anyOf(responseFuture, bodyCompletion);
        try {
            while (!pollCompletion(firstCompletion)) {
                context.checkCancelled();
                if (System.nanoTime() - lastProgressNanos > idleTimeout.toNanos()) {
                    throw new HttpTimeoutException("no data was transferred for " + idleTimeout.toMillis() + " ms");
                }
            }
        } finally {
            stopTransfer(responseFuture);
            span.add(receivedBytes.sum());
            span.close();
        }
        if (!isSuccessful()) {
            return new ErrorResponse(requireNonNull(responseInfo), errorBody.getBody());
        }
        receiver.finishBody();
        return null;
    }

    /** The client takes the next buffer of a body once it has written the last, which counts as progress. */
    private HttpRequest trackUpload(HttpRequest request) {
        HttpRequest.BodyPublisher body = request.bodyPublisher().orElse(null);
        if (body == null || body.contentLength() == 0) {
            return request;
        }
        Flow.Publisher<ByteBuffer> tracked = subscriber -> body.subscribe(new ProgressSubscriber(subscriber));
        return HttpRequest.newBuilder(request, (name, value) -> true)
                .method(request.method(), HttpRequest.BodyPublishers.fromPublisher(tracked, body.contentLength()))
                .build();
    }

    private final class ProgressSubscriber implements Flow.Subscriber<ByteBuffer> {
        private final Flow.Subscriber<? super ByteBuffer> delegate;

        ProgressSubscriber(Flow.Subscriber<? super ByteBuffer> delegate) {
            this.delegate = delegate;
        }

        @Override
        public void onSubscribe(Flow.Subscription upstream) {
            delegate.onSubscribe(upstream);
        }

        @Override
        public void onNext(ByteBuffer bytes) {
            lastProgressNanos = System.nanoTime();
            delegate.onNext(bytes);
        }

        @Override
        public void onError(Throwable failure) {
            delegate.onError(failure);
        }

        @Override
        public void onComplete() {
            delegate.onComplete();
        }
    }

    private static boolean pollCompletion(CompletableFuture<?> future) throws IOException {
        try {
            future.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException e) {
            return false;
        } catch (InterruptedException e) {
            throw ParallelTasks.createInterruptedError();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof ParquetException parquetException) {
                throw parquetException;
            }
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        }
    }

    /** Cancels the transfer if it is still running. The receiver gets no more data after this returns. */
    private void stopTransfer(CompletableFuture<?> responseFuture) {
        boolean wasRunning;
        synchronized (this) {
            wasRunning = bodyCompletion.cancel(false);
        }
        if (wasRunning) {
            responseFuture.cancel(true);
        }
    }

    @Override
    public CompletionStage<@Nullable Void> getBody() {
        return bodyCompletion;
    }

    @Override
    public void onSubscribe(Flow.Subscription newSubscription) {
        subscription = newSubscription;
        runReceiverStep(() -> {
            if (isSuccessful()) {
                receiver.startBody(requireNonNull(responseInfo));
            }
            return true;
        });
        newSubscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        for (ByteBuffer bytes : buffers) {
            context.fetchedBytes().add(bytes.remaining());
            receivedBytes.add(bytes.remaining());
            runReceiverStep(() -> {
                context.checkCancelled();
                return (isSuccessful() ? receiver : errorBody).consumeBytes(bytes);
            });
        }
    }

    private void runReceiverStep(BooleanSupplier step) {
        lastProgressNanos = System.nanoTime();
        synchronized (this) {
            try {
                if (!bodyCompletion.isDone() && step.getAsBoolean()) {
                    return;
                }
                bodyCompletion.complete(null);
            } catch (RuntimeException e) {
                bodyCompletion.completeExceptionally(e);
            }
        }
        requireNonNull(subscription).cancel();
    }

    @Override
    public void onError(Throwable failure) {
        bodyCompletion.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
        bodyCompletion.complete(null);
    }
}
