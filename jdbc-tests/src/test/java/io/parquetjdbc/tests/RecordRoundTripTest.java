package io.parquetjdbc.tests;

import static io.parquetjdbc.fixture.Fixture.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.records.ParquetRecords;
import io.parquetjdbc.records.annotation.Column;
import io.parquetjdbc.records.mapping.RecordClass;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes seeded random records and reads them back, with this project and with parquet-java on either side. */
@SuppressWarnings("ArrayRecordComponent")
class RecordRoundTripTest {
    enum Status {
        NEW,
        PAID {
            @Override
            public String toString() {
                return "paid";
            }
        }
    }

    record Primitives(
            boolean flag, byte tiny, short small, char letter, int count, long id, float ratio, double amount) {}

    record Scalars(
            Boolean flag,
            Byte tiny,
            Short small,
            Character letter,
            Integer count,
            Long id,
            Float ratio,
            Double amount,
            String text,
            byte[] bytes,
            Status status,
            UUID uuid,
            BigDecimal price,
            BigInteger total,
            LocalDate day,
            LocalTime time,
            LocalDateTime wallClock,
            Instant instant,
            OffsetDateTime offsetTime,
            ZonedDateTime zonedTime,
            Duration duration,
            Period period) {}

    record Containers(
            Primitives primitives,
            Optional<Scalars> scalars,
            List<Primitives> list,
            Set<Status> set,
            Map<String, List<Integer>> map,
            Map<Status, Optional<Primitives>> optionalMap,
            List<List<String>> matrix,
            boolean[] flags,
            short[] shorts,
            char[] letters,
            int[] ints,
            long[][] longs,
            float[] floats,
            double[] doubles,
            String[] strings,
            List<LocalDate>[] days,
            OptionalInt optionalInt,
            OptionalLong optionalLong,
            OptionalDouble optionalDouble) {}

    record Line(String sku, int quantity) {}

    record Order(
            long id,
            String customerName,
            Status status,
            @Column(precision = 9, scale = 2) BigDecimal total,
            LocalDate day,
            @Column(scale = 6) Instant createdAt,
            UUID token,
            List<Line> lines,
            Map<String, Double> weights) {}

    private static final String ORDER_FIELDS = """
            required int64 id; optional binary customerName (STRING); optional binary status (STRING); optional int32 total (DECIMAL(9,2));
            optional int32 day (DATE); optional int64 createdAt (TIMESTAMP(MICROS,true)); optional fixed_len_byte_array(16) token (UUID);
            optional group lines (LIST) { repeated group list { optional group element { optional binary sku (STRING); optional int32 quantity; } } }
            optional group weights (MAP) { repeated group key_value { required binary key (STRING); optional double value columnorder(TYPE_DEFINED_ORDER); } }
            """;

    @TempDir
    Path directory;

    /** Generates a value of any supported type, in the form that reading it back in UTC gives. */
    private record Generator(Random random) {
        <T> List<T> generateRecords(Class<T> type, int count) {
            return Stream.generate(() -> type.cast(generatePresent(type)))
                    .limit(count)
                    .toList();
        }

        Object generateValue(Type type) {
            Class<?> rawClass = getRawClass(type);
            boolean isNullable = !rawClass.isPrimitive() && !rawClass.getName().startsWith("java.util.Optional");
            return isNullable && random.nextInt(5) == 0 ? null : generatePresent(type);
        }

        static Class<?> getRawClass(Type type) {
            return switch (type) {
                case ParameterizedType generic -> (Class<?>) generic.getRawType();
                case GenericArrayType array ->
                    getRawClass(array.getGenericComponentType()).arrayType();
                default -> (Class<?>) type;
            };
        }

        Object generatePresent(Type type) {
            Class<?> rawClass = getRawClass(type);
            Type[] arguments = type instanceof ParameterizedType generic ? generic.getActualTypeArguments() : null;
            int size = random.nextInt(4);
            long bits = random.nextLong() >> random.nextInt(64);
            if (rawClass.isRecord()) {
                return generateRecord(rawClass);
            } else if (rawClass.isArray()) {
                Object array = Array.newInstance(rawClass.getComponentType(), size);
                for (int i = 0; i < size; i++) {
                    Array.set(
                            array,
                            i,
                            generateValue(
                                    type instanceof GenericArrayType generic
                                            ? generic.getGenericComponentType()
                                            : rawClass.getComponentType()));
                }
                return array;
            }
            Instant instant = Instant.EPOCH.plusNanos(bits);
            return switch (rawClass.getSimpleName()) {
                case "boolean", "Boolean" -> bits > 0;
                case "byte", "Byte" -> (byte) bits;
                case "short", "Short" -> (short) bits;
                case "char", "Character" -> "a?é日".charAt(size);
                case "int", "Integer" -> (int) bits;
                case "long", "Long" -> bits;
                case "float", "Float" -> size == 0 ? Float.NaN : Float.intBitsToFloat((int) bits);
                case "double", "Double" -> size == 0 ? -0.0 : Double.longBitsToDouble(bits);
                case "String" ->
                    "x".repeat(random.nextInt(16))
                            + List.of("", "\0", "é?😀", "" + bits).get(size);
                case "Status" -> size % 2 == 0 ? Status.NEW : Status.PAID;
                case "UUID" -> new UUID(bits, random.nextLong());
                case "BigInteger" -> BigInteger.valueOf(bits).shiftLeft(20 * size);
                case "BigDecimal" -> new BigDecimal(BigInteger.valueOf(bits).shiftLeft(20 * size), 9);
                case "LocalDate" -> size == 0 ? LocalDate.MAX : LocalDate.ofEpochDay(bits % 10_000_000);
                case "LocalTime" -> LocalTime.ofInstant(instant, ZoneOffset.UTC);
                case "LocalDateTime" ->
                    bits == 12 ? LocalDateTime.MIN : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
                case "Instant" -> size == 0 ? Instant.MAX : instant;
                case "OffsetDateTime" -> size == 0 ? OffsetDateTime.MAX : instant.atOffset(ZoneOffset.UTC);
                case "ZonedDateTime" -> instant.atZone(ZoneOffset.UTC);
                case "Duration" -> Duration.ofMillis(Math.abs(bits >> 24));
                case "Period" -> Period.of(size, random.nextInt(12), random.nextInt(100));
                case "Optional" -> Optional.ofNullable(generateValue(arguments[0]));
                case "OptionalInt" -> size == 0 ? OptionalInt.empty() : OptionalInt.of((int) bits);
                case "OptionalLong" -> size == 0 ? OptionalLong.empty() : OptionalLong.of(bits);
                case "OptionalDouble" -> size == 0 ? OptionalDouble.empty() : OptionalDouble.of(bits / 3.0);
                case "List" ->
                    Stream.generate(() -> generateValue(arguments[0]))
                            .limit(size)
                            .toList();
                case "Set" ->
                    Stream.generate(() -> generateValue(arguments[0]))
                            .limit(size)
                            .collect(Collectors.toCollection(LinkedHashSet::new));
                default -> {
                    Map<Object, Object> map = new LinkedHashMap<>();
                    IntStream.range(0, size)
                            .forEach(_ -> map.put(generatePresent(arguments[0]), generateValue(arguments[1])));
                    yield map;
                }
            };
        }

        Object generateRecord(Class<?> type) {
            try {
                return type.getDeclaredConstructors()[0].newInstance(Stream.of(type.getRecordComponents())
                        .map(component -> generateValue(component.getGenericType()))
                        .toArray());
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(type.getName(), e);
            }
        }
    }

    /** Returns a value whose {@code equals} also compares the contents of arrays and the order of sets and maps. */
    private static Object toComparable(Object value) {
        return switch (value) {
            case null -> null;
            case Record record ->
                RecordClass.of(record.getClass()).getComponentValues(record).stream()
                        .map(RecordRoundTripTest::toComparable)
                        .toList();
            case Optional<?> optional -> optional.map(RecordRoundTripTest::toComparable);
            case Collection<?> elements ->
                elements.stream().map(RecordRoundTripTest::toComparable).toList();
            case Map<?, ?> map -> List.of(toComparable(map.keySet()), toComparable(map.values()));
            default ->
                value.getClass().isArray()
                        ? IntStream.range(0, Array.getLength(value))
                                .mapToObj(i -> toComparable(Array.get(value, i)))
                                .toList()
                        : value;
        };
    }

    @ParameterizedTest
    @ValueSource(classes = {Primitives.class, Scalars.class, Containers.class})
    <T extends Record> void readsWhatWasWritten(Class<T> type) throws SQLException {
        for (int count : new int[] {0, 1, type == Containers.class ? 1200 : 5000}) {
            List<T> expected = new Generator(new Random(count)).generateRecords(type, count);
            Path file = directory.resolve("t" + count + ".parquet");
            assertThat(ParquetRecords.write(file, type, expected)).isEqualTo(count);
            Object expectedValues = toComparable(expected);
            assertThat(toComparable(
                            ParquetRecords.read(file + "?timeZone=Z", type).toList()))
                    .isEqualTo(expectedValues);
            try (Connection connection = Sql.connect(file, "timeZone=Z")) {
                assertThat(toComparable(ParquetRecords.query(connection, "SELECT 1 AS unused, * FROM t" + count, type)
                                .toList()))
                        .isEqualTo(expectedValues);
            }
        }
    }

    private static List<Order> generateOrders(Random random) {
        Generator generator = new Generator(random);
        return generator.generateRecords(Order.class, 1500).stream()
                .map(order -> new Order(
                        order.id(),
                        order.customerName(),
                        order.status(),
                        BigDecimal.valueOf(random.nextInt(-999_999_999, 1_000_000_000), 2),
                        LocalDate.ofEpochDay(random.nextInt(-50_000, 50_000)),
                        Instant.EPOCH.plusNanos(random.nextLong() / 1000 * 1000),
                        order.token(),
                        order.lines(),
                        order.weights()))
                .toList();
    }

    /** Returns the physical values of {@code order}, in the form that {@link Fixture} takes. */
    private static List<Object> toPhysicalRow(Order order) {
        return row(
                order.id(),
                order.customerName(),
                order.status() == null ? null : order.status().name(),
                order.total().unscaledValue().intValueExact(),
                (int) order.day().toEpochDay(),
                Duration.between(Instant.EPOCH, order.createdAt()).toNanos() / 1000,
                order.token() == null
                        ? null
                        : ByteBuffer.allocate(16)
                                .putLong(order.token().getMostSignificantBits())
                                .putLong(order.token().getLeastSignificantBits())
                                .array(),
                order.lines() == null
                        ? null
                        : row(order.lines().stream()
                                .map(line -> row(line == null ? null : row(line.sku(), line.quantity())))
                                .toList()),
                order.weights() == null
                        ? null
                        : row(order.weights().entrySet().stream()
                                .map(entry -> row(entry.getKey(), entry.getValue()))
                                .toList()));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void exchangesFilesWithParquetJava(int seed) throws IOException {
        Random random = new Random(seed);
        List<Order> orders = generateOrders(random);
        Path expectedFile = new Fixture(ORDER_FIELDS)
                .withRandomSettings(random)
                .write(
                        directory.resolve("expected.parquet"),
                        orders.stream().map(RecordRoundTripTest::toPhysicalRow).toList());
        assertThat(ParquetRecords.read(expectedFile, Order.class)).containsExactlyElementsOf(orders);

        Path actualFile = directory.resolve("actual.parquet");
        ParquetRecords.write(actualFile, Order.class, orders.stream());
        assertThat(readWithParquetJava(actualFile)).hasSameSizeAs(orders).isEqualTo(readWithParquetJava(expectedFile));
    }

    private static List<String> readWithParquetJava(Path file) throws IOException {
        List<String> rows = new ArrayList<>();
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            MessageType schema = reader.getFileMetaData().getSchema();
            assertThat(schema.getFields().toString())
                    .isEqualTo(MessageTypeParser.parseMessageType("message m {" + ORDER_FIELDS + "}")
                            .getFields()
                            .toString());
            for (PageReadStore pages = reader.readNextRowGroup(); pages != null; pages = reader.readNextRowGroup()) {
                RecordReader<Group> groups = new ColumnIOFactory()
                        .getColumnIO(schema)
                        .getRecordReader(pages, new GroupRecordConverter(schema));
                LongStream.range(0, pages.getRowCount())
                        .forEach(_ -> rows.add(groups.read().toString()));
            }
        }
        return rows;
    }
}
