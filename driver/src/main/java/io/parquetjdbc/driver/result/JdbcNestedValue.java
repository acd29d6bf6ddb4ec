package io.parquetjdbc.driver.result;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.driver.error.SqlExceptions;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.JavaConversions;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.ValueFormatter;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.sql.SQLException;
import java.time.Instant;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A list, struct or map in a vector that is never modified. Its children are converted to objects on demand, with
 * {@code java.time} classes for temporal values.
 */
public class JdbcNestedValue {
    final DataType type;
    final FlatVector vector;
    final int row;
    final ResultOptions resultOptions;

    JdbcNestedValue(DataType type, FlatVector vector, int row, ResultOptions resultOptions) {
        this.type = type;
        this.vector = vector;
        this.row = row;
        this.resultOptions = resultOptions;
    }

    /** Returns the JDBC object for a nested value or for one of its children, or null if {@code row} is null. */
    public static @Nullable Object toJdbcObject(
            DataType type, FlatVector vector, int row, ResultOptions resultOptions) {
        if (vector.isNull(row)) {
            return null;
        }
        return switch (type.kind()) {
            case VARCHAR -> ((BytesVector) vector).string(row);
            case TINYINT, SMALLINT, INTEGER -> Integer.valueOf((int) ((LongVector) vector).values()[row]);
            case REAL -> Float.valueOf((float) ((DoubleVector) vector).values()[row]);
            case TIMESTAMP_TZ ->
                JavaConversions.toOffsetDateTime(
                        (Instant) requireNonNull(Values.get(type, vector, row)), resultOptions.zone());
            case ARRAY -> new JdbcArray(type, vector, row, resultOptions);
            case STRUCT -> new JdbcStruct(type, vector, row, resultOptions);
            case MAP -> new JdbcMap(new JdbcNestedValue(type, vector, row, resultOptions));
            default -> Values.get(type, vector, row);
        };
    }

    static @Nullable Object[] createObjectArray(int count, IntFunction<@Nullable Object> elementFunction)
            throws SQLException {
        return SqlExceptions.translateExceptions(() -> {
            @Nullable Object[] objects = new Object[count];
            for (int i = 0; i < count; i++) {
                objects[i] = elementFunction.apply(i);
            }
            return objects;
        });
    }

    /** Returns the value as a typed literal, for use as a parameter. */
    public final Expression.Literal toLiteral() {
        return new Expression.Literal(Values.get(type, vector, row), type);
    }

    /** Returns the value as JSON. */
    @Override
    public final String toString() {
        return ValueFormatter.format(type, requireNonNull(Values.get(type, vector, row)), resultOptions.zone());
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof JdbcNestedValue that
                && type.equals(that.type)
                && toString().equals(that.toString());
    }

    @Override
    public final int hashCode() {
        return toString().hashCode();
    }
}
