package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.syntax.Construct;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Resolves subscripts, what follows a dot, and the references to the columns and rows of FROM that are not column names. */
record MemberResolver(ExpressionResolver resolver) {
    SqlNode resolveSubscript(SqlCall call) {
        if (call.operand(1) instanceof SqlCall slice && Construct.find(slice) == Construct.SLICE) {
            List<SqlNode> operands = new ArrayList<>(slice.getOperandList());
            operands.addFirst(call.operand(0));
            return resolver.resolveFunction("list_slice", call, operands);
        }
        return resolver.resolveFunction("element_at", call, call.getOperandList());
    }

    /** Resolves {@code value.field} or {@code value.function(...)}. */
    SqlNode resolveMember(SqlCall dot) {
        if (!(dot.operand(1) instanceof SqlIdentifier field)) {
            return resolver.resolve(CallRewriter.prependArgument(dot.operand(0), dot.operand(1)));
        } else if (field.isStar()) {
            throw SqlErrors.createSyntaxError(field, "* is not a value");
        }
        return resolver.createFieldAccess(resolver.resolve(dot.operand(0)), field.names, dot.getParserPosition());
    }

    /** Resolves {@code ROW(...)}, in which {@code t.*} represents the columns of t. */
    SqlNode resolveRow(SqlCall row) {
        List<SqlNode> fields = new ArrayList<>();
        for (SqlNode operand : row.getOperandList()) {
            List<Scope.ScopeColumn> columns = operand instanceof SqlIdentifier name && name.isStar()
                    ? findVisibleColumns(resolver.getScope(), name)
                    : List.of();
            if (columns.isEmpty()) {
                fields.add(resolver.resolve(operand));
            }
            columns.forEach(column -> fields.add(column.referenceFactory().apply(operand.getParserPosition())));
        }
        return getOperators().createFunctionCall("row", row.getParserPosition(), fields);
    }

    /**
     * Returns the row of the table {@code t} or {@code t.*} as a struct, or null if {@code name} is not a table of this
     * query or of an enclosing one.
     */
    @Nullable
    SqlNode findTableRow(SqlIdentifier name) {
        ExpressionResolver owner = resolver;
        List<Scope.ScopeColumn> columns = findVisibleColumns(owner.getScope(), name);
        while (columns.isEmpty()) {
            ResolverContext.CorrelationScope correlationScope =
                    owner.getContext().correlationScope();
            if (correlationScope == null) {
                return null;
            }
            owner = correlationScope.getOuterResolver();
            columns = findVisibleColumns(owner.getScope(), name);
        }
        SqlParserPos position = name.getParserPosition();
        List<SqlNode> operands = new ArrayList<>();
        for (Scope.ScopeColumn column : columns) {
            List<String> qualifiedName = new ArrayList<>(getTableName(name));
            qualifiedName.add(column.label());
            operands.add(getOperators().createConstant(column.label(), position));
            // A column of an enclosing query becomes a correlated reference when it is resolved by name.
            operands.add(
                    owner.equals(resolver)
                            ? column.referenceFactory().apply(position)
                            : resolver.resolve(new SqlIdentifier(qualifiedName, position)));
        }
        return getOperators().createFunctionCall("named_struct", position, operands);
    }

    private static List<String> getTableName(SqlIdentifier name) {
        return name.isStar() ? name.names.subList(0, name.names.size() - 1) : name.names;
    }

    private static List<Scope.ScopeColumn> findVisibleColumns(Scope scope, SqlIdentifier name) {
        List<String> tableName = getTableName(name);
        return tableName.isEmpty()
                ? List.of()
                : scope.findColumns(tableName).stream()
                        .filter(column -> !column.hidden())
                        .toList();
    }

    SqlNode resolveColumnOrdinal(SqlCall call) {
        List<Scope.ScopeColumn> columns = resolver.getScope().getVisibleColumns();
        BigDecimal ordinal = call.<SqlLiteral>operand(0).getValueAs(BigDecimal.class);
        if (ordinal.signum() == 0 || ordinal.doubleValue() > columns.size()) {
            throw SqlErrors.withPosition(
                    call.getParserPosition(),
                    ErrorCode.UNKNOWN_COLUMN,
                    "There is no column #" + ordinal + " in FROM, which has " + columns.size());
        }
        return columns.get(ordinal.intValue() - 1).referenceFactory().apply(call.getParserPosition());
    }

    private OpaqueOperatorTable getOperators() {
        return resolver.getContext().getOperators();
    }
}
