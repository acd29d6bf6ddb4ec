package io.parquetjdbc.runtime;

import io.parquetjdbc.crypto.Keyring;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The resources and optimizations that the queries of one connection may use.
 *
 * @param spillDirectory where operators write data that exceeds the limit of {@code memoryPool}
 * @param disabledOptimizations the optimizations that are disabled
 * @param keyring the keys of encrypted files, or null. With a keyring, all spill files are encrypted
 */
public record ExecutionConfig(
        EngineContext engine,
        int threadCount,
        MemoryPool memoryPool,
        Path spillDirectory,
        Set<OptimizationFlag> disabledOptimizations,
        @Nullable Keyring keyring) {
    /**
     * Returns a configuration with all threads and memory of the default engine, which spills to
     * {@code java.io.tmpdir}.
     */
    public static ExecutionConfig defaults() {
        return of(EngineContext.getDefault());
    }

    /**
     * Returns a configuration with all threads and memory of {@code engine}, which spills to {@code java.io.tmpdir}.
     */
    public static ExecutionConfig of(EngineContext engine) {
        return new ExecutionConfig(
                engine,
                engine.getScheduler().getThreadCount(),
                engine.getMemoryPool(),
                Path.of(System.getProperty("java.io.tmpdir")),
                Set.of(),
                null);
    }

    public ExecutionConfig withThreads(int count) {
        return new ExecutionConfig(engine, count, memoryPool, spillDirectory, disabledOptimizations, keyring);
    }

    public ExecutionConfig withMemoryPool(MemoryPool pool) {
        return new ExecutionConfig(engine, threadCount, pool, spillDirectory, disabledOptimizations, keyring);
    }

    public ExecutionConfig withDisabledOptimizations(Set<OptimizationFlag> optimizations) {
        return new ExecutionConfig(engine, threadCount, memoryPool, spillDirectory, optimizations, keyring);
    }

    public ExecutionConfig withKeyring(@Nullable Keyring newKeyring) {
        return new ExecutionConfig(engine, threadCount, memoryPool, spillDirectory, disabledOptimizations, newKeyring);
    }
}
