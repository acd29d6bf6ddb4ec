package io.parquetjdbc.delta;

import com.google.common.primitives.Booleans;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.ExpressionHandler;
import io.delta.kernel.engine.FileReadRequest;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.engine.FileSystemClient;
import io.delta.kernel.engine.JsonHandler;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Expression;
import io.delta.kernel.expressions.ExpressionEvaluator;
import io.delta.kernel.expressions.Literal;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.expressions.PredicateEvaluator;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.DataFileStatus;
import io.delta.kernel.utils.FileStatus;
import io.parquetjdbc.catalog.FooterCache;
import io.parquetjdbc.catalog.TableRoot;
import io.parquetjdbc.storage.StoredFile;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;

/**
 * A read-only Delta Kernel engine on the driver's storage and Parquet reader. Kernel is passed no filter.
 *
 * @param logFiles the files of the log directory that are visible to Kernel, by name
 */
record DeltaKernelEngine(TableRoot tableRoot, NavigableMap<String, StoredFile> logFiles)
        implements Engine, FileSystemClient, JsonHandler, ParquetHandler, ExpressionHandler {
    /** A placeholder for the table's path, so that Kernel's URI handling never sees the real one. */
    static final String ROOT = "delta://table/root";

    private static final String LOG_PREFIX = ROOT + "/" + DeltaFormat.LOG_DIRECTORY + "/";
    private static final int PREFETCH_COMMIT_COUNT = 32;
    private static final int PREFETCH_BYTES = 1 << 20;

    static String toRelativePath(String path) {
        return path.startsWith(ROOT + "/") ? path.substring(ROOT.length() + 1) : path;
    }

    private static UnsupportedOperationException createUnsupportedError() {
        return new UnsupportedOperationException("This engine supports only Delta log replay");
    }

    @Override
    public ExpressionHandler getExpressionHandler() {
        return this;
    }

    @Override
    public JsonHandler getJsonHandler() {
        return this;
    }

    @Override
    public FileSystemClient getFileSystemClient() {
        return this;
    }

    @Override
    public ParquetHandler getParquetHandler() {
        return this;
    }

    @Override
    public CloseableIterator<FileStatus> listFrom(String path) {
        NavigableMap<String, StoredFile> listedFiles =
                logFiles.tailMap(path.substring(path.lastIndexOf('/') + 1), true);
        // Kernel then reads the latest commits sequentially.
        listedFiles.reversed().values().stream()
                .limit(PREFETCH_COMMIT_COUNT)
                .forEach(file -> file.prefetch(0, (int) Math.min(PREFETCH_BYTES, file.size()), tableRoot.getContext()));
        return Utils.toCloseableIterator(listedFiles.values().stream()
                .map(file -> FileStatus.of(LOG_PREFIX + file.name(), file.size(), 0))
                .iterator());
    }

    @Override
    public String resolvePath(String path) {
        return path;
    }

    private static boolean isInLogDirectory(String path) {
        return path.startsWith(LOG_PREFIX) && path.indexOf('/', LOG_PREFIX.length()) < 0;
    }

    private StoredFile getFile(String path) {
        StoredFile listed = isInLogDirectory(path) ? logFiles.get(path.substring(LOG_PREFIX.length())) : null;
        return listed != null ? listed : tableRoot.getFile(toRelativePath(path));
    }

    /** Throws {@link FileNotFoundException}, which Kernel expects for a missing optional log file. */
    private StoredFile getExistingFile(String path) throws FileNotFoundException {
        if (isInLogDirectory(path) && !logFiles.containsKey(path.substring(LOG_PREFIX.length()))) {
            throw new FileNotFoundException(path);
        }
        return getFile(path);
    }

    @Override
    public FileStatus getFileStatus(String path) throws IOException {
        return FileStatus.of(path, getExistingFile(path).size(), 0);
    }

    @Override
    public CloseableIterator<ByteArrayInputStream> readFiles(CloseableIterator<FileReadRequest> requests) {
        throw createUnsupportedError();
    }

    @Override
    public CloseableIterator<ColumnarBatch> readJsonFiles(
            CloseableIterator<FileStatus> statuses, StructType schema, Optional<Predicate> unused) throws IOException {
        List<StoredFile> commits = new ArrayList<>();
        for (FileStatus status : statuses.toInMemoryList()) {
            commits.add(getExistingFile(status.getPath()));
        }
        return Utils.flatten(Utils.toCloseableIterator(commits.iterator())
                .map(commit -> new DeltaCommitReader(commit, tableRoot, schema)));
    }

    @Override
    public CloseableIterator<FileReadResult> readParquetFiles(
            CloseableIterator<FileStatus> statuses, StructType schema, Optional<Predicate> unused) {
        return Utils.flatten(statuses.map(status -> {
            Iterator<ColumnarBatch> batches = DeltaCheckpointReader.readBatches(
                    FooterCache.open(getFile(status.getPath()), tableRoot.getContext()),
                    schema,
                    tableRoot.getContext());
            return Utils.toCloseableIterator(batches).map(batch -> new FileReadResult(batch, status.getPath()));
        }));
    }

    /** Kernel evaluates only one expression, the literal with the table's path. */
    @Override
    public ExpressionEvaluator getEvaluator(StructType schema, Expression expression, DataType type) {
        return new ExpressionEvaluator() {
            @Override
            public ColumnVector eval(ColumnarBatch rows) {
                return new DeltaColumnVector(
                        type, Collections.nCopies(rows.getSize(), ((Literal) expression).getValue()));
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public ColumnVector createSelectionVector(boolean[] values, int from, int to) {
        return new DeltaColumnVector(BooleanType.BOOLEAN, Booleans.asList(Arrays.copyOfRange(values, from, to)));
    }

    @Override
    public PredicateEvaluator getPredicateEvaluator(StructType schema, Predicate predicate) {
        throw createUnsupportedError();
    }

    @Override
    public ColumnarBatch parseJson(ColumnVector jsonStrings, StructType schema, Optional<ColumnVector> selection) {
        throw createUnsupportedError();
    }

    @Override
    public boolean mkdirs(String path) {
        throw createUnsupportedError();
    }

    @Override
    public boolean delete(String path) {
        throw createUnsupportedError();
    }

    @Override
    public void copyFileAtomically(String from, String to, boolean overwrite) {
        throw createUnsupportedError();
    }

    @Override
    public void writeJsonFileAtomically(String path, CloseableIterator<Row> rows, boolean overwrite) {
        throw createUnsupportedError();
    }

    @Override
    public CloseableIterator<DataFileStatus> writeParquetFiles(
            String directory, CloseableIterator<FilteredColumnarBatch> rows, List<Column> statistics) {
        throw createUnsupportedError();
    }

    @Override
    public void writeParquetFileAtomically(String path, CloseableIterator<FilteredColumnarBatch> rows) {
        throw createUnsupportedError();
    }
}
