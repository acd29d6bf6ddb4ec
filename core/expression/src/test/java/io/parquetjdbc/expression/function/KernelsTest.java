package io.parquetjdbc.expression.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.evaluate.Evaluator;
import io.parquetjdbc.expression.function.aggregate.QuickSelect;
import io.parquetjdbc.expression.function.regex.CompiledRegex;
import io.parquetjdbc.expression.function.regex.RegexMatcher;
import io.parquetjdbc.expression.function.text.LikePattern;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KernelsTest {
    private static String createRandomString(Random random, String alphabet, int lengthBound) {
        int[] codePoints = alphabet.codePoints().toArray();
        return IntStream.range(0, random.nextInt(lengthBound))
                .mapToObj(i -> Character.toString(codePoints[random.nextInt(codePoints.length)]))
                .collect(Collectors.joining());
    }

    @Test
    void likeMatchesEquivalentRegex() {
        Random random = new Random(1);
        int matchCount = 0;
        for (int round = 0; round < 100_000; round++) {
            String pattern = createRandomString(random, "abé😀%%%_", 7);
            String text = createRandomString(random, "aabé😀", 25);
            boolean expected = text.matches(pattern.replace("%", ".*").replace('_', '.'));
            assertThat(new LikePattern(pattern, "\\").matches(text))
                    .as("%s LIKE %s", text, pattern)
                    .isEqualTo(expected);
            matchCount += expected ? 1 : 0;
        }
        assertThat(matchCount).isGreaterThan(10_000);
    }

    @Test
    void likeOverAdjacentValuesMatchesEachValueAlone() {
        Random random = new Random(5);
        int matchCount = 0;
        for (int round = 0; round < 3000; round++) {
            LikePattern pattern = new LikePattern(
                    "%" + createRandomString(random, "aabé%_", 6) + (random.nextBoolean() ? "%" : ""), "");
            BytesVector page = new BytesVector();
            for (int i = 0; i < 20; i++) {
                page.append(createRandomString(random, "aabé", 7).getBytes(UTF_8));
            }
            int[] rows = random.ints(12, 0, page.size()).toArray();
            rows = round % 4 == 0
                    ? rows
                    : IntStream.of(rows).distinct().sorted().toArray();
            BytesVector values = new BytesVector();
            values.gather(page, rows, rows.length);
            long[] results = new long[rows.length];
            pattern.matchRows(values, rows.length, results);
            for (int i = 0; i < rows.length; i++) {
                assertThat(results[i]).isEqualTo(pattern.matches(values.string(i)) ? 1 : 0);
                matchCount += (int) results[i];
            }
        }
        assertThat(matchCount).isGreaterThan(3000);
    }

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void likeDoesNotBacktrack() {
        assertThat(new LikePattern("%a".repeat(200) + "%b%", "").matches("a".repeat(100_000)))
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 1000, 3_600_000_000L, 86_400_000_000_000L})
    void reciprocalDivisionMatchesFloorDiv(long divisor) {
        Random random = new Random(divisor);
        long[] values = LongStream.concat(
                        LongStream.of(Long.MIN_VALUE, Long.MAX_VALUE, 0, -1),
                        random.longs(10_000)
                                .map(value ->
                                        (value >> random.nextInt(64)) / divisor * divisor + random.nextInt(3) - 1))
                .toArray();
        long[] quotients = new long[values.length];
        TimestampScaling.floorDivide(values, divisor, quotients, values.length);
        assertThat(quotients)
                .isEqualTo(LongStream.of(values)
                        .map(value -> Math.floorDiv(value, divisor))
                        .toArray());
    }

    @Test
    void extractsLocalHourAcrossZoneTransitions() {
        ZoneId zone = ZoneId.of("America/New_York");
        DataType type = DataType.timestampTz(6);
        List<Instant> instants = LongStream.range(0, 4000)
                .mapToObj(i -> Instant.parse("2023-01-01T00:00:00Z").plusSeconds(i % 2000 * 19_800))
                .toList();
        FlatVector vector = type.newVector();
        instants.forEach(instant -> Values.append(type, vector, instant));
        Expression hour =
                new ExpressionBinder(zone, Instant.EPOCH, null).bindCall("hour", new Expression.Column(0, type));
        long[] hours = ((LongVector) Evaluator.of(hour)
                        .evaluate(new Batch(vector.size(), vector))
                        .flat())
                .values();
        assertThat(hours)
                .startsWith(instants.stream()
                        .mapToLong(instant -> instant.atZone(zone).getHour())
                        .toArray());
    }

    @Test
    void compiledRegexMatchesRe2Results() {
        Random random = new Random(2);
        List<String> tokens =
                List.of("a b é . \\d \\s \\w \\. [^a] [a-c\\d] [\\w-] * + ? *? ?? {2} {1,2} ( ( (?: ) ) )? | ^ $ \\n"
                        .split(" ", -1));
        int comparisonCount = 0;
        for (int round = 0; round < 60_000; round++) {
            String pattern = random.ints(1 + random.nextInt(7), 0, tokens.size())
                    .mapToObj(tokens::get)
                    .collect(Collectors.joining(
                            "", "", List.of("", "", "", ".*", ".*$").get(random.nextInt(5))));
            String text = createRandomString(random, round % 10 == 0 ? "ab😀\013" : "aab1. é\n\r-", 9);
            RegexMatcher matcher;
            try {
                matcher = new RegexMatcher(new CompiledRegex(pattern, round % 3 == 0 ? "s" : ""), () -> {});
            } catch (ParquetException e) {
                assertThat(e).hasMessageContaining("not a valid regular expression");
                continue;
            }
            assertThat(matcher.<String>apply(text, KernelsTest::describeMatches))
                    .as("%s in %s", pattern, text)
                    .isEqualTo(matcher.applyWithRe2(text, KernelsTest::describeMatches));
            comparisonCount++;
        }
        assertThat(comparisonCount).isGreaterThan(10_000);
    }

    private static String describeMatches(RegexMatcher matcher) {
        StringBuilder description = new StringBuilder();
        while (matcher.find()) {
            description
                    .append(matcher.getStart())
                    .append(IntStream.rangeClosed(0, matcher.getGroupCount())
                            .mapToObj(matcher::getGroup)
                            .toList());
        }
        return description + " " + matcher.matchesFully();
    }

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void regexTerminatesOnCatastrophicBacktrackingPattern() {
        assertThat(new RegexMatcher(new CompiledRegex("a*".repeat(40) + "b", ""), () -> {})
                        .<Boolean>apply("a".repeat(3000), RegexMatcher::find))
                .isFalse();
    }

    @Test
    void vectorizedCastsMatchRowWiseCasts() {
        Random random = new Random(3);
        Map<DataType, Supplier<Object>> samples = new LinkedHashMap<>();
        samples.put(DataType.DOUBLE, () -> (random.nextLong() >> random.nextInt(64)) / Math.pow(10, random.nextInt(5)));
        samples.put(DataType.REAL, () -> (double) ((random.nextInt() >> random.nextInt(32)) / 2f));
        samples.put(DataType.BIGINT, () -> random.nextLong() >> random.nextInt(64));
        samples.put(
                DataType.decimal(18, 4), () -> BigDecimal.valueOf(random.nextLong() >> (5 + random.nextInt(59)), 4));
        samples.put(DataType.VARCHAR, () -> createRandomString(random, "-0123456789012345678 ", 12));
        samples.put(
                DataType.timestamp(6),
                () -> LocalDateTime.of(1970, 1, 1, 0, 0)
                        .plus(random.nextLong() >> (5 + random.nextInt(59)), ChronoUnit.MICROS));
        samples.forEach((from, values) -> Stream.of(
                        DataType.SMALLINT,
                        DataType.BIGINT,
                        DataType.REAL,
                        DataType.decimal(9, 2),
                        DataType.decimal(30, 3),
                        DataType.VARCHAR)
                .filter(to -> ValueCasts.isDefined(from, to))
                .forEach(to -> Stream.generate(values)
                        .limit(2000)
                        .forEach(value -> assertThat(getResultOrErrorCode(() -> Evaluator.evaluateConstant(
                                        ExpressionBinder.DEFAULT.bindCast(new Expression.Literal(value, from), to))))
                                .as("%s as %s", value, to)
                                .isEqualTo(getResultOrErrorCode(
                                        () -> ValueCasts.convert(value, from, to, ZoneOffset.UTC))))));
    }

    private static Object getResultOrErrorCode(Supplier<Object> action) {
        try {
            return action.get();
        } catch (ParquetException e) {
            return e.code();
        }
    }

    @Test
    void quickSelectMatchesSortedOrder() {
        Random random = new Random(4);
        for (int round = 0; round < 300; round++) {
            int shift = random.nextInt(64);
            long[] values = random.longs(1 + random.nextInt(2000))
                    .map(value -> value % 50 == 0 ? Long.MIN_VALUE : value >> shift)
                    .toArray();
            LongVector vector = new LongVector();
            LongStream.of(values).forEach(vector::append);
            ListVector list = new ListVector(new LongVector());
            list.elements().appendRange(vector, 0, values.length);
            list.appendList(values.length);
            QuickSelect selection = new QuickSelect(list, 0, DataType.BIGINT);
            Arrays.sort(values);
            random.ints(5, 0, values.length)
                    .forEach(rank -> assertThat(selection.get(rank)).isEqualTo(values[rank]));
        }
    }
}
