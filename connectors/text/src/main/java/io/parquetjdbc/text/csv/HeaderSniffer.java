package io.parquetjdbc.text.csv;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.text.common.ColumnNames;
import io.parquetjdbc.text.common.TextFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Detects the title, the header and the columns in a file's first lines. A line is skipped only if a header follows it. */
final class HeaderSniffer {
    /** Numbers, dates, times and booleans in any format, which column names rarely match. */
    private static final Pattern VALUE_PATTERN = Pattern.compile("(?i)true|false|nan|-?inf(inity)?"
            + "|[-+\u2212$\u20ac\u00a3]?[.,]?\\d[-+\\d\\h.,:/'\u2019%]*(?:[et][-+\\d.:]+)?(?:z|[ap]m|utc)?"
            + "|\\d\\d?[- ][a-z]{3,9}[-, ]+\\d[\\d :]+|[a-z]{3,9} \\d\\d?,? \\d{4}[\\d :]*");

    private static final int MAX_TITLE_LINES = 30;

    private final TextFile file;
    private final CsvReadOptions options;
    private final DelimiterSniffer.SniffResult sniffResult;
    private final List<LeadingRecordReader.Line> lines;
    private final int width;

    private HeaderSniffer(TextFile file, CsvReadOptions options, DelimiterSniffer.SniffResult sniffResult) {
        this.file = file;
        this.options = options;
        this.sniffResult = sniffResult;
        lines = sniffResult.lines();
        width = DelimiterSniffer.getMostCommonWidth(lines);
    }

    /** Returns null if the file has no non-empty line. */
    static @Nullable CsvFileLayout detectLayout(TextFile file, CsvReadOptions options, QueryContext context) {
        if (file.storedFile().size() == 0) {
            return null;
        }
        DelimiterSniffer.SniffResult sniffResult = DelimiterSniffer.detectDelimiter(
                file, options.dialect(), Objects.requireNonNullElse(options.skip(), 0), context);
        return sniffResult.lines().isEmpty() ? null : new HeaderSniffer(file, options, sniffResult).createLayout();
    }

    private CsvFileLayout createLayout() {
        int headerIndex = options.skip() != null || Boolean.FALSE.equals(options.header()) ? 0 : countTitleLines();
        LeadingRecordReader.Line first = lines.get(headerIndex);
        requireOnlyTitleAbove(headerIndex);
        List<LeadingRecordReader.Line> tableLines = lines.subList(headerIndex, lines.size());
        boolean hasHeader = options.header() != null ? options.header() : headerIndex > 0 || isHeader();
        if (hasHeader && options.header() == null) {
            requireNoUnitsBelow(headerIndex);
        }
        if (hasHeader && String.join("", first.cells()).indexOf(RewindableLineReader.INVALID_CHAR) >= 0) {
            throw file.createError(
                    ErrorCode.CORRUPT_FILE,
                    first.firstLineNumber(),
                    "the header is not valid " + options.dialect().charset()
                            + ". Specify the file's encoding, such as encoding = 'windows-1252'");
        }
        // The first row may be one of those that are rejected.
        int firstWidth = !hasHeader && options.dialect().ignoresErrors() ? width : first.getWidth();
        int maxUsedWidth = tableLines.stream()
                .mapToInt(LeadingRecordReader.Line::getUsedWidth)
                .max()
                .orElseThrow();
        int columnCount;
        if (hasHeader) {
            columnCount = Math.min(firstWidth, maxUsedWidth);
        } else {
            columnCount = hasTrailingPipe() ? firstWidth - 1 : firstWidth;
        }
        int specifiedNameCount = options.names().size();
        if (specifiedNameCount > firstWidth && !options.padsRows()) {
            throw file.createError(
                    ErrorCode.INVALID_ARGUMENT,
                    first.firstLineNumber(),
                    specifiedNameCount + " columns are named, but the line has " + firstWidth
                            + " fields. Check the names and delim");
        }
        columnCount = options.hasAllNames() ? specifiedNameCount : Math.max(columnCount, specifiedNameCount);
        if (columnCount > CsvRecordReader.MAX_COLUMNS) {
            throw ParquetException.whileReading(file.path(), CsvRecordReader.createTooManyColumnsError());
        }
        // Extra fields are padding only if most lines have them. In a few lines, they indicate
        // shifted values.
        int fieldCount = Math.max(
                columnCount,
                maxUsedWidth <= columnCount
                        ? Math.max(firstWidth, DelimiterSniffer.getMostCommonWidth(tableLines))
                        : firstWidth);
        QuotingStyle style = QuotingStyle.detect(lines, sniffResult.dialect().delimiter(), options.nullMarkers());
        boolean unescapesFormulas = options.detectsEscapedFormulas() && style.mayEscapeFormulas();
        boolean mayRepeatHeader =
                hasHeader && first.countNonEmptyCells() > 1 && compareWithValues(headerIndex) == HeaderEvidence.HEADER;
        return new CsvFileLayout(
                file,
                unescapesFormulas ? sniffResult.dialect().withEscapedFormulas() : sniffResult.dialect(),
                hasHeader ? first.firstLineNumber() - 1 : sniffResult.skippedLineCount(),
                hasHeader ? first.lastLineNumber() : sniffResult.skippedLineCount(),
                hasHeader,
                createColumnNames(hasHeader ? getHeaderCells(first, unescapesFormulas) : List.of(), columnCount),
                fieldCount,
                mayRepeatHeader ? first.cells() : List.of(),
                style.chooseQuotedNulls(options));
    }

    private void requireOnlyTitleAbove(int headerIndex) {
        LeadingRecordReader.Line header = lines.get(headerIndex);
        LeadingRecordReader.Line tableLine =
                Preamble.findTableLine(lines.subList(0, headerIndex), header, this::isValue);
        if (tableLine != null) {
            throw file.createError(
                    ErrorCode.INVALID_ARGUMENT,
                    tableLine.firstLineNumber(),
                    quoteLine(tableLine) + " could be part of a title or of another table above the header on line "
                            + header.firstLineNumber() + ". Set skip = " + (header.firstLineNumber() - 1)
                            + " to read only the table from that line on");
        }
    }

    private void requireNoUnitsBelow(int headerIndex) {
        LeadingRecordReader.Line line = headerIndex + 1 < lines.size() ? lines.get(headerIndex + 1) : null;
        if (line != null
                && !line.cells().equals(lines.get(headerIndex).cells())
                && SummaryLines.isUnitsLine(
                        line, getLinesBelow(headerIndex + 1, MAX_TITLE_LINES), this::isWord, this::isValue)) {
            throw file.createError(
                    ErrorCode.INVALID_ARGUMENT,
                    line.firstLineNumber(),
                    quoteLine(line) + " could be the units of the columns or a row. Set skip = " + line.lastLineNumber()
                            + " and names to leave it out, or header = true to keep it");
        }
    }

    private String quoteLine(LeadingRecordReader.Line line) {
        return TextFile.quoteValue(String.join(sniffResult.dialect().delimiter(), line.cells()));
    }

    private static List<String> getHeaderCells(LeadingRecordReader.Line header, boolean unescapesFormulas) {
        List<String> cells = new ArrayList<>(header.cells());
        for (int i = 0; unescapesFormulas && i < cells.size(); i++) {
            String cell = cells.get(i);
            if (header.quotedCells().get(i) && FormulaEscaper.isEscaped(cell.toCharArray(), 0, cell.length())) {
                cells.set(i, cell.substring(1).strip());
            }
        }
        return cells;
    }

    /** The TPC generators end each line with a delimiter. */
    private boolean hasTrailingPipe() {
        return sniffResult.dialect().delimiter().equals("|")
                && lines.stream().allMatch(line -> line.getUsedWidth() < line.getWidth());
    }

    private int countTitleLines() {
        int maxNonEmptyCount = lines.stream()
                .filter(line -> line.getWidth() == width)
                .mapToInt(LeadingRecordReader.Line::countNonEmptyCells)
                .max()
                .orElseThrow();
        int headerIndex = 0;
        while (headerIndex < lines.size()
                && (2 * lines.get(headerIndex).countNonEmptyCells() <= maxNonEmptyCount
                        || lines.get(headerIndex).getWidth() < maxNonEmptyCount)) {
            headerIndex++;
        }
        if (headerIndex == 0 || headerIndex > MAX_TITLE_LINES || headerIndex == lines.size()) {
            return countWideTitleLines();
        }
        HeaderEvidence evidence = classifyLine(headerIndex);
        boolean hasSingleCellTitles = lines.subList(0, headerIndex).stream()
                .allMatch(line -> line.getUsedWidth() == 1 && (width > 2 || line.getWidth() == 1));
        boolean isUnambiguous = hasSingleCellTitles || followsBlankLine(headerIndex);
        if (evidence == HeaderEvidence.AMBIGUOUS && isUnambiguous && options.header() == null) {
            throw createAmbiguousHeaderError(lines.get(headerIndex));
        }
        boolean mayBeHeader = Boolean.TRUE.equals(options.header())
                ? evidence != HeaderEvidence.DATA
                : evidence == HeaderEvidence.NONE && expectsHeader();
        if (mayBeHeader
                && !isUnambiguous
                && options.header() == null
                && !lines.getFirst().getCell(0).isEmpty()) {
            throw file.createError(
                    ErrorCode.INVALID_ARGUMENT,
                    lines.getFirst().firstLineNumber(),
                    quoteLine(lines.getFirst()) + " could be a title or an incomplete header. Set skip = "
                            + (lines.get(headerIndex).firstLineNumber() - 1) + " or header = true");
        }
        return (evidence == HeaderEvidence.HEADER || (mayBeHeader && isUnambiguous))
                        && (isUnambiguous || classifyLine(0) != HeaderEvidence.DATA)
                ? headerIndex
                : 0;
    }

    /** Detects a title that is about as wide as the table, by a following header that has more non-empty cells or follows a blank line. */
    private int countWideTitleLines() {
        int maxNonEmptyCount = 0;
        for (int headerIndex = 1; width > 1 && headerIndex < Math.min(lines.size(), MAX_TITLE_LINES); headerIndex++) {
            LeadingRecordReader.Line previousLine = lines.get(headerIndex - 1);
            maxNonEmptyCount = Math.max(maxNonEmptyCount, previousLine.countNonEmptyCells());
            if (previousLine.cells().stream().anyMatch(this::isValue)) {
                return 0;
            } else if (followsBlankLine(headerIndex)
                    || maxNonEmptyCount < lines.get(headerIndex).countNonEmptyCells()) {
                return classifyLine(headerIndex) == HeaderEvidence.HEADER ? headerIndex : 0;
            }
        }
        return 0;
    }

    private boolean followsBlankLine(int index) {
        return lines.get(index).firstLineNumber() > lines.get(index - 1).lastLineNumber() + 1;
    }

    /** Returns the default for a table with only string columns, where the values do not identify a header. */
    private boolean expectsHeader() {
        return options.names().isEmpty() && !hasTrailingPipe();
    }

    private boolean isHeader() {
        return switch (classifyLine(0)) {
            case HEADER -> true;
            case DATA -> false;
            case NONE -> expectsHeader();
            case AMBIGUOUS -> throw createAmbiguousHeaderError(lines.getFirst());
        };
    }

    private ParquetException createAmbiguousHeaderError(LeadingRecordReader.Line line) {
        int titleLineCount = line.equals(lines.getFirst()) ? 0 : line.firstLineNumber() - 1;
        return file.createError(
                ErrorCode.INVALID_ARGUMENT,
                line.firstLineNumber(),
                quoteLine(line) + " could be the names of the columns or a row. Set header = true or header = false"
                        + (titleLineCount == 0 ? "" : ", and skip = " + titleLineCount));
    }

    private HeaderEvidence classifyLine(int index) {
        LeadingRecordReader.Line line = lines.get(index);
        List<String> names = options.names();
        if (!names.isEmpty()
                && IntStream.range(0, names.size()).allMatch(i -> names.get(i).equalsIgnoreCase(line.getCell(i)))) {
            return HeaderEvidence.HEADER;
        }
        HeaderEvidence evidence = compareWithValues(index);
        return evidence == HeaderEvidence.NONE && options.header() == null && expectsHeader()
                ? HeaderEvidence.classifyStringLine(line, getLinesBelow(index, lines.size()))
                : evidence;
    }

    /** Returns up to {@code maxCount} lines after the one at {@code index}, except those that repeat it or start another file. */
    private List<LeadingRecordReader.Line> getLinesBelow(int index, int maxCount) {
        List<String> cells = lines.get(index).cells();
        return lines.stream()
                .skip(index + 1L)
                .filter(line -> !line.cells().equals(cells) && !line.getCell(0).startsWith("\uFEFF"))
                .limit(maxCount)
                .toList();
    }

    /** Classifies the line at {@code index} by whether its cells are values or words in the columns that contain mostly values. */
    private HeaderEvidence compareWithValues(int index) {
        LeadingRecordReader.Line line = lines.get(index);
        List<LeadingRecordReader.Line> linesBelow = getLinesBelow(index, MAX_TITLE_LINES);
        boolean hasWords = false;
        boolean hasValues = false;
        for (int column = 0; column < line.getWidth(); column++) {
            int valueCount = 0;
            int wordCount = 0;
            for (LeadingRecordReader.Line followingLine : linesBelow) {
                valueCount += isValue(followingLine.getCell(column)) ? 1 : 0;
                wordCount += isWord(followingLine.getCell(column)) ? 1 : 0;
            }
            hasValues |= valueCount >= wordCount && isValue(line.getCell(column));
            hasWords |= valueCount > 4 * wordCount && isWord(line.getCell(column));
        }
        if (hasWords) {
            return hasValues ? HeaderEvidence.AMBIGUOUS : HeaderEvidence.HEADER;
        }
        return hasValues ? HeaderEvidence.DATA : HeaderEvidence.NONE;
    }

    private boolean isValue(String cell) {
        return cell.length() < 100 && VALUE_PATTERN.matcher(cell).matches();
    }

    private boolean isWord(String cell) {
        return !cell.isEmpty() && !options.nullMarkers().contains(cell) && !isValue(cell);
    }

    private List<String> createColumnNames(List<String> header, int count) {
        List<String> requestedNames = IntStream.range(0, count)
                .mapToObj(i -> {
                    if (i < options.names().size()) {
                        return options.names().get(i);
                    }
                    String name = i < header.size() ? header.get(i) : "";
                    return options.normalizesNames() ? ColumnNames.normalizeName(name) : name;
                })
                .toList();
        // A generated name must not collide with the name of a later column.
        Set<String> reservedNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        reservedNames.addAll(requestedNames);
        Set<String> usedNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Map<String, Integer> suffixCounters = new HashMap<>();
        List<String> names = new ArrayList<>();
        for (String requestedName : requestedNames) {
            String baseName = requestedName.isEmpty() ? "column" + names.size() : requestedName;
            String name = baseName;
            while ((!name.equals(requestedName) && reservedNames.contains(name)) || !usedNames.add(name)) {
                name = baseName + "_" + suffixCounters.merge(baseName, 1, Integer::sum);
            }
            names.add(name);
        }
        return names;
    }
}
