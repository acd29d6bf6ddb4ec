package io.parquetjdbc.session.temporary;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A resource that is freed when its last reference is released. Its creator holds the first. Thread-safe. */
abstract class ReferenceCounted {
    private final AtomicInteger referenceCount = new AtomicInteger(1);

    /** Adds a reference, unless the resource has been freed. Returns whether it did. */
    final boolean tryRetain() {
        return referenceCount.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    /** Adds a reference. The caller holds one already, unless another thread has closed its statement. */
    final void retain() {
        retainAll(List.of(this));
    }

    /** Adds a reference to each of {@code resources}, or to none. */
    static void retainAll(List<? extends ReferenceCounted> resources) {
        for (int i = 0; i < resources.size(); i++) {
            if (!resources.get(i).tryRetain()) {
                resources.subList(0, i).forEach(ReferenceCounted::release);
                throw new ParquetException(ErrorCode.CANCELLED, "The query was closed");
            }
        }
    }

    final void release() {
        if (referenceCount.decrementAndGet() == 0) {
            free();
        }
    }

    abstract void free();
}
