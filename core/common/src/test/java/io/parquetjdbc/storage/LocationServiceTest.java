package io.parquetjdbc.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests the locations that work without an implementation of the service. */
class LocationServiceTest {
    @Test
    void acceptsOnlyLocalPathsWithoutOptions() {
        assertThat(LocationService.toLocalPath("a.parquet", Map.of()))
                .isEqualTo(Path.of("a.parquet").toAbsolutePath());
        for (String location : List.of("s3://key:secret@bucket/a", "a/*.parquet", "a.parquet?password=secret")) {
            assertThatThrownBy(() -> LocationService.toLocalPath(location, Map.of()))
                    .hasMessageContaining("io.parquetjdbc:parquet-jdbc")
                    .hasMessageNotContaining("secret");
        }
        assertThatThrownBy(() -> LocationService.toLocalPath("a.parquet", Map.of("threads", 1)))
                .hasMessageContaining("io.parquetjdbc:parquet-jdbc");
    }
}
