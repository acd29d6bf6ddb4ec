package io.parquetjdbc.storage;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** Serves local paths and {@code file:} URLs. It is built in, so that a local connection scans no service files. */
public final class FileStorageProvider implements StorageProvider {
    private final Path baseDirectory;

    /** Relative paths are resolved against {@code baseDirectory}. */
    public FileStorageProvider(Path baseDirectory) {
        this.baseDirectory = baseDirectory;
    }

    @Override
    public List<String> getSchemes() {
        return List.of("file");
    }

    @Override
    public Function<QueryContext, StorageEntry> open(
            String location, OptionValues options, boolean writable, QueryContext context) {
        Path path = toPath(location);
        LocalStorage.entry(path);
        return _ -> LocalStorage.entry(path);
    }

    /** Parses a path, a path that starts with {@code ~} or a {@code file:} URL, and throws for any other URL. */
    public Path toPath(String location) {
        try {
            if (location.startsWith("file:")) {
                return Path.of(URI.create(location.replace(" ", "%20").replaceFirst("^file://localhost/", "file:///")));
            } else if (hasRemoteScheme(location)) {
                throw ParquetException.unsupported("Locations that start with "
                        + location.substring(0, location.indexOf('/')) + "// are not supported");
            }
            boolean isInHome = location.equals("~") || location.startsWith("~/") || location.startsWith("~\\");
            return baseDirectory
                    .resolve(isInHome ? System.getProperty("user.home") + location.substring(1) : location)
                    .toAbsolutePath();
        } catch (IllegalArgumentException e) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT, location + " is not a valid location: " + e.getMessage(), e);
        }
    }

    /** Whether {@code location} is a URL for another provider. A scheme of one letter is a Windows drive. */
    public static boolean hasRemoteScheme(String location) {
        return !location.startsWith("file:") && location.matches("(?s)\\w[\\w+]+://.*");
    }
}
