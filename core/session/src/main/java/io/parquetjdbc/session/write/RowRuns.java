package io.parquetjdbc.session.write;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import io.parquetjdbc.buffer.RowBuffer;
import io.parquetjdbc.buffer.SpillFile;
import io.parquetjdbc.buffer.SpillableRun;
import io.parquetjdbc.engine.PlanExecutor;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.Vector;
import io.parquetjdbc.vector.VectorSelector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** A list of rows that is appended to, sealed and then read in order. Its runs spill under memory pressure. */
public final class RowRuns implements Iterable<Batch> {
    private static final long MAX_TAIL_BYTES = 256 << 10;

    private final SpillFile spillFile;
    private final List<SpillableRun> runs = new ArrayList<>();
    private final VectorSelector[] selectors;
    private RowBuffer tail;
    private long rowCount;

    RowRuns(List<DataType> types, SpillFile spillFile) {
        this.spillFile = spillFile;
        this.tail = new RowBuffer(types);
        this.selectors = new VectorSelector[types.size()];
    }

    public long getRowCount() {
        return rowCount;
    }

    /** Runs {@code query}, and returns its rows, which {@code spillFile} owns. */
    public static RowRuns collect(QueryPlan query, SpillFile spillFile, QueryContext context) {
        RowRuns result = new RowRuns(query.result().getTypes(), spillFile);
        try (BatchStream rows = PlanExecutor.run(query, context)) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                result.append(batch);
            }
        }
        result.seal();
        return result;
    }

    /** Returns a table of the rows of all {@code parts}, which can be scanned repeatedly. */
    public static RowSource createSource(List<Field> columns, List<RowRuns> parts) {
        return BatchInsertSource.ofStoredRows(
                columns,
                Iterables.concat(parts),
                parts.stream().mapToLong(RowRuns::getRowCount).sum());
    }

    public static QueryPlan createPlan(List<Field> columns, RowRuns rows) {
        return BatchInsertSource.ofStoredRows(columns, rows, rows.getRowCount()).toQueryPlan();
    }

    void append(Batch batch) {
        if (tail.size() + batch.size() > Batch.MAX_ROWS) {
            flushTail();
        }
        tail.append(batch, 0, batch.size());
        rowCount += batch.size();
        if (tail.getRetainedBytes() > MAX_TAIL_BYTES) {
            seal();
        }
    }

    /** Appends the first {@code count} of {@code rowIndexes}, from the columns of {@code batch} at {@code columnIndexes}. */
    void appendRows(Batch batch, int[] columnIndexes, int[] rowIndexes, int count) {
        if (count == 0) {
            return;
        }
        Vector[] vectors = new Vector[columnIndexes.length];
        for (int i = 0; i < vectors.length; i++) {
            vectors[i] = batch.column(columnIndexes[i]);
            if (count < batch.size()) {
                selectors[i] = selectors[i] == null ? new VectorSelector() : selectors[i];
                vectors[i] = selectors[i].selectRows(vectors[i], rowIndexes, count);
            }
        }
        append(new Batch(count, vectors));
    }

    private void flushTail() {
        if (tail.size() > 0) {
            runs.add(spillFile.addRun(tail));
            tail.clear();
        }
    }

    /** Makes all rows readable, and releases the buffers. More rows may still be appended. */
    void seal() {
        flushTail();
        tail = tail.createEmpty();
        Arrays.fill(selectors, null);
    }

    /** Returns the sealed rows, in batches of at most {@link Batch#MAX_ROWS} rows. */
    @Override
    public Iterator<Batch> iterator() {
        return Iterators.transform(
                runs.iterator(), run -> run.readSlice(0, run.getRowCount()).rows());
    }
}
