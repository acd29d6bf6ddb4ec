package io.parquetjdbc.session.write;

import com.google.common.primitives.Ints;
import io.parquetjdbc.catalog.DataFile;
import io.parquetjdbc.catalog.FooterCache;
import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.catalog.StatementCatalog;
import io.parquetjdbc.catalog.WriteTarget;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.option.StatementOptions;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.type.FieldNameMatcher;
import io.parquetjdbc.writer.copy.FileOperations;
import io.parquetjdbc.writer.copy.SplicingWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.ToLongBiFunction;
import java.util.stream.IntStream;

/** The procedures of CALL, which create Parquet files from other files, copying their pages where they can.
 *
 * @param compactor compacts the table of a name into files of at most a size, and returns the number of rows written
 */
public record FileProcedures(
        StatementCatalog statementCatalog,
        StatementOutput output,
        ToLongBiFunction<String, Long> compactor,
        QueryContext context) {
    private static final long DEFAULT_COMPACTED_FILE_BYTES = 512L << 20;

    /** The parameter list of each procedure, by name. */
    public static final Map<String, String> SIGNATURES = Map.of(
            "parquet_compact",
            "table",
            "parquet_merge",
            "files, target",
            "parquet_split",
            "file, directory",
            "parquet_add_columns",
            "file, other, target",
            "parquet_recompress",
            "file, target, codec");

    /** Runs the procedure {@code name}, and returns the number of rows written. */
    public long callProcedure(String name, List<String> arguments, StatementOptions options) {
        String signature = SIGNATURES.get(name);
        if (signature == null) {
            throw new ParquetException(
                    ErrorCode.UNKNOWN_FUNCTION,
                    "There is no procedure named " + name
                            + IdentifierMatcher.formatSuggestion(name, SIGNATURES.keySet()));
        } else if (arguments.size() != signature.split(",", -1).length) {
            throw new ParquetException(ErrorCode.SYNTAX, name + " takes (" + signature + ")");
        }
        String source = arguments.get(0);
        return switch (name) {
            case "parquet_compact" -> {
                long maxFileBytes = TableWriter.parseByteSize(options, "file_size_bytes", DEFAULT_COMPACTED_FILE_BYTES);
                ParquetFileFormat.rejectUnknownOptions(options);
                yield compactor.applyAsLong(source, maxFileBytes);
            }
            case "parquet_merge" ->
                mergeFiles(getFilesOfOnePartition(source), openTargetFile(arguments.get(1), options));
            case "parquet_split" ->
                FileOperations.split(getSingleFile(source), openDirectory(arguments.get(1), options), context);
            case "parquet_add_columns" ->
                FileOperations.addColumns(
                        getSingleFile(source),
                        getSingleFile(arguments.get(1)),
                        openTargetFile(arguments.get(2), options),
                        context);
            default ->
                FileOperations.recompress(
                        getSingleFile(source),
                        ParquetFileFormat.parseCompression(arguments.get(2), options),
                        openTargetFile(arguments.get(1), options),
                        context);
        };
    }

    private long mergeFiles(List<StoredFile> files, Supplier<NewFile> targetFactory) {
        return needsEncoding(files)
                ? new FileMerger(files, context).writeTo(targetFactory, _ -> true, Map.of())
                : FileOperations.merge(files, targetFactory, context);
    }

    /** Whether all {@code files} have columns of the same names, and some store one differently from the first or are encrypted. */
    private boolean needsEncoding(List<StoredFile> files) {
        ParquetFile first = FooterCache.open(files.getFirst(), context);
        AtomicBoolean hasOtherNames = new AtomicBoolean();
        AtomicBoolean hasOtherPages = new AtomicBoolean();
        ParallelTasks.forEachRead(files.size(), files.getFirst().isRemote(), context, fileIndex -> {
            ParquetFile file = FooterCache.open(files.get(fileIndex), context);
            int[] matches = FieldNameMatcher.matchFields(first.getFields(), file.getFields());
            if (matches.length != file.getColumns().size() || Ints.contains(matches, -1)) {
                hasOtherNames.set(true);
            } else if (file.isEncrypted()
                    || IntStream.range(0, matches.length)
                            .anyMatch(i -> matches[i] != i
                                    || !SplicingWriter.haveSamePages(
                                            file.getColumns().get(i),
                                            first.getColumns().get(i)))) {
                hasOtherPages.set(true);
            }
        });
        return hasOtherPages.get() && !hasOtherNames.get();
    }

    private StoredFile getSingleFile(String name) {
        List<DataFile> dataFiles = statementCatalog.listDataFiles(name, false);
        if (dataFiles.size() > 1) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT, "'" + name + "' must name one file, and it names " + dataFiles.size());
        }
        return dataFiles.get(0).storedFile();
    }

    /**
     * Throws if the files are in different partitions: partition values are not stored in the files, so a merge would
     * lose them.
     */
    private List<StoredFile> getFilesOfOnePartition(String name) {
        List<DataFile> dataFiles = statementCatalog.listDataFiles(name, false);
        for (DataFile file : dataFiles) {
            if (!getPartitionDirectories(file).equals(getPartitionDirectories(dataFiles.get(0)))) {
                throw new ParquetException(
                        ErrorCode.INVALID_ARGUMENT,
                        dataFiles.get(0).path() + " and " + file.path()
                                + " are in different partitions, whose values a merge would lose. Use COPY");
            }
        }
        return dataFiles.stream().map(DataFile::storedFile).toList();
    }

    private static List<String> getPartitionDirectories(DataFile file) {
        return file.parentDirectories().stream()
                .filter(directoryName -> directoryName.indexOf('=') > 0)
                .toList();
    }

    private Supplier<NewFile> openTargetFile(String path, StatementOptions options) {
        boolean overwrite = options.getBoolean("overwrite", false);
        ParquetFileFormat.rejectUnknownOptions(options);
        return output.openFile(statementCatalog.createWriteTargetResolver().getPathTarget(path), ".parquet", overwrite);
    }

    private IntFunction<NewFile> openDirectory(String path, StatementOptions options) {
        boolean overwrite = options.getBoolean("overwrite", false);
        ParquetFileFormat.rejectUnknownOptions(options);
        WriteTarget destination = statementCatalog.createWriteTargetResolver().getPathTarget(path);
        Function<List<String>, NewFile> partFileFactory = overwrite
                ? output.replaceTable(destination, ".parquet")
                : output.createTable(StatementOutput.requireNonExistent(destination), ".parquet");
        return _ -> partFileFactory.apply(List.of());
    }
}
