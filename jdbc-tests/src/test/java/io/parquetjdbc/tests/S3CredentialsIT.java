package io.parquetjdbc.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.sun.net.httpserver.HttpServer;
import io.parquetjdbc.workloads.FaultInjectingProxy.Fault;
import io.parquetjdbc.workloads.MinioServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests each credential source in a subprocess with the shaded jar and an isolated environment. The AWS services are
 * mocks on loopback.
 */
@Tag("slow")
class S3CredentialsIT extends AbstractS3Test {
    private static final String EXPIRY = "2099-01-01T00:00:00Z";
    private static final String LOGIN_SESSION = "arn:aws:iam::123456789012:user/reader";
    private static final String ROLE = "role_arn = arn:aws:iam::123456789012:role/reader\n";

    @TempDir
    Path home;

    private HttpServer services;
    private String servicesUrl;

    @BeforeEach
    void startServices() throws Exception {
        minio.uploadFiles(Map.of("keys/t.parquet", Sql.writeParquet(home.resolve("t.parquet"), "SELECT 42 AS answer")));
        services = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        services.createContext("/", exchange -> {
            byte[] response = buildResponse(
                            exchange.getRequestURI().getPath(),
                            new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(200, response.length);
            exchange.getResponseBody().write(response);
            exchange.close();
        });
        services.start();
        servicesUrl = "http://127.0.0.1:" + services.getAddress().getPort();
        // MinIO would reject these keys, so the proxy returns the request's access key as the error code.
        proxy.setFaultRule(request -> Fault.Response.ofError(
                403,
                request.replaceFirst("(?s).*Credential=([\\w-]+)/.*", "$1")
                        + (request.contains("X-Amz-Security-Token: token") ? "+token" : "")));
    }

    @AfterEach
    void stopServices() {
        services.stop(0);
    }

    private static String buildResponse(String path, String body) {
        if (path.equals("/container")) {
            return "{\"AccessKeyId\": \"from-container\", \"SecretAccessKey\": \"s\", \"Token\": \"token\", \"Expiration\": \""
                    + EXPIRY + "\"}";
        } else if (path.equals("/federation/credentials")) {
            return "{\"roleCredentials\": {\"accessKeyId\": \"from-sso\", \"secretAccessKey\": \"s\", \"sessionToken\": \"token\", \"expiration\": 4070908800000}}";
        }
        return "<%1$sResponse><%1$sResult><Credentials><AccessKeyId>from-%1$s</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>token</SessionToken><Expiration>%2$s</Expiration></Credentials></%1$sResult></%1$sResponse>"
                .formatted(body.replaceFirst(".*Action=(\\w+).*", "$1"), EXPIRY);
    }

    private String runProcess(String location, Map<String, String> environment) throws Exception {
        return runProcess(List.of(Subprocesses.SHELL, location, "-e", "SELECT * FROM t"), environment);
    }

    private String runProcess(List<String> command, Map<String, String> environment) throws Exception {
        ProcessBuilder builder = Subprocesses.createProcessBuilder(home, command.toArray(String[]::new));
        builder.environment().keySet().removeIf(name -> name.matches("(?i)AWS_.*|.*_PROXY"));
        builder.environment()
                .putAll(Map.of(
                        "HOME",
                        home.toString(),
                        "AWS_EC2_METADATA_DISABLED",
                        "true",
                        "AWS_ENDPOINT_URL",
                        servicesUrl,
                        "AWS_REGION",
                        MinioServer.REGION));
        builder.environment().putAll(environment);
        return Subprocesses.run(builder, "").output();
    }

    private Path writeFile(String name, String content) throws IOException {
        Files.createDirectories(home.resolve(name).getParent());
        return Files.writeString(home.resolve(name), content);
    }

    @Test
    void readsKeysEndpointAndProxyFromEnvironment() throws Exception {
        proxy.setFaultRule(request -> Fault.NONE);
        Map<String, String> environment = Map.of(
                "AWS_ACCESS_KEY_ID",
                MinioServer.ACCESS_KEY,
                "AWS_SECRET_ACCESS_KEY",
                MinioServer.SECRET_KEY,
                "AWS_ENDPOINT_URL_S3",
                "http://" + MinioServer.DOMAIN,
                "http_proxy",
                proxy.getUrl());
        assertThat(runProcess("s3://lake/keys?pathStyle=false", environment)).contains("|     42 |");
        assertThat(proxy.getRequests())
                .allMatch(request -> request.startsWith("GET http://lake." + MinioServer.DOMAIN + "/"));
    }

    @SuppressWarnings("deprecation")
    private void writeProfiles() throws IOException {
        writeFile(".aws/credentials", "[plain]\naws_access_key_id = from-profile\naws_secret_access_key = s\n");
        writeFile(
                ".aws/config",
                "[profile role]\nsource_profile = plain\n" + ROLE
                        + "[profile sso]\nsso_session = office\nsso_account_id = 123456789012\nsso_role_name = reader\n[sso-session office]\nsso_region = eu-west-1\nsso_start_url = "
                        + servicesUrl + "\n[profile login]\nlogin_session = " + LOGIN_SESSION + "\n");
        writeFile(".aws/login/cache/" + Hashing.sha256().hashString(LOGIN_SESSION, UTF_8) + ".json", """
                {"accessToken": {"accessKeyId": "from-login", "secretAccessKey": "s", "sessionToken": "token",
                  "accountId": "123456789012", "expiresAt": "%s"},
                 "tokenType": "aws_sigv4", "refreshToken": "r", "clientId": "c", "dpopKey": "unused until a refresh"}""".formatted(
                        EXPIRY));
        writeFile(
                ".aws/sso/cache/" + Hashing.sha1().hashString("office", UTF_8) + ".json",
                "{\"accessToken\": \"a\", \"expiresAt\": \"" + EXPIRY + "\"}");
    }

    @Test
    void resolvesStaticRoleSsoAndLoginProfiles() throws Exception {
        writeProfiles();
        assertThat(runProcess(buildUrl("keys", "profile=plain"), Map.of())).contains(": from-profile.");
        assertThat(runProcess(buildUrl("keys", ""), Map.of("AWS_PROFILE", "role")))
                .contains(": from-AssumeRole+token.");
        assertThat(runProcess(buildUrl("keys", "profile=sso"), Map.of())).contains(": from-sso+token.");
        assertThat(runProcess(buildUrl("keys", "profile=login"), Map.of())).contains(": from-login+token.");
    }

    @Test
    void resolvesWebIdentityAndContainerCredentials() throws Exception {
        assertThat(runProcess(
                        buildUrl("keys", ""),
                        Map.of(
                                "AWS_WEB_IDENTITY_TOKEN_FILE",
                                writeFile("token", "jwt").toString(),
                                "AWS_ROLE_ARN",
                                "arn:aws:iam::123456789012:role/reader")))
                .contains(": from-AssumeRoleWithWebIdentity+token.");
        assertThat(runProcess(
                        buildUrl("keys", ""), Map.of("AWS_CONTAINER_CREDENTIALS_FULL_URI", servicesUrl + "/container")))
                .contains(": from-container+token.");
    }

    @Test
    void missingCredentialsErrorListsSources() throws Exception {
        assertThat(runProcess(buildUrl("keys", ""), Map.of()))
                .contains("No AWS credentials", "~/.aws/config", "anonymous=true");
        assertThat(proxy.getRequests()).isEmpty();
    }

    @Test
    void credentialProvidersDoNotLeakClassLoader() throws Exception {
        writeProfiles();
        String directUrl = buildUrl("keys", CREDENTIAL_OPTIONS + "&writable")
                .replace(proxy.getUrl(), "http://127.0.0.1:" + minio.getPort());
        assertThat(runProcess(
                        List.of(
                                Subprocesses.JAVA,
                                "-Duser.home=" + home,
                                "-XX:SoftRefLRUPolicyMSPerMB=0",
                                "-cp",
                                Path.of("target/test-classes").toAbsolutePath().toString(),
                                RedeploymentMain.class.getName(),
                                Subprocesses.JAR.toString(),
                                directUrl,
                                buildUrl("keys", "profile=role"),
                                buildUrl("keys", "profile=sso"),
                                buildUrl("keys", "")),
                        Map.of(
                                "AWS_WEB_IDENTITY_TOKEN_FILE",
                                writeFile("token", "jwt").toString(),
                                "AWS_ROLE_ARN",
                                "arn:aws:iam::123456789012:role/reader")))
                .contains("copied", "from-AssumeRole+", "from-sso", "from-AssumeRoleWithWebIdentity", "unloaded");
    }
}
