package io.parquetjdbc.storage;

import io.parquetjdbc.error.ParquetException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Opens the driver's locations for the reader and writer APIs, whose modules do not depend on the catalog. The
 * implementation is registered in {@code META-INF/services/io.parquetjdbc.storage.LocationService}.
 */
public interface LocationService {
    /**
     * Parses a location and its options, without I/O on the location.
     *
     * @param location what follows {@code jdbc:parquet:} in a URL, or a glob
     * @param options connection options; those in {@code location} take precedence
     */
    Location parseLocation(String location, Map<?, ?> options);

    /** Like {@link #parseLocation(String, Map)}. No character of {@code path} is a wildcard or starts the options. */
    Location parseLocation(Path path, Map<?, ?> options);

    /** Returns the registered service, or null if the class path has none. */
    static @Nullable LocationService find() {
        final class Holder {
            static final @Nullable LocationService INSTANCE = ServiceLoader.load(
                            LocationService.class, LocationService.class.getClassLoader())
                    .findFirst()
                    .orElse(null);
        }
        return Holder.INSTANCE;
    }

    /** Returns the registered service, or throws an error that names {@code location} and the missing artifact. */
    static LocationService require(Object location) {
        LocationService service = find();
        if (service == null) {
            throw newMissingServiceError(location.toString());
        }
        return service;
    }

    /** Returns the path that {@code location} names, and throws if only the service could open it. */
    static Path toLocalPath(String location, Map<?, ?> options) {
        if (hasOptions(options) || location.matches("(?s).*[?*].*") || FileStorageProvider.hasRemoteScheme(location)) {
            throw newMissingServiceError(location);
        }
        return new FileStorageProvider(Path.of("")).toPath(location);
    }

    /** Returns whether {@code options} has an entry. The defaults of a {@link Properties} count too. */
    static boolean hasOptions(Map<?, ?> options) {
        return !options.isEmpty()
                || (options instanceof Properties properties
                        && !properties.stringPropertyNames().isEmpty());
    }

    private static ParquetException newMissingServiceError(String location) {
        // The options and the user information of a URL may contain secrets.
        return ParquetException.unsupported(
                "Cannot open "
                        + location.replaceFirst("(?s)\\?.*", "").replaceFirst("(?s)://.*@", "://")
                        + ": directories, globs, URLs and options need the artifact io.parquetjdbc:parquet-jdbc on the class path");
    }
}
