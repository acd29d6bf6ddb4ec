package io.parquetjdbc.driver.connection;

import io.parquetjdbc.driver.error.SqlExceptions;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.ShardingKey;
import java.util.Map;
import java.util.Properties;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.UnregisteredDriver;

/** Rejects the unsupported methods of a connection. The inherited exceptions for them lack a message or a SQLState. */
abstract class AbstractConnection extends AvaticaConnection {
    AbstractConnection(UnregisteredDriver driver, AvaticaFactory factory, String url) {
        super(driver, factory, url, new Properties());
    }

    @Override
    public final CallableStatement prepareCall(String sql) throws SQLException {
        throw SqlExceptions.createUnsupportedError("prepareCall", "Run CALL with prepareStatement");
    }

    @Override
    public final CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
        throw SqlExceptions.createUnsupportedError("prepareCall", "Run CALL with prepareStatement");
    }

    @Override
    public final CallableStatement prepareCall(String sql, int type, int concurrency, int holdability)
            throws SQLException {
        throw SqlExceptions.createUnsupportedError("prepareCall", "Run CALL with prepareStatement");
    }

    @Override
    public final Savepoint setSavepoint() throws SQLException {
        throw SqlExceptions.createUnsupportedError("A savepoint");
    }

    @Override
    public final Savepoint setSavepoint(String name) throws SQLException {
        throw SqlExceptions.createUnsupportedError("A savepoint");
    }

    @Override
    public final void rollback(Savepoint savepoint) throws SQLException {
        throw SqlExceptions.createUnsupportedError("A savepoint");
    }

    @Override
    public final void releaseSavepoint(Savepoint savepoint) throws SQLException {
        throw SqlExceptions.createUnsupportedError("A savepoint");
    }

    @Override
    public final Blob createBlob() throws SQLException {
        throw SqlExceptions.createUnsupportedError("createBlob", "Bind the value with setBytes");
    }

    @Override
    public final Clob createClob() throws SQLException {
        throw SqlExceptions.createUnsupportedError("createClob", "Bind the value with setString");
    }

    @Override
    public final NClob createNClob() throws SQLException {
        throw SqlExceptions.createUnsupportedError("createNClob", "Bind the value with setString");
    }

    @Override
    public final SQLXML createSQLXML() throws SQLException {
        throw SqlExceptions.createUnsupportedError("createSQLXML", "Bind the value with setString");
    }

    @Override
    public final void setTypeMap(Map<String, Class<?>> typeMap) throws SQLException {
        throw SqlExceptions.createUnsupportedError("A type map");
    }

    @Override
    public final void setShardingKey(ShardingKey key) throws SQLException {
        throw SqlExceptions.createUnsupportedError("A sharding key");
    }

    @Override
    public final void setShardingKey(ShardingKey key, ShardingKey superKey) throws SQLException {
        throw SqlExceptions.createUnsupportedError("A sharding key");
    }

    @Override
    public final boolean setShardingKeyIfValid(ShardingKey key, int timeout) throws SQLException {
        throw SqlExceptions.createUnsupportedError("A sharding key");
    }

    @Override
    public final boolean setShardingKeyIfValid(ShardingKey key, ShardingKey superKey, int timeout) throws SQLException {
        throw SqlExceptions.createUnsupportedError("A sharding key");
    }
}
