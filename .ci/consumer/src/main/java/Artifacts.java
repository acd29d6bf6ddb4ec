import io.parquetjdbc.arrow.ArrowStreams;
import io.parquetjdbc.avro.AvroReader;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.ParquetReader;
import io.parquetjdbc.records.ParquetRecords;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/** Writes a record to a file, and prints its name as records, Avro and Arrow read it. With the driver, the last two read a query. */
public final class Artifacts {
    public record Person(long id, String fullName) {}

    private Artifacts() {}

    public static void main(String[] arguments) throws Exception {
        String file = arguments[0];
        ParquetRecords.write(file, Person.class, List.of(new Person(1, "Ada")));
        try (Stream<Person> people = ParquetRecords.read(file, Person.class);
                BufferAllocator allocator = new RootAllocator()) {
            System.out.print(people.toList().getFirst().fullName());
            printNames(AvroReader.open(file), ArrowStreams.open(ParquetReader.open(file), allocator));
            if (DriverManager.drivers().findAny().isEmpty()) {
                printMissingArtifact();
                return;
            }
            try (Connection connection = DriverManager.getConnection("jdbc:parquet:" + file)) {
                printNames(
                        AvroReader.open(queryPeople(connection)),
                        ArrowStreams.open(queryPeople(connection), allocator));
            }
        }
    }

    private static ResultSet queryPeople(Connection connection) throws Exception {
        return connection.createStatement().executeQuery("SELECT * FROM people");
    }

    private static void printNames(AvroReader avro, ArrowReader arrow) throws Exception {
        try (avro;
                arrow) {
            arrow.loadNextBatch();
            System.out.print("," + avro.read().get(1));
            System.out.print("," + arrow.getVectorSchemaRoot().getVector(1).getObject(0));
        }
    }

    /** Without the driver, a URL is rejected before any request, with the artifact to add. */
    private static void printMissingArtifact() {
        try {
            ParquetReader.open("s3://bucket/people.parquet?endpoint=http://127.0.0.1:1");
        } catch (ParquetException e) {
            System.out.print(e.getMessage().contains("io.parquetjdbc:parquet-jdbc") ? ",no driver" : e.getMessage());
        }
    }
}
