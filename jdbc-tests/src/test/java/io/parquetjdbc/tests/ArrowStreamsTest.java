package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.parquetjdbc.arrow.ArrowStreams;
import io.parquetjdbc.batch.ResultBatches;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Interval;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.PeriodDuration;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.util.TransferPair;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArrowStreamsTest {
    static {
        // Arrow's default allocator needs it on Java 25.
        System.setProperty("io.netty.noUnsafe", "false");
    }

    private static final String LARGE_QUERY = "SELECT i, 'v' || i AS text, [i, i] AS list FROM range(20000) t(i)";

    private final BufferAllocator allocator = new RootAllocator();
    private Connection connection;
    private Statement statement;

    @TempDir
    Path directory;

    @BeforeEach
    void connect() throws SQLException {
        connection = Sql.connect(directory, "writable=true", "timeZone=Europe/Oslo");
        statement = connection.createStatement();
    }

    @AfterEach
    void assertNothingLeaks() throws SQLException {
        connection.close();
        assertThat(allocator.getAllocatedMemory()).isZero();
        allocator.close();
    }

    private ArrowReader openStream(String sql) throws SQLException {
        return ArrowStreams.open(statement.executeQuery(sql), allocator);
    }

    /** Converts what Arrow's own getters return to the Java class that {@link Values#get} uses. */
    private static Object readValue(DataType type, FieldVector vector, int row) {
        if (vector.isNull(row)) {
            return null;
        } else if (vector instanceof ListVector lists) {
            return IntStream.range(lists.getElementStartIndex(row), lists.getElementEndIndex(row))
                    .mapToObj(i -> readValue(type.elementType(), lists.getDataVector(), i))
                    .toList();
        } else if (type.isNested()) {
            return IntStream.range(0, type.children().size())
                    .mapToObj(i -> readValue(
                            type.child(i), vector.getChildrenFromFields().get(i), row))
                    .toList();
        }
        Object value = vector.getObject(row);
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INTEGER -> ((Number) value).longValue();
            case REAL -> ((Float) value).doubleValue();
            case DECIMAL -> new BigDecimal(value.toString());
            case VARCHAR, VARIANT -> value.toString();
            case DATE -> LocalDate.ofEpochDay((Integer) value);
            case TIME -> LocalTime.ofNanoOfDay((Long) value);
            case TIMESTAMP_TZ -> Instant.EPOCH.plusNanos((Long) value * Values.powerOfTen(9 - type.scale()));
            case INTERVAL -> {
                PeriodDuration interval = (PeriodDuration) value;
                yield new Interval(
                        (int) interval.getPeriod().toTotalMonths(),
                        interval.getPeriod().getDays(),
                        interval.getDuration().toNanos());
            }
            default -> value;
        };
    }

    /** Replaces byte arrays, which compare by identity, at any depth. */
    private static Object toComparableValue(Object value) {
        return switch (value) {
            case byte[] bytes -> ByteBuffer.wrap(bytes);
            case List<?> list ->
                list.stream().map(ArrowStreamsTest::toComparableValue).toList();
            case null, default -> value;
        };
    }

    /** Reads the single column of {@code sql} from Arrow vectors and from the driver's, and compares the values. */
    private void assertValuesAreExported(String sql) throws Exception {
        ResultBatches result = statement.executeQuery(sql).unwrap(ResultBatches.class);
        DataType type = result.getFields().getFirst().type();
        List<Object> expected = new ArrayList<>();
        try (BatchStream batches = result.readBatches()) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    expected.add(Values.get(type, batch.column(0), row));
                }
            }
        }
        List<Object> actual = new ArrayList<>();
        try (ArrowReader stream = openStream(sql)) {
            VectorSchemaRoot root = stream.getVectorSchemaRoot();
            while (stream.loadNextBatch()) {
                ValueVectorUtility.validateFull(root);
                for (int row = 0; row < root.getRowCount(); row++) {
                    actual.add(readValue(type, root.getVector(0), row));
                }
            }
        }
        assertThat(actual).as(sql).isNotEmpty();
        assertThat(toComparableValue(actual)).as(sql).isEqualTo(toComparableValue(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " # ", quoteCharacter = '`', textBlock = """
            NULL                                                          # Null
            i % 3 = 0                                                     # Bool
            i::tinyint                                                    # Int(8, true)
            (i * 500)::smallint                                           # Int(16, true)
            (i * 30000000)::int                                           # Int(32, true)
            i * 100000000000                                              # Int(64, true)
            (i / 3.0)::real                                               # FloatingPoint(SINGLE)
            i::double / 7                                                 # FloatingPoint(DOUBLE)
            (i * 1.25)::decimal(9, 2)                                     # Decimal(9, 2, 128)
            (i || repeat('7', 30) || '.5')::decimal(38, 2)                # Decimal(38, 2, 128)
            (i || repeat('7', 36))::decimal(39, 0)                        # Decimal(39, 0, 256)
            (i || repeat('7', 58))::decimal(62, 2)                        # Decimal(62, 2, 256)
            (i || repeat('7', 70))::decimal(76, 4)                        # Decimal(76, 4, 256)
            (i || repeat('7', 80))::decimal(90, 1)                        # Utf8
            repeat('é', abs(i)::int)                                      # Utf8
            'constant'                                                    # Utf8
            ('[' || i || ']')::json                                       # ExtensionType(arrow.json, Utf8)
            ('[' || i || ']')::variant                                    # ExtensionType(arrow.json, Utf8)
            ('b' || i)::blob                                              # Binary
            md5(i::text)::uuid                                            # ExtensionType(arrow.uuid, FixedSizeBinary(16))
            INTERVAL '1 month 2 days 3.000004 seconds' * i                # Interval(MONTH_DAY_NANO)
            DATE '1970-01-01' + i::int                                    # Date(DAY)
            TIME '12:00:00.000000001' + INTERVAL 1 MINUTE * i             # Time(NANOSECOND, 64)
            (TIMESTAMP '2020-01-01' + INTERVAL 1 DAY * i)::timestamp(3)   # Timestamp(MILLISECOND, null)
            ((2000 + i) || '-01-01 00:00:00.123456')::timestamp(6)        # Timestamp(MICROSECOND, null)
            ((2000 + i) || '-01-01 00:00:00.123456789')::timestamp(9)     # Timestamp(NANOSECOND, null)
            ((2000 + i) || '-07-01 00:00:00.123456')::timestamptz(6)      # Timestamp(MICROSECOND, Europe/Oslo)
            range(i % 5)                                                  # List
            [[i, NULL], NULL, []]                                         # List
            map(['a', 'b' || i], [[i], NULL])                             # Map(false)
            {'a': nullif(i, 4), 'b': {'c': ['x' || i]}}                   # Struct
            """)
    void exportsEveryTypeAtEachLevel(String expression, String expectedArrowType) throws Exception {
        String values = "(SELECT i, CASE WHEN i % 7 <> 3 THEN " + expression + " END AS v FROM range(-20, 21) t(i))";
        try (ArrowReader stream = openStream("SELECT v FROM " + values)) {
            assertThat(stream.getVectorSchemaRoot().getVector(0).getField().getType())
                    .hasToString(expectedArrowType);
        }
        assertValuesAreExported("SELECT " + expression + " FROM range(-20, 21) t(i)");
        assertValuesAreExported("SELECT CASE WHEN i % 4 <> 1 THEN {'value': v, 'list': [v, v]} END FROM " + values);
    }

    /** A filter leaves gaps between the lists' elements, and a join repeats them. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT tag FROM t",
                "SELECT items FROM t",
                "SELECT items FROM t WHERE i % 3 = 1",
                "SELECT items FROM t JOIN range(40) r(j) ON i = j // 3",
                "SELECT items[2:3] FROM t WHERE i < 500"
            })
    void exportsDictionariesAndViewsOfAFile(String sql) throws Exception {
        statement.execute("""
                COPY (SELECT i, nullif('tag' || i % 5, 'tag0') AS tag,
                             CASE WHEN i % 11 > 0 THEN [{'n': x, 's': 's' || x} FOR x IN range(i % 4)] END AS items
                      FROM range(4500) t(i)) TO 't.parquet'""");
        assertValuesAreExported(sql);
    }

    @Test
    void anEmptyResultHasASchema() throws Exception {
        try (ArrowReader stream = openStream("SELECT i AS a, i AS a FROM range(0) t(i)")) {
            assertThat(stream.getVectorSchemaRoot().getFieldVectors()).hasSize(2);
            assertThat(stream.loadNextBatch()).isFalse();
            assertThat(stream.loadNextBatch()).isFalse();
        }
    }

    @Test
    void aTransferredVectorOutlivesTheStream() throws Exception {
        ResultSet result = statement.executeQuery(LARGE_QUERY);
        ArrowReader stream = ArrowStreams.open(result, allocator);
        stream.loadNextBatch();
        TransferPair transfer = stream.getVectorSchemaRoot().getVector(0).getTransferPair(allocator);
        transfer.transfer();
        stream.loadNextBatch();
        stream.close();
        try (BigIntVector vector = (BigIntVector) transfer.getTo()) {
            assertThat(vector.get(5)).isEqualTo(5);
        }
        assertThat(result.isClosed()).isTrue();
        assertThatThrownBy(stream::loadNextBatch).hasMessageContaining("closed");
    }

    private void assertStreamFails(ArrowReader stream, ErrorCode expectedCode, String expectedMessage) {
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> loadAllBatches(stream))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining(expectedMessage)
                    .cause()
                    .isInstanceOfSatisfying(
                            ParquetException.class,
                            cause -> assertThat(cause.code()).isEqualTo(expectedCode));
        }
        assertThat(allocator.getAllocatedMemory()).isZero();
    }

    private static int loadAllBatches(ArrowReader stream) throws IOException {
        int rowCount = 0;
        while (stream.loadNextBatch()) {
            rowCount += stream.getVectorSchemaRoot().getRowCount();
        }
        return rowCount;
    }

    @Test
    void cancellationReleasesTheBuffers() throws Exception {
        try (ArrowReader stream = openStream(LARGE_QUERY)) {
            stream.loadNextBatch();
            statement.cancel();
            assertStreamFails(stream, ErrorCode.CANCELLED, "cancelled");
        }
    }

    @Test
    void aQueryErrorReleasesTheBuffers() throws Exception {
        statement.execute("SET threads = 1");
        try (ArrowReader stream = openStream("SELECT 1 / (i - 19000) FROM range(20000) t(i)")) {
            assertStreamFails(stream, ErrorCode.DIVISION_BY_ZERO, "zero");
        }
    }

    @Test
    void aTimestampOutsideTheNanosecondRangeFails() throws Exception {
        try (ArrowReader stream = openStream("SELECT 'a', ['9999-01-01'::timestamp(9)] AS until")) {
            assertStreamFails(stream, ErrorCode.OVERFLOW, "Column until: The value 9999-01-01");
        }
    }

    @Test
    void infinityIsTheLargestInteger() throws Exception {
        try (ArrowReader stream = openStream("SELECT 'infinity'::timestamp(9), '-infinity'::date")) {
            stream.loadNextBatch();
            VectorSchemaRoot root = stream.getVectorSchemaRoot();
            assertThat(root.getVector(0).getDataBuffer().getLong(0)).isEqualTo(Long.MAX_VALUE);
            assertThat(root.getVector(1).getDataBuffer().getInt(0)).isEqualTo(-Integer.MAX_VALUE);
        }
    }

    /** Each limit is exceeded by a different buffer. The last is exceeded by none. */
    @Test
    void anAllocationFailureReleasesTheBuffers() throws Exception {
        List<Boolean> outcomes = new ArrayList<>();
        for (long limit = 0; limit < 2500; limit += 50) {
            try (BufferAllocator limitedAllocator = allocator.newChildAllocator("limited", 0, limit);
                    ArrowReader stream =
                            ArrowStreams.open(statement.executeQuery(LARGE_QUERY + " LIMIT 30"), limitedAllocator)) {
                try {
                    outcomes.add(loadAllBatches(stream) == 30);
                } catch (IOException e) {
                    assertThat(e).hasRootCauseInstanceOf(OutOfMemoryException.class);
                    assertThat(limitedAllocator.getAllocatedMemory()).isZero();
                    outcomes.add(false);
                }
            }
        }
        assertThat(outcomes).startsWith(false).endsWith(true).isSorted();
    }
}
