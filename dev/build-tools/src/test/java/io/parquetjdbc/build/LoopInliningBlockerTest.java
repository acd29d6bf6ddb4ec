package io.parquetjdbc.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

class LoopInliningBlockerTest {
    public static class Sample {
        private Sample() {}

        public static int sum(int[] values) {
            int sum = 0;
            for (int value : values) {
                sum += value;
            }
            return sum;
        }

        @AllowInlining
        public static int digits(int value) {
            int count = 1;
            for (int remainder = value; remainder > 9; remainder /= 10) {
                count++;
            }
            return count;
        }

        public static int countBits(int value) {
            return value == 0 ? 0 : 1 + countBits(value >>> 1);
        }

        public static int sumDigits(int[] values) {
            return digits(sum(values));
        }

        @AllowInlining
        public static void main(String[] arguments) {
            int[] values = {100, 20, 3};
            for (int i = 0; i < 50_000; i++) {
                values[2] = sumDigits(values);
            }
        }
    }

    private static Path copySampleClass(Path directory) throws IOException {
        String name = Sample.class.getName().replace('.', '/') + ".class";
        Path file = directory.resolve(name);
        Files.createDirectories(file.getParent());
        try (InputStream original = Sample.class.getResourceAsStream("/" + name)) {
            Files.copy(original, file);
        }
        return file;
    }

    /** With {@code -Xbatch} a method is compiled at a fixed invocation count, so the log does not depend on timing. */
    @Test
    void hotSpotInlinesOnlyAnnotatedLoop(@TempDir Path directory) throws Exception {
        copySampleClass(directory);
        LoopInliningBlocker.main(new String[] {directory.toString()});
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xbatch",
                        "-XX:-TieredCompilation",
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:+PrintInlining",
                        "-cp",
                        directory.toString(),
                        Sample.class.getName())
                .redirectErrorStream(true)
                .start();
        String inliningLog = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(inliningLog).isZero();
        assertThat(inliningLog)
                .containsPattern("::sum \\(.*hot method too big")
                .containsPattern("::digits \\(.*inline \\(hot\\)");
    }

    @Test
    void padsOnlyUnannotatedLoopsAndRecursionIdempotently(@TempDir Path directory) throws Exception {
        Path file = copySampleClass(directory);

        LoopInliningBlocker.main(new String[] {directory.toString()});
        byte[] rewrittenBytes = Files.readAllBytes(file);
        LoopInliningBlocker.main(new String[] {directory.toString()});

        assertThat(file).hasBinaryContent(rewrittenBytes);
        ClassNode type = new ClassNode();
        new ClassReader(rewrittenBytes).accept(type, 0);
        assertThat(type.methods.stream()
                        .filter(method -> method.instructions.size() > 200)
                        .map(method -> method.name))
                .containsExactly("sum", "countBits");
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {directory.toUri().toURL()}, null)) {
            assertThat(loader.loadClass(Sample.class.getName())
                            .getMethod("sum", int[].class)
                            .invoke(null, (Object) new int[] {1, 2, 4}))
                    .isEqualTo(7);
        }
    }
}
