package io.parquetjdbc.calcite;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.parquetjdbc.buffer.OrderedBatchStream;
import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.catalog.CatalogTable;
import io.parquetjdbc.catalog.StatementCatalog;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.catalog.commit.ListingEditor;
import io.parquetjdbc.catalog.commit.StorageView;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.ColumnPath;
import io.parquetjdbc.table.PlannedScan;
import io.parquetjdbc.table.ScanSpecification;
import io.parquetjdbc.type.Field;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The adapter's only access to tables and their rows. It does not depend on Calcite. Thread-safe. */
final class TableReader {
    private final Catalog catalog;
    private final ExecutionConfig executionConfig;

    /**
     * The storage views of each execution, so that a self-join or a repeated inner scan reads one version of a table.
     */
    private final Cache<Object, Map<TableName, StorageView>> viewsByExecution =
            CacheBuilder.newBuilder().weakKeys().build();

    /** @param rowCount the table provider's estimate */
    record Description(List<Field> columns, double rowCount) {}

    /**
     * The parameters of a scan.
     *
     * @param columns the table's columns at planning time, which {@code projection} and {@code filter} index
     * @param limit the number of rows needed; the scan may return more
     */
    record Request(List<Field> columns, List<Integer> projection, ScanFilter filter, long limit) {
        List<Field> getProjectedColumns() {
            return projection.stream().map(columns::get).toList();
        }
    }

    TableReader(Catalog catalog, ExecutionConfig executionConfig) {
        this.catalog = catalog;
        this.executionConfig = executionConfig;
    }

    List<Catalog.TableListing> listTables() {
        try (QueryContext context = new QueryContext(executionConfig, new CancellationToken(null))) {
            return readConsistently(
                    context, view -> createSnapshot(view, context).listTables());
        }
    }

    Description describeTable(TableName name) {
        try (QueryContext context = new QueryContext(executionConfig, new CancellationToken(null))) {
            CatalogTable table = readConsistently(context, view -> openTable(name, view, context));
            return new Description(
                    table.getVisibleColumns(),
                    table.table().readStatistics(context).getRowCount());
        }
    }

    /**
     * Starts a scan. The caller must close the stream, which releases the scan's memory, files and requests.
     *
     * @param executionKey identifies the execution; all of its scans of a table read the same files
     */
    BatchStream readRows(TableName name, Request request, Object executionKey, CancellationToken cancellation) {
        QueryContext context = new QueryContext(executionConfig, cancellation);
        try {
            CatalogTable table = openTableForExecution(executionKey, name, context);
            ScanSpecification specification = new ScanSpecification(
                    resolveColumns(table, request.columns()),
                    request.projection(),
                    request.filter(),
                    List.of(),
                    ScanFilter.acceptAll(),
                    request.limit());
            PlannedScan scan = table.table().planScan(specification, context);
            return new OrderedBatchStream(scan.open(true), context).thenClosing(context::close);
        } catch (RuntimeException | Error e) {
            context.close();
            throw e;
        }
    }

    private CatalogTable openTableForExecution(Object executionKey, TableName name, QueryContext context) {
        Map<TableName, StorageView> views =
                viewsByExecution.asMap().computeIfAbsent(executionKey, _ -> new ConcurrentHashMap<>());
        StorageView cachedView = views.get(name);
        if (cachedView != null) {
            return openTable(name, cachedView, context);
        }
        Map.Entry<StorageView, CatalogTable> viewAndTable =
                readConsistently(context, view -> Map.entry(view, openTable(name, view, context)));
        views.put(name, viewAndTable.getKey());
        return viewAndTable.getValue();
    }

    /** Matches the planned columns by name, since files may have been added or replaced after planning. */
    private static List<ColumnPath> resolveColumns(CatalogTable currentTable, List<Field> plannedColumns) {
        if (currentTable.getVisibleColumns().equals(plannedColumns)) {
            return IntStream.range(0, plannedColumns.size())
                    .mapToObj(ColumnPath::of)
                    .toList();
        }
        return plannedColumns.stream()
                .map(column -> findColumn(currentTable, column))
                .toList();
    }

    private static ColumnPath findColumn(CatalogTable currentTable, Field plannedColumn) {
        List<Field> columns = currentTable.getVisibleColumns();
        for (int index = 0; index < columns.size(); index++) {
            Field column = columns.get(index);
            if (column.name().equals(plannedColumn.name()) && column.type().equals(plannedColumn.type())) {
                return ColumnPath.of(index);
            }
        }
        throw new ParquetException(
                ErrorCode.FILE_CHANGED,
                "The table " + currentTable.table().name() + " no longer has the column " + plannedColumn.name()
                        + " of type " + plannedColumn.type() + "; prepare the statement again");
    }

    /** Calcite needs the final row type before it plans, so a sampled listing of a large remote table is completed. */
    private CatalogTable openTable(TableName name, StorageView view, QueryContext context) {
        return createSnapshot(view, context).getTable(name).completeListing();
    }

    private StatementCatalog createSnapshot(StorageView view, QueryContext context) {
        return catalog.withView(view, ListingEditor.NONE).createStatementCatalog(context);
    }

    private static <T> T readConsistently(QueryContext context, Function<StorageView, T> action) {
        return StorageView.readConsistently(context, view -> {
            T result = action.apply(view);
            view.validate(context);
            return result;
        });
    }
}
