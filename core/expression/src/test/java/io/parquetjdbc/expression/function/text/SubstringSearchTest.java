package io.parquetjdbc.expression.function.text;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SubstringSearchTest {
    /** Repeats a short unit and mutates a few positions, since periodic text is what makes a search backtrack. */
    private static int[] createPeriodicText(Random random, int[] alphabet, int length) {
        int[] unit = random.ints(1 + random.nextInt(4), 0, alphabet.length).toArray();
        int[] text = new int[length];
        for (int i = 0; i < length; i++) {
            text[i] = alphabet[random.nextInt(40) == 0 ? random.nextInt(alphabet.length) : unit[i % unit.length]];
        }
        return text;
    }

    private static int[] createMutatedSubstring(Random random, int[] text, int[] alphabet, int length) {
        int[] pattern = new int[length];
        System.arraycopy(text, random.nextInt(text.length - length + 1), pattern, 0, length);
        pattern[random.nextInt(length)] = alphabet[random.nextInt(alphabet.length)];
        return pattern;
    }

    private static String codePointsToString(int[] codePoints) {
        return new String(codePoints, 0, codePoints.length);
    }

    @Test
    void bothAlgorithmsMatchIndexOf() {
        Random random = new Random(1);
        int[] alphabet = "abc".codePoints().toArray();
        int matchCount = 0;
        for (int round = 0; round < 20_000; round++) {
            int[] codePoints = createPeriodicText(random, alphabet, 200);
            String text = codePointsToString(codePoints);
            String pattern =
                    codePointsToString(createMutatedSubstring(random, codePoints, alphabet, 1 + random.nextInt(60)));
            byte[] data = text.getBytes(US_ASCII);
            byte[] padded = ("x" + pattern + "y").getBytes(US_ASCII);
            int from = random.nextInt(20);
            int limit = data.length - random.nextInt(20);
            int expected = text.indexOf(pattern, from, limit);
            int[] actual = {
                ByteSearch.find(data, from, limit, padded, 1, pattern.length()),
                TwoWaySearch.find(data, from, limit - pattern.length(), padded, 1, pattern.length())
            };
            assertThat(actual).as("%s in %s", pattern, text).containsExactly(expected, expected);
            matchCount += expected >= 0 ? 1 : 0;
        }
        assertThat(matchCount).isBetween(5_000, 15_000);
    }

    @Test
    void longLikeSegmentsMatchEquivalentRegex() {
        Random random = new Random(2);
        int[] alphabet = "aé😀".codePoints().toArray();
        int matchCount = 0;
        for (int round = 0; round < 1_500; round++) {
            int[] text = createPeriodicText(random, alphabet, 200);
            int[] segment = createMutatedSubstring(random, text, alphabet, 60 + random.nextInt(80));
            random.ints(random.nextInt(4), 0, segment.length).forEach(index -> segment[index] = '_');
            String pattern = "%" + codePointsToString(segment) + "%"
                    + random.ints(random.nextInt(30)).mapToObj(_ -> "_").collect(Collectors.joining()) + "%";
            boolean expected =
                    codePointsToString(text).matches(pattern.replace("%", ".*").replace('_', '.'));
            assertThat(new LikePattern(pattern, "").matches(codePointsToString(text)))
                    .as("%s LIKE %s", codePointsToString(text), pattern)
                    .isEqualTo(expected);
            matchCount += expected ? 1 : 0;
        }
        assertThat(matchCount).isBetween(200, 1_300);
    }

    /** A quadratic search would compare some 10^13 bytes. */
    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void searchesInLinearTimeWithNearMatchAtEveryIndex() {
        String pattern = "z".repeat(2_000_000) + "qz";
        String text = "z".repeat(8_000_000);
        assertThat(new LikePattern("%" + pattern + "%", "").matches(text)).isFalse();
        assertThat(new LikePattern("%" + pattern + "%", "").matches(text + "qz"))
                .isTrue();
    }
}
