package io.parquetjdbc.text.csv;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.runtime.BatchCursor;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.type.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Default options drop no row and change no value. */
class CsvFidelityTest extends CsvFixture {
    private static final String WIDE_TABLE = "id,name,age\n" + "7,Eve,30\n".repeat(8);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name\n1,Ann\n2,Bob\n",
                "Account,Balance\nChecking,100\n\n",
                "city,land\nOslo,Norway\n\n",
                "1,Ann\n\n",
                "id\n1\n",
                "name\nAnn\nBob\n",
                "Export\n5\n6\n"
            })
    void rejectsTableAboveHeader(String precedingTable) {
        long lineCount = precedingTable.lines().count();
        assertFails(() -> readTable(precedingTable + WIDE_TABLE), ErrorCode.INVALID_ARGUMENT, "skip = " + lineCount);
        assertThat(readTable(precedingTable + WIDE_TABLE, "skip", lineCount)).isEqualTo(readTable(WIDE_TABLE));
    }

    @ParameterizedTest
    @CsvSource({
        "'id,amount', '1,5', 'amount,id'",
        "'id,name', '1,a', 'id,city'",
        "'id,name', '1,a', 'ID,Name'",
        "'city,name', 'x,y', 'city,name'"
    })
    void rejectsSecondHeaderThatCouldBeRow(String header, String row, String secondHeader) {
        String text = String.join("\n", header, row, row, secondHeader, row);
        assertFails(() -> readTable(text), ErrorCode.INVALID_ARGUMENT, "line 4", "header = true");
        assertThat(readTable(text, "header", true)).hasSize(5).contains(secondHeader.replace(',', '|'));
    }

    @Test
    void skipsHeadersOfConcatenatedFiles() {
        assertThat(readTable("name,n\nname,1\nname,n\nb,2\nname,n\n"))
                .containsExactly("name VARCHAR|n BIGINT", "name|1", "b|2");
        assertThat(readTable("n,m\n1,2\n\uFEFFn,m\n3,4\n")).containsExactly("n BIGINT|m BIGINT", "1|2", "3|4");
        assertThat(readTable("a,b\nx,y\na,b\n", "header", true)).containsExactly("a VARCHAR|b VARCHAR", "x|y", "a|b");
        assertFails(
                () -> readTable("n,m\n1,2\n3,4\nn\n", "null_padding", true, "types", List.of(DataType.BIGINT)),
                ErrorCode.INVALID_CAST,
                "line 4");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " -> ", textBlock = """
            1.1|1.10|2.0 -> VARCHAR|1.1|1.10|2.0
            1.5|1.50|3.05 -> DECIMAL(18,2)|1.50|1.50|3.05
            2|2.0|7.10 -> DECIMAL(18,2)|2.00|2.00|7.10
            12E3|4571 -> VARCHAR|12E3|4571
            1E5|12e3 -> VARCHAR|1E5|12e3
            12E3|0.5 -> DOUBLE|12000.0|0.5
            12E3|1E-2 -> DOUBLE|12000.0|0.01
            2024-01-02|infinity|-infinity -> DATE|2024-01-02|infinity|-infinity
            infinity|2024-01-02 03:04:05 -> TIMESTAMP(6)|infinity|2024-01-02 03:04:05
            infinity -> VARCHAR|infinity
            09:00:00|24:00:00 -> TIME|09:00:00|24:00:00
            """)
    void infersLosslessType(String values, String expected) {
        assertThat(readColumn(values)).isEqualTo(expected);
    }

    @Test
    void rejectsFinalTotalsUnlessOptionIsSet() {
        String report = "id,amount\n1,5\n2,6\nTotal,11\n\n";
        assertFails(() -> readTable(report), ErrorCode.INVALID_ARGUMENT, "f.csv", "keep_total_rows");
        assertFails(
                () -> readTable("item,amount\n" + "a,1\n".repeat(200) + "Grand Total,200\n", "sample_size", 1L),
                ErrorCode.INVALID_ARGUMENT,
                "keep_total_rows");
        assertThat(readTable(report, "keep_total_rows", false))
                .containsExactly("id BIGINT|amount BIGINT", "1|5", "2|6");
        assertThat(readTable(report, "keep_total_rows", true)).endsWith("Total|11");
        assertThat(readTable("company,amount\nTotal,5\nShell,6\n")).hasSize(3);
    }

    @Test
    void rejectsAmbiguousLinesAroundHeader() {
        String withUnits = "item,weight\n,kg\na,5\nb,6\n";
        assertFails(() -> readTable(withUnits), ErrorCode.INVALID_ARGUMENT, "line 2", "units", "skip = 2");
        assertThat(readTable(withUnits, "skip", 2L, "names", List.of("item", "weight")))
                .containsExactly("item VARCHAR|weight BIGINT", "a|5", "b|6");
        assertThat(readTable(withUnits, "header", true)).hasSize(4);
        String withGroups = "Places,\ncity,land\nOslo,Norway\n";
        assertFails(() -> readTable(withGroups), ErrorCode.INVALID_ARGUMENT, "line 1", "skip = 1");
        assertThat(readTable(withGroups, "skip", 1L)).containsExactly("city VARCHAR|land VARCHAR", "Oslo|Norway");
    }

    @Test
    void readsVersionsAsVarchar() {
        assertThat(readTable("app_version,price\n1.9,1.9\n1.10,1.10\n"))
                .containsExactly("app_version VARCHAR|price DECIMAL(18,2)", "1.9|1.90", "1.10|1.10");
        assertFails(() -> readColumn("1.1|1.10", "sample_size", 1L), ErrorCode.INVALID_CAST, "'1.10'");
        assertFails(() -> readColumn("4571|12E3", "sample_size", 1L), ErrorCode.INVALID_CAST, "'12E3'");
        assertThat(readColumn("1.1|1.10", "types", Map.of("v", DataType.DOUBLE)))
                .isEqualTo("DOUBLE|1.1|1.1");
    }

    @Test
    void preservesFirstRowOfHeaderlessStrings() {
        assertThat(readTable("Ann,ann@example.com\nBob,bob@example.com\n"))
                .containsExactly("column0 VARCHAR|column1 VARCHAR", "Ann|ann@example.com", "Bob|bob@example.com");
        for (String text :
                List.of("Ann,Oslo\nBob,Graz\nEve,Oslo\n", "SKU-1,hat\nSKU-22,cap\n", "a,red\nb,red\nc,red\n")) {
            assertFails(() -> readTable(text), ErrorCode.INVALID_ARGUMENT, "line 1", "header = false");
            assertThat(readTable(text, "header", false))
                    .hasSize((int) text.lines().count() + 1);
        }
        assertThat(readTable("Type,Mail\nType,ann@example.com\n")).startsWith("Type VARCHAR|Mail VARCHAR");
        assertThat(readTable("name,kind\nAnn,kind\n")).startsWith("name VARCHAR|kind VARCHAR");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " -> ", textBlock = """
            SKU-1,Oslo/SKU-2,Graz/SKU-3,Oslo -> row
            Ann,DE,Active/Bob,FR,Active/Eve,US,Left -> row
            Ann,Oslo/Bob,Graz/Eve,Bern -> ambiguous
            Ann Lee/Bob Stone/Eve -> ambiguous
            hat,12 kg/cap,3 kg/bag,1 lb -> ambiguous
            DE,germany/FR,france/IT,italy -> ambiguous
            ann,oslo/bob,graz/eve,bern -> ambiguous
            ann,oslo/bob,graz -> ambiguous
            Ann,red/Bob,blue/Eve,green -> ambiguous
            New York,USA/Oslo,Norway/Graz,Austria -> ambiguous
            i went to the shop,happy/it rained all day,sad -> ambiguous
            太郎,東京/花子,大阪 -> ambiguous
            名前,都市/花子,大阪 -> header
            fruit,color/apple,red/kiwi,green -> header
            pet_breed,coat/collie,long/pug,short -> header
            col1,col2/apple,red/kiwi,green -> header
            p,q/apple,red/kiwi,green -> header
            machine,tier/web-01,gold/db.local,silver -> header
            quote,mood/i went to the shop,happy/it rained all day,sad -> header
            Name,City/Bob,Graz/Eve,Bern -> header
            First Name,HomeTown/Bob Stone,Graz/Eve Lee,Bern -> header
            ID,Capital/FR,Paris/IT,Rome -> header
            guest,born in/Bob,Graz/Eve,Bern -> header
            GUEST,BIRTHPLACE/Bob,Graz/Eve,Bern -> header
            Guest,Born In/Bob,Graz/Eve,Bern -> header
            """)
    void classifiesFirstLineOfStrings(String lines, String expectedRole) {
        String text = lines.replace('/', '\n');
        if (expectedRole.equals("ambiguous")) {
            assertFails(() -> readTable(text), ErrorCode.INVALID_ARGUMENT, "line 1", "header = false");
        } else {
            assertThat(readTable(text)).isEqualTo(readTable(text, "header", expectedRole.equals("header")));
        }
    }

    @Test
    void rejectsAmbiguousHeaderBelowTitle() {
        String text = "Customer list,,\nAnn,Oslo,Red\nBob,Graz,Blue\nEve,Bern,Pink\n";
        assertFails(() -> readTable(text), ErrorCode.INVALID_ARGUMENT, "line 2", "header = false", "skip = 1");
        assertThat(readTable(text, "header", false, "skip", 1L)).contains("Ann|Oslo|Red");
    }

    @Test
    void matchesQuotedNullMarkers() {
        String allQuoted = "\"n\",\"s\"\n\"1\",\"N/A\"\n\"N/A\",\"\"\n";
        List<String> markers = List.of("", "N/A");
        assertThat(readTable(allQuoted, "header", true)).endsWith("N/A|NULL");
        assertThat(readTable(allQuoted.replace("\"n\"", "n"), "header", true)).endsWith("N/A|");
        assertThat(readTable(allQuoted, "nullstr", markers, "header", true))
                .containsExactly("n BIGINT|s VARCHAR", "1|NULL", "NULL|NULL");
        assertThat(readTable(allQuoted, "nullstr", markers, "header", true, "allow_quoted_nulls", false))
                .containsExactly("n VARCHAR|s VARCHAR", "1|N/A", "N/A|");
        assertThat(readTable("\"n\",\"country\"\n1,\"NA\"\n2,NA\n", "nullstr", "NA"))
                .containsExactly("n BIGINT|country VARCHAR", "1|NA", "2|NULL");
    }

    @Test
    void preservesApostrophesOfOtherWriters() {
        assertThat(readTable("\"n\",\"s\"\n1,\"'=x\"\n")).endsWith("1|'=x");
        assertThat(readTable("n,s\n1,=y\n2,\"'=x\"\n")).endsWith("2|'=x");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2\n", "x\n"})
    void failsBeforeReturningRowsOfRewrittenFile(String newLine) throws IOException {
        TextFile file = createFile("f.csv", "a\n" + "1\n".repeat(200_000));
        try (QueryContext context = createContext(1);
                BatchCursor cursor =
                        openTable(List.of(file)).createScan(List.of(0), context).newCursor()) {
            cursor.openSplit(0);
            assertThat(cursor.next()).isNotNull();
            Files.writeString(Path.of(file.storedFile().location()), "a\n" + newLine.repeat(200_001));
            assertFails(cursor::next, ErrorCode.FILE_CHANGED, "f.csv");
        }
    }
}
