package io.parquetjdbc.storage;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The local file system. Links are followed. */
public final class LocalStorage {
    private LocalStorage() {}

    /** Returns the current file or directory at {@code path}. Throws if there is none. */
    public static StorageEntry entry(Path path) {
        try {
            StorageEntry entry = findEntry(path.toAbsolutePath().normalize(), null, null);
            if (entry == null) {
                throw new ParquetException(ErrorCode.IO, path + " is neither a file nor a directory");
            }
            return entry;
        } catch (IOException e) {
            throw toReadFailure(path.toString(), e);
        }
    }

    /** Like {@link #entry}, but also throws if {@code path} is a directory. */
    public static StoredFile getFile(Path path) {
        if (entry(path) instanceof StoredFile file) {
            return file;
        }
        throw new ParquetException(ErrorCode.IO, path + " is a directory, not a file");
    }

    /** Creates an unpublished file for {@code path}. Missing parent directories are created when it is published. */
    public static NewFile create(Path path) {
        return new LocalOutputFile(path.toAbsolutePath().normalize(), List.of());
    }

    private static @Nullable StorageEntry findEntry(Path path, @Nullable Path directory, @Nullable String fileName)
            throws IOException {
        LocalFileVersion version = LocalFileVersion.of(path);
        if (version.isDirectory()) {
            return new LocalDirectory(path, version);
        }
        if (!version.isFile()) {
            return null;
        }
        return directory == null || fileName == null
                ? LocalFile.of(
                        path,
                        Objects.requireNonNull(path.getParent()),
                        path.getFileName().toString(),
                        version)
                : LocalFile.of(path, directory, fileName, version);
    }

    /** Returns null for a dangling link, a special file, or a path that does not exist. */
    static @Nullable StorageEntry findIfPresent(Path path) throws IOException {
        return findIfPresent(path, null, null);
    }

    /** Like {@link #findIfPresent(Path)}. A file shares the caller's instances of its {@code directory} and {@code fileName}. */
    static @Nullable StorageEntry findIfPresent(Path path, @Nullable Path directory, @Nullable String fileName)
            throws IOException {
        try {
            return findEntry(path, directory, fileName);
        } catch (NoSuchFileException e) {
            return null;
        } catch (IOException e) {
            if (e instanceof AccessDeniedException || Files.exists(path)) {
                throw e;
            }
            return null;
        }
    }

    /** Returns {@code path} if it exists, otherwise its nearest existing ancestor. */
    static Path findExistingAncestor(Path path) {
        Path existing = path;
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        return existing;
    }

    static String getName(Path path) {
        String name = Objects.toString(path.getFileName(), "");
        if (name.indexOf('\uFFFD') < 0) {
            return name;
        }
        // Under a POSIX locale the JDK cannot decode a UTF-8 name, but a URI keeps its bytes.
        return Objects.requireNonNull(path.toUri().getPath()).replaceFirst("(?s).*/([^/]+)/?", "$1");
    }

    static ParquetException toReadFailure(String subject, IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return new ParquetException(ErrorCode.FILE_NOT_FOUND, subject + " does not exist", cause);
        } else if (cause instanceof AccessDeniedException) {
            return new ParquetException(ErrorCode.ACCESS_DENIED, subject + " may not be read by this user", cause);
        } else if (cause instanceof ClosedByInterruptException) {
            return new ParquetException(ErrorCode.CANCELLED, "the thread was interrupted", cause);
        }
        return new ParquetException(ErrorCode.IO, subject + " caused an I/O error: " + cause, cause);
    }
}
