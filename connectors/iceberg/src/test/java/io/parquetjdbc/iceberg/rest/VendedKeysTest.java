package io.parquetjdbc.iceberg.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.parquetjdbc.runtime.QueryContext;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class VendedKeysTest {
    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void cancelsQueryThatWaitsForRenewalByAnother() {
        CompletableFuture<Void> renewalStart = new CompletableFuture<>();
        CompletableFuture<Map<String, String>> catalogResponse = new CompletableFuture<>();
        VendedKeys keys = new VendedKeys("t", _ -> {
            renewalStart.complete(null);
            return catalogResponse.join();
        });
        try (QueryContext renewingQuery = QueryContext.standalone();
                QueryContext waitingQuery = QueryContext.standalone()) {
            CompletableFuture<List<String>> renewal =
                    CompletableFuture.supplyAsync(() -> keys.getKeys(renewingQuery), Thread::startVirtualThread);
            renewalStart.join();
            waitingQuery.cancellation().cancel();
            assertThatThrownBy(() -> keys.getKeys(waitingQuery)).hasMessageContaining("cancelled");

            catalogResponse.complete(Map.of("s3.access-key-id", "access", "s3.secret-access-key", "secret"));
            assertThat(renewal.join()).containsExactly("access", "secret");
        }
    }
}
