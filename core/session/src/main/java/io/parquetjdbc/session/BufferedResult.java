package io.parquetjdbc.session;

import io.parquetjdbc.buffer.BatchLimits;
import io.parquetjdbc.buffer.OrderedBatchStream;
import io.parquetjdbc.engine.spill.MaterializedRows;
import io.parquetjdbc.engine.stream.GeneratedSource;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stored rows of a query that has ended. It holds only spillable memory until its first fetch. */
final class BufferedResult implements BatchStream {
    private final MaterializedRows rows;
    private volatile @Nullable BatchStream stream;

    private BufferedResult(MaterializedRows rows) {
        this.rows = rows;
    }

    /** Reads and closes {@code result}, and returns a result with the same rows, which owns {@code context}. */
    static QueryResult bufferRows(QueryResult result, QueryContext context) {
        List<DataType> types =
                result.columns().stream().map(column -> column.field().type()).toList();
        try (BatchStream input = result.rows()) {
            MaterializedRows rows = MaterializedRows.of(new GeneratedSource(1, _ -> input::next), types, context);
            return new QueryResult(result.columns(), new BufferedResult(rows));
        } catch (RuntimeException | Error e) {
            context.close();
            throw e;
        }
    }

    @Override
    public @Nullable Batch next() {
        BatchStream batches = stream;
        if (batches == null) {
            batches = new OrderedBatchStream(rows.createSource(), BatchLimits.INTERACTIVE, rows.context());
            stream = batches;
        }
        return batches.next();
    }

    @Override
    public void close() {
        try (QueryContext _ = rows.context()) {
            BatchStream batches = stream;
            if (batches != null) {
                batches.close();
            }
        }
    }
}
