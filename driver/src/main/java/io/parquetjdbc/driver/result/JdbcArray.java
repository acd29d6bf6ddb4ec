package io.parquetjdbc.driver.result;

import io.parquetjdbc.driver.error.SqlExceptions;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.session.QueryResult;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A list value in a result. It stays valid after the cursor leaves its row. */
final class JdbcArray extends JdbcNestedValue implements Array {
    JdbcArray(DataType type, FlatVector vector, int row, ResultOptions resultOptions) {
        super(type, vector, row, resultOptions);
    }

    private ListVector getListVector() {
        return (ListVector) vector;
    }

    /**
     * Returns the number of elements from the 1-based {@code index} onward, up to {@code count}. Throws if an argument
     * is out of range.
     */
    private int getSliceLength(long index, int count) throws SQLException {
        int size = getListVector().lengths()[row];
        if (index < 1 || count < 0 || index > size + 1L) {
            throw SqlExceptions.of(
                    ErrorCode.INVALID_ARGUMENT,
                    "Invalid index " + index + " or count " + count + ": the array has " + size
                            + " elements, indexed from 1");
        }
        return (int) Math.min(count, size + 1 - index);
    }

    @Override
    public String getBaseTypeName() {
        return JdbcType.of(type.child(0), resultOptions).name();
    }

    @Override
    public int getBaseType() {
        return JdbcType.of(type.child(0), resultOptions).code();
    }

    @Override
    public Object getArray() throws SQLException {
        return getArray(1, Integer.MAX_VALUE);
    }

    @Override
    public Object getArray(Map<String, Class<?>> types) throws SQLException {
        return getArray();
    }

    @Override
    public Object getArray(long index, int count) throws SQLException {
        int firstElementIndex = getListVector().starts()[row] + (int) index - 1;
        DataType elementType = type.child(0);
        return createObjectArray(
                getSliceLength(index, count),
                i -> toJdbcObject(elementType, getListVector().elements(), firstElementIndex + i, resultOptions));
    }

    @Override
    public Object getArray(long index, int count, Map<String, Class<?>> types) throws SQLException {
        return getArray(index, count);
    }

    @Override
    public ResultSet getResultSet() throws SQLException {
        return getResultSet(1, Integer.MAX_VALUE);
    }

    @Override
    public ResultSet getResultSet(Map<String, Class<?>> types) throws SQLException {
        return getResultSet();
    }

    @Override
    public ResultSet getResultSet(long index, int count) throws SQLException {
        int firstElementIndex = getListVector().starts()[row] + (int) index - 1;
        List<Field> columns =
                List.of(new Field("INDEX", DataType.INTEGER, false), new Field("VALUE", type.child(0), true));
        QueryResult rows = SqlExceptions.translateExceptions(() -> QueryResult.of(
                columns,
                IntStream.range(0, getSliceLength(index, count))
                        .mapToObj(i -> Arrays.<@Nullable Object>asList(
                                index + i,
                                Values.get(type.child(0), getListVector().elements(), firstElementIndex + i)))
                        .toList()));
        return new ForwardOnlyResultSet(rows, resultOptions);
    }

    @Override
    public ResultSet getResultSet(long index, int count, Map<String, Class<?>> types) throws SQLException {
        return getResultSet(index, count);
    }

    @Override
    public void free() {}
}
