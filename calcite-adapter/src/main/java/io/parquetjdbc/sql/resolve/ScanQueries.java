package io.parquetjdbc.sql.resolve;

import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;

/** Recognizes the resolved queries that read one table and need no blocking operator other than a sort. */
record ScanQueries(StatementAnalysis analysis) {
    /**
     * Whether the resolved table or query {@code node} only filters, projects or sorts one stored table. Its rows then have the
     * same order on any number of threads.
     */
    boolean isFilteredScan(SqlNode node) {
        if (node instanceof SqlSelect select) {
            return select.getFrom() != null
                    && select.getGroup() == null
                    && !select.isDistinct()
                    && Stream.concat(select.getSelectList().stream(), Stream.ofNullable(select.getWhere()))
                            .noneMatch(ScanQueries::needsOperatorOrIsVolatile)
                    && isFilteredScan(select.getFrom());
        } else if (node.getKind() == SqlKind.AS) {
            return isFilteredScan(((SqlCall) node).operand(0));
        }
        return switch (analysis.findTableSource(node)) {
            case TableSource.Files _, TableSource.External _, TableSource.Series _, TableSource.Values _ -> true;
            case null, default -> false;
        };
    }

    private static boolean needsOperatorOrIsVolatile(SqlNode value) {
        return OpaqueOperatorTable.isVolatile(value)
                || OpaqueOperatorTable.streamDescriptors(value)
                        .anyMatch(descriptor -> descriptor instanceof OperatorDescriptor.Aggregate
                                || descriptor instanceof OperatorDescriptor.Over
                                || descriptor instanceof OperatorDescriptor.Subquery);
    }
}
