package io.parquetjdbc.iceberg.rest;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestClientTest {
    @ParameterizedTest
    @CsvSource({"%1F, %1F", "., .", "%2/, %252%2F", "&, %26"})
    void encodesSeparatorUnlessItIsEncoded(String separator, String expected) {
        assertThat(RestClient.encodeSeparator(separator)).isEqualTo(expected);
    }
}
