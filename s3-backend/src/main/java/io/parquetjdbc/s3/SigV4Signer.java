package io.parquetjdbc.s3;

import java.net.URI;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.HttpSigner;

/** Signs requests to one service in one region with AWS Signature Version 4. */
record SigV4Signer(String service, String region, AwsCredentials credentials, Clock clock) {
    private static final AwsV4HttpSigner SIGNER = AwsV4HttpSigner.create();

    /** Returns {@code headers} and those of the signature, for the method and body of {@code request}. */
    Map<String, List<String>> signHeaders(S3Request request, URI uri, Map<String, List<String>> headers) {
        // S3 alone signs a path as it is sent.
        boolean isS3 = service.equals("s3");
        return SIGNER.sign(signing -> signing.identity(credentials)
                        .request(SdkHttpRequest.builder()
                                .method(request.method())
                                .uri(uri)
                                .headers(headers)
                                .build())
                        .payload(request::openBodyStream)
                        // The signed Content-MD5 covers a body. Without TLS the signer hashes it regardless.
                        .putProperty(AwsV4HttpSigner.PAYLOAD_SIGNING_ENABLED, request.length() == 0)
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, service)
                        .putProperty(AwsV4HttpSigner.REGION_NAME, region)
                        .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, !isS3)
                        .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, !isS3)
                        .putProperty(HttpSigner.SIGNING_CLOCK, clock))
                .request()
                .headers();
    }
}
