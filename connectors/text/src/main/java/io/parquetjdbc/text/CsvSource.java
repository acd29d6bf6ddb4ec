package io.parquetjdbc.text;

import io.parquetjdbc.catalog.FileFormat.ReadRequest;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.text.common.ConstantColumns;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.text.csv.CsvOptionParser;
import io.parquetjdbc.text.csv.CsvTable;
import io.parquetjdbc.type.Field;
import java.util.List;

/** The row source of a {@code read_csv} call. */
record CsvSource(CsvTable table) implements RowSource {
    static CsvSource of(ReadRequest request, QueryContext context) {
        CsvTable table = CsvTable.open(
                TextFile.listFiles(request),
                CsvOptionParser.resolveReadOptions(request),
                request.zone(),
                request.rejectedRows(),
                context);
        return new CsvSource(table.withConstantColumns(ConstantColumns.create(request, table.getColumns())));
    }

    @Override
    public String name() {
        return "read_csv";
    }

    @Override
    public List<Field> columns() {
        return table.getColumns();
    }

    @Override
    public long estimateRowCount() {
        return table.estimateRowCount();
    }

    @Override
    public BatchSource openScan(List<Integer> columnIndexes, QueryContext context) {
        return table.createScan(columnIndexes, context);
    }
}
