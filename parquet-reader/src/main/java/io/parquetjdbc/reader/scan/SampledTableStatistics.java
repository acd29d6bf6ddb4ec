package io.parquetjdbc.reader.scan;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.filter.OrderedValue;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.format.ColumnChunk;
import io.parquetjdbc.reader.pruning.StatisticsReader;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.ColumnPath;
import io.parquetjdbc.table.SystematicSampler;
import io.parquetjdbc.table.TableStatistics;
import io.parquetjdbc.table.ValueRange;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.LosslessTypes;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.FlatVector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's row count and column ranges, extrapolated from the footers of a sample of its files. */
final class SampledTableStatistics implements TableStatistics {
    private static final int MAX_FILES = 8;
    private static final int MAX_ROW_GROUPS = 8;
    /** Sampling stops once the sampled footers take this much heap. */
    private static final long MAX_FOOTER_BYTES = 16 << 20;

    /** A larger dictionary page compresses too well for its size to indicate its entry count. */
    private static final int MAX_DICTIONARY_BYTES = 64 << 10;

    private static final int DICTIONARY_HEADER_BYTES = 14;

    private final ParquetFileTable table;
    private final IdentityHashMap<TableFile, ParquetFile> sampledFiles = new IdentityHashMap<>();
    private final Map<ColumnPath, Optional<ValueRange>> ranges = new HashMap<>();
    private final Map<ColumnPath, OptionalDouble> distinctCounts = new HashMap<>();
    private final double rowCount;

    SampledTableStatistics(ParquetFileTable table, QueryContext context) {
        this.table = table;
        // A remote table's footers were just read if it has few files, and otherwise each costs a round trip.
        boolean isExpensive =
                table.files().size() > MAX_FILES && table.files().get(0).isRemote();
        for (TableFile file : SystematicSampler.sampleEvenly(table.files(), isExpensive ? 2 : MAX_FILES)) {
            if (sampledFiles.values().stream()
                            .mapToLong(ParquetFile::estimateRetainedBytes)
                            .sum()
                    < MAX_FOOTER_BYTES) {
                tryReadFooter(file, context).ifPresent(footer -> sampledFiles.put(file, footer));
            }
        }
        this.rowCount = Math.max(
                1,
                sampledFiles.values().stream()
                                .mapToLong(ParquetFile::getRowCount)
                                .average()
                                .orElse(0)
                        * table.files().size());
    }

    /** A corrupt file fails a query only if the scan needs it. */
    private static Optional<ParquetFile> tryReadFooter(TableFile file, QueryContext context) {
        try {
            return Optional.of(file.getParquetFile(context));
        } catch (ParquetException e) {
            return Optional.empty();
        }
    }

    @Override
    public boolean isSampled() {
        return true;
    }

    @Override
    public double getRowCount() {
        return rowCount;
    }

    @Override
    public @Nullable ValueRange getRange(ColumnPath path) {
        return ranges.computeIfAbsent(path, this::findRange).orElse(null);
    }

    @Override
    public OptionalDouble estimateDistinctCount(ColumnPath path) {
        return distinctCounts.computeIfAbsent(path, this::estimateDictionarySize);
    }

    /** Row groups with different bounds may hold different values, so only those with equal bounds give an estimate. */
    private OptionalDouble estimateDictionarySize(ColumnPath path) {
        if (path.resolveField(table).type().kind() != Kind.VARCHAR
                || !path.fieldIndexes().isEmpty()) {
            return OptionalDouble.empty();
        }
        Set<List<ByteBuffer>> bounds = new HashSet<>();
        double entryCount = 1;
        for (ColumnChunk chunk : sampleChunks(path)) {
            byte[] min = chunk.statistics().min();
            byte[] max = chunk.statistics().max();
            int pageLength = chunk.dictionaryPageLength();
            if (min == null
                    || max == null
                    || !chunk.isFullyDictionaryEncoded()
                    || pageLength == 0
                    || pageLength > MAX_DICTIONARY_BYTES) {
                return OptionalDouble.empty();
            }
            bounds.add(List.of(ByteBuffer.wrap(min), ByteBuffer.wrap(max)));
            entryCount = Math.max(
                    entryCount,
                    (pageLength - DICTIONARY_HEADER_BYTES) / (Integer.BYTES + (min.length + max.length) / 2.0));
        }
        return bounds.size() == 1 ? OptionalDouble.of(Math.min(rowCount, entryCount)) : OptionalDouble.empty();
    }

    private List<ColumnChunk> sampleChunks(ColumnPath path) {
        List<ColumnChunk> chunks = new ArrayList<>();
        try {
            sampledFiles.forEach((tableFile, file) -> {
                ColumnDescriptor leaf = findLeaf(tableFile.getColumnSource(file, path.columnIndex()));
                if (leaf != null) {
                    SystematicSampler.sampleEvenly(file.getFooter().rowGroups(), MAX_ROW_GROUPS)
                            .forEach(rowGroup -> chunks.add(rowGroup.getColumnChunk(leaf.index())));
                }
            });
        } catch (ParquetException e) {
            // The scan reports the error if it reads the file.
            return List.of();
        }
        return chunks;
    }

    private static @Nullable ColumnDescriptor findLeaf(ColumnSource source) {
        return source instanceof ColumnSource.FileColumn fileColumn
                ? fileColumn.column().leaf()
                : null;
    }

    private Optional<ValueRange> findRange(ColumnPath path) {
        DataType type = path.resolveField(table).type();
        if (type.isNested() || type.isStoredAsBytes() || !path.fieldIndexes().isEmpty()) {
            return Optional.empty();
        }
        List<OrderedValue> bounds = new ArrayList<>();
        try {
            sampledFiles.forEach(
                    (tableFile, file) -> readBounds(tableFile.getColumnSource(file, path.columnIndex()), file, type)
                            .forEach(bound -> bounds.add(OrderedValue.of(bound, 0))));
        } catch (ParquetException e) {
            // The scan reports the error if it reads the file.
            return Optional.empty();
        }
        return ValueRange.ofBounds(bounds, type.isFloatingPoint());
    }

    private static Stream<FlatVector> readBounds(ColumnSource source, ParquetFile file, DataType type) {
        if (source instanceof ColumnSource.Constant constant && constant.value() != null) {
            return Stream.of(Values.vectorOf(type, constant.value()));
        }
        ColumnDescriptor leaf = findLeaf(source);
        if (leaf == null || LosslessTypes.findCommonType(leaf.type(), type) == null) {
            return Stream.empty();
        }
        StatisticsReader reader = new StatisticsReader(file.getFooter(), leaf, type);
        return SystematicSampler.sampleEvenly(file.getFooter().rowGroups(), MAX_ROW_GROUPS).stream()
                .map(rowGroup -> reader.toColumnStatistics(
                        rowGroup.getColumnChunk(leaf.index()).statistics(), rowGroup.getRowCount()))
                .flatMap(statistics ->
                        Stream.concat(Stream.ofNullable(statistics.min()), Stream.ofNullable(statistics.max())));
    }
}
