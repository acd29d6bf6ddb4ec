package io.parquetjdbc.writer.schema;

import io.parquetjdbc.reader.format.LogicalTypeAnnotation;
import io.parquetjdbc.reader.format.PhysicalType;
import io.parquetjdbc.reader.metadata.ArrowField;
import io.parquetjdbc.reader.metadata.ArrowTypeId;
import io.parquetjdbc.reader.metadata.JsonValue;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.reader.schema.PeriodFrequency;
import io.parquetjdbc.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Derives the Arrow field that describes a stored column. Polars prefers it to the Parquet schema, so it must be exact. */
public final class ArrowFields {
    private ArrowFields() {}

    /**
     * The field for {@code column}, with what {@code metadata} adds to its Parquet type.
     *
     * @param leavesWithNulls the indexes of the leaves that have a null value or a null ancestor
     */
    public static ArrowField deriveField(ParquetField column, ColumnMetadata metadata, BitSet leavesWithNulls) {
        List<ArrowField> children = new ArrayList<>();
        for (ParquetField child : column.children()) {
            children.add(deriveField(child, metadata.getChild(children.size()), leavesWithNulls));
        }
        // Arrow's reader fails on a null fixed-size list, so such a column becomes a variable-size list.
        if (metadata.preservedType() instanceof PreservedType.FixedList
                && column.getLeaves().anyMatch(leaf -> leavesWithNulls.get(leaf.index()))) {
            return new ArrowField(
                    column.field().name(),
                    column.field().nullable(),
                    deriveGroupType(column),
                    null,
                    children,
                    Map.of());
        }
        ColumnDescriptor leaf = column.leaf();
        ArrowField.Type type = switch (metadata.preservedType()) {
            case PreservedType.Duration(int scale)
            when leaf != null && leaf.annotation().kind() != LogicalTypeAnnotation.LogicalTypeKind.TIME ->
                ArrowField.Type.of(ArrowTypeId.DURATION, scale / 3);
            case PreservedType.Int128(boolean signed) -> deriveIntegerType(128, signed);
            case PreservedType.Period _ -> deriveIntegerType(Long.SIZE, true);
            case PreservedType.FixedList list -> ArrowField.Type.of(ArrowTypeId.FIXED_SIZE_LIST, list.length());
            case null, default -> leaf == null ? deriveGroupType(column) : deriveLeafType(leaf, metadata.timeZone());
        };
        if (type.id() == ArrowTypeId.MAP) {
            ArrowField.Type entryType = ArrowField.Type.of(ArrowTypeId.STRUCT);
            children = List.of(new ArrowField("key_value", false, entryType, null, children, Map.of()));
        }
        Map<String, String> entries = new LinkedHashMap<>(metadata.arrowMetadata());
        if (metadata.preservedType() instanceof PreservedType.Period(PeriodFrequency frequency)) {
            entries.put(ArrowField.EXTENSION_NAME, "pandas.period");
            entries.put(
                    ArrowField.EXTENSION_METADATA,
                    JsonValue.ofObject(Map.of("freq", JsonValue.ofString(frequency.alias())))
                            .text());
        }
        return new ArrowField(column.field().name(), column.field().nullable(), type, null, children, entries);
    }

    private static ArrowField.Type deriveGroupType(ParquetField column) {
        return switch (column.getType().kind()) {
            case ARRAY -> ArrowField.Type.of(ArrowTypeId.LIST);
            // Arrow reads a map without values as a list of its keys.
            case MAP ->
                column.children().size() == 1
                        ? ArrowField.Type.of(ArrowTypeId.LIST)
                        : ArrowField.Type.of(ArrowTypeId.MAP, 0);
            default -> ArrowField.Type.of(ArrowTypeId.STRUCT);
        };
    }

    private static ArrowField.Type deriveLeafType(ColumnDescriptor leaf, @Nullable String timeZone) {
        DataType type = leaf.type();
        LogicalTypeAnnotation annotation = leaf.annotation();
        boolean int64 = leaf.physicalType() == PhysicalType.INT64;
        if (annotation.kind() == LogicalTypeAnnotation.LogicalTypeKind.UNSIGNED) {
            return deriveIntegerType(int64 ? Long.SIZE : annotation.precision(), false);
        } else if (annotation.kind() == LogicalTypeAnnotation.LogicalTypeKind.TIME) {
            return ArrowField.Type.of(ArrowTypeId.TIME, annotation.scale() / 3, int64 ? Long.SIZE : Integer.SIZE);
        }
        return switch (type.kind()) {
            case NULL -> ArrowField.Type.of(ArrowTypeId.NULL);
            case BOOLEAN -> ArrowField.Type.of(ArrowTypeId.BOOL);
            case TINYINT -> deriveIntegerType(Byte.SIZE, true);
            case SMALLINT -> deriveIntegerType(Short.SIZE, true);
            case INTEGER -> deriveIntegerType(Integer.SIZE, true);
            case BIGINT -> deriveIntegerType(Long.SIZE, true);
            case REAL -> ArrowField.Type.of(ArrowTypeId.FLOATING_POINT, leaf.typeLength() == 2 ? 0 : 1);
            case DOUBLE -> ArrowField.Type.of(ArrowTypeId.FLOATING_POINT, 2);
            case DECIMAL ->
                ArrowField.Type.of(
                        ArrowTypeId.DECIMAL, type.precision(), type.scale(), type.isStoredAsBytes() ? 256 : 128);
            case VARCHAR, VARIANT -> ArrowField.Type.of(ArrowTypeId.UTF8);
            case DATE -> ArrowField.Type.of(ArrowTypeId.DATE, 0);
            case TIMESTAMP -> ArrowField.Type.of(ArrowTypeId.TIMESTAMP, type.scale() / 3);
            case TIMESTAMP_TZ ->
                new ArrowField.Type(
                        ArrowTypeId.TIMESTAMP, List.of(type.scale() / 3), Objects.requireNonNullElse(timeZone, "UTC"));
            default ->
                leaf.typeLength() > 0
                        ? ArrowField.Type.of(ArrowTypeId.FIXED_SIZE_BINARY, leaf.typeLength())
                        : ArrowField.Type.of(ArrowTypeId.BINARY);
        };
    }

    private static ArrowField.Type deriveIntegerType(int bitWidth, boolean signed) {
        return ArrowField.Type.of(ArrowTypeId.INT, bitWidth, signed ? 1 : 0);
    }
}
