package io.parquetjdbc.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.fixture.RandomTable;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Interval;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetReaderTest {
    private static final List<List<Object>> ROWS = LongStream.range(0, 10_000)
            .mapToObj(id -> Fixture.row(id, id / 2.0))
            .toList();

    @TempDir
    Path directory;

    private static Fixture createTripsFixture() {
        return new Fixture("required int64 id; optional double fare;");
    }

    private Path write() {
        return createTripsFixture().write(directory.resolve("trips.parquet"), ROWS);
    }

    private static void assertFails(Path file, ErrorCode code, String... expectedFragments) {
        assertThatThrownBy(() -> Scans.readRows(ParquetReader.open(file)))
                .isInstanceOfSatisfying(
                        ParquetException.class, e -> assertThat(e.code()).isEqualTo(code))
                .hasMessageContainingAll(expectedFragments);
    }

    @Test
    void selectsColumnsAndFiltersRows() {
        ParquetReader reader =
                ParquetReader.open(write()).select("fare").where("id", type -> ValueSet.atLeast(type, 9_998L));
        assertThat(reader.rowCount()).isEqualTo(10_000);
        assertThat(Scans.readRows(reader)).containsExactly(List.of(4999.0), List.of(4999.5));
        assertThatThrownBy(() -> reader.select("tip")).hasMessageContaining("no column named tip");
    }

    @Test
    void batchCopiesRemainValidAfterScan() {
        List<List<Object>> labels = IntStream.range(0, 5_000)
                .mapToObj(i -> Fixture.row("group " + i / 1000 + " label " + i % 3))
                .toList();
        Path file = new Fixture("required binary label (STRING);")
                .withRowLimits(1000, 100)
                .write(directory.resolve("t.parquet"), labels);
        List<Batch> copies = new ArrayList<>();
        ParquetReader.open(file).threads(1).readInto(() -> batch -> copies.add(batch.copy()));
        assertThat(copies.stream()
                        .flatMap(batch -> IntStream.range(0, batch.size())
                                .mapToObj(row -> List.of(Values.get(DataType.VARCHAR, batch.column(0), row)))))
                .isEqualTo(labels);
    }

    @ParameterizedTest
    @CsvSource({"brotli, V1", "lz4_raw, V2", "zstd, V2", "snappy, V1", "gzip, V2"})
    void readsFilesWrittenByDuckDb(String codec, String version) throws SQLException {
        Path file = directory.resolve("t.parquet");
        try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckdb.createStatement()) {
            statement.execute("""
                    COPY (SELECT i, 'text ' || i AS s, i / 4 AS d, (i % 200)::UTINYINT AS u, to_months(i::INT) + to_milliseconds(i) AS span,
                        CASE WHEN i % 3 > 0 THEN (i * 1.5)::DECIMAL(30, 2) END AS wide FROM range(5000) t(i))
                    TO '$file' (COMPRESSION $codec, PARQUET_VERSION $version)
                    """.replace("$file", file.toString())
                    .replace("$codec", codec)
                    .replace("$version", version));
        }
        assertThat(Scans.readRows(ParquetReader.open(file)))
                .isEqualTo(LongStream.range(0, 5000)
                        .mapToObj(i -> Fixture.row(
                                i,
                                "text " + i,
                                i / 4.0,
                                i % 200,
                                new Interval((int) i, 0, i * 1_000_000),
                                i % 3 > 0 ? BigDecimal.valueOf(i * 150, 2) : null))
                        .toList());
    }

    @Test
    void readsFloat16Values() {
        List<List<Object>> bits = IntStream.of(0x3C00, 0xC100, 0x0001, 0x7BFF, 0xFC00, 0x7E00)
                .mapToObj(half -> Fixture.row(new byte[] {(byte) half, (byte) (half >> 8)}))
                .toList();
        Path file = new Fixture("required fixed_len_byte_array(2) half (FLOAT16);")
                .write(directory.resolve("t.parquet"), bits);
        assertThat(Scans.readRows(ParquetReader.open(file)).stream().map(row -> row.get(0)))
                .containsExactly(1.0, -2.5, 0x1p-24, 65504.0, Double.NEGATIVE_INFINITY, Double.NaN);
    }

    /** The file is sparse: its pages start after a hole of three gigabytes. */
    @Test
    void readsPagesAtOffsetsAboveTwoGigabytes() throws IOException {
        Path path = directory.resolve("large.parquet");
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            PositionOutputStream stream = new PositionOutputStream() {
                @Override
                public long getPos() throws IOException {
                    if (file.getFilePointer() == 4) {
                        file.seek(3L << 30);
                    }
                    return file.getFilePointer();
                }

                @Override
                public void write(int value) throws IOException {
                    file.write(value);
                }

                @Override
                public void write(byte[] bytes, int offset, int length) throws IOException {
                    file.write(bytes, offset, length);
                }
            };
            createTripsFixture()
                    .withRowLimits(4000, 500)
                    .write(
                            new LocalOutputFile(path) {
                                @Override
                                public PositionOutputStream create(long blockSize) {
                                    return stream;
                                }
                            },
                            ROWS);
        }
        assertThat(Files.size(path)).isGreaterThan(3L << 30);
        assertThat(Scans.readRows(ParquetReader.open(path).where("id", type -> ValueSet.atLeast(type, 5_000L))))
                .isEqualTo(ROWS.subList(5_000, 10_000));
    }

    @Test
    void reportsCauseAndFileNameForUnreadableFiles() throws IOException {
        byte[] bytes = Files.readAllBytes(write());
        assertFails(
                directory.resolve("missing.parquet"), ErrorCode.FILE_NOT_FOUND, "missing.parquet", "does not exist");
        assertFails(
                Files.writeString(directory.resolve("text.parquet"), "id,fare\n1,2.5\n"),
                ErrorCode.CORRUPT_FILE,
                "text.parquet",
                "not a Parquet file");
        assertFails(
                Files.write(directory.resolve("partial.parquet"), Arrays.copyOf(bytes, bytes.length / 2)),
                ErrorCode.CORRUPT_FILE,
                "partial.parquet",
                "is truncated");
        bytes[200] ^= 1;
        assertFails(
                Files.write(directory.resolve("flipped.parquet"), bytes),
                ErrorCode.CORRUPT_FILE,
                "flipped.parquet",
                "column id",
                "row group 0",
                "checksum");
        bytes[bytes.length - 1] = 'E';
        assertFails(
                Files.write(directory.resolve("secret.parquet"), bytes),
                ErrorCode.CORRUPT_FILE,
                "secret.parquet",
                "encrypted");
    }

    @Test
    void failsIfTheFileChangesAfterItsFooterWasRead() {
        ParquetReader reader = ParquetReader.open(write());
        createTripsFixture().write(directory.resolve("trips.parquet"), ROWS.subList(0, 10));
        assertThatThrownBy(() -> Scans.readRows(reader)).hasMessageContainingAll("trips.parquet", "changed");
    }

    @Test
    void corruptByteReturnsRowsOrErrorWithFileName() throws IOException {
        Random random = new Random(5);
        RandomTable table = RandomTable.of(random, 60);
        int rejectedCount = 0;
        for (int variant = 0; variant < 6; variant++) {
            Fixture fixture = new Fixture(table.schema())
                    .withRandomSettings(random)
                    .with(writer -> writer.withPageWriteChecksumEnabled(false).withBloomFilterEnabled(false));
            byte[] validBytes =
                    Files.readAllBytes(fixture.write(directory.resolve("valid.parquet"), table.getPhysicalRows()));
            for (int iteration = 0; iteration < 300; iteration++) {
                byte[] bytes = validBytes.clone();
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
                Path file = Files.write(directory.resolve("corrupt.parquet"), bytes);
                try {
                    ParquetReader.open(file).readInto(() -> batch -> batch.copy());
                } catch (ParquetException e) {
                    assertThat(e).hasMessageContaining("corrupt.parquet");
                    assertThat(e.code()).as(e.getMessage()).isNotEqualTo(ErrorCode.INTERNAL);
                    rejectedCount++;
                }
            }
        }
        assertThat(rejectedCount).isBetween(100, 1700);
    }
}
