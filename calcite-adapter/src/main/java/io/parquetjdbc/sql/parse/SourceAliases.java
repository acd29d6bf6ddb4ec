package io.parquetjdbc.sql.parse;

import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.sql.syntax.Construct;
import io.parquetjdbc.sql.syntax.SqlNodes;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;

/** Names the source of a MERGE, for the forms that refer to its columns implicitly. */
final class SourceAliases {
    private SourceAliases() {}

    /** Returns {@code source} with an explicit alias: its own, its default one, or one that differs from {@code targetAlias}. */
    static SqlNode ensureAlias(SqlNode source, String targetAlias) {
        if (source.getKind() == SqlKind.AS) {
            return source;
        }
        String alias = "source of " + targetAlias;
        Construct construct = Construct.find(source);
        SqlNode table = construct == Construct.VERSION_AS_OF || construct == Construct.TIMESTAMP_AS_OF
                ? ((SqlCall) source).operand(0)
                : source;
        if (table instanceof SqlIdentifier name) {
            alias = name.names.getLast();
        } else if (table.getKind() == SqlKind.COLLECTION_TABLE
                && ((SqlCall) table).operand(0) instanceof SqlCall call
                && call.getOperator().getName().equals(SqlNodes.PATH_FUNCTION)
                && call.operandCount() > 0
                && call.operand(0) instanceof SqlLiteral path) {
            alias = new TableName(List.of(String.valueOf(path.toValue())), true).getAlias();
        }
        return SqlNodes.as(source, List.of(alias));
    }

    /** Returns the alias of a result of {@link #ensureAlias}. */
    static String getAlias(SqlNode aliasedSource) {
        return ((SqlCall) aliasedSource).<SqlIdentifier>operand(1).getSimple();
    }
}
