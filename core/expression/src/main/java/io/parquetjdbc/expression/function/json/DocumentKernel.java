package io.parquetjdbc.expression.function.json;

import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.type.JsonSyntaxException;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;

/** A kernel whose first argument is a document. It appends one result at a time, and reports malformed documents. */
abstract class DocumentKernel implements Kernel {
    interface RowWriter {
        /** Appends the result for {@code row}, whose document is {@code [from, to)} of {@code bytes}. No argument is NULL. */
        void appendRow(int row, byte[] bytes, int from, int to);
    }

    /** Creates the writer for one batch. {@code result} is empty. */
    abstract RowWriter createWriter(FlatVector[] arguments, FlatVector result);

    @Override
    public final void apply(FlatVector[] arguments, FlatVector result) {
        BytesVector documents = (BytesVector) arguments[0];
        int rowCount = result.size();
        byte[] nulls = result.mayHaveNulls() ? result.writableNulls().clone() : null;
        result.reset(0);
        RowWriter writer = createWriter(arguments, result);
        for (int row = 0; row < rowCount; row++) {
            try {
                if (nulls != null && nulls[row] != 0) {
                    result.appendNull();
                } else {
                    int start = documents.starts()[row];
                    writer.appendRow(
                            row, documents.data(), start, start + documents.lengths()[row]);
                }
            } catch (JsonSyntaxException e) {
                throw e.toValueError(documents.string(row));
            }
        }
    }
}
