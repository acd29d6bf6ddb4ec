package io.parquetjdbc.s3;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.http.Authenticator;
import io.parquetjdbc.http.ErrorResponse;
import io.parquetjdbc.runtime.QueryContext;
import java.net.URI;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.http.SdkHttpMethod;

/** Signs the requests to an AWS service other than S3, with the credentials and region of a connection's S3 options. */
public final class SigV4Authenticator implements Authenticator {
    private final String service;
    private final String region;
    private final S3CredentialsResolver credentialsResolver;

    /** @param service the signing name, such as {@code glue} */
    public SigV4Authenticator(String service, S3Settings settings) {
        this.service = service;
        this.region = S3EndpointResolver.resolveRegion(settings, AwsConfiguration.loadDefault(settings.profile()));
        this.credentialsResolver = new S3CredentialsResolver(settings);
    }

    @Override
    public Map<String, List<String>> getHeaders(URI uri, QueryContext context) {
        AwsCredentials credentials = credentialsResolver.resolveCredentials(context);
        if (credentials == null) {
            throw new ParquetException(ErrorCode.INVALID_ARGUMENT, "Requests cannot be signed with anonymous=true");
        }
        return new SigV4Signer(service, region, credentials, Clock.systemUTC())
                .signHeaders(S3Request.of(SdkHttpMethod.GET, "", Map.of()), uri, Map.of());
    }

    @Override
    public boolean invalidateCredentials(Map<String, List<String>> sentHeaders, ErrorResponse response) {
        boolean hasExpired = response.info()
                .headers()
                .firstValue("x-amzn-ErrorType")
                .orElse("")
                .startsWith("ExpiredToken");
        if (hasExpired) {
            credentialsResolver.invalidateCredentials();
        }
        return hasExpired;
    }
}
