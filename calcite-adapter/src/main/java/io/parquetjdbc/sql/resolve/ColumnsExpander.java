package io.parquetjdbc.sql.resolve;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.function.regex.CompiledRegex;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.resolve.SelectList.Item;
import io.parquetjdbc.sql.syntax.Construct;
import io.parquetjdbc.sql.syntax.LambdaSyntax;
import io.parquetjdbc.sql.syntax.SqlNodes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Repeats an expression that contains {@code COLUMNS(...)} for each column that it selects. */
record ColumnsExpander(ExpressionResolver resolver) {
    /**
     * One repetition of an expression.
     *
     * @param groups the name of the column, and then the groups that a regular expression captured in it; empty if the
     *     expression is not repeated
     */
    record Expansion(SqlNode expression, List<String> groups) {
        /** Returns {@code alias} with each of \0 to \9 replaced by that group. */
        String formatAlias(SqlIdentifier alias) {
            return groups.isEmpty()
                    ? alias.getSimple()
                    : GROUP_REFERENCE.matcher(alias.getSimple()).replaceAll(reference -> {
                        int groupIndex = Integer.parseInt(reference.group(1));
                        if (groupIndex >= groups.size()) {
                            throw SqlErrors.createSyntaxError(
                                    alias,
                                    "The alias refers to group " + groupIndex + ", but COLUMNS captures "
                                            + (groups.size() - 1));
                        }
                        return Matcher.quoteReplacement(groups.get(groupIndex));
                    });
        }
    }

    private record Match(Item column, List<String> groups) {
        Match(Item column) {
            this(column, List.of(column.label()));
        }
    }

    private static final Pattern GROUP_REFERENCE = Pattern.compile("\\\\(\\d)");

    /** Returns the repetitions of each of {@code expressions}, in order. */
    List<SqlNode> expandAll(List<SqlNode> expressions) {
        return expressions.stream()
                .flatMap(expression -> expand(expression).stream())
                .map(Expansion::expression)
                .toList();
    }

    /** Returns the repetitions of {@code node}, in which a star at the top counts as COLUMNS. */
    List<Expansion> expand(SqlNode node) {
        SqlNode expression = SqlNodes.isStar(node)
                ? Construct.COLUMNS.createCall(node.getParserPosition(), node)
                : unpackOperands(isUnpack(node) ? ((SqlCall) node).operand(0) : node);
        List<SqlCall> calls = SqlNodes.findColumnsCalls(expression);
        if (calls.isEmpty()) {
            return List.of(new Expansion(expression, List.of()));
        }
        IdentityHashMap<SqlNode, List<Match>> matchesByCall = new IdentityHashMap<>();
        calls.forEach(call -> matchesByCall.put(call, selectColumns(call)));
        List<Match> matches = requireNonNull(matchesByCall.get(calls.getFirst()));
        for (SqlCall call : calls) {
            if (!listLabels(requireNonNull(matchesByCall.get(call))).equals(listLabels(matches))) {
                throw SqlErrors.createSyntaxError(call, "Each COLUMNS in one expression must select the same columns");
            }
        }
        return IntStream.range(0, matches.size())
                .mapToObj(i -> new Expansion(
                        substituteColumns(expression, matchesByCall, i),
                        matches.get(i).groups()))
                .toList();
    }

    private static List<String> listLabels(List<Match> matches) {
        return matches.stream().map(match -> match.column().label()).toList();
    }

    private static SqlNode substituteColumns(
            SqlNode node, IdentityHashMap<SqlNode, List<Match>> matchesByCall, int matchIndex) {
        List<Match> matches = matchesByCall.get(node);
        if (matches != null) {
            return Construct.RESOLVED_VALUE.createCall(
                    node.getParserPosition(), matches.get(matchIndex).column().value());
        }
        return replaceChildren(node, child -> List.of(substituteColumns(child, matchesByCall, matchIndex)));
    }

    private static boolean isUnpack(SqlNode node) {
        return SqlNodes.isCallOf(node, "unpack") && ((SqlCall) node).operandCount() == 1;
    }

    /** Replaces each operand {@code UNPACK(expression)} within {@code node} by the repetitions of its expression. */
    private SqlNode unpackOperands(SqlNode node) {
        boolean namesFields = SqlNodes.isCallOf(node, "struct_pack");
        return replaceChildren(node, child -> {
            if (!isUnpack(child)) {
                return List.of(unpackOperands(child));
            } else if (node instanceof SqlCall call
                    && !(call.getOperator() instanceof SqlFunction)
                    && call.getKind() != SqlKind.ROW
                    && call.getKind() != SqlKind.ARRAY_VALUE_CONSTRUCTOR) {
                throw SqlErrors.createSyntaxError(
                        child, "*COLUMNS and UNPACK are allowed only among arguments or in a list");
            }
            return expand(child).stream()
                    .map(expansion -> namesFields && !expansion.groups().isEmpty()
                            ? SqlNodes.createArgument(
                                    new SqlIdentifier(expansion.groups().getFirst(), child.getParserPosition()),
                                    expansion.expression())
                            : expansion.expression())
                    .toList();
        });
    }

    /** Returns {@code node} with the result of {@code mapper} for each child. A subquery has its own columns, and is unchanged. */
    private static SqlNode replaceChildren(SqlNode node, Function<SqlNode, List<SqlNode>> mapper) {
        if (node.isA(SqlKind.QUERY) || Construct.find(node) == Construct.COLUMNS) {
            return node;
        }
        List<SqlNode> children = SqlNodes.getChildren(node);
        List<@Nullable SqlNode> newChildren = new ArrayList<>();
        for (SqlNode child : children) {
            if (child == null) {
                newChildren.add(null);
            } else {
                newChildren.addAll(mapper.apply(child));
            }
        }
        return newChildren.equals(new ArrayList<>(children)) ? node : SqlNodes.withChildren(node, newChildren);
    }

    private List<Match> selectColumns(SqlCall call) {
        SqlNode selector = call.operand(0);
        boolean isStar = SqlNodes.isStar(selector);
        List<Item> columns =
                new StarExpander(resolver).expand(isStar ? selector : SqlIdentifier.star(call.getParserPosition()));
        List<Match> matches = isStar ? columns.stream().map(Match::new).toList() : selectColumns(columns, selector);
        if (matches.isEmpty()) {
            throw SqlErrors.withPosition(
                    call.getParserPosition(), ErrorCode.UNKNOWN_COLUMN, "COLUMNS matches no column");
        }
        return matches;
    }

    private List<Match> selectColumns(List<Item> columns, SqlNode selector) {
        SqlParserPos position = selector.getParserPosition();
        boolean isLambda = LambdaSyntax.find(selector) != null;
        Object value = evaluateSelector(
                isLambda
                        ? SqlNodes.call("list_filter", position, List.of(listNames(columns, position), selector))
                        : selector);
        if (value instanceof String pattern) {
            CompiledRegex regex = SqlErrors.withPosition(position, () -> new CompiledRegex(pattern, ""));
            List<Match> matches = new ArrayList<>();
            for (Item column : columns) {
                List<String> groups = regex.findGroups(column.label());
                if (groups != null) {
                    matches.add(new Match(
                            column,
                            Stream.concat(Stream.of(column.label()), groups.stream())
                                    .toList()));
                }
            }
            return matches;
        } else if (value instanceof List<?> names && names.stream().allMatch(String.class::isInstance)) {
            Set<Item> selected = new HashSet<>();
            for (Object name : names) {
                selected.addAll(new StarExpander(resolver)
                        .findItemsByName(columns, new SqlIdentifier((String) name, position)));
            }
            return columns.stream().filter(selected::contains).map(Match::new).toList();
        }
        throw SqlErrors.createSyntaxError(
                selector, "COLUMNS takes *, a regular expression, a list of names or a lambda");
    }

    private static SqlNode listNames(List<Item> columns, SqlParserPos position) {
        return SqlNodes.call(
                "list_value",
                position,
                columns.stream()
                        .map(column -> SqlLiteral.createCharString(column.label(), position))
                        .toList());
    }

    /** Returns the value of {@code selector}, or throws if it is not a constant. */
    @Nullable
    Object evaluateSelector(SqlNode selector) {
        StatementAnalysis analysis = resolver.getContext().analysis();
        SqlNode resolved = resolver.resolveScalar(selector, "COLUMNS");
        if (OpaqueOperatorTable.streamDescriptors(resolved).anyMatch(OperatorDescriptor.Parameter.class::isInstance)
                && analysis.getProbe().isDescribing()) {
            throw analysis.getProbe().createUnknownColumnsException();
        }
        Literal value = new ExpressionProbe(analysis).tryEvaluate(resolved);
        if (value == null) {
            throw SqlErrors.createSyntaxError(
                    selector, "An expression that selects columns by name cannot depend on a row");
        }
        return value.value();
    }
}
