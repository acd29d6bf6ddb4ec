package io.parquetjdbc.workloads;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Writes Iceberg tables to local directories with iceberg-core, independently of the driver. */
public final class IcebergTableWriter {
    private IcebergTableWriter() {}

    /** Creates a table without a snapshot. The library renumbers the fields of {@code schema}, the top-level ones first. */
    public static Table createTable(
            Path tableDirectory, Schema schema, PartitionSpec spec, Map<String, String> properties) {
        LocalIcebergOperations operations = new LocalIcebergOperations(tableDirectory);
        operations.commit(null, TableMetadata.newTableMetadata(schema, spec, tableDirectory.toString(), properties));
        return new BaseTable(operations, String.valueOf(tableDirectory.getFileName()));
    }

    /**
     * Creates a table from a copy of {@code parquetFile}, whose columns must be flat. They are matched through a name mapping.
     *
     * @param isDeleted selects the rows for the file's deletion vector by their positions; if it selects none, the file has no vector
     */
    public static void writeTable(Path parquetFile, Path tableDirectory, LongPredicate isDeleted)
            throws IOException, SQLException {
        List<NestedField> fields = new ArrayList<>();
        long rowCount;
        try (Connection connection = DuckDb.connect();
                Statement statement = connection.createStatement()) {
            ResultSet columns = statement.executeQuery("DESCRIBE FROM " + DuckDb.quoteLiteral(parquetFile));
            while (columns.next()) {
                fields.add(NestedField.optional(
                        fields.size() + 1,
                        columns.getString("column_name"),
                        parseType(columns.getString("column_type"))));
            }
            ResultSet count = statement.executeQuery("SELECT count(*) FROM " + DuckDb.quoteLiteral(parquetFile));
            count.next();
            rowCount = count.getLong(1);
        }
        Schema schema = new Schema(fields);
        Table table = createTable(
                tableDirectory,
                schema,
                PartitionSpec.unpartitioned(),
                Map.of(
                        TableProperties.FORMAT_VERSION,
                        "3",
                        TableProperties.DEFAULT_NAME_MAPPING,
                        NameMappingParser.toJson(MappingUtil.create(schema))));
        Path copy = Files.copy(
                parquetFile,
                Files.createDirectories(tableDirectory.resolve("data")).resolve("part-0.parquet"));
        DataFile dataFile = DataFiles.builder(table.spec())
                .withPath(copy.toString())
                .withFileSizeInBytes(Files.size(copy))
                .withRecordCount(rowCount)
                .build();
        RowDelta commit = table.newRowDelta().addRows(dataFile);
        writeDeletionVector(table, dataFile, isDeleted).ifPresent(commit::addDeletes);
        commit.commit();
    }

    private static Type parseType(String duckDbType) {
        return switch (duckDbType) {
            case "INTEGER" -> Types.IntegerType.get();
            case "BIGINT" -> Types.LongType.get();
            case "VARCHAR" -> Types.StringType.get();
            default -> Types.fromPrimitiveString(duckDbType);
        };
    }

    /** Writes a Puffin file with the positions of {@code dataFile} that {@code isDeleted} selects, unless it selects none. */
    public static Optional<DeleteFile> writeDeletionVector(Table table, DataFile dataFile, LongPredicate isDeleted)
            throws IOException {
        BaseDVFileWriter writer = new BaseDVFileWriter(
                OutputFileFactory.builderFor(table, 0, 0)
                        .format(FileFormat.PUFFIN)
                        .build(),
                _ -> null);
        try (writer) {
            LongStream.range(0, dataFile.recordCount())
                    .filter(isDeleted)
                    .forEach(position -> writer.delete(
                            dataFile.location(), position, table.specs().get(dataFile.specId()), dataFile.partition()));
        }
        return writer.result().deleteFiles().stream().findFirst();
    }
}
