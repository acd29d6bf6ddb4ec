package io.parquetjdbc.s3;

import io.parquetjdbc.http.SharedHttpClient;
import io.parquetjdbc.runtime.ParallelTasks;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.SdkHttpService;
import software.amazon.awssdk.utils.AttributeMap;

/**
 * Sends the AWS SDK's credential requests, to STS and SSO, through the JDK's HTTP client, so that none of the SDK's
 * HTTP clients is needed. The SDK loads this class as a service.
 */
public final class JdkSdkHttpService implements SdkHttpService {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    @Override
    public SdkHttpClient.Builder<?> createHttpClientBuilder() {
        return new Client();
    }

    private static final class Client implements SdkHttpClient, SdkHttpClient.Builder<Client> {
        @Override
        public SdkHttpClient buildWithDefaults(AttributeMap defaults) {
            return this;
        }

        @Override
        public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
            return new ExecutableHttpRequest() {
                @Override
                public HttpExecuteResponse call() throws IOException {
                    return sendRequest(request);
                }

                @Override
                public void abort() {}
            };
        }

        @Override
        public void close() {}
    }

    private static HttpExecuteResponse sendRequest(HttpExecuteRequest sdkRequest) throws IOException {
        byte[] body = sdkRequest.contentStreamProvider().isPresent()
                ? sdkRequest.contentStreamProvider().orElseThrow().newStream().readAllBytes()
                : new byte[0];
        HttpRequest.Builder request = SharedHttpClient.createRequestBuilder(
                        sdkRequest.httpRequest().getUri(),
                        sdkRequest.httpRequest().headers())
                .method(sdkRequest.httpRequest().method().name(), HttpRequest.BodyPublishers.ofByteArray(body));
        try {
            HttpResponse<byte[]> response = SharedHttpClient.getClient(
                            sdkRequest.httpRequest().getUri())
                    .sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                    .get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            return HttpExecuteResponse.builder()
                    .response(SdkHttpResponse.builder()
                            .statusCode(response.statusCode())
                            .headers(response.headers().map())
                            .build())
                    .responseBody(AbortableInputStream.create(new ByteArrayInputStream(response.body())))
                    .build();
        } catch (ExecutionException | TimeoutException e) {
            throw new IOException(e);
        } catch (InterruptedException e) {
            throw ParallelTasks.createInterruptedError();
        }
    }
}
