package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Replaces the functions that read the connection's state with constants, so that they can stand wherever a constant can. */
public record SessionFunctionResolver(StatementAnalysis analysis) {
    /** The parameter list of each function, by name. */
    public static final Map<String, String> SIGNATURES = Map.of(
            "getvariable",
            "name",
            "current_setting",
            "name[, missing_ok]",
            "current_schema",
            "",
            "current_schemas",
            "[implicit]",
            "current_database",
            "",
            "current_catalog",
            "");

    static final Set<String> FUNCTION_NAMES = SIGNATURES.keySet();

    /** Returns the value of the function {@code name} for the resolved {@code arguments}. */
    SqlNode resolveCall(String name, List<SqlNode> arguments, SqlParserPos position) {
        Literal value = SqlErrors.withPosition(position, () -> evaluateCall(name, arguments));
        return analysis.getOperators().createCall(new OperatorDescriptor.Constant(value), position, List.of());
    }

    private Literal evaluateCall(String name, List<SqlNode> arguments) {
        SessionScope scope = analysis.getSessionScope();
        return switch (name + "/" + arguments.size()) {
            case "getvariable/1" ->
                Objects.requireNonNullElse(
                        scope.findVariable(getConstant(name, arguments.getFirst(), String.class)), Literals.of(null));
            case "current_setting/1", "current_setting/2" -> {
                boolean isOptional = arguments.size() == 2 && getConstant(name, arguments.get(1), Boolean.class);
                Object value = scope.getSetting(getConstant(name, arguments.getFirst(), String.class), isOptional);
                yield value == null ? new Literal(null, DataType.VARCHAR) : Literals.of(value);
            }
            case "current_schema/0" -> Literals.of(scope.getSearchPath().getFirst());
            case "current_schemas/0", "current_schemas/1" ->
                new Literal(scope.getSearchPath(), DataType.array(DataType.VARCHAR));
            case "current_database/0", "current_catalog/0" -> Literals.of(Catalog.DATABASE_NAME);
            default ->
                throw new ParquetException(
                        ErrorCode.UNKNOWN_FUNCTION, name + " does not take " + arguments.size() + " arguments");
        };
    }

    private static <T> T getConstant(String functionName, SqlNode argument, Class<T> type) {
        if (OpaqueOperatorTable.findDescriptor(argument) instanceof OperatorDescriptor.Constant(Literal constant)
                && type.isInstance(constant.value())) {
            return type.cast(constant.value());
        }
        throw new ParquetException(
                ErrorCode.TYPE_MISMATCH,
                "The argument of " + functionName + " must be a constant "
                        + (type == String.class ? "string" : "boolean"));
    }
}
