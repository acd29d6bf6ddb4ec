package io.parquetjdbc.sql.plan;

import io.parquetjdbc.cancellation.PlanningCancellation;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.MetadataCache;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.resolve.OpaqueOperatorTable;
import io.parquetjdbc.sql.resolve.StatementAnalysis;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.BuiltInMetadata;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Uses Calcite to validate resolved queries and convert them to relational trees. Calcite receives no names, constants
 * or functions, so the trees of one statement are valid for all others of the same {@linkplain StatementAnalysis#computeShape
 * shape}.
 */
final class CalciteRelConverter {
    private static final RelOptTable.ViewExpander FAILING_VIEW_EXPANDER = (type, sql, schema, view) -> {
        throw new IllegalStateException("Views are resolved before Calcite sees a query");
    };

    private static final EngineContext.Component<MetadataCache<String, List<RelNode>>> TREES_BY_SHAPE =
            MetadataCache.createComponent(64, (shape, _) -> 50_000 + 100L * shape.length());

    /**
     * Disables rewrites. Merging projections would duplicate their expressions, including volatile calls such as
     * random().
     */
    private static final RelBuilder.Config NO_REWRITE_CONFIG = RelBuilder.Config.DEFAULT
            .withSimplify(false)
            .withSimplifyValues(false)
            .withSimplifyLimit(false)
            .withAggregateUnique(true)
            .withPruneInputOfAggregate(false)
            .withBloat(-1);

    /**
     * Returns null (unknown) for every metadata request. Calcite's handlers are compiled by Janino, which is slow to
     * initialize.
     */
    private static final Object EMPTY_METADATA_HANDLER = Proxy.newProxyInstance(
            MetadataHandler.class.getClassLoader(),
            Stream.of(BuiltInMetadata.class.getClasses())
                    .flatMap(metadataClass -> Stream.of(metadataClass.getDeclaredClasses()))
                    .filter(MetadataHandler.class::isAssignableFrom)
                    .toArray(Class<?>[]::new),
            (proxy, method, arguments) -> null);

    private static final AtomicBoolean INITIALIZED = new AtomicBoolean();

    private CalciteRelConverter() {}

    /** Returns a tree for each of {@code queries}. A cached tree may contain the operators and tables of another statement. */
    static List<RelNode> getRelTrees(StatementAnalysis analysis, List<SqlNode> queries, EngineContext engine) {
        String shape = analysis.computeShape(queries);
        List<RelNode> trees = engine.get(TREES_BY_SHAPE).get(shape);
        if (trees == null) {
            trees = runGuarded(() -> convertQueries(analysis, queries));
            engine.get(TREES_BY_SHAPE).put(shape, trees);
        }
        return trees;
    }

    /** Calcite's classes have initialization cycles that could deadlock two threads, so the first conversion runs alone. */
    private static List<RelNode> runGuarded(Supplier<List<RelNode>> conversion) {
        synchronized (INITIALIZED) {
            if (!INITIALIZED.get()) {
                List<RelNode> trees = conversion.get();
                INITIALIZED.set(true);
                return trees;
            }
        }
        return conversion.get();
    }

    private static List<RelNode> convertQueries(StatementAnalysis analysis, List<SqlNode> queries) {
        CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
        analysis.getTables().forEach(schema::add);
        RelOptCluster cluster = RelFactory.create().cluster();
        RelDataTypeFactory typeFactory = cluster.getTypeFactory();
        CalciteCatalogReader catalog =
                new CalciteCatalogReader(schema, List.of(), typeFactory, CalciteConnectionConfig.DEFAULT);
        SqlValidator validator = new GroupingValidator(catalog, typeFactory, analysis);
        cluster.setMetadataQuerySupplier(() -> new RelMetadataQuery(new MetadataHandlerProvider() {
            @Override
            public <H extends MetadataHandler<?>> H handler(Class<H> handlerClass) {
                return handlerClass.cast(EMPTY_METADATA_HANDLER);
            }
        }));
        SqlToRelConverter.Config config = SqlToRelConverter.config()
                .withExpand(false)
                .withRemoveSortInSubQuery(false)
                .withRelBuilderConfigTransform(_ -> NO_REWRITE_CONFIG);
        try {
            return queries.stream()
                    .map(root -> new SqlToRelConverter(
                                    FAILING_VIEW_EXPANDER,
                                    validator,
                                    catalog,
                                    cluster,
                                    CalciteRelConverter::findConvertlet,
                                    config)
                            .convertQuery(validator.validate(root), false, true)
                            .project())
                    .toList();
        } catch (CalciteContextException e) {
            throw SqlErrors.of(e);
        }
    }

    /**
     * Avoids {@link StandardConvertletTable} where possible: it is slow to initialize, and most statements need only
     * its AS.
     */
    private static @Nullable SqlRexConvertlet findConvertlet(SqlCall node) {
        PlanningCancellation.checkCancelled();
        if (node.getKind() == SqlKind.AS) {
            return (context, call) -> context.convertExpression(call.operand(0));
        } else if (!OpaqueOperatorTable.isOpaque(node.getOperator())) {
            return StandardConvertletTable.INSTANCE.get(node);
        }
        return (context, call) -> context.getRexBuilder()
                .makeCall(
                        OpaqueOperatorTable.getReturnType(call.getOperator(), context.getTypeFactory()),
                        call.getOperator(),
                        call.getOperandList().stream()
                                .map(context::convertExpression)
                                .toList());
    }
}
