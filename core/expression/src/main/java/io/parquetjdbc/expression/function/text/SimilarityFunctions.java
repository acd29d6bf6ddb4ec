package io.parquetjdbc.expression.function.text;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.DOUBLE;
import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.LongVector;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** The distances and similarities of two strings, by code point. */
public final class SimilarityFunctions implements FunctionGroup {
    /** Two arrays of code points, and one of costs or trigrams. */
    private static final int SCRATCH_SIZE_FACTOR = 3 * CodePoints.SIZE_FACTOR;

    private static final int CODE_POINT_BITS = 21;

    /** A measure may overwrite its arguments. */
    private interface Measure {
        double compute(CodePoints first, CodePoints second);
    }

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "levenshtein, editdist3(text, other)",
                call -> bindMeasure(call, BIGINT, () -> new EditDistance()::computeLevenshtein));
        registry.defineFunction(
                "damerau_levenshtein(text, other)",
                call -> bindMeasure(call, BIGINT, () -> new EditDistance()::computeDamerauLevenshtein));
        registry.defineFunction(
                "hamming, mismatches(text, other)",
                call -> bindMeasure(call, BIGINT, () -> SimilarityFunctions::countMismatches));
        registry.defineFunction(
                "jaccard(text, other)", call -> bindMeasure(call, DOUBLE, () -> SimilarityFunctions::computeJaccard));
        registry.defineFunction(
                "similarity(text, other)",
                call -> call.binder()
                        .bindCast(
                                bindMeasure(
                                        call,
                                        DOUBLE,
                                        () -> (first, second) ->
                                                computeOverlap(listTrigrams(first), listTrigrams(second))),
                                DataType.REAL));
        registry.defineFunction(
                "jaro_similarity(text, other[, score_cutoff])",
                call -> bindWithCutoff(call, () -> new JaroSimilarity()::computeJaro));
        registry.defineFunction(
                "jaro_winkler_similarity(text, other[, score_cutoff])",
                call -> bindWithCutoff(call, () -> new JaroSimilarity()::computeJaroWinkler));
    }

    private static Expression bindWithCutoff(CallBinding call, Supplier<Measure> measureFactory) {
        if (call.getArgumentCount() == 2) {
            return bindMeasure(call, DOUBLE, measureFactory);
        }
        Expression similarity = call.bindFunction(call.name(), call.getArgument(0), call.getArgument(1));
        return call.bindRowLoop(DOUBLE, List.of(similarity, call.coerceTo(2, DOUBLE)), (arguments, result) -> row -> {
            double value = ((DoubleVector) arguments[0]).values()[row];
            ((DoubleVector) result).values()[row] = value >= ((DoubleVector) arguments[1]).values()[row] ? value : 0;
        });
    }

    private static Expression bindMeasure(CallBinding call, DataType type, Supplier<Measure> measureFactory) {
        return call.bindRowLoopWithScratch(
                SCRATCH_SIZE_FACTOR, type, call.coerceTo(VARCHAR, VARCHAR), (arguments, result) -> {
                    Measure measure = measureFactory.get();
                    CodePoints first = new CodePoints();
                    CodePoints second = new CodePoints();
                    return row -> {
                        double value = measure.compute(first.load(arguments[0], row), second.load(arguments[1], row));
                        if (result instanceof LongVector counts) {
                            counts.values()[row] = (long) value;
                        } else {
                            ((DoubleVector) result).values()[row] = value;
                        }
                    };
                });
    }

    private static double countMismatches(CodePoints first, CodePoints second) {
        if (first.length != second.length) {
            throw CallBinding.createInvalidArgumentError("The Hamming distance needs strings of equal length, not of "
                    + first.length + " and " + second.length + " characters");
        }
        int count = 0;
        for (int i = 0; i < first.length; i++) {
            count += first.values[i] == second.values[i] ? 0 : 1;
        }
        return count;
    }

    /** A set of ASCII characters is two words, so only other strings are sorted. */
    private static double computeJaccard(CodePoints first, CodePoints second) {
        if (first.length == 0 || second.length == 0) {
            throw CallBinding.createInvalidArgumentError("The strings of jaccard cannot be empty");
        } else if (getBlockMask(first, -1) != 0 || getBlockMask(second, -1) != 0) {
            return computeOverlap(
                    Arrays.stream(first.values, 0, first.length).asLongStream().toArray(),
                    Arrays.stream(second.values, 0, second.length)
                            .asLongStream()
                            .toArray());
        }
        double commonCount = 0;
        double totalCount = 0;
        for (int block = 0; block < 2; block++) {
            long firstMask = getBlockMask(first, block);
            long secondMask = getBlockMask(second, block);
            commonCount += Long.bitCount(firstMask & secondMask);
            totalCount += Long.bitCount(firstMask | secondMask);
        }
        return commonCount / totalCount;
    }

    /** Returns a bit for each code point of {@code text} in the {@code block} of 64, or outside ASCII if that is -1. */
    private static long getBlockMask(CodePoints text, int block) {
        long mask = 0;
        for (int i = 0; i < text.length; i++) {
            mask |= (text.values[i] < 128 ? text.values[i] >> 6 : -1) == block ? 1L << text.values[i] : 0;
        }
        return mask;
    }

    /** Returns the share of all distinct values that both arrays have, or 0 if they are empty. It sorts the arrays. */
    private static double computeOverlap(long[] first, long[] second) {
        Arrays.sort(first);
        Arrays.sort(second);
        int commonCount = 0;
        int totalCount = 0;
        for (int i = 0, j = 0; i < first.length || j < second.length; totalCount++) {
            long value = Math.min(
                    i < first.length ? first[i] : Long.MAX_VALUE, j < second.length ? second[j] : Long.MAX_VALUE);
            int firstEnd = skipValue(first, i, value);
            int secondEnd = skipValue(second, j, value);
            commonCount += firstEnd > i && secondEnd > j ? 1 : 0;
            i = firstEnd;
            j = secondEnd;
        }
        return totalCount == 0 ? 0 : (double) commonCount / totalCount;
    }

    @AllowInlining
    private static int skipValue(long[] sorted, int start, long value) {
        int index = start;
        while (index < sorted.length && sorted[index] == value) {
            index++;
        }
        return index;
    }

    /** Returns the trigrams of PostgreSQL's pg_trgm: those of each lower-case word, with two blanks before it and one after. */
    private static long[] listTrigrams(CodePoints text) {
        long[] trigrams = new long[text.length + 1];
        int count = 0;
        long trigram = 0;
        for (int i = 0; i <= text.length; i++) {
            int codePoint = i < text.length && Character.isLetterOrDigit(text.values[i])
                    ? Character.toLowerCase(text.values[i])
                    : 0;
            if (codePoint != 0 || trigram != 0) {
                trigrams[count++] = ((trigram << CODE_POINT_BITS) | codePoint) & Long.MAX_VALUE;
                trigram = codePoint == 0 ? 0 : trigrams[count - 1];
            }
        }
        return Arrays.copyOf(trigrams, count);
    }
}
