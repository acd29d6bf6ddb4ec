package io.parquetjdbc.shell.print;

import io.parquetjdbc.shell.layout.TerminalText;
import java.io.IOException;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Prints a table without truncating values. Long strings wrap, and if the columns still exceed {@code maxWidth}, each
 * row is printed as name-value pairs. Column widths are measured one page at a time, so they may increase on later
 * pages.
 */
public record TablePrinter(int maxWidth, boolean useBoxDrawing, boolean showHeader, String nullString)
        implements Printer {
    private static final int MAX_PAGE_ROWS = 1000;
    private static final int MAX_PAGE_CHARACTERS = 1 << 22;

    @Override
    public long print(ResultSet rows, Writer output) throws SQLException, IOException {
        List<OutputColumn> columns = OutputColumn.of(rows);
        List<String> labels = columns.stream()
                .map(column -> TerminalText.escapeControlCharacters(column.label()))
                .toList();
        List<List<String>> page = readPage(rows, columns.size());
        TableRenderer renderer =
                new TableRenderer(columns.stream().map(OutputColumn::valueKind).toList(), maxWidth, useBoxDrawing);
        renderer.measureRows(showHeader ? List.of(labels) : List.of());
        renderer.measureRows(page);
        if (!renderer.fitsMaxWidth() && !page.isEmpty()) {
            return printAsRecords(rows, page, labels, output);
        }
        renderer.addBorder(TableRenderer.Border.TOP);
        if (showHeader) {
            renderer.addRow(labels);
            if (!page.isEmpty()) {
                renderer.addBorder(TableRenderer.Border.MIDDLE);
            }
        }
        long rowCount = 0;
        while (!page.isEmpty()) {
            page.forEach(renderer::addRow);
            rowCount += page.size();
            renderer.writeTo(output);
            page = readPage(rows, columns.size());
            renderer.measureRows(page);
        }
        renderer.addBorder(TableRenderer.Border.BOTTOM);
        renderer.writeTo(output);
        return rowCount;
    }

    /** Returns the number of lines that the current row of {@code rows} would take, as an estimate for the others. */
    public int measureCurrentRow(ResultSet rows) throws SQLException {
        List<OutputColumn> columns = OutputColumn.of(rows);
        List<String> row = readRow(rows, columns.size());
        TableRenderer renderer =
                new TableRenderer(columns.stream().map(OutputColumn::valueKind).toList(), maxWidth, useBoxDrawing);
        renderer.measureRows(
                List.of(row, columns.stream().map(OutputColumn::label).toList()));
        return renderer.fitsMaxWidth() ? renderer.addRow(row) : columns.size() + 1;
    }

    private long printAsRecords(ResultSet rows, List<List<String>> firstPage, List<String> labels, Writer output)
            throws SQLException, IOException {
        TableRenderer renderer = new TableRenderer(
                List.of(OutputColumn.ValueKind.TEXT, OutputColumn.ValueKind.TEXT), maxWidth, useBoxDrawing);
        long rowCount = 0;
        for (List<List<String>> page = firstPage; !page.isEmpty(); page = readPage(rows, labels.size())) {
            page.forEach(row -> renderer.measureRows(zipWithLabels(labels, row)));
            for (List<String> row : page) {
                renderer.addBorder(rowCount++ == 0 ? TableRenderer.Border.TOP : TableRenderer.Border.MIDDLE);
                zipWithLabels(labels, row).forEach(renderer::addRow);
            }
            renderer.writeTo(output);
        }
        renderer.addBorder(TableRenderer.Border.BOTTOM);
        renderer.writeTo(output);
        return rowCount;
    }

    private static List<List<String>> zipWithLabels(List<String> labels, List<String> row) {
        List<List<String>> pairs = new ArrayList<>();
        for (int i = 0; i < labels.size(); i++) {
            pairs.add(List.of(labels.get(i), row.get(i)));
        }
        return pairs;
    }

    private List<List<String>> readPage(ResultSet rows, int columnCount) throws SQLException {
        List<List<String>> page = new ArrayList<>();
        long characterCount = 0;
        while (page.size() < MAX_PAGE_ROWS && characterCount < MAX_PAGE_CHARACTERS && rows.next()) {
            page.add(readRow(rows, columnCount));
            for (String text : page.getLast()) {
                characterCount += text.length();
            }
        }
        return page;
    }

    private List<String> readRow(ResultSet rows, int columnCount) throws SQLException {
        List<String> row = new ArrayList<>(columnCount);
        for (int i = 1; i <= columnCount; i++) {
            String text = rows.getString(i);
            row.add(text == null ? nullString : TerminalText.escapeControlCharacters(text));
        }
        return row;
    }
}
