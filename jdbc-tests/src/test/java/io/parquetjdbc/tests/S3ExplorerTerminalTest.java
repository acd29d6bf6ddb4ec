package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.workloads.FaultInjectingProxy;
import io.parquetjdbc.workloads.MinioServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks what the explorer fetches from MinIO, and that a stalled read can be cancelled. */
@Tag("slow")
class S3ExplorerTerminalTest extends AbstractS3Test {
    private static final int VISIBLE_ITEM_COUNT = 16;

    @TempDir
    Path directory;

    private TmuxTerminal startExplorer(String key) throws Exception {
        return new TmuxTerminal(directory, List.of(), "--explore", buildUrl(key, CREDENTIAL_OPTIONS));
    }

    private List<String> listRequestedFiles() {
        return proxy.getRequests().stream()
                .filter(request -> !isListing(request))
                .flatMap(
                        request -> Pattern.compile("part-\\d+").matcher(request).results())
                .map(MatchResult::group)
                .distinct()
                .sorted()
                .toList();
    }

    @Test
    void readsFootersOfVisibleFilesOnly() throws Exception {
        byte[] bytes = Files.readAllBytes(Sql.writeParquet(directory.resolve("t.parquet"), "FROM range(777)"));
        List<String> names =
                IntStream.range(100, 200).mapToObj(number -> "part-" + number).toList();
        for (String name : names) {
            minio.putObject("explorer-files/events/" + name + ".parquet", bytes);
        }
        try (TmuxTerminal terminal = startExplorer("explorer-files/events")) {
            assertThat(terminal.waitForText("100 files", "part-115", "777", "q quit"))
                    .doesNotContain(MinioServer.SECRET_KEY);
            assertThat(listRequestedFiles()).isEqualTo(names.subList(0, VISIBLE_ITEM_COUNT));
            proxy.resetCounts();
            terminal.pressKeys("End").waitForText("▸ part-199", "100 of 100");
            assertThat(listRequestedFiles()).isEqualTo(names.subList(names.size() - VISIBLE_ITEM_COUNT, names.size()));
        }
    }

    @Test
    void readsOnlyVisibleRangesAndCancelsStalledRead() throws Exception {
        try (Connection connection = Sql.connect(directory, "writable");
                Statement statement = connection.createStatement()) {
            String columns = IntStream.range(0, 20)
                    .mapToObj(index -> "random() AS c" + index)
                    .collect(Collectors.joining(", "));
            statement.execute("COPY (SELECT range AS id, " + columns
                    + " FROM range(200000)) TO 'wide.parquet' (ROW_GROUP_SIZE 20000)");
        }
        long fileSize = Files.size(directory.resolve("wide.parquet"));
        minio.putObject("explorer-ranges/wide.parquet", Files.readAllBytes(directory.resolve("wide.parquet")));
        try (TmuxTerminal terminal = startExplorer("explorer-ranges")) {
            terminal.waitForText("▸ id", "1 of 21");
            terminal.pressKeys("2").waitForText("Value ranges", "1 of 10");
            terminal.pressKeys("3").waitForText("Physical", "1 of 21");
            assertThat(proxy.getResponseBytes()).isBetween(1L, fileSize / 100);

            terminal.pressKeys("1", "Down", "Right").waitForText("› c0", "1 of 10");
            terminal.pressKeys("Right").waitForText("› row group 0", "DATA_V");
            terminal.pressKeys("3").waitForText("Range", "━");
            assertThat(proxy.getResponseBytes()).isLessThan(fileSize / 50);

            // One of 10 row groups, and 7 of 21 columns.
            terminal.pressKeys("Left", "Left", "4").waitForText("▸  0", "1 of 200,000");
            assertThat(proxy.getResponseBytes()).isLessThan(fileSize / 20);

            CountDownLatch stalledRequest = new CountDownLatch(1);
            proxy.setFaultRule(_ -> {
                stalledRequest.countDown();
                return new FaultInjectingProxy.Fault.Forward(UnaryOperator.identity(), 0, true);
            });
            terminal.pressKeys("End");
            assertThat(stalledRequest.await(2, TimeUnit.MINUTES)).isTrue();
            terminal.pressKeys("C-c").waitForText("Cancelled. Press R");
            proxy.setFaultRule(_ -> FaultInjectingProxy.Fault.NONE);
            terminal.pressKeys("R").waitForText("▸ 199,999  199999");
            terminal.pressKeys("q").assertExitsRestored(0);
        }
    }
}
