package io.parquetjdbc.config;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.error.UrlSecrets;
import io.parquetjdbc.storage.FileStorageProvider;
import io.parquetjdbc.storage.Location;
import io.parquetjdbc.storage.LocationService;
import java.nio.file.Path;
import java.util.Map;

/** Gives the reader and writer APIs the locations and options of a connection. */
public final class CatalogLocationService implements LocationService {
    @Override
    public Location parseLocation(String location, Map<?, ?> options) {
        ConnectionUrl url = new ConnectionUrl(location, options);
        if (url.getLocation().isEmpty()) {
            throw new ParquetException(ErrorCode.INVALID_ARGUMENT, "The location is empty");
        }
        String path = url.getLocation();
        int patternStart = findPatternStart(path);
        return patternStart < 0
                ? new CatalogLocation(path, "", url.getOptions())
                : new CatalogLocation(path.substring(0, patternStart), path.substring(patternStart), url.getOptions());
    }

    @Override
    public Location parseLocation(Path path, Map<?, ?> options) {
        return new CatalogLocation(path.toAbsolutePath().toString(), "", new ConnectionUrl("", options).getOptions());
    }

    /**
     * Returns the index of the first segment with a wildcard, or -1 if there is none. The partition directories directly
     * before that segment are included, so that they become columns.
     */
    private static int findPatternStart(String location) {
        // HTTP has no listings, and the query must stay with the whole URL.
        if (location.contains("://") && UrlSecrets.isHttpUrl(location)) {
            return -1;
        }
        // The host of a URL may be an IPv6 address in brackets.
        int pathStart = FileStorageProvider.hasRemoteScheme(location)
                ? (location + "/").indexOf('/', location.indexOf("://") + 3) + 1
                : 0;
        int segmentStart = pathStart;
        int patternStart = pathStart;
        for (int i = pathStart; i < location.length() && location.charAt(i) != '?'; i++) {
            char character = location.charAt(i);
            if ("*[{".indexOf(character) >= 0) {
                return patternStart;
            } else if (character == '/' || character == '\\') {
                patternStart = location.indexOf('=', segmentStart, i) > segmentStart ? patternStart : i + 1;
                segmentStart = i + 1;
            }
        }
        return -1;
    }
}
