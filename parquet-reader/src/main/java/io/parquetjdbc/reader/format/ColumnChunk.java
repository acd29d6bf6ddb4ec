package io.parquetjdbc.reader.format;

import static io.parquetjdbc.reader.format.ThriftReader.*;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.crypto.ChunkEncryption;
import io.parquetjdbc.reader.crypto.ModuleCipher;
import io.parquetjdbc.reader.format.ThriftFields.ColumnChunkField;
import io.parquetjdbc.reader.format.ThriftFields.ColumnMetadataField;
import io.parquetjdbc.reader.format.ThriftFields.PageEncodingStatsField;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The metadata of a column chunk: the pages of one leaf column in one row group.
 *
 * @param dictionaryPageLength the stored bytes of the dictionary page, or 0 if the footer locates none
 * @param dataPageCount -1 if the footer has no {@code encoding_stats}
 * @param isFullyDictionaryEncoded whether the footer proves that every data page is dictionary-encoded
 * @param bloomFilterRange has length 0 if the footer has no {@code bloom_filter_length}
 * @param encryption null if the chunk is not encrypted. Without its key, the other components may be empty
 * @param isExternal whether {@code file_path} locates the pages in another file
 */
public record ColumnChunk(
        Codec codec,
        Set<Encoding> encodings,
        long valueCount,
        ByteRange pageRange,
        long uncompressedSize,
        int dictionaryPageLength,
        int dataPageCount,
        boolean isFullyDictionaryEncoded,
        Statistics statistics,
        ByteRange bloomFilterRange,
        ByteRange offsetIndexRange,
        ByteRange columnIndexRange,
        @Nullable ChunkEncryption encryption,
        boolean isExternal) {

    /** Reads a chunk. {@code decryptedMetadata}, if any, is the {@code ColumnMetaData} that replaces the one in the footer. */
    public static ColumnChunk read(
            ThriftReader in, @Nullable ChunkEncryption encryption, byte @Nullable [] decryptedMetadata) {
        return new Parser().parse(in, encryption, decryptedMetadata);
    }

    public boolean isEncrypted() {
        return encryption != null;
    }

    /** Returns whether the chunk is encrypted, and the connection cannot decrypt it. */
    public boolean lacksKey() {
        return encryption instanceof ChunkEncryption.Unavailable;
    }

    /** Returns null if the chunk is not encrypted. Throws if {@link #lacksKey}. */
    public @Nullable ModuleCipher findCipher() {
        return encryption == null ? null : encryption.requireKey().cipher();
    }

    private static final class Parser {
        private Codec codec = Codec.UNKNOWN;
        private final Set<Encoding> encodings = EnumSet.noneOf(Encoding.class);
        private long valueCount;
        private long uncompressedSize;
        private long compressedSize;
        private long dataPageOffset;
        private long dictionaryPageOffset;
        private long bloomFilterOffset;
        private int bloomFilterLength;
        private int dataPageCount = -1;
        private boolean hasDictionaryEncoding;
        private boolean hasNonDictionaryEncoding;
        private boolean hasNonDictionaryDataPages;
        private Statistics statistics = Statistics.NONE;

        ColumnChunk parse(ThriftReader in, @Nullable ChunkEncryption encryption, byte @Nullable [] decryptedMetadata) {
            long offsetIndexOffset = 0;
            int offsetIndexLength = 0;
            long columnIndexOffset = 0;
            int columnIndexLength = 0;
            boolean isExternal = false;
            for (int field = in.readFirstField(); field != END; field = in.readNextField(field)) {
                switch (field) {
                    case ColumnChunkField.FILE_PATH ->
                        isExternal = !in.readString().isEmpty();
                    case ColumnChunkField.METADATA -> {
                        if (decryptedMetadata == null) {
                            readMetadata(in);
                        } else {
                            in.skipValue(field);
                        }
                    }
                    case ColumnChunkField.OFFSET_INDEX_OFFSET -> offsetIndexOffset = in.readLong();
                    case ColumnChunkField.OFFSET_INDEX_LENGTH -> offsetIndexLength = in.readInt();
                    case ColumnChunkField.COLUMN_INDEX_OFFSET -> columnIndexOffset = in.readLong();
                    case ColumnChunkField.COLUMN_INDEX_LENGTH -> columnIndexLength = in.readInt();
                    case ColumnChunkField.CRYPTO_METADATA -> {
                        if (in.readUnionId() != 0 && encryption == null) {
                            throw ParquetException.corrupt(
                                    "the column is encrypted, but the footer has no encryption_algorithm");
                        }
                    }
                    default -> in.skipValue(field);
                }
            }
            if (decryptedMetadata != null) {
                readMetadata(new ThriftReader(decryptedMetadata));
            }
            // Writers store 0 or another invalid value as the offset of a dictionary or data page that does not exist.
            boolean startsWithDictionaryPage =
                    dictionaryPageOffset > 0 && (dictionaryPageOffset < dataPageOffset || dataPageOffset <= 0);
            return new ColumnChunk(
                    codec,
                    encodings,
                    valueCount,
                    new ByteRange(startsWithDictionaryPage ? dictionaryPageOffset : dataPageOffset, compressedSize),
                    uncompressedSize,
                    startsWithDictionaryPage
                            ? Math.clamp(dataPageOffset - dictionaryPageOffset, 0, Integer.MAX_VALUE)
                            : 0,
                    dataPageCount,
                    hasDictionaryEncoding
                            && !(dataPageCount > 0 ? hasNonDictionaryDataPages : hasNonDictionaryEncoding),
                    statistics,
                    new ByteRange(bloomFilterOffset, bloomFilterLength),
                    new ByteRange(offsetIndexOffset, offsetIndexLength),
                    new ByteRange(columnIndexOffset, columnIndexLength),
                    encryption,
                    isExternal);
        }

        private void readMetadata(ThriftReader in) {
            for (int field = in.readFirstField(); field != END; field = in.readNextField(field)) {
                switch (field) {
                    case ColumnMetadataField.ENCODINGS -> readEncodings(in);
                    case ColumnMetadataField.CODEC -> codec = Codec.of(in.readInt());
                    case ColumnMetadataField.NUM_VALUES -> valueCount = in.readLong();
                    case ColumnMetadataField.TOTAL_UNCOMPRESSED_SIZE -> uncompressedSize = in.readLong();
                    case ColumnMetadataField.TOTAL_COMPRESSED_SIZE -> compressedSize = in.readLong();
                    case ColumnMetadataField.DATA_PAGE_OFFSET -> dataPageOffset = in.readLong();
                    case ColumnMetadataField.DICTIONARY_PAGE_OFFSET -> dictionaryPageOffset = in.readLong();
                    case ColumnMetadataField.STATISTICS -> statistics = Statistics.read(in);
                    case ColumnMetadataField.ENCODING_STATS -> {
                        dataPageCount = 0;
                        for (int remaining = in.readListSize(); remaining > 0; remaining--) {
                            readPageEncodingStats(in);
                        }
                    }
                    case ColumnMetadataField.BLOOM_FILTER_OFFSET -> bloomFilterOffset = in.readLong();
                    case ColumnMetadataField.BLOOM_FILTER_LENGTH -> bloomFilterLength = in.readInt();
                    default -> in.skipValue(field);
                }
            }
        }

        private void readEncodings(ThriftReader in) {
            for (int remaining = in.readListSize(); remaining > 0; remaining--) {
                Encoding encoding = Encoding.of(in.readInt());
                encodings.add(encoding);
                hasDictionaryEncoding |= encoding.usesDictionary();
                hasNonDictionaryEncoding |=
                        !encoding.usesDictionary() && encoding != Encoding.RLE && encoding != Encoding.BIT_PACKED;
            }
        }

        private void readPageEncodingStats(ThriftReader in) {
            PageHeader.Type type = PageHeader.Type.OTHER;
            Encoding encoding = Encoding.UNKNOWN;
            int count = 0;
            for (int field = in.readFirstField(); field != END; field = in.readNextField(field)) {
                switch (field) {
                    case PageEncodingStatsField.TYPE -> type = PageHeader.Type.of(in.readInt());
                    case PageEncodingStatsField.ENCODING -> encoding = Encoding.of(in.readInt());
                    case PageEncodingStatsField.COUNT -> count = in.readInt();
                    default -> in.skipValue(field);
                }
            }
            if (type.isDataPage()) {
                dataPageCount += count;
                hasNonDictionaryDataPages |= count > 0 && !encoding.usesDictionary();
            }
        }
    }
}
