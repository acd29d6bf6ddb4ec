package io.parquetjdbc.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxyEnvironmentTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https_proxy=proxy.test:3128 | HTTP @ proxy.test/<unresolved>:3128
            HTTPS_PROXY=http://user@proxy.test/ | HTTP @ proxy.test/<unresolved>:80
            http_proxy=proxy.test:3128 | DIRECT
            https_proxy=proxy.test:3128 no_proxy=other.test,.store.test | DIRECT
            https_proxy=proxy.test:3128 NO_PROXY=* | DIRECT
            https_proxy=proxy.test:3128 no_proxy=tore.test | HTTP @ proxy.test/<unresolved>:3128
            """)
    void selectsProxyFromEnvironment(String assignments, String expectedProxy) {
        Map<String, String> environment = Stream.of(assignments.split(" "))
                .map(assignment -> assignment.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        assertThat(new ProxyEnvironment(environment).select(URI.create("https://b.store.test/k")))
                .singleElement()
                .hasToString(expectedProxy);
    }
}
