package io.parquetjdbc.benchmarks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Prints the results of one suite and their summary. */
final class SuiteReport {
    private final String suite;
    private final List<Map.Entry<String, Double>> ratios = new ArrayList<>();

    SuiteReport(String suite) {
        this.suite = suite;
        System.out.printf(
                "  %-44s %10s %10s %7s %10s %9s%n", "", "DuckDB ms", "driver ms", "ratio", "DuckDB MB", "driver MB");
    }

    /** Prints one result. Both arrays hold DuckDB's value and then this driver's; {@code peakBytes} may be empty. */
    void addResult(String name, double[] millis, long... peakBytes) {
        ratios.add(Map.entry(name, millis[0] / millis[1]));
        System.out.printf(
                "  %-44s %10.2f %10.2f %6.2fx%s%n",
                name,
                millis[0],
                millis[1],
                millis[0] / millis[1],
                peakBytes.length == 0 ? "" : " %10d %9d".formatted(peakBytes[0] >> 20, peakBytes[1] >> 20));
    }

    /** Returns the geometric mean of the ratios of the results whose names start with {@code namePrefix}. */
    double computeMeanRatio(String namePrefix) {
        return BenchmarkRunner.computeGeometricMean(ratios.stream()
                .filter(ratio -> ratio.getKey().startsWith(namePrefix))
                .map(Map.Entry::getValue)
                .toList());
    }

    void printSummary() {
        Map<String, List<Double>> byVariant = ratios.stream()
                .collect(Collectors.groupingBy(
                        line -> line.getKey().replaceFirst("/.*|[^/]*$", ""),
                        LinkedHashMap::new,
                        Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
        if (byVariant.size() > 1) {
            byVariant.forEach((variant, variantRatios) -> System.out.printf(
                    "%s, %s: %.2fx%n", suite, variant, BenchmarkRunner.computeGeometricMean(variantRatios)));
        }
        ratios.stream()
                .min(Map.Entry.comparingByValue())
                .ifPresent(worst -> System.out.printf(
                        "%s: %.2fx DuckDB, minimum %.2fx (%s)%n",
                        suite, computeMeanRatio(""), worst.getValue(), worst.getKey()));
    }
}
