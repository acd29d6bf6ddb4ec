package io.parquetjdbc.session.write;

import com.google.common.collect.Maps;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.format.Codec;
import io.parquetjdbc.reader.format.RowGroup;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.writer.WriterOptions;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Derives the options for rewriting a file from its footer. */
final class InheritedWriterOptions {
    /** The row count of a row group that the writer ends by default. */
    static final int DEFAULT_ROW_GROUP_ROWS = 1 << 17;

    private static final Set<Codec> WRITABLE_CODECS =
            EnumSet.of(Codec.UNCOMPRESSED, Codec.SNAPPY, Codec.GZIP, Codec.ZSTD, Codec.LZ4_RAW);

    private InheritedWriterOptions() {}

    /**
     * Returns options with the codec and the Bloom filters of the first row group of {@code source}.
     *
     * @param sourceColumns the source's column for each column of the new file that has one, by name
     * @param rowGroupRows the row count of the largest row group that should not be divided
     */
    static WriterOptions create(ParquetFile source, Map<String, ParquetField> sourceColumns, long rowGroupRows) {
        WriterOptions options = WriterOptions.DEFAULTS.withRowGroupRows(
                Math.clamp(rowGroupRows, DEFAULT_ROW_GROUP_ROWS, Integer.MAX_VALUE));
        RowGroup group = source.getFooter().rowGroups().stream()
                .filter(candidate -> candidate.getRowCount() > 0 && candidate.getColumnChunkCount() > 0)
                .findFirst()
                .orElse(null);
        if (group == null) {
            return options;
        }
        Codec codec = group.getColumnChunk(0).codec();
        Predicate<ParquetField> hasBloomFilter = column -> column.getLeaves()
                .anyMatch(leaf ->
                        group.getColumnChunk(leaf.index()).bloomFilterRange().isPresent());
        return (WRITABLE_CODECS.contains(codec) ? options.withCodec(codec) : options)
                .withBloomFilters(
                        Maps.filterValues(sourceColumns, hasBloomFilter::test).keySet());
    }
}
