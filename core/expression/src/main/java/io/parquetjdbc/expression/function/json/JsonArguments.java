package io.parquetjdbc.expression.function.json;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;

/** Coerces the arguments that JSON functions share. */
final class JsonArguments {
    private JsonArguments() {}

    /** Returns the argument at {@code index} as JSON text, which is JSONB if the function's name says so. */
    static Expression getDocument(CallBinding call, int index) {
        DataType type = call.getArgumentType(index);
        Expression document = type.isDocument() ? call.getArgument(index) : call.coerceTo(index, DataType.VARCHAR);
        return isJsonbFunction(call) ? call.binder().bindCast(document, DataType.JSONB) : document;
    }

    /** Like {@link #getDocument}, but a value that is not a string is encoded. */
    static Expression getValue(CallBinding call, int index) {
        DataType type = call.getArgumentType(index);
        return type.isDocument() || type.kind() == Kind.VARCHAR
                ? call.getArgument(index)
                : call.bindFunction("to_json", call.getArgument(index));
    }

    /** Returns the type of the parts and the changed copies of {@code document}. */
    static DataType getResultType(Expression document) {
        return document.type().kind() == Kind.VARIANT ? document.type() : DataType.JSON;
    }

    static boolean isJsonbFunction(CallBinding call) {
        return call.name().contains("jsonb");
    }

    /** Returns the argument at {@code index} as a BIGINT if it is an integer, and otherwise as a string. */
    static Expression getKeyOrIndex(CallBinding call, int index) {
        return call.coerceTo(index, call.getArgumentType(index).isInteger() ? DataType.BIGINT : DataType.VARCHAR);
    }

    /** Returns the argument at {@code index} as a list of strings. A string is read as <code>{a,b}</code>. */
    static Expression getKeys(CallBinding call, int index) {
        Kind kind = call.getArgumentType(index).kind();
        if (kind != Kind.ARRAY && kind != Kind.VARCHAR && kind != Kind.NULL) {
            throw call.createTypeMismatchError();
        }
        return call.binder().bindCast(call.getArgument(index), DataType.array(DataType.VARCHAR));
    }
}
