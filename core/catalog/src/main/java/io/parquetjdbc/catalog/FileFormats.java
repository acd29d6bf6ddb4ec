package io.parquetjdbc.catalog;

import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds registered {@link FileFormat}s. Parquet is built in, so a path to Parquet data does not load any of them. */
public final class FileFormats {
    public static final String PARQUET = "parquet";

    private FileFormats() {}

    /** Scans the class path when it is first used. */
    private static final class Registry {
        static final List<FileFormat> FORMATS =
                ServiceLoader.load(FileFormat.class, FileFormat.class.getClassLoader()).stream()
                        .map(ServiceLoader.Provider::get)
                        .toList();
    }

    public static List<FileFormat> listFormats() {
        return Registry.FORMATS;
    }

    public static @Nullable FileFormat findByName(String name) {
        return findFirst(format -> format.getName().equalsIgnoreCase(name));
    }

    public static @Nullable FileFormat findByReadFunction(String function) {
        return findFirst(format -> format.getReadFunctions().contains(function));
    }

    public static @Nullable FileFormat findBySniffFunction(String function) {
        return findFirst(format -> format.getSniffFunctions().contains(function));
    }

    /** Returns the format that the extension of {@code path} selects, or null. */
    public static @Nullable FileFormat findByPath(String path) {
        String extension = getExtension(path);
        if (extension.isEmpty() || extension.equals(PARQUET)) {
            return null;
        }
        return findFirst(format -> format.getExtensions().contains(extension));
    }

    /** Returns the table function of the format that all {@code paths} select, or null if they name a catalog table. */
    public static @Nullable String findReadFunction(List<String> paths) {
        FileFormat format = findByPath(paths.getFirst());
        if (format == null || format.getReadFunctions().isEmpty()) {
            return null;
        }
        return paths.stream().map(FileFormats::findByPath).allMatch(format::equals)
                ? format.getReadFunctions().getFirst()
                : null;
    }

    /** Returns the lower-case extension of the last path segment, ignoring a trailing {@code .gz}, or an empty string if it has none. */
    public static String getExtension(String path) {
        String lowerCasePath = TableName.removeSecrets(path).toLowerCase(Locale.ROOT);
        String name = lowerCasePath.endsWith(".gz")
                ? lowerCasePath.substring(0, lowerCasePath.length() - ".gz".length())
                : lowerCasePath;
        int dotIndex = name.lastIndexOf('.');
        return dotIndex > Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) ? name.substring(dotIndex + 1) : "";
    }

    private static @Nullable FileFormat findFirst(Predicate<FileFormat> condition) {
        return listFormats().stream().filter(condition).findFirst().orElse(null);
    }
}
