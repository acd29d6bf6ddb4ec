package io.parquetjdbc.driver.statement;

import io.parquetjdbc.driver.error.SqlExceptions;
import io.parquetjdbc.driver.result.ResultOptions;
import io.parquetjdbc.session.Session;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.function.Supplier;
import org.apache.calcite.avatica.AvaticaConnection;
import org.jspecify.annotations.Nullable;

/** The setters of a prepared statement, which all delegate to {@link #setParameter}. */
abstract class AbstractPreparedStatement extends ParquetStatement implements PreparedStatement {
    AbstractPreparedStatement(
            AvaticaConnection connection, Session session, Supplier<ResultOptions> resultOptions, int resultSetType) {
        super(connection, session, resultOptions, resultSetType);
    }

    private ParameterConverter createConverter() {
        return new ParameterConverter(getResultOptions());
    }

    /**
     * Sets the parameter at the 1-based {@code index} to the result of {@code valueSupplier}, which must be of a class
     * that the engine supports.
     */
    abstract void setParameter(int index, SqlExceptions.SqlCallable<Object> valueSupplier) throws SQLException;

    @Override
    public final void setObject(int index, @Nullable Object value) throws SQLException {
        setParameter(index, () -> createConverter().convert(value));
    }

    @Override
    public final void setObject(int index, @Nullable Object value, int sqlType) throws SQLException {
        setParameter(index, () -> createConverter().convertToType(value, sqlType));
    }

    @Override
    public final void setObject(int index, @Nullable Object value, int sqlType, int scaleOrLength) throws SQLException {
        setParameter(index, () -> createConverter().convertToType(value, sqlType, scaleOrLength));
    }

    @Override
    public final void setObject(int index, @Nullable Object value, SQLType sqlType) throws SQLException {
        setObject(index, value, sqlType.getVendorTypeNumber());
    }

    @Override
    public final void setObject(int index, @Nullable Object value, SQLType sqlType, int scaleOrLength)
            throws SQLException {
        setObject(index, value, sqlType.getVendorTypeNumber(), scaleOrLength);
    }

    @Override
    @SuppressWarnings("deprecation")
    public final void setUnicodeStream(int index, InputStream value, int length) throws SQLException {
        throw SqlExceptions.createUnsupportedError("setUnicodeStream");
    }

    @Override
    public final void setBoolean(int index, boolean value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setByte(int index, byte value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setShort(int index, short value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setInt(int index, int value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setLong(int index, long value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setFloat(int index, float value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setDouble(int index, double value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setBigDecimal(int index, @Nullable BigDecimal value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setString(int index, @Nullable String value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setNString(int index, @Nullable String value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setBytes(int index, byte @Nullable [] value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setDate(int index, @Nullable Date value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setTime(int index, @Nullable Time value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setTimestamp(int index, @Nullable Timestamp value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setURL(int index, @Nullable URL value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setArray(int index, @Nullable Array value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setRef(int index, @Nullable Ref value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setRowId(int index, @Nullable RowId value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setSQLXML(int index, @Nullable SQLXML value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setBlob(int index, @Nullable Blob value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setClob(int index, @Nullable Clob value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setNClob(int index, @Nullable NClob value) throws SQLException {
        setObject(index, value);
    }

    @Override
    public final void setDate(int index, @Nullable Date value, @Nullable Calendar calendar) throws SQLException {
        setParameter(index, () -> value == null ? null : ParameterConverter.convertDate(value, calendar));
    }

    @Override
    public final void setTime(int index, @Nullable Time value, @Nullable Calendar calendar) throws SQLException {
        setParameter(index, () -> value == null ? null : ParameterConverter.convertDate(value, calendar));
    }

    @Override
    public final void setTimestamp(int index, @Nullable Timestamp value, @Nullable Calendar calendar)
            throws SQLException {
        setParameter(index, () -> value == null ? null : ParameterConverter.convertDate(value, calendar));
    }

    @Override
    public final void setNull(int index, int sqlType) throws SQLException {
        setObject(index, null);
    }

    @Override
    public final void setNull(int index, int sqlType, String typeName) throws SQLException {
        setObject(index, null);
    }

    @Override
    public final void setBinaryStream(int index, @Nullable InputStream value) throws SQLException {
        setBinaryStream(index, value, ParameterConverter.UNKNOWN_LENGTH);
    }

    @Override
    public final void setBinaryStream(int index, @Nullable InputStream value, int length) throws SQLException {
        setBinaryStream(index, value, (long) length);
    }

    @Override
    public final void setBinaryStream(int index, @Nullable InputStream value, long length) throws SQLException {
        setParameter(index, () -> value == null ? null : ParameterConverter.readBytes(value, length));
    }

    @Override
    public final void setBlob(int index, @Nullable InputStream value) throws SQLException {
        setBlob(index, value, ParameterConverter.UNKNOWN_LENGTH);
    }

    @Override
    public final void setBlob(int index, @Nullable InputStream value, long length) throws SQLException {
        setParameter(index, () -> value == null ? null : ParameterConverter.readBytes(value, length));
    }

    @Override
    public final void setAsciiStream(int index, @Nullable InputStream value) throws SQLException {
        setAsciiStream(index, value, ParameterConverter.UNKNOWN_LENGTH);
    }

    @Override
    public final void setAsciiStream(int index, @Nullable InputStream value, int length) throws SQLException {
        setAsciiStream(index, value, (long) length);
    }

    @Override
    public final void setAsciiStream(int index, @Nullable InputStream value, long length) throws SQLException {
        setParameter(index, () -> value == null ? null : ParameterConverter.readAscii(value, length));
    }

    @Override
    public final void setCharacterStream(int index, @Nullable Reader value) throws SQLException {
        setCharacterStream(index, value, ParameterConverter.UNKNOWN_LENGTH);
    }

    @Override
    public final void setCharacterStream(int index, @Nullable Reader value, int length) throws SQLException {
        setCharacterStream(index, value, (long) length);
    }

    @Override
    public final void setCharacterStream(int index, @Nullable Reader value, long length) throws SQLException {
        setParameter(index, () -> value == null ? null : ParameterConverter.readString(value, length));
    }

    @Override
    public final void setNCharacterStream(int index, @Nullable Reader value) throws SQLException {
        setNCharacterStream(index, value, ParameterConverter.UNKNOWN_LENGTH);
    }

    @Override
    public final void setNCharacterStream(int index, @Nullable Reader value, long length) throws SQLException {
        setParameter(index, () -> value == null ? null : ParameterConverter.readString(value, length));
    }

    @Override
    public final void setClob(int index, @Nullable Reader value) throws SQLException {
        setClob(index, value, ParameterConverter.UNKNOWN_LENGTH);
    }

    @Override
    public final void setClob(int index, @Nullable Reader value, long length) throws SQLException {
        setParameter(index, () -> value == null ? null : ParameterConverter.readString(value, length));
    }

    @Override
    public final void setNClob(int index, @Nullable Reader value) throws SQLException {
        setNClob(index, value, ParameterConverter.UNKNOWN_LENGTH);
    }

    @Override
    public final void setNClob(int index, @Nullable Reader value, long length) throws SQLException {
        setParameter(index, () -> value == null ? null : ParameterConverter.readString(value, length));
    }
}
