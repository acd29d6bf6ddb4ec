package io.parquetjdbc.records.mapping;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.vector.FlatVector;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Passes the non-null rows to {@code delegate}, and gives the others {@code nullValue}.
 *
 * @param javaClass the class of the values; a null row is an error if it is primitive
 */
record NullHandlingReader(
        ValueReader delegate, Class<?> javaClass, @Nullable Object nullValue, Binding binding) implements ValueReader {
    @Override
    public Object readValues(FlatVector vector, int[] rows) {
        byte[] nulls = vector.nulls();
        int nullCount = nulls == null ? 0 : countNulls(nulls, rows);
        if (nulls == null || nullCount == 0) {
            return delegate.readValues(vector, rows);
        } else if (javaClass.isPrimitive()) {
            throw binding.createReadError(
                    ErrorCode.NOT_NULL,
                    "The value is NULL, which " + javaClass + " cannot represent. Use "
                            + MethodType.methodType(javaClass)
                                    .wrap()
                                    .returnType()
                                    .getSimpleName() + " or Optional");
        }
        int[] presentRows = new int[rows.length - nullCount];
        for (int i = 0, count = 0; count < presentRows.length; i++) {
            presentRows[count] = rows[i];
            count += 1 - nulls[rows[i]];
        }
        Object[] presentValues = (Object[]) delegate.readValues(vector, presentRows);
        @Nullable Object[] values = new Object[rows.length];
        for (int i = 0, count = 0; i < rows.length; i++) {
            values[i] = nulls[rows[i]] == 0 ? presentValues[count++] : nullValue;
        }
        return values;
    }

    @Override
    public @Nullable Object findStoredValues(FlatVector vector, int[] rows) {
        Object values = delegate.findStoredValues(vector, rows);
        byte[] nulls = vector.nulls();
        return values == null || nulls == null || countNulls(nulls, rows) == 0 ? values : null;
    }

    private static int countNulls(byte[] nulls, int[] rows) {
        int count = 0;
        for (int row : rows) {
            count += nulls[row];
        }
        return count;
    }
}
