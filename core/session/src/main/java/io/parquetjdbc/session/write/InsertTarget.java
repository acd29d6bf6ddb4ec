package io.parquetjdbc.session.write;

import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.catalog.CatalogTable;
import io.parquetjdbc.catalog.WriteTarget;
import io.parquetjdbc.catalog.commit.ChangeSet;
import io.parquetjdbc.catalog.commit.Scope;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.lineage.TableColumnMetadata;
import io.parquetjdbc.sql.parse.TableConstraints;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.writer.WriterOptions;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The target table of an INSERT: the writer that encodes its rows, and the directory for the new files. */
public final class InsertTarget {
    private final TableWriter writer;
    private final TableDirectory directory;
    private final TableConstraints constraints;
    private final List<String> lastFilePath;
    private final StoredFile lastFile;
    /** Null if the layout comes from a file of the transaction, which no other writer can replace. */
    private final @Nullable Predicate<QueryContext> layoutCheck;

    /** Creates the target for the directory {@code table}, of which {@code catalogTable} has a complete listing. */
    public InsertTarget(WriteTarget table, CatalogTable catalogTable, Catalog catalog, QueryContext context) {
        this.constraints = StoredConstraints.read(catalogTable.table(), context);
        WriteTarget.TableLayout layout = table.readLayout();
        List<Field> columns = catalogTable.getVisibleColumns();
        WriterOptions options = WriterOptions.DEFAULTS
                .withColumnMetadata(TableColumnMetadata.readForInsert(catalogTable.table(), context))
                .withKeyValues(StoredConstraints.toKeyValues(constraints));
        // A connection without keys does not read the footers of the other files.
        if (context.getKeyring() != null || layout.lastFile().isEncrypted()) {
            options = options.withInheritedEncryption(
                    TableEncryption.findTableSpec(catalogTable.table(), columns, context));
        }
        this.writer = TableWriter.createForAppend(table.getLocation(), columns, options, layout);
        this.lastFilePath = layout.lastPath();
        this.lastFile = layout.storedFile();
        this.layoutCheck = ChangeSet.isStagedFile(layout.storedFile()) ? null : table.createLayoutCheck(layout);
        // New files inherit the permissions of the existing file.
        this.directory = new TableDirectory(
                table.getTableScope(), catalog, writer.getExtension(), Map.of("", layout.storedFile()));
    }

    public List<Field> getColumns() {
        return writer.getColumns();
    }

    public TableConstraints getConstraints() {
        return constraints;
    }

    TableWriter getWriter() {
        return writer;
    }

    TableDirectory getDirectory() {
        return directory;
    }

    Scope getScope() {
        return directory.getScope();
    }

    /** Whether the file from which the layout was read is unchanged. It is not once the table has been replaced or altered. */
    boolean hasLastFile(QueryContext context) {
        StoredFile currentFile = getScope().resolve(List.of()).findFile(lastFilePath, context);
        return currentFile != null && lastFile.hasSameMetadata(currentFile);
    }

    /**
     * Throws if another writer has deleted the table, or replaced it with one whose layout is incompatible with the new
     * files.
     */
    void checkLayoutUnchanged(QueryContext context) {
        if (layoutCheck != null && !hasLastFile(context) && !layoutCheck.test(context)) {
            throw new ParquetException(
                    ErrorCode.FILE_CHANGED,
                    "Another writer deleted " + getScope().getLocation()
                            + " or changed its columns before the INSERT was committed; run it again");
        }
    }

    /** Throws if {@code rows} cannot be stored in the table. Writes nothing. */
    void checkStorable(Batch rows, QueryContext context) {
        writer.checkStorable(InsertBuffer.splitBatch(rows), context);
        writer.formatStringPartitionNames(rows).forEach(name -> directory.checkPartitionName(name, context));
    }

    long write(QueryPlan rows, ChangeSet changes, QueryContext context) {
        return writer.write(rows, partition -> directory.createFile(partition, changes, context), context);
    }
}
