package io.parquetjdbc.s3;

import io.parquetjdbc.runtime.QueryContext;
import java.util.List;

/** Temporary keys that renew themselves. Caches treat equal sources as the same credentials. Implementations must be thread-safe. */
public interface AccessKeySource {
    /** Returns an access key, a secret key and an optional session token. It is called for each request. */
    List<String> getKeys(QueryContext context);

    /** Discards the keys, after the store has reported that they expired. */
    void invalidateKeys();
}
