package io.parquetjdbc.driver.result;

import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.driver.error.SqlExceptions;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.type.Field;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.AvaticaStatement;
import org.jspecify.annotations.Nullable;

/**
 * Implements the getters by label, which delegate to the getters by index, and rejects those for types that Parquet
 * lacks.
 */
abstract class ColumnLabelResultSet extends ReadOnlyResultSet {
    private final List<Field> fields;
    private final Map<String, Integer> indexByLabel = new HashMap<>();

    ColumnLabelResultSet(@Nullable AvaticaStatement statement, List<Field> fields, ParquetResultSetMetaData metadata)
            throws SQLException {
        super(statement, metadata);
        this.fields = fields;
    }

    public final List<Field> getFields() {
        return fields;
    }

    @Override
    public final int findColumn(String label) throws SQLException {
        Integer index = indexByLabel.get(label);
        if (index == null) {
            checkOpen();
            List<String> labels = fields.stream().map(Field::name).toList();
            List<String> matches = IdentifierMatcher.findMatches(labels, name -> name, String.valueOf(label));
            if (matches.isEmpty()) {
                throw SqlExceptions.of(
                        ErrorCode.UNKNOWN_COLUMN,
                        "The result has no column " + label
                                + IdentifierMatcher.formatSuggestion(String.valueOf(label), labels));
            }
            index = labels.indexOf(matches.get(0)) + 1;
            indexByLabel.put(label, index);
        }
        return index;
    }

    @Override
    public final @Nullable String getString(String label) throws SQLException {
        return getString(findColumn(label));
    }

    @Override
    public final boolean getBoolean(String label) throws SQLException {
        return getBoolean(findColumn(label));
    }

    @Override
    public final byte getByte(String label) throws SQLException {
        return getByte(findColumn(label));
    }

    @Override
    public final short getShort(String label) throws SQLException {
        return getShort(findColumn(label));
    }

    @Override
    public final int getInt(String label) throws SQLException {
        return getInt(findColumn(label));
    }

    @Override
    public final long getLong(String label) throws SQLException {
        return getLong(findColumn(label));
    }

    @Override
    public final float getFloat(String label) throws SQLException {
        return getFloat(findColumn(label));
    }

    @Override
    public final double getDouble(String label) throws SQLException {
        return getDouble(findColumn(label));
    }

    @Override
    public final @Nullable BigDecimal getBigDecimal(String label) throws SQLException {
        return getBigDecimal(findColumn(label));
    }

    @Override
    public final byte @Nullable [] getBytes(String label) throws SQLException {
        return getBytes(findColumn(label));
    }

    @Override
    public final @Nullable Date getDate(String label) throws SQLException {
        return getDate(findColumn(label));
    }

    @Override
    public final @Nullable Date getDate(String label, @Nullable Calendar calendar) throws SQLException {
        return getDate(findColumn(label), calendar);
    }

    @Override
    public final @Nullable Time getTime(String label) throws SQLException {
        return getTime(findColumn(label));
    }

    @Override
    public final @Nullable Time getTime(String label, @Nullable Calendar calendar) throws SQLException {
        return getTime(findColumn(label), calendar);
    }

    @Override
    public final @Nullable Timestamp getTimestamp(String label) throws SQLException {
        return getTimestamp(findColumn(label));
    }

    @Override
    public final @Nullable Timestamp getTimestamp(String label, @Nullable Calendar calendar) throws SQLException {
        return getTimestamp(findColumn(label), calendar);
    }

    @Override
    public final @Nullable Object getObject(String label) throws SQLException {
        return getObject(findColumn(label));
    }

    @Override
    public final <T> @Nullable T getObject(String label, Class<T> type) throws SQLException {
        return getObject(findColumn(label), type);
    }

    @Override
    public final @Nullable Object getObject(String label, Map<String, Class<?>> types) throws SQLException {
        return getObject(findColumn(label), types);
    }

    @Override
    public final @Nullable String getNString(String label) throws SQLException {
        return getNString(findColumn(label));
    }

    @Override
    public final @Nullable InputStream getBinaryStream(String label) throws SQLException {
        return getBinaryStream(findColumn(label));
    }

    @Override
    public final @Nullable InputStream getAsciiStream(String label) throws SQLException {
        return getAsciiStream(findColumn(label));
    }

    @Override
    public final @Nullable Reader getCharacterStream(String label) throws SQLException {
        return getCharacterStream(findColumn(label));
    }

    @Override
    public final @Nullable Reader getNCharacterStream(String label) throws SQLException {
        return getNCharacterStream(findColumn(label));
    }

    @Override
    public final @Nullable Blob getBlob(String label) throws SQLException {
        return getBlob(findColumn(label));
    }

    @Override
    public final @Nullable Clob getClob(String label) throws SQLException {
        return getClob(findColumn(label));
    }

    @Override
    public final @Nullable Array getArray(String label) throws SQLException {
        return getArray(findColumn(label));
    }

    @Override
    public final @Nullable URL getURL(String label) throws SQLException {
        return getURL(findColumn(label));
    }

    @Override
    @SuppressWarnings("deprecation")
    public final @Nullable BigDecimal getBigDecimal(String label, int scale) throws SQLException {
        return getBigDecimal(findColumn(label), scale);
    }

    @Override
    public final Ref getRef(int index) throws SQLException {
        throw SqlExceptions.createUnsupportedError("getRef");
    }

    @Override
    public final Ref getRef(String label) throws SQLException {
        throw SqlExceptions.createUnsupportedError("getRef");
    }

    @Override
    @SuppressWarnings("deprecation")
    public final InputStream getUnicodeStream(int index) throws SQLException {
        throw SqlExceptions.createUnsupportedError("getUnicodeStream");
    }

    @Override
    @SuppressWarnings("deprecation")
    public final InputStream getUnicodeStream(String label) throws SQLException {
        throw SqlExceptions.createUnsupportedError("getUnicodeStream");
    }

    @Override
    public final NClob getNClob(int index) throws SQLException {
        throw SqlExceptions.createUnsupportedError("getNClob");
    }

    @Override
    public final NClob getNClob(String label) throws SQLException {
        throw SqlExceptions.createUnsupportedError("getNClob");
    }

    @Override
    public final SQLXML getSQLXML(int index) throws SQLException {
        throw SqlExceptions.createUnsupportedError("getSQLXML");
    }

    @Override
    public final SQLXML getSQLXML(String label) throws SQLException {
        throw SqlExceptions.createUnsupportedError("getSQLXML");
    }

    @Override
    public final RowId getRowId(int index) throws SQLException {
        throw SqlExceptions.createUnsupportedError("getRowId");
    }

    @Override
    public final RowId getRowId(String label) throws SQLException {
        throw SqlExceptions.createUnsupportedError("getRowId");
    }
}
