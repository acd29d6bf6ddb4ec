package io.parquetjdbc.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.vector.BytesVector;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class TextCollationTest {
    private static void assertKeyIsLowerCase(byte[] text) {
        BytesVector strings = new BytesVector();
        strings.append(text, 0, text.length);
        BytesVector keys = new BytesVector();
        keys.reset(1);
        TextCollation.NOCASE.writeKey(strings, 0, keys);
        int[] lowerCase =
                new String(text, UTF_8).codePoints().map(Character::toLowerCase).toArray();
        assertThat(Arrays.copyOfRange(keys.data(), keys.starts()[0], keys.starts()[0] + keys.lengths()[0]))
                .isEqualTo(new String(lowerCase, 0, lowerCase.length).getBytes(UTF_8));
    }

    @Test
    void keyIsLowerCaseOfEachCharacter() {
        for (int codePoint = 0; codePoint < 0x11000; codePoint += codePoint < 0x3000 ? 1 : 7) {
            assertKeyIsLowerCase(("AZ@[az-QUERY" + Character.toString(codePoint) + "Я").getBytes(UTF_8));
        }
    }

    @Test
    void keyReplacesInvalidBytes() {
        for (String hex : List.of("41d0", "41d041", "80", "c181", "e08181", "eda080", "e282", "ff41")) {
            assertKeyIsLowerCase(HexFormat.of().parseHex(hex));
        }
    }
}
