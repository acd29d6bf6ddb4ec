package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.expression.function.ValueParser;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.syntax.TypeNameSpec;
import io.parquetjdbc.type.DataType;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Resolves literals and casts. */
record LiteralResolver(OpaqueOperatorTable operators) {
    SqlNode resolveLiteral(SqlLiteral literal) {
        SqlParserPos position = literal.getParserPosition();
        if (literal instanceof SqlUnknownLiteral typedLiteral) {
            return resolveTypedLiteral(
                    typedLiteral.getValue(), typedLiteral.tag.replaceFirst(" WITH.*", "tz"), position);
        } else if (literal instanceof SqlNumericLiteral number) {
            BigDecimal value = number.getValueAs(BigDecimal.class);
            return operators.createConstant(
                    number.isExact()
                            ? value
                            : SqlErrors.withPosition(
                                    position, () -> ValueParser.parse(value.toString(), DataType.DOUBLE)),
                    position);
        }
        return switch (literal.getTypeName()) {
            case NULL, BOOLEAN -> operators.createConstant(literal.getValue(), position);
            case CHAR -> operators.createConstant(literal.getValueAs(String.class), position);
            case BINARY -> operators.createConstant(literal.getValueAs(byte[].class), position);
            case DATE, TIME, TIMESTAMP ->
                resolveTypedLiteral(
                        String.valueOf(literal.getValue()),
                        literal.getTypeName().name(),
                        position);
            default -> throw SqlErrors.createUnsupportedError(literal, "The literal " + literal);
        };
    }

    private SqlNode resolveTypedLiteral(String text, String typeName, SqlParserPos position) {
        return resolveCast(
                operators.createConstant(text, position), new TypeNameSpec(typeName, position), false, position);
    }

    SqlNode resolveCast(SqlNode value, TypeNameSpec typeSpec, boolean nullOnFailure, SqlParserPos position) {
        DataType type = SqlErrors.withPosition(typeSpec.getParserPos(), typeSpec::resolve);
        SqlNode cast = operators.createCall(
                new OperatorDescriptor.Cast(
                        type,
                        typeSpec.findConstraint(),
                        typeSpec.hasUnspecifiedPrecision(),
                        typeSpec.getRoundedFractionDigits(),
                        nullOnFailure),
                position,
                List.of(value));
        return typeSpec.getMaxStringLength() < 0
                ? cast
                : operators.createFunctionCall(
                        "left", cast, operators.createConstant((long) typeSpec.getMaxStringLength(), position));
    }
}
