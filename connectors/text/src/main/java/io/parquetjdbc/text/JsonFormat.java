package io.parquetjdbc.text;

import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.text.common.TextWriter;
import io.parquetjdbc.text.json.JsonTable;
import io.parquetjdbc.text.json.JsonWriter;
import io.parquetjdbc.type.Field;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/** The JSON file format: lines, arrays and sequences of values. */
public final class JsonFormat extends TextFormat {
    @Override
    public String getName() {
        return "json";
    }

    @Override
    public List<String> getExtensions() {
        return List.of("json", "jsonl", "ndjson");
    }

    @Override
    public List<String> getReadFunctions() {
        return List.of(
                "read_json",
                "read_json_auto",
                "read_ndjson",
                "read_ndjson_auto",
                "read_json_objects",
                "read_json_objects_auto",
                "read_ndjson_objects");
    }

    @Override
    public Map<String, Object> getImpliedOptions(String function) {
        return function.contains("_objects") ? Map.of("records", false, "columns", Map.of("json", "JSON")) : Map.of();
    }

    @Override
    public RowSource openTable(ReadRequest request, QueryContext context) {
        return new JsonTable(request, context);
    }

    @Override
    TextWriter createWriter(
            List<Field> columns, Map<String, Object> options, NewFile file, ZoneId zone, QueryContext context) {
        return new JsonWriter(columns, options, file, zone, context);
    }
}
