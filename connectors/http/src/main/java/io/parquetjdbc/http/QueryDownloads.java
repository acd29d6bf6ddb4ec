package io.parquetjdbc.http;

import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.QueryContext;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The files that running queries have downloaded whole. An {@link HttpFile} cannot own its download, since the metadata
 * caches pass equal files from one query to another. Thread-safe.
 */
final class QueryDownloads {
    static final EngineContext.Component<QueryDownloads> COMPONENT =
            EngineContext.Component.of(_ -> new QueryDownloads());

    private final Map<Key, Download> downloads = new ConcurrentHashMap<>();

    private record Key(HttpFile file, QueryContext query) {}

    private static final class Download {
        private @Nullable SpilledBody body;

        synchronized SpilledBody getBody(Supplier<SpilledBody> downloader) {
            if (body == null) {
                body = downloader.get();
            }
            return body;
        }
    }

    boolean containsFile(HttpFile file, QueryContext context) {
        return downloads.containsKey(new Key(file, context.getRoot()));
    }

    /** Makes {@code body} the query's copy of {@code file}, or closes it if the query already has one. */
    void addBody(HttpFile file, SpilledBody body, QueryContext context) {
        if (!getBody(file, () -> body, context).equals(body)) {
            body.close();
        }
    }

    /** Returns the query's copy of {@code file}. One thread calls {@code downloader} if there is none, and the others wait. */
    SpilledBody getBody(HttpFile file, Supplier<SpilledBody> downloader, QueryContext context) {
        Key key = new Key(file, context.getRoot());
        Download created = new Download();
        Download existing = downloads.putIfAbsent(key, created);
        if (existing == null) {
            key.query().onClose(() -> downloads.remove(key));
        }
        return (existing == null ? created : existing).getBody(downloader);
    }
}
