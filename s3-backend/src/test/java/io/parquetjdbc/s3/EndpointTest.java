package io.parquetjdbc.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.parquetjdbc.runtime.QueryContext;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.profiles.ProfileFile;

/** Tests endpoint and proxy resolution. No test here opens a socket. */
class EndpointTest {
    private static final String PROFILES = """
            [default]
            region = eu-west-1
            [profile plain]
            endpoint_url = http://plain.test
            [profile nested]
            endpoint_url = http://plain.test
            s3 =
              endpoint_url = http://nested.test
            [profile services]
            endpoint_url = http://plain.test
            services = local
            [services local]
            s3 =
              endpoint_url = http://services.test
            [profile dangling]
            services = missing
            [profile ignoring]
            endpoint_url = http://plain.test
            ignore_configured_endpoint_urls = true
            [profile fips]
            use_fips_endpoint = true
            s3 =
              use_dualstack_endpoint = true
            """;

    private static Map<String, String> parseAssignments(String text) {
        Map<String, String> values = new HashMap<>();
        Pattern.compile("(\\S+?)=(\\S*)")
                .matcher(text)
                .results()
                .forEach(match -> values.put(match.group(1), match.group(2)));
        return values;
    }

    /** {@code assignments} has environment variables, system properties and the option {@code endpoint}. */
    private static String resolveUri(String assignments) {
        Map<String, String> values = parseAssignments(assignments);
        Properties systemProperties = new Properties();
        systemProperties.putAll(values);
        AwsConfiguration configuration = new AwsConfiguration(
                systemProperties,
                values,
                () -> ProfileFile.builder()
                        .content(PROFILES)
                        .type(ProfileFile.Type.CONFIGURATION)
                        .build(),
                null);
        S3Settings settings = new S3Settings(
                null,
                null,
                null,
                null,
                null,
                true,
                null,
                values.get("endpoint"),
                null,
                false,
                new Encryption.BucketDefault(),
                null);
        return S3EndpointResolver.resolve("b", settings, configuration)
                .buildUri(S3EndpointResolver.resolveRegion(settings, configuration), "k", "")
                .toString();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            '', https://b.s3.eu-west-1.amazonaws.com/k
            AWS_PROFILE=plain, http://plain.test/b/k
            AWS_PROFILE=nested, http://nested.test/b/k
            aws.profile=services AWS_PROFILE=plain, http://services.test/b/k
            AWS_PROFILE=services AWS_ENDPOINT_URL=http://all.test, http://all.test/b/k
            AWS_ENDPOINT_URL=http://all.test AWS_ENDPOINT_URL_S3=http://s3.test:80/, http://s3.test/b/k
            AWS_ENDPOINT_URL_S3=http://s3.test aws.endpointUrlS3=property.test:443/x, https://property.test/x/b/k
            aws.endpointUrl=http://all.test:8080 AWS_ENDPOINT_URL_S3=, http://all.test:8080/b/k
            AWS_PROFILE=ignoring AWS_ENDPOINT_URL=http://all.test, https://b.s3.us-east-1.amazonaws.com/k
            AWS_PROFILE=plain AWS_IGNORE_CONFIGURED_ENDPOINT_URLS=TRUE, https://b.s3.us-east-1.amazonaws.com/k
            AWS_PROFILE=ignoring endpoint=http://option.test, http://option.test/b/k
            AWS_PROFILE=fips, https://b.s3-fips.dualstack.us-east-1.amazonaws.com/k
            AWS_PROFILE=fips AWS_USE_FIPS_ENDPOINT=false, https://b.s3.dualstack.us-east-1.amazonaws.com/k
            aws.useFipsEndpoint=true AWS_REGION=us-gov-west-1, https://b.s3-fips.us-gov-west-1.amazonaws.com/k
            AWS_USE_DUALSTACK_ENDPOINT=true AWS_DEFAULT_REGION=cn-north-1, https://b.s3.dualstack.cn-north-1.amazonaws.com.cn/k
            AWS_REGION=eusc-de-east-1, https://b.s3.eusc-de-east-1.amazonaws.eu/k
            AWS_REGION=us-iso-east-1, https://b.s3.us-iso-east-1.c2s.ic.gov/k
            AWS_REGION=aws-global, https://b.s3.us-east-1.amazonaws.com/k
            """)
    void resolvesEndpoint(String assignments, String expectedUri) {
        assertThat(resolveUri(assignments)).isEqualTo(expectedUri);
    }

    @Test
    void rejectsMissingServicesSection() {
        assertThatThrownBy(() -> resolveUri("AWS_PROFILE=dangling")).hasMessageContaining("[services missing]");
    }

    @ParameterizedTest
    @CsvSource({"storage.googleapis.com, true", "https://storage.googleapis.com.test, false"})
    void recognizesGoogleCloudStorage(String url, boolean expected) {
        S3Settings settings = MockS3.createSettings(url, false, new Encryption.BucketDefault());
        assertThat(S3EndpointResolver.resolve("b", settings, AwsConfiguration.loadDefault(null))
                        .isGoogle())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "logs--usw2-az1--x-s3/t, Directory buckets",
        "reader--usw2-az1--xa-s3, Directory buckets",
        "mfzwi23gnjvgw.mrap/t, Multi-Region Access Points",
        "arn:aws:s3::123456789012:accesspoint/mfzwi23gnjvgw.mrap, Multi-Region Access Points",
        "arn:aws:s3:us-west-2:123456789012:accesspoint/reader/t, Access point ARNs",
        "arn:aws:s3-outposts:us-west-2:123456789012:outpost/op-1/accesspoint/a, Outposts",
        "reader-o01ac5d28a6a232904e8xz5w8ijx1qzlbp3i3kuse10--op-s3, Outposts"
    })
    void rejectsUnsupportedBucketKinds(String location, String expectedKind) {
        // The invalid endpoint would stop a location that got any further.
        S3Settings settings = MockS3.createSettings("?", false, new Encryption.BucketDefault());
        assertThatThrownBy(() -> S3Location.open("s3://" + location, settings, false, QueryContext.standalone()))
                .hasMessageContainingAll(expectedKind, "not supported");
    }
}
