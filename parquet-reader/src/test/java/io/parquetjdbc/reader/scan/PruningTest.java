package io.parquetjdbc.reader.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.fixture.FlatType;
import io.parquetjdbc.fixture.RandomTable;
import io.parquetjdbc.reader.Scans;
import io.parquetjdbc.reader.scan.ScanMetrics.RowGroupStatus;
import io.parquetjdbc.runtime.OptimizationFlag;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class PruningTest {
    @TempDir
    Path directory;

    /** A filter, and the equivalent predicate on the index of a written row. */
    private record Condition(ScanFilter filter, IntPredicate predicate) {}

    static IntStream generateSeeds() {
        return IntStream.range(0, 16);
    }

    @ParameterizedTest
    @MethodSource("generateSeeds")
    void randomFiltersReturnSameRowsWithAndWithoutPruning(int seed) {
        Random random = new Random(seed * 104_729L);
        RandomTable table = RandomTable.of(random, 3_000);
        Path path = table.write(directory.resolve("t.parquet"), random);
        List<Field> fields = Scans.openFile(path).getFields();
        List<List<Object>> allRows =
                Scans.scanFile(path, ScanFilter.acceptAll(), 1, Set.of()).rows();
        for (int iteration = 0; iteration < 25; iteration++) {
            Condition condition = generateCondition(table, fields, random, 2);
            List<List<Object>> expected = IntStream.range(0, table.getRowCount())
                    .filter(condition.predicate())
                    .mapToObj(allRows::get)
                    .toList();
            OptimizationFlag enabledFlag =
                    List.of(OptimizationFlag.values()).get(iteration % OptimizationFlag.values().length);
            for (Set<OptimizationFlag> disabledFlags : List.of(
                    Set.<OptimizationFlag>of(),
                    EnumSet.allOf(OptimizationFlag.class),
                    EnumSet.complementOf(EnumSet.of(enabledFlag)))) {
                List<List<Object>> actual = Scans.scanFile(
                                path, condition.filter(), 1 + random.nextInt(3), disabledFlags)
                        .rows();
                assertThat(actual.equals(expected))
                        .as(
                                "round %d without %s: %d rows, not %d",
                                iteration, disabledFlags, actual.size(), expected.size())
                        .isTrue();
            }
        }
    }

    private static Condition generateCondition(RandomTable table, List<Field> fields, Random random, int depth) {
        if (depth > 0 && random.nextInt(3) == 0) {
            Condition left = generateCondition(table, fields, random, depth - 1);
            Condition right = generateCondition(table, fields, random, depth - 1);
            List<ScanFilter> terms = List.of(left.filter(), right.filter());
            return random.nextBoolean()
                    ? new Condition(ScanFilter.and(terms), left.predicate().and(right.predicate()))
                    : new Condition(ScanFilter.or(terms), left.predicate().or(right.predicate()));
        }
        int column = random.nextInt(fields.size());
        DataType type = fields.get(column).type();
        Object existingValue = table.getValue(column, random.nextInt(table.getRowCount()));
        if (existingValue == null) {
            boolean isNull = random.nextBoolean();
            return new Condition(
                    new ScanFilter.In(column, isNull ? ValueSet.NULL : ValueSet.NOT_NULL),
                    row -> isNull == (table.getValue(column, row) == null));
        }
        Object constant = column > 0 && random.nextInt(4) == 0
                ? List.of(FlatType.values())
                        .get(column - 1)
                        .createSample(random.nextInt(30) - 15)
                        .value()
                : existingValue;
        int operator = random.nextInt(6);
        ValueSet valueSet = switch (operator) {
            case 0, 1 -> ValueSet.equalTo(type, constant);
            case 2 -> ValueSet.equalTo(type, constant).otherValues();
            case 3 -> ValueSet.lessThan(type, constant);
            case 4 -> ValueSet.atMost(type, constant);
            default -> ValueSet.greaterThan(type, constant);
        };
        List<IntPredicate> comparisonPredicates = List.of(
                comparison -> comparison == 0,
                comparison -> comparison == 0,
                comparison -> comparison != 0,
                comparison -> comparison < 0,
                comparison -> comparison <= 0,
                comparison -> comparison > 0);
        return new Condition(
                new ScanFilter.In(column, valueSet),
                row -> table.getValue(column, row) != null
                        && comparisonPredicates
                                .get(operator)
                                .test(FlatType.compare(table.getValue(column, row), constant)));
    }

    /** Four row groups of ten pages. Only {@code id} is in order, and only {@code hashed} has a Bloom filter. */
    private Path writeSortedFile() {
        return new Fixture("required int64 id; required int64 hashed; required binary label (STRING);")
                .withRowLimits(1000, 100)
                .with(writer -> writer.withBloomFilterEnabled("hashed", true)
                        .withDictionaryEncoding("hashed", false)
                        .withDictionaryEncoding("id", false))
                .write(
                        directory.resolve("t.parquet"),
                        LongStream.range(0, 4000)
                                .mapToObj(id -> Fixture.row(id, id * 7919 % 4001, getLabel(id)))
                                .toList());
    }

    private static String getLabel(long id) {
        if (id == 2500) {
            return "middle";
        }
        return id % 2 == 0 ? "a" : "z";
    }

    private Scans.Result scanForValue(int column, DataType type, Object value) {
        return Scans.scanFile(writeSortedFile(), new ScanFilter.In(column, ValueSet.equalTo(type, value)), 1, Set.of());
    }

    @Test
    void statisticsAndPageIndexPruneToOnePagePerColumn() {
        Scans.Result result = scanForValue(0, DataType.BIGINT, 2500L);
        assertThat(result.rows()).hasSize(1);
        assertThat(result.report().skippedBy()).isEqualTo(Map.of(RowGroupStatus.STATISTICS, 3L));
        assertThat(result.report().pages()).isEqualTo(new ScanMetrics.ReadSkipCounts(3, 117));
    }

    @Test
    void bloomFiltersSkipRowGroupsAndOtherColumnsSkipToTheRow() {
        Scans.Result result = scanForValue(1, DataType.BIGINT, 2500L * 7919 % 4001);
        assertThat(result.rows()).hasSize(1);
        assertThat(result.report().skippedBy()).isEqualTo(Map.of(RowGroupStatus.BLOOM_FILTER, 3L));
        assertThat(result.report().pages().read()).isEqualTo(12);
    }

    @Test
    void dictionariesSkipRowGroups() {
        Scans.Result result = scanForValue(2, DataType.VARCHAR, "middle");
        assertThat(result.rows()).hasSize(1);
        assertThat(result.report().skippedBy()).isEqualTo(Map.of(RowGroupStatus.DICTIONARY, 3L));
    }

    @Test
    void splitsRowGroupAcrossWorkersAndPreservesOrder() {
        String padding = "x".repeat(500);
        List<List<Object>> rows = LongStream.range(0, 30_000)
                .mapToObj(id -> Fixture.row(id, padding + id))
                .toList();
        Path path = new Fixture("required int64 id; required binary text (STRING);")
                .write(directory.resolve("t.parquet"), rows);
        Scans.Result result = Scans.scanFile(path, ScanFilter.acceptAll(), 4, Set.of());
        assertThat(result.report().rowGroups().read()).isEqualTo(1);
        assertThat(result.splitCount()).isGreaterThanOrEqualTo(4);
        assertThat(result.rows().equals(rows)).isTrue();
    }
}
