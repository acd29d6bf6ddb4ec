package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.resolve.SelectList.Item;
import io.parquetjdbc.sql.syntax.SqlNodes;
import io.parquetjdbc.sql.syntax.UnpivotNulls;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Resolves UNPIVOT as a query that unnests a list for each of its label and value columns. */
final class UnpivotResolver {
    private final ResolverContext context;
    private final OpaqueOperatorTable operators;
    private final SqlParserPos position;
    private final ResolvedFrom from;
    private final ExpressionResolver resolver;
    private final List<String> labelColumns;
    private final List<String> valueColumns;

    /** The labels and then the values of each entry. */
    private final List<List<SqlNode>> rows = new ArrayList<>();

    private UnpivotResolver(SqlCall unpivot, ResolverContext context) {
        this.context = context;
        this.operators = context.getOperators();
        this.position = unpivot.getParserPosition();
        this.from = new FromResolver(context).resolve(unpivot.operand(0));
        this.resolver = new ExpressionResolver(context, from.scope());
        this.labelColumns = SqlNodes.names(unpivot.<SqlNodeList>operand(2));
        this.valueColumns = SqlNodes.names(unpivot.<SqlNodeList>operand(3));
    }

    /** Resolves a call of {@link Construct#UNPIVOT}. */
    static QueryBlock resolve(SqlCall unpivot, ResolverContext context) {
        UnpivotResolver resolver = new UnpivotResolver(unpivot, context);
        unpivot.<SqlNodeList>operand(1).forEach(resolver::addEntry);
        return resolver.dropNulls(
                resolver.unnestRows(), unpivot.<SqlLiteral>operand(4).getValueAs(UnpivotNulls.class));
    }

    private void addEntry(SqlNode entry) {
        SqlNodeList labels = entry.getKind() == SqlKind.AS ? ((SqlCall) entry).operand(1) : null;
        for (ColumnsExpander.Expansion expansion : new ColumnsExpander(resolver).expand(SqlUtil.stripAs(entry))) {
            SqlNodeList nodes = SqlNodes.listFields(expansion.expression());
            PivotResolver.checkValueCount(entry, nodes.size(), valueColumns.size());
            List<SqlNode> values = nodes.stream()
                    .map(node -> resolver.resolveScalar(node, "UNPIVOT"))
                    .toList();
            List<SqlNode> row = new ArrayList<>();
            if (labels != null) {
                for (SqlNode label : labels) {
                    row.add(
                            label instanceof SqlIdentifier name && name.isSimple()
                                    ? operators.createConstant(expansion.formatAlias(name), position)
                                    : resolver.resolveScalar(label, "UNPIVOT"));
                }
            } else if (expansion.groups().isEmpty()) {
                row.add(operators.createConstant(
                        nodes.stream().map(this::formatLabel).collect(Collectors.joining("_")), position));
            } else {
                row.add(operators.createConstant(expansion.groups().getFirst(), position));
            }
            PivotResolver.checkValueCount(entry, row.size(), labelColumns.size());
            row.addAll(values);
            rows.add(row);
        }
    }

    /** Returns the names of the columns in {@code value}, joined by underscores. */
    private String formatLabel(SqlNode value) {
        List<String> names = SqlNodes.streamSubtree(value)
                .filter(SqlIdentifier.class::isInstance)
                .map(name -> resolver.findLabel((SqlIdentifier) name))
                .distinct()
                .toList();
        if (names.isEmpty()) {
            throw SqlErrors.createSyntaxError(
                    value, "An UNPIVOT entry that names no column needs a label: add AS 'label'");
        }
        return String.join("_", names);
    }

    private QueryBlock unnestRows() {
        List<Item> keptColumns = PivotResolver.listUnreferencedColumns(
                from, rows.stream().flatMap(List::stream).toList(), position);
        List<SqlNode> values =
                new ArrayList<>(keptColumns.stream().map(Item::value).toList());
        for (int i = 0; i < labelColumns.size() + valueColumns.size(); i++) {
            int columnIndex = i;
            SqlNode list = operators.createFunctionCall(
                    "list_value",
                    position,
                    rows.stream().map(row -> row.get(columnIndex)).toList());
            values.add(operators.createCall(new OperatorDescriptor.Unnest(), position, List.of(list)));
        }
        return new QueryBlock(
                QueryBlock.createSelect(values, from.node(), position),
                Stream.of(keptColumns.stream().map(Item::label).toList(), labelColumns, valueColumns)
                        .flatMap(List::stream)
                        .toList());
    }

    private QueryBlock dropNulls(QueryBlock block, UnpivotNulls nulls) {
        if (nulls == UnpivotNulls.KEEP) {
            return block;
        }
        int columnCount = block.labels().size();
        ResolvedFrom table = context.analysis().createTableReference(block);
        List<SqlNode> conditions = IntStream.range(columnCount - valueColumns.size(), columnCount)
                .mapToObj(i -> operators.createFunctionCall("is not null", table.createColumnReference(i, position)))
                .toList();
        SqlSelect select = table.selectLeadingColumns(columnCount);
        select.setWhere(operators.createCondition(
                operators.createFunctionCall(nulls == UnpivotNulls.DROP_IF_ALL ? "or" : "and", position, conditions)));
        return new QueryBlock(select, block.labels());
    }
}
