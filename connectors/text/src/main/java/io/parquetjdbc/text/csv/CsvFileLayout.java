package io.parquetjdbc.text.csv;

import io.parquetjdbc.text.common.TextFile;
import java.util.List;

/**
 * The dialect, header and first data line of a file.
 *
 * @param titleLineCount the number of lines above the table
 * @param skippedLineCount the number of lines before the first row, including the header
 * @param columnNames the distinct column names
 * @param fieldCount the number of fields per line, which exceeds the column count if lines have trailing delimiters
 * @param repeatableHeader the header's cells if a later identical line is certainly a header too, or else empty
 */
record CsvFileLayout(
        TextFile file,
        CsvDialect dialect,
        int titleLineCount,
        int skippedLineCount,
        boolean hasHeader,
        List<String> columnNames,
        int fieldCount,
        List<String> repeatableHeader,
        QuotingStyle.QuotedNulls quotedNulls) {
    CsvFileLayout withNames(List<String> newNames) {
        return new CsvFileLayout(
                file,
                dialect,
                titleLineCount,
                skippedLineCount,
                hasHeader,
                newNames,
                fieldCount,
                repeatableHeader.equals(newNames) ? newNames : repeatableHeader,
                quotedNulls);
    }
}
