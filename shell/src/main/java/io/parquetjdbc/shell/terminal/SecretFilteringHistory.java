package io.parquetjdbc.shell.terminal;

import io.parquetjdbc.driver.config.ConnectionSettings;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jline.reader.impl.history.DefaultHistory;

/**
 * Omits input that may contain credentials: {@code !connect} or {@code !open}, also when abbreviated, and a secret
 * option with its value.
 */
final class SecretFilteringHistory extends DefaultHistory {
    private static final Pattern SECRET_PATTERN = Pattern.compile(
            "(?im)^\\s*!(con|op)|[?&]" + ConnectionSettings.getSecretKeyPattern() + "="
                    // A URL's user info and query string may be credentials, as in a presigned URL.
                    + "|https?://([^/\\s]*@|[^\\s']*\\?\\S)"
                    // The driver rejects DuckDB's statements for credentials, but users will type them.
                    + "|\\bSET\\s+(\\w+\\s+)?\\w*(secret|password|token|customer_?key)|\\bCREATE\\s+(\\w+\\s+){0,3}SECRET\\b");

    @Override
    public void add(Instant time, String input) {
        if (!SECRET_PATTERN.matcher(input).find()) {
            super.add(time, input);
        }
    }
}
