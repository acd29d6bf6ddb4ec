package io.parquetjdbc.sql.plan;

import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.sql.resolve.StatementAnalysis;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;

/** Converts a resolved statement to relational trees: directly if it is simple, and otherwise through Calcite's validator. */
final class RelConverter {
    private RelConverter() {}

    /** Returns a tree for each of {@code queries}. A tree may contain the operators and tables of another statement of the same shape. */
    static List<RelNode> getRelTrees(StatementAnalysis analysis, List<SqlNode> queries, EngineContext engine) {
        DirectRelConverter converter = new DirectRelConverter(analysis.getTables(), RelFactory.create());
        List<RelNode> trees = new ArrayList<>();
        try {
            for (SqlNode query : queries) {
                trees.add(converter.convertQuery(query));
            }
        } catch (ValidatorRequiredException _) {
            return CalciteRelConverter.getRelTrees(analysis, queries, engine);
        }
        return trees;
    }

    /** Converts the cells of the VALUES clauses, which reference no column and need no validation. */
    static List<List<RexNode>> convertValueLists(StatementAnalysis analysis) {
        if (analysis.getValueLists().isEmpty()) {
            return List.of();
        }
        DirectRelConverter converter = new DirectRelConverter(analysis.getTables(), RelFactory.create());
        return analysis.getValueLists().stream().map(converter::convertCells).toList();
    }
}
