package io.parquetjdbc.expression.function.operator;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.util.List;
import java.util.function.Function;

/** The symbols for LIKE and its variants, GLOB, some JSONB functions, and the bitwise operators that are defined in terms of xor. */
public final class SymbolicOperators implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        defineAlias(registry, "^@", "starts_with");
        defineAlias(registry, "#", "xor");
        defineAlias(registry, "#-", "jsonb_delete_path");
        defineAlias(registry, "??", "jsonb_exists");
        defineAlias(registry, "??|", "jsonb_exists_any");
        defineAlias(registry, "??&", "jsonb_exists_all");
        defineAlias(registry, "~~", "like");
        defineAlias(registry, "~~*", "ilike");
        defineAlias(registry, "~~~", "glob");
        registry.defineOperator(
                "!~~", 2, 2, call -> call.bindFunction("not", call.binder().bindCall("like", call.arguments())));
        registry.defineOperator(
                "!~~*", 2, 2, call -> call.bindFunction("not", call.binder().bindCall("ilike", call.arguments())));
        registry.defineOperator("bitwise not", 1, 1, SymbolicOperators::bindComplement);
        registry.defineOperator("glob", 2, 2, SymbolicOperators::bindGlob);
    }

    /** LIKE is vectorized, so it replaces or precedes the match of a constant pattern. */
    private static Expression bindGlob(CallBinding call) {
        Expression text = call.coerceTo(0, DataType.VARCHAR);
        Expression pattern = call.coerceTo(1, DataType.VARCHAR);
        Function<String, GlobMatcher> matchers = RowWiseKernel.memoizeLast(GlobMatcher::new);
        Expression match = call.bindRowFunction(
                DataType.BOOLEAN,
                List.of(text, pattern),
                values -> matchers.apply((String) values[1]).matches((String) values[0]));
        if (!(pattern instanceof Expression.Literal literal)
                || !(literal.value() instanceof String glob)
                || glob.contains("\\")) {
            return match;
        }
        // An invalid pattern must fail even if LIKE rejects every row.
        GlobMatcher _ = matchers.apply(glob);
        // A character class becomes any one character.
        String likePattern = glob.replaceAll("\\[!?+(?s:.)[^]]*+]", "?")
                .replaceAll("[%_]", "\\\\$0")
                .replace('*', '%')
                .replace('?', '_');
        Expression like = call.bindFunction("like", text, Literals.of(likePattern));
        return glob.contains("[") ? call.bindFunction("and", like, match) : like;
    }

    private static void defineAlias(FunctionRegistry registry, String symbol, String functionName) {
        registry.defineOperator(symbol, 2, 2, call -> call.binder().bindCall(functionName, call.arguments()));
    }

    private static Expression bindComplement(CallBinding call) {
        DataType type = call.getArgumentType(0);
        if (!type.isInteger() && type.kind() != Kind.NULL) {
            throw call.createTypeMismatchError();
        }
        return call.bindFunction(
                "xor", call.getArgument(0), new Expression.Literal(-1L, type.isInteger() ? type : DataType.INTEGER));
    }
}
