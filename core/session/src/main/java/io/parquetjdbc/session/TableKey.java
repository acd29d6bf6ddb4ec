package io.parquetjdbc.session;

import io.parquetjdbc.catalog.StatementCatalog;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.scan.LazyFileList;
import io.parquetjdbc.reader.scan.ParquetFileTable;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.Session.TableSummary;
import io.parquetjdbc.session.write.StoredConstraints;
import java.util.List;
import java.util.stream.Stream;

/** A PRIMARY KEY or UNIQUE constraint of a stored table, as clients list it. */
public record TableKey(TableSummary table, String name, boolean isPrimary, List<String> columnNames) {
    /** Returns the keys of {@code tables}. An unreadable table has none, so that it does not fail the listing of the others. */
    public static List<TableKey> readKeys(Session session, List<TableSummary> tables) {
        try (QueryContext context = session.createContext(new CancellationToken(null))) {
            return session.readConsistently(context, snapshot -> {
                StatementCatalog catalog = snapshot.catalog().createStatementCatalog(context);
                return tables.stream()
                        .filter(table -> !table.isView())
                        .flatMap(table -> readKeys(table, catalog, context))
                        .toList();
            });
        }
    }

    private static Stream<TableKey> readKeys(TableSummary table, StatementCatalog catalog, QueryContext context) {
        try {
            ParquetFileTable files = catalog.getTable(new TableName(List.of(table.schema(), table.name()), false))
                    .table();
            // Only this driver stores keys, and it writes no table format.
            return files.files() instanceof LazyFileList || files.files().isEmpty()
                    ? Stream.empty()
                    : StoredConstraints.read(files, context).uniqueKeys().stream()
                            .map(key -> new TableKey(table, key.name(), key.isPrimary(), key.columnNames()));
        } catch (ParquetException e) {
            context.checkCancelled();
            return Stream.empty();
        }
    }
}
