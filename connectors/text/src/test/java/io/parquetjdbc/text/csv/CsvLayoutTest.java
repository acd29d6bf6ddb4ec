package io.parquetjdbc.text.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.type.DataType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CsvLayoutTest extends CsvFixture {
    private static final String CANONICAL_CSV = "id,name,price\n1,Zoë,1234.50\n2,\"a, b\",-0.25\n";
    private static final List<String> EXPECTED_TABLE =
            List.of("id BIGINT|name VARCHAR|price DECIMAL(18,2)", "1|Zoë|1234.50", "2|a, b|-0.25");

    static Stream<String> provideFileVariants() {
        return Stream.of(
                CANONICAL_CSV,
                CANONICAL_CSV.strip(),
                "\uFEFF" + CANONICAL_CSV,
                CANONICAL_CSV.replace("\n", "\r\n"),
                CANONICAL_CSV.replace("\n", "\r"),
                "\n" + CANONICAL_CSV.replace("\n", "\n\n,,\n  \n"),
                CANONICAL_CSV.replace("\n", ",,\n"),
                "Prices\n" + CANONICAL_CSV,
                "Prices, by item\n\n" + CANONICAL_CSV,
                "Prices,,\n,,\n" + CANONICAL_CSV,
                "Exported:,2024-01-01\nBy:,Ann\n\n" + CANONICAL_CSV,
                "Item,,Money\n" + CANONICAL_CSV,
                "sep=,\n" + CANONICAL_CSV,
                "\uFEFFsep=;\r\nid;name;price\r\n1;Zoë;1.234,50\r\n2;a, b;-0,25\r\n",
                "id;name;price\n1;Zoë;1234,5\n2;a, b;0,25-\n",
                "id\tname\tprice\n1\tZoë\t1,234.50\n2\ta, b\t(0.25)\n",
                "id|name|price|\n1|Zoë|1 234.50|\n2|a, b|\u22120.25|\n",
                "id, name, price\n1, Zoë, 1234.50\n2, \"a, b\", -0.25\n",
                "\uFEFF\"id\";\"name\";\" price \"\n\"1\";\"Zoë\";\"1234.50\"\n\"2\";\"a, b\";\"-.25\"\n");
    }

    @ParameterizedTest
    @MethodSource("provideFileVariants")
    void readsFileVariantsAsSameTable(String text) {
        assertThat(readTable(text)).isEqualTo(EXPECTED_TABLE);
    }

    @Test
    void skipsTitlesAboveStringColumns() {
        for (String title : List.of("", "Cities\n", "Cities,\n,\n")) {
            assertThat(readTable(title + "city,land\nOslo,Norway\nGraz,Austria\n"))
                    .containsExactly("city VARCHAR|land VARCHAR", "Oslo|Norway", "Graz|Austria");
        }
    }

    @Test
    void readsTpcFilesWithoutHeaderOrTrailingColumn() {
        assertThat(readTable("0|AFRICA|a, b|\n1|ASIA||\n"))
                .containsExactly("column0 BIGINT|column1 VARCHAR|column2 VARCHAR", "0|AFRICA|a, b", "1|ASIA|NULL");
        assertThat(readTable("a|b|\nc|d|\n")).containsExactly("column0 VARCHAR|column1 VARCHAR", "a|b", "c|d");
        assertThat(readTable(
                        "0|AFRICA|\n", "columns", createOptions("key", DataType.INTEGER, "name", DataType.VARCHAR)))
                .containsExactly("key INTEGER|name VARCHAR", "0|AFRICA");
    }

    @Test
    void doesNotTreatPossibleRowAsHeader() {
        assertThat(readTable("1,5;2,5\n3,5;4,5\n"))
                .containsExactly("column0 DECIMAL(18,1)|column1 DECIMAL(18,1)", "1.5|2.5", "3.5|4.5");
        assertThat(readTable("a,b\nc,d\n", "names", List.of("x", "y")))
                .containsExactly("x VARCHAR|y VARCHAR", "a|b", "c|d");
        assertThat(readTable("X,Y\nc,d\n", "names", List.of("x", "y"))).containsExactly("x VARCHAR|y VARCHAR", "c|d");
        assertThat(readTable("a,,\nb,c,d\n", "names", List.of("x", "y", "z")))
                .containsExactly("x VARCHAR|y VARCHAR|z VARCHAR", "a|NULL|NULL", "b|c|d");
        assertThat(readTable("a,b\nx,\ny,n/a\nz,1\n")).containsExactly("a VARCHAR|b VARCHAR", "x|NULL", "y|n/a", "z|1");
        assertFails(
                () -> readTable("id,2023\n1,5\n2,6\n"),
                ErrorCode.INVALID_ARGUMENT,
                "line 1",
                "'id,2023'",
                "header = true");
        assertThat(readTable("id,2023\n1,5\n", "header", true)).containsExactly("id BIGINT|2023 BIGINT", "1|5");
        assertFails(() -> readTable("7\n1,2,3\n4,5,6\n"), ErrorCode.CORRUPT_FILE, "line 2", "3 fields");
    }

    @Test
    void deduplicatesColumnNames() {
        assertThat(readTable(",a,A,a_1,\"two\nlines\"\n0,1,2,3,4\n"))
                .containsExactly("column0 BIGINT|a BIGINT|A_2 BIGINT|a_1 BIGINT|two\nlines BIGINT", "0|1|2|3|4");
    }

    @Test
    void rejectsRowWithWrongFieldCount() {
        assertFails(
                () -> readTable("a,b,c\n1,x,y\n2,Smith, John,\n3,x,y\n"),
                ErrorCode.CORRUPT_FILE,
                "f.csv, line 3",
                "4 fields",
                "3 columns");
        assertFails(() -> readTable("a,b\n1,x\n2\n3,y\n"), ErrorCode.CORRUPT_FILE, "line 3", "null_padding");
        assertThat(readTable("a,b\n1,x\n2\n", "null_padding", true))
                .containsExactly("a BIGINT|b VARCHAR", "1|x", "2|NULL");
        assertFails(
                () -> readTable("1,2\n", "columns", Map.of("a", DataType.BIGINT)),
                ErrorCode.CORRUPT_FILE,
                "line 1",
                "2 fields");
        assertFails(
                () -> readTable("1,2\n", "names", List.of("a", "b", "c")),
                ErrorCode.INVALID_ARGUMENT,
                "3 columns are named");
    }

    @Test
    void suggestsOptionsForQuotingErrors() {
        assertFails(() -> readTable("a,b\n1,\"open\n2,x\n"), ErrorCode.CORRUPT_FILE, "line 2", "quote = ''");
        assertThat(readTable("a,b\n1,\"open\n2,x\n", "quote", ""))
                .containsExactly("a BIGINT|b VARCHAR", "1|\"open", "2|x");
        String escaped = "a,b\n1,\"x\\\"y, \\\\ \\n\"\n2,c:\\\n";
        assertFails(() -> readTable(escaped), ErrorCode.CORRUPT_FILE, "line 2", "escape = '\\'");
        assertThat(readTable(escaped, "escape", "\\"))
                .containsExactly("a BIGINT|b VARCHAR", "1|x\"y, \\ \\n", "2|c:\\");
    }

    @Test
    void readsUnquotedMarkerAsNull() {
        assertThat(readTable("a,b\n1,\n\"\",\"\"\n")).containsExactly("a BIGINT|b VARCHAR", "1|NULL", "NULL|");
        assertThat(readTable("a,b\n\\N,\\N\n1,\n,\"\\N\"\n", "nullstr", "\\N"))
                .containsExactly("a BIGINT|b VARCHAR", "NULL|NULL", "1|", "NULL|\\N");
        assertThat(readTable("a\n1\n\n2\n")).containsExactly("a BIGINT", "1", "NULL", "2");
        assertThat(readTable("a,b\n1,2\n,\n\n", "keep_empty_rows", true))
                .containsExactly("a BIGINT|b BIGINT", "1|2", "NULL|NULL");
    }

    @Test
    void appliesDialectOptions() {
        assertThat(readTable(
                        "x\ny\na::b\n# note\n'1'::'p::q'\n", "SEP", "::", "skip", 2L, "comment", "#", "quote", "'"))
                .containsExactly("a BIGINT|b VARCHAR", "1|p::q");
        assertThat(readTable(
                        "a\tb\n1\t2\n", "delim", "\\t", "all_varchar", true, "types", Map.of("B", DataType.TINYINT)))
                .containsExactly("a VARCHAR|b TINYINT", "1|2");
        assertFails(
                () -> readTable(CANONICAL_CSV, "delimeter", ";"),
                ErrorCode.INVALID_ARGUMENT,
                "delimeter",
                "delim, ",
                "thousands");
        assertFails(
                () -> readTable(CANONICAL_CSV, "header", "maybe"),
                ErrorCode.INVALID_ARGUMENT,
                "header",
                "true or false");
        assertFails(() -> readTable(CANONICAL_CSV, "skip", 9L), ErrorCode.INVALID_ARGUMENT, "skip");
        assertFails(
                () -> readTable(CANONICAL_CSV, "types", Map.of("cost", DataType.DOUBLE)),
                ErrorCode.UNKNOWN_COLUMN,
                "cost",
                "id, name, price");
    }

    @Test
    void requiresEncodingOptionForNonUtf8() {
        for (String encoding : List.of("windows-1252", "utf-16", "utf-16le")) {
            List<TextFile> files = List.of(createFile("f.csv", CANONICAL_CSV.getBytes(Charset.forName(encoding))));
            assertFails(() -> readTable(files), ErrorCode.CORRUPT_FILE, "f.csv", "encoding = ");
            assertThat(readTable(files, "encoding", encoding)).isEqualTo(EXPECTED_TABLE);
        }
    }

    @Test
    void readsGzipIncludingTrailer() throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream stream = new GZIPOutputStream(compressed)) {
            stream.write(CANONICAL_CSV.getBytes(UTF_8));
        }
        byte[] bytes = compressed.toByteArray();
        assertThat(readTable(List.of(createFile("f.csv.GZ", bytes)))).isEqualTo(EXPECTED_TABLE);
        assertThat(readTable(List.of(createFile("f", bytes)), "compression", "gzip"))
                .isEqualTo(EXPECTED_TABLE);
        assertFails(
                () -> readTable(List.of(createFile("f.gz", Arrays.copyOf(bytes, bytes.length - 4)))),
                ErrorCode.CORRUPT_FILE,
                "f.gz",
                "truncated");
    }

    @Test
    void mergesFilesByColumnName() {
        TextFile first = createFile("a.csv", "id,v\n1,2\n");
        assertThat(readTable(
                        List.of(first, createFile("empty.csv", ""), createFile("b.csv", "V;w;ID\n0.5;x;3\n")),
                        "filename",
                        true))
                .containsExactly(
                        "id BIGINT|v DECIMAL(18,1)|w VARCHAR|filename VARCHAR", "1|2.0|NULL|a.csv", "3|0.5|x|b.csv");
        assertFails(
                () -> readTable(List.of(first, createFile("b.csv", "x,y\n1,2\n"))),
                ErrorCode.TYPE_MISMATCH,
                "a.csv",
                "b.csv");
        assertFails(
                () -> readTable(List.of(first, createFile("b.csv", "1,2\n"))),
                ErrorCode.TYPE_MISMATCH,
                "a.csv",
                "b.csv (2 columns, no header)");
    }

    @Test
    void readsFileWithoutRowsIfColumnsAreKnown() {
        assertThat(readTable("a,b")).containsExactly("a VARCHAR|b VARCHAR");
        assertThat(readTable("", "columns", Map.of("a", DataType.DATE))).containsExactly("a DATE");
        assertFails(() -> readTable("\n"), ErrorCode.INVALID_ARGUMENT, "f.csv is empty");
    }

    @Test
    void rejectsInputAboveSizeLimits() {
        assertFails(() -> readTable("a,".repeat(10_000) + "a\n"), ErrorCode.LIMIT_EXCEEDED, "10,000 columns");
        assertFails(
                () -> readTable("a,b\n1,\"" + "x\n".repeat(4_100_000), "delim", ","),
                ErrorCode.LIMIT_EXCEEDED,
                "line 2",
                "8,000,000");
    }
}
