package io.parquetjdbc.iceberg;

import io.parquetjdbc.error.ParquetException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/**
 * Checks that each length and count in a block of Avro records is within the block, since the library allocates by them. Not thread-safe.
 *
 * <p>iceberg-core writes and reads a {@code fixed} partition value with a length prefix, contrary to the Avro specification. The blocks of
 * other writers are converted to that layout.
 */
final class AvroValidator {
    /** A manifest entry has five levels. Only a recursive schema reaches this. */
    private static final int MAX_DEPTH = 32;

    /** Nulls and empty records occupy no bytes, so a count alone could describe any number of them. */
    private static final int MAX_VALUES_PER_BYTE = 8;

    private final byte[] block;
    private final boolean hasFixedLengths;
    private final BinaryDecoder decoder;
    private final long maxValueCount;
    private final ByteArrayOutputStream convertedBlock = new ByteArrayOutputStream();
    private int convertedOffset;
    private boolean hasFixedValue;
    private long valueCount;

    /** A block in the library's layout, and the number of values in it and in its largest record. */
    @SuppressWarnings("ArrayRecordComponent")
    record ValidBlock(byte[] bytes, long valueCount, long maxRecordValueCount) {}

    private AvroValidator(byte[] block, boolean hasFixedLengths) {
        this.block = block;
        this.hasFixedLengths = hasFixedLengths;
        this.decoder = DecoderFactory.get().binaryDecoder(block, null);
        this.maxValueCount = MAX_VALUES_PER_BYTE * (block.length + 1L);
    }

    static ValidBlock validateBlock(Schema schema, byte[] block, long recordCount) throws IOException {
        AvroValidator validator = new AvroValidator(block, true);
        try {
            return validator.skipRecords(schema, recordCount);
        } catch (IOException | RuntimeException e) {
            if (!validator.hasFixedValue) {
                throw e;
            }
            byte[] converted = new AvroValidator(block, false)
                    .skipRecords(schema, recordCount)
                    .bytes();
            return new AvroValidator(converted, true).skipRecords(schema, recordCount);
        }
    }

    private ValidBlock skipRecords(Schema schema, long recordCount) throws IOException {
        long maxRecordValueCount = 0;
        for (long i = 0; i < recordCount; i++) {
            long previousValueCount = valueCount;
            skipValue(schema, 0);
            maxRecordValueCount = Math.max(maxRecordValueCount, valueCount - previousValueCount);
        }
        if (!decoder.isEnd()) {
            throw ParquetException.corrupt(
                    "a block has " + getRemainingBytes() + " bytes after its " + recordCount + " records");
        } else if (!hasFixedLengths) {
            copyConsumedBytes();
        }
        return new ValidBlock(hasFixedLengths ? block : convertedBlock.toByteArray(), valueCount, maxRecordValueCount);
    }

    private void copyConsumedBytes() throws IOException {
        int offset = block.length - getRemainingBytes();
        convertedBlock.write(block, convertedOffset, offset - convertedOffset);
        convertedOffset = offset;
    }

    private void skipFixed(Schema schema) throws IOException {
        if (schema.getLogicalType() == null) {
            hasFixedValue = true;
            if (!hasFixedLengths) {
                copyConsumedBytes();
                EncoderFactory.get().directBinaryEncoder(convertedBlock, null).writeInt(schema.getFixedSize());
            } else if (decoder.readLong() != schema.getFixedSize()) {
                throw ParquetException.corrupt("a fixed value does not have the length " + schema.getFixedSize());
            }
        }
        skipBytes(schema.getFixedSize());
    }

    private int getRemainingBytes() throws IOException {
        return decoder.inputStream().available();
    }

    private void skipValue(Schema schema, int depth) throws IOException {
        if (++valueCount > maxValueCount || depth > MAX_DEPTH) {
            throw ParquetException.corrupt("a block has more than " + maxValueCount + " values, or more than "
                    + MAX_DEPTH + " nesting levels");
        }
        switch (schema.getType()) {
            case NULL -> {}
            case BOOLEAN -> skipBytes(1);
            case INT, ENUM -> decoder.readInt();
            case LONG -> decoder.readLong();
            case FLOAT -> skipBytes(Float.BYTES);
            case DOUBLE -> skipBytes(Double.BYTES);
            case BYTES -> skipBytes(decoder.readLong());
            case STRING -> {
                // The library would read 16 bytes, and then interpret unvalidated bytes as lengths.
                if (schema.getLogicalType() != null) {
                    throw ParquetException.unsupported("a string with the logical type "
                            + schema.getLogicalType().getName() + " is not supported");
                }
                skipBytes(decoder.readLong());
            }
            case FIXED -> skipFixed(schema);
            case UNION -> skipValue(schema.getTypes().get(decoder.readIndex()), depth + 1);
            case ARRAY, MAP -> skipItems(schema, depth + 1);
            case RECORD -> {
                for (Schema.Field field : schema.getFields()) {
                    skipValue(field.schema(), depth + 1);
                }
            }
        }
    }

    private void skipItems(Schema schema, int depth) throws IOException {
        boolean isMap = schema.getType() == Schema.Type.MAP;
        for (long count = decoder.readLong(); count != 0; count = decoder.readLong()) {
            // A negative count is followed by the size of the items, by which the library skips them.
            long declaredBytes = count < 0 ? decoder.readLong() : 0;
            int remainingBytes = getRemainingBytes();
            for (long i = Math.absExact(count); i > 0; i--) {
                if (isMap) {
                    skipBytes(decoder.readLong());
                }
                skipValue(isMap ? schema.getValueType() : schema.getElementType(), depth);
            }
            if (count < 0 && declaredBytes != remainingBytes - getRemainingBytes()) {
                throw ParquetException.corrupt("an array declares " + declaredBytes + " bytes, but has "
                        + (remainingBytes - getRemainingBytes()));
            }
        }
    }

    private void skipBytes(long length) throws IOException {
        if (length < 0 || length > getRemainingBytes()) {
            throw ParquetException.corrupt(
                    "a value declares " + length + " bytes, but its block has " + getRemainingBytes() + " remaining");
        }
        decoder.skipFixed((int) length);
    }
}
