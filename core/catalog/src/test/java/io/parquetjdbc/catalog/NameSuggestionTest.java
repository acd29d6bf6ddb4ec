package io.parquetjdbc.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameSuggestionTest {
    private static final List<String> KNOWN_NAMES = List.of(
            "cot", "count", "century", "degrees", "read_csv", "events", "_file", "id", "Customer_Id", "shop.orders");

    @ParameterizedTest
    @CsvSource({
        "cuont, count",
        "EVENT, events",
        "custmoer_di, Customer_Id",
        "customer, Customer_Id",
        "file, _file",
        "orders, shop.orders",
        "ix, id"
    })
    void suggestsNearName(String name, String expected) {
        assertThat(IdentifierMatcher.formatSuggestion(name, KNOWN_NAMES))
                .isEqualTo(". The nearest name is \"" + expected + "\"");
    }

    @ParameterizedTest
    @CsvSource({"entropy", "yearweek", "read_json", "leads", "paid", "d", "''"})
    void suggestsNothingForDistantName(String name) {
        assertThat(IdentifierMatcher.formatSuggestion(name, KNOWN_NAMES)).isEmpty();
    }
}
