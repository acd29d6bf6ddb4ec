package io.parquetjdbc.tests.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs the fuzz targets on deterministic mutations of their seeds. {@code -Drounds=N} multiplies the mutation count.
 */
@Tag("small-heap")
@Tag("slow")
class MutationTest {
    /** Boundary values of integer ranges and varints. */
    private static final byte[] BOUNDARY_BYTES = {0, 1, 0x0F, 0x7F, -128, -1};

    @ParameterizedTest
    @CsvSource({
        "file, 150",
        "footer, 150",
        "inspection, 80",
        "operations, 40",
        "encrypted, 70",
        "keys, 30",
        "thrift, 2000",
        "codec, 2000",
        "decoder, 4000",
        "variant, 2000",
        "deletions, 600",
        "iceberg, 80",
        "url, 200",
        "http, 30",
        "rest, 100",
        "s3, 25"
    })
    void acceptsOrCleanlyRejectsMutatedInput(String targetName, int mutationCount, @TempDir Path directory)
            throws Exception {
        Random random = new Random(1);
        try (Target target = Target.named(targetName, directory)) {
            List<byte[]> seeds = target.seeds();
            for (byte[] seed : seeds) {
                assertThat(target.accepts(seed))
                        .as("seed %d", seeds.indexOf(seed))
                        .isTrue();
            }
            int rejectedCount = 0;
            for (int round = 0; round < mutationCount * Integer.getInteger("rounds", 1); round++) {
                rejectedCount += target.accepts(mutateSeed(seeds.get(round % seeds.size()), random)) ? 0 : 1;
            }
            assertThat(rejectedCount).isPositive();
        }
    }

    private static byte[] mutateSeed(byte[] seed, Random random) {
        byte[] bytes = Arrays.copyOf(seed, random.nextInt(20) == 0 ? 1 + random.nextInt(seed.length) : seed.length);
        for (int remainingEditCount = 1 + random.nextInt(2); remainingEditCount > 0; remainingEditCount--) {
            int offset = random.nextInt(bytes.length);
            switch (random.nextInt(3)) {
                case 0 -> bytes[offset] ^= (byte) (1 << random.nextInt(8));
                case 1 -> bytes[offset] = (byte) random.nextInt();
                default ->
                    Arrays.fill(
                            bytes,
                            offset,
                            Math.min(bytes.length, offset + 1 + random.nextInt(4)),
                            BOUNDARY_BYTES[random.nextInt(BOUNDARY_BYTES.length)]);
            }
        }
        return bytes;
    }
}
