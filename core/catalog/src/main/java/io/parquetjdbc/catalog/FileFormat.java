package io.parquetjdbc.catalog;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.option.StatementOptions;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.writer.schema.ColumnMetadata;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Infers the columns of, reads and writes one file format. An implementation has a public no-argument constructor, is registered in {@code META-INF/services/io.parquetjdbc.catalog.FileFormat}, and must be thread-safe. */
public interface FileFormat {
    /** The value of the option {@code FORMAT}, in lower case. */
    String getName();

    /** The extensions that select this format, in lower case and without a dot. Each may be followed by {@code .gz}. */
    List<String> getExtensions();

    /** The table functions that call {@link #openTable}: the listed name, then its aliases. Empty if there are none. */
    default List<String> getReadFunctions() {
        return List.of();
    }

    /** Returns the options that the read function {@code function} has unless a call sets them. */
    default Map<String, Object> getImpliedOptions(String function) {
        return Map.of();
    }

    /** Infers the columns of the files that a table function names, and returns their rows as a table. */
    default RowSource openTable(ReadRequest request, QueryContext context) {
        throw ParquetException.unsupported("Reading " + getName() + " files is not supported");
    }

    /** The table functions that call {@link #sniffFiles}. */
    default List<String> getSniffFunctions() {
        return List.of();
    }

    /** Returns a table that describes the settings that {@link #openTable} would detect. */
    default RowSource sniffFiles(ReadRequest request) {
        throw ParquetException.unsupported("Sniffing " + getName() + " files is not supported");
    }

    /** Prepares the output of one COPY statement. An unknown option throws here or when the first file is opened. */
    FileOutput prepareOutput(WriteRequest request);

    /**
     * A call of a table function.
     *
     * @param files the files that the call's paths match
     * @param zone the session time zone
     * @param typeParser parses a SQL type name in an option
     * @param rejectedRows the connection's store of the rows that scans skip under {@code ignore_errors}
     */
    record ReadRequest(
            List<DataFile> files,
            Map<String, Object> options,
            ZoneId zone,
            Function<String, DataType> typeParser,
            RejectedRows rejectedRows) {}

    /**
     * A COPY statement.
     *
     * @param path the target file or directory
     * @param metadata the logical types of the source columns, by name; it may read footers
     * @param options the statement's options; those that the caller has already read do not belong to the format
     */
    record WriteRequest(
            String path,
            List<Field> columns,
            Supplier<Map<String, ColumnMetadata>> metadata,
            StatementOptions options,
            ZoneId zone) {}
}
