package io.parquetjdbc.catalog.commit;

import io.parquetjdbc.storage.StoredFile;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** The files that a change set removes one by one, as one partial {@link Claim} for each scope. */
final class FileRemovals {
    private record Key(Claim.Kind kind, String location) {}

    /** The claims have mutable file maps. */
    private final Map<Key, Claim> claims = new LinkedHashMap<>();

    /** Adds the file at {@code path}, relative to the directory of the scope of {@code template}. */
    void add(Claim template, String path, StoredFile file) {
        claims.computeIfAbsent(
                        new Key(template.kind(), template.scope().getLocation()),
                        _ -> template.withFiles(new LinkedHashMap<>()))
                .files()
                .putIfAbsent(path, file);
    }

    boolean isEmpty() {
        return claims.isEmpty();
    }

    Collection<Claim> getClaims() {
        return claims.values();
    }
}
