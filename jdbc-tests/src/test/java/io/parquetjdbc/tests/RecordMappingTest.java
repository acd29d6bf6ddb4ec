package io.parquetjdbc.tests;

import static io.parquetjdbc.fixture.Fixture.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.reader.ParquetReader;
import io.parquetjdbc.records.ParquetRecords;
import io.parquetjdbc.records.annotation.Column;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests how records match columns, their errors, their use through JDBC, and the release of their resources. */
@SuppressWarnings("ArrayRecordComponent")
class RecordMappingTest {
    enum Color {
        RED,
        GREEN
    }

    private record Address(String streetName, int zip) {}

    record Pair<A, B>(A first, List<? extends B> second) {}

    record Node(int id, List<Node> children) {}

    @TempDir
    Path directory;

    private Connection connection;

    @BeforeEach
    void connect() throws SQLException {
        connection = Sql.connect(directory, "writable", "timeZone=Asia/Tokyo");
    }

    @AfterEach
    void disconnect() throws SQLException {
        connection.close();
    }

    private <T extends Record> T selectRecord(String values, Class<T> type, Object... parameters) throws SQLException {
        return ParquetRecords.query(connection, "SELECT " + values, type, parameters)
                .toList()
                .getFirst();
    }

    private static void assertFails(ThrowingCallable call, String... expectedSubstrings) {
        assertThatThrownBy(call).isInstanceOf(ParquetException.class).hasMessageContainingAll(expectedSubstrings);
    }

    private <T extends Record> void assertWriteFails(Class<T> type, T record, String... expectedSubstrings) {
        assertFails(
                () -> ParquetRecords.write(directory.resolve("t.parquet"), type, Arrays.asList(record)),
                expectedSubstrings);
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void matchesNames() throws SQLException {
        record Names(
                int userId,
                int totalCount,
                int unitPrice,
                @Column(name = "class") int rank) {}
        assertThat(selectRecord(
                        "4 AS class, 0 AS user_id, 1 AS \"userId\", 2 AS \"TOTAL_COUNT\", 3 AS \"Unit Price\"",
                        Names.class))
                .isEqualTo(new Names(1, 2, 3, 4));
        assertFails(
                () -> selectRecord("1 AS user_id, 2 AS userid", Names.class),
                "Names.userId",
                "ambiguous",
                "[user_id, userid]");
        assertFails(
                () -> selectRecord("1 AS user_id", Names.class),
                "column totalCount into Names.totalCount (int)",
                "[user_id]");
    }

    @Test
    void convertsWithoutLoss() throws SQLException {
        record Wider(
                long count,
                double price,
                float ratio,
                BigDecimal total,
                int whole,
                UUID id,
                Instant instant,
                LocalDateTime midnight,
                byte[] digits,
                List<String> absent,
                double large) {}
        UUID id = new UUID(1, 2);
        assertThat(selectRecord(
                        "1 AS count, 12.34 AS price, 0.1 AS ratio, 7 AS total, 3.0::double AS whole, '" + id
                                + "' AS id, TIMESTAMP '2024-01-01 09:00:00' AS instant,"
                                + " DATE '2024-01-01' AS midnight, [1, 2] AS digits, NULL AS absent, 4611686018427387904 AS large",
                        Wider.class))
                .usingRecursiveComparison()
                .isEqualTo(new Wider(
                        1,
                        12.34,
                        0.1f,
                        BigDecimal.valueOf(7),
                        3,
                        id,
                        Instant.parse("2024-01-01T00:00:00Z"),
                        LocalDateTime.of(2024, 1, 1, 0, 0),
                        new byte[] {1, 2},
                        null,
                        0x1p62));
        record Generic(Pair<String, Long> pair, SortedSet<String> names) {}
        assertThat(selectRecord("{first: 'a', second: [1]} AS pair, ['b', 'a'] AS names", Generic.class))
                .hasToString("Generic[pair=Pair[first=a, second=[1]], names=[a, b]]");
    }

    @Test
    void namesTheComponentAndTheColumnOfAMismatch() {
        record Whole(int itemCount) {}
        assertFails(
                () -> selectRecord("'1' AS item_count WHERE false", Whole.class),
                "column item_count into Whole.itemCount (int)",
                "VARCHAR");
        assertFails(
                () -> selectRecord("NULL AS item_count", Whole.class),
                "column item_count into Whole.itemCount (int)",
                "NULL",
                "Integer");
        assertFails(
                () -> selectRecord("2147483648 AS item_count", Whole.class),
                "Whole.itemCount",
                "2147483648 does not fit");
        assertFails(() -> selectRecord("1.5 AS item_count", Whole.class), "Whole.itemCount", "1.5 does not fit");
        record Floating(float x, double y) {}
        assertFails(
                () -> selectRecord("0.1::double AS x, 0 AS y", Floating.class), "Floating.x", "0.1 would be rounded");
        assertFails(
                () -> selectRecord("16777217 AS x, 0 AS y", Floating.class), "Floating.x", "16777217 would be rounded");
        assertFails(
                () -> selectRecord("0 AS x, 9007199254740993 AS y", Floating.class),
                "Floating.y",
                "9007199254740993 would be rounded");
        record Day(LocalDate day) {}
        assertFails(() -> selectRecord("now() AS day", Day.class), "Day.day", "TIMESTAMP");
        record Paint(Map<String, Color> colors) {}
        assertFails(
                () -> selectRecord("map(['a'], ['BLUE']) AS colors", Paint.class),
                "column colors.value into Paint.colors",
                "'BLUE' is not a constant of Color");
        record Person(List<Address> homes) {}
        assertFails(
                () -> selectRecord("[{street_name: 'a', zip: NULL::int}] AS homes", Person.class),
                "column homes.element.zip into Address.zip (int)",
                "NULL");
        record Positive(int x) {
            @SuppressWarnings("UnusedMethod")
            Positive {
                Objects.checkIndex(x, 10);
            }
        }
        assertFails(() -> selectRecord("-1 AS x", Positive.class), "a row into Positive", "Index -1 out of bounds");
    }

    @Test
    void rejectsWhatCannotBeWrittenExactly() {
        record Price(@Column(precision = 4, scale = 2) BigDecimal amount) {}
        assertWriteFails(
                Price.class,
                new Price(new BigDecimal("1.005")),
                "Price.amount (BigDecimal) to column amount",
                "1.005 would be rounded");
        assertWriteFails(
                Price.class, new Price(new BigDecimal("1E+999999999")), "Price.amount", "does not fit DECIMAL(4,2)");
        assertWriteFails(Price.class, new Price(new BigDecimal("100")), "Price.amount", "100 does not fit");
        assertWriteFails(Price.class, null, "is null");
        record Times(Instant nanos, @Column(scale = 3) Instant millis, Duration duration) {}
        assertWriteFails(
                Times.class,
                new Times(Instant.parse("2263-01-01T00:00:00Z"), null, null),
                "Times.nanos",
                "@Column(scale = 6)");
        assertWriteFails(
                Times.class, new Times(null, Instant.EPOCH.plusNanos(1000), null), "Times.millis", "would be rounded");
        assertWriteFails(Times.class, new Times(null, null, Duration.ofSeconds(-1)), "Times.duration", "negative");
        record Texts(Map<String, String> texts) {}
        assertWriteFails(
                Texts.class, new Texts(Map.of("a", "\uD800")), "Texts.texts (Map) to column texts.value", "surrogate");
        assertWriteFails(Texts.class, new Texts(Collections.singletonMap(null, "a")), "Texts.texts", "key is null");
        record Scaled(@Column(scale = 2) double x) {}
        assertWriteFails(Scaled.class, new Scaled(1), "Invalid @Column", "Scaled.x");
        record Untyped(Object value) {}
        assertWriteFails(Untyped.class, new Untyped(1), "Untyped.value", "java.lang.Object");
        assertWriteFails(Node.class, new Node(1, List.of()), "Node.children", "recursive");
    }

    @Test
    void copiesEachRecordWhenItIsWritten() {
        record Sample(
                int[] values,
                @Column(precision = 4, scale = 2) BigDecimal price) {}
        int[] reused = {0};
        String location = directory + "/t.parquet";
        ParquetRecords.write(
                location, Sample.class, Stream.of("1.5000", "0E+9", "1E+1").map(price -> {
                    reused[0]++;
                    return new Sample(reused, new BigDecimal(price));
                }));
        assertThat(ParquetRecords.read(location, Sample.class).map(sample -> sample.values()[0] + " " + sample.price()))
                .containsExactly("1 1.50", "2 0.00", "3 10.00");
    }

    @Test
    void readsOnlyTheNamedColumnsAndFields() throws IOException {
        Path file = new Fixture(
                        "required int32 id; required binary note (STRING); repeated group homes { required binary owner (STRING); required binary street_name (STRING); required int32 zip; }")
                .write(
                        directory.resolve("t/k=7/a.parquet"),
                        List.of(row(1, "a", List.of(row("b", "Main", 10))), row(2, "c", List.of())));
        // Reading either of these chunks now fails.
        try (var footerReader = ParquetFileReader.open(new LocalInputFile(file));
                FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            for (var chunk : footerReader.getRowGroups().getFirst().getColumns().subList(1, 3)) {
                channel.write(ByteBuffer.allocate((int) chunk.getTotalSize()), chunk.getStartingPos());
            }
        }
        record Person(List<Address> homes, int k) {}
        assertThat(ParquetRecords.read(directory.resolve("t"), Person.class))
                .containsExactly(new Person(List.of(new Address("Main", 10)), 7), new Person(List.of(), 7));
        ParquetReader filtered =
                ParquetReader.open(directory.resolve("t")).where("id", type -> ValueSet.atLeast(type, 2L));
        assertThat(ParquetRecords.read(filtered, Person.class)).containsExactly(new Person(List.of(), 7));
        record Note(String note) {}
        assertFails(() -> ParquetRecords.read(file, Note.class).toList(), "column note");
    }

    @Test
    void readsRepeatedNestedStringsWhoseDictionariesChange() throws SQLException {
        // The dictionary of each row group has other strings at the same offsets, and more of them than the last.
        String tags = "[(range / 5000) || '-' || (range * 7 % (3 + range / 5000 * 40)), '', NULL, 'é' || range % 2]";
        connection
                .createStatement()
                .execute("COPY (SELECT " + tags + " AS tags FROM range(20000)) TO 't.parquet' (ROW_GROUP_SIZE 5000)");
        record Tagged(List<String> tags) {}
        List<Tagged> actual = ParquetRecords.read(directory.resolve("t.parquet"), Tagged.class)
                .toList();
        assertThat(actual)
                .isEqualTo(LongStream.range(0, 20_000)
                        .mapToObj(i -> new Tagged(
                                Arrays.asList(i / 5000 + "-" + i * 7 % (3 + i / 5000 * 40), "", null, "é" + i % 2)))
                        .toList());
        assertThat(actual.get(3).tags().getFirst())
                .isSameAs(actual.get(6).tags().getFirst());
    }

    @Test
    void getsRecordsAndEnumsThroughJdbc() throws SQLException {
        ResultSet row = connection
                .createStatement()
                .executeQuery(
                        "SELECT a, [a, NULL], 'RED', ['GREEN'], CASE WHEN false THEN a END, {street_name: 'b', zip: 'x'}, 'BLUE' FROM (SELECT {zip: 1, street_name: 'a', extra: 2} AS a)");
        row.next();
        assertThat(row.getObject(1, Address.class)).isEqualTo(new Address("a", 1));
        assertThat(row.getObject(2, Address[].class)).containsExactly(new Address("a", 1), null);
        assertThat(row.getObject(3, Color.class)).isEqualTo(Color.RED);
        assertThat(row.getObject(4, Color[].class)).containsExactly(Color.GREEN);
        assertThat(row.getObject(5, Address.class)).isNull();
        assertThat(row.wasNull()).isTrue();
        Sql.assertFails(() -> row.getObject(6, Address.class), "42804", "field zip into Address.zip (int)");
        Sql.assertFails(() -> row.getObject(7, Color.class), "22018", "'BLUE'");
        Sql.assertFails(() -> row.getObject(3, Address.class), "22018", "VARCHAR");
    }

    @Test
    void bindsRecordsAndEnumsAsParameters() throws SQLException {
        record Person(Address home, List<Address> others, Optional<Color> color) {}
        Person person = new Person(
                new Address("a", 1), List.of(new Address(null, 2), new Address("c", 3)), Optional.of(Color.RED));
        record Holder(Person person, String json) {}
        assertThat(selectRecord("? AS person, ?::text AS json", Holder.class, person, person.home()))
                .isEqualTo(new Holder(person, "{\"streetName\":\"a\",\"zip\":1}"));

        connection
                .createStatement()
                .execute(
                        "CREATE TABLE people (home STRUCT(zip INT, street_name TEXT), others STRUCT(zip INT, street_name TEXT)[], color TEXT)");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO people VALUES (?, ?, ?)");
        insert.setObject(1, person.home());
        insert.setObject(2, person.others());
        insert.setObject(3, Color.RED);
        insert.execute();
        assertThat(selectRecord(
                        "* FROM people WHERE home = ? AND color = ANY (?)",
                        Person.class,
                        person.home(),
                        Color.values()))
                .isEqualTo(person);
        insert.setObject(1, person);
        Sql.assertFails(insert::execute, "42804", "component home is not a field");
    }

    @Test
    void releasesResources() throws SQLException {
        record Id(long id) {}
        String sql = "SELECT range AS id FROM range(10000)";
        ResultSet exhausted = connection.createStatement().executeQuery(sql);
        exhausted.next();
        assertThat(ParquetRecords.read(exhausted, Id.class).parallel().toList())
                .isEqualTo(LongStream.range(1, 10_000).mapToObj(Id::new).toList());
        ResultSet closed = connection.createStatement().executeQuery(sql);
        Iterator<Id> iterator;
        try (Stream<Id> ids = ParquetRecords.read(closed, Id.class)) {
            iterator = ids.iterator();
            assertThat(iterator.next()).isEqualTo(new Id(0));
        }
        assertFails(() -> iterator.forEachRemaining(_ -> {}), "closed");
        ResultSet mismatched = connection.createStatement().executeQuery(sql);
        assertFails(() -> ParquetRecords.read(mismatched, Address.class), "Address.streetName");
        record Tiny(byte id) {}
        ResultSet failed = connection.createStatement().executeQuery(sql);
        assertFails(() -> ParquetRecords.read(failed, Tiny.class).toList(), "128 does not fit");
        assertThat(List.of(exhausted.isClosed(), closed.isClosed(), mismatched.isClosed(), failed.isClosed()))
                .containsOnly(true);
    }

    @Test
    void doesNotPinTheClassLoaderOfARecord() throws Exception {
        WeakReference<ClassLoader> loader = useRecordOfNewLoader();
        for (int attempt = 0; attempt < 3 && loader.get() != null; attempt++) {
            System.gc();
        }
        assertThat(loader.get()).isNull();
    }

    private WeakReference<ClassLoader> useRecordOfNewLoader() throws Exception {
        byte[] bytes;
        try (InputStream classFile = getClass().getResourceAsStream("UnloadableRecord.class")) {
            bytes = classFile.readAllBytes();
        }
        var loader = new ClassLoader(getClass().getClassLoader()) {
            final Class<? extends Record> recordClass =
                    defineClass(null, bytes, 0, bytes.length).asSubclass(Record.class);
        };
        copyRecord(loader.recordClass);
        return new WeakReference<>(loader);
    }

    private <T extends Record> void copyRecord(Class<T> type) throws SQLException {
        Path file = directory.resolve("t.parquet");
        ParquetRecords.write(file, type, List.of(selectRecord("1 AS id, 'a' AS name", type)));
        assertThat(ParquetRecords.read(file, type).map(Object::getClass)).containsExactly(type);
    }
}
