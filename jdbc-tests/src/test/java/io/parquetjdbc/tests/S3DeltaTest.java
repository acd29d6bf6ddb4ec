package io.parquetjdbc.tests;

import static io.parquetjdbc.tests.DeltaTest.formatAddAction;
import static io.parquetjdbc.tests.DeltaTest.formatField;
import static io.parquetjdbc.tests.DeltaTest.formatMetadataAction;
import static io.parquetjdbc.tests.DeltaTest.formatProtocolAction;
import static io.parquetjdbc.tests.DeltaTest.formatStruct;
import static io.parquetjdbc.workloads.DeltaTableWriter.quoteJson;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.workloads.FaultInjectingProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** Delta tables on S3, whose data files come from the log and are never listed. */
class S3DeltaTest extends AbstractS3Test {
    private static final String SCHEMA =
            formatStruct(formatField("id", "\"long\"", ""), formatField("p", "\"integer\"", ""));

    @TempDir
    Path directory;

    private String prefix;
    private byte[] dataFile;

    @BeforeEach
    void createDataFile(TestInfo test) throws IOException {
        prefix = test.getTestMethod().orElseThrow().getName();
        dataFile = Files.readAllBytes(
                new Fixture("required int64 id;").write(directory.resolve("data"), List.of(List.of(1L))));
    }

    private String uploadPartition(int partition) throws IOException {
        minio.putObject(prefix + "/t/p=" + partition + "/f.parquet", dataFile);
        return formatAddAction("p=" + partition + "/f.parquet", "\"p\": \"" + partition + "\"", "")
                .replace("\"size\": 1", "\"size\": " + dataFile.length);
    }

    private void writeCommit(int version, String... actions) throws IOException {
        minio.putObject(
                prefix + "/t/_delta_log/%020d.json".formatted(version),
                String.join("\n", actions).getBytes(UTF_8));
    }

    @Test
    void readsCommitWrittenAfterTableListing() throws Exception {
        writeCommit(
                0,
                formatProtocolAction(),
                formatMetadataAction(SCHEMA, "\"p\"", ""),
                uploadPartition(1),
                uploadPartition(2));
        AtomicBoolean isFirst = new AtomicBoolean(true);
        proxy.setFaultRule(request -> {
            if (request.contains("_delta_log") && isFirst.getAndSet(false)) {
                writeCommit(1, uploadPartition(3));
            }
            return FaultInjectingProxy.Fault.NONE;
        });
        assertThat(queryRows(prefix, "SELECT sum(id), max(p) FROM t")).containsExactly("3 | 3");
        assertThat(proxy.getRequests())
                .filteredOn(request -> request.contains("p%3D"))
                .hasSize(3)
                .noneMatch(AbstractS3Test::isListing);
        assertThat(queryRows(prefix, "SELECT sum(id), max(p) FROM t")).containsExactly("3 | 3");
        assertThat(proxy.getRequests()).noneMatch(request -> request.contains("p%3D"));
    }

    @Test
    void readsFileWithWrongSizeAndNamesMissingFile() throws Exception {
        String wrongSize = uploadPartition(1).replace("\"size\": ", "\"size\": 1");
        writeCommit(
                0, formatProtocolAction(), formatMetadataAction(SCHEMA, "\"p\"", ""), wrongSize, uploadPartition(2));
        minio.deleteObject(prefix + "/t/p=2/f.parquet");
        assertThat(queryRows(prefix, "FROM t WHERE p = 1")).containsExactly("1 | 1");
        Sql.assertFails(() -> queryRows(prefix, "FROM t"), "58P01", "p=2/f.parquet");
    }

    /** Only the matching files exist, so opening any other would fail the query. */
    @Test
    void opensOnlyMatchingFilesOfLargeTable() throws Exception {
        List<String> actions =
                new ArrayList<>(List.of(formatProtocolAction(), formatMetadataAction(SCHEMA, "\"p\"", "")));
        for (int i = 0; i < 10_000; i++) {
            String path = "p=" + i / 100 + "/" + i + ".parquet";
            int id = i == 4242 || i == 4243 ? 1 : 2 + i;
            if (id == 1) {
                minio.putObject(prefix + "/t/" + path, dataFile);
            }
            String statistics = quoteJson("{\"minValues\": {\"id\": %d}, \"maxValues\": {\"id\": %1$d}}".formatted(id));
            actions.add(formatAddAction(path, "\"p\": \"" + i / 100 + "\"", ", \"stats\": " + statistics)
                    .replace("\"size\": 1", "\"size\": " + dataFile.length));
        }
        writeCommit(0, actions.toArray(String[]::new));
        assertThat(queryRows(prefix, "FROM t WHERE id = 1")).containsExactly("1 | 42", "1 | 42");
        assertThat(proxy.getRequests())
                .filteredOn(request -> request.contains("p%3D"))
                .hasSize(2);
        // Also _last_checkpoint, the commit in two ranges, and listings of the location, the table and its log.
        assertThat(countReadRequests()).isEqualTo(5);
        assertThat(countListRequests()).isEqualTo(3);
        assertThat(queryRows(prefix, "SELECT count(*) FROM t FOR VERSION AS OF 0 WHERE p = 42 AND id < 4000"))
                .containsExactly("2");
        assertThat(countReadRequests()).isZero();
        assertThat(countListRequests())
                .as("listings of the location and the log")
                .isEqualTo(2);
    }

    @Test
    void readsVersionBeforeLastCheckpoint() throws Exception {
        writeCommit(0, formatProtocolAction(), formatMetadataAction(SCHEMA, "\"p\"", ""), uploadPartition(1));
        writeCommit(1, DeltaTest.formatRemoveAction("p=1/f.parquet"), formatAddAction("a.parquet", "", ""));
        Path checkpoint = Sql.writeParquet(
                directory.resolve("checkpoint"), DeltaTest.buildCheckpointQuery(SCHEMA, "'a.parquet'"));
        minio.putObject(prefix + "/t/_delta_log/%020d.checkpoint.parquet".formatted(1), Files.readAllBytes(checkpoint));
        minio.putObject(prefix + "/t/_delta_log/_last_checkpoint", "{\"version\": 1}".getBytes(UTF_8));
        assertThat(queryRows(prefix, "FROM t FOR VERSION AS OF 0")).containsExactly("1 | 1");
        assertThat(queryRows(prefix, "FROM t FOR TIMESTAMP AS OF (SELECT min(timestamp) FROM table_history('t'))"))
                .containsExactly("1 | 1");
    }

    @Test
    void listsLogFromLastCheckpoint() throws Exception {
        Path checkpoint = Sql.writeParquet(
                directory.resolve("checkpoint"), DeltaTest.buildCheckpointQuery(SCHEMA, "'a.parquet'"));
        minio.putObject(prefix + "/t/a.parquet", dataFile);
        minio.putObject(prefix + "/t/_delta_log/%020d.checkpoint.parquet".formatted(5), Files.readAllBytes(checkpoint));
        writeCommit(5, "{\"commitInfo\": {}}");
        writeCommit(6, uploadPartition(1));
        for (String hint : List.of("{\"version\": 9}", "{\"vers", "{\"version\": 5}")) {
            minio.putObject(prefix + "/t/_delta_log/_last_checkpoint", hint.getBytes(UTF_8));
            assertThat(queryRows(prefix, "SELECT sum(id) FROM t")).as(hint).containsExactly("2");
        }
        assertThat(proxy.getRequests())
                .filteredOn(request -> isListing(request) && request.contains("_delta_log"))
                .singleElement()
                .asString()
                .containsPattern("start-after=\\S*0005");
    }
}
