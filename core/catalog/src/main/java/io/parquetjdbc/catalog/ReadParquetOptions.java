package io.parquetjdbc.catalog;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.option.StatementOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options of {@code read_parquet}, which have DuckDB's names.
 *
 * @param fileNameColumn the name of a visible column with each row's file path, or null
 * @param fileRowNumber whether to add a visible column with each row's index in its file
 * @param hivePartitioning whether {@code key=value} directories are columns
 * @param binaryAsText whether to read byte arrays without an annotation as VARCHAR
 */
public record ReadParquetOptions(
        @Nullable String fileNameColumn, boolean fileRowNumber, boolean hivePartitioning, boolean binaryAsText) {
    static final ReadParquetOptions DEFAULTS = new ReadParquetOptions(null, false, true, false);

    private static final List<String> NAMES =
            List.of("filename", "file_row_number", "hive_partitioning", "binary_as_string", "union_by_name");

    static ReadParquetOptions parse(TableFunctionCall call) {
        StatementOptions options = new StatementOptions(call.options());
        String name = options.findUnknownName(NAMES);
        if (name != null) {
            throw new ParquetException(
                    ErrorCode.SYNTAX,
                    call.function() + " has no option " + name + IdentifierMatcher.formatSuggestion(name, NAMES));
        }
        if (!options.getBoolean("union_by_name", true)) {
            throw ParquetException.unsupported(
                    "union_by_name = false is not supported: files always merge by column name");
        }
        return new ReadParquetOptions(
                parseFileNameColumn(options),
                options.getBoolean("file_row_number", false),
                options.getBoolean("hive_partitioning", true),
                options.getBoolean("binary_as_string", false));
    }

    /** Returns the column name that the option {@code filename} gives or implies, or null. The readers of text files share it. */
    public static @Nullable String parseFileNameColumn(StatementOptions options) {
        if (options.getValue("filename") instanceof String name
                && !name.matches("(?i)true|false|t|f|yes|no|on|off|1|0|")) {
            return name;
        }
        return options.getBoolean("filename", false) ? "filename" : null;
    }

    /** Returns these options combined with the connection's {@code binaryAsText} setting, {@code isEnabled}. */
    ReadParquetOptions withBinaryAsText(boolean isEnabled) {
        return new ReadParquetOptions(fileNameColumn, fileRowNumber, hivePartitioning, binaryAsText || isEnabled);
    }
}
