package io.parquetjdbc.text.json;

import com.fasterxml.jackson.core.JsonToken;
import io.parquetjdbc.expression.json.JsonMapping;
import io.parquetjdbc.expression.json.JsonMapping.Mode;
import io.parquetjdbc.expression.json.JsonVectorReader;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.StructVector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Converts records to the vectors of one batch at a time. Not thread-safe. */
final class JsonBatchBuilder implements AutoCloseable {
    /** The share of the byte limit for input, and for one value per column. Vectors double when they grow. */
    private static final int SHARE_DIVISOR = 4;

    private final MemoryReservation memory;
    private final JsonScalarConverters converters;
    private final long maxBytes;
    private final int maxRowCount;
    /** The struct of the converted columns, or the only column if records are not objects. */
    private final FlatVector rows;

    private final JsonVectorReader reader;
    private final boolean hasObjectRecords;
    /** The index in {@code rows} of each converted column of the table. */
    private final int[] fieldIndexes;

    private int rowCount;
    private long inputBytes;

    JsonBatchBuilder(JsonTable table, List<Integer> columnIndexes, QueryContext context) {
        memory = context.reserve("read a JSON file");
        converters = new JsonScalarConverters(table.options, table.zone, memory);
        JsonField row = table.schema.row();
        hasObjectRecords = table.schema.hasObjectRecords();
        fieldIndexes = new int[row.children().size()];
        for (int i = 0; i < columnIndexes.size(); i++) {
            fieldIndexes[columnIndexes.get(i)] = i;
        }
        JsonMapping mapping = hasObjectRecords ? createRowMapping(row, columnIndexes) : createChildMapping(row, "", 0);
        rows = mapping.type().newVector();
        rows.watchGrowth(memory::add);
        reader = JsonVectorReader.create(mapping, rows);
        maxBytes = getMaxBytes(context);
        maxRowCount =
                Math.clamp(maxBytes / SHARE_DIVISOR / Long.BYTES / countVectors(mapping.type()), 1, Batch.MAX_ROWS);
    }

    /** Returns the size of the vectors at which a batch ends. */
    static long getMaxBytes(QueryContext context) {
        return Math.min(Batch.MAX_BYTES, context.workingBytes());
    }

    private static int countVectors(DataType type) {
        return 1
                + type.children().stream()
                        .mapToInt(child -> countVectors(child.type()))
                        .sum();
    }

    private JsonMapping createRowMapping(JsonField row, List<Integer> columnIndexes) {
        DataType type = DataType.nested(
                Kind.STRUCT,
                columnIndexes.stream().map(row.type().children()::get).toList());
        List<String> skippedKeys = new ArrayList<>();
        for (int i = 0; i < fieldIndexes.length; i++) {
            if (columnIndexes.isEmpty() || columnIndexes.get(fieldIndexes[i]) != i) {
                skippedKeys.add(row.children().get(i).key());
            }
        }
        return new JsonMapping(
                "",
                "",
                type,
                // A query that reads no column loses nothing by a key that the sample lacked.
                row.isInferred() && !columnIndexes.isEmpty() ? Mode.INFERRED : Mode.DECLARED,
                columnIndexes.stream()
                        .map(index -> createChildMapping(row, "", index))
                        .toList(),
                skippedKeys,
                converters::createConverter);
    }

    private JsonMapping createChildMapping(JsonField parent, String parentPath, int index) {
        JsonField field = parent.children().get(index);
        String path = JsonMapping.getChildPath(
                parentPath,
                parent.type().kind(),
                parent.type().children().get(index).name());
        if (!field.isInferred()) {
            return JsonMapping.of(field.key(), path, field.type(), Mode.DECLARED, converters::createConverter);
        }
        List<JsonMapping> children = IntStream.range(0, field.children().size())
                .mapToObj(i -> createChildMapping(field, path, i))
                .toList();
        return new JsonMapping(
                field.key(),
                path,
                field.type(),
                Mode.INFERRED,
                children,
                List.of(),
                mapping -> converters.createConverter(mapping, field.temporalFormat()));
    }

    void reset() {
        rows.reset(0);
        rowCount = 0;
        inputBytes = 0;
    }

    boolean isFull() {
        return rowCount == maxRowCount || inputBytes >= maxBytes / SHARE_DIVISOR || (inputBytes > 0 && isOversized());
    }

    /** Returns whether the vectors have outgrown the limit, so that they must not be reused. */
    boolean isOversized() {
        return memory.getReservedBytes() > maxBytes;
    }

    /** Appends the current record of {@code records}. If that throws, the batch is as it was. */
    void appendRecord(JsonRecordReader records) {
        try {
            JsonToken token = records.startRecord();
            reader.appendValue(records.getParser(), token);
            records.finishRecord();
            rowCount++;
        } catch (RuntimeException e) {
            reader.truncate(rowCount);
            throw e;
        } finally {
            inputBytes += records.getRecordLength();
        }
    }

    int getRowCount() {
        return rowCount;
    }

    /** Returns the vector of the table's column at {@code index}, which must be converted. */
    FlatVector getColumn(int index) {
        return hasObjectRecords ? ((StructVector) rows).field(fieldIndexes[index]) : rows;
    }

    @Override
    public void close() {
        memory.close();
    }
}
