package io.parquetjdbc.driver.statement;

import com.google.common.primitives.Ints;
import io.parquetjdbc.driver.error.SqlExceptions;
import io.parquetjdbc.driver.result.JdbcType;
import io.parquetjdbc.driver.result.ParquetResultSetMetaData;
import io.parquetjdbc.driver.result.ResultOptions;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.session.Session;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.avatica.AvaticaConnection;
import org.jspecify.annotations.Nullable;

/**
 * A validated statement. Each parameter keeps the type of its bound value, so no value is rounded to an inferred type.
 */
public final class ParquetPreparedStatement extends AbstractPreparedStatement {
    private final String sql;
    private final Session.StatementSignature signature;
    private final @Nullable Object[] values;
    private final BitSet assignedParameters = new BitSet();
    private List<List<@Nullable Object>> batch = new ArrayList<>();

    public ParquetPreparedStatement(
            AvaticaConnection connection,
            Session session,
            Supplier<ResultOptions> resultOptions,
            int resultSetType,
            String sql)
            throws SQLException {
        super(connection, session, resultOptions, resultSetType);
        this.sql = sql;
        try {
            this.signature = describeStatement(sql);
        } catch (SQLException e) {
            close();
            throw e;
        }
        this.values = new Object[signature.parameters().size()];
    }

    @Override
    void setParameter(int index, SqlExceptions.SqlCallable<Object> valueSupplier) throws SQLException {
        checkOpen();
        if (index < 1 || index > values.length) {
            throw SqlExceptions.createInvalidIndexError("parameter", index, values.length);
        }
        // A failed setter must not leave the previous value in use.
        assignedParameters.clear(index - 1);
        values[index - 1] = SqlExceptions.translateExceptionsNullable(() -> {
            try {
                return valueSupplier.run();
            } catch (ParquetException e) {
                throw new ParquetException(e.code(), "Parameter " + index + ": " + e.getMessage(), e);
            }
        });
        assignedParameters.set(index - 1);
    }

    @Override
    public void clearParameters() throws SQLException {
        checkOpen();
        Arrays.fill(values, null);
        assignedParameters.clear();
    }

    @Override
    public ResultSet executeQuery() throws SQLException {
        return runQuery(sql, parameters());
    }

    private List<@Nullable Object> parameters() throws SQLException {
        checkOpen();
        if (assignedParameters.cardinality() < values.length) {
            throw new SQLException("Parameter " + (assignedParameters.nextClearBit(0) + 1) + " has no value", "07001");
        }
        return Arrays.asList(values.clone());
    }

    @Override
    void checkAcceptsSql() throws SQLException {
        throw SqlExceptions.createWrongStateError("A prepared statement runs only the SQL that it was prepared with");
    }

    @Override
    public boolean execute() throws SQLException {
        return runStatement(sql, parameters());
    }

    @Override
    public int executeUpdate() throws SQLException {
        return Ints.saturatedCast(executeLargeUpdate());
    }

    @Override
    public long executeLargeUpdate() throws SQLException {
        return runUpdate(sql, List.of(parameters()))[0];
    }

    @Override
    public void addBatch() throws SQLException {
        batch.add(parameters());
    }

    @Override
    public void clearBatch() throws SQLException {
        checkOpen();
        batch = new ArrayList<>();
    }

    /** Runs the entire batch as one statement, which either succeeds or writes nothing. */
    @Override
    public long[] executeLargeBatch() throws SQLException {
        List<List<@Nullable Object>> parameterSets = batch;
        clearBatch();
        try {
            return parameterSets.isEmpty() ? new long[0] : runUpdate(sql, parameterSets);
        } catch (SQLException e) {
            throw SqlExceptions.createBatchError(e, new long[0]);
        }
    }

    @Override
    public @Nullable ResultSetMetaData getMetaData() throws SQLException {
        checkOpen();
        return signature.columns().isEmpty()
                ? null
                : new ParquetResultSetMetaData(signature.columns(), getResultOptions());
    }

    @Override
    public ParameterMetaData getParameterMetaData() throws SQLException {
        checkOpen();
        return new ParquetParameterMetaData(signature.parameters().stream()
                .map(type -> JdbcType.of(type, getResultOptions()))
                .toList());
    }
}
