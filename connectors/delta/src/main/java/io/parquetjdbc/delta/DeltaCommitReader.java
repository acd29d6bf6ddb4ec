package io.parquetjdbc.delta;

import com.fasterxml.jackson.core.JsonParser;
import com.google.common.collect.AbstractIterator;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.parquetjdbc.catalog.TableRoot;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.FileRangeInputStream;
import io.parquetjdbc.storage.StoredFile;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the actions of a JSON file of a Delta log in batches, since one commit can add any number of files. */
final class DeltaCommitReader extends AbstractIterator<ColumnarBatch> implements CloseableIterator<ColumnarBatch> {
    private static final int BATCH_ACTION_COUNT = 1024;
    private static final int READ_AHEAD_BYTES = 8 << 20;

    private final StoredFile commit;
    private final TableRoot tableRoot;
    private final StructType schema;
    private final QueryContext context;
    private @Nullable JsonParser parser;
    private Runnable closeAction = () -> {};

    DeltaCommitReader(StoredFile commit, TableRoot tableRoot, StructType schema) {
        this.tableRoot = tableRoot;
        this.commit = commit;
        this.schema = schema;
        this.context = tableRoot.getContext();
    }

    @Override
    protected @Nullable ColumnarBatch computeNext() {
        try {
            List<?> actions = readActions();
            if (actions.isEmpty()) {
                close();
                return endOfData();
            }
            return DeltaActions.normalizeActions(schema, actions);
        } catch (ParquetException e) {
            close();
            throw ParquetException.whileReading(commit.location(), e);
        }
    }

    private List<?> readActions() {
        try {
            if (parser == null) {
                FileRangeInputStream bytes = DeltaLog.openCommit(commit, tableRoot, READ_AHEAD_BYTES, context);
                closeAction = context.onClose(bytes::close);
                parser = DeltaColumnVector.JSON.createParser(bytes);
            }
            return DeltaColumnVector.parseValues(parser, schema, BATCH_ACTION_COUNT);
        } catch (IOException e) {
            throw DeltaColumnVector.createCorruptJsonError(e);
        }
    }

    @Override
    public void close() {
        closeAction.run();
    }
}
