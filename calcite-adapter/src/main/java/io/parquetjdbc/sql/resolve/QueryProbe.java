package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.type.DataType;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Plans or runs a part of a statement while the statement is being resolved, for syntax whose columns depend on types or
 * on data. The query that each method takes is resolved, and may refer to enclosing queries.
 */
public interface QueryProbe {
    List<DataType> getColumnTypes(SqlNode query);

    /**
     * Runs {@code query} and returns up to {@code maxRows} of its rows. Returns null if they depend on an outer row or on
     * an iteration of a recursion.
     */
    @Nullable
    List<List<Literal>> readRows(SqlNode query, long maxRows);

    /** Whether the statement is resolved only for its signature, with NULL for each parameter. */
    boolean isDescribing();

    /** Returns the exception that ends the resolution of a statement that is only described, since its columns depend on the value of a parameter. */
    RuntimeException createUnknownColumnsException();

    long getMemoryLimit();
}
