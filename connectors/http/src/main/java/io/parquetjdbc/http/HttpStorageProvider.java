package io.parquetjdbc.http;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.OptionValues;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.storage.StorageProvider;
import java.util.List;
import java.util.function.Function;

/** Serves {@code http://} and {@code https://} URLs, for reading. */
public final class HttpStorageProvider implements StorageProvider {
    @Override
    public List<String> getSchemes() {
        return List.of("http", "https");
    }

    /** A URL whose path is empty or ends with a slash is a directory, which cannot be checked. Any other is a file. */
    @Override
    public Function<QueryContext, StorageEntry> open(
            String location, OptionValues options, boolean writable, QueryContext context) {
        HttpDirectory directory = createDirectory(location);
        HttpUrl url = directory.url();
        if (url.path().isEmpty() || url.path().endsWith("/")) {
            return _ -> directory;
        }
        ErrorResponse error = directory
                .client()
                .sendGet(url, new FirstByteReceiver(), context)
                .error();
        if (error != null && error.getStatus() != 416) {
            throw HttpFile.createStatusError(url, error);
        }
        return statementContext -> {
            HttpFile file = HttpFile.findFile(directory.client(), url, /* allowsSiblings= */ false, statementContext);
            if (file == null) {
                throw new ParquetException(ErrorCode.FILE_NOT_FOUND, url + " does not exist");
            }
            return file;
        };
    }

    @Override
    public Function<QueryContext, StorageEntry> openAllowedLocation(
            String location, OptionValues options, boolean writable, QueryContext context) {
        HttpDirectory directory = createDirectory(location);
        return _ -> directory;
    }

    private static HttpDirectory createDirectory(String location) {
        HttpUrl url = HttpUrl.parse(location).requireLiteralPath();
        return new HttpDirectory(OriginClient.fromUserInfo(url), url);
    }
}
