package io.parquetjdbc.sql.syntax;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlPostfixOperator;
import org.apache.calcite.sql.SqlPrefixOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Creates and traverses syntax nodes of the form that the parser produces. */
public final class SqlNodes {
    /** The table function that reads a path in FROM. */
    public static final String PATH_FUNCTION = "read_parquet";

    /** As in PostgreSQL, a non-arithmetic operator has a precedence between addition and comparison. */
    private static final int NON_ARITHMETIC_PRECEDENCE = 36;

    private SqlNodes() {}

    public static SqlBinaryOperator infix(String symbol) {
        int precedence = switch (symbol) {
            case "^", "**" -> 70;
            case "//" -> 60;
            default -> NON_ARITHMETIC_PRECEDENCE;
        };
        return new SqlBinaryOperator(symbol, SqlKind.OTHER, precedence, true, null, null, null);
    }

    public static SqlPrefixOperator createPrefixOperator(String functionName) {
        // At equal precedence Calcite would apply it last, and read ~a & b as ~(a & b).
        return new SqlPrefixOperator(functionName, SqlKind.OTHER, NON_ARITHMETIC_PRECEDENCE + 2, null, null, null);
    }

    public static SqlPostfixOperator createPostfixOperator(String functionName) {
        return new SqlPostfixOperator(functionName, SqlKind.OTHER, NON_ARITHMETIC_PRECEDENCE, null, null, null);
    }

    /** Creates the subscript of a slice. An omitted bound is the first or the last element, in the direction of {@code step}. */
    public static SqlNode createSlice(
            @Nullable SqlNode start, @Nullable SqlNode end, @Nullable SqlNode step, SqlParserPos position) {
        if (step == null) {
            return Construct.SLICE.createCall(
                    position,
                    start != null ? start : createInteger(1, position),
                    end != null ? end : createInteger(-1, position));
        }
        SqlNode direction = call("sign", position, List.of(step));
        return Construct.SLICE.createCall(
                position,
                start != null ? start : direction,
                end != null ? end : call("-", position, List.of(direction)),
                step);
    }

    public static SqlCall call(String functionName, SqlParserPos position, List<? extends SqlNode> operands) {
        return new SqlUnresolvedFunction(
                        new SqlIdentifier(functionName, position),
                        null,
                        null,
                        null,
                        null,
                        SqlFunctionCategory.USER_DEFINED_FUNCTION)
                .createCall(position, operands);
    }

    public static SqlNode createInteger(int value, SqlParserPos position) {
        return SqlLiteral.createExactNumeric(Integer.toString(value), position);
    }

    /** Returns {@code name => value}, or {@code value} itself if {@code name} is null. */
    public static SqlNode createArgument(@Nullable SqlIdentifier name, SqlNode value) {
        return name == null
                ? value
                : SqlStdOperatorTable.ARGUMENT_ASSIGNMENT.createCall(name.getParserPosition(), value, name);
    }

    /** Returns the table function call that the string literal {@code path} represents in FROM. */
    public static SqlNode createPathTable(SqlNode path) {
        SqlParserPos position = path.getParserPosition();
        return SqlStdOperatorTable.COLLECTION_TABLE.createCall(position, call(PATH_FUNCTION, position, List.of(path)));
    }

    /** Whether {@code node} is {@code *}, {@code table.*} or {@code (struct).*}, with or without options and a pattern. */
    public static boolean isStar(SqlNode node) {
        return switch (Construct.find(node)) {
            case STAR_EXCLUDE, STAR_RENAME, STAR_REPLACE -> true;
            case null, default ->
                switch (node) {
                    case SqlCall call when call.getOperator() instanceof SqlLikeOperator -> isStar(call.operand(0));
                    case SqlCall call when call.getKind() == SqlKind.DOT -> isStar(call.operand(1));
                    default -> node instanceof SqlIdentifier name && name.isStar();
                };
        };
    }

    /** Returns {@code node AS alias} or, for several {@code names}, {@code node AS alias (column, ...)}. */
    public static SqlCall as(SqlNode node, List<String> names) {
        SqlParserPos position = node.getParserPosition();
        return SqlStdOperatorTable.AS.createCall(
                position,
                Stream.concat(Stream.of(node), names.stream().map(name -> new SqlIdentifier(name, position)))
                        .toList());
    }

    public static SqlNodeList list(List<? extends SqlNode> nodes, SqlParserPos position) {
        return new SqlNodeList(nodes, position);
    }

    public static SqlSelect createSelect(List<? extends SqlNode> items, @Nullable SqlNode from, SqlParserPos position) {
        return new SqlSelect(
                position, null, list(items, position), from, null, null, null, null, null, null, null, null, null);
    }

    /** Returns {@code SELECT * FROM table}. */
    public static SqlSelect selectAll(SqlNode table) {
        SqlParserPos position = table.getParserPosition();
        return createSelect(List.of(SqlIdentifier.star(position)), table, position);
    }

    /** Returns the fields of {@code value} if it is a row constructor, and otherwise {@code value} alone. */
    public static SqlNodeList listFields(SqlNode value) {
        return list(
                value.getKind() == SqlKind.ROW ? ((SqlCall) value).getOperandList() : List.of(value),
                value.getParserPosition());
    }

    public static SqlJoin createJoin(
            SqlNode left, JoinType type, SqlNode right, @Nullable SqlNode condition, SqlParserPos position) {
        return new SqlJoin(
                position,
                left,
                SqlLiteral.createBoolean(false, position),
                type.symbol(position),
                right,
                (condition == null ? JoinConditionType.NONE : JoinConditionType.ON).symbol(position),
                condition);
    }

    public static List<String> names(@Nullable List<SqlNode> identifiers) {
        return identifiers == null
                ? List.of()
                : identifiers.stream()
                        .map(name -> ((SqlIdentifier) name).getSimple())
                        .toList();
    }

    /** Returns the operands of a call, of which some may be null, or the elements of a list. */
    public static List<SqlNode> getChildren(SqlNode node) {
        return switch (node) {
            case SqlCall call -> call.getOperandList();
            case SqlNodeList list -> list;
            default -> List.of();
        };
    }

    /** Returns a copy of {@code node}, a call or a list, that has {@code children} instead of its own. */
    public static SqlNode withChildren(SqlNode node, List<@Nullable SqlNode> children) {
        return switch (node) {
            case WindowSyntax window -> window.withOperands(children);
            case SqlCall call ->
                call.getOperator().createCall(call.getFunctionQuantifier(), call.getParserPosition(), children);
            default -> new SqlNodeList(children, node.getParserPosition());
        };
    }

    /** Whether {@code node} is a call of the function {@code name}, ignoring case. */
    public static boolean isCallOf(SqlNode node, String name) {
        return node instanceof SqlCall call && call.getOperator().getName().equalsIgnoreCase(name);
    }

    /** Returns the calls of {@link Construct#COLUMNS} in {@code expression} that are outside its subqueries, in order. */
    public static List<SqlCall> findColumnsCalls(SqlNode expression) {
        List<SqlCall> calls = new ArrayList<>();
        // The depth of the tree has not been checked yet, so the traversal must not recurse.
        Deque<SqlNode> pendingNodes = new ArrayDeque<>(List.of(expression));
        while (!pendingNodes.isEmpty()) {
            SqlNode node = pendingNodes.pop();
            if (node instanceof SqlCall call && call.getOperator().equals(Construct.COLUMNS.getOperator())) {
                calls.add(call);
            } else if (!node.isA(SqlKind.QUERY)) {
                for (SqlNode child : getChildren(node).reversed()) {
                    if (child != null) {
                        pendingNodes.push(child);
                    }
                }
            }
        }
        return calls;
    }

    /** Returns {@code node} and all of its descendants, in pre-order. */
    public static Stream<SqlNode> streamSubtree(SqlNode node) {
        List<SqlNode> nodes = new ArrayList<>();
        collectSubtree(node, nodes);
        return nodes.stream();
    }

    private static void collectSubtree(SqlNode node, List<SqlNode> nodes) {
        nodes.add(node);
        for (SqlNode child : getChildren(node)) {
            if (child != null) {
                collectSubtree(child, nodes);
            }
        }
    }

    /** Returns the operands of a chain of one operator. Iterative, since the chain's depth can equal its length. */
    public static List<SqlNode> flattenChain(SqlCall call) {
        Deque<SqlNode> pendingNodes = new ArrayDeque<>(List.of(call));
        List<SqlNode> terms = new ArrayList<>();
        while (!pendingNodes.isEmpty()) {
            SqlNode node = pendingNodes.pop();
            if (node instanceof SqlCall chainedCall && chainedCall.getOperator().equals(call.getOperator())) {
                pendingNodes.push(chainedCall.operand(1));
                pendingNodes.push(chainedCall.operand(0));
            } else {
                terms.add(node);
            }
        }
        return terms;
    }
}
