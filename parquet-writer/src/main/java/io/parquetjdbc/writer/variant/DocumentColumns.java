package io.parquetjdbc.writer.variant;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.JsonSyntaxException;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.DictionaryVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.StructVector;
import io.parquetjdbc.vector.Vector;
import java.util.List;

/** Converts the VARIANT and JSONB values of a column, at any depth, to the types in which Parquet stores them. */
public final class DocumentColumns {
    /** The binary fields of an unshredded variant. */
    public static final List<Field> VARIANT_FIELDS =
            List.of(new Field("metadata", DataType.VARBINARY, false), new Field("value", DataType.VARBINARY, false));

    private DocumentColumns() {}

    /** Returns whether {@code type} has a VARIANT, or a JSONB if {@code includesJsonb}, at any depth. */
    public static boolean containsVariant(DataType type, boolean includesJsonb) {
        return type.kind() == Kind.VARIANT
                ? includesJsonb || !type.isJsonb()
                : type.children().stream().anyMatch(child -> containsVariant(child.type(), includesJsonb));
    }

    /** Returns {@code type} with a struct of {@link #VARIANT_FIELDS} for each VARIANT, and JSON for each JSONB. */
    public static DataType getStoredType(DataType type) {
        if (type.kind() == Kind.VARIANT) {
            return type.isJsonb() ? DataType.JSON : DataType.nested(Kind.STRUCT, VARIANT_FIELDS);
        }
        List<Field> children = type.children().stream()
                .map(child -> new Field(child.name(), getStoredType(child.type()), true))
                .toList();
        return type.isNested() ? DataType.nested(type.kind(), children) : type;
    }

    /** Appends {@code count} rows of {@code source}, from row {@code from}, to {@code target}, a vector of the stored type. */
    public static void appendRows(DataType type, Vector source, int from, int count, FlatVector target) {
        VariantEncoder encoder = new VariantEncoder();
        for (int row = from; row < from + count; row++) {
            if (source instanceof DictionaryVector encoded) {
                appendRow(type, encoded.dictionary(), encoded.ids()[row], target, encoder);
            } else {
                appendRow(type, (FlatVector) source, row, target, encoder);
            }
        }
    }

    private static void appendRow(
            DataType type, FlatVector source, int row, FlatVector target, VariantEncoder encoder) {
        if (source.isNull(row)) {
            target.appendNull();
        } else if (source instanceof ListVector lists) {
            DataType elementType = type.elementType();
            for (int i = 0; i < lists.lengths()[row]; i++) {
                appendRow(
                        elementType,
                        lists.elements(),
                        lists.starts()[row] + i,
                        ((ListVector) target).elements(),
                        encoder);
            }
            ((ListVector) target).appendList(lists.lengths()[row]);
        } else if (source instanceof StructVector struct) {
            for (int i = 0; i < struct.fieldCount(); i++) {
                appendRow(type.child(i), struct.field(i), row, ((StructVector) target).field(i), encoder);
            }
            target.extend(1);
        } else if (target instanceof StructVector variants) {
            BytesVector documents = (BytesVector) source;
            try {
                encoder.appendVariant(documents, row, (BytesVector) variants.field(0), (BytesVector) variants.field(1));
            } catch (JsonSyntaxException e) {
                throw e.toValueError(documents.string(row));
            }
            target.extend(1);
        } else {
            target.appendRange(source, row, 1);
        }
    }
}
