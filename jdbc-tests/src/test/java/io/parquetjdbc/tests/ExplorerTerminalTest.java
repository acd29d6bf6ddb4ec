package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drives {@code parquet-sql --explore} in a terminal. */
@Tag("slow")
class ExplorerTerminalTest {
    @TempDir
    Path directory;

    /** Writes {@code orders.parquet}, with 4 row groups of 50,000 rows, in which {@code id} ascends and {@code city} does not. */
    private Path writeOrders() throws SQLException {
        try (Connection connection = Sql.connect(directory, "writable");
                Statement statement = connection.createStatement()) {
            statement.execute("""
                    COPY (SELECT range AS id, ['東京', 'Paris', chr(27) || '[2Jwipe'][range % 3 + 1] AS city, {'zip': range % 7} AS address
                        FROM range(200000)) TO 'orders.parquet' (ROW_GROUP_SIZE 50000, BLOOM_FILTER (id))""");
        }
        return directory.resolve("orders.parquet");
    }

    private TmuxTerminal startExplorer(String location, String... environmentAssignments) throws Exception {
        return new TmuxTerminal(directory, List.of(environmentAssignments), "--explore", location);
    }

    @Test
    void navigatesFromTablesToPagesIndexesAndRows() throws Exception {
        writeOrders();
        Files.writeString(directory.resolve("people.csv"), "id,name\n1,Ada\n2,Bo\n");
        try (TmuxTerminal terminal = startExplorer(".")) {
            terminal.waitForText("2 tables", "▸ orders", "not Parquet", "→ open", "q quit");
            terminal.pressKeys("Right")
                    .waitForText("200,000 rows · 4 row groups · 3 columns", "▸ id", "address.zip", "▆", "1 of 3");
            terminal.pressKeys("Tab")
                    .waitForText(
                            "Value ranges of columns 1 to 3 of 3",
                            "━━━━············",
                            "············━━━━",
                            "━━━━━━━━━━━━━━━━");
            terminal.pressKeys("Tab").waitForText("└ zip", "BYTE_ARRAY");
            terminal.pressKeys("Tab")
                    .waitForText("1 of 200,000", "0  東京         {\"zip\":0}", "2  \\x1b[2Jwipe  {\"zip\":2}");
            terminal.typeText(":150000\r").waitForText("▸ 150,000  150000  東京", "150,001 of 200,000");
            terminal.pressKeys("Enter").waitForText("› row 150000", "{\"zip\":4}", "1 of 3");
            terminal.pressKeys("Left").typeText("/19999\r").waitForText("▸  19,999", "199,990", "1 of 12");
            terminal.pressKeys("Tab").waitForText("Writer", "Footer", "of the file");

            terminal.pressKeys("Tab").waitForText("▸ id", "Share");
            terminal.pressKeys("Right").waitForText("within the bounds of 1 of 4 row groups", "150000", "199999");
            terminal.pressKeys("Down", "Right")
                    .waitForText("› id › row group 1", "50,000 values", "Encoding", "DATA_V");
            terminal.pressKeys("3").waitForText("Range", "50000", "99999");
            terminal.pressKeys("5").waitForText("False positive rate");
            terminal.pressKeys("4").waitForText("First row", "from row 50,000");
            terminal.pressKeys("Right").waitForText("› page 0", "▸ 50,000  50000");

            terminal.pressKeys("Left", "Left", "Left").typeText("/CIT\r").waitForText("▸ city", "1 of 1");
            terminal.pressKeys("Right").waitForText("within the bounds of 4 of 4 row groups");
            terminal.pressKeys("Right", "2").waitForText("Id  Value", "Paris", "\\x1b[2Jwipe", "1 of 3");
            terminal.pressKeys("5").waitForText("no usable Bloom filter");
            terminal.pressKeys("Left", "Left", "Left", "Down", "Right").waitForText("› people", "Ada", "1 of 2");
            terminal.pressKeys("?").waitForText("Sort by size");
            terminal.pressKeys("x", "q").assertExitsRestored(0);
            terminal.waitForText("Original screen");
        }
    }

    @Test
    void showsErrorsOfCorruptFilesAndStaysUsable() throws Exception {
        byte[] bytes = Files.readAllBytes(writeOrders());
        Path table = Files.createDirectories(directory.resolve("lake/orders"));
        Files.write(table.resolve("part-0\033]0;title\007.parquet"), Arrays.copyOf(bytes, 100));
        Arrays.fill(bytes, 4, 40, (byte) 0xff);
        Files.write(table.resolve("part-1.parquet"), bytes);
        try (TmuxTerminal terminal = startExplorer("lake")) {
            terminal.waitForText("▸ part-0\\x1b]0;title\\x07.parquet", "unreadable", "200,000", "Error", "truncated");
            terminal.pressKeys("Down", "Right").waitForText("▸ id", "1 of 3");
            terminal.pressKeys("4").waitForText("Cannot read column id in row group 0");
            terminal.pressKeys("Right").waitForText("Column 2 of 3", "Paris");
            terminal.pressKeys("Left", "End").waitForText("▸ 199,999  199999");
            terminal.pressKeys("C-c").assertExitsRestored(0);
        }
    }

    @Test
    void adaptsToSizeEncodingAndNoColorAndRestoresTerminalOnSigterm() throws Exception {
        writeOrders();
        try (TmuxTerminal terminal = startExplorer("orders.parquet", "LC_ALL=C", "NO_COLOR=1")) {
            assertThat(terminal.waitForText("> id", "####", "Right open")).matches("\\p{ASCII}*");
            assertThat(terminal.captureStyledScreen()).contains("7m").doesNotContainPattern("\033\\[[\\d;]*3[0-8]m");
            // An unknown escape sequence is one key, whose characters select no tab.
            terminal.pressKeys("4", "C-F5").waitForText("\\u6771\\u4eac");
            terminal.resizeScreen(120, 40);
            assertThat(terminal.waitForText("  31  Paris", "-".repeat(70), "1 of 200,000 -", "q quit")
                            .lines())
                    .hasSize(40)
                    .last()
                    .asString()
                    .contains("q quit");
            terminal.resizeScreen(20, 5);
            terminal.waitForText("Enlarge to 30 x 10");
            terminal.resizeScreen(40, 12);
            terminal.waitForText("Paris", "q quit");
            terminal.terminateShell();
            terminal.assertExitsRestored(143);
            terminal.waitForText("Original screen\nExit status 143");
        }
    }

    @Test
    void rejectsTerminalWithoutCursorAddressing() throws Exception {
        try (TmuxTerminal terminal = startExplorer(".", "TERM=dumb")) {
            terminal.waitForText("needs a terminal with cursor addressing");
            terminal.assertExitsRestored(1);
        }
    }
}
