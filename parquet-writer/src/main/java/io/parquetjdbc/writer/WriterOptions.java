package io.parquetjdbc.writer;

import io.parquetjdbc.crypto.KeyLookup;
import io.parquetjdbc.crypto.Keyring;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.format.Codec;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.writer.codec.Compression;
import io.parquetjdbc.writer.encoding.ValueEncoding;
import io.parquetjdbc.writer.format.EncryptionSpec;
import io.parquetjdbc.writer.schema.ColumnMetadata;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Immutable options for writing a file. Each {@code with} method returns a modified copy. Column names are matched
 * exactly, and an option for a nested column applies to all its leaves.
 */
public final class WriterOptions {
    public static final WriterOptions DEFAULTS = new WriterOptions();

    Compression compression = Compression.of(Codec.ZSTD);
    int rowGroupRows = 1 << 17;
    int pageRows = 1 << 14;
    ValueEncoding encoding = ValueEncoding.AUTOMATIC;
    Map<String, ValueEncoding> columnEncodings = Map.of();
    Set<String> bloomFilterColumns = Set.of();
    Map<String, String> keyValues = Map.of();
    Map<String, ColumnMetadata> columnMetadata = Map.of();
    Map<String, ParquetField> layoutTemplates = Map.of();
    boolean int96Timestamps;

    /** Returns the encryption, given the keys of the writer's context. Null for a plain file. */
    @Nullable
    Function<QueryContext, EncryptionSpec> encryption;

    private WriterOptions() {}

    private WriterOptions copyWith(Consumer<WriterOptions> mutator) {
        WriterOptions copy = new WriterOptions();
        copy.compression = compression;
        copy.rowGroupRows = rowGroupRows;
        copy.pageRows = pageRows;
        copy.encoding = encoding;
        copy.columnEncodings = columnEncodings;
        copy.bloomFilterColumns = bloomFilterColumns;
        copy.keyValues = keyValues;
        copy.columnMetadata = columnMetadata;
        copy.layoutTemplates = layoutTemplates;
        copy.int96Timestamps = int96Timestamps;
        copy.encryption = encryption;
        mutator.accept(copy);
        if (copy.rowGroupRows < 1 || copy.pageRows < 1) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "A row group and a page need at least one row: rowGroupRows=" + copy.rowGroupRows + ", pageRows="
                            + copy.pageRows);
        }
        return copy;
    }

    public WriterOptions withCodec(Codec codec) {
        return withCompression(Compression.of(codec));
    }

    public WriterOptions withCompression(Compression compression) {
        return copyWith(copy -> copy.compression = compression);
    }

    /** Sets the maximum row count of a row group. The memory limit may end a row group earlier. */
    public WriterOptions withRowGroupRows(int rowCount) {
        return copyWith(copy -> copy.rowGroupRows = rowCount);
    }

    /** Sets the maximum row count of a page. A page also ends when it reaches 1 MiB. */
    public WriterOptions withPageRows(int rowCount) {
        return copyWith(copy -> copy.pageRows = rowCount);
    }

    /** Sets the encoding of the columns that {@link #withColumnEncodings} does not name. */
    public WriterOptions withEncoding(ValueEncoding encoding) {
        return copyWith(copy -> copy.encoding = encoding);
    }

    public WriterOptions withColumnEncodings(Map<String, ValueEncoding> encodingsByColumn) {
        return copyWith(copy -> copy.columnEncodings = Map.copyOf(encodingsByColumn));
    }

    public WriterOptions withBloomFilters(Set<String> columnNames) {
        return copyWith(copy -> copy.bloomFilterColumns = Set.copyOf(columnNames));
    }

    /** Adds entries to the footer's key-value metadata. They replace earlier entries with the same keys. */
    public WriterOptions withKeyValues(Map<String, String> metadata) {
        Map<String, String> merged = new TreeMap<>(keyValues);
        merged.putAll(metadata);
        return copyWith(copy -> copy.keyValues = merged);
    }

    /**
     * Declares columns with the metadata of existing files. Each entry must have been read for its column's SQL type.
     * An entry for an unknown column is ignored, and a value that the declared type cannot represent fails the write.
     */
    public WriterOptions withColumnMetadata(Map<String, ColumnMetadata> metadataByColumn) {
        return copyWith(copy -> copy.columnMetadata = Map.copyOf(metadataByColumn));
    }

    /**
     * Gives columns the physical layout of existing ones of the same SQL type, so that they can share column chunks: the
     * physical types of decimals and timestamps, and the fields and elements that cannot be NULL.
     */
    public WriterOptions withLayoutTemplates(Map<String, ParquetField> templatesByColumn) {
        return copyWith(copy -> copy.layoutTemplates = Map.copyOf(templatesByColumn));
    }

    /**
     * Sets whether TIMESTAMP(9) is stored as the deprecated INT96, which covers every year and which Spark reads, but
     * which has no statistics. The default is INT64 nanoseconds, which cover the years 1677 to 2262.
     */
    public WriterOptions withInt96Timestamps(boolean int96) {
        return copyWith(copy -> copy.int96Timestamps = int96);
    }

    /** Encrypts the file, with the keys of the options {@code encryptionKeys} and {@code keyLookup}. */
    public WriterOptions withEncryption(EncryptionOptions options) {
        return copyWith(copy -> copy.encryption = context -> options.resolveKeys(context.getKeyring()));
    }

    /** Encrypts the file with the keys that {@code keyLookup} supplies. */
    public WriterOptions withEncryption(EncryptionOptions options, KeyLookup keyLookup) {
        return copyWith(copy -> copy.encryption = _ -> options.resolveKeys(Keyring.of(null, keyLookup, null)));
    }

    /** Encrypts the file with the keys of existing files, unless {@code spec} is null. Not part of the public API. */
    public WriterOptions withInheritedEncryption(@Nullable EncryptionSpec spec) {
        return spec == null ? this : copyWith(copy -> copy.encryption = _ -> spec);
    }
}
