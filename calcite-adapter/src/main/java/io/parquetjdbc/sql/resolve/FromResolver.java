package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.catalog.FileFormats;
import io.parquetjdbc.catalog.TableFunctionCall;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.catalog.TableReference;
import io.parquetjdbc.sql.parse.QualifiedNames;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.resolve.Scope.ScopeColumn;
import io.parquetjdbc.sql.syntax.Construct;
import io.parquetjdbc.sql.syntax.SqlNodes;
import io.parquetjdbc.type.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnnestOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Resolves the tables of a FROM clause. */
record FromResolver(ResolverContext context) {
    ResolvedFrom resolve(SqlNode node) {
        return context.analysis().runWithDepthLimit(node, () -> resolveTable(node, List.of()));
    }

    /** Returns a table of one row and no visible column, for a SELECT that has no FROM but filters or groups its row. */
    ResolvedFrom createSingleRowTable(SqlParserPos position) {
        SqlSelect row =
                QueryBlock.createSelect(List.of(context.getOperators().createConstant(null, position)), null, position);
        return new ResolvedFrom(
                context.analysis()
                        .createTableReference(new QueryBlock(row, List.of("")))
                        .node(),
                Scope.EMPTY);
    }

    /** @param aliasNames the table alias followed by the aliases of its leading columns; empty if there is no alias */
    private ResolvedFrom resolveTable(SqlNode node, List<String> aliasNames) {
        if (node instanceof SqlIdentifier name) {
            return resolveNamedTable(name, aliasNames);
        } else if (node instanceof SqlJoin join) {
            return aliasNames.isEmpty()
                    ? new JoinResolver(context).resolve(join)
                    : resolveDerivedTable(SqlNodes.selectAll(join), aliasNames);
        }
        SqlCall call = (SqlCall) node;
        Construct construct = Construct.find(call);
        if (construct != null) {
            return resolveConstruct(construct, call, aliasNames);
        }
        return switch (node.getKind()) {
            case AS ->
                resolveTable(
                        call.operand(0), SqlNodes.names(call.getOperandList().subList(1, call.operandCount())));
            case COLLECTION_TABLE -> resolveFunctionTable(call.operand(0), aliasNames);
            case UNNEST -> resolveUnnest(call, aliasNames);
            default -> resolveDerivedTable(node, aliasNames);
        };
    }

    private ResolvedFrom resolveConstruct(Construct construct, SqlCall call, List<String> aliasNames) {
        return switch (construct) {
            case DESCRIBE ->
                createDerivedTable(new InspectionResolver(context).resolveDescribe(call.operand(0)), aliasNames);
            case SUMMARIZE ->
                createDerivedTable(new InspectionResolver(context).resolveSummarize(call.operand(0)), aliasNames);
            case PIVOT -> createDerivedTable(PivotResolver.resolve(call, context), aliasNames);
            case UNPIVOT -> createDerivedTable(UnpivotResolver.resolve(call, context), aliasNames);
            case SAMPLE ->
                aliasNames.isEmpty()
                        ? SampleResolver.resolve(call, context)
                        : resolveDerivedTable(SqlNodes.selectAll(call), aliasNames);
            case VERSION_AS_OF, TIMESTAMP_AS_OF -> applyAlias(resolveVersionedTable(call), aliasNames);
            case WITH_ORDINALITY -> resolveWithOrdinality(call.operand(0), aliasNames);
            default -> throw SqlErrors.createSyntaxError(call, "A table is required here");
        };
    }

    private ResolvedFrom resolveVersionedTable(SqlCall clause) {
        TableVersionResolver resolver = new TableVersionResolver(context);
        return resolveCatalogTable(
                resolver.resolveName(clause), clause.operand(0).getParserPosition());
    }

    private ResolvedFrom resolveFunctionTable(SqlCall call, List<String> aliasNames) {
        String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
        SqlNode list = SetReturningFunctions.findList(name, call);
        return list == null
                ? resolveTableFunction(call, aliasNames)
                : resolveUnnest(
                        SqlStdOperatorTable.UNNEST.createCall(call.getParserPosition(), list),
                        aliasNames.isEmpty() ? List.of(name) : aliasNames);
    }

    private ResolvedFrom resolveWithOrdinality(SqlNode function, List<String> aliasNames) {
        SqlParserPos position = function.getParserPosition();
        ResolvedFrom rows = resolveTable(function, aliasNames.size() == 1 ? aliasNames : List.of());
        List<ScopeColumn> columns = rows.scope().getVisibleColumns();
        List<SqlNode> values = new ArrayList<>(columns.stream()
                .map(column -> column.referenceFactory().apply(position))
                .toList());
        List<String> labels =
                new ArrayList<>(columns.stream().map(ScopeColumn::label).toList());
        values.add(context.getOperators().createRowNumber(List.of(), position));
        labels.add("ordinality");
        return createDerivedTable(
                new QueryBlock(QueryBlock.createSelect(values, rows.node(), position), labels), aliasNames);
    }

    private ResolvedFrom resolveDerivedTable(SqlNode query, List<String> aliasNames) {
        return createDerivedTable(QueryResolver.resolve(query, context), aliasNames);
    }

    private ResolvedFrom createDerivedTable(QueryBlock block, List<String> aliasNames) {
        return applyAlias(context.analysis().createTableReference(block), aliasNames);
    }

    private ResolvedFrom applyAlias(ResolvedFrom from, List<String> aliasNames) {
        if (aliasNames.isEmpty()) {
            return from;
        }
        List<ScopeColumn> columns = new ArrayList<>(from.scope().columns());
        List<String> labels = QueryBlock.replaceLeadingLabels(
                from.scope().getVisibleColumns().stream()
                        .map(ScopeColumn::label)
                        .toList(),
                aliasNames.subList(1, aliasNames.size()),
                from.node().getParserPosition());
        for (int i = 0; i < labels.size(); i++) {
            columns.set(i, context.analysis().renameColumn(columns.get(i), labels.get(i)));
        }
        return new ResolvedFrom(from.node(), Scope.of(aliasNames.subList(0, 1), columns));
    }

    private ResolvedFrom resolveNamedTable(SqlIdentifier name, List<String> aliasNames) {
        SqlParserPos position = name.getParserPosition();
        List<ResolverContext.CommonTable> commonTables = name.isSimple()
                ? context.commonTables().stream()
                        .filter(commonTable -> commonTable.name().equalsIgnoreCase(name.getSimple()))
                        .toList()
                : List.of();
        return applyAlias(
                commonTables.isEmpty()
                        ? resolveCatalogTable(
                                context.analysis().qualifyName(new TableName(name.names, false)), position)
                        : context.analysis()
                                .createTableReference(
                                        commonTables.get(0).source(),
                                        name.names,
                                        commonTables.get(0).labels(),
                                        position),
                aliasNames);
    }

    private ResolvedFrom resolveCatalogTable(TableName name, SqlParserPos position) {
        StatementAnalysis analysis = context.analysis();
        TableDefinition definition = analysis.getTableDefinition(name, position);
        List<String> qualifiedName = name.isPath() || name.parts().size() == 1
                ? List.of(Catalog.DEFAULT_SCHEMA, name.getAlias())
                : name.parts();
        if (definition instanceof TableDefinition.View view) {
            ResolverContext.CommonTable query = analysis.resolveView(view.statement());
            return analysis.createTableReference(query.source(), qualifiedName, query.labels(), position);
        } else if (definition instanceof TableDefinition.External) {
            return resolveExternalTable(name, qualifiedName, position);
        }
        TableDefinition.Files files = (TableDefinition.Files) definition;
        ResolvedFrom from = analysis.createTableReference(
                new TableSource.Files(name),
                qualifiedName,
                files.columns().stream().map(Field::name).toList(),
                position);
        List<ScopeColumn> columns = new ArrayList<>();
        for (ScopeColumn column : from.scope().columns()) {
            columns.add(new ScopeColumn(
                    column.label(), column.referenceFactory(), columns.size() >= files.visibleColumnCount()));
        }
        return new ResolvedFrom(from.node(), Scope.of(qualifiedName, columns));
    }

    private ResolvedFrom resolveExternalTable(TableReference table, List<String> name, SqlParserPos position) {
        TableDefinition.External definition =
                (TableDefinition.External) context.analysis().getTableDefinition(table, position);
        return context.analysis()
                .createTableReference(
                        new TableSource.External(table),
                        name,
                        definition.columns().stream().map(Field::name).toList(),
                        position);
    }

    private ResolvedFrom resolveTableFunction(SqlCall call, List<String> aliasNames) {
        String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
        SqlParserPos position = call.getParserPosition();
        MacroCall macroCall = context.analysis().getSessionScope().hasMacros()
                        || name.startsWith("duckdb_")
                        || name.startsWith("pragma_")
                ? MacroCall.find(call, /* isTable= */ true, context.analysis())
                : null;
        if (macroCall != null) {
            QueryBlock block = new TableMacroExpander(macroCall, context.analysis()).expandCall(context);
            return applyAlias(
                    context.analysis().createTableReference(block), aliasNames.isEmpty() ? List.of(name) : aliasNames);
        } else if (name.equals("query_table") && call.operandCount() == 1) {
            String text = new TableFunctionArgumentParser(context)
                    .parseConstant(call.operand(0))
                    .toString();
            return resolveNamedTable(new SqlIdentifier(QualifiedNames.parseName(text), position), aliasNames);
        } else if (name.equals("generate_series") || name.equals("range")) {
            if (call.operandCount() == 0) {
                throw SqlErrors.createSyntaxError(call, name + " takes ([start, ]stop[, step])");
            }
            TableSource source = new TableSource.Series(
                    context.analysis().addRoot(QueryBlock.createSelect(resolveArguments(call), null, position)), name);
            return applyFunctionAlias(
                    context.analysis().createTableReference(source, List.of(name), List.of(name), position),
                    aliasNames);
        } else if (name.startsWith("json") && JsonTableFunctions.isTableFunction(name)) {
            QueryBlock query =
                    JsonTableFunctions.createQuery(call, resolveArguments(call), aliasNames, context.getOperators());
            ResolvedFrom rows = context.analysis().createTableReference(query);
            return query.labels().size() == 1 && !aliasNames.isEmpty()
                    ? applyFunctionAlias(rows, aliasNames)
                    : applyAlias(rows, aliasNames.isEmpty() ? List.of(name) : aliasNames);
        } else if (!name.equals(SqlNodes.PATH_FUNCTION) && !name.equals("parquet_scan")) {
            return applyAlias(
                    resolveExternalTable(
                            new TableFunctionArgumentParser(context).parseCall(name, call), List.of(name), position),
                    aliasNames);
        }
        TableFunctionCall functionCall = new TableFunctionArgumentParser(context).parseCall(name, call);
        TableName table = SqlErrors.withPosition(position, () -> TableName.fromCall(functionCall));
        String readFunction = FileFormats.findReadFunction(table.parts());
        return applyAlias(
                readFunction != null
                        ? resolveExternalTable(
                                new TableFunctionCall(readFunction, functionCall.arguments(), functionCall.options()),
                                List.of(table.getAlias()),
                                position)
                        : resolveCatalogTable(table, call.operand(0).getParserPosition()),
                aliasNames);
    }

    private List<SqlNode> resolveArguments(SqlCall call) {
        ExpressionResolver expressionResolver = new ExpressionResolver(context, Scope.EMPTY);
        return call.getOperandList().stream()
                .map(operand -> expressionResolver.resolveScalar(operand, "FROM"))
                .toList();
    }

    /** As in PostgreSQL, a function's first column is named after the table alias. Its original name still resolves. */
    private ResolvedFrom applyFunctionAlias(ResolvedFrom from, List<String> aliasNames) {
        if (aliasNames.size() != 1) {
            return applyAlias(from, aliasNames);
        }
        ScopeColumn firstColumn = from.scope().columns().get(0);
        Scope renamedScope =
                applyAlias(from, List.of(aliasNames.get(0), aliasNames.get(0))).scope();
        return new ResolvedFrom(
                from.node(),
                Scope.of(
                        aliasNames,
                        Stream.concat(
                                        renamedScope.columns().stream(),
                                        Stream.of(new ScopeColumn(
                                                        firstColumn.label(), firstColumn.referenceFactory(), true))
                                                .filter(hiddenColumn ->
                                                        !hiddenColumn.label().equalsIgnoreCase(aliasNames.get(0))))
                                .toList()));
    }

    /** If one list has several column aliases, they name the fields of its elements, or the key and value of a map. */
    private ResolvedFrom resolveUnnest(SqlCall call, List<String> aliasNames) {
        OpaqueOperatorTable operators = context.getOperators();
        SqlParserPos position = call.getParserPosition();
        List<SqlNode> lists = resolveArguments(call);
        boolean withOrdinality = ((SqlUnnestOperator) call.getOperator()).withOrdinality;
        List<SqlNode> values = new ArrayList<>(lists.stream()
                .map(list -> operators.createCall(new OperatorDescriptor.Unnest(), position, List.of(list)))
                .toList());
        int namedFieldCount = aliasNames.size() - (withOrdinality ? 2 : 1);
        if (lists.size() == 1 && namedFieldCount > 1) {
            SqlNode element = values.remove(0);
            LongStream.rangeClosed(1, namedFieldCount)
                    .forEach(fieldNumber -> values.add(operators.createFunctionCall(
                            "element_at", element, operators.createConstant(fieldNumber, position))));
        }
        List<String> labels = new ArrayList<>(Collections.nCopies(values.size(), "unnest"));
        if (withOrdinality) {
            SqlNode maxCardinality = operators.createFunctionCall(
                    "greatest",
                    position,
                    lists.stream()
                            .map(list -> operators.createFunctionCall("cardinality", list))
                            .toList());
            values.add(operators.createCall(
                    new OperatorDescriptor.Unnest(),
                    position,
                    List.of(operators.createFunctionCall(
                            "generate_series", operators.createConstant(1L, position), maxCardinality))));
            labels.add("ordinality");
        }
        return applyFunctionAlias(
                context.analysis()
                        .createTableReference(new QueryBlock(QueryBlock.createSelect(values, null, position), labels)),
                aliasNames);
    }
}
