package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.catalog.TableReference;

/** The source of a table's rows in a resolved query. A root index refers to {@link StatementAnalysis#roots}. */
public sealed interface TableSource {
    record Files(TableName name) implements TableSource {}

    record External(TableReference table) implements TableSource {}

    /** A VALUES clause, whose cells are one of the {@link StatementAnalysis#valueLists}, in row-major order. */
    record Values(int valueListIndex, int columnCount) implements TableSource {}

    /** The query at {@code rootIndex} computes the arguments of {@code generate_series} or {@code range}. */
    record Series(int rootIndex, String functionName) implements TableSource {}

    /** A table of a WITH clause, or a view. */
    record CommonTable(int rootIndex) implements TableSource {}

    /** A recursive table of a WITH clause, whose step reads the previous iteration's rows from {@code workTable}. */
    record Recursive(int seedRootIndex, int stepRootIndex, WorkTable workTable, boolean distinct)
            implements TableSource {}

    /** The rows of the previous iteration of the recursive table whose seed is at {@code seedRootIndex}. */
    record WorkTable(int seedRootIndex) implements TableSource {}
}
