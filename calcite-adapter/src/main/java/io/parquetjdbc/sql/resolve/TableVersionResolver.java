package io.parquetjdbc.sql.resolve;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.catalog.TableFunctionCall;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.catalog.TableVersion;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.syntax.Construct;
import io.parquetjdbc.sql.syntax.SqlNodes;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.math.BigDecimal;
import java.time.Instant;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Resolves a table with FOR VERSION AS OF or FOR TIMESTAMP AS OF. Unless the value is a literal, the plan is not cached. */
record TableVersionResolver(ResolverContext context) {
    /** @param clause a call of {@link Construct#VERSION_AS_OF} or {@link Construct#TIMESTAMP_AS_OF} */
    TableName resolveName(SqlCall clause) {
        return resolveTable(clause.operand(0)).withVersion(resolveVersion(clause));
    }

    private TableName resolveTable(SqlNode table) {
        SqlParserPos position = table.getParserPosition();
        if (table instanceof SqlIdentifier identifier) {
            TableName name = new TableName(identifier.names, false);
            if (identifier.isSimple()
                    && context.commonTables().stream()
                            .anyMatch(commonTable -> commonTable.name().equalsIgnoreCase(identifier.getSimple()))) {
                return SqlErrors.withPosition(position, () -> {
                    throw name.createNoVersionsError("a common table expression");
                });
            }
            return context.analysis().qualifyName(name);
        } else if (table.getKind() == SqlKind.COLLECTION_TABLE
                && ((SqlCall) table).operand(0) instanceof SqlCall call
                && call.getOperator().getName().equalsIgnoreCase(SqlNodes.PATH_FUNCTION)) {
            TableFunctionCall functionCall =
                    new TableFunctionArgumentParser(context).parseCall(SqlNodes.PATH_FUNCTION, call);
            return SqlErrors.withPosition(position, () -> TableName.fromCall(functionCall));
        }
        throw SqlErrors.createSyntaxError(
                table, "AS OF must follow the name or the quoted path of a table, and only once");
    }

    private TableVersion resolveVersion(SqlCall clause) {
        SqlNode node = clause.operand(1);
        SqlNode resolved = new ExpressionResolver(context, Scope.EMPTY).resolveScalar(node, "FROM");
        return Construct.find(clause) == Construct.VERSION_AS_OF
                ? evaluateVersion(resolved, node)
                : evaluateTimestamp(resolved, node);
    }

    private TableVersion evaluateVersion(SqlNode resolved, SqlNode node) {
        Literal literal = evaluateConstant(resolved, node, "FOR VERSION AS OF");
        if (literal.value() instanceof String name && literal.type().kind() == Kind.VARCHAR) {
            return new TableVersion.Named(name);
        } else if (literal.value() instanceof Long number) {
            return new TableVersion.Numbered(number);
        } else if (literal.value() instanceof BigDecimal number
                && number.compareTo(BigDecimal.valueOf(number.longValue())) == 0) {
            return new TableVersion.Numbered(number.longValue());
        }
        throw SqlErrors.withPosition(
                node.getParserPosition(),
                ErrorCode.TYPE_MISMATCH,
                "FOR VERSION AS OF takes a BIGINT or the name of a tag or branch, not the " + literal.type() + " "
                        + literal.value());
    }

    private TableVersion evaluateTimestamp(SqlNode resolved, SqlNode node) {
        Literal literal = evaluateConstant(resolved, node, "FOR TIMESTAMP AS OF");
        DataType type = literal.type();
        if (!type.isTimestamp() && type.kind() != Kind.DATE && type.kind() != Kind.VARCHAR) {
            throw SqlErrors.withPosition(
                    node.getParserPosition(),
                    ErrorCode.TYPE_MISMATCH,
                    "FOR TIMESTAMP AS OF takes a timestamp, a date or text, not " + type);
        } else if (!(literal.value() instanceof Instant)) {
            // The cast applies the connection's time zone, and keeps the instant of a Timestamp parameter.
            SqlNode instant = context.getOperators().createCast(resolved, DataType.timestampTz(6));
            literal = evaluateConstant(instant, node, "FOR TIMESTAMP AS OF");
        }
        return new TableVersion.AsOf((Instant) requireNonNull(literal.value()));
    }

    private Literal evaluateConstant(SqlNode resolved, SqlNode node, String clauseName) {
        Literal literal = new ExpressionProbe(context.analysis()).tryEvaluateTableArgument(resolved);
        if (literal == null) {
            throw SqlErrors.createSyntaxError(node, clauseName + " takes a constant, not a column");
        } else if (literal.value() == null) {
            throw SqlErrors.withPosition(
                    node.getParserPosition(),
                    ErrorCode.INVALID_ARGUMENT,
                    "The value of " + clauseName + " cannot be NULL");
        }
        return literal;
    }
}
