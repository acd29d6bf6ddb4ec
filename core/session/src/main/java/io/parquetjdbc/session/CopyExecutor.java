package io.parquetjdbc.session;

import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.catalog.WriteTarget;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.option.StatementOptions;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.lineage.ColumnLineage;
import io.parquetjdbc.session.write.StatementOutput;
import io.parquetjdbc.session.write.TableEncryption;
import io.parquetjdbc.session.write.TableWriter;
import io.parquetjdbc.sql.parse.ParsedStatement;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.FieldNameMatcher;
import io.parquetjdbc.type.LosslessTypes;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs COPY TO. */
record CopyExecutor(Session session, Planner planner, String sql, StatementOutput output, QueryContext context) {
    /** What happens to the data at the target. Each but the first is the name of an option. */
    private enum Mode {
        CREATE,
        OVERWRITE,
        OVERWRITE_OR_IGNORE,
        APPEND
    }

    long run(
            ParsedStatement.Select select,
            String path,
            StatementOptions options,
            List<? extends @Nullable Object> parameters) {
        WriteTarget destination = planner.getTables().getWriteTargets().getPathTarget(path);
        Mode mode = parseMode(options);
        if (mode == Mode.CREATE) {
            StatementOutput.requireNonExistent(destination);
        }
        Planner.BoundStatement query = planner.bind(select, sql, parameters);
        List<Field> columns = TableDefinitionExecutor.getNullableColumns(query);
        TableWriter writer = TableWriter.createForCopy(
                path,
                columns,
                () -> ColumnLineage.traceMetadata(query.plan(), columns, context),
                options,
                session.zone());
        String extension = writer.getExtension();
        if (extension.equals(".parquet") && options.getValue(TableEncryption.OPTION) == null) {
            requireUnencryptedTarget(destination, path, mode);
        }
        if (mode == Mode.APPEND
                && !destination.isDirectory()
                && (destination.isOccupied() || path.endsWith(extension))) {
            throw ParquetException.unsupported("APPEND adds files to a directory, and '" + path
                    + "' names a file. Name a directory, or use INSERT");
        } else if (mode != Mode.APPEND
                && !writer.mayWriteSeveralFiles()
                && !destination.isDirectory()
                && !path.endsWith("/")) {
            Supplier<NewFile> fileFactory = output.openFile(destination, extension, mode != Mode.CREATE);
            return writer.write(query.plan(), _ -> fileFactory.get(), context);
        }
        boolean isNew = !destination.isOccupied();
        Function<List<String>, NewFile> fileFactory = switch (mode) {
            case CREATE -> output.createTable(destination, extension);
            case OVERWRITE -> output.replaceTable(destination, extension);
            case OVERWRITE_OR_IGNORE, APPEND -> {
                if (isNew) {
                    yield output.createTable(destination, extension);
                } else if (mode == Mode.OVERWRITE_OR_IGNORE && !writer.isPartitioned()) {
                    yield output.replaceTable(destination, extension);
                }
                Function<List<String>, NewFile> extender =
                        output.extendTable(destination, extension, mode == Mode.OVERWRITE_OR_IGNORE);
                checkFitsTable(path, writer);
                writer = writer.withoutEmptyFile();
                yield extender;
            }
        };
        if (writer.isPartitioned()) {
            output.addSuccessMarker(destination);
        }
        return writer.write(query.plan(), fileFactory, context);
    }

    /** A connection without keys has decrypted no rows, so it may replace any files. */
    private void requireUnencryptedTarget(WriteTarget destination, String path, Mode mode) {
        if (mode == Mode.CREATE
                || (mode == Mode.OVERWRITE && context.getKeyring() == null)
                || !destination.isOccupied()) {
            return;
        }
        if (destination.isDirectory()) {
            TableEncryption.requireUnencryptedFiles(
                    planner.getTables().getWriteTargets().getStoredTable(new TableName(List.of(path), true)), context);
        } else {
            TableEncryption.requireUnencryptedFiles(destination.getExistingFile(), context);
        }
    }

    private static Mode parseMode(StatementOptions options) {
        List<Mode> modes = Stream.of(Mode.OVERWRITE, Mode.OVERWRITE_OR_IGNORE, Mode.APPEND)
                .filter(mode -> options.getBoolean(mode.name().toLowerCase(Locale.ROOT), false))
                .toList();
        if (modes.size() > 1) {
            throw new ParquetException(
                    ErrorCode.SYNTAX, "The options " + modes.get(0) + " and " + modes.get(1) + " exclude each other");
        }
        return modes.isEmpty() ? Mode.CREATE : modes.getFirst();
    }

    /** Throws if the files of {@code writer} would not read as part of the Parquet table that is at {@code path}, if any. */
    private void checkFitsTable(String path, TableWriter writer) {
        TableName name = new TableName(List.of(path), true);
        if (!writer.getExtension().equals(".parquet")
                || planner.getTables()
                        .getWriteTargets()
                        .getStoredTable(name)
                        .getEntries()
                        .isEmpty()) {
            return;
        }
        ChangedTable table = ChangedTable.open(name, "COPY", session, planner, context);
        if (!table.constraints().isEmpty()) {
            throw ParquetException.unsupported(
                    name + " has constraints or defaults, which COPY does not apply. Use INSERT");
        }
        List<String> partitionKeys =
                table.storedTable().getDirectory().readLayout().partitionKeys();
        if (!String.join("/", partitionKeys).equalsIgnoreCase(String.join("/", writer.getPartitionKeys()))) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    name + " is partitioned by " + partitionKeys + ", and the statement by "
                            + writer.getPartitionKeys());
        }
        List<Field> tableColumns = table.getColumns();
        int[] matches = FieldNameMatcher.matchFields(writer.getColumns(), tableColumns);
        long sharedCount = IntStream.of(matches).filter(index -> index >= 0).count();
        if (sharedCount
                < Math.min(
                        matches.length,
                        tableColumns.size() - table.findFixedColumns().size())) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    name + " has the columns "
                            + tableColumns.stream().map(Field::name).toList() + ", and the query has "
                            + writer.getColumns().stream().map(Field::name).toList());
        }
        for (int i = 0; i < matches.length; i++) {
            Field column = writer.getColumns().get(i);
            if (matches[i] >= 0
                    && !partitionKeys.contains(column.name())
                    && !canMerge(tableColumns.get(matches[i]).type(), column.type())) {
                throw new ParquetException(
                        ErrorCode.TYPE_MISMATCH,
                        "Column " + column.name() + " is "
                                + tableColumns.get(matches[i]).type() + " in " + name + ", and " + column.type()
                                + " in the query. Cast it, or use INSERT");
            }
        }
    }

    private static boolean canMerge(DataType left, DataType right) {
        if (!left.isNested() || left.kind() != right.kind()) {
            return LosslessTypes.findCommonType(left, right) != null;
        }
        int[] matches = FieldNameMatcher.matchFields(left.children(), right.children());
        return IntStream.range(0, matches.length)
                .allMatch(i -> matches[i] < 0 || canMerge(left.child(i), right.child(matches[i])));
    }
}
