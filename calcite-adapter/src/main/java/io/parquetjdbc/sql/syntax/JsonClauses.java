package io.parquetjdbc.sql.syntax;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Collects the clauses of an SQL/JSON function, and rewrites its call to one with plain arguments. */
public final class JsonClauses {
    private static final String BEHAVIOR = "(error|null|default|empty array|empty object|empty)";
    private static final String BEHAVIORS = "(?:" + BEHAVIOR + " on empty )?(?:" + BEHAVIOR + " on error )?";
    private static final Pattern VALUE_CLAUSES = Pattern.compile("()" + BEHAVIORS);
    private static final Pattern QUERY_CLAUSES = Pattern.compile(
            "(?:(without|with conditional|with|with unconditional) (?:array )?wrapper )?(?:keep quotes )?" + BEHAVIORS);
    private static final Pattern EXISTS_CLAUSES = Pattern.compile("(?:(?:true|false|unknown|error) on error )?");
    private static final Pattern CONSTRUCTOR_CLAUSES =
            Pattern.compile("(?:(null|absent) on null )?(?:without unique (?:keys )?)?");

    /** The lower-case words other than RETURNING, each followed by a space. */
    private final StringBuilder words = new StringBuilder();

    private final Deque<SqlNode> defaults = new ArrayDeque<>();
    private @Nullable TypeNameSpec resultType;

    public void setResultType(TypeNameSpec type) {
        resultType = type;
    }

    public void addDefault(SqlNode value) {
        addWord("default");
        defaults.add(value);
    }

    public void addWord(String word) {
        words.append(word.toLowerCase(Locale.ROOT)).append(' ');
    }

    /** Returns the function to call instead of {@code name}, and appends its further arguments to {@code operands}. */
    public SqlIdentifier rewriteCall(SqlIdentifier name, List<SqlNode> operands) {
        String function = name.names.getLast().toLowerCase(Locale.ROOT);
        String newName = switch (function) {
            case "json_value" ->
                rewriteLookup("sql/json value", matchWords(VALUE_CLAUSES, name), "varchar", name, operands);
            case "json_query" ->
                rewriteLookup("sql/json query", matchWords(QUERY_CLAUSES, name), "jsonb", name, operands);
            case "json_exists" -> {
                // A path in lax mode raises no error.
                matchWords(EXISTS_CLAUSES, name);
                yield "jsonb_path_exists";
            }
            default -> {
                // The standard's default is ABSENT ON NULL for arrays, and NULL ON NULL for objects.
                String onNull = matchWords(CONSTRUCTOR_CLAUSES, name).group(1);
                boolean omitsNulls = onNull == null ? function.startsWith("json_array") : onNull.equals("absent");
                if (function.equals("json_arrayagg")) {
                    yield omitsNulls ? function : "json_agg";
                }
                yield omitsNulls ? function + " absent on null" : function;
            }
        };
        return new SqlIdentifier(newName, name.getParserPosition());
    }

    private Matcher matchWords(Pattern pattern, SqlIdentifier function) {
        Matcher matcher = pattern.matcher(words);
        if (!matcher.matches()) {
            throw new UnsupportedSyntaxException(
                    function.getParserPosition(),
                    words.toString().toUpperCase(Locale.ROOT) + "in "
                            + function.names.getLast().toUpperCase(Locale.ROOT));
        }
        return matcher;
    }

    /** Appends a NULL of the result type, the wrapper, and two arguments each for ON EMPTY and ON ERROR. */
    private String rewriteLookup(
            String newName, Matcher clauses, String defaultType, SqlIdentifier name, List<SqlNode> operands) {
        SqlParserPos position = name.getParserPosition();
        operands.add(createCast(
                SqlLiteral.createNull(position),
                resultType == null ? new TypeNameSpec(defaultType, position) : resultType));
        resultType = null;
        operands.add(SqlLiteral.createCharString(clauses.group(1) == null ? "" : clauses.group(1), position));
        addBehavior(clauses.group(2), position, operands);
        addBehavior(clauses.group(3), position, operands);
        return newName;
    }

    /** Appends whether the case is an error, and its result if it is not. */
    private void addBehavior(@Nullable String behavior, SqlParserPos position, List<SqlNode> operands) {
        operands.add(SqlLiteral.createBoolean("error".equals(behavior), position));
        operands.add(
                switch (behavior) {
                    case "default" -> defaults.remove();
                    case "empty object" -> SqlLiteral.createCharString("{}", position);
                    case "empty", "empty array" -> SqlLiteral.createCharString("[]", position);
                    case null, default -> SqlLiteral.createNull(position);
                });
    }

    /** Applies RETURNING to the rewritten {@code call}, unless that has become one of its arguments. */
    public SqlCall castResult(SqlCall call) {
        return resultType == null ? call : createCast(call, resultType);
    }

    static SqlCall createCast(SqlNode value, TypeNameSpec type) {
        SqlParserPos position = value.getParserPosition();
        return SqlStdOperatorTable.CAST.createCall(position, value, new SqlDataTypeSpec(type, type.getParserPos()));
    }
}
