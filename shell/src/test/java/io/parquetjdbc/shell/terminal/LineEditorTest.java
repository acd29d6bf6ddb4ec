package io.parquetjdbc.shell.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.shell.layout.Theme;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.jline.reader.History;
import org.jline.utils.AttributedString;
import org.junit.jupiter.api.Test;

class LineEditorTest {
    /** Returns the completions for {@code input}, in which {@code |} marks the cursor position. */
    private static List<String> getCompletions(String input) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:parquet:../samples")) {
            connection.createStatement().execute("CREATE VIEW \"zone notes\" AS SELECT 1 AS \"Net fare\"");
            connection
                    .createStatement()
                    .execute(
                            "CREATE TEMP TABLE scratch (day DATE, address STRUCT(zip INT, geo STRUCT(\"Lat deg\" DOUBLE)))");
            InputParser.NameAtCursor name = InputParser.NameAtCursor.of(input.replace("|", ""), input.indexOf('|'));
            return new CompletionProvider(connection)
                    .getCompletions(name.line(), name.cursor() - name.word().length(), name.word());
        }
    }

    @Test
    void completesTableNamesAfterFromOrSchema() throws SQLException {
        assertThat(getCompletions("SELECT * FROM T|")).containsExactly("trips");
        assertThat(getCompletions("SELECT * FROM sc|")).containsExactly("scratch");
        assertThat(getCompletions("SELECT * FROM trips JOIN main.z|"))
                .containsExactlyInAnyOrder("zones", "\"zone notes\"");
        assertThat(getCompletions("DESCRIBE \"zone n|")).containsExactly("\"zone notes\"");
    }

    @Test
    void completesColumnsOfReferencedTables() throws SQLException {
        assertThat(getCompletions("SELECT max(p|) FROM trips")).containsExactly("pickup_at", "passengers", "payment");
        assertThat(getCompletions("SELECT * FROM zones z WHERE z.n|")).containsExactly("name");
        assertThat(getCompletions("SELECT zones.p| FROM trips, zones")).isEmpty();
        assertThat(getCompletions("SELECT n|")).containsExactlyInAnyOrder("name", "\"Net fare\"");
    }

    @Test
    void completesPathsAndTheirColumns() throws SQLException {
        assertThat(getCompletions("SELECT 'it''s' FROM 'tr|")).containsExactly("'trips.parquet'");
        assertThat(getCompletions("FROM read_parquet(['trips.parquet', './z|")).containsExactly("'./zones.parquet'");
        assertThat(getCompletions("FROM trips WHERE payment = 'tr|")).isEmpty();
        assertThat(getCompletions("SELECT n| FROM 'zones.parquet' z")).containsExactly("name");
    }

    @Test
    void ignoresQuotesInCommentsAndDollarQuotedStrings() throws SQLException {
        assertThat(getCompletions("SELECT /* it's */ $$\"$$, na| FROM zones")).containsExactly("name");
    }

    @Test
    void completesStructFields() throws SQLException {
        assertThat(getCompletions("SELECT address.| FROM scratch")).containsExactly("zip", "geo");
        assertThat(getCompletions("SELECT s.address.geo.| FROM trips, scratch s"))
                .containsExactly("\"Lat deg\"");
    }

    @Test
    void highlightsKeywordsOutsideQuotesAndComments() {
        assertThat(new SqlHighlighter(new Theme(true, true, true))
                        .addColors(new AttributedString("select t.end, \"from\", $a$'$a$, x1 + 1.5 -- or"))
                        .toAnsi())
                .isEqualTo(
                        "\033[34;1mselect\033[0m t.end, \"from\", \033[32m$a$'$a$\033[0m, x1 + \033[33m1.5\033[0m \033[2m-- or\033[0m");
    }

    @Test
    void completesKeywordsInTypedCase() throws SQLException {
        assertThat(getCompletions("sel|")).containsExactly("select");
        assertThat(getCompletions("SELECT * FROM trips WHER|")).containsExactly("WHERE");
    }

    @Test
    void historyOmitsEntriesWithSecrets() {
        History history = new SecretFilteringHistory();
        List.of(
                        "!connect jdbc:parquet:s3://lake key secret",
                        "SELECT 1;\n !op jdbc:parquet:s3://lake key secret",
                        "jdbc:parquet:s3://lake?user=key&PASSWORD=secret",
                        "SELECT 's3://lake?sessionToken=secret';",
                        "SET GLOBAL s3_secret_access_key = 'secret';",
                        "CREATE OR REPLACE SECRET lake (TYPE s3, SECRET 'secret');",
                        "FROM 'https://host/t.parquet?signature=secret';",
                        "SELECT password FROM users;",
                        "!columns users")
                .forEach(history::add);
        assertThat(history)
                .extracting(History.Entry::line)
                .containsExactly("SELECT password FROM users;", "!columns users");
    }
}
