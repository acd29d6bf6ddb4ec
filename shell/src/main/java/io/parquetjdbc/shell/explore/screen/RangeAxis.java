package io.parquetjdbc.shell.explore.screen;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.shell.explore.query.Row;
import io.parquetjdbc.shell.layout.Cell;
import io.parquetjdbc.shell.layout.GridColumn;
import io.parquetjdbc.shell.layout.Quantities;
import io.parquetjdbc.shell.layout.Style;
import io.parquetjdbc.shell.sql.SqlTypeNames;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Maps the {@code stats_min} and {@code stats_max} of rows to one axis. Numbers, dates and times are scaled by value, and other types
 * by their rank among the bounds.
 */
final class RangeAxis {
    private static final String UTC_SUFFIX_REGEX = "(Z|\\+00(:00)?)$";
    private static final Comparator<String> CODE_POINT_ORDER =
            Comparator.comparing(text -> text.codePoints().toArray(), Arrays::compare);

    private final List<Row> rows;
    private final Map<String, Double> positions = new HashMap<>();

    RangeAxis(List<Row> rows, String sqlType) {
        this.rows = rows.stream().filter(RangeAxis::hasBounds).toList();
        List<String> bounds = this.rows.stream()
                .flatMap(row -> Stream.of(row.getText("stats_min"), row.getText("stats_max")))
                .distinct()
                .toList();
        if (SqlTypeNames.isNumberType(sqlType) || SqlTypeNames.isTemporalType(sqlType)) {
            bounds.forEach(bound -> positions.put(bound, parseBound(bound, sqlType)));
        } else {
            bounds.stream()
                    .sorted(CODE_POINT_ORDER)
                    .forEachOrdered(bound -> positions.put(bound, (double) positions.size()));
        }
        // Halving prevents an overflow of the difference.
        DoubleSummaryStatistics extent = positions.values().stream()
                .filter(Double::isFinite)
                .mapToDouble(value -> value / 2)
                .summaryStatistics();
        double length = extent.getMax() - extent.getMin();
        positions.replaceAll((_, value) -> Math.clamp(length > 0 ? (value / 2 - extent.getMin()) / length : 0.5, 0, 1));
    }

    private static boolean hasBounds(Row row) {
        return row.findText("stats_min") != null && row.findText("stats_max") != null;
    }

    /** Returns {@code bound} as a number. NaN and a date outside the range of {@code java.time} become an infinity. */
    private static double parseBound(String bound, String sqlType) {
        try {
            if (sqlType.startsWith("TIMESTAMP")) {
                // All bounds are formatted in UTC.
                LocalDateTime timestamp =
                        LocalDateTime.parse(bound.replace(' ', 'T').replaceFirst(UTC_SUFFIX_REGEX, ""));
                return timestamp.toEpochSecond(ZoneOffset.UTC) + timestamp.getNano() / 1e9;
            } else if (sqlType.startsWith("TIME")) {
                return (double) LocalTime.parse(bound.replaceFirst(UTC_SUFFIX_REGEX, ""))
                        .toNanoOfDay();
            } else if (sqlType.startsWith("DATE")) {
                return (double) LocalDate.parse(bound).toEpochDay();
            }
            return bound.equals("NaN") ? Double.POSITIVE_INFINITY : Double.parseDouble(bound);
        } catch (DateTimeParseException | NumberFormatException _) {
            return bound.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
    }

    private double getPosition(Row row, String label) {
        return requireNonNull(positions.get(row.getText(label)));
    }

    Cell createCell(Row row) {
        if (hasBounds(row)) {
            return positions.size() == 1
                    ? new Cell.Range(0, 1)
                    : new Cell.Range(getPosition(row, "stats_min"), getPosition(row, "stats_max"));
        }
        return Cell.of("no bounds", Style.MUTED);
    }

    /** Describes how much the ranges overlap, which determines how many of them a filter can skip. {@code noun} names one. */
    String formatOverlap(String noun) {
        if (rows.size() < 2) {
            return "";
        }
        double[] starts = rows.stream()
                .mapToDouble(row -> getPosition(row, "stats_min"))
                .sorted()
                .toArray();
        double[] ends = rows.stream()
                .mapToDouble(row -> getPosition(row, "stats_max"))
                .sorted()
                .toArray();
        double[] midpoints = rows.stream()
                .mapToDouble(row -> (getPosition(row, "stats_min") + getPosition(row, "stats_max")) / 2)
                .sorted()
                .toArray();
        long overlapCount = 0;
        int startCount = 0;
        int endCount = 0;
        for (double midpoint : midpoints) {
            while (startCount < starts.length && starts[startCount] <= midpoint) {
                startCount++;
            }
            while (endCount < ends.length && ends[endCount] < midpoint) {
                endCount++;
            }
            overlapCount += startCount - endCount;
        }
        return "A typical value is within the bounds of "
                + Quantities.formatCount(Math.round((double) overlapCount / rows.size())) + " of "
                + Quantities.formatCount(rows.size(), noun);
    }

    static String formatBounds(Row row) {
        return hasBounds(row) ? row.getText("stats_min") + " to " + row.getText("stats_max") : "no bounds";
    }

    /** Returns the columns for {@link #createCells}, whose first is {@code idHeader}. */
    static List<GridColumn> createColumns(String idHeader) {
        return List.of(
                GridColumn.ofNumber(idHeader, 0),
                GridColumn.ofText("Min", 12, 2),
                GridColumn.ofGraph("Range", 24, 1),
                GridColumn.ofText("Max", 12, 2),
                GridColumn.ofNumber("Nulls", 4),
                GridColumn.ofNumber("Size", 3));
    }

    List<Cell> createCells(long id, Row row, long size) {
        long nullCount = row.getLong("stats_null_count");
        return List.of(
                Cell.ofCount(id),
                Cell.of(row.findText("stats_min")),
                createCell(row),
                Cell.of(row.findText("stats_max")),
                Cell.of(
                        row.findText("stats_null_count") == null ? "?" : Quantities.formatCount(nullCount),
                        nullCount == 0 ? Style.MUTED : Style.PLAIN),
                Cell.ofBytes(size));
    }
}
