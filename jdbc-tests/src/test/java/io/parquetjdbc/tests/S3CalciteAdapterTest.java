package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.workloads.MinioServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An S3 prefix as a schema of stock Calcite. */
@Tag("slow")
class S3CalciteAdapterTest extends AbstractS3Test {
    @TempDir
    Path directory;

    private Connection connectCalcite(String prefix) throws Exception {
        return StockCalcite.connect(
                directory,
                Map.of(
                        "location",
                        "s3://" + MinioServer.BUCKET + "/" + prefix,
                        "endpoint",
                        proxy.getUrl(),
                        "user",
                        MinioServer.ACCESS_KEY,
                        "password",
                        MinioServer.SECRET_KEY),
                "");
    }

    @Test
    void joinWithH2ReadsOnlyTheFilteredProjection() throws Exception {
        long tableBytes = StockCalcite.writeOrders(directory.resolve("lake"));
        minio.uploadDirectory("calcite-join", directory.resolve("lake"));

        try (Connection connection = connectCalcite("calcite-join")) {
            StockCalcite.assertJoinIsPushedDown(connection, proxy::getResponseBytes, tableBytes);
        }
    }

    @Test
    void tableBeyondTheSampleSizeHasAllRowsAndColumns() throws Exception {
        Path narrow = new Fixture("required int64 id;").write(directory.resolve("narrow"), List.of(List.of(1L)));
        Path wide = new Fixture("required int64 id; required int32 extra;")
                .write(directory.resolve("wide"), List.of(List.of(1L, 7)));
        Map<String, Path> objects = new HashMap<>();
        for (int partition = 10; partition < 50; partition++) {
            objects.put("calcite-many/events/k=" + partition + "/a.parquet", partition == 13 ? wide : narrow);
        }
        minio.uploadFiles(objects);

        try (Connection connection = connectCalcite("calcite-many")) {
            assertThat(Sql.readRows(connection, "SELECT count(*), max(extra) FROM events"))
                    .containsExactly("40 | 7");
        }
    }
}
