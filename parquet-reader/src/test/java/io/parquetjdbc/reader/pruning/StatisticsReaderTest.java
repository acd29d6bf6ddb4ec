package io.parquetjdbc.reader.pruning;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.filter.PredicateResult;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.reader.format.Footer;
import io.parquetjdbc.reader.format.Footer.ColumnOrder;
import io.parquetjdbc.reader.format.LogicalTypeAnnotation;
import io.parquetjdbc.reader.format.LogicalTypeAnnotation.LogicalTypeKind;
import io.parquetjdbc.reader.format.PhysicalType;
import io.parquetjdbc.reader.format.Statistics;
import io.parquetjdbc.reader.format.WriterVersion;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.type.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatisticsReaderTest {
    private static final WriterVersion MODERN_WRITER = new WriterVersion("", "parquet-mr", 1, 15);
    private static final ColumnDescriptor INTEGER =
            createLeaf(PhysicalType.INT32, LogicalTypeAnnotation.NONE, DataType.INTEGER);
    private static final ColumnDescriptor UNSIGNED =
            createLeaf(PhysicalType.INT32, new LogicalTypeAnnotation(LogicalTypeKind.UNSIGNED, 32, 0), DataType.BIGINT);
    private static final ColumnDescriptor DOUBLE =
            createLeaf(PhysicalType.DOUBLE, LogicalTypeAnnotation.NONE, DataType.DOUBLE);
    private static final ColumnDescriptor TEXT = createLeaf(
            PhysicalType.BYTE_ARRAY, new LogicalTypeAnnotation(LogicalTypeKind.TEXT, 0, 0), DataType.VARCHAR);

    private static ColumnDescriptor createLeaf(PhysicalType physical, LogicalTypeAnnotation annotation, DataType type) {
        return new ColumnDescriptor(0, "c", physical, 0, annotation, type, 1, 0, null);
    }

    private static byte[] encodePlain(Object value) {
        if (value instanceof String string) {
            return string.getBytes(UTF_8);
        }
        ByteBuffer buffer =
                ByteBuffer.allocate(value instanceof Integer ? 4 : 8).order(ByteOrder.LITTLE_ENDIAN);
        return (value instanceof Integer number ? buffer.putInt(number) : buffer.putDouble((Double) value)).array();
    }

    private static Statistics createStatistics(Object min, Object max, boolean legacy) {
        return new Statistics(encodePlain(min), encodePlain(max), legacy, false, 0, -1);
    }

    private static ColumnStatistics readStatistics(
            ColumnDescriptor leaf, Statistics rawStatistics, WriterVersion writer, ColumnOrder order) {
        Footer footer = new Footer(List.of(), List.of(), Map.of(), writer, List.of(order), false);
        return new StatisticsReader(footer, leaf, leaf.type()).toColumnStatistics(rawStatistics, 100);
    }

    private static ColumnStatistics readStatistics(ColumnDescriptor leaf, Statistics rawStatistics) {
        return readStatistics(leaf, rawStatistics, MODERN_WRITER, ColumnOrder.TYPE_DEFINED);
    }

    @Test
    void usesDeprecatedBoundsOnlyIfSignedOrEqual() {
        assertThat(readStatistics(INTEGER, createStatistics(1, 5, true)).min()).isNotNull();
        assertThat(readStatistics(UNSIGNED, createStatistics(1, 5, true)).min()).isNull();
        assertThat(readStatistics(TEXT, createStatistics("a", "z", true)).min()).isNull();
        assertThat(readStatistics(TEXT, createStatistics("a", "a", true)).min()).isNotNull();
    }

    @Test
    void ignoresBoundsWithUnknownOrderOrFromFaultyWriter() {
        assertThat(readStatistics(INTEGER, createStatistics(1, 5, false), MODERN_WRITER, ColumnOrder.UNKNOWN)
                        .min())
                .isNull();
        assertThat(readStatistics(
                                TEXT,
                                createStatistics("a", "a", false),
                                new WriterVersion("", "parquet-mr", 1, 7),
                                ColumnOrder.TYPE_DEFINED)
                        .min())
                .isNull();
        assertThat(readStatistics(
                                UNSIGNED,
                                createStatistics(1, 5, false),
                                new WriterVersion("", "parquet-cpp", 1, 2),
                                ColumnOrder.TYPE_DEFINED)
                        .min())
                .isNull();
        assertThat(readStatistics(INTEGER, createStatistics(5, 1, false)).min()).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "Polars, false, false, -1, 0",
        "parquet-cpp version 1.5.1-SNAPSHOT, false, true, -1, -1",
        "parquet-cpp-arrow version 5.0.0, true, true, -1, -1",
        "parquet-cpp-arrow version 6.0.0, true, true, 3, 0"
    })
    void ignoresStatisticsAffectedByWriterBugs(
            String createdBy,
            boolean expectsDecimalBounds,
            boolean expectsUnsignedBounds,
            long expectedCountForThreeNulls,
            long expectedCountForZeroNulls) {
        WriterVersion writer = WriterVersion.parse(createdBy);
        ColumnDescriptor decimal = new ColumnDescriptor(
                0,
                "c",
                PhysicalType.FIXED_LEN_BYTE_ARRAY,
                1,
                new LogicalTypeAnnotation(LogicalTypeKind.DECIMAL, 2, 0),
                DataType.decimal(2, 0),
                1,
                0,
                null);
        Statistics rawStatistics = new Statistics(new byte[] {1}, new byte[] {2}, false, false, 3, -1);
        ColumnStatistics decimals = readStatistics(decimal, rawStatistics, writer, ColumnOrder.TYPE_DEFINED);
        assertThat(decimals.min() != null).isEqualTo(expectsDecimalBounds);
        assertThat(decimals.nullCount()).isEqualTo(expectedCountForThreeNulls);
        ColumnStatistics unsigned =
                readStatistics(UNSIGNED, createStatistics(1, 5, false), writer, ColumnOrder.TYPE_DEFINED);
        assertThat(unsigned.min() != null).isEqualTo(expectsUnsignedBounds);
        assertThat(unsigned.nullCount()).isEqualTo(expectedCountForZeroNulls);
        assertThat(readStatistics(INTEGER, createStatistics(1, 5, false), writer, ColumnOrder.TYPE_DEFINED)
                        .min())
                .isNotNull();
    }

    @Test
    void boundsDoNotExcludeNaN() {
        ValueSet large = ValueSet.greaterThan(DataType.DOUBLE, 9.0);
        ColumnStatistics withoutNanCount = readStatistics(DOUBLE, createStatistics(1.0, 5.0, false));
        assertThat(withoutNanCount.evaluatePredicate(large)).isEqualTo(PredicateResult.MAYBE);
        assertThat(withoutNanCount.evaluatePredicate(large.otherValues())).isEqualTo(PredicateResult.MAYBE);
        assertThat(withoutNanCount.evaluatePredicate(ValueSet.lessThan(DataType.DOUBLE, 0.5)))
                .isEqualTo(PredicateResult.NEVER);
        assertThat(withoutNanCount.findExactBound(true)).isNull();
        ColumnStatistics withNanCount =
                readStatistics(DOUBLE, new Statistics(encodePlain(1.0), encodePlain(5.0), false, false, 0, 0));
        assertThat(withNanCount.evaluatePredicate(large)).isEqualTo(PredicateResult.NEVER);
        assertThat(withNanCount.findExactBound(true)).isNotNull();
        assertThat(readStatistics(DOUBLE, createStatistics(1.0, Double.NaN, false))
                        .min())
                .isNull();
    }

    @Test
    void treatsMissingNullCountAsUnknown() {
        ColumnStatistics statistics =
                readStatistics(INTEGER, new Statistics(encodePlain(1), encodePlain(5), false, false, -1, -1));
        assertThat(statistics.evaluatePredicate(ValueSet.NULL)).isEqualTo(PredicateResult.MAYBE);
        assertThat(statistics.evaluatePredicate(ValueSet.atLeast(DataType.INTEGER, 0L)))
                .isEqualTo(PredicateResult.MAYBE);
        assertThat(readStatistics(INTEGER, createStatistics(1, 5, false))
                        .evaluatePredicate(ValueSet.atLeast(DataType.INTEGER, 0L)))
                .isEqualTo(PredicateResult.ALWAYS);
    }

    @Test
    void stringBoundsPruneButAreNeverExact() {
        ColumnStatistics statistics = readStatistics(TEXT, createStatistics("b", "d", false));
        assertThat(statistics.evaluatePredicate(ValueSet.startingWith(encodePlain("e"))))
                .isEqualTo(PredicateResult.NEVER);
        assertThat(statistics.findExactBound(false)).isNull();
    }
}
