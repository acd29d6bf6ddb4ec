package io.parquetjdbc.shell.print;

import static java.util.Objects.requireNonNullElse;

import io.parquetjdbc.shell.layout.Cell;
import io.parquetjdbc.shell.layout.Grid;
import io.parquetjdbc.shell.layout.GridColumn;
import io.parquetjdbc.shell.layout.Quantities;
import io.parquetjdbc.shell.layout.Style;
import io.parquetjdbc.shell.layout.StyledLine;
import io.parquetjdbc.shell.layout.Theme;
import io.parquetjdbc.shell.sql.SqlToken;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints SUMMARIZE at the prompt: one line for each column, with a histogram, and as many statistics as fit in {@code maxWidth}. */
public final class SummaryPrinter {
    private static final Pattern SUMMARIZE = Pattern.compile("(?is)SUMMARIZE\\b\\s*(?:TABLE\\s+)?(.+)");
    private static final Pattern QUERY_START = Pattern.compile("(?i)(SELECT|WITH|FROM|VALUES|PIVOT|UNPIVOT)\\b|\\(");
    private static final int MIN_BOUND_WIDTH = 10;
    private static final MathContext PRECISION = new MathContext(4);
    private static final List<GridColumn> COLUMNS = List.of(
            GridColumn.ofText("column", 12, 0),
            GridColumn.ofText("type", 9, 4),
            GridColumn.ofText("min", MIN_BOUND_WIDTH, 2),
            GridColumn.ofText("histogram", ColumnSummary.BUCKET_COUNT, 1),
            GridColumn.ofText("max", MIN_BOUND_WIDTH, 2),
            GridColumn.ofNumber("distinct", 3),
            GridColumn.ofNumber("nulls", 3),
            GridColumn.ofNumber("avg", 5),
            GridColumn.ofNumber("std", 7),
            GridColumn.ofNumber("q25", 8),
            GridColumn.ofNumber("q50", 6),
            GridColumn.ofNumber("q75", 8));

    private final List<ColumnSummary> summaries = new ArrayList<>();
    private final String source;

    /** Runs queries for a caller that handles their progress and cancellation. */
    public interface QueryRunner {
        ResultSet runQuery(String sql) throws SQLException;
    }

    private SummaryPrinter(String source) {
        this.source = source;
    }

    /** Returns a printer if {@code sql} is a SUMMARIZE statement, or else null. */
    public static @Nullable SummaryPrinter forStatement(String sql) {
        Matcher matcher = SUMMARIZE.matcher(SqlToken.removeComments(sql));
        return matcher.matches() ? new SummaryPrinter(matcher.group(1)) : null;
    }

    /** Returns the lines for {@code summaryRows}, the statement's result. {@code runner} reads the source again, for the histograms. */
    public List<String> formatLines(ResultSet summaryRows, QueryRunner runner, Theme theme, int maxWidth)
            throws SQLException {
        List<OutputColumn> columns = OutputColumn.of(summaryRows);
        while (summaryRows.next()) {
            Map<String, @Nullable String> statistics = new HashMap<>();
            for (int i = 0; i < columns.size(); i++) {
                statistics.put(columns.get(i).label(), summaryRows.getString(i + 1));
            }
            summaries.add(new ColumnSummary(statistics));
        }
        Grid grid = new Grid(theme, COLUMNS);
        List<List<Cell>> rows = new ArrayList<>();
        try (ResultSet histograms = runner.runQuery(createHistogramQuery())) {
            histograms.next();
            for (ColumnSummary summary : summaries) {
                rows.add(createCells(summary, formatHistogram(histograms.getString(rows.size() + 1), theme)));
                grid.measureRow(rows.getLast());
            }
        }
        grid.fitWidth(maxWidth - 1);
        List<String> lines = new ArrayList<>(
                List.of(grid.appendHeader(new StyledLine(theme, maxWidth), -1).toAnsi()));
        rows.forEach(row -> lines.add(
                grid.appendRow(new StyledLine(theme, maxWidth), row, false).toAnsi()));
        if (!grid.getOmittedColumns().isEmpty()) {
            String omitted =
                    grid.getOmittedColumns().stream().map(GridColumn::header).collect(Collectors.joining(", "));
            lines.add(new StyledLine(theme, maxWidth)
                    .append("FROM (SUMMARIZE ...) also shows " + omitted, Style.MUTED)
                    .toAnsi());
        }
        return lines;
    }

    /** Describes the size of the source, after {@link #formatLines}. */
    public String formatSourceSize() {
        return Quantities.formatCount(summaries.size(), "column") + " of "
                + Quantities.formatCount(Long.parseLong(summaries.getFirst().getText("count")), "row");
    }

    private String createHistogramQuery() {
        List<String> names = IntStream.range(0, summaries.size())
                .mapToObj(index -> "c" + index)
                .toList();
        String aggregates = IntStream.range(0, summaries.size())
                .mapToObj(index ->
                        requireNonNullElse(summaries.get(index).createHistogramExpression(names.get(index)), "NULL"))
                .collect(Collectors.joining(", "));
        // count(*) ensures a result of one row.
        return "SELECT %s, count(*) FROM (%s%s) AS source(%s)"
                .formatted(
                        aggregates,
                        QUERY_START.matcher(source).lookingAt() ? "" : "FROM ",
                        source,
                        String.join(", ", names));
    }

    /** Returns a character for each count in {@code countList}. Only an empty bucket is blank. */
    private static String formatHistogram(@Nullable String countList, Theme theme) {
        long[] counts = Pattern.compile("\\d+")
                .matcher(requireNonNullElse(countList, ""))
                .results()
                .mapToLong(match -> Long.parseLong(match.group()))
                .toArray();
        long maxCount = Arrays.stream(counts).max().orElse(0);
        String levels = theme.selectGlyph(" ▁▂▃▄▅▆▇", " .:-=+*#");
        StringBuilder histogram = new StringBuilder();
        for (long count : counts) {
            int level =
                    count == 0 ? 0 : (int) Math.max(1, Math.round((double) count / maxCount * (levels.length() - 1)));
            histogram.append(levels.charAt(level));
        }
        return histogram.toString();
    }

    private static List<Cell> createCells(ColumnSummary summary, String histogram) {
        String nullPercentage = summary.getText("null_percentage");
        List<Cell> cells = new ArrayList<>(List.of(
                Cell.of(summary.getText("column_name")),
                Cell.of(summary.getText("column_type"), Style.TYPE),
                Cell.of(formatBound(summary, "min")),
                Cell.of(histogram, Style.SIZE),
                Cell.of(formatBound(summary, "max")),
                Cell.ofCount(Long.parseLong(summary.getText("approx_unique"))),
                nullPercentage.isEmpty() || nullPercentage.equals("0.0")
                        ? Cell.of("0%", Style.MUTED)
                        : Cell.of(formatNumber(nullPercentage) + "%")));
        Stream.of("avg", "std", "q25", "q50", "q75")
                .forEach(label -> cells.add(Cell.of(formatNumber(summary.getText(label)))));
        return cells;
    }

    /** Rounds both bounds if either is a long number, since truncation could remove its exponent or integer digits. */
    private static String formatBound(ColumnSummary summary, String label) {
        String bound = summary.getText(label);
        boolean hasLongBound =
                Math.max(summary.getText("min").length(), summary.getText("max").length()) > MIN_BOUND_WIDTH;
        return summary.isNumber() && hasLongBound ? formatNumber(bound) : bound;
    }

    /** Rounds {@code number} to four significant digits, but keeps all digits of an integer part that is short enough. */
    private static String formatNumber(String number) {
        if (number.isEmpty() || !Double.isFinite(Double.parseDouble(number))) {
            return number;
        }
        BigDecimal value = new BigDecimal(number);
        double magnitude = Math.abs(value.doubleValue());
        if (magnitude >= 1e9 || (magnitude > 0 && magnitude < 1e-3)) {
            return String.format(Locale.ROOT, "%.3e", value);
        }
        return (magnitude >= 1000
                        ? value.setScale(0, RoundingMode.HALF_UP)
                        : value.round(PRECISION).stripTrailingZeros())
                .toPlainString();
    }
}
