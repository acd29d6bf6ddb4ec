package io.parquetjdbc.writer.copy;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.format.Footer;
import io.parquetjdbc.reader.format.RowGroup;
import io.parquetjdbc.reader.format.ThriftFields.ColumnMetadataField;
import io.parquetjdbc.reader.format.ThriftFields.RowGroupField;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.writer.BatchWriter;
import io.parquetjdbc.writer.CopiedChunks;
import io.parquetjdbc.writer.WriterOptions;
import io.parquetjdbc.writer.copy.SourceChunkReader.SourceChunk;
import io.parquetjdbc.writer.copy.SourceFile.SourceGroup;
import io.parquetjdbc.writer.format.ColumnChunkMetadata;
import io.parquetjdbc.writer.format.ThriftStruct;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes one file from encoded rows and from the column chunks of other files, which it copies as bytes. The file has
 * the schema of this writer, so a chunk is copied only if its pages mean the same under that schema. Not thread-safe.
 * The caller seals, publishes and closes the file.
 */
public final class SplicingWriter implements AutoCloseable {
    private final NewFile file;
    private final BatchWriter writer;
    private final List<ParquetField> columns;
    private final List<List<byte[]>> leafPaths;
    private final QueryContext context;
    private @Nullable InheritedFooter inheritedFooter;

    public SplicingWriter(NewFile file, List<Field> fields, WriterOptions options, QueryContext context) {
        this.file = file;
        this.writer = new BatchWriter(file, fields, options, context);
        this.columns = writer.readStoredColumns();
        this.leafPaths = writer.getLeafPaths().stream()
                .map(path -> path.stream()
                        .map(name -> name.getBytes(StandardCharsets.UTF_8))
                        .toList())
                .toList();
        this.context = context;
    }

    /**
     * Opens a file whose rows this writer receives. The new footer inherits the entries that all sources share.
     *
     * @param sourceColumns for each column of this writer, the source's column with its values, or null
     */
    public Source openSource(StoredFile storedFile, List<@Nullable ParquetField> sourceColumns) {
        ParquetFile sourceFile = ParquetFile.open(storedFile, context);
        checkEncryptionKept(sourceFile);
        Source source = new Source(SourceFile.readMetadata(sourceFile, context), sourceColumns);
        if (inheritedFooter == null) {
            inheritedFooter = new InheritedFooter(source.sourceFile, source.copyableColumns);
        } else {
            addEncodedSource(source.sourceFile.getFile());
        }
        return source;
    }

    /** Declares a further file whose rows this writer receives. It must follow a call of {@link #openSource}. */
    public void addEncodedSource(ParquetFile source) {
        checkEncryptionKept(source);
        requireNonNull(inheritedFooter).retainCommonEntries(source.getFooter());
    }

    private void checkEncryptionKept(ParquetFile source) {
        if (source.isEncrypted() && !writer.isEncrypted()) {
            throw new IllegalStateException("The rows of the encrypted file "
                    + source.getStoredFile().location() + " would be written in plaintext to " + file.location());
        }
    }

    /** Whether the pages of {@code source} decode to the same values as pages of {@code target}. */
    public static boolean haveSamePages(ParquetField source, ParquetField target) {
        return SchemaCompatibility.haveSamePages(source, target);
    }

    /** Encodes {@code batch}, which has all columns. */
    public void write(Batch batch) {
        writer.write(batch);
    }

    /** Ends the row group that {@link #write} fills. */
    public void endRowGroup() {
        writer.endRowGroup();
    }

    /**
     * Writes the footer, and returns the file's row count.
     *
     * @param omittedKeys the keys of the sources' entries that the footer must not inherit
     */
    public long finish(Set<String> omittedKeys) {
        InheritedFooter inherited = inheritedFooter;
        return writer.finish(footer -> inherited == null ? footer : inherited.applyTo(footer, omittedKeys));
    }

    @Override
    public void close() {
        writer.close();
    }

    /** A file from which chunks are copied. Call {@link #finish} after its last row group. */
    public final class Source implements AutoCloseable {
        private final SourceFile sourceFile;
        private final SourceChunkReader chunkReader;
        private final Map<Integer, SourceGroup> groupsByIndex = new HashMap<>();

        /** For each column of the writer, the source's column if its chunks can be copied, and otherwise null. */
        private final List<@Nullable ParquetField> copyableColumns = new ArrayList<>();

        /** The source's leaf for each leaf of the writer, or -1. */
        private final int[] sourceLeafIndexes = new int[leafPaths.size()];

        private boolean hasQueuedChunks;

        private Source(SourceFile sourceFile, List<@Nullable ParquetField> sourceColumns) {
            this.sourceFile = sourceFile;
            sourceFile
                    .getRowGroups()
                    .forEach(group -> groupsByIndex.put(group.parsed().getIndex(), group));
            Arrays.fill(sourceLeafIndexes, -1);
            boolean hasPortablePages = !WriterNames.hasBugs(sourceFile);
            for (int i = 0; i < columns.size(); i++) {
                ParquetField sourceColumn = sourceColumns.get(i);
                if (sourceColumn == null
                        || !hasPortablePages
                        || !SchemaCompatibility.haveSamePages(sourceColumn, columns.get(i))) {
                    copyableColumns.add(null);
                    continue;
                }
                copyableColumns.add(sourceColumn);
                Iterator<ColumnDescriptor> sourceLeaves =
                        sourceColumn.getLeaves().iterator();
                columns.get(i)
                        .getLeaves()
                        .forEachOrdered(leaf -> sourceLeafIndexes[leaf.index()] =
                                sourceLeaves.next().index());
            }
            this.chunkReader = new SourceChunkReader(sourceFile, context);
        }

        /** Returns the writer's columns that must be encoded in every row group of this source. An encrypted module is bound to its file and position, so it is never copied. */
        public BitSet getUncopyableColumns() {
            BitSet columnIndexes = new BitSet();
            for (int i = 0; i < columns.size(); i++) {
                columnIndexes.set(i, copyableColumns.get(i) == null || writer.isEncrypted());
            }
            return columnIndexes;
        }

        /** Copies all chunks of {@code group}, which must not be empty. */
        public void copyRowGroup(RowGroup group) {
            trySpliceRowGroup(group, new BitSet(), () -> null);
        }

        /**
         * Writes {@code group}, which must not be empty, with new values in {@code encodedColumns}.
         *
         * @param batches returns the values of {@code encodedColumns} for all rows of the group, and then null
         * @return false, having written nothing, if those values do not fit in the memory of one row group
         */
        public boolean trySpliceRowGroup(RowGroup group, BitSet encodedColumns, Supplier<@Nullable Batch> batches) {
            if (IntStream.range(0, columns.size())
                    .anyMatch(i -> !encodedColumns.get(i) && copyableColumns.get(i) == null)) {
                throw new IllegalArgumentException(
                        "encodedColumns=" + encodedColumns + " lacks one of " + getUncopyableColumns());
            }
            hasQueuedChunks = true;
            SourceGroup sourceGroup = requireNonNull(groupsByIndex.get(group.getIndex()));
            return writer.tryWriteSplicedRowGroup(
                    encodedColumns, batches, new GroupChunks(sourceGroup, encodedColumns.isEmpty()));
        }

        /** Copies the chunks that are still queued behind row groups being encoded. */
        public void finish() {
            if (hasQueuedChunks) {
                writer.flushRowGroups();
            }
        }

        @Override
        public void close() {
            chunkReader.close();
        }

        private final class GroupChunks implements CopiedChunks {
            private final SourceGroup group;
            private final boolean isEntireGroup;
            private @Nullable List<SourceChunk> sourceChunks;

            GroupChunks(SourceGroup group, boolean isEntireGroup) {
                this.group = group;
                this.isEntireGroup = isEntireGroup;
            }

            /** {@code sorting_columns} stays valid only if no value and no leaf index changes. */
            @Override
            public ThriftStruct getRowGroup() {
                boolean keepsOrder = isEntireGroup
                        && Arrays.equals(
                                sourceLeafIndexes,
                                IntStream.range(0, group.parsed().getColumnChunkCount())
                                        .toArray());
                return keepsOrder
                        ? group.struct()
                        : new ThriftStruct()
                                .set(RowGroupField.NUM_ROWS, group.parsed().getRowCount());
            }

            @Override
            public List<ColumnChunkMetadata> copyChunks(int fromLeaf, int toLeaf) {
                if (sourceChunks == null) {
                    sourceChunks = chunkReader.readChunks(group);
                }
                List<SourceChunk> chunks = new ArrayList<>();
                for (int leafIndex = fromLeaf; leafIndex < toLeaf; leafIndex++) {
                    SourceChunk chunk = sourceChunks.get(sourceLeafIndexes[leafIndex]);
                    chunk.metadata()
                            .getMetadata()
                            .setBinaries(ColumnMetadataField.PATH_IN_SCHEMA, leafPaths.get(leafIndex));
                    if (sourceFile.getFile().getFooter().getColumnOrder(sourceLeafIndexes[leafIndex])
                            != Footer.ColumnOrder.TYPE_DEFINED) {
                        chunk.metadata().dropOrderedBounds();
                    }
                    chunks.add(chunk);
                }
                RangeCopier.copyRowGroup(chunks, sourceFile, file, context);
                return chunks.stream().map(SourceChunk::metadata).toList();
            }
        }
    }
}
