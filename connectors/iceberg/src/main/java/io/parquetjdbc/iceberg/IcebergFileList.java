package io.parquetjdbc.iceberg;

import com.google.common.base.Suppliers;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.reader.scan.LazyFileList;
import io.parquetjdbc.reader.scan.ScanRequest;
import io.parquetjdbc.reader.scan.TableFile;
import io.parquetjdbc.table.ColumnPath;
import io.parquetjdbc.table.TableStatistics;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The data files of a snapshot. The manifest list's counts give each file its index, so a scan loads only the manifests that it needs. */
final class IcebergFileList extends LazyFileList {
    /** The optimizer samples the footers of a table with at most this many files, since only they have the sizes of dictionaries. */
    private static final int MAX_FOOTER_SAMPLED_FILES = 64;

    private final IcebergTable table;
    private final Supplier<Layout> layout = Suppliers.memoize(this::createLayout);

    /**
     * The data manifests.
     *
     * @param firstFileIndexes the index of the first file of each manifest, followed by the total file count
     * @param retainedFiles the files of each manifest, or null until it is loaded
     */
    @SuppressWarnings("ArrayRecordComponent")
    private record Layout(
            List<ManifestList.Entry> manifests,
            int[] firstFileIndexes,
            AtomicReferenceArray<@Nullable List<FileEntry>> retainedFiles) {}

    IcebergFileList(IcebergTable table) {
        this.table = table;
    }

    private Layout createLayout() {
        List<ManifestList.Entry> manifests = table.manifests.getManifestList().dataManifests();
        int[] firstFileIndexes = new int[manifests.size() + 1];
        for (int i = 0; i < manifests.size(); i++) {
            long fileCount = (long) firstFileIndexes[i] + manifests.get(i).fileCount();
            if (fileCount > ScanRequest.MAX_FILES) {
                throw new ParquetException(
                        ErrorCode.LIMIT_EXCEEDED,
                        "The Iceberg table " + table.files.getTableLocation() + " has more than "
                                + ScanRequest.MAX_FILES + " data files");
            }
            firstFileIndexes[i + 1] = (int) fileCount;
        }
        return new Layout(manifests, firstFileIndexes, new AtomicReferenceArray<>(manifests.size()));
    }

    @Override
    public int size() {
        return layout.get().firstFileIndexes()[layout.get().manifests().size()];
    }

    @Override
    public TableFile get(int index) {
        return new IcebergTableFile(table, this, Objects.checkIndex(index, size()));
    }

    FileEntry getEntry(int fileIndex) {
        int[] firstFileIndexes = layout.get().firstFileIndexes();
        int searchResult = Arrays.binarySearch(firstFileIndexes, fileIndex);
        int manifestIndex = searchResult >= 0 ? searchResult : -searchResult - 2;
        return retainFiles(manifestIndex, () -> loadManifest(manifestIndex))
                .get(fileIndex - firstFileIndexes[manifestIndex]);
    }

    private Manifest loadManifest(int manifestIndex) {
        return table.manifests.loadManifest(layout.get().manifests().get(manifestIndex));
    }

    private List<FileEntry> retainFiles(int manifestIndex, Supplier<Manifest> manifest) {
        List<FileEntry> files = layout.get().retainedFiles().get(manifestIndex);
        if (files == null) {
            files = table.manifests.retainEntries(manifest.get());
            layout.get().retainedFiles().set(manifestIndex, files);
        }
        return files;
    }

    @Override
    public IntStream streamCandidateIndexes(ScanFilter filter, List<ColumnPath> paths) {
        FilePruner pruner = new FilePruner(filter, paths, table.schema, table.schemas);
        List<ManifestList.Entry> manifests = layout.get().manifests();
        List<Integer> manifestIndexes = IntStream.range(0, manifests.size())
                .filter(index -> pruner.mayMatch(manifests.get(index)))
                .boxed()
                .toList();
        return table.manifests
                .loadInWindows(
                        manifestIndexes,
                        manifests::get,
                        index -> pruneFiles(index, pruner),
                        this::prefetchDeleteManifests)
                .flatMapToInt(Arrays::stream);
    }

    /** Returns the indexes of the manifest's files that may match. */
    private int[] pruneFiles(int manifestIndex, FilePruner pruner) {
        int firstFileIndex = layout.get().firstFileIndexes()[manifestIndex];
        if (!pruner.canPrune()) {
            int fileCount = retainFiles(manifestIndex, () -> loadManifest(manifestIndex))
                    .size();
            return IntStream.range(firstFileIndex, firstFileIndex + fileCount).toArray();
        }
        Manifest manifest = loadManifest(manifestIndex);
        List<FileEntry> files = manifest.entries().files();
        int[] fileIndexes = IntStream.range(0, files.size())
                .filter(index -> {
                    table.files.getContext().checkCancelled();
                    return pruner.mayMatch(files.get(index), manifest.metrics().get(index));
                })
                .map(index -> firstFileIndex + index)
                .toArray();
        if (fileIndexes.length > 0) {
            retainFiles(manifestIndex, () -> manifest);
        }
        return fileIndexes;
    }

    private void prefetchDeleteManifests(List<int[]> fileIndexes) {
        if (!table.manifests.getManifestList().deleteManifests().isEmpty()) {
            table.deleteIndex.loadManifests(fileIndexes.stream()
                    .flatMapToInt(Arrays::stream)
                    .mapToObj(index -> getEntry(index).partition())
                    .collect(Collectors.toSet()));
        }
    }

    @Override
    public @Nullable TableStatistics findStatistics() {
        return size() <= MAX_FOOTER_SAMPLED_FILES ? null : new ManifestStatistics(table);
    }
}
