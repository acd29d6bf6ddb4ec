package io.parquetjdbc.sql.syntax;

import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** The operator of {@code UNION [ALL] BY NAME}. */
public final class UnionByName extends SqlSetOperator {
    public UnionByName(boolean isAll) {
        super(
                isAll ? "UNION ALL BY NAME" : "UNION BY NAME",
                SqlKind.UNION,
                SqlStdOperatorTable.UNION.getLeftPrec(),
                isAll);
    }
}
