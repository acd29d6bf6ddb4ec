package io.parquetjdbc.benchmarks;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;

/** Keeps the latest ratio of each workload and method in {@code dataDirectory}, and draws them as bars in an SVG file. */
record SpeedChart(Path dataDirectory) {
    private static final List<Map.Entry<String, String>> WORKLOAD_LABELS = List.of(
            Map.entry("tpch", "TPC-H"),
            Map.entry("tpcds", "TPC-DS"),
            Map.entry("clicks", "ClickBench shapes"),
            Map.entry("scan", "Scans"),
            Map.entry("lookup", "Lookups"));
    private static final List<Series> SERIES = List.of(
            new Series("first", "First run", "#e69f00"),
            new Series("interactive", "Interactive", "#56b4e9"),
            new Series("warm", "Warm", "#0072b2"));

    private static final int WIDTH = 720;
    private static final int AXIS_X = 150;
    private static final int PLOT_WIDTH = 520;
    private static final int PLOT_Y = 64;
    private static final int BAR_HEIGHT = 16;
    private static final int GROUP_HEIGHT = (SERIES.size() + 1) * BAR_HEIGHT;

    private record Series(String method, String label, String color) {}

    private Path getRatiosFile() {
        return dataDirectory.resolve("ratios.properties");
    }

    private Properties readRatios() throws IOException {
        Properties ratios = new Properties();
        if (Files.exists(getRatiosFile())) {
            try (Reader reader = Files.newBufferedReader(getRatiosFile())) {
                ratios.load(reader);
            }
        }
        return ratios;
    }

    void saveRatio(String method, String workload, double ratio) throws IOException {
        Properties ratios = readRatios();
        ratios.setProperty(method + "." + workload, String.valueOf(ratio));
        try (Writer writer = Files.newBufferedWriter(getRatiosFile())) {
            ratios.store(writer, null);
        }
    }

    /** A ratio that was never measured has no bar. */
    void writeSvg(Path file) throws IOException {
        Properties ratios = readRatios();
        double pixelsPerUnit = PLOT_WIDTH
                / ratios.values().stream()
                        .mapToDouble(ratio -> Double.parseDouble(ratio.toString()))
                        .max()
                        .orElse(1);
        int plotEnd = PLOT_Y + WORKLOAD_LABELS.size() * GROUP_HEIGHT;
        StringBuilder svg = new StringBuilder(formatLine(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13'>",
                WIDTH, plotEnd + 24));
        svg.append(formatLine("<rect width='100%%' height='100%%' fill='white'/>"));
        svg.append(formatText(AXIS_X, 20, "start", "DuckDB's time over ours on two cores; longer is better"));
        double parityX = AXIS_X + pixelsPerUnit;
        svg.append(formatLine(
                "<path d='M%.1f %dV%d' stroke='#999' stroke-dasharray='4 3'/>", parityX, PLOT_Y - 6, plotEnd));
        svg.append(formatText(parityX, plotEnd + 14, "middle", "DuckDB"));
        for (int seriesIndex = 0; seriesIndex < SERIES.size(); seriesIndex++) {
            Series series = SERIES.get(seriesIndex);
            int legendX = AXIS_X + 120 * seriesIndex;
            svg.append(formatBar(legendX, 32, BAR_HEIGHT, series));
            svg.append(formatText(legendX + BAR_HEIGHT + 5, 44, "start", series.label()));
            for (int i = 0; i < WORKLOAD_LABELS.size(); i++) {
                String value = ratios.getProperty(
                        series.method() + "." + WORKLOAD_LABELS.get(i).getKey());
                if (value != null) {
                    double ratio = Double.parseDouble(value);
                    int y = PLOT_Y + i * GROUP_HEIGHT + seriesIndex * BAR_HEIGHT;
                    svg.append(formatBar(AXIS_X, y, ratio * pixelsPerUnit, series));
                    double labelX = AXIS_X + Math.max(1, ratio) * pixelsPerUnit + 5;
                    svg.append(
                            formatText(labelX, y + BAR_HEIGHT - 4, "start", String.format(Locale.ROOT, "%.2f", ratio)));
                }
            }
        }
        for (int i = 0; i < WORKLOAD_LABELS.size(); i++) {
            int y = PLOT_Y + i * GROUP_HEIGHT + 2 * BAR_HEIGHT - 4;
            svg.append(formatText(AXIS_X - 10, y, "end", WORKLOAD_LABELS.get(i).getValue()));
        }
        Files.writeString(file, svg.append("</svg>\n"));
    }

    private static String formatBar(int x, int y, double width, Series series) {
        return formatLine(
                "<rect x='%d' y='%d' width='%.1f' height='%d' fill='%s'/>",
                x, y, width, BAR_HEIGHT - 2, series.color());
    }

    private static String formatText(double x, int y, String anchor, String text) {
        return formatLine("<text x='%.1f' y='%d' text-anchor='%s'>%s</text>", x, y, anchor, text);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String formatLine(String element, Object... values) {
        return String.format(Locale.ROOT, element, values) + "\n";
    }
}
