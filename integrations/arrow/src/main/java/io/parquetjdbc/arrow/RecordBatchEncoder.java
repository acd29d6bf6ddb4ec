package io.parquetjdbc.arrow;

import static io.parquetjdbc.arrow.FixedWidthEncoder.isValid;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LittleEndianBytes;
import io.parquetjdbc.vector.SliceVector;
import io.parquetjdbc.vector.StructVector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * Converts batches to the nodes and buffers of Arrow record batches, a column at a time and depth first. Dictionary vectors are
 * decoded, since their dictionaries differ between batches. In each method, {@code nulls} has 1 for a row that is null or has a null
 * parent, and is null if there is no such row.
 */
final class RecordBatchEncoder {
    /** Multiplying by this moves bit 0 of each byte of a word into its highest byte. */
    private static final long BIT_GATHER_MULTIPLIER = 0x0102040810204080L;

    private final List<Field> columns;
    private final BufferAllocator allocator;
    private final StagingBuffer staging = new StagingBuffer();
    private final List<ArrowFieldNode> nodes = new ArrayList<>();
    private final List<ArrowBuf> buffers = new ArrayList<>();

    RecordBatchEncoder(List<Field> columns, BufferAllocator allocator) {
        this.columns = columns;
        this.allocator = allocator;
    }

    /** Returns a record batch that the caller must close. After a failure no buffer stays allocated. */
    ArrowRecordBatch encode(Batch batch) {
        try {
            for (int i = 0; i < columns.size(); i++) {
                encodeColumn(columns.get(i), batch.column(i).flat(), batch.size());
            }
            return new ArrowRecordBatch(batch.size(), List.copyOf(nodes), List.copyOf(buffers));
        } finally {
            // The record batch holds references of its own.
            buffers.forEach(ArrowBuf::close);
            buffers.clear();
            nodes.clear();
        }
    }

    private void encodeColumn(Field column, FlatVector vector, int rowCount) {
        try {
            encodeVector(column.type(), vector, rowCount, vector.nulls());
        } catch (ParquetException e) {
            throw new ParquetException(e.code(), "Column " + column.name() + ": " + e.getMessage(), e);
        }
    }

    private void encodeVector(DataType type, FlatVector vector, int rowCount, byte @Nullable [] nulls) {
        if (type.kind() == Kind.NULL) {
            nodes.add(new ArrowFieldNode(rowCount, rowCount));
            return;
        }
        nodes.add(new ArrowFieldNode(rowCount, encodeValidity(rowCount, nulls)));
        switch (type.kind()) {
            case STRUCT -> encodeFields(type, (StructVector) vector, rowCount, nulls);
            case ARRAY, MAP -> encodeLists(type, (ListVector) vector, rowCount, nulls);
            case VARCHAR, VARBINARY, VARIANT -> encodeBytes((BytesVector) vector, rowCount, nulls);
            default -> {
                if (ArrowFields.isDecimalText(type)) {
                    encodeBytes(formatDecimals(type, vector, rowCount, nulls), rowCount, nulls);
                } else {
                    FixedWidthEncoder.encode(type, vector, rowCount, nulls, staging);
                    addStagedBuffer();
                }
            }
        }
    }

    private void addStagedBuffer() {
        buffers.add(staging.copyTo(allocator));
    }

    /** Adds the validity bitmap, and returns the null count. */
    private int encodeValidity(int rowCount, byte @Nullable [] nulls) {
        if (nulls == null) {
            buffers.add(allocator.getEmpty());
            return 0;
        }
        byte[] bitmap = staging.start(Math.ceilDiv(rowCount, Byte.SIZE));
        int nullCount = 0;
        for (int row = 0; row < rowCount; row += Byte.SIZE) {
            int bitCount = Math.min(Byte.SIZE, rowCount - row);
            long flags = LittleEndianBytes.getPartial(nulls, row, bitCount);
            nullCount += Long.bitCount(flags);
            bitmap[row / Byte.SIZE] = (byte) (((flags * BIT_GATHER_MULTIPLIER) >>> 56) ^ ((1 << bitCount) - 1));
        }
        addStagedBuffer();
        return nullCount;
    }

    /** Adds the offsets of the slices when they are concatenated, and returns their total length. A null row is empty. */
    private int encodeOffsets(SliceVector vector, int rowCount, byte @Nullable [] nulls) {
        byte[] offsets = staging.start((rowCount + 1L) * Integer.BYTES);
        int[] lengths = vector.lengths();
        long totalLength = 0;
        LittleEndianBytes.setInt(offsets, 0, 0);
        for (int row = 0; row < rowCount; row++) {
            totalLength += getSliceLength(lengths, nulls, row);
            LittleEndianBytes.setInt(offsets, (row + 1) * Integer.BYTES, (int) totalLength);
        }
        addStagedBuffer();
        return Math.toIntExact(totalLength);
    }

    /** It masks the length, since a branch on the null flag would be unpredictable. */
    private static int getSliceLength(int[] lengths, byte @Nullable [] nulls, int row) {
        return nulls == null ? lengths[row] : lengths[row] & (nulls[row] - 1);
    }

    private void encodeBytes(BytesVector vector, int rowCount, byte @Nullable [] nulls) {
        byte[] target = staging.start(encodeOffsets(vector, rowCount, nulls));
        byte[] data = vector.data();
        int[] starts = vector.starts();
        int[] lengths = vector.lengths();
        for (int row = 0, offset = 0; row < rowCount; row++) {
            int length = getSliceLength(lengths, nulls, row);
            LittleEndianBytes.copyForward(data, starts[row], target, offset, length);
            offset += length;
        }
        addStagedBuffer();
    }

    private static BytesVector formatDecimals(
            DataType type, FlatVector decimals, int rowCount, byte @Nullable [] nulls) {
        BytesVector texts = new BytesVector();
        for (int row = 0; row < rowCount; row++) {
            String text = isValid(nulls, row)
                    ? ((BigDecimal) requireNonNull(Values.get(type, decimals, row))).toPlainString()
                    : "";
            texts.append(text.getBytes(UTF_8));
        }
        return texts;
    }

    /** The fields of a null struct are arbitrary, so they are exported as nulls. */
    private void encodeFields(DataType type, StructVector vector, int rowCount, byte @Nullable [] nulls) {
        for (int i = 0; i < vector.fieldCount(); i++) {
            FlatVector field = vector.field(i);
            encodeVector(type.child(i), field, rowCount, mergeNulls(nulls, field.nulls(), rowCount));
        }
    }

    private static byte @Nullable [] mergeNulls(byte @Nullable [] left, byte @Nullable [] right, int rowCount) {
        if (left == null || right == null) {
            return left == null ? right : left;
        }
        byte[] merged = new byte[rowCount];
        for (int row = 0; row < rowCount; row++) {
            merged[row] = (byte) (left[row] | right[row]);
        }
        return merged;
    }

    private void encodeLists(DataType type, ListVector vector, int rowCount, byte @Nullable [] nulls) {
        int elementCount = encodeOffsets(vector, rowCount, nulls);
        FlatVector elements = isContiguous(vector, rowCount, nulls)
                ? vector.elements()
                : gatherElements(vector, rowCount, nulls, elementCount);
        if (type.kind() == Kind.MAP) {
            checkKeysAreNotNull(((StructVector) elements).field(0), elementCount);
        }
        encodeVector(type.elementType(), elements, elementCount, elements.nulls());
    }

    /** Returns whether the lists are adjacent slices of the element vector, from its first row. */
    private static boolean isContiguous(ListVector vector, int rowCount, byte @Nullable [] nulls) {
        int[] starts = vector.starts();
        int[] lengths = vector.lengths();
        int mismatchBits = 0;
        for (int row = 0, offset = 0; row < rowCount; row++) {
            int length = getSliceLength(lengths, nulls, row);
            // An empty slice may start anywhere.
            mismatchBits |= (starts[row] ^ offset) & (-length >> 31);
            offset += length;
        }
        return mismatchBits == 0;
    }

    private static FlatVector gatherElements(
            ListVector vector, int rowCount, byte @Nullable [] nulls, int elementCount) {
        int[] elementRows = new int[elementCount];
        for (int row = 0, offset = 0; row < rowCount; row++) {
            int start = vector.starts()[row];
            int length = getSliceLength(vector.lengths(), nulls, row);
            for (int i = 0; i < length; i++) {
                elementRows[offset++] = start + i;
            }
        }
        FlatVector elements = vector.elements().newFlat();
        elements.gather(vector.elements(), elementRows, elementCount);
        return elements;
    }

    private static void checkKeysAreNotNull(FlatVector keys, int keyCount) {
        for (int row = 0; keys.mayHaveNulls() && row < keyCount; row++) {
            if (keys.isNull(row)) {
                throw new ParquetException(
                        ErrorCode.NOT_NULL, "A map has a NULL key, which Arrow does not allow; select its map_entries");
            }
        }
    }
}
