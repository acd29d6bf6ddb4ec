package io.parquetjdbc.reader.format;

import static io.parquetjdbc.reader.format.ThriftReader.*;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.format.ThriftFields.PageHeaderField;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The header of a page of any type.
 *
 * @param headerSize the length of the header in bytes
 * @param checksum the CRC32 of the compressed page, or -1 if there is none
 * @param repetitionLevelsByteLength 0 unless the type is DATA_V2
 * @param definitionLevelsByteLength 0 unless the type is DATA_V2
 */
public record PageHeader(
        Type type,
        int headerSize,
        int compressedSize,
        int uncompressedSize,
        long checksum,
        int valueCount,
        Encoding encoding,
        Encoding repetitionLevelEncoding,
        Encoding definitionLevelEncoding,
        int repetitionLevelsByteLength,
        int definitionLevelsByteLength,
        boolean isCompressed,
        Statistics statistics) {

    public enum Type {
        DATA_V1,
        DICTIONARY,
        DATA_V2,
        OTHER;

        static Type of(int code) {
            return switch (code) {
                case PageHeaderField.DATA_PAGE -> DATA_V1;
                case PageHeaderField.DICTIONARY_PAGE -> DICTIONARY;
                case PageHeaderField.DATA_PAGE_V2 -> DATA_V2;
                default -> OTHER;
            };
        }

        public boolean isDataPage() {
            return this == DATA_V1 || this == DATA_V2;
        }
    }

    /** Parses the header at {@code offset}. Returns null if it extends beyond {@code limit}. */
    public static @Nullable PageHeader tryParse(byte[] bytes, int offset, int limit) {
        try {
            return new Parser().parse(ThriftReader.ofPartialInput(bytes, offset, limit));
        } catch (ThriftReader.UnderflowException e) {
            return null;
        }
    }

    /**
     * Throws CORRUPT_FILE if the header has a checksum that does not match the page at {@code pageStart}.
     *
     * @param headerOffset the file offset of the header, for the error message
     */
    public void verifyChecksum(byte[] bytes, int pageStart, long headerOffset) {
        if (checksum >= 0) {
            CRC32 actual = new CRC32();
            actual.update(bytes, pageStart, compressedSize);
            verifyChecksum(actual.getValue(), headerOffset);
        }
    }

    /** Throws CORRUPT_FILE unless {@code actualChecksum} is the header's checksum. */
    public void verifyChecksum(long actualChecksum, long headerOffset) {
        if (actualChecksum != checksum) {
            throw ParquetException.corrupt(
                    "checksum mismatch in the page at offset %s: the header has CRC32 %08x, the data has %08x"
                            .formatted(headerOffset, checksum, actualChecksum));
        }
    }

    PageHeader withStoredSizes(int storedHeaderSize, int storedPageSize) {
        return new PageHeader(
                type,
                storedHeaderSize,
                storedPageSize,
                uncompressedSize,
                checksum,
                valueCount,
                encoding,
                repetitionLevelEncoding,
                definitionLevelEncoding,
                repetitionLevelsByteLength,
                definitionLevelsByteLength,
                isCompressed,
                statistics);
    }

    /** Returns the uncompressed bytes of levels at the start of a DATA_V2 page, or 0 for another type. */
    public int getLevelBytes() {
        return type == Type.DATA_V2 ? repetitionLevelsByteLength + definitionLevelsByteLength : 0;
    }

    private static final class Parser {
        private int valueCount = -1;
        private Encoding encoding = Encoding.UNKNOWN;
        private Encoding repetitionLevelEncoding = Encoding.RLE;
        private Encoding definitionLevelEncoding = Encoding.RLE;
        private int repetitionLevelsByteLength;
        private int definitionLevelsByteLength;
        private boolean isCompressed = true;
        private Statistics statistics = Statistics.NONE;

        PageHeader parse(ThriftReader in) {
            int start = in.getPosition();
            Type type = Type.OTHER;
            int uncompressedSize = -1;
            int compressedSize = -1;
            long checksum = -1;
            for (int field = in.readFirstField(); field != END; field = in.readNextField(field)) {
                switch (field) {
                    case PageHeaderField.TYPE -> type = Type.of(in.readInt());
                    case PageHeaderField.UNCOMPRESSED_PAGE_SIZE -> uncompressedSize = in.readInt();
                    case PageHeaderField.COMPRESSED_PAGE_SIZE -> compressedSize = in.readInt();
                    case PageHeaderField.CRC -> checksum = Integer.toUnsignedLong(in.readInt());
                    case PageHeaderField.DATA_PAGE_HEADER, PageHeaderField.DICTIONARY_PAGE_HEADER ->
                        readDataPageHeaderV1(in);
                    case PageHeaderField.DATA_PAGE_HEADER_V2 -> readDataPageHeaderV2(in);
                    default -> in.skipValue(field);
                }
            }
            long levelBytes = (long) repetitionLevelsByteLength + definitionLevelsByteLength;
            if ((repetitionLevelsByteLength | definitionLevelsByteLength) < 0
                    || levelBytes > Math.min(compressedSize, uncompressedSize)
                    || (type != Type.OTHER && valueCount < 0)) {
                throw ParquetException.corrupt(
                        "invalid " + type + " page header: compressed_page_size=" + compressedSize
                                + ", uncompressed_page_size=" + uncompressedSize + ", num_values=" + valueCount
                                + ", repetition_levels_byte_length=" + repetitionLevelsByteLength
                                + ", definition_levels_byte_length="
                                + definitionLevelsByteLength);
            }
            return new PageHeader(
                    type,
                    in.getPosition() - start,
                    compressedSize,
                    uncompressedSize,
                    checksum,
                    valueCount,
                    encoding,
                    repetitionLevelEncoding,
                    definitionLevelEncoding,
                    repetitionLevelsByteLength,
                    definitionLevelsByteLength,
                    isCompressed,
                    statistics);
        }

        /** Also reads a {@code DictionaryPageHeader}, which has the same first two fields. */
        private void readDataPageHeaderV1(ThriftReader in) {
            for (int field = in.readFirstField(); field != END; field = in.readNextField(field)) {
                switch (field) {
                    case PageHeaderField.NUM_VALUES -> valueCount = in.readInt();
                    case PageHeaderField.ENCODING -> encoding = Encoding.of(in.readInt());
                    case PageHeaderField.DEFINITION_LEVEL_ENCODING ->
                        definitionLevelEncoding = Encoding.of(in.readInt());
                    case PageHeaderField.REPETITION_LEVEL_ENCODING ->
                        repetitionLevelEncoding = Encoding.of(in.readInt());
                    case PageHeaderField.STATISTICS -> statistics = Statistics.read(in);
                    default -> in.skipValue(field);
                }
            }
        }

        private void readDataPageHeaderV2(ThriftReader in) {
            for (int field = in.readFirstField(); field != END; field = in.readNextField(field)) {
                switch (field) {
                    case PageHeaderField.NUM_VALUES -> valueCount = in.readInt();
                    case PageHeaderField.V2_ENCODING -> encoding = Encoding.of(in.readInt());
                    case PageHeaderField.V2_DEFINITION_LEVELS_BYTE_LENGTH -> definitionLevelsByteLength = in.readInt();
                    case PageHeaderField.V2_REPETITION_LEVELS_BYTE_LENGTH -> repetitionLevelsByteLength = in.readInt();
                    case PageHeaderField.IS_COMPRESSED -> isCompressed = in.readBool();
                    case PageHeaderField.V2_STATISTICS -> statistics = Statistics.read(in);
                    default -> in.skipValue(field);
                }
            }
        }
    }
}
