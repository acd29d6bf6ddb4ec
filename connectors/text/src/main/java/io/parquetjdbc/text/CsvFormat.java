package io.parquetjdbc.text;

import io.parquetjdbc.catalog.FileFormats;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.text.common.TextWriter;
import io.parquetjdbc.text.csv.CsvSniffTable;
import io.parquetjdbc.text.csv.CsvWriter;
import io.parquetjdbc.type.Field;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/** The CSV and TSV file format. */
public final class CsvFormat extends TextFormat {
    @Override
    public String getName() {
        return "csv";
    }

    @Override
    public List<String> getExtensions() {
        return List.of("csv", "tsv");
    }

    @Override
    public List<String> getReadFunctions() {
        return List.of("read_csv", "read_csv_auto");
    }

    @Override
    public RowSource openTable(ReadRequest request, QueryContext context) {
        return CsvSource.of(request, context);
    }

    @Override
    public List<String> getSniffFunctions() {
        return List.of(CsvSniffTable.FUNCTION_NAME);
    }

    @Override
    public RowSource sniffFiles(ReadRequest request) {
        return CsvSniffTable.create(request);
    }

    @Override
    String getOutputExtension(String path) {
        return FileFormats.getExtension(path).equals("tsv") ? "tsv" : getName();
    }

    @Override
    TextWriter createWriter(
            List<Field> columns, Map<String, Object> options, NewFile file, ZoneId zone, QueryContext context) {
        return new CsvWriter(columns, options, file, zone, context);
    }
}
