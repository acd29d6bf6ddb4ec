package io.parquetjdbc.http;

import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.storage.UrlLocation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A URL and all URLs below it. Its user info and query apply to each of them. HTTP has no listings, so it lists as empty. */
record HttpDirectory(OriginClient client, HttpUrl url) implements Directory, UrlLocation {
    @Override
    public boolean containsUrl(String path) {
        HttpUrl other = HttpUrl.tryParse(path);
        return other != null
                && other.origin().equals(url.origin())
                && other.getDirectoryPath().startsWith(url.getDirectoryPath())
                && url.acceptsQueryOf(other);
    }

    @Override
    public @Nullable StoredFile findFileAt(String path, QueryContext context) {
        HttpUrl fileUrl = HttpUrl.parse(path).inheritSecrets(url).requireLiteralPath();
        if (fileUrl.path().equals(fileUrl.getDirectoryPath()) && fileUrl.query().isEmpty()) {
            throw UrlLocation.createPatternError(fileUrl.toString());
        }
        return HttpFile.findFile(
                client.selectClient(url, fileUrl), fileUrl, fileUrl.path().startsWith(url.getDirectoryPath()), context);
    }

    @Override
    public @Nullable StoredFile findFile(List<String> path, QueryContext context) {
        return HttpFile.findFile(
                client,
                url.appendPath(String.join("/", path)).requireLiteralPath(),
                /* allowsSiblings= */ true,
                context);
    }

    @Override
    public Directory resolve(List<String> path) {
        return new HttpDirectory(client, url.appendPath(String.join("/", path)).requireLiteralPath());
    }

    @Override
    public List<StorageEntry> list(QueryContext context) {
        return List.of();
    }

    @Override
    public NewFile createFile(List<String> path, QueryContext context) {
        throw UrlLocation.createReadOnlyError(location());
    }

    @Override
    public void delete() {
        throw UrlLocation.createReadOnlyError(location());
    }

    @Override
    public String name() {
        return url.getName();
    }

    @Override
    public String location() {
        return url.toString().replaceFirst("/$", "");
    }

    @Override
    public boolean isRemote() {
        return true;
    }
}
