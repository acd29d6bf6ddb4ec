package io.parquetjdbc.expression.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.JsonCopier;
import io.parquetjdbc.type.JsonSyntaxException;
import io.parquetjdbc.type.Utf8Buffer;
import io.parquetjdbc.type.Utf8JsonParser;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JsonTreeTest {
    private final JsonTree tree = new JsonTree();

    @Test
    void agreesWithStreamingParserOnMutatedDocuments() {
        String document = " {\"id\": [1, -0.5e+10, true, null, {}, []], \"caf\\u00e9\": {\"key\": \"\\/ \\\"日\\\"\"}} ";
        String alphabet = "{}[],:\"\\ 01-.etu";
        Random random = new Random(1);
        int validCount = 0;
        for (int round = 0; round < 2000; round++) {
            int index = random.nextInt(document.length());
            String inserted = random.nextBoolean() ? "" + alphabet.charAt(random.nextInt(alphabet.length())) : "";
            String json = new StringBuilder(document)
                    .replace(index, index + random.nextInt(2), inserted)
                    .toString();
            tree.clear();
            try {
                String expected = copyCompact(json);
                assertThat(format(tree.parse(json), DataType.JSON)).isEqualTo(expected);
                validCount++;
            } catch (JsonSyntaxException e) {
                assertThatThrownBy(() -> tree.parse(json))
                        .isInstanceOf(ParquetException.class)
                        .hasMessageContaining(e.getReason());
            }
        }
        assertThat(validCount).isBetween(500, 1800);
    }

    @Test
    void keepsLastValueOfEqualKeys() {
        assertThat(format(tree.parse("{\"a\": 1, \"b\": 2, \"\\u0061\": [3]}"), DataType.JSON))
                .isEqualTo("{\"a\":[3],\"b\":2}");
        assertThat(format(
                        tree.parse("{" + createFields(0, 200, "0") + "," + createFields(0, 200, "1") + "}"),
                        DataType.JSON))
                .isEqualTo("{" + createFields(0, 200, "1") + "}");
    }

    @Test
    void appliesRetainedPatchToEachLargeObject() {
        int patch = tree.parse("{" + createFields(0, 100, "null") + "," + createFields(150, 300, "{\"b\":2}") + "}");
        tree.retainNodes();
        for (int row = 0; row < 2; row++) {
            tree.clear();
            String value = "{\"a\":" + row + "}";
            int root = tree.parse("{" + createFields(0, 200, value) + "}");
            assertThat(format(new JsonEdits(tree).mergePatch(root, patch), DataType.JSON))
                    .isEqualTo("{" + createFields(100, 150, value) + ","
                            + createFields(150, 200, "{\"a\":" + row + ",\"b\":2}") + ","
                            + createFields(200, 300, "{\"b\":2}") + "}");
        }
    }

    @Test
    void sortsKeysByDecodedText() {
        int root = tree.parse("{\"é\": 1, \"aa\": 2, \"b\": 3, \"\\n\": 4, \"a\": {\"b!\": 5, \"b\": 6, \"c\": 1e2}}");
        assertThat(format(root, DataType.JSONB))
                .isEqualTo("{\"\\n\": 4, \"a\": {\"b\": 6, \"c\": 100, \"b!\": 5}, \"b\": 3, \"aa\": 2, \"é\": 1}");
        assertThat(format(root, DataType.VARIANT))
                .isEqualTo("{\"\\n\":4,\"a\":{\"b\":6,\"b!\":5,\"c\":1e2},\"aa\":2,\"b\":3,\"é\":1}");
    }

    private static String createFields(int from, int to, String value) {
        return IntStream.range(from, to)
                .mapToObj(i -> "\"k" + i + "\":" + value)
                .collect(Collectors.joining(","));
    }

    private String format(int root, DataType type) {
        return decode(new JsonTreeWriter(tree, type).format(root));
    }

    private static String copyCompact(String json) {
        byte[] bytes = json.getBytes(UTF_8);
        Utf8JsonParser parser = new Utf8JsonParser(false);
        Utf8Buffer output = Utf8Buffer.createForValues();
        JsonCopier.copyCompact(parser, parser.readRoot(bytes, 0, bytes.length), output);
        parser.finishDocument();
        return decode(output);
    }

    private static String decode(Utf8Buffer buffer) {
        return new String(buffer.getBytes(), 0, buffer.size(), UTF_8);
    }
}
