package io.parquetjdbc.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Utf8JsonParserTest {
    private static final List<String> INVALID = List.of("invalid");
    private static final List<String> DOCUMENTS = List.of(
            "{\"a\":1,\"a longer key than 16\":[true,false,null],\"c\":{\"d\":-0.5e+10,\"\":\"\"}}",
            " [ 0 , 10.25 , \"caf\u00e9 \\\"q\\\" \\n\" , { \"k\\t\" : [ ] , \"\u65e5\" : { } } ] ",
            "[NaN,-Infinity,{\"x\":Infinity,},[1,],123456789012345678901234567890]",
            "\"plain text of several words\"",
            "[0,7,10.25,0.5,123456.7,1234567,12345678,1.234567,{\"k\":100}]",
            "[\"\\u00e9\\u0041\\u65e5\\/\\b\"]",
            "[".repeat(70) + "{\"a\":1}" + "]".repeat(70),
            "-12.5",
            "false");

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void fastPathsAgreeWithJacksonOnMutatedDocuments(boolean isLenient) {
        JsonFactory factory = JsonFactory.builder()
                .configure(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, isLenient)
                .configure(JsonReadFeature.ALLOW_TRAILING_COMMA, isLenient)
                .build();
        Utf8JsonParser parser = new Utf8JsonParser(isLenient);
        Random random = new Random(1);
        String alphabet = "{}[],:\"\\ \n01-+.eEtfnx/";
        int validCount = 0;
        for (int round = 0; round < 4000; round++) {
            StringBuilder json = new StringBuilder(DOCUMENTS.get(random.nextInt(DOCUMENTS.size())));
            for (int edits = random.nextInt(3); edits > 0; edits--) {
                int index = random.nextInt(json.length());
                String inserted = String.valueOf(alphabet.charAt(random.nextInt(alphabet.length())));
                json.replace(index, index + random.nextInt(2), random.nextBoolean() ? inserted : "");
            }
            List<String> expected = readWithJackson(factory, json.toString());
            // The bytes around the document must not be read.
            byte[] bytes = ("[\"" + json + (random.nextBoolean() ? "1\"]}\"\"\"\"\"\"\"\"" : "")).getBytes(UTF_8);

            assertThat(readTokens(parser, bytes, 2, 2 + json.toString().getBytes(UTF_8).length))
                    .as("%s", json)
                    .isEqualTo(expected);
            assertThat(isSkippable(parser, bytes, 2, 2 + json.toString().getBytes(UTF_8).length))
                    .as("skipping %s", json)
                    .isEqualTo(!expected.equals(INVALID));
            validCount += expected.equals(INVALID) ? 0 : 1;
        }
        assertThat(validCount).isBetween(1000, 3500);
    }

    @ParameterizedTest
    @ValueSource(strings = {"e9", "c0af", "e080af", "eda080", "f4908080", "f09f98", "80"})
    void rejectsInvalidUtf8(String hex) {
        byte[] bytes = HexFormat.of().parseHex("22" + hex + "22");

        assertThat(readTokens(new Utf8JsonParser(false), bytes, 0, bytes.length))
                .isEqualTo(INVALID);
    }

    @Test
    void decodesSurrogatePairEscape() {
        byte[] bytes = "\"\\ud83d\\ude00!\"".getBytes(UTF_8);
        assertThat(readTokens(new Utf8JsonParser(false), bytes, 0, bytes.length))
                .containsExactly("VALUE_STRING 😀!");
    }

    @Test
    void rejectsUnpairedSurrogateEscape() {
        Utf8JsonParser parser = new Utf8JsonParser(false);
        byte[] bytes = "\"\\ud83d\"".getBytes(UTF_8);

        assertThatThrownBy(() -> parser.loadScalar(parser.readRoot(bytes, 0, bytes.length)))
                .hasMessageContaining("surrogate");
    }

    private static List<String> readWithJackson(JsonFactory factory, String json) {
        List<String> tokens = new ArrayList<>();
        try (JsonParser parser = factory.createParser(json)) {
            do {
                if (parser.nextToken() == null) {
                    return INVALID;
                }
                tokens.add(parser.currentToken() + " "
                        + (parser.currentToken().asString() == null ? parser.getText() : ""));
            } while (!parser.getParsingContext().inRoot());
            return parser.nextToken() == null ? tokens : INVALID;
        } catch (IOException _) {
            return INVALID;
        }
    }

    private static List<String> readTokens(Utf8JsonParser parser, byte[] bytes, int from, int to) {
        List<String> tokens = new ArrayList<>();
        try {
            addTokens(parser, parser.readRoot(bytes, from, to), tokens);
            parser.finishDocument();
            return tokens;
        } catch (JsonSyntaxException _) {
            return INVALID;
        }
    }

    private static boolean isSkippable(Utf8JsonParser parser, byte[] bytes, int from, int to) {
        try {
            parser.readRoot(bytes, from, to);
            parser.finishDocument();
            return true;
        } catch (JsonSyntaxException _) {
            return false;
        }
    }

    private static void addTokens(Utf8JsonParser parser, JsonToken token, List<String> tokens) {
        if (token.asString() == null) {
            parser.loadScalar(token);
        }
        if (token.isNumeric() && parser.hasUnscaledValue()) {
            assertThat(BigDecimal.valueOf(parser.getUnscaledValue(), parser.getScale()))
                    .isEqualTo(parser.getTextAsString());
        }
        tokens.add(token + " " + (token.asString() == null ? parser.getTextAsString() : ""));
        for (JsonToken item = token; token.isStructStart() && !item.isStructEnd(); ) {
            item = parser.readItem();
            if (token == JsonToken.START_OBJECT && !item.isStructEnd()) {
                parser.loadKey();
                tokens.add(JsonToken.FIELD_NAME + " " + parser.getTextAsString());
            }
            addTokens(parser, item, tokens);
        }
    }
}
