package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.workloads.DuckDb;
import io.parquetjdbc.workloads.ResultComparator;
import io.parquetjdbc.workloads.TpcData;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The 22 TPC-H queries at a small scale match DuckDB, with several thread counts and under a low memory limit. */
@Tag("slow")
class TpchTest {
    @TempDir
    static Path directory;

    @BeforeAll
    static void generateTables() throws Exception {
        TpcData.generateTpch(directory, 0.05);
    }

    static IntStream listQueryNumbers() {
        return IntStream.rangeClosed(1, 22);
    }

    @ParameterizedTest
    @MethodSource("listQueryNumbers")
    void resultsMatchDuckDb(int queryNumber) throws Exception {
        String[] sql = TpcData.readTpchQuery(queryNumber);
        try (Connection duckdb = DuckDb.connectWithViews(directory)) {
            List<List<Object>> expected = ResultComparator.readRows(duckdb, sql);
            assertThat(expected).isNotEmpty();
            for (String options : List.of("threads=1", "threads=4", "threads=2&memoryLimit=16MB")) {
                try (Connection parquetConnection = Sql.connect(directory, options)) {
                    assertThat(ResultComparator.findDifference(
                                    expected, ResultComparator.readRows(parquetConnection, sql)))
                            .as(options)
                            .isNull();
                }
            }
        }
    }
}
