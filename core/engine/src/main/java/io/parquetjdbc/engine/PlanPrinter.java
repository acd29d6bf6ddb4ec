package io.parquetjdbc.engine;

import io.parquetjdbc.engine.physical.PhysicalPlan;
import io.parquetjdbc.engine.physical.PhysicalQuery;
import io.parquetjdbc.engine.plan.AggregateNode;
import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.GroupingSetsNode;
import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.WindowNode;
import io.parquetjdbc.engine.scan.FilterSplit;
import io.parquetjdbc.expression.AggregateCall;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.ExpressionFormatter;
import io.parquetjdbc.expression.SortExpression;
import io.parquetjdbc.expression.WindowCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats a physical plan for EXPLAIN: one line per node, followed by its details and its inputs, indented. */
public final class PlanPrinter {
    /** A column name is a formatted expression over other names, so its length could double at each node. */
    private static final int MAX_NAME_LENGTH = 300;

    private final @Nullable QueryProfile profile;
    private final List<String> lines = new ArrayList<>();
    private final Map<Column, String> names = new HashMap<>();

    private PlanPrinter(@Nullable QueryProfile profile) {
        this.profile = profile;
    }

    /** Returns the lines of {@code query}, with the metrics of {@code profile} if it is not null. */
    public static List<String> printQuery(PhysicalQuery query, @Nullable QueryProfile profile) {
        PlanPrinter printer = new PlanPrinter(profile);
        query.shared().forEach((key, plan) -> {
            printer.lines.add("Shared " + key);
            printer.printNode(plan, "  ");
        });
        printer.printNode(query.result(), "");
        return printer.lines;
    }

    private void printNode(PhysicalPlan node, String indent) {
        // The inputs are formatted first, because they name the columns that this node's line refers to.
        int lineIndex = lines.size();
        lines.add("");
        node.inputs().forEach(input -> printNode(input, indent + "  "));
        lines.set(lineIndex, indent + formatNode(node).strip() + formatMetrics(node.logical()));
        if (node instanceof PhysicalPlan.TableScan scan && scan.logical().supportsPushdown()) {
            addScanDetails(scan.logical(), indent + "  ", scan.rowLimit());
        }
    }

    private String formatExpression(Expression expression) {
        return ExpressionFormatter.format(expression, column -> names.getOrDefault(column, "column"));
    }

    private String formatList(List<? extends Expression> expressions) {
        return expressions.stream().map(this::formatExpression).collect(Collectors.joining(", "));
    }

    private String formatConjunction(List<Expression> conditions) {
        return formatExpression(Expression.Logical.createConjunction(conditions));
    }

    private String formatOrder(List<SortExpression> order) {
        return order.stream()
                .map(key -> formatExpression(key.value())
                        + (key.descending() ? " DESC" : "")
                        + (key.nullsFirst() ? " NULLS FIRST" : ""))
                .collect(Collectors.joining(", "));
    }

    /** Names each assigned column after its formatted value, and returns the list of those names. */
    private <T> String registerAssignments(List<Assignment<T>> assignments, Function<T, String> formatter) {
        for (Assignment<T> assignment : assignments) {
            String name = formatter.apply(assignment.value());
            names.put(
                    assignment.column(),
                    name.length() > MAX_NAME_LENGTH ? name.substring(0, MAX_NAME_LENGTH) + "..." : name);
        }
        return formatList(Assignment.appendColumns(List.of(), assignments));
    }

    private void copyNames(List<Column> columns, List<Column> originals) {
        for (int i = 0; i < columns.size(); i++) {
            names.put(columns.get(i), formatExpression(originals.get(i)));
        }
    }

    private String formatAggregateCall(AggregateCall call) {
        String text = call.function() + "(" + (call.distinct() ? "DISTINCT " : "")
                + (call.argument() == null ? "*" : formatExpression(call.argument())) + ")";
        return call.reducer() == null
                ? text
                : String.format(call.reducer().function().displayFormat(), text);
    }

    /** Returns the first line of {@code node}, and registers the names of the columns that it defines. */
    private String formatNode(PhysicalPlan node) {
        return switch (node) {
            case PhysicalPlan.TableScan scan -> formatScan(scan.logical());
            case PhysicalPlan.SharedScan scan -> formatSharedScan(scan.logical());
            case PhysicalPlan.Series series -> "Series, " + series.logical().count() + " rows";
            case PhysicalPlan.Values values ->
                "Values, " + values.logical().rows().size() + " rows";
            case PhysicalPlan.Project project ->
                "Compute " + registerAssignments(project.logical().values(), this::formatExpression);
            case PhysicalPlan.Filter filter ->
                "Filter " + formatConjunction(filter.logical().conditions());
            case PhysicalPlan.Limit limit -> formatLimit(limit.logical());
            case PhysicalPlan.Unnest unnest ->
                "Unnest " + registerAssignments(unnest.logical().lists(), list -> formatExpression(list) + "[]");
            case PhysicalPlan.HashAggregate aggregate -> formatAggregate(aggregate.logical());
            case PhysicalPlan.ScanAggregate aggregate -> formatAggregate(aggregate.logical());
            case PhysicalPlan.GroupingSetsAggregate aggregate -> formatGroupingSets(aggregate.logical());
            case PhysicalPlan.ExternalSort sort ->
                "Sort by " + formatOrder(sort.logical().order());
            case PhysicalPlan.TopN topN -> formatTopN(topN.logical(), topN.rowCount());
            case PhysicalPlan.ScanTopN topN -> formatTopN(topN.logical(), topN.rowCount());
            case PhysicalPlan.SortedWindow window ->
                formatWindow(window.logical())
                        + (window.rankLimit() == null
                                ? ""
                                : ", top " + window.rankLimit().maxRank());
            case PhysicalPlan.Zip zip ->
                zip.logical() instanceof WindowNode window ? formatWindow(window) + ", streaming" : "Join positional";
            case PhysicalPlan.HashJoin join -> formatJoin(join.logical());
            case PhysicalPlan.UnionAll union -> formatSetOperation(union.logical(), "Union all");
            case PhysicalPlan.RecursiveUnion recursion ->
                formatSetOperation(
                        recursion.logical(), "Recursion " + recursion.logical().key());
        };
    }

    private String formatSharedScan(PlanNode.MaterializedScan sharedScan) {
        copyNames(sharedScan.columns(), sharedScan.sources());
        return "Read shared " + sharedScan.key();
    }

    private String formatTopN(PlanNode.Sort sort, int rowCount) {
        return "Top " + rowCount + " by " + formatOrder(sort.order());
    }

    private String formatScan(PlanNode.Scan scan) {
        for (int i = 0; i < scan.columns().size(); i++) {
            names.put(
                    scan.columns().get(i),
                    scan.paths().get(i).resolveField(scan.table()).name());
        }
        return (scan.supportsPushdown() ? "Scan " : "Read ") + scan.table().name();
    }

    private String formatAggregate(AggregateNode aggregate) {
        return ("Aggregate " + registerAssignments(aggregate.calls(), this::formatAggregateCall)).strip()
                + (aggregate.keys().isEmpty() ? "" : " by " + formatList(aggregate.keys()));
    }

    private String formatGroupingSets(GroupingSetsNode sets) {
        copyNames(sets.keys(), sets.aggregate().keys());
        names.put(sets.setIndexColumn(), "set");
        return formatAggregate(sets.aggregate()) + " in " + sets.sets().size() + " sets";
    }

    private static String formatLimit(PlanNode.Limit limit) {
        return "Limit " + (limit.count() == Long.MAX_VALUE ? "all" : limit.count())
                + (limit.offset() == 0 ? "" : " offset " + limit.offset());
    }

    private String formatJoin(JoinNode join) {
        Stream.ofNullable(join.mark()).forEach(mark -> names.put(mark, "mark"));
        return "Join " + join.type().name().toLowerCase(Locale.ROOT)
                + (join.buildsLeft() && join.type() != JoinNode.Type.INNER ? ", sides swapped" : "")
                + (join.conditions().isEmpty() ? "" : " on " + formatConjunction(join.conditions()));
    }

    private String formatWindow(WindowNode window) {
        return "Window " + registerAssignments(window.calls(), this::formatWindowCall)
                + (window.partition().isEmpty() ? "" : " partition by " + formatList(window.partition()))
                + (window.order().isEmpty() ? "" : " order by " + formatOrder(window.order()));
    }

    private String formatWindowCall(WindowCall call) {
        return call.aggregate() != null
                ? formatAggregateCall(call.aggregate())
                : call.function() + "(" + formatList(call.arguments()) + ")";
    }

    private String formatSetOperation(PlanNode.SetOperation setOperation, String title) {
        copyNames(setOperation.columns(), setOperation.branches().getFirst().columns());
        return title;
    }

    private String formatMetrics(PlanNode plan) {
        return profile == null || !profile.hasRun(plan)
                ? ""
                : String.format(
                        Locale.ROOT,
                        "  (rows: %d, time: %.2f ms)",
                        profile.getRowCount(plan),
                        Math.max(0, profile.getElapsedNanos(plan)) / 1e6);
    }

    private void addScanDetails(PlanNode.Scan scan, String indent, long rowLimit) {
        List<Expression> positionalConditions = scan.conditions().stream()
                .map(Expression.createPositionMapper(scan.columns()))
                .toList();
        FilterSplit filterSplit = FilterSplit.of(positionalConditions);
        lines.add(indent + "columns: " + (scan.columns().isEmpty() ? "none" : formatList(scan.columns())));
        addFilterLine(indent + "pushed filter: ", filterSplit.pushed(), scan);
        addFilterLine(indent + "row filter: ", filterSplit.residuals(), scan);
        if (rowLimit < Long.MAX_VALUE) {
            lines.add(indent + "pushed limit: " + rowLimit);
        }
        if (profile != null) {
            profile.formatScanMetrics(scan).forEach(line -> lines.add(indent + line));
        }
    }

    private void addFilterLine(String label, List<Expression> terms, PlanNode.Scan scan) {
        if (!terms.isEmpty()) {
            lines.add(label
                    + formatExpression(Expression.Logical.createConjunction(terms)
                            .replaceColumns(position -> scan.columns().get(position.index()))));
        }
    }
}
