package io.parquetjdbc.shell.print;

import static java.util.Objects.requireNonNullElse;

import io.parquetjdbc.shell.sql.SqlQuoting;
import io.parquetjdbc.shell.sql.SqlTypeNames;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One row of SUMMARIZE, by column label, and the aggregate that computes its histogram. */
record ColumnSummary(Map<String, @Nullable String> statistics) {
    static final int BUCKET_COUNT = 10;

    String getText(String label) {
        return requireNonNullElse(statistics.get(label), "");
    }

    boolean isNumber() {
        return SqlTypeNames.isNumberType(getText("column_type"));
    }

    /**
     * Returns the SQL for a list of counts of the column {@code name}, in equal intervals from its minimum to its maximum, or null if
     * its type has no such intervals.
     */
    @Nullable
    String createHistogramExpression(String name) {
        String type = getText("column_type");
        if (type.startsWith("ARRAY") || type.startsWith("MAP")) {
            return createBucketCounts("cardinality(" + name + ")", 0, BUCKET_COUNT, BUCKET_COUNT);
        } else if (statistics.get("min") == null) {
            return null;
        }
        String min = SqlQuoting.quoteString(getText("min"));
        String max = SqlQuoting.quoteString(getText("max"));
        long distinctCount = Long.parseLong(getText("approx_unique"));
        if (distinctCount == 1 || (distinctCount <= BUCKET_COUNT && !isNumber())) {
            return "map_values(histogram(" + name + "))";
        } else if (isNumber()) {
            return createNumberHistogram(name, type);
        } else if (SqlTypeNames.isTemporalType(type) || type.startsWith("INTERVAL")) {
            // The minimum is subtracted as a DECIMAL, since distinct bounds can round to the same DOUBLE.
            String minEpoch = "epoch(CAST(" + min + " AS " + type + "))";
            return getText("min").contains("infinity") || getText("max").contains("infinity")
                    ? null
                    : createBucketCounts(
                            "epoch(" + name + ") - " + minEpoch,
                            "0",
                            "epoch(CAST(" + max + " AS " + type + ")) - " + minEpoch,
                            BUCKET_COUNT);
        }
        return createTextHistogram(name, type.equals("UUID") || type.contains("BINARY"));
    }

    private @Nullable String createNumberHistogram(String name, String type) {
        double min = Double.parseDouble(getText("min"));
        double max = Double.parseDouble(getText("max"));
        if (type.contains("INT") && max - min < 1e9) {
            // Integer buckets have equal widths, since unequal ones would show peaks that are not in the data.
            long exactMin = Long.parseLong(getText("min"));
            return createIntegerBucketCounts(name + " - CAST('" + exactMin + "' AS BIGINT)", 0, (double)
                    (Long.parseLong(getText("max")) - exactMin));
        }
        return Double.isFinite(max - min) && min != max ? createBucketCounts(name, min, max, BUCKET_COUNT) : null;
    }

    /** Text is bucketed by its first character after the prefix that all values share. */
    private @Nullable String createTextHistogram(String name, boolean isHexadecimal) {
        int[] min = getText("min").codePoints().toArray();
        int[] max = getText("max").codePoints().toArray();
        int index = Arrays.mismatch(min, max);
        int first = index >= 0 && index < min.length ? min[index] : ' ';
        if (index < 0 || index == max.length || first > max[index]) {
            return null;
        }
        String character = "substr(CAST(" + name + " AS VARCHAR), " + (index + 1) + ", 1)";
        // The code points between 9 and a would be empty buckets.
        return isHexadecimal
                ? createIntegerBucketCounts(
                        "strpos('0123456789abcdef', " + character + ") - 1",
                        Math.max(0, Character.digit(first, 16)),
                        Character.digit(max[index], 16))
                : createIntegerBucketCounts("unicode(" + character + ")", first, max[index]);
    }

    private static String createIntegerBucketCounts(String expression, double min, double max) {
        double bucketWidth = Math.ceil((max - min + 1) / BUCKET_COUNT);
        int bucketCount = (int) Math.ceil((max - min + 1) / bucketWidth);
        return createBucketCounts(expression, min - 0.5, min - 0.5 + bucketCount * bucketWidth, bucketCount);
    }

    private static String createBucketCounts(String expression, double low, double high, int bucketCount) {
        return low < high
                ? createBucketCounts(expression, "DOUBLE '" + low + "'", "DOUBLE '" + high + "'", bucketCount)
                : "[count(" + expression + ")]";
    }

    /** The first and the last bucket include the values outside the bounds. */
    private static String createBucketCounts(String expression, String low, String high, int bucketCount) {
        String upperBounds = IntStream.range(1, bucketCount)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(", ", "[", bucketCount > 1 ? ", 1000]" : "1000]"));
        return "map_values(histogram(width_bucket(CAST(%s AS DOUBLE), %s, %s, %d), %s))"
                .formatted(expression, low, high, bucketCount, upperBounds);
    }
}
