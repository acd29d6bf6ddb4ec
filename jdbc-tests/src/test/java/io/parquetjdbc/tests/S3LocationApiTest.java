package io.parquetjdbc.tests;

import static io.parquetjdbc.tests.LocationApiTest.COLUMNS;
import static io.parquetjdbc.tests.LocationApiTest.readRows;
import static io.parquetjdbc.tests.LocationApiTest.writeIds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.parquetjdbc.reader.ParquetReader;
import io.parquetjdbc.writer.ParquetWriter;
import io.parquetjdbc.writer.WriterOptions;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests the reader and writer APIs on S3. */
@Tag("slow")
class S3LocationApiTest extends AbstractS3Test {
    @Test
    void writesObjectsAndReadsPrefixes() {
        String first = buildUrl("location-api/k=1/a.parquet", CREDENTIAL_OPTIONS);
        writeIds(ParquetWriter.create(first, COLUMNS), 0);
        assertThatThrownBy(() -> ParquetWriter.create(first, COLUMNS)).hasMessageContaining("exists already");
        writeIds(ParquetWriter.replace(first, Map.of(), COLUMNS, WriterOptions.DEFAULTS), 1);
        writeIds(ParquetWriter.create(buildUrl("location-api/k=2/b.parquet", CREDENTIAL_OPTIONS), COLUMNS), 2);

        assertThat(readRows(ParquetReader.open(first))).containsExactly("1");
        assertThat(readRows(ParquetReader.open(buildUrl("location-api/*/b.parquet", CREDENTIAL_OPTIONS))))
                .containsExactly("2 2");
        ParquetReader reader = ParquetReader.open(buildUrl("location-api", CREDENTIAL_OPTIONS));
        proxy.resetCounts();
        assertThat(readRows(reader)).containsExactly("1 1", "2 2");
        assertThat(countListRequests()).isZero();
    }
}
