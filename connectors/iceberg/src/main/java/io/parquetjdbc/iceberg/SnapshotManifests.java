package io.parquetjdbc.iceberg;

import com.google.common.base.Suppliers;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.MetadataReservation;
import io.parquetjdbc.table.PinnedMetadata;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/** Loads the manifests of one snapshot for one statement, each when it is first needed. Thread-safe. */
final class SnapshotManifests {
    /** The total file size of a window is at most the engine's memory limit divided by this, since parsed manifests are about ten times as large. */
    private static final int WINDOW_LIMIT_DIVISOR = 128;

    /** A query with a LIMIT usually ends within the first window. */
    private static final int FIRST_WINDOW_MANIFESTS = 16;

    private static final int MAX_WINDOW_MANIFESTS = 256;

    private static final EngineContext.Component<PinnedMetadata> PINNED_ENTRIES = PinnedMetadata.createComponent();

    private final TableFiles files;
    private final IcebergSchemas schemas;
    private final QueryContext context;
    private final Supplier<ManifestList> manifestList;
    private final AtomicLong retainedBytes = new AtomicLong();

    SnapshotManifests(@Nullable Snapshot snapshot, TableFiles files, IcebergSchemas schemas) {
        this.files = files;
        this.schemas = schemas;
        this.context = files.getContext();
        this.manifestList = Suppliers.memoize(() -> IcebergErrors.translateErrors(
                "the Iceberg table " + files.getTableLocation(),
                () -> ManifestList.loadList(snapshot, files, schemas)));
    }

    ManifestList getManifestList() {
        return manifestList.get();
    }

    /** Returns the cached or parsed manifest. Its memory is not reserved for the statement; see {@link #retainEntries}. */
    Manifest loadManifest(ManifestList.Entry entry) {
        Manifest manifest = Manifest.loadManifest(entry.file(), schemas.getSpec(entry.specId()), files);
        int fileCount = manifest.entries().files().size();
        if (fileCount != entry.fileCount()) {
            throw ParquetException.corrupt("The Iceberg manifest "
                    + files.resolver().getDisplayPath(entry.file().path()) + " has " + fileCount
                    + " live files, but its manifest list declares " + entry.fileCount());
        }
        return manifest;
    }

    /** Returns the files of {@code manifest}, and reserves them until the statement closes. */
    List<FileEntry> retainEntries(Manifest manifest) {
        if (retainedBytes.addAndGet(manifest.entries().retainedBytes()) >= MetadataReservation.MIN_BYTES) {
            context.getEngine()
                    .get(PINNED_ENTRIES)
                    .pinAll(
                            List.of(manifest.entries()),
                            Manifest.Entries::retainedBytes,
                            "retain the file list of the Iceberg table " + files.getTableLocation(),
                            context);
        }
        return manifest.entries().files();
    }

    /** Returns the files of {@code manifests} in order, and reserves them until the statement closes. */
    List<FileEntry> loadEntries(List<ManifestList.Entry> manifests) {
        return loadInWindows(manifests, Function.identity(), manifest -> retainEntries(loadManifest(manifest)), _ -> {})
                .flatMap(List::stream)
                .toList();
    }

    /**
     * Applies {@code loader} to {@code items} and returns the results in order. The stream is lazy, and loads a window of manifests at a time, in parallel.
     *
     * @param windowListener receives the results of each window before the stream emits them
     */
    <T, R> Stream<R> loadInWindows(
            List<T> items,
            Function<T, ManifestList.Entry> getManifest,
            Function<T, R> loader,
            Consumer<List<R>> windowListener) {
        long maxBytes = context.getEngine().getMemoryPool().getLimit() / WINDOW_LIMIT_DIVISOR;
        List<List<T>> windows = new ArrayList<>();
        long windowBytes = 0;
        for (T item : items) {
            long bytes = getManifest.apply(item).file().length();
            int maxCount = windows.size() == 1 ? FIRST_WINDOW_MANIFESTS : MAX_WINDOW_MANIFESTS;
            if (windows.isEmpty() || windows.getLast().size() == maxCount || windowBytes + bytes > maxBytes) {
                windows.add(new ArrayList<>());
                windowBytes = 0;
            }
            windows.getLast().add(item);
            windowBytes += bytes;
        }
        return windows.stream().flatMap(window -> {
            List<R> results = new ArrayList<>(Collections.nCopies(window.size(), null));
            ParallelTasks.forEachRead(
                    window.size(),
                    files.isRemote(),
                    context,
                    index -> results.set(index, loader.apply(window.get(index))));
            windowListener.accept(results);
            return results.stream();
        });
    }
}
