package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.reader.ParquetReader;
import io.parquetjdbc.reader.format.Codec;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.writer.ParquetWriter;
import io.parquetjdbc.writer.codec.Compression;
import io.parquetjdbc.writer.copy.FileOperations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the driver's locations and options in the reader and writer APIs, and the file operations on paths. */
class LocationApiTest {
    static final List<Field> COLUMNS = List.of(new Field("id", DataType.BIGINT, false));

    @TempDir
    Path directory;

    static void writeIds(ParquetWriter writer, long... ids) {
        try (writer) {
            LongVector vector = new LongVector();
            LongStream.of(ids).forEach(vector::append);
            writer.write(vector);
            writer.finish();
        }
    }

    private Path writeIds(String name, long... ids) {
        writeIds(ParquetWriter.create(directory + "/" + name, COLUMNS), ids);
        return directory.resolve(name);
    }

    static List<String> readRows(ParquetReader reader) {
        List<String> rows = new ArrayList<>();
        try (BatchStream batches = reader.read()) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    StringJoiner values = new StringJoiner(" ");
                    for (int i = 0; i < batch.columnCount(); i++) {
                        values.add(String.valueOf(
                                Values.get(reader.columns().get(i).type(), batch.column(i), row)));
                    }
                    rows.add(values.toString());
                }
            }
        }
        return rows;
    }

    @Test
    void readsDirectoriesAndGlobsWithPartitions() {
        writeIds("t/k=1/a.parquet", 1, 2);
        writeIds("t/k=2/b.parquet", 3);
        ParquetReader reader = ParquetReader.open(directory.resolve("t"));
        assertThat(readRows(reader)).containsExactly("1 1", "2 1", "3 2");
        assertThat(reader.rowCount()).isEqualTo(3);
        assertThat(readRows(reader.select("id", "_row").where("k", type -> ValueSet.atLeast(type, 2L))))
                .containsExactly("3 0");
        assertThat(readRows(ParquetReader.open(directory + "/t/k=2/*.parquet"))).containsExactly("3 2");
        assertThat(readRows(ParquetReader.open("jdbc:parquet:" + directory + "/**/{a,c}.parquet?threads=1&basicTypes")))
                .containsExactly("1 1", "2 1");

        writeIds("t/k=3/c.parquet", 4);
        assertThat(readRows(reader)).hasSize(3);
        assertThat(ParquetReader.open(directory + "/t").rowCount()).isEqualTo(4);
    }

    @Test
    void readsNamesWithWildcardCharacters() {
        Path file = writeIds("a[1].parquet", 7);
        assertThat(readRows(ParquetReader.open(file.toString()))).containsExactly("7");
        assertThat(readRows(ParquetReader.open(file, Map.of("threads", 1)))).containsExactly("7");
    }

    @Test
    void readsOnlyTheFilesOfADeltaLog() throws IOException {
        writeIds("t/a.parquet", 1);
        writeIds("t/b.parquet", 2);
        Files.write(
                Files.createDirectory(directory.resolve("t/_delta_log")).resolve("%020d.json".formatted(0)),
                List.of(
                        DeltaTest.formatProtocolAction(),
                        DeltaTest.formatMetadataAction(
                                DeltaTest.formatStruct(DeltaTest.formatField("id", "\"long\"", "")), "", ""),
                        DeltaTest.formatAddAction("b.parquet", "", "")));
        assertThat(readRows(ParquetReader.open(directory + "/t"))).containsExactly("2");
    }

    @Test
    void readsTheIcebergSnapshotThatWasCurrentWhenOpened() {
        IcebergFixture fixture =
                new IcebergFixture(directory.resolve("t"), 2, IcebergFixture.parseColumns("id long"), spec -> spec);
        DataFile file = fixture.appendRows(List.of(1L), List.of(2L), List.of(3L));
        fixture.commitDeletes(fixture.writePositionDeletes(file, List.of(file.location(), 1L)));
        ParquetReader reader = ParquetReader.open(directory.resolve("t"));
        assertThat(reader.rowCount()).isEqualTo(2);
        assertThat(readRows(reader.where("id", type -> ValueSet.atLeast(type, 2L))))
                .containsExactly("3");

        fixture.appendRows(List.of(4L));
        assertThat(readRows(reader)).containsExactly("1", "3");
        assertThat(readRows(ParquetReader.open(directory + "/t"))).containsExactlyInAnyOrder("1", "3", "4");
    }

    @Test
    void appliesAndValidatesOptions() {
        Path file = writeIds("a.parquet", 1);
        assertThat(ParquetReader.open(file + "?timeZone=Asia/Tokyo", Map.of("timeZone", "UTC"))
                        .zone())
                .isEqualTo(ZoneId.of("Asia/Tokyo"));
        assertThatThrownBy(() -> ParquetReader.open(file, Map.of("treads", 1)))
                .hasMessageContainingAll("no option named treads", "threads");
        assertThatThrownBy(() -> ParquetWriter.create(directory + "/b.parquet?threads=0", COLUMNS))
                .hasMessageContaining("option threads");
        Properties defaults = new Properties();
        defaults.setProperty("timeZone", "Asia/Tokyo");
        defaults.setProperty("applicationName", "test");
        assertThat(ParquetReader.open(file, new Properties(defaults)).zone()).isEqualTo(ZoneId.of("Asia/Tokyo"));
        assertThatThrownBy(() -> ParquetWriter.create(file.toString(), COLUMNS)).hasMessageContaining("exists already");
        assertThatThrownBy(() -> ParquetReader.open(directory + "/*.missing")).hasMessageContaining("No Parquet files");
    }

    @Test
    void operatesOnPaths() {
        Path first = writeIds("a.parquet", 1, 2);
        Path merged = directory.resolve("merged.parquet");
        assertThat(FileOperations.merge(List.of(first, writeIds("b.parquet", 3)), merged))
                .isEqualTo(3);
        assertThat(FileOperations.split(merged, directory.resolve("parts"))).isEqualTo(3);
        assertThat(readRows(ParquetReader.open(directory.resolve("parts/part-00001.parquet"))))
                .containsExactly("3");

        Path other = directory.resolve("other.parquet");
        writeIds(ParquetWriter.create(other, List.of(new Field("x", DataType.BIGINT, false))), 8, 9);
        FileOperations.addColumns(first, other, directory.resolve("wide.parquet"));
        FileOperations.recompress(
                directory.resolve("wide.parquet"), Compression.of(Codec.GZIP), directory.resolve("gzip.parquet"));
        assertThat(readRows(ParquetReader.open(directory.resolve("gzip.parquet"))))
                .containsExactly("1 8", "2 9");

        assertThatThrownBy(() -> FileOperations.merge(List.of(first), merged)).hasMessageContaining("exists already");
        assertThatThrownBy(() -> FileOperations.split(first, directory)).hasMessageContaining("not an empty directory");
        assertThat(readRows(ParquetReader.open(merged))).containsExactly("1", "2", "3");
    }
}
