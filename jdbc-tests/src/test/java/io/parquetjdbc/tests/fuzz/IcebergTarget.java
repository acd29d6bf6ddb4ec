package io.parquetjdbc.tests.fuzz;

import static io.parquetjdbc.fixture.Fixture.row;
import static io.parquetjdbc.tests.IcebergFixture.parseColumns;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.tests.IcebergFixture;
import io.parquetjdbc.tests.Sql;
import io.parquetjdbc.workloads.IcebergTableWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;

/** Fuzzes the files of an Iceberg table through JDBC. The first byte of an input selects the file that the rest replaces. */
final class IcebergTarget implements Target {
    private static final List<String> QUERIES =
            List.of("FROM t", "FROM t WHERE _row < 9 AND id IN (1, 2, 13) AND name < 'x'", "FROM table_history('t')");

    private final Path directory;
    private final List<Path> files;
    private final List<byte[]> contents = new ArrayList<>();
    private long version;

    IcebergTarget(Path parentDirectory) throws IOException {
        this.directory = Files.createTempDirectory(parentDirectory, "iceberg");
        IcebergFixture fixture = new IcebergFixture(
                directory.resolve("t"),
                2,
                parseColumns("id long", "name string"),
                spec -> spec.truncate("id", 10).identity("name"),
                "write.manifest.compression-codec",
                "uncompressed");
        Path firstPath = fixture.writeFile(fixture.table.schema(), List.of(row(1L, "a"), row(2L, "a"), row(3L, "a")));
        DataFile first = fixture.describeDataFile(firstPath, row(1L, "a"))
                .withMetrics(fixture.createMetrics("id", 1L, 3L, null))
                .withRecordCount(3)
                .build();
        DataFile second = fixture.writeDataFile(List.of(row(13L, "b"), row(14L, "b")));
        fixture.table.newFastAppend().appendFile(first).appendFile(second).commit();
        DeleteFile positions = fixture.writePositionDeletes(first, row(first.location(), 0L));
        DeleteFile keys = fixture.writeEqualityDeletes(first, List.of("id"), List.of(row(2L)));
        fixture.table.newRowDelta().addDeletes(positions).addDeletes(keys).commit();
        fixture.table
                .updateProperties()
                .set(TableProperties.FORMAT_VERSION, "3")
                .commit();
        DeleteFile vector = IcebergTableWriter.writeDeletionVector(fixture.table, second, position -> position == 1)
                .orElseThrow();
        fixture.commitDeletes(vector);
        Snapshot snapshot = fixture.table.currentSnapshot();
        this.files = Stream.concat(
                        Stream.of(
                                ((HasTableOperations) fixture.table)
                                        .operations()
                                        .current()
                                        .metadataFileLocation(),
                                snapshot.manifestListLocation(),
                                positions.location(),
                                keys.location(),
                                vector.location()),
                        snapshot.allManifests(fixture.table.io()).stream().map(ManifestFile::path))
                .map(Path::of)
                .toList();
        for (Path file : files) {
            contents.add(Files.readAllBytes(file));
        }
    }

    @Override
    public List<byte[]> seeds() {
        return IntStream.range(0, files.size())
                .mapToObj(index -> Bytes.concat(new byte[] {(byte) index}, contents.get(index)))
                .toList();
    }

    @Override
    public boolean accepts(byte[] input) throws IOException, SQLException {
        int fileIndex = input.length == 0 ? 0 : Math.floorMod(input[0], files.size());
        writeFile(fileIndex, Arrays.copyOfRange(input, Math.min(1, input.length), input.length));
        boolean isAccepted = true;
        try (Connection connection = Sql.connect(directory, "threads=1")) {
            for (String sql : QUERIES) {
                try {
                    Sql.readRows(connection, sql);
                } catch (SQLException e) {
                    Target.checkRejection(e, "");
                    isAccepted = false;
                }
            }
        } finally {
            writeFile(fileIndex, contents.get(fileIndex));
        }
        assertThat(EngineContext.getDefault().getMemoryPool().getQueryBytes())
                .as("reserved memory after close")
                .isZero();
        return isAccepted;
    }

    /** Caches are keyed by file times, and the clock may be too coarse to distinguish two writes. */
    private void writeFile(int fileIndex, byte[] content) throws IOException {
        Files.setLastModifiedTime(Files.write(files.get(fileIndex), content), FileTime.fromMillis(++version));
    }
}
