package io.parquetjdbc.writer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.reader.format.Codec;
import io.parquetjdbc.reader.format.Footer;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Interval;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.DictionaryVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.Vector;
import io.parquetjdbc.writer.codec.Compression;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ParquetWriterTest {
    private static final List<Field> BIGINT_COLUMNS = List.of(new Field("n", DataType.BIGINT, false));

    @TempDir
    Path directory;

    private Path getTargetPath() {
        return directory.resolve("t.parquet");
    }

    private static FlatVector createBigintVector(long value) {
        return Values.vectorOf(DataType.BIGINT, value);
    }

    private void writeColumn(Field column, WriterOptions options, Vector values) {
        try (ParquetWriter writer = ParquetWriter.create(getTargetPath(), List.of(column), options)) {
            writer.write(values);
            writer.finish();
        }
    }

    private void assertFails(ErrorCode code, ThrowingCallable action, String... expectedFragments) {
        assertThatThrownBy(action)
                .isInstanceOfSatisfying(
                        ParquetException.class, e -> assertThat(e.code()).isEqualTo(code))
                .hasMessageContainingAll(expectedFragments);
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void deletesUnfinishedFile() {
        try (ParquetWriter writer = ParquetWriter.create(
                directory.resolve("new/t.parquet"), BIGINT_COLUMNS, WriterOptions.DEFAULTS.withRowGroupRows(1))) {
            writer.write(createBigintVector(1));
            writer.write(createBigintVector(2));
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void cannotBeFinishedAfterAFailure() {
        ParquetWriter writer = ParquetWriter.create(getTargetPath(), BIGINT_COLUMNS);
        writer.write(createBigintVector(1));
        assertFails(
                ErrorCode.TYPE_MISMATCH,
                () -> writer.write(Values.vectorOf(DataType.VARCHAR, "two")),
                "column n",
                "BIGINT");
        assertFails(ErrorCode.INVALID_ARGUMENT, writer::finish, "has failed");
    }

    @Test
    void rejectsMismatchedVectorCountOrSize() {
        List<Field> twoColumns = List.of(BIGINT_COLUMNS.get(0), new Field("m", DataType.BIGINT, true));
        assertFails(
                ErrorCode.TYPE_MISMATCH,
                () -> ParquetWriter.create(getTargetPath(), twoColumns).write(createBigintVector(1)),
                "2 columns");
        assertFails(
                ErrorCode.TYPE_MISMATCH,
                () -> ParquetWriter.create(getTargetPath(), twoColumns).write(createBigintVector(1), new LongVector()),
                "column m",
                "0 values");
    }

    @Test
    void replacesFileOnlyWhenRequested() throws IOException {
        ParquetWriter racingWriter = ParquetWriter.create(getTargetPath(), BIGINT_COLUMNS);
        Files.writeString(getTargetPath(), "existing");
        assertThatThrownBy(racingWriter::finish).hasMessageContaining("exists already");
        assertThatThrownBy(() -> ParquetWriter.create(getTargetPath(), BIGINT_COLUMNS))
                .hasMessageContaining("exists already");
        try (ParquetWriter writer = ParquetWriter.replace(getTargetPath(), BIGINT_COLUMNS, WriterOptions.DEFAULTS)) {
            writer.write(createBigintVector(7));
            assertThat(getTargetPath()).hasContent("existing");
            writer.finish();
        }
        assertThat(ProjectReader.readTable(getTargetPath()).rows()).containsExactly(List.of(7L));
        assertThat(directory.toFile().list()).containsExactly("t.parquet");
    }

    @Test
    void rejectsInvalidColumnsOrOptionsBeforeWriting() {

        assertFails(ErrorCode.UNSUPPORTED, () -> ParquetWriter.create(getTargetPath(), List.of()), "no columns");
        assertFails(
                ErrorCode.DUPLICATE_NAME,
                () -> ParquetWriter.create(getTargetPath(), List.of(BIGINT_COLUMNS.get(0), BIGINT_COLUMNS.get(0))),
                "named n");
        assertFails(
                ErrorCode.UNKNOWN_COLUMN,
                () -> ParquetWriter.create(
                        getTargetPath(), BIGINT_COLUMNS, WriterOptions.DEFAULTS.withBloomFilters(Set.of("m"))),
                "column m");
        assertFails(ErrorCode.UNSUPPORTED, () -> Compression.of(Codec.BROTLI), "BROTLI");
        assertFails(ErrorCode.INVALID_ARGUMENT, () -> new Compression(Codec.SNAPPY, 3), "level 3");
        assertFails(ErrorCode.INVALID_ARGUMENT, () -> WriterOptions.DEFAULTS.withRowGroupRows(0), "one row");
    }

    static Stream<Arguments> rejectsOutOfRangeValue() {
        return Stream.of(
                Arguments.of(DataType.BOOLEAN, 2L, "2 is out"),
                Arguments.of(DataType.TINYINT, 128L, "128"),
                Arguments.of(DataType.SMALLINT, -32_769L, "-32769"),
                Arguments.of(DataType.INTEGER, 1L << 31, "2147483648"),
                Arguments.of(DataType.DATE, 1L << 31, "epoch day 2147483648"),
                Arguments.of(DataType.decimal(4, 2), new BigDecimal("-100.00"), "-100.00"),
                Arguments.of(DataType.decimal(20, 0), BigDecimal.TEN.pow(20), "DECIMAL(20,0)"),
                Arguments.of(DataType.decimal(40, 0), BigDecimal.TEN.pow(40), "DECIMAL(40,0)"),
                Arguments.of(DataType.timestamp(9), LocalDateTime.of(9999, 12, 31, 0, 0), "TIMESTAMP(6)"),
                Arguments.of(
                        DataType.timestampTz(9), Instant.parse("1600-01-01T00:00:00Z"), "TIMESTAMP(6) WITH TIME ZONE"),
                Arguments.of(DataType.INTERVAL, new Interval(-1, 0, 0), "P-1M"),
                Arguments.of(DataType.INTERVAL, new Interval(0, 0, -1_000_000), "negative"),
                Arguments.of(DataType.INTERVAL, new Interval(0, 0, 1000), "whole milliseconds"),
                Arguments.of(DataType.INTERVAL, new Interval(0, 0, 1_000_000L << 32), "1,193 hours"));
    }

    @ParameterizedTest
    @MethodSource
    void rejectsOutOfRangeValue(DataType type, Object value, String expectedMessage) {
        Field column = new Field("c", type, true);
        FlatVector values = Values.vectorOf(type, value);
        assertFails(
                ErrorCode.OVERFLOW,
                () -> writeColumn(column, WriterOptions.DEFAULTS, values),
                "column c",
                "t.parquet",
                expectedMessage);

        // An unused dictionary entry and the value slot of a NULL are not range-checked.
        Values.append(type, values, value);
        values.writableNulls()[1] = 1;
        writeColumn(column, WriterOptions.DEFAULTS, new DictionaryVector(values, new int[] {1}, 1, true));
        assertThat(ProjectReader.readTable(getTargetPath()).rows()).containsExactly(Fixture.row((Object) null));
    }

    @Test
    void rejectsUuidOfWrongLength() {
        FlatVector tooShort = Values.vectorOf(DataType.VARBINARY, new byte[15]);
        assertFails(
                ErrorCode.INVALID_ARGUMENT,
                () -> writeColumn(new Field("u", DataType.UUID, true), WriterOptions.DEFAULTS, tooShort),
                "column u",
                "15 bytes");
    }

    @Test
    void rejectsNullInRequiredField() {
        assertFails(
                ErrorCode.INVALID_ARGUMENT,
                () -> writeColumn(
                        BIGINT_COLUMNS.get(0), WriterOptions.DEFAULTS, Values.vectorOf(DataType.BIGINT, null)),
                "column n",
                "NOT NULL");
        DataType map = DataType.map(DataType.VARCHAR, DataType.BIGINT);
        FlatVector nullKey = Values.vectorOf(map, List.of(Fixture.row(null, 1L)));
        assertFails(
                ErrorCode.INVALID_ARGUMENT,
                () -> writeColumn(new Field("m", map, true), WriterOptions.DEFAULTS, nullKey),
                "column m",
                "key is NULL");
    }

    @Test
    void roundTripsInt96OutsideNanosecondRange() throws IOException {
        List<Field> columns = List.of(new Field("t", DataType.timestamp(9), true));
        TestTable table = new TestTable(
                columns,
                Stream.of(
                                "0001-01-01T00:00:00.000000001",
                                "1969-12-31T23:59:59.999999999",
                                "9999-12-31T23:59:59.999999999")
                        .map(text -> Fixture.row(LocalDateTime.parse(text)))
                        .toList());
        table.write(getTargetPath(), WriterOptions.DEFAULTS.withInt96Timestamps(true), new Random(1));
        assertThat(ProjectReader.readTable(getTargetPath())).isEqualTo(table);
        table.assertRowsEqual(
                ParquetJava.readGroups(getTargetPath()).stream()
                        .map(row -> ParquetJava.convertFields(row, columns))
                        .toList(),
                "parquet-java");
    }

    @Test
    void writesKeyValuesAndCreatedBy() throws IOException {
        writeColumn(
                BIGINT_COLUMNS.get(0),
                WriterOptions.DEFAULTS.withKeyValues(Map.of("owner", "Zoë")),
                createBigintVector(1));
        Footer footer = ProjectReader.readFooter(getTargetPath());
        assertThat(footer.keyValueMetadata()).isEqualTo(Map.of("owner", "Zoë"));
        assertThat(footer.writerVersion().application()).isEqualTo("parquet-jdbc");
        assertThat(footer.writerVersion().corruptsBinaryBounds()).isFalse();
        assertThat(footer.getColumnOrder(0)).isEqualTo(Footer.ColumnOrder.TYPE_DEFINED);
    }
}
