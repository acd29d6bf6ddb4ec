package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.arrow.ArrowStreams;
import io.parquetjdbc.reader.ParquetReader;
import java.nio.file.Path;
import java.sql.Connection;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks the buffers with a second Arrow implementation, on the shaded jar. */
class ArrowStreamsIT {
    @Test
    void duckDbReadsAFileThroughTheCStreamInterface(@TempDir Path directory) throws Exception {
        Path file = Sql.writeParquet(directory.resolve("t.parquet"), """
                SELECT i, 'tag' || i % 5 AS tag, md5(i::text)::uuid AS id, (i * 0.5)::decimal(20, 1) AS price, i % 3 = 0 AS flag,
                       MAP {'k': nullif(i, 7)} AS attributes, {'days': [DATE '2024-01-01' + i::int]} AS nested,
                       INTERVAL 1 DAY * i AS span, ('[' || i || ']')::json AS document
                FROM range(4500) t(i)""");
        try (BufferAllocator allocator = new RootAllocator();
                ArrowArrayStream cStream = ArrowArrayStream.allocateNew(allocator);
                Connection duckdb = Sql.connectDuckDb()) {
            Data.exportArrayStream(allocator, ArrowStreams.open(ParquetReader.open(file), allocator), cStream);
            duckdb.unwrap(DuckDBConnection.class).registerArrowStream("exported", cStream);
            assertThat(Sql.readRows(duckdb, "SELECT e::text FROM exported e ORDER BY i"))
                    .hasSize(4500)
                    .isEqualTo(Sql.readRows(duckdb, "SELECT f::text FROM '" + file + "' f ORDER BY i"));
        }
    }
}
