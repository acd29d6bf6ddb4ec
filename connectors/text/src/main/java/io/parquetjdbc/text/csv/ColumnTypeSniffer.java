package io.parquetjdbc.text.csv;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.text.common.TemporalFormat;
import io.parquetjdbc.text.common.TemporalFormatCandidate;
import io.parquetjdbc.text.common.TemporalFormatSniffer;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses the sampled values of a column in every candidate format, and selects a type and a format. Throws if the format is ambiguous. */
final class ColumnTypeSniffer extends FieldSink {
    private static final int MAX_TEMPORAL_LENGTH = 64;

    private final String name;
    private final @Nullable DataType declaredType;
    private final Supplier<LineLocation> location;
    private final List<NumberFormatCandidate> numberCandidates;
    private final TemporalFormatSniffer temporalSniffer;
    private final boolean mayBeTemporal;
    private long valueCount;
    private long booleanCount;
    private @Nullable SampleValue ambiguousNumber;
    private boolean hasComma;
    private String firstValue = "";

    /** A line number in a file. */
    record LineLocation(CsvFileLayout layout, long line) {}

    /** Retains only the prefix of a value that an error message shows. */
    private record SampleValue(LineLocation location, String value) {
        SampleValue {
            value = TextFile.quoteValue(value);
        }
    }

    ColumnTypeSniffer(
            String name,
            @Nullable DataType declaredType,
            CsvReadOptions options,
            List<TemporalFormat> temporalFormats,
            Supplier<LineLocation> location) {
        super(options.getNullMarkers(name), false);
        this.name = name;
        this.declaredType = declaredType;
        this.location = location;
        numberCandidates = declaredType == null || declaredType.isNumber()
                ? NumberFormatCandidate.createCandidates(name, options)
                : List.of();
        mayBeTemporal = declaredType == null || declaredType.isDateOrTimestamp() || declaredType.kind() == Kind.TIME;
        temporalSniffer =
                new TemporalFormatSniffer(mayBeTemporal ? temporalFormats : List.of(), declaredType != null, () -> {
                    LineLocation current = location.get();
                    return new TemporalFormatSniffer.Location(current.layout().file(), current.line());
                });
    }

    String getName() {
        return name;
    }

    boolean needsValues() {
        return !numberCandidates.isEmpty() || mayBeTemporal;
    }

    @Override
    void setNull(int row) {}

    @Override
    void setValue(int row, char[] chars, int from, int to) {
        if (valueCount == 0 && to - from <= MAX_TEMPORAL_LENGTH) {
            firstValue = new String(chars, from, to - from);
        }
        boolean isNumber = false;
        for (NumberFormatCandidate number : numberCandidates) {
            if (isViable(number.getMatchCount())) {
                number.add(chars, from, to);
                isNumber |= number.dependsOnDecimalSeparator();
            }
        }
        if (isNumber && !hasComma && numberCandidates.stream().allMatch(number -> isViable(number.getMatchCount()))) {
            String value = new String(chars, from, to - from);
            hasComma = value.contains(",");
            ambiguousNumber =
                    ambiguousNumber == null || hasComma ? new SampleValue(location.get(), value) : ambiguousNumber;
        }
        temporalSniffer.addValue(chars, from, to);
        if (booleanCount == valueCount) {
            String token = new String(chars, from, to - from);
            booleanCount += token.equalsIgnoreCase("true") || token.equalsIgnoreCase("false") ? 1 : 0;
        }
        valueCount++;
    }

    /** An inferred type must match every value. A declared type uses the format with the most matches, and the scan reports the other values. */
    private boolean isViable(long matchCount) {
        return matchCount >= valueCount || (declaredType != null && matchCount + 100 >= valueCount);
    }

    private List<NumberFormatCandidate> getBestNumberCandidates() {
        long requiredMatchCount = declaredType == null
                ? Math.max(1, valueCount)
                : numberCandidates.stream()
                        .mapToLong(NumberFormatCandidate::getMatchCount)
                        .max()
                        .orElse(0);
        return numberCandidates.stream()
                .filter(candidate -> candidate.getMatchCount() == requiredMatchCount)
                .toList();
    }

    /** Returns the decimal separator or the order of day and month, if the values determine it. */
    Stream<Object> getFormatConventions() {
        return Stream.concat(
                getBestNumberCandidates().size() == 1
                        ? getBestNumberCandidates().stream()
                                .filter(number -> number.dependsOnDecimalSeparator()
                                        && number.inferType().isNumber())
                                .map(NumberFormatCandidate::getDecimalSeparator)
                        : Stream.empty(),
                Stream.ofNullable(temporalSniffer.findProvenFormat()));
    }

    /** Returns the column's type and formats. {@code conventions}, the {@link #getFormatConventions} of all the table's columns, resolves ambiguities. */
    CsvColumn resolveColumn(Set<Object> conventions) {
        DataType fallbackType = valueCount > 0 && booleanCount == valueCount ? DataType.BOOLEAN : DataType.VARCHAR;
        CsvColumn defaultColumn = CsvColumn.withDefaultFormats(
                name, declaredType != null ? declaredType : fallbackType, declaredType == null);
        TemporalFormatCandidate time =
                temporalSniffer.selectCandidate(conventions, name, CsvColumn.formatTypesOption(name, "VARCHAR"));
        List<NumberFormatCandidate> numberMatches = getBestNumberCandidates();
        // With a format such as %Y%m%d, a date also parses as a number.
        if (time != null) {
            return new CsvColumn(
                    name,
                    declaredType != null ? declaredType : time.inferType(),
                    declaredType == null,
                    defaultColumn.numberFormat(),
                    time.getFormat(),
                    firstValue);
        } else if (!numberMatches.isEmpty()) {
            NumberFormatCandidate number = chooseNumberCandidate(numberMatches, conventions);
            return new CsvColumn(
                    name,
                    declaredType != null ? declaredType : number.inferType(),
                    declaredType == null,
                    number.getFormat(),
                    defaultColumn.temporalFormat(),
                    "");
        }
        return defaultColumn;
    }

    private NumberFormatCandidate chooseNumberCandidate(List<NumberFormatCandidate> matches, Set<Object> conventions) {
        List<NumberFormatCandidate> conventionalMatches = matches.stream()
                .filter(number -> conventions.contains(number.getDecimalSeparator()))
                .toList();
        NumberFormatCandidate first = matches.get(0);
        if (conventionalMatches.size() == 1) {
            return conventionalMatches.get(0);
        } else if (matches.size() == 1
                || ambiguousNumber == null
                || (declaredType == null && !first.inferType().isNumber())) {
            return first;
        } else if (!hasComma
                && !ambiguousNumber.location().layout().dialect().delimiter().equals(";")) {
            // In locales with a decimal comma, spreadsheets separate fields with semicolons.
            return first;
        }
        throw createAmbiguityError(
                ambiguousNumber,
                "could have a decimal separator or a thousands separator. Set decimal_separator = '.' or ','");
    }

    private ParquetException createAmbiguityError(SampleValue example, String reason) {
        return example.location()
                .layout()
                .file()
                .createError(
                        ErrorCode.INVALID_CAST,
                        example.location().line(),
                        "the value " + example.value() + " in the column " + name + " " + reason
                                + ", or keep it as text with " + CsvColumn.formatTypesOption(name, "VARCHAR"));
    }
}
