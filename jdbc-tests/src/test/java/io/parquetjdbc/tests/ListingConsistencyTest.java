package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.catalog.commit.StorageView;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.s3.Encryption;
import io.parquetjdbc.s3.S3Location;
import io.parquetjdbc.s3.S3Settings;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.LocalStorage;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.workloads.MinioServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests commits that leave no commit id in a file name, and that run between two listings of a reader. */
@Tag("slow")
class ListingConsistencyTest {
    private static final List<String> PARTITIONS = List.of("k=0", "k=1");

    @TempDir
    Path directory;

    /** Writes a file with the single row {@code value} to each partition of {@code t}. */
    private void writePartitionFiles(String name, int value) {
        for (String partition : PARTITIONS) {
            writeFile("t/" + partition + "/" + name, value);
        }
    }

    private void writeFile(String path, long... values) {
        new Fixture("required int64 n;")
                .write(
                        directory.resolve(path),
                        LongStream.of(values).mapToObj(List::of).toList());
    }

    private Catalog.RootResolver openDirectory() {
        return _ -> LocalStorage.entry(directory);
    }

    private String getPrefix() {
        return directory.getFileName().toString();
    }

    private Catalog.RootResolver uploadDirectory() throws Exception {
        AbstractS3Test.findMinio();
        AbstractS3Test.minio.uploadDirectory(getPrefix(), directory);
        S3Settings settings = new S3Settings(
                MinioServer.ACCESS_KEY,
                MinioServer.SECRET_KEY,
                null,
                null,
                null,
                false,
                MinioServer.REGION,
                "http://127.0.0.1:" + AbstractS3Test.minio.getPort(),
                null,
                false,
                Encryption.parse(null, null, null),
                null);
        return S3Location.open(
                        "s3://" + MinioServer.BUCKET + "/" + getPrefix(), settings, false, QueryContext.standalone())
                ::resolveEntry;
    }

    /** Returns the files of {@code t}. Calls {@code action} with the attempt's index between the listings of the partitions. */
    private static List<StoredFile> listTable(Catalog.RootResolver store, IntConsumer action) {
        AtomicInteger attemptCount = new AtomicInteger();
        try (QueryContext context = QueryContext.standalone()) {
            return StorageView.readConsistently(context, view -> {
                Directory table = ((Directory) store.resolveRoot(context)).resolve(List.of("t"));
                List<StorageEntry> partitions =
                        ((Directory) view.open(table, (_, entries, _) -> entries, context)).list(context);
                List<StorageEntry> files = new ArrayList<>(((Directory) partitions.getFirst()).list(context));
                action.accept(attemptCount.getAndIncrement());
                files.addAll(((Directory) partitions.getLast()).list(context));
                view.validate(context);
                return files.stream().map(StoredFile.class::cast).toList();
            });
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void retriesAfterEachDeletionOfWholeFiles(boolean isRemote) throws Exception {
        for (int value = 0; value < 3; value++) {
            writePartitionFiles("part-" + value + ".parquet", value);
        }
        Catalog.RootResolver store = isRemote ? uploadDirectory() : openDirectory();
        assertThat(listTable(store, attempt -> {
                    if (attempt < 2) {
                        new TestSession(store).execute("DELETE FROM t WHERE n = " + attempt);
                    }
                }))
                .extracting(StoredFile::name)
                .containsExactly("part-2.parquet", "part-2.parquet");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void retriesAfterEachReplacementInPlace(boolean isRemote) throws Exception {
        writePartitionFiles("data_0.parquet", 0);
        Catalog.RootResolver store = isRemote ? uploadDirectory() : openDirectory();
        List<StoredFile> files = listTable(store, attempt -> {
            if (attempt < 2) {
                new TestSession(store).execute("UPDATE t SET n = n + 1");
            }
        });
        assertThat(files)
                .hasSize(2)
                .usingElementComparator((a, b) -> a.hasSameMetadata(b) ? 0 : 1)
                .containsExactlyElementsOf(listTable(store, _ -> {}));
    }

    @Test
    void failsWith40001IfEveryAttemptOverlapsACommit() {
        writePartitionFiles("data_0.parquet", 0);
        Catalog.RootResolver store = openDirectory();
        assertThatThrownBy(() -> listTable(store, _ -> new TestSession(store).execute("UPDATE t SET n = n + 1")))
                .isInstanceOfSatisfying(
                        ParquetException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.FILE_CHANGED));
    }

    @Test
    void toleratesFileThatAnotherProgramAppendsTo() {
        writePartitionFiles("data_0.parquet", 0);
        assertThat(listTable(openDirectory(), _ -> {
                    try {
                        Files.write(directory.resolve("t/k=0/data_0.parquet"), new byte[1], StandardOpenOption.APPEND);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }))
                .hasSize(2);
    }

    /** Deleting the objects directly has the effect of a commit in another process. */
    @ParameterizedTest
    @ValueSource(strings = {"a", "s", "x"})
    void detectsCommitOfAnotherProcessInTableWithOldPartFile(String commitKind) throws Exception {
        String retainedName = "part-20200101-000000-000000-00000000-" + commitKind + "0000000.parquet";
        writePartitionFiles("part-0.parquet", 0);
        writePartitionFiles(retainedName, 1);
        Catalog.RootResolver store = uploadDirectory();
        assertThat(listTable(store, attempt -> {
                    if (attempt == 0) {
                        listTable(store, _ -> {}).stream()
                                .filter(file -> !file.name().equals(retainedName))
                                .forEach(StoredFile::delete);
                    }
                }))
                .extracting(StoredFile::name)
                .containsExactly(retainedName, retainedName);
    }

    @Test
    void queryDoesNotCombineCachedFooterWithNewFile() throws Exception {
        writeFile("file.parquet", 0, 1);
        writeFile("t/data_0.parquet", 0, 1);
        Catalog.RootResolver store = uploadDirectory();
        String query = "SELECT (SELECT count(*) FROM file) + (SELECT count(*) FROM t)";
        AtomicInteger remainingListings = new AtomicInteger();
        TestSession reader = new TestSession(ObservedStorage.wrapResolver(store, operation -> {
            if (operation.equals("list") && remainingListings.decrementAndGet() == 0) {
                new TestSession(store).executeAll(List.of("DELETE FROM file WHERE n = 0", "DELETE FROM t WHERE n = 0"));
            }
        }));
        assertThat(reader.execute(query)).containsExactly("4");
        // The first listing is of the location, and the second of t.
        remainingListings.set(2);
        assertThat(reader.execute(query)).containsExactly("2");
    }
}
