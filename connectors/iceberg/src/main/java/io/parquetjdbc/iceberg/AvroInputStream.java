package io.parquetjdbc.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.FileRangeInputStream;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.table.MetadataReservation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * An Avro container file with its blocks decompressed and validated, one at a time. The library, which reads this stream, therefore
 * allocates only what is reserved, uses none of its own codecs, and stops when the statement is cancelled. Not thread-safe.
 */
final class AvroInputStream extends SeekableInputStream {
    private static final int READ_AHEAD_BYTES = 8 << 20;

    /** A boxed value and its entry in a collection. */
    private static final int VALUE_BYTES = 40;

    /** The parsed JSON tree and schema, for each byte of a schema's text. */
    private static final int SCHEMA_EXPANSION_FACTOR = 32;

    private final StoredFile file;
    private final boolean retainsRecords;
    private final QueryContext context;
    private final FileRangeInputStream input;
    private final BinaryDecoder decoder;
    private final MetadataReservation headerMemory = new MetadataReservation("read the header of an Iceberg manifest");
    private final MetadataReservation blockMemory = new MetadataReservation("read an Iceberg manifest");
    private final Map<String, byte[]> headerEntries = new HashMap<>();
    private final byte[] syncMarker = new byte[DataFileConstants.SYNC_SIZE];
    private @Nullable Schema schema;

    /** The rewritten header or block. */
    private ByteBuffer chunk = ByteBuffer.allocate(0);

    private long chunkPosition;

    /** @param retainsRecords whether the consumer collects all records before it closes this stream */
    AvroInputStream(StoredFile file, boolean retainsRecords, QueryContext context) {
        this.file = file;
        this.retainsRecords = retainsRecords;
        this.context = context;
        this.input = new FileRangeInputStream(file, 0, file.size(), READ_AHEAD_BYTES, context);
        this.decoder = DecoderFactory.get().binaryDecoder(input, null);
    }

    /** Returns the value of a header entry, or null if there is none. */
    @Nullable
    String readHeaderEntry(String key) throws IOException {
        if (schema == null) {
            readHeader();
        }
        byte[] value = headerEntries.get(key);
        return value == null ? null : new String(value, UTF_8);
    }

    private void readHeader() throws IOException {
        byte[] magic = new byte[DataFileConstants.MAGIC.length];
        decoder.readFixed(magic);
        if (!Arrays.equals(magic, DataFileConstants.MAGIC)) {
            throw ParquetException.corrupt("it does not start with the magic number of an Avro file");
        }
        for (long count = decoder.readMapStart(); count != 0; count = decoder.mapNext()) {
            for (long i = 0; i < count; i++) {
                headerEntries.put(new String(readBytes(headerMemory), UTF_8), readBytes(headerMemory));
            }
        }
        decoder.readFixed(syncMarker);
        byte[] schemaJson = headerEntries.get(DataFileConstants.SCHEMA);
        if (schemaJson == null) {
            throw ParquetException.corrupt("its header has no " + DataFileConstants.SCHEMA);
        }
        headerMemory.add((long) SCHEMA_EXPANSION_FACTOR * schemaJson.length, context);
        schema = new Schema.Parser(NameValidator.NO_VALIDATION)
                .setValidateDefaults(false)
                .parse(new String(schemaJson, UTF_8));
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(output, null);
        encoder.writeFixed(magic);
        encoder.setItemCount(1);
        encoder.writeString(DataFileConstants.SCHEMA);
        encoder.writeString(patchEqualityIdsType(schemaJson));
        encoder.writeMapEnd();
        encoder.writeFixed(syncMarker);
        chunk = ByteBuffer.wrap(output.toByteArray());
    }

    /** pyiceberg declares {@code equality_ids} as longs, which the library cannot cast. Avro encodes them as it does ints. */
    private static String patchEqualityIdsType(byte[] schemaJson) throws IOException {
        JsonNode json = JsonUtil.mapper().readTree(schemaJson);
        for (JsonNode array : json.findParents("element-id")) {
            if (array.path("element-id").asInt()
                    == DataFile.EQUALITY_IDS.type().asListType().elementId()) {
                ((ObjectNode) array).put("items", "int");
            }
        }
        return json.toString();
    }

    private byte[] readBytes(MetadataReservation memory) throws IOException {
        long length = decoder.readLong();
        AvroBlockDecompressor.checkBlockSize(length);
        if (length > file.size()) {
            throw ParquetException.corrupt(
                    "it declares a block of " + length + " bytes in a file of " + file.size() + " bytes");
        }
        memory.add(length + VALUE_BYTES, context);
        byte[] bytes = new byte[(int) length];
        decoder.readFixed(bytes);
        return bytes;
    }

    private void readBlock() throws IOException {
        context.checkCancelled();
        if (!retainsRecords) {
            blockMemory.close();
        }
        String codec =
                Objects.requireNonNullElse(readHeaderEntry(DataFileConstants.CODEC), DataFileConstants.NULL_CODEC);
        long recordCount = decoder.readLong();
        byte[] block = AvroBlockDecompressor.decompressBlock(codec, readBytes(blockMemory), blockMemory, context);
        byte[] blockMarker = new byte[syncMarker.length];
        decoder.readFixed(blockMarker);
        if (!Arrays.equals(blockMarker, syncMarker)) {
            throw ParquetException.corrupt("a block does not end with the file's sync marker");
        }
        AvroValidator.ValidBlock validBlock = AvroValidator.validateBlock(requireNonNull(schema), block, recordCount);
        blockMemory.add(
                VALUE_BYTES * (retainsRecords ? validBlock.valueCount() : validBlock.maxRecordValueCount()), context);
        // The library interprets an empty block as the end of the file.
        if (recordCount > 0) {
            ByteArrayOutputStream output = new ByteArrayOutputStream(validBlock.bytes().length + 3 * syncMarker.length);
            BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(output, null);
            encoder.writeLong(recordCount);
            encoder.writeBytes(validBlock.bytes());
            encoder.writeFixed(syncMarker);
            chunkPosition += chunk.limit();
            chunk = ByteBuffer.wrap(output.toByteArray());
        }
    }

    /** Returns false at the end of the file. */
    private boolean fillChunk() {
        try {
            if (schema == null) {
                readHeader();
            }
            while (!chunk.hasRemaining() && !decoder.isEnd()) {
                readBlock();
            }
            return chunk.hasRemaining();
        } catch (IOException e) {
            // The library would interpret an EOFException as the regular end of the file.
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public int read() {
        return fillChunk() ? Byte.toUnsignedInt(chunk.get()) : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        if (!fillChunk()) {
            return -1;
        }
        int count = Math.min(length, chunk.remaining());
        chunk.get(target, offset, count);
        return count;
    }

    @Override
    public long getPos() {
        return chunkPosition + chunk.position();
    }

    /** Seeks within the current chunk. The library only returns to the start after it has read the magic number. */
    @Override
    public void seek(long position) {
        chunk.position(Math.toIntExact(position - chunkPosition));
    }

    @Override
    public void close() {
        try (headerMemory;
                blockMemory) {
            input.close();
        }
    }
}
