package io.parquetjdbc.catalog.inspect;

import com.google.common.collect.Iterators;
import io.parquetjdbc.catalog.DataFile;
import io.parquetjdbc.catalog.FieldListParser;
import io.parquetjdbc.catalog.FooterCache;
import io.parquetjdbc.engine.stream.GeneratedSource;
import io.parquetjdbc.engine.stream.ObjectRowGenerator;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.PlannedScan;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.table.ScanSpecification;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.Batch;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table functions that return Parquet metadata, one for each level of the file structure. */
public enum ParquetMetadataFunction {
    FILES("file_name size# num_rows# num_row_groups# num_columns# footer_size# created_by", "parquet_file_metadata"),
    SCHEMA("file_name path name type type_length# repetition_type logical_type field_id# num_children# sql_type"),
    ROW_GROUPS("file_name row_group_id# first_row# num_rows# total_compressed_size# total_uncompressed_size#"),
    COLUMN_CHUNKS("""
            file_name row_group_id# path_in_schema column_id# row_group_num_rows# type compression encodings num_values#
            file_offset# total_compressed_size# total_uncompressed_size# stats_min stats_max stats_null_count#
            has_column_index? has_offset_index? has_bloom_filter?
            """, "parquet_metadata"),
    PAGES("""
            file_name row_group_id# path_in_schema page_id# page_type encoding num_values# file_offset# compressed_size#
            uncompressed_size# has_checksum?
            """),
    PAGE_INDEX(
            "file_name row_group_id# path_in_schema page_id# first_row# num_rows# file_offset# stats_min stats_max stats_null_count# size#"),
    DICTIONARY("file_name row_group_id# path_in_schema id# value"),
    BLOOM_FILTERS("file_name row_group_id# path_in_schema file_offset# size# num_set_bits# false_positive_rate%"),
    KV_METADATA("file_name key value");

    /** The columns of {@link #FILES} that a directory listing provides without a footer. */
    private static final Set<String> LISTING_COLUMNS = Set.of("file_name", "size");

    private static final Set<String> BOUND_COLUMNS = Set.of("stats_min", "stats_max");

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<Field> columns;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> names;

    /** {@code fieldList} is in the format of {@link FieldListParser}. {@code aliases} are DuckDB's names for the function. */
    ParquetMetadataFunction(String fieldList, String... aliases) {
        this.columns = FieldListParser.parseFields(fieldList, DataType.BIGINT);
        this.names = Stream.concat(Stream.of("parquet_" + name().toLowerCase(Locale.ROOT)), Stream.of(aliases))
                .toList();
    }

    public List<String> getNames() {
        return names;
    }

    /** Whether its rows describe column chunks, so that a second argument can select a column. */
    public boolean acceptsColumnArgument() {
        return compareTo(COLUMN_CHUNKS) >= 0 && this != KV_METADATA;
    }

    /** Returns the row source of a call. {@code files} is evaluated when the source is opened. */
    public RowSource createSource(Supplier<List<DataFile>> files, ChunkSelection selection) {
        return new MetadataSource(this, files, selection, Long.MAX_VALUE);
    }

    private record MetadataSource(
            ParquetMetadataFunction function, Supplier<List<DataFile>> files, ChunkSelection selection, long rowLimit)
            implements RowSource {
        @Override
        public String name() {
            return function.names.get(0);
        }

        @Override
        public List<Field> columns() {
            return function.columns;
        }

        @Override
        public PlannedScan planScan(ScanSpecification specification, QueryContext context) {
            return new MetadataSource(function, files, selection, specification.rowLimit())
                    .planUnfilteredScan(specification, context);
        }

        private PlannedScan planUnfilteredScan(ScanSpecification specification, QueryContext context) {
            return RowSource.super.planScan(specification, context);
        }

        @Override
        public BatchSource openScan(List<Integer> columnIndexes, QueryContext context) {
            List<DataFile> dataFiles = files.get();
            if (function == FILES && getColumnNames(columnIndexes).allMatch(LISTING_COLUMNS::contains)) {
                return new GeneratedSource(
                        1,
                        _ -> new ObjectRowGenerator(
                                function.columns,
                                columnIndexes,
                                dataFiles.stream()
                                        .map(file -> List.of(
                                                file.path(), file.storedFile().size()))
                                        .iterator()));
            }
            FooterCache.prefetchFooters(dataFiles, context);
            return new GeneratedSource(
                    dataFiles.size(), index -> createGenerator(dataFiles.get(index), columnIndexes, context));
        }

        private Stream<String> getColumnNames(List<Integer> columnIndexes) {
            return columnIndexes.stream()
                    .map(index -> function.columns.get(index).name());
        }

        private GeneratedSource.Generator createGenerator(
                DataFile dataFile, List<Integer> columnIndexes, QueryContext context) {
            ParquetFile file = FooterCache.open(dataFile.storedFile(), context);
            Runnable unpinAction = FooterCache.pinFooter(file, context);
            boolean includesBounds = getColumnNames(columnIndexes).anyMatch(BOUND_COLUMNS::contains);
            Iterator<List<@Nullable Object>> allRows = new ParquetMetadataRows(
                            dataFile.path(), file, selection, includesBounds, rowLimit, context)
                    .createRows(function);
            ObjectRowGenerator rows = new ObjectRowGenerator(
                    function.columns,
                    columnIndexes,
                    rowLimit < Integer.MAX_VALUE ? Iterators.limit(allRows, (int) rowLimit) : allRows);
            return new GeneratedSource.Generator() {
                @Override
                public @Nullable Batch next() {
                    return rows.next();
                }

                @Override
                public void close() {
                    unpinAction.run();
                }
            };
        }
    }
}
