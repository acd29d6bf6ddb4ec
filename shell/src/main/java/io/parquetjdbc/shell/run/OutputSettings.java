package io.parquetjdbc.shell.run;

import io.parquetjdbc.shell.print.CsvPrinter;
import io.parquetjdbc.shell.print.JsonPrinter;
import io.parquetjdbc.shell.print.Printer;
import io.parquetjdbc.shell.print.TablePrinter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlline.BuiltInProperty;
import sqlline.SqlLineOpts;

/** Derives the printer and the page size from sqlline's current {@code options}. */
record OutputSettings(SqlLineOpts options, TerminalInfo terminalInfo) {
    private static final int DEFAULT_HEIGHT = 24;
    /** The statement, a table's borders and header, the outcome, and the next prompt. */
    private static final int NON_ROW_LINE_COUNT = 7;

    /** Returns the printer for the current output format, or null if sqlline implements that format. */
    @Nullable
    Printer findPrinter() {
        boolean showHeader = options.getShowHeader();
        String nullString = options.isDefault(BuiltInProperty.NULL_VALUE) ? null : options.getNullValue();
        return switch (options.getOutputFormat().toLowerCase(Locale.ROOT)) {
            case "table" ->
                new TablePrinter(
                        options.getMaxWidth(),
                        terminalInfo.supportsBoxDrawing(),
                        showHeader,
                        nullString == null ? "NULL" : nullString);
            case "csv" -> new CsvPrinter(options.getCsvDelimiter(), showHeader, nullString);
            case "tsv" -> new CsvPrinter("\t", showHeader, nullString);
            case "json" -> JsonPrinter.ARRAY;
            case "jsonl" -> JsonPrinter.LINES;
            default -> null;
        };
    }

    /** Whether a number, date or time format is set. */
    boolean hasValueFormat() {
        return !Stream.of(
                        BuiltInProperty.NUMBER_FORMAT,
                        BuiltInProperty.DATE_FORMAT,
                        BuiltInProperty.TIME_FORMAT,
                        BuiltInProperty.TIMESTAMP_FORMAT)
                .allMatch(options::isDefault);
    }

    /** Estimates the number of rows that fit on one screen, from the height of {@code currentRow}. */
    int countRowsPerScreen(ResultSet currentRow) throws SQLException {
        int linesPerRow = 1;
        if (findPrinter() instanceof TablePrinter table) {
            linesPerRow = table.measureCurrentRow(currentRow);
        } else if (options.getOutputFormat().equalsIgnoreCase("vertical")) {
            linesPerRow = currentRow.getMetaData().getColumnCount() + 1;
        }
        int height = options.getMaxHeight() > 0 ? options.getMaxHeight() : DEFAULT_HEIGHT;
        return Math.max(1, (height - NON_ROW_LINE_COUNT) / linesPerRow);
    }
}
