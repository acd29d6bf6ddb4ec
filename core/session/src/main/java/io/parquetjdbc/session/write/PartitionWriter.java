package io.parquetjdbc.session.write;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.catalog.FileOutput;
import io.parquetjdbc.catalog.HivePartitions;
import io.parquetjdbc.catalog.PartitionTypes;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.KeyHasher;
import io.parquetjdbc.vector.Vector;
import io.parquetjdbc.vector.VectorSelector;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes batches that are sorted by their partition columns, to one file after another. A writer reports no size before it has
 * encoded its buffered rows, so a size limit is applied as a row limit, from the bytes per row of the previous file. */
final class PartitionWriter implements AutoCloseable {
    private final List<Field> columns;
    private final List<Integer> keyIndexes;
    private final List<Integer> fileColumnIndexes;
    private final FileOutput format;
    private final long maxFileBytes;
    private final Function<List<String>, NewFile> fileFactory;
    private final QueryContext context;
    private final VectorSelector[] selectors;
    private List<String> directoryNames = List.of();
    private @Nullable NewFile file;
    private FileOutput.@Nullable Writer writer;
    private long fileRowCount;

    /** Zero until it has been estimated. */
    private long maxFileRowCount;

    /**
     * @param fileColumnIndexes the indexes of the columns that are written to the files
     * @param fileFactory creates a file, given the directory names of its partition
     */
    PartitionWriter(
            List<Field> columns,
            List<Integer> keyIndexes,
            List<Integer> fileColumnIndexes,
            FileOutput format,
            long maxFileBytes,
            Function<List<String>, NewFile> fileFactory,
            QueryContext context) {
        this.columns = columns;
        this.keyIndexes = keyIndexes;
        this.fileColumnIndexes = fileColumnIndexes;
        this.format = format;
        this.maxFileBytes = maxFileBytes;
        this.fileFactory = fileFactory;
        this.context = context;
        this.selectors = Stream.generate(VectorSelector::new)
                .limit(fileColumnIndexes.size())
                .toArray(VectorSelector[]::new);
    }

    void writeBatch(Batch batch) {
        if (maxFileRowCount == 0) {
            maxFileRowCount = maxFileBytes == Long.MAX_VALUE
                    ? Long.MAX_VALUE
                    : scaleToFileSize(batch.size(), measureBytes(batch));
        }
        FlatVector[] keyVectors =
                keyIndexes.stream().map(key -> batch.column(key).flat()).toArray(FlatVector[]::new);
        for (int start = 0, end; start < batch.size(); start = end) {
            end = keyIndexes.isEmpty() ? batch.size() : start + 1;
            while (end < batch.size() && KeyHasher.areKeysEqual(keyVectors, start, keyVectors, end)) {
                end++;
            }
            List<String> partitionNames = formatDirectoryNames(keyVectors, start);
            if (writer == null
                    || !partitionNames.equals(directoryNames)
                    || fileRowCount >= maxFileRowCount
                    || requireNonNull(file).size() >= maxFileBytes) {
                startFile(
                        partitionNames,
                        fileColumnIndexes.stream().map(columns::get).toList());
            }
            end = start + (int) Math.min(end - start, maxFileRowCount - fileRowCount);
            fileRowCount += end - start;
            requireNonNull(writer).write().accept(selectFileColumns(batch, start, end));
        }
    }

    private long measureBytes(Batch batch) {
        DiscardedFile sample = new DiscardedFile("a sample");
        try (PartitionWriter sampleWriter = new PartitionWriter(
                columns, List.of(), fileColumnIndexes, format, Long.MAX_VALUE, _ -> sample, context)) {
            sampleWriter.writeBatch(batch);
            sampleWriter.finishFile();
        }
        return sample.size();
    }

    /** Returns the row count of a full file, given that {@code rowCount} rows take {@code bytes}. */
    private long scaleToFileSize(long rowCount, long bytes) {
        return Math.max(1, (long) ((double) rowCount * maxFileBytes / Math.max(1, bytes)));
    }

    private List<String> formatDirectoryNames(FlatVector[] keyVectors, int rowIndex) {
        return IntStream.range(0, keyVectors.length)
                .mapToObj(i -> {
                    Field key = columns.get(keyIndexes.get(i));
                    return HivePartitions.formatDirectoryName(key, Values.get(key.type(), keyVectors[i], rowIndex));
                })
                .toList();
    }

    private Batch selectFileColumns(Batch batch, int start, int end) {
        int[] rowIndexes =
                end - start == batch.size() ? null : IntStream.range(start, end).toArray();
        Vector[] vectors = new Vector[fileColumnIndexes.size()];
        Arrays.setAll(
                vectors,
                i -> rowIndexes == null
                        ? batch.column(fileColumnIndexes.get(i))
                        : selectors[i].selectRows(
                                batch.column(fileColumnIndexes.get(i)), rowIndexes, rowIndexes.length));
        return new Batch(end - start, vectors);
    }

    /** Starts a file without rows. It contains all columns, since no partition directory records the keys. */
    void writeEmptyFile() {
        startFile(List.of(), columns);
    }

    private void startFile(List<String> partition, List<Field> fields) {
        finishFile();
        directoryNames = partition;
        fileRowCount = 0;
        file = fileFactory.apply(partition);
        writer = format.opener()
                .open(fields, partition.isEmpty() ? Map.of() : createPartitionTypeMetadata(), file, context);
    }

    /** A path cannot distinguish the string '1067' from the number, so each footer records the partition key types. */
    private Map<String, String> createPartitionTypeMetadata() {
        return Map.of(
                PartitionTypes.FOOTER_KEY,
                PartitionTypes.encode(keyIndexes.stream().map(columns::get).toList()));
    }

    /** Finishes the open file, if there is one. */
    void finishFile() {
        if (writer != null) {
            writer.finish().run();
            requireNonNull(file).seal();
            if (maxFileBytes < Long.MAX_VALUE && (fileRowCount >= maxFileRowCount || file.size() >= maxFileBytes)) {
                maxFileRowCount = scaleToFileSize(fileRowCount, file.size());
            }
        }
        close();
    }

    @Override
    public void close() {
        if (writer != null) {
            writer.close().run();
            writer = null;
        }
    }
}
