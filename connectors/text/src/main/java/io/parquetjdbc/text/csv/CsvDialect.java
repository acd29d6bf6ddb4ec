package io.parquetjdbc.text.csv;

import io.parquetjdbc.text.common.Compression;
import io.parquetjdbc.text.common.TextFile;
import java.nio.charset.Charset;

/**
 * The settings that decode a file's bytes into fields. An unused special character is {@link #NONE}.
 *
 * @param hasSpaceAfterDelimiter whether each delimiter is followed by a space that is not part of the value
 * @param ignoresErrors whether malformed records are skipped
 */
record CsvDialect(
        Compression compression,
        Charset charset,
        String delimiter,
        char quote,
        char escape,
        char comment,
        boolean hasSpaceAfterDelimiter,
        boolean escapesFormulas,
        boolean ignoresErrors) {
    /** A Unicode noncharacter, which does not occur in text. */
    static final char NONE = '\uFFFF';

    CsvDialect withDelimiter(String newDelimiter) {
        return new CsvDialect(
                compression,
                charset,
                newDelimiter,
                quote,
                escape,
                comment,
                hasSpaceAfterDelimiter,
                escapesFormulas,
                ignoresErrors);
    }

    CsvDialect withSpaceAfterDelimiter() {
        return new CsvDialect(
                compression, charset, delimiter, quote, escape, comment, true, escapesFormulas, ignoresErrors);
    }

    /** Returns a dialect in which each line is one field. */
    CsvDialect toSingleFieldDialect() {
        return new CsvDialect(compression, charset, "\uFFFE", NONE, NONE, comment, false, false, ignoresErrors);
    }

    boolean hasEscape() {
        return escape != NONE && escape != quote && quote != NONE;
    }

    /** Whether {@link CsvSplitFinder} can find records in the file's bytes without decoding them. */
    boolean canSplit(TextFile file) {
        return !compression.isGzip(file.path())
                && charset.name().matches("UTF-8|US-ASCII|ISO-8859-\\d+|windows-125\\d")
                && delimiter.matches("\\p{ASCII}")
                && (quote < 0x80 || quote == NONE)
                && !hasEscape()
                && !hasSpaceAfterDelimiter
                && comment == NONE;
    }

    CsvDialect withEscapedFormulas() {
        return new CsvDialect(
                compression, charset, delimiter, quote, escape, comment, hasSpaceAfterDelimiter, true, ignoresErrors);
    }
}
