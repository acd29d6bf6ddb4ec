package io.parquetjdbc.shell.run;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PagedResultTest {
    @Test
    void findsLimitOutsideCommentsAndStrings() {
        assertThat(PagedResult.isBounded("FROM t LIMIT 50 -- a comment")).isTrue();
        assertThat(PagedResult.isBounded("FROM t WHERE s = 'it''s --' LIMIT 50"))
                .isTrue();
        assertThat(PagedResult.isBounded("FROM t\n-- LIMIT 50")).isFalse();
    }

    @Test
    void acceptsLongStringsAndComments() {
        String text = "a''".repeat(50_000);
        assertThat(PagedResult.isBounded("SELECT '" + text + "', $$" + text + "$$ LIMIT 1 /*" + text + "*/"))
                .isTrue();
    }
}
