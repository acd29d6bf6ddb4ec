package io.parquetjdbc.reader.column;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.fixture.FlatType;
import io.parquetjdbc.fixture.RandomTable;
import io.parquetjdbc.reader.Scans;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.file.ParquetFileHandle;
import io.parquetjdbc.reader.format.RowGroup;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Vector;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class ColumnReaderTest {
    private static final int[] BOUNDARY_SIZES = {1, 2, 7, 8, 9, 63, 64, 65, 129, 1000, 4095, 4096};

    @TempDir
    Path directory;

    static IntStream generateSeeds() {
        return IntStream.range(0, 40);
    }

    @ParameterizedTest
    @MethodSource("generateSeeds")
    void readsWrittenValuesWithRandomBatchSizesAndSkips(int seed) {
        Random random = new Random(seed * 7919L);
        RandomTable table = RandomTable.of(random, 6_000);
        ParquetFile file = Scans.openFile(table.write(directory.resolve("t.parquet"), random));
        try (QueryContext context = Scans.createContext(1, Set.of());
                ParquetFileHandle fileHandle = new ParquetFileHandle(file, new LongAdder(), QueryContext.standalone());
                ColumnReaderContext readerContext = new ColumnReaderContext(context, new LongAdder())) {
            for (int column = 0; column < file.getColumns().size(); column++) {
                ParquetField fileField = file.getColumns().get(column);
                try (ColumnReader reader = ColumnReader.of(fileField, fileField.getType(), readerContext)) {
                    for (RowGroup rowGroup : file.getFooter().rowGroups()) {
                        reader.open(fileHandle, rowGroup, fileField);
                        assertRowGroupValues(
                                reader, rowGroup, fileField, table.columns().get(column), random);
                    }
                }
            }
        }
    }

    /** The settings select PLAIN, dictionary, DELTA_BYTE_ARRAY and BYTE_STREAM_SPLIT pages. */
    @ParameterizedTest
    @ValueSource(ints = {1, 4, 7, 8})
    void readsShortDecimalsInEveryEncoding(int length) {
        Random random = new Random(length);
        List<FlatType.Sample> samples = new ArrayList<>();
        for (int row = 0; row < 1500; row++) {
            long unscaled = random.nextLong() % Values.powerOfTen(2 * length);
            byte[] word = ByteBuffer.allocate(Long.BYTES).putLong(unscaled).array();
            samples.add(
                    row % 50 == 7
                            ? new FlatType.Sample(null, null)
                            : new FlatType.Sample(
                                    Arrays.copyOfRange(word, Long.BYTES - length, Long.BYTES),
                                    BigDecimal.valueOf(unscaled, 1)));
        }
        for (int setting = 0; setting < 4; setting++) {
            int encoding = setting;
            ParquetFile file = Scans.openFile(new Fixture(
                            "optional fixed_len_byte_array(%d) price (DECIMAL(%d,1));".formatted(length, 2 * length))
                    .withRowLimits(samples.size(), 130)
                    .with(writer -> writer.withDictionaryEncoding(encoding == 1)
                            .withDictionaryPageSize(4000)
                            .withWriterVersion(encoding == 0 ? WriterVersion.PARQUET_1_0 : WriterVersion.PARQUET_2_0)
                            .withByteStreamSplitEncoding("price", encoding == 3))
                    .write(
                            directory.resolve(encoding + ".parquet"),
                            samples.stream()
                                    .map(sample -> Fixture.row(sample.physicalValue()))
                                    .toList()));
            ParquetField column = file.getColumns().getFirst();
            RowGroup rowGroup = file.getFooter().rowGroups().getFirst();
            try (QueryContext context = Scans.createContext(1, Set.of());
                    ParquetFileHandle fileHandle = new ParquetFileHandle(file, new LongAdder(), context);
                    ColumnReaderContext readerContext = new ColumnReaderContext(context, new LongAdder());
                    ColumnReader reader = ColumnReader.of(column, column.getType(), readerContext)) {
                for (int pass = 0; pass < 3; pass++) {
                    reader.open(fileHandle, rowGroup, column);
                    assertRowGroupValues(reader, rowGroup, column, samples, random);
                }
            }
        }
    }

    private static void assertRowGroupValues(
            ColumnReader reader,
            RowGroup rowGroup,
            ParquetField column,
            List<FlatType.Sample> expected,
            Random random) {
        for (long nextRow = generateSkipCount(random);
                nextRow < rowGroup.getRowCount();
                nextRow += generateSkipCount(random)) {
            RowSelection rows = generateSelection(
                    nextRow, (int) Math.min(generateBatchSize(random), rowGroup.getRowCount() - nextRow), random);
            Vector vector = reader.read(rows, Long.MAX_VALUE);
            assertThat(vector.size()).isEqualTo(rows.count());
            List<Integer> indexes = IntStream.range(0, rows.count()).boxed().toList();
            assertThat(indexes.stream()
                            .map(i -> FlatType.toComparable(Values.get(column.getType(), vector.flat(), i)))
                            .toList())
                    .as("%s from row %d", column.field(), nextRow)
                    .isEqualTo(indexes.stream()
                            .map(i ->
                                    FlatType.toComparable(expected.get((int) (rowGroup.getFirstRow() + rows.getRow(i)))
                                            .value()))
                            .toList());
            nextRow += rows.span();
        }
    }

    private static int generateBatchSize(Random random) {
        return BOUNDARY_SIZES[random.nextInt(BOUNDARY_SIZES.length)];
    }

    private static int generateSkipCount(Random random) {
        return random.nextBoolean() ? 0 : generateBatchSize(random) % 1500;
    }

    private static RowSelection generateSelection(long firstRow, int span, Random random) {
        double selectivity = List.of(1.0, 0.9, 0.3, 0.005).get(random.nextInt(4));
        int[] offsets = IntStream.range(0, span)
                .filter(i -> random.nextDouble() < selectivity)
                .toArray();
        return selectivity == 1 || offsets.length == 0
                ? RowSelection.ofRange(firstRow, span)
                : new RowSelection(firstRow, span, offsets, offsets.length);
    }
}
