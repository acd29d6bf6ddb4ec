package io.parquetjdbc.text.csv;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.text.common.DateFieldOrder;
import io.parquetjdbc.text.common.TemporalFormat;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;

/**
 * A column of a table, and the formats of its values.
 *
 * @param isInferred whether the type was inferred from a sample, in which case lossy conversions are rejected
 * @param firstValue the first sampled value of a temporal column, or else an empty string
 */
record CsvColumn(
        String name,
        DataType type,
        boolean isInferred,
        NumberScanner.NumberFormat numberFormat,
        TemporalFormat temporalFormat,
        String firstValue) {
    /** Creates a column with the default number and temporal formats. */
    static CsvColumn withDefaultFormats(String name, DataType type, boolean isInferred) {
        return new CsvColumn(
                name, type, isInferred, new NumberScanner.NumberFormat('.', ""), DateFieldOrder.EITHER, "");
    }

    /** Whether an empty value of {@code type} differs from NULL. */
    static boolean isStringType(DataType type) {
        return (type.kind() == Kind.VARCHAR && !type.isJson()) || type.kind() == Kind.VARBINARY;
    }

    /** Returns the option that declares column {@code name} as {@code type}, for error messages. */
    static String formatTypesOption(String name, String type) {
        return "types = {'" + name.replace("'", "''") + "': '" + type + "'}";
    }

    String describeMismatch(String value) {
        return "the value " + TextFile.quoteValue(value) + " does not fit the column " + name + ", which is " + type;
    }

    ParquetException createConversionError(String value) {
        String formatOptions;
        if (type.isNumber()) {
            formatOptions = "decimal_separator, thousands or ";
        } else if (type.kind() == Kind.DATE) {
            formatOptions = "dateformat or ";
        } else {
            formatOptions = type.isTimestamp() ? "timestampformat or " : "";
        }
        return new ParquetException(
                ErrorCode.INVALID_CAST,
                describeMismatch(value)
                        + (isInferred
                                ? " by its first rows. Set sample_size = -1 to infer it from all rows, or give"
                                : ". Give")
                        + " it another type, as in " + formatTypesOption(name, "VARCHAR") + "; for another format, set "
                        + formatOptions + "nullstr. To skip such rows, set ignore_errors = true");
    }
}
