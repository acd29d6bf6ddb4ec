package io.parquetjdbc.storage;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One version of a local file.
 *
 * @param basePath the file's directory, which its siblings share, or its own path if {@code name} may not round-trip through the
 *     platform's encoding
 * @param nonce non-null if {@code version} may miss a change; it makes this instance unequal to all others, so that it
 *     bypasses caches
 */
record LocalFile(
        Path basePath,
        boolean isBaseDirectory,
        String name,
        LocalFileVersion version,
        @Nullable Object nonce) implements StoredFile {
    static LocalFile of(Path path, Path directory, String name, LocalFileVersion version) {
        Object nonce = version.mayMissChange() ? new Object() : null;
        for (int i = 0; i < name.length(); i++) {
            if (name.charAt(i) > Byte.MAX_VALUE) {
                return new LocalFile(path, false, LocalStorage.getName(path), version, nonce);
            }
        }
        return new LocalFile(directory, true, name, version, nonce);
    }

    Path path() {
        return isBaseDirectory ? basePath.resolve(name) : basePath;
    }

    @Override
    public long size() {
        return version.size();
    }

    @Override
    public String location() {
        return path().toString();
    }

    @Override
    public Instant getModificationTime() {
        return Instant.ofEpochSecond(0, version.modifiedNanos());
    }

    @Override
    public boolean hasSameMetadata(StoredFile other) {
        return other instanceof LocalFile file
                && name.equals(file.name)
                && basePath.equals(file.basePath)
                && version.equals(file.version);
    }

    @Override
    public boolean isReplacedBy(StoredFile laterVersion) {
        Object key = version.getIdentityKey();
        return (key != null && laterVersion instanceof LocalFile file)
                ? !key.equals(file.version.getIdentityKey())
                : !hasSameMetadata(laterVersion);
    }

    @Override
    public Set<PosixFilePermission> readPermissions() {
        try {
            InheritedPermissions inherited = InheritedPermissions.read(List.of(path()));
            return inherited == null ? Set.of() : inherited.permissions();
        } catch (IOException e) {
            throw LocalStorage.toReadFailure(location(), e);
        }
    }

    @Override
    public @Nullable StoredFile findSibling(String siblingName, QueryContext context) {
        return new LocalDirectory(path().resolveSibling(""), null).findFile(List.of(siblingName), context);
    }

    @Override
    public void delete() {
        LocalOperations.delete(path());
    }

    @Override
    public LocalHandle open(QueryContext context) {
        LocalHandle handle;
        try {
            handle = new LocalHandle(this, FileChannel.open(path()));
        } catch (NoSuchFileException e) {
            throw createFileChangedError();
        } catch (IOException e) {
            throw LocalStorage.toReadFailure("the file", e);
        }
        try {
            handle.checkUnchanged();
            return handle;
        } catch (RuntimeException e) {
            handle.close();
            throw e;
        }
    }

    private static ParquetException createFileChangedError() {
        return new ParquetException(
                ErrorCode.FILE_CHANGED, "the file was changed or deleted while the query ran; run it again");
    }

    /** No two threads share a channel, so an interrupt, which closes it, affects only the interrupted query. */
    record LocalHandle(LocalFile file, FileChannel channel) implements StoredFile.Handle {
        /**
         * The JDK reads through a per-thread direct buffer. This limit keeps that buffer small enough for the CPU
         * cache.
         */
        private static final int MAX_READ_BYTES = 256 << 10;

        @Override
        public void read(long position, byte[] target, int offset, int length) {
            try {
                for (int bytesRead = 0; bytesRead < length; ) {
                    ByteBuffer slice =
                            ByteBuffer.wrap(target, offset + bytesRead, Math.min(MAX_READ_BYTES, length - bytesRead));
                    int count = channel.read(slice, position + bytesRead);
                    if (count < 0) {
                        throw createFileChangedError();
                    }
                    bytesRead += count;
                }
            } catch (IOException e) {
                throw LocalStorage.toReadFailure("the file", e);
            }
        }

        @Override
        public void checkUnchanged() {
            try {
                if (!file.version.equals(LocalFileVersion.of(file.path()))) {
                    throw createFileChangedError();
                }
            } catch (NoSuchFileException e) {
                throw createFileChangedError();
            } catch (IOException e) {
                throw LocalStorage.toReadFailure("the file", e);
            }
        }

        @Override
        public void close() {
            try {
                channel.close();
            } catch (IOException e) {
                throw LocalStorage.toReadFailure("the file", e);
            }
        }
    }
}
