package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drives the shell's prompt in a terminal. */
@Tag("slow")
class PromptTerminalTest {
    @TempDir
    Path directory;

    private TmuxTerminal startPrompt() throws Exception {
        Sql.writeParquet(
                directory.resolve("lake/year=2025/orders.parquet"),
                "SELECT range AS id, {'zip': 7, 'geo': {'latitude': 1.5}} AS address FROM range(100)");
        TmuxTerminal terminal = new TmuxTerminal(directory, List.of(), ".");
        terminal.waitForText("parquet>");
        return terminal;
    }

    /** Enters {@code input} on an empty screen, and returns the screen once it has {@code expectedText} and the next prompt. */
    private static String enterInput(TmuxTerminal terminal, String input, String expectedText) throws Exception {
        // The marker shows that the screen has been cleared of the previous prompts.
        terminal.pressKeys("C-l").typeText("-- marker").waitForText("parquet> -- marker");
        return terminal.pressKeys("C-u").typeText(input + "\r").waitForText(expectedText, "\nparquet>\n");
    }

    @Test
    void printsResultOneScreenAtATime() throws Exception {
        try (TmuxTerminal terminal = startPrompt()) {
            assertThat(enterInput(
                            terminal,
                            "SELECT range AS n FROM range(1000000000000);",
                            "Rows 1 to 17; !more shows the next"))
                    .contains("parquet> SELECT", "│  0 │", "│ 16 │")
                    .doesNotContain("│ 17 │");
            assertThat(enterInput(terminal, "!more", "Rows 18 to 34")).contains("│ 17 │", "│ 33 │");
            enterInput(terminal, "FROM range(17);", "17 rows");
            enterInput(terminal, "!more", "no more rows");
            enterInput(terminal, "FROM range(100);", "Rows 1 to 17");
            assertThat(enterInput(terminal, "!more all", "100 rows")).contains("│    99 │");
            assertThat(enterInput(terminal, "FROM range(100) LIMIT 50;", "50 rows"))
                    .contains("│    49 │");
            terminal.pressKeys("C-d").assertExitsRestored(0);
        }
    }

    @Test
    void summarizesHighlightsAndCompletes() throws Exception {
        try (TmuxTerminal terminal = startPrompt()) {
            assertThat(enterInput(terminal, "SUMMARIZE lake;", "3 columns of 100 rows"))
                    .containsPattern("id +BIGINT +0 +▇{10}  99 +100 +0%");
            terminal.typeText("FROM 'la\t").waitForText("FROM 'lake/");
            terminal.typeText("\t").waitForText("FROM 'lake/year=2025/");
            terminal.typeText("\t").waitForText("FROM 'lake/year=2025/orders.parquet'");
            terminal.typeText(" o SELECT o.address.g\t").waitForText("o.address.geo");
            terminal.typeText(".\t").waitForText("o.address.geo.latitude");
            assertThat(terminal.captureStyledScreen()).contains("\033[34mFROM", "\033[32m'lake/");
        }
    }

    @Test
    void omitsFileNamesWithControlCharactersFromCompletions() throws Exception {
        Files.createFile(directory.resolve("report\033]0;title\007.sql"));
        Files.createFile(directory.resolve("report.sql"));
        try (TmuxTerminal terminal = startPrompt()) {
            terminal.typeText("!run rep\t").waitForText("!run report.sql");
            terminal.pressKeys("C-u").typeText("FROM 'rep\t").waitForText("FROM 'report.sql'");
        }
    }

    @Test
    void escapesControlCharactersInEveryFormatAndInErrors() throws Exception {
        try (TmuxTerminal terminal = startPrompt()) {
            String value = "chr(27) || '[2J' || chr(155)";
            for (String format : List.of("table", "csv", "tsv", "vertical", "jsonl")) {
                String expected = format.equals("jsonl") ? "\\u001b[2J\\u009b" : "\\x1b[2J\\u009b";
                enterInput(terminal, "!outputformat " + format, format);
                assertThat(enterInput(terminal, "SELECT " + value + " AS v;", "1 row"))
                        .contains(expected);
            }
            assertThat(enterInput(terminal, "SELECT error(" + value + ");", "SQLState"))
                    .contains("\\x1b[2J\\u009b");
        }
    }
}
