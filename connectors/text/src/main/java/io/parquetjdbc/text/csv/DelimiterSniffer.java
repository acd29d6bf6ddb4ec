package io.parquetjdbc.text.csv;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.text.common.TextFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Detects the delimiter of a file. */
final class DelimiterSniffer {
    /** On equal scores the earlier candidate is chosen, since values contain commas more often than the other delimiters. */
    private static final List<String> CANDIDATES = List.of("\t", ";", "|", ",");

    private static final Pattern DECLARATION = Pattern.compile("(?i)\"?sep=(.?)\"?[,;\\t]*");

    private static final int SAMPLE_LINE_COUNT = 100;

    /** The detected dialect and a file's first lines in it, after the first {@code skippedLineCount}, which are not part of the table. */
    record SniffResult(CsvDialect dialect, int skippedLineCount, List<LeadingRecordReader.Line> lines) {}

    private DelimiterSniffer() {}

    static SniffResult detectDelimiter(TextFile file, CsvDialect specifiedDialect, int skip, QueryContext context) {
        List<String> candidates =
                specifiedDialect.delimiter().isEmpty() ? CANDIDATES : List.of(specifiedDialect.delimiter());
        int effectiveSkip = skip;
        List<LeadingRecordReader.Line> firstLines = new ArrayList<>();
        LeadingRecordReader.readRecords(file, specifiedDialect.toSingleFieldDialect(), 0, 1, firstLines, context);
        for (LeadingRecordReader.Line first : firstLines) {
            if (first.getCell(0).indexOf('\0') >= 0) {
                throw file.createError(
                        ErrorCode.CORRUPT_FILE,
                        first.firstLineNumber(),
                        "there are zero bytes, so this is not " + specifiedDialect.charset()
                                + " text. Specify the file's encoding, such as encoding = 'utf-16le'");
            }
            Matcher declaration = DECLARATION.matcher(first.getCell(0));
            if (declaration.matches()) {
                effectiveSkip = Math.max(skip, first.lastLineNumber());
                // A declared tab was stripped as white space.
                if (candidates.size() != 1) {
                    candidates = List.of(declaration.group(1).isEmpty() ? "\t" : declaration.group(1));
                }
            }
        }
        candidates = candidates.stream()
                .filter(candidate -> candidate.indexOf(specifiedDialect.quote()) < 0
                        && candidate.indexOf(specifiedDialect.comment()) < 0)
                .toList();
        if (candidates.isEmpty()) {
            throw file.createError(
                    ErrorCode.CORRUPT_FILE,
                    effectiveSkip,
                    "the declared delimiter is the quote or the comment character; set delim");
        }
        SniffResult result = selectBestDialect(
                file, candidates.stream().map(specifiedDialect::withDelimiter).toList(), effectiveSkip, context);
        return specifiedDialect.delimiter().isEmpty() && hasSpaceAfterDelimiter(result.lines())
                ? selectBestDialect(file, List.of(result.dialect().withSpaceAfterDelimiter()), effectiveSkip, context)
                : result;
    }

    private static boolean hasSpaceAfterDelimiter(List<LeadingRecordReader.Line> lines) {
        List<LeadingRecordReader.Line> delimitedLines =
                lines.stream().filter(line -> line.getUsedWidth() > 1).toList();
        return !delimitedLines.isEmpty()
                && delimitedLines.get(0).hasSpaceAfterDelimiter()
                && 2
                                * delimitedLines.stream()
                                        .filter(LeadingRecordReader.Line::hasSpaceAfterDelimiter)
                                        .count()
                        > delimitedLines.size();
    }

    /** A wrong delimiter causes quoting errors, so each candidate is scored on the lines before its first error. */
    private static SniffResult selectBestDialect(
            TextFile file, List<CsvDialect> candidates, int effectiveSkip, QueryContext context) {
        SniffResult bestResult = null;
        long bestScore = 0;
        ParquetException parseError = null;
        for (CsvDialect dialect : candidates) {
            List<LeadingRecordReader.Line> lines = new ArrayList<>();
            try {
                LeadingRecordReader.readRecords(file, dialect, effectiveSkip, SAMPLE_LINE_COUNT, lines, context);
            } catch (ParquetException e) {
                if (e.code() != ErrorCode.CORRUPT_FILE && e.code() != ErrorCode.LIMIT_EXCEEDED) {
                    throw e;
                }
                parseError = e;
            }
            long score = computeScore(lines);
            if (score > bestScore || bestScore == 0) {
                bestResult = new SniffResult(dialect, effectiveSkip, lines);
                bestScore = score;
            }
        }
        if (bestScore == 0 && parseError != null) {
            throw parseError;
        }
        return requireNonNull(bestResult);
    }

    /** Returns the number of lines with the most common field count, or 0 if the delimiter occurs only sporadically. */
    private static long computeScore(List<LeadingRecordReader.Line> lines) {
        int width = getMostCommonWidth(
                lines.stream().filter(line -> line.getWidth() > 1).toList());
        long matchingLineCount =
                lines.stream().filter(line -> line.getWidth() == width).count();
        return matchingLineCount > 0
                        && (lines.get(0).getWidth() == width
                                || (matchingLineCount > 1 && 4 * matchingLineCount >= lines.size()))
                ? matchingLineCount
                : 0;
    }

    /** Returns the most frequent field count of {@code lines}, and the largest one on a tie. */
    static int getMostCommonWidth(List<LeadingRecordReader.Line> lines) {
        return lines.stream()
                .collect(Collectors.groupingBy(LeadingRecordReader.Line::getWidth, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(0);
    }
}
