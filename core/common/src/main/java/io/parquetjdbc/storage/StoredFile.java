package io.parquetjdbc.storage;

import io.parquetjdbc.runtime.QueryContext;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The version of a file at the time it was listed. Two instances are equal if they are the same version of the same
 * file.
 */
public interface StoredFile extends StorageEntry {
    long size();

    /** Returns the time of the last write, or null if the store has not reported it. */
    default @Nullable Instant getModificationTime() {
        return null;
    }

    /** Like {@code equals}, but also true where the store cannot rule out a change that its metadata would not show. */
    default boolean hasSameMetadata(StoredFile other) {
        return equals(other);
    }

    /** Whether {@code laterVersion}, at the same path, may be another file rather than this one after a write to it. */
    default boolean isReplacedBy(StoredFile laterVersion) {
        return !hasSameMetadata(laterVersion);
    }

    /** Returns the file's POSIX permissions, or an empty set if the store has none. */
    default Set<PosixFilePermission> readPermissions() {
        return Set.of();
    }

    /**
     * Opens a handle for use by one thread. The caller closes it. Throws
     * {@link io.parquetjdbc.error.ErrorCode#FILE_CHANGED} if the file has changed since it was listed.
     */
    Handle open(QueryContext context);

    /**
     * Hints that a range will be read soon. A remote file starts fetching it, and retains it at most until
     * {@code context} closes.
     */
    default void prefetch(long position, int length, QueryContext context) {}

    /** Looks up the file {@code name} in this file's directory. Returns null if there is none, or the store has no directories. */
    default @Nullable StoredFile findSibling(String name, QueryContext context) {
        return null;
    }

    /** Reads the entire file into one array. Intended for small files. */
    default byte[] readAll(QueryContext context) {
        byte[] bytes = new byte[Math.toIntExact(size())];
        try (Handle handle = open(context)) {
            handle.read(0, bytes, 0, bytes.length);
        }
        return bytes;
    }

    /** An open file. */
    interface Handle extends AutoCloseable {
        /** Reads exactly {@code length} bytes. */
        void read(long position, byte[] target, int offset, int length);

        /** Throws if the file has changed, in which case earlier reads may have mixed two versions. */
        void checkUnchanged();

        @Override
        void close();
    }
}
