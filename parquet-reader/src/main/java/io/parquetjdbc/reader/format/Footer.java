package io.parquetjdbc.reader.format;

import static io.parquetjdbc.reader.format.ThriftReader.*;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.format.ThriftFields.FileMetadataField;
import io.parquetjdbc.reader.format.ThriftFields.KeyValueField;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@code FileMetaData} of a file. Column chunks are parsed lazily, so that files with many columns open quickly.
 *
 * @param isSigned whether it is the plaintext footer of an encrypted file
 */
public record Footer(
        List<SchemaElement> schema,
        List<RowGroup> rowGroups,
        Map<String, String> keyValueMetadata,
        WriterVersion writerVersion,
        List<ColumnOrder> columnOrders,
        boolean isSigned) {

    /** The order in which a column's {@code min_value} and {@code max_value} were computed. */
    public enum ColumnOrder {
        UNKNOWN,
        TYPE_DEFINED,
        IEEE_754_TOTAL,
        INT96_TIMESTAMP;

        private static final List<ColumnOrder> BY_ID = List.of(values());

        static ColumnOrder read(ThriftReader in) {
            int id = in.readUnionId();
            return id < BY_ID.size() ? BY_ID.get(id) : UNKNOWN;
        }
    }

    public static Footer parse(byte[] bytes) {
        return parse(bytes, null);
    }

    /** Parses a footer in plaintext. {@code chunkParser} is null unless the file is encrypted. */
    public static Footer parse(byte[] bytes, RowGroup.@Nullable ChunkParser chunkParser) {
        boolean isSigned = false;
        ThriftReader in = new ThriftReader(bytes);
        List<SchemaElement> schema = List.of();
        List<RowGroup> rowGroups = new ArrayList<>();
        Map<String, String> keyValueMetadata = new LinkedHashMap<>();
        String createdBy = "";
        List<ColumnOrder> orders = List.of();
        for (int field = in.readFirstField(); field != END; field = in.readNextField(field)) {
            switch (field) {
                case FileMetadataField.SCHEMA -> schema = in.readList(SchemaElement::read);
                case FileMetadataField.ROW_GROUPS -> readRowGroups(in, bytes, chunkParser, rowGroups);
                case FileMetadataField.KEY_VALUE_METADATA ->
                    in.readList(Footer::readKeyValue).forEach(e -> keyValueMetadata.put(e.getKey(), e.getValue()));
                case FileMetadataField.CREATED_BY -> createdBy = in.readString();
                case FileMetadataField.COLUMN_ORDERS -> orders = in.readList(ColumnOrder::read);
                case FileMetadataField.ENCRYPTION_ALGORITHM -> {
                    isSigned = true;
                    in.skipValue(field);
                }
                default -> in.skipValue(field);
            }
        }
        return new Footer(
                schema,
                rowGroups,
                keyValueMetadata,
                WriterVersion.parse(createdBy),
                resolveOrders(orders, schema),
                isSigned);
    }

    /** The type-defined order of an unknown logical type is unknown, even where its converted type is read. */
    private static List<ColumnOrder> resolveOrders(List<ColumnOrder> declaredOrders, List<SchemaElement> schema) {
        List<ColumnOrder> orders = new ArrayList<>(declaredOrders);
        int leafIndex = 0;
        for (int i = 1; i < schema.size() && leafIndex < orders.size(); i++) {
            if (schema.get(i).physicalType() != null) {
                if (schema.get(i).hasUnknownLogicalType()) {
                    orders.set(leafIndex, ColumnOrder.UNKNOWN);
                }
                leafIndex++;
            }
        }
        return orders;
    }

    private static void readRowGroups(
            ThriftReader in, byte[] bytes, RowGroup.@Nullable ChunkParser chunkParser, List<RowGroup> rowGroups) {
        long firstRow = 0;
        for (int remaining = in.countItems(in.readListSize()); remaining > 0; remaining--) {
            RowGroup rowGroup = new RowGroup(in, bytes, rowGroups.size(), firstRow, chunkParser);
            rowGroups.add(rowGroup);
            if (rowGroup.getRowCount() > Long.MAX_VALUE - firstRow) {
                throw ParquetException.corrupt("row group " + rowGroup.getIndex() + " has num_rows="
                        + rowGroup.getRowCount() + ", which overflows the " + firstRow + " rows before it");
            }
            firstRow += rowGroup.getRowCount();
        }
    }

    private static Map.Entry<String, String> readKeyValue(ThriftReader in) {
        String key = "";
        String value = "";
        for (int field = in.readFirstField(); field != END; field = in.readNextField(field)) {
            switch (field) {
                case KeyValueField.KEY -> key = in.readString();
                case KeyValueField.VALUE -> value = in.readString();
                default -> in.skipValue(field);
            }
        }
        return Map.entry(key, value);
    }

    public ColumnOrder getColumnOrder(int leafIndex) {
        return leafIndex < columnOrders.size() ? columnOrders.get(leafIndex) : ColumnOrder.UNKNOWN;
    }
}
