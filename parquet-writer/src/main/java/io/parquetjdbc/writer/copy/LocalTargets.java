package io.parquetjdbc.writer.copy;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.LocalStorage;
import io.parquetjdbc.storage.NewFile;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongBiFunction;

/** The local files of one operation. They are published after all have been written. */
final class LocalTargets implements AutoCloseable {
    private final Map<Path, NewFile> filesByPath = new LinkedHashMap<>();

    private LocalTargets() {}

    /** Runs {@code operation}, publishes the files that it created, and returns its row count. */
    static long writeFiles(ToLongBiFunction<LocalTargets, QueryContext> operation) {
        try (QueryContext context = QueryContext.standalone();
                LocalTargets targets = new LocalTargets()) {
            long rowCount = operation.applyAsLong(targets, context);
            targets.publishFiles();
            return rowCount;
        }
    }

    /** Throws unless {@code directory} is empty or absent, since other files would be read as part of the result. */
    static void requireEmptyDirectory(Path directory) {
        try (QueryContext context = QueryContext.standalone()) {
            if (Files.exists(directory)
                    && !(LocalStorage.entry(directory) instanceof Directory entry
                            && entry.list(context).isEmpty())) {
                throw new ParquetException(
                        ErrorCode.FILE_EXISTS, directory + " exists already, and is not an empty directory");
            }
        }
    }

    NewFile createFile(Path path) {
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            throw new ParquetException(ErrorCode.FILE_EXISTS, path + " exists already");
        }
        NewFile file = LocalStorage.create(path);
        filesByPath.put(path, file);
        return file;
    }

    private void publishFiles() {
        List<Path> publishedPaths = new ArrayList<>();
        try {
            filesByPath.forEach((path, file) -> {
                file.publish(false);
                publishedPaths.add(path);
            });
        } catch (RuntimeException e) {
            publishedPaths.forEach(path -> LocalStorage.entry(path).delete());
            throw e;
        }
    }

    @Override
    public void close() {
        filesByPath.values().forEach(NewFile::close);
    }
}
