package io.parquetjdbc.driver.connection;

import java.sql.Connection;
import java.util.List;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.remote.TypedValue;

/**
 * Stores a connection's properties. Statements do not run through
 * it, because Avatica's frames contain boxed rows.
 */
final class EmptyMeta extends MetaImpl {
    EmptyMeta(AvaticaConnection connection) {
        super(connection);
        connProps.setAutoCommit(true).setReadOnly(false).setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    }

    @Override
    public void closeStatement(StatementHandle handle) {}

    @Override
    public void commit(ConnectionHandle handle) {}

    @Override
    public void rollback(ConnectionHandle handle) {}

    @Override
    public StatementHandle prepare(ConnectionHandle handle, String sql, long maxRowCount) {
        throw createUnsupportedError();
    }

    @Override
    @SuppressWarnings("deprecation")
    public ExecuteResult prepareAndExecute(
            StatementHandle handle, String sql, long maxRowCount, PrepareCallback callback) {
        throw createUnsupportedError();
    }

    @Override
    public ExecuteResult prepareAndExecute(
            StatementHandle handle, String sql, long maxRowCount, int firstFrameRowCount, PrepareCallback callback) {
        throw createUnsupportedError();
    }

    @Override
    public ExecuteBatchResult prepareAndExecuteBatch(StatementHandle handle, List<String> statements) {
        throw createUnsupportedError();
    }

    @Override
    public ExecuteBatchResult executeBatch(StatementHandle handle, List<List<TypedValue>> values) {
        throw createUnsupportedError();
    }

    @Override
    public Frame fetch(StatementHandle handle, long offset, int maxRowCount) {
        throw createUnsupportedError();
    }

    @Override
    @SuppressWarnings("deprecation")
    public ExecuteResult execute(StatementHandle handle, List<TypedValue> values, long maxRowCount) {
        throw createUnsupportedError();
    }

    @Override
    public ExecuteResult execute(StatementHandle handle, List<TypedValue> values, int firstFrameRowCount) {
        throw createUnsupportedError();
    }

    @Override
    public boolean syncResults(StatementHandle handle, QueryState state, long offset) {
        throw createUnsupportedError();
    }

    private static UnsupportedOperationException createUnsupportedError() {
        return new UnsupportedOperationException("Statements do not run through Avatica's Meta");
    }
}
