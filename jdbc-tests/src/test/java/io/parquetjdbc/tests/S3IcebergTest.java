package io.parquetjdbc.tests;

import static io.parquetjdbc.fixture.Fixture.row;
import static io.parquetjdbc.tests.IcebergFixture.parseColumns;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The requests that a query of an Iceberg table on S3 sends. */
@Tag("slow")
class S3IcebergTest extends AbstractS3Test {
    private static final int PARTITION_COUNT = 10;
    private static final int FILES_PER_PARTITION = 1000;

    @TempDir
    Path directory;

    private List<String> listRequests(String extension) {
        return proxy.getRequests().stream()
                .filter(request -> request.contains(extension))
                .toList();
    }

    /** Each partition has a manifest, and two have a delete manifest. Only one of the 10,000 data files exists. */
    @Test
    void readsOnlyMatchingManifestsAndFiles() throws Exception {
        IcebergFixture fixture = new IcebergFixture(
                directory.resolve("t"), 2, parseColumns("id long", "p int"), spec -> spec.identity("p"));
        Path existingFile = fixture.writeFile(fixture.table.schema(), List.of(row(7500L, 7), row(7500L, 7)));
        for (int partition = 0; partition < PARTITION_COUNT; partition++) {
            AppendFiles append = fixture.table.newFastAppend();
            for (long id = (long) partition * FILES_PER_PARTITION; id < (partition + 1L) * FILES_PER_PARTITION; id++) {
                Path file = id == 7500 ? existingFile : directory.resolve("t/data/missing-" + id + ".parquet");
                append.appendFile(fixture.describeDataFile(file, row(id, partition))
                        .withMetrics(fixture.createMetrics("id", id, id, null))
                        .build());
            }
            append.commit();
        }
        for (int partition : List.of(3, 7)) {
            DataFile sibling =
                    fixture.describeDataFile(existingFile, row(0L, partition)).build();
            fixture.commitDeletes(fixture.writePositionDeletes(sibling, row(existingFile.toString(), 0L)));
        }
        minio.uploadDirectory("iceberg", directory);

        String query = "SELECT count(*), sum(id) FROM t WHERE p = 7 AND id = 7500";
        assertThat(queryRows("iceberg", query)).containsExactly("1 | 7500");
        assertThat(listRequests("-m0.avro")).hasSize(2);
        assertThat(listRequests(".parquet")).hasSize(2);
        // The others are three listings, the metadata file, and the size and content of the manifest list.
        assertThat(proxy.getRequests()).hasSize(10);

        assertThat(queryRows("iceberg", query)).containsExactly("1 | 7500");
        assertThat(proxy.getRequests()).allMatch(AbstractS3Test::isListing).hasSize(3);

        assertThat(queryRows("iceberg", "SELECT a.id FROM t a JOIN t b USING (p) WHERE a.id = 7500 AND b.id = 7500"))
                .containsExactly("7500");
        assertThat(listRequests("-m0.avro")).hasSize(PARTITION_COUNT - 1);
        assertThat(listRequests(".parquet")).isEmpty();
    }
}
