package io.parquetjdbc.writer.copy;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.format.ThriftFields.FileMetadataField;
import io.parquetjdbc.reader.format.ThriftFields.RowGroupField;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.LocalStorage;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.writer.codec.Compression;
import io.parquetjdbc.writer.copy.SourceChunkReader.SourceChunk;
import io.parquetjdbc.writer.copy.SourceFile.SourceGroup;
import io.parquetjdbc.writer.format.ColumnChunkMetadata;
import io.parquetjdbc.writer.format.FooterWriter;
import io.parquetjdbc.writer.format.ThriftStruct;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * Creates files from the pages of other files, and returns the number of rows written. The methods that take paths
 * publish each file atomically, and replace none. The others request a target only after they have validated the footers,
 * then write and <b>seal</b> it; the caller publishes and closes the targets.
 */
public final class FileOperations {
    private FileOperations() {}

    /** Concatenates the row groups of {@code files}, which must have the same schema, in order. */
    public static long merge(List<Path> files, Path target) {
        return LocalTargets.writeFiles((targets, context) ->
                merge(files.stream().map(LocalStorage::getFile).toList(), () -> targets.createFile(target), context));
    }

    /** Writes one file per non-empty row group to {@code directory}, starting with {@code part-00000.parquet}. */
    public static long split(Path file, Path directory) {
        LocalTargets.requireEmptyDirectory(directory);
        return LocalTargets.writeFiles((targets, context) -> split(
                LocalStorage.getFile(file),
                index -> targets.createFile(directory.resolve(String.format(Locale.ROOT, "part-%05d.parquet", index))),
                context));
    }

    /** Writes the columns of {@code file} followed by those of {@code other}. */
    public static long addColumns(Path file, Path other, Path target) {
        return LocalTargets.writeFiles((targets, context) -> addColumns(
                LocalStorage.getFile(file), LocalStorage.getFile(other), () -> targets.createFile(target), context));
    }

    /** Rewrites the pages of {@code file} with {@code compression}. */
    public static long recompress(Path file, Compression compression, Path target) {
        return LocalTargets.writeFiles((targets, context) ->
                recompress(LocalStorage.getFile(file), compression, () -> targets.createFile(target), context));
    }

    /** Concatenates the row groups of {@code files}, which must have the same schema, in order. */
    public static long merge(List<StoredFile> files, Supplier<NewFile> targetFactory, QueryContext context) {
        if (files.isEmpty()) {
            throw new ParquetException(ErrorCode.INVALID_ARGUMENT, "There are no files to merge");
        }
        try (MemoryReservation memory = context.reserve("hold the footers of the files to merge")) {
            List<SourceFile> sources = openSources(files, memory, context);
            MergedFileMetadata mergedMetadata = MergedFileMetadata.concatenateRows(sources);
            return writeFile(targetFactory.get(), mergedMetadata.getMetadata(), context, (target, footerWriter) -> {
                for (SourceFile source : sources) {
                    addRowGroups(
                            source.getRowGroups(),
                            copyAllChunks(source, mergedMetadata, 0, target, context),
                            footerWriter);
                }
            });
        }
    }

    /**
     * Writes one file per non-empty row group, numbered from 0. If {@code file} has no rows, writes one empty file with
     * its schema.
     */
    public static long split(StoredFile file, IntFunction<NewFile> targetFactory, QueryContext context) {
        SourceFile source = SourceFile.open(file, context);
        if (source.getRowGroups().isEmpty()) {
            return writeFile(targetFactory.apply(0), source.getMetadata(), context, (target, footerWriter) -> {});
        }
        ThriftStruct metadata = source.getMetadata().copy();
        if (source.getRowGroups().size() > 1 && !source.getKeyValues().isEmpty()) {
            metadata.setStructs(
                    FileMetadataField.KEY_VALUE_METADATA, KeyValueMetadataMerger.restrictToRowSubset(source));
        }
        long rowCount = 0;
        try (SourceChunkReader reader = new SourceChunkReader(source, context)) {
            for (int i = 0; i < source.getRowGroups().size(); i++) {
                SourceGroup group = source.getRowGroups().get(i);
                List<SourceChunk> chunks = reader.readChunks(group);
                rowCount += writeFile(targetFactory.apply(i), metadata, context, (target, footerWriter) -> {
                    RangeCopier.copyRowGroup(chunks, source, target, context);
                    footerWriter.addRowGroup(group.struct(), getChunkMetadata(chunks));
                });
            }
        }
        return rowCount;
    }

    /**
     * Writes the columns of {@code file} followed by those of {@code other}, whose row groups must have the same row
     * counts.
     */
    public static long addColumns(
            StoredFile file, StoredFile other, Supplier<NewFile> targetFactory, QueryContext context) {
        SourceFile first = SourceFile.open(file, context);
        SourceFile second = SourceFile.open(other, context);
        checkRowGroupsAligned(first, second);
        MergedFileMetadata mergedMetadata = MergedFileMetadata.concatenateColumns(first, second);
        int firstAddedLeaf = first.getLeaves().size();
        return writeFile(targetFactory.get(), mergedMetadata.getMetadata(), context, (target, footerWriter) -> {
            List<List<SourceChunk>> left = copyAllChunks(first, mergedMetadata, 0, target, context);
            List<List<SourceChunk>> right = copyAllChunks(second, mergedMetadata, firstAddedLeaf, target, context);
            for (int i = 0; i < left.size(); i++) {
                ThriftStruct group = mergeSortingColumns(
                        first.getRowGroups().get(i).struct(),
                        second.getRowGroups().get(i).struct(),
                        firstAddedLeaf);
                footerWriter.addRowGroup(group, getChunkMetadata(flattenChunks(List.of(left.get(i), right.get(i)))));
            }
        });
    }

    /** Rewrites the pages of {@code file} with {@code compression}, without decoding their values. */
    public static long recompress(
            StoredFile file, Compression compression, Supplier<NewFile> targetFactory, QueryContext context) {
        SourceFile source = SourceFile.open(file, context);
        List<ColumnDescriptor> leaves = source.getLeaves();
        return writeFile(targetFactory.get(), source.getMetadata(), context, (target, footerWriter) -> {
            List<List<SourceChunk>> groups = new ArrayList<>();
            try (SourceChunkReader reader = new SourceChunkReader(source, context);
                    PageRecompressor recompressor = new PageRecompressor(reader, target, compression, context)) {
                for (SourceGroup group : source.getRowGroups()) {
                    List<SourceChunk> chunks = reader.readChunks(group);
                    for (ColumnDescriptor leaf : leaves) {
                        recompressor.addChunk(
                                chunks.get(leaf.index()),
                                source.getLocation() + ", column " + leaf.path() + ", row group "
                                        + group.parsed().getIndex());
                    }
                    groups.add(chunks);
                }
                recompressor.flush();
            }
            RangeCopier.copyBloomFilters(flattenChunks(groups), source, target, context);
            addRowGroups(source.getRowGroups(), groups, footerWriter);
        });
    }

    private static List<SourceFile> openSources(
            List<StoredFile> files, MemoryReservation memory, QueryContext context) {
        SourceFile[] sources = new SourceFile[files.size()];
        ParallelTasks.forEachRead(sources.length, files.get(0).isRemote(), context, i -> {
            sources[i] = SourceFile.open(files.get(i), context);
            synchronized (sources) {
                memory.add(sources[i].getFile().estimateRetainedBytes());
            }
        });
        return List.of(sources);
    }

    private static void checkRowGroupsAligned(SourceFile first, SourceFile second) {
        long[] left = getRowCounts(first);
        long[] right = getRowCounts(second);
        int mismatchIndex = Arrays.mismatch(left, right);
        if (mismatchIndex >= 0) {
            throw IncompatibleFileErrors.of(
                    first,
                    second,
                    "row group " + mismatchIndex + " has " + (mismatchIndex < left.length ? left[mismatchIndex] : 0)
                            + " rows in the first, and " + (mismatchIndex < right.length ? right[mismatchIndex] : 0)
                            + " in the second");
        }
    }

    private static long[] getRowCounts(SourceFile source) {
        return source.getRowGroups().stream()
                .mapToLong(group -> group.parsed().getRowCount())
                .toArray();
    }

    /** A row group declares one sort order: that of {@code group} if it has one, otherwise that of {@code addedGroup}. */
    private static ThriftStruct mergeSortingColumns(ThriftStruct group, ThriftStruct addedGroup, int firstAddedLeaf) {
        List<ThriftStruct> sortingColumns = addedGroup.getStructs(RowGroupField.SORTING_COLUMNS);
        sortingColumns.forEach(sortingColumn -> sortingColumn.set(
                RowGroupField.SORTING_COLUMN_INDEX,
                firstAddedLeaf + sortingColumn.getLong(RowGroupField.SORTING_COLUMN_INDEX)));
        return group.getStructs(RowGroupField.SORTING_COLUMNS).isEmpty() && !sortingColumns.isEmpty()
                ? group.copy().setStructs(RowGroupField.SORTING_COLUMNS, sortingColumns)
                : group;
    }

    private static long writeFile(
            NewFile target,
            ThriftStruct metadata,
            QueryContext context,
            BiConsumer<NewFile, FooterWriter> contentWriter) {
        try (FooterWriter footerWriter = new FooterWriter(target, context)) {
            contentWriter.accept(target, footerWriter);
            long rowCount = footerWriter.finish(metadata);
            target.seal();
            return rowCount;
        }
    }

    /** Copies all column chunks of {@code source} to {@code target}, and returns them by row group. */
    private static List<List<SourceChunk>> copyAllChunks(
            SourceFile source, MergedFileMetadata mergedMetadata, int firstLeaf, NewFile target, QueryContext context) {
        List<List<SourceChunk>> groups;
        try (SourceChunkReader reader = new SourceChunkReader(source, context)) {
            groups = source.getRowGroups().stream().map(reader::readChunks).toList();
        }
        for (int leaf : mergedMetadata.findLeavesWithDifferentOrder(source, firstLeaf)) {
            groups.forEach(chunks -> chunks.get(leaf).metadata().dropOrderedBounds());
        }
        RangeCopier.copyFile(flattenChunks(groups), source, target, context);
        return groups;
    }

    private static void addRowGroups(
            List<SourceGroup> groups, List<List<SourceChunk>> chunks, FooterWriter footerWriter) {
        for (int i = 0; i < groups.size(); i++) {
            footerWriter.addRowGroup(groups.get(i).struct(), getChunkMetadata(chunks.get(i)));
        }
    }

    private static List<SourceChunk> flattenChunks(List<List<SourceChunk>> groups) {
        return groups.stream().flatMap(List::stream).toList();
    }

    private static List<ColumnChunkMetadata> getChunkMetadata(List<SourceChunk> chunks) {
        return chunks.stream().map(SourceChunk::metadata).toList();
    }
}
