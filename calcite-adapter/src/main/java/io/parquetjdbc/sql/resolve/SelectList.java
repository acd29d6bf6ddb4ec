package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.sql.syntax.SqlNodes;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;

/** The items of a SELECT, with each star, COLUMNS and unnested struct expanded. */
final class SelectList {
    /** @param hasAlias whether the label is a name that other clauses may use for the value */
    record Item(SqlNode value, String label, boolean hasAlias) {}

    private final List<Item> items = new ArrayList<>();
    private final ExpressionResolver expressionResolver;

    SelectList(List<SqlNode> nodes, ExpressionResolver expressionResolver) {
        this.expressionResolver = expressionResolver;
        for (SqlNode node : nodes) {
            addItem(node);
        }
    }

    List<Item> getItems() {
        return items;
    }

    private void addItem(SqlNode node) {
        if (SqlNodes.isStar(node)) {
            items.addAll(new StarExpander(expressionResolver).expand(node));
            return;
        } else if (node instanceof SqlIdentifier name) {
            items.add(new Item(expressionResolver.resolve(name), expressionResolver.findLabel(name), false));
            return;
        }
        SqlNode expression = ((SqlCall) node).operand(0);
        SqlNode name = ((SqlCall) node).operand(1);
        String label =
                name instanceof SqlIdentifier alias ? alias.getSimple() : ((SqlLiteral) name).getValueAs(String.class);
        // The alias of a star must be a template such as "\0_old".
        boolean renamesStar = SqlNodes.isStar(expression) && label.contains("\\");
        if (!renamesStar && SqlNodes.findColumnsCalls(expression).isEmpty()) {
            addExpression(expression, label, name instanceof SqlIdentifier);
            return;
        }
        for (ColumnsExpander.Expansion expansion : new ColumnsExpander(expressionResolver).expand(expression)) {
            if (name instanceof SqlIdentifier alias) {
                addExpression(expansion.expression(), expansion.formatAlias(alias), true);
            } else {
                addExpression(
                        expansion.expression(),
                        expansion.groups().isEmpty()
                                ? label
                                : expansion.groups().getFirst(),
                        false);
            }
        }
    }

    private void addExpression(SqlNode expression, String label, boolean hasAlias) {
        List<Item> newItems = SqlNodes.isCallOf(expression, "unnest") && ((SqlCall) expression).operandCount() > 0
                ? new UnnestExpander(expressionResolver).expand((SqlCall) expression, label, hasAlias)
                : List.of(new Item(expressionResolver.resolve(expression), label, hasAlias));
        for (Item item : newItems) {
            items.add(item);
            if (item.hasAlias()) {
                expressionResolver.addAlias(item);
            }
        }
    }
}
