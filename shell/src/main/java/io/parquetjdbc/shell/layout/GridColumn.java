package io.parquetjdbc.shell.layout;

/**
 * A column of a {@link Grid}.
 *
 * @param minWidth the width below which the column is not truncated
 * @param dropOrder if the grid is too wide, the column with the greatest value is omitted first
 */
public record GridColumn(String header, Kind kind, int minWidth, int dropOrder) {
    public enum Kind {
        TEXT,
        NUMBER,
        /** Bars or ranges, which grow into the unused width. */
        GRAPH
    }

    public static GridColumn ofText(String header, int minWidth, int dropOrder) {
        return new GridColumn(header, Kind.TEXT, minWidth, dropOrder);
    }

    public static GridColumn ofNumber(String header, int dropOrder) {
        return new GridColumn(header, Kind.NUMBER, Integer.MAX_VALUE, dropOrder);
    }

    public static GridColumn ofGraph(String header, int minWidth, int dropOrder) {
        return new GridColumn(header, Kind.GRAPH, minWidth, dropOrder);
    }
}
