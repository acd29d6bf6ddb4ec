package io.parquetjdbc.expression.function.text;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.DOUBLE;
import static io.parquetjdbc.type.DataType.INTEGER;
import static io.parquetjdbc.type.DataType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The scalar functions that JDBC's {@code {fn ...}} escape needs beyond those of the dialect. */
public final class OpenCliFunctions implements FunctionGroup {
    /** The Soundex digit of each letter from A to Z. A vowel (0) separates equal digits; H and W (-) do not. */
    private static final String SOUNDEX_DIGITS = "0123012-02245501262301-202";

    private static final int SOUNDEX_LENGTH = 4;

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "soundex(text)", VARCHAR, List.of(VARCHAR), values -> encodeSoundex((String) values[0]));
        registry.defineFunction(
                "difference(text, other)",
                INTEGER,
                List.of(VARCHAR, VARCHAR),
                values -> countSoundexMatches((String) values[0], (String) values[1]));
        // Rows are evaluated in parallel, so a sequence could not be repeated. Equal seeds give equal values.
        registry.defineOperator(
                "seeded random",
                1,
                1,
                call -> call.bindRowFunction(
                        DOUBLE, call.coerceTo(BIGINT), values -> new SplittableRandom((Long) values[0]).nextDouble()));
        registry.defineOperator("octet position", 2, 2, OpenCliFunctions::bindOctetPosition);
        // A number is multiplied by the unit in the second argument. Any other value is cast.
        registry.defineOperator(
                "convert to interval",
                2,
                2,
                call -> call.getArgumentType(0).isNumber()
                        ? call.bindFunction("*", call.getArgument(1), call.getArgument(0))
                        : call.binder().bindCast(call.getArgument(0), call.getArgumentType(1)));
    }

    /** Returns the American Soundex code of the ASCII letters in {@code text}, or the empty string if it has none. */
    private static String encodeSoundex(String text) {
        StringBuilder code = new StringBuilder();
        char previousDigit = '0';
        for (int i = 0; i < text.length() && code.length() < SOUNDEX_LENGTH; i++) {
            int letterIndex = (text.charAt(i) | 0x20) - 'a';
            if (letterIndex < 0 || letterIndex >= SOUNDEX_DIGITS.length()) {
                continue;
            }
            char digit = SOUNDEX_DIGITS.charAt(letterIndex);
            if (code.isEmpty()) {
                code.append((char) ('A' + letterIndex));
            } else if (digit > '0' && digit != previousDigit) {
                code.append(digit);
            }
            previousDigit = digit == '-' ? previousDigit : digit;
        }
        return code.isEmpty() ? "" : code + "0".repeat(SOUNDEX_LENGTH - code.length());
    }

    private static long countSoundexMatches(String text, String other) {
        String first = encodeSoundex(text);
        String second = encodeSoundex(other);
        return IntStream.range(0, Math.min(first.length(), second.length()))
                .filter(i -> first.charAt(i) == second.charAt(i))
                .count();
    }

    /** Binds the 1-based offset in UTF-8 bytes of the first argument within the second, or 0. */
    private static Expression bindOctetPosition(CallBinding call) {
        return call.bindRowFunction(BIGINT, call.coerceTo(VARCHAR, VARCHAR), values -> {
            String text = (String) values[1];
            int index = text.indexOf((String) values[0]);
            return index < 0 ? 0L : text.substring(0, index).getBytes(UTF_8).length + 1L;
        });
    }
}
