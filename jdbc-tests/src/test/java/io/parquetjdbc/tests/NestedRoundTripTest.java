package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.driver.result.ForwardOnlyResultSet;
import io.parquetjdbc.driver.result.ResultOptions;
import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.fixture.FlatType;
import io.parquetjdbc.fixture.FlatType.Sample;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.OptimizationFlag;
import io.parquetjdbc.session.QueryResult;
import io.parquetjdbc.session.Session;
import io.parquetjdbc.storage.LocalStorage;
import io.parquetjdbc.workloads.ResultComparator;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Reads random nested schemas that parquet-java wrote, in full and by subfield, with pruning enabled and disabled. */
@Tag("slow")
class NestedRoundTripTest {
    private static final int COLUMN_COUNT = 3;
    private static final List<OptimizationFlag> SCAN_OPTIMIZATIONS =
            List.copyOf(EnumSet.range(OptimizationFlag.STATISTICS_PRUNING, OptimizationFlag.ROW_GROUP_SPLITTING));

    @TempDir
    Path directory;

    static IntStream generateSeeds() {
        return IntStream.range(0, Integer.getInteger("rounds", 24));
    }

    @ParameterizedTest
    @MethodSource("generateSeeds")
    void readsBackWrittenRows(int seed) throws SQLException {
        Random random = new Random(seed * 7919L);
        List<NestedShape> shapes = Stream.generate(() -> NestedShape.generateShape(random, 1 + random.nextInt(4)))
                .limit(COLUMN_COUNT)
                .toList();
        List<List<Object>> rows = writeTable(shapes, random);
        try (Connection connection = Sql.connect(directory, "threads=" + (1 + seed % 4))) {
            assertThat(ResultComparator.findDifference(rows, ResultComparator.readRows(connection, "SELECT * FROM t")))
                    .isNull();
        }
        for (int round = 0; round < 6; round++) {
            checkFilter(shapes, rows, random);
        }
    }

    private List<List<Object>> writeTable(List<NestedShape> shapes, Random random) {
        String schema = "required int64 id;"
                + IntStream.range(0, COLUMN_COUNT)
                        .mapToObj(i -> shapes.get(i).formatDeclaration("c" + i))
                        .collect(Collectors.joining());
        List<List<Object>> expected = new ArrayList<>();
        for (int file = 0, fileCount = 1 + random.nextInt(3); file < fileCount; file++) {
            List<List<Object>> physicalRows = new ArrayList<>();
            for (int remainingRowCount = 1 + random.nextInt(random.nextBoolean() ? 900 : 7000);
                    remainingRowCount > 0;
                    remainingRowCount--) {
                int id = expected.size();
                List<Sample> row = Stream.concat(
                                Stream.of(FlatType.INT64.createSample(id)),
                                shapes.stream().map(shape -> shape.generateSample(random, id)))
                        .toList();
                physicalRows.add(row.stream().map(Sample::physicalValue).toList());
                expected.add(row.stream().map(Sample::value).toList());
            }
            new Fixture(schema)
                    .withRandomSettings(random)
                    .write(directory.resolve("t/part-" + file + ".parquet"), physicalRows);
        }
        return expected;
    }

    private void checkFilter(List<NestedShape> shapes, List<List<Object>> rows, Random random) throws SQLException {
        int filterColumn = random.nextInt(COLUMN_COUNT);
        int projectedColumn = random.nextInt(COLUMN_COUNT);
        int unprunedColumn = random.nextInt(COLUMN_COUNT);
        NestedShape.Path filterPath = shapes.get(filterColumn).generatePath(random);
        NestedShape.Path projectedPath = shapes.get(projectedColumn).generatePath(random);
        Object constant =
                filterPath.type().createSample(random.nextInt(rows.size()) / 20).value();
        String operator = List.of("=", "<", ">", "IS NOT DISTINCT FROM").get(random.nextInt(4));
        int firstId = random.nextBoolean() ? 0 : random.nextInt(rows.size());
        boolean isNullTest = operator.startsWith("IS");
        List<List<Object>> expected = rows.stream()
                .skip(firstId)
                .filter(row -> {
                    Object value = filterPath.extractor().apply(row.get(filterColumn + 1));
                    return value == null
                            ? isNullTest
                            : !isNullTest
                                    && Integer.signum(FlatType.compare(value, constant)) == "<=>".indexOf(operator) - 1;
                })
                .map(row -> Fixture.row(
                        row.get(0),
                        projectedPath.extractor().apply(row.get(projectedColumn + 1)),
                        row.get(unprunedColumn + 1)))
                .toList();
        String sql = "SELECT id, c%d%s, c%d FROM t WHERE id >= %d AND c%d%s %s"
                .formatted(
                        projectedColumn,
                        projectedPath.sql(),
                        unprunedColumn,
                        firstId,
                        filterColumn,
                        filterPath.sql(),
                        isNullTest ? "IS NULL" : operator + " ?");
        OptimizationFlag randomFlag = SCAN_OPTIMIZATIONS.get(random.nextInt(SCAN_OPTIMIZATIONS.size()));
        for (Set<OptimizationFlag> disabled :
                List.of(Set.<OptimizationFlag>of(), Set.of(randomFlag), EnumSet.allOf(OptimizationFlag.class))) {
            for (int threadCount : List.of(1, 4)) {
                assertThat(ResultComparator.findDifference(
                                expected,
                                executeQuery(
                                        sql,
                                        isNullTest ? List.of() : List.of(constant),
                                        ExecutionConfig.defaults()
                                                .withThreads(threadCount)
                                                .withDisabledOptimizations(disabled))))
                        .as("%s with %s, without %s", sql, constant, disabled)
                        .isNull();
            }
        }
    }

    /** Uses {@link Session} directly, because no connection option disables an optimization. */
    private List<List<Object>> executeQuery(String sql, List<Object> parameters, ExecutionConfig config)
            throws SQLException {
        Session session = new Session(
                new Catalog(context -> LocalStorage.entry(directory), List.of(), false, ZoneOffset.UTC),
                ZoneOffset.UTC,
                config,
                false);
        CancellationToken cancellation = new CancellationToken(null);
        try (ResultSet result = new ForwardOnlyResultSet(
                null,
                (QueryResult) session.execute(sql, parameters, 0, session.createContext(cancellation)),
                new ResultOptions(ZoneOffset.UTC, Set.of()),
                cancellation)) {
            return ResultComparator.readRows(result);
        }
    }
}
