package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.sql.parse.SqlErrors;
import java.util.List;
import org.apache.calcite.sql.SqlNode;

/** Replaces the call of a table macro with its query, so that each argument is evaluated once. */
record TableMacroExpander(MacroCall call, StatementAnalysis analysis) {
    QueryBlock expandCall(ResolverContext callerContext) {
        ExpressionResolver caller = new ExpressionResolver(callerContext, Scope.EMPTY);
        List<SqlNode> arguments = call.resolveArguments(operand -> caller.resolveScalar(operand, "FROM"));
        MacroFrame frame = call.createFrame();
        for (int i = 0; i < arguments.size(); i++) {
            addArgument(frame, call.getParameterName(i), arguments.get(i));
        }
        return call.resolveInFrame(
                frame, context -> QueryResolver.resolve(call.overload().body(), context));
    }

    private void addArgument(MacroFrame frame, String name, SqlNode argument) {
        call.countNodes(argument);
        boolean isLateral = OpaqueOperatorTable.streamDescriptors(argument)
                .anyMatch(OperatorDescriptor.CorrelatedReference.class::isInstance);
        if (isLateral && OpaqueOperatorTable.isVolatile(argument)) {
            throw SqlErrors.createUnsupportedError(
                    argument, "An argument of a table macro that is volatile (random) and reads an earlier table");
        } else if (isLateral || MacroCall.isConstant(argument)) {
            frame.addArgument(name, () -> argument, !isLateral);
            return;
        }
        // A common table is computed once for any number of references.
        TableSource source = new TableSource.CommonTable(
                analysis.addRoot(QueryBlock.createSelect(List.of(argument), null, call.position())));
        frame.addArgument(name, () -> createSubquery(source, name), /* isClosed= */ true);
    }

    private SqlNode createSubquery(TableSource source, String label) {
        SqlNode query = analysis.createTableReference(source, List.of(), List.of(label), call.position())
                .selectLeadingColumns(1);
        return analysis.getOperators()
                .createCall(
                        new OperatorDescriptor.Subquery(
                                OperatorDescriptor.SubqueryKind.VALUE, "", analysis.addRoot(query), List.of()),
                        call.position(),
                        List.of());
    }
}
