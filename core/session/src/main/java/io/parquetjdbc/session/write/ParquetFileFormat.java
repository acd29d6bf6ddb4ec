package io.parquetjdbc.session.write;

import com.google.common.base.Enums;
import io.parquetjdbc.catalog.FileFormat;
import io.parquetjdbc.catalog.FileFormat.WriteRequest;
import io.parquetjdbc.catalog.FileFormats;
import io.parquetjdbc.catalog.FileOutput;
import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.option.StatementOptions;
import io.parquetjdbc.reader.format.Codec;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.writer.BatchWriter;
import io.parquetjdbc.writer.EncryptionOptions;
import io.parquetjdbc.writer.WriterOptions;
import io.parquetjdbc.writer.codec.Compression;
import io.parquetjdbc.writer.encoding.ValueEncoding;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;

/** The built-in format. Its files are read as catalog tables, so it declares no read function. */
final class ParquetFileFormat implements FileFormat {
    @Override
    public String getName() {
        return FileFormats.PARQUET;
    }

    @Override
    public List<String> getExtensions() {
        return List.of(FileFormats.PARQUET);
    }

    @Override
    public FileOutput prepareOutput(WriteRequest request) {
        return createOutput(parseWriterOptions(request.columns(), request.options())
                .withColumnMetadata(request.metadata().get()));
    }

    /** Returns {@code writerOptions} with the encryption that {@code options} specifies, if any. */
    static WriterOptions applyEncryptionOption(
            WriterOptions writerOptions, List<Field> columns, StatementOptions options) {
        EncryptionOptions encryption = options.getValue(TableEncryption.OPTION) == null
                ? null
                : TableEncryption.parseOptions(options, columns);
        return encryption == null ? writerOptions : writerOptions.withEncryption(encryption);
    }

    static FileOutput createOutput(WriterOptions options) {
        return new FileOutput(".parquet", (columns, keyValues, file, context) -> {
            BatchWriter writer = new BatchWriter(file, columns, options.withKeyValues(keyValues), context);
            return new FileOutput.Writer(writer::write, writer::finish, writer::close);
        });
    }

    private static WriterOptions parseWriterOptions(List<Field> columns, StatementOptions options) {
        String compressionOption = options.getValue("compression") == null ? "codec" : "compression";
        WriterOptions writerOptions = WriterOptions.DEFAULTS
                .withCompression(parseCompression(options.getString(compressionOption, "zstd"), options))
                .withBloomFilters(
                        TableWriter.findColumnIndexes(columns, options.getStringList("bloom_filter", List.of()))
                                .stream()
                                .map(columnIndex -> columns.get(columnIndex).name())
                                .collect(Collectors.toSet()))
                .withInt96Timestamps(options.getBoolean("int96_timestamps", false));
        Integer rowGroupRows = options.getInteger("row_group_size");
        if (rowGroupRows != null) {
            writerOptions = writerOptions.withRowGroupRows(rowGroupRows);
        }
        Integer pageRows = options.getInteger("page_rows");
        if (pageRows != null) {
            writerOptions = writerOptions.withPageRows(pageRows);
        }
        String encodingName = options.getString("encoding");
        if (encodingName != null) {
            writerOptions = writerOptions.withEncoding(parseEncoding(encodingName, options));
        }
        writerOptions = applyEncryptionOption(writerOptions, columns, options);
        rejectUnknownOptions(options);
        return writerOptions;
    }

    /** Throws if {@code options} has one that no getter has requested. */
    static void rejectUnknownOptions(StatementOptions options) {
        String name = options.findUnknownName(options.getRequestedNames());
        if (name != null) {
            throw new ParquetException(
                    ErrorCode.SYNTAX,
                    "There is no option named " + name + " here"
                            + IdentifierMatcher.formatSuggestion(name, options.getRequestedNames()));
        }
    }

    private static ValueEncoding parseEncoding(String name, StatementOptions options) {
        return Enums.getIfPresent(ValueEncoding.class, name.toUpperCase(Locale.ROOT))
                .toJavaUtil()
                .orElseThrow(
                        () -> options.createInvalidValueError("encoding", "one of " + List.of(ValueEncoding.values())));
    }

    static Compression parseCompression(String name, StatementOptions options) {
        Codec codec = switch (name.toLowerCase(Locale.ROOT)) {
            case "zstd" -> Codec.ZSTD;
            case "snappy" -> Codec.SNAPPY;
            case "gzip" -> Codec.GZIP;
            case "lz4", "lz4_raw" -> Codec.LZ4_RAW;
            case "none", "uncompressed" -> Codec.UNCOMPRESSED;
            default -> throw options.createInvalidValueError("compression", "zstd, snappy, gzip, lz4_raw or none");
        };
        return new Compression(codec, Objects.requireNonNullElse(options.getInteger("compression_level"), 0));
    }
}
