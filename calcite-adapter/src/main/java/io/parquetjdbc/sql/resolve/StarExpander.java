package io.parquetjdbc.sql.resolve;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.resolve.SelectList.Item;
import io.parquetjdbc.sql.syntax.Construct;
import io.parquetjdbc.sql.syntax.SqlNodes;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;

/** Expands {@code *}, {@code table.*} or {@code struct.*}, with its options, to select items. */
record StarExpander(ExpressionResolver resolver) {
    List<Item> expand(SqlNode node) {
        Deque<SqlCall> options = new ArrayDeque<>();
        SqlNode star = node;
        while (star instanceof SqlCall option && option.getKind() != SqlKind.DOT) {
            options.push(option);
            star = option.operand(0);
        }
        List<Item> items = new ArrayList<>(
                star instanceof SqlCall dot
                        ? expandStruct(resolver.resolve(dot.operand(0)), dot)
                        : expandName((SqlIdentifier) star));
        options.forEach(option -> applyOption(option, items));
        return items;
    }

    private List<Item> expandName(SqlIdentifier star) {
        Scope scope = resolver.getScope();
        SqlParserPos position = star.getParserPosition();
        List<String> qualifier = star.names.subList(0, star.names.size() - 1);
        List<Scope.ScopeColumn> columns = qualifier.isEmpty() ? scope.columns() : scope.findColumns(qualifier);
        List<Item> items = columns.isEmpty() && !qualifier.isEmpty()
                ? expandOuterTableOrStruct(star, qualifier)
                : columns.stream()
                        .filter(column -> !column.hidden())
                        .map(column -> new Item(column.referenceFactory().apply(position), column.label(), false))
                        .toList();
        if (!items.isEmpty()) {
            return items;
        }
        String message;
        if (scope.rangeVariables().stream().anyMatch(range -> range.matchesQualifier(qualifier))) {
            message = star + " matches no column: the table has no columns";
        } else {
            message = qualifier.isEmpty()
                    ? "* needs a FROM clause"
                    : "There is no table or struct column named " + String.join(".", qualifier);
        }
        throw SqlErrors.withPosition(position, ErrorCode.UNKNOWN_COLUMN, message);
    }

    /** The innermost query that defines {@code qualifier} decides whether it is a table or a value. */
    private List<Item> expandOuterTableOrStruct(SqlIdentifier star, List<String> qualifier) {
        ExpressionResolver owner = resolver;
        while (owner.getScope().findColumns(qualifier).isEmpty()) {
            ResolverContext.CorrelationScope correlationScope =
                    owner.getContext().correlationScope();
            if (correlationScope == null || owner.getScope().findColumn(qualifier, star.getParserPosition()) != null) {
                SqlNode value = resolver.findValue(star.skipLast(1));
                return value == null ? List.of() : expandStruct(value, star);
            }
            owner = correlationScope.getOuterResolver();
        }
        return owner.getScope().findColumns(qualifier).stream()
                .filter(column -> !column.hidden())
                .map(column -> new Item(
                        resolver.resolve(star.setName(qualifier.size(), column.label())), column.label(), false))
                .toList();
    }

    private List<Item> expandStruct(SqlNode value, SqlNode star) {
        StatementAnalysis analysis = resolver.getContext().analysis();
        DataType type = new ExpressionProbe(analysis).getType(value);
        if (type.kind() != Kind.STRUCT) {
            throw SqlErrors.withPosition(
                    star.getParserPosition(), ErrorCode.TYPE_MISMATCH, ".* takes a table or a struct, not " + type);
        }
        return new UnnestExpander(resolver).expandFields(value, type);
    }

    private void applyOption(SqlCall option, List<Item> items) {
        Construct construct = Construct.find(option);
        if (construct == null) {
            retainMatchingNames(option, items);
            return;
        }
        SqlNodeList entries = option.operand(1);
        if (construct == Construct.STAR_EXCLUDE) {
            items.removeAll(entries.stream()
                    .flatMap(name -> findItemsByName(items, name).stream())
                    .collect(Collectors.toSet()));
            return;
        }
        boolean isReplace = construct == Construct.STAR_REPLACE;
        for (SqlNode entry : entries) {
            if (!(entry instanceof SqlCall pair) || pair.getKind() != SqlKind.AS) {
                throw SqlErrors.createSyntaxError(
                        entries, "REPLACE takes (value AS column), and RENAME takes (column AS name)");
            }
            for (Item item : findItemsByName(items, pair.operand(isReplace ? 1 : 0))) {
                items.set(
                        items.indexOf(item),
                        isReplace
                                ? new Item(resolver.resolve(pair.operand(0)), item.label(), false)
                                : new Item(
                                        item.value(),
                                        requireIdentifier(pair.operand(1)).names.get(0),
                                        false));
            }
        }
    }

    /** Applies {@code * LIKE pattern}, or another pattern operator, to the labels of {@code items}. */
    private void retainMatchingNames(SqlCall like, List<Item> items) {
        List<SqlNode> conditions = new ArrayList<>();
        for (Item item : items) {
            List<SqlNode> operands = new ArrayList<>(like.getOperandList());
            operands.set(0, SqlLiteral.createCharString(item.label(), like.getParserPosition()));
            conditions.add(createNameCondition(like, operands));
        }
        Iterator<?> matches = ((List<?>) requireNonNull(new ColumnsExpander(resolver)
                        .evaluateSelector(SqlNodes.call("list_value", like.getParserPosition(), conditions))))
                .iterator();
        List<Item> matchingItems =
                items.stream().filter(_ -> Boolean.TRUE.equals(matches.next())).toList();
        items.clear();
        items.addAll(matchingItems);
    }

    /** This form is DuckDB's, whose SIMILAR TO takes a regular expression. */
    private static SqlNode createNameCondition(SqlCall like, List<SqlNode> operands) {
        SqlParserPos position = like.getParserPosition();
        if (like.getKind() != SqlKind.SIMILAR) {
            return like.getOperator().createCall(position, operands);
        }
        SqlNode isMatch = SqlNodes.call("regexp_full_match", position, operands);
        return ((SqlLikeOperator) like.getOperator()).isNegated()
                ? SqlNodes.call("not", position, List.of(isMatch))
                : isMatch;
    }

    private static SqlIdentifier requireIdentifier(SqlNode node) {
        if (node instanceof SqlIdentifier name) {
            return name;
        }
        throw SqlErrors.createSyntaxError(node, "A column name is required here");
    }

    List<Item> findItemsByName(List<Item> items, SqlNode node) {
        SqlIdentifier name = requireIdentifier(node);
        SqlNode value = name.isSimple() ? null : resolver.resolve(name);
        List<Item> matches = value == null
                ? IdentifierMatcher.findMatches(items, Item::label, name.getSimple())
                : items.stream()
                        .filter(item -> item.value().equalsDeep(value, Litmus.IGNORE))
                        .toList();
        if (matches.isEmpty()) {
            throw SqlErrors.withPosition(
                    node.getParserPosition(),
                    ErrorCode.UNKNOWN_COLUMN,
                    "* has no column " + name
                            + IdentifierMatcher.formatSuggestion(
                                    name.toString(),
                                    items.stream().map(Item::label).toList()));
        }
        return matches;
    }
}
