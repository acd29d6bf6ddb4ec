package io.parquetjdbc.reader.format;

import static io.parquetjdbc.reader.format.ThriftReader.BINARY;
import static io.parquetjdbc.reader.format.ThriftReader.BOOL;
import static io.parquetjdbc.reader.format.ThriftReader.BYTE;
import static io.parquetjdbc.reader.format.ThriftReader.I16;
import static io.parquetjdbc.reader.format.ThriftReader.I32;
import static io.parquetjdbc.reader.format.ThriftReader.I64;
import static io.parquetjdbc.reader.format.ThriftReader.LIST;
import static io.parquetjdbc.reader.format.ThriftReader.STRUCT;

/** The fields of {@code parquet.thrift} that are read or written, each as its type plus its id. */
public final class ThriftFields {
    /** The field that every structure reserves for extensions, which may contain offsets into their file. */
    public static final int EXTENSION = BINARY + 32_767;

    /** The same field as the format's examples write it, without the zigzag encoding of its id. */
    public static final int UNENCODED_EXTENSION = BINARY + 0xC000;

    private ThriftFields() {}

    /** {@code FileMetaData}. */
    public static final class FileMetadataField {
        public static final int VERSION = I32 + 1;
        public static final int SCHEMA = LIST + 2;
        public static final int NUM_ROWS = I64 + 3;
        public static final int ROW_GROUPS = LIST + 4;
        public static final int KEY_VALUE_METADATA = LIST + 5;
        public static final int CREATED_BY = BINARY + 6;
        public static final int COLUMN_ORDERS = LIST + 7;
        public static final int ENCRYPTION_ALGORITHM = STRUCT + 8;
        public static final int FOOTER_SIGNING_KEY_METADATA = BINARY + 9;

        /** The member of {@code ColumnOrder} for the order that a type defines. */
        public static final int TYPE_ORDER = STRUCT + 1;

        private FileMetadataField() {}
    }

    public static final class KeyValueField {
        public static final int KEY = BINARY + 1;
        public static final int VALUE = BINARY + 2;

        private KeyValueField() {}
    }

    /** {@code SchemaElement}. */
    public static final class SchemaElementField {
        public static final int TYPE = I32 + 1;
        public static final int TYPE_LENGTH = I32 + 2;
        public static final int REPETITION_TYPE = I32 + 3;
        public static final int NAME = BINARY + 4;
        public static final int NUM_CHILDREN = I32 + 5;
        public static final int CONVERTED_TYPE = I32 + 6;
        public static final int SCALE = I32 + 7;
        public static final int PRECISION = I32 + 8;
        public static final int FIELD_ID = I32 + 9;
        public static final int LOGICAL_TYPE = STRUCT + 10;

        private SchemaElementField() {}
    }

    /** The parameters of the members of {@code LogicalType}. */
    public static final class LogicalTypeField {
        public static final int DECIMAL_SCALE = I32 + 1;
        public static final int DECIMAL_PRECISION = I32 + 2;
        public static final int INTEGER_BIT_WIDTH = BYTE + 1;
        public static final int INTEGER_IS_SIGNED = BOOL + 2;
        public static final int TIME_IS_ADJUSTED_TO_UTC = BOOL + 1;
        public static final int TIME_UNIT = STRUCT + 2;
        public static final int VECTOR_LENGTH = I32 + 1;
        public static final int VARIANT_SPECIFICATION_VERSION = BYTE + 1;

        private LogicalTypeField() {}
    }

    /** {@code RowGroup}. */
    public static final class RowGroupField {
        public static final int COLUMNS = LIST + 1;
        public static final int TOTAL_BYTE_SIZE = I64 + 2;
        public static final int NUM_ROWS = I64 + 3;
        public static final int SORTING_COLUMNS = LIST + 4;
        public static final int FILE_OFFSET = I64 + 5;
        public static final int TOTAL_COMPRESSED_SIZE = I64 + 6;
        public static final int ORDINAL = I16 + 7;

        /** {@code SortingColumn.column_idx}. */
        public static final int SORTING_COLUMN_INDEX = I32 + 1;

        private RowGroupField() {}
    }

    /** {@code ColumnChunk}. */
    public static final class ColumnChunkField {
        public static final int FILE_PATH = BINARY + 1;
        public static final int FILE_OFFSET = I64 + 2;
        public static final int METADATA = STRUCT + 3;
        public static final int OFFSET_INDEX_OFFSET = I64 + 4;
        public static final int OFFSET_INDEX_LENGTH = I32 + 5;
        public static final int COLUMN_INDEX_OFFSET = I64 + 6;
        public static final int COLUMN_INDEX_LENGTH = I32 + 7;
        public static final int CRYPTO_METADATA = STRUCT + 8;
        public static final int ENCRYPTED_COLUMN_METADATA = BINARY + 9;

        private ColumnChunkField() {}
    }

    /** {@code ColumnMetaData}. */
    public static final class ColumnMetadataField {
        public static final int TYPE = I32 + 1;
        public static final int ENCODINGS = LIST + 2;
        public static final int PATH_IN_SCHEMA = LIST + 3;
        public static final int CODEC = I32 + 4;
        public static final int NUM_VALUES = I64 + 5;
        public static final int TOTAL_UNCOMPRESSED_SIZE = I64 + 6;
        public static final int TOTAL_COMPRESSED_SIZE = I64 + 7;
        public static final int DATA_PAGE_OFFSET = I64 + 9;
        public static final int INDEX_PAGE_OFFSET = I64 + 10;
        public static final int DICTIONARY_PAGE_OFFSET = I64 + 11;
        public static final int STATISTICS = STRUCT + 12;
        public static final int ENCODING_STATS = LIST + 13;
        public static final int BLOOM_FILTER_OFFSET = I64 + 14;
        public static final int BLOOM_FILTER_LENGTH = I32 + 15;

        private ColumnMetadataField() {}
    }

    /** {@code PageEncodingStats}. */
    public static final class PageEncodingStatsField {
        public static final int TYPE = I32 + 1;
        public static final int ENCODING = I32 + 2;
        public static final int COUNT = I32 + 3;

        private PageEncodingStatsField() {}
    }

    /** {@code Statistics}. */
    public static final class StatisticsField {
        public static final int LEGACY_MAX = BINARY + 1;
        public static final int LEGACY_MIN = BINARY + 2;
        public static final int NULL_COUNT = I64 + 3;
        public static final int MAX_VALUE = BINARY + 5;
        public static final int MIN_VALUE = BINARY + 6;
        public static final int IS_MAX_VALUE_EXACT = BOOL + 7;
        public static final int IS_MIN_VALUE_EXACT = BOOL + 8;
        public static final int NAN_COUNT = I64 + 9;

        private StatisticsField() {}
    }

    /** {@code ColumnIndex}. */
    public static final class ColumnIndexField {
        public static final int NULL_PAGES = LIST + 1;
        public static final int MIN_VALUES = LIST + 2;
        public static final int MAX_VALUES = LIST + 3;
        public static final int BOUNDARY_ORDER = I32 + 4;
        public static final int NULL_COUNTS = LIST + 5;
        public static final int NAN_COUNTS = LIST + 8;

        private ColumnIndexField() {}
    }

    /** {@code PageLocation}. */
    public static final class PageLocationField {
        public static final int OFFSET = I64 + 1;
        public static final int COMPRESSED_PAGE_SIZE = I32 + 2;
        public static final int FIRST_ROW_INDEX = I64 + 3;

        /** {@code OffsetIndex.page_locations}. */
        public static final int PAGE_LOCATIONS = LIST + 1;

        private PageLocationField() {}
    }

    /** {@code PageHeader}. */
    public static final class PageHeaderField {
        public static final int TYPE = I32 + 1;
        public static final int UNCOMPRESSED_PAGE_SIZE = I32 + 2;
        public static final int COMPRESSED_PAGE_SIZE = I32 + 3;
        public static final int CRC = I32 + 4;
        public static final int DATA_PAGE_HEADER = STRUCT + 5;
        public static final int DICTIONARY_PAGE_HEADER = STRUCT + 7;
        public static final int DATA_PAGE_HEADER_V2 = STRUCT + 8;

        // In the headers of data and dictionary pages.
        public static final int NUM_VALUES = I32 + 1;
        public static final int ENCODING = I32 + 2;
        public static final int DEFINITION_LEVEL_ENCODING = I32 + 3;
        public static final int REPETITION_LEVEL_ENCODING = I32 + 4;
        public static final int STATISTICS = STRUCT + 5;

        // In the header of a version 2 page.
        public static final int V2_ENCODING = I32 + 4;
        public static final int V2_DEFINITION_LEVELS_BYTE_LENGTH = I32 + 5;
        public static final int V2_REPETITION_LEVELS_BYTE_LENGTH = I32 + 6;
        public static final int IS_COMPRESSED = BOOL + 7;
        public static final int V2_STATISTICS = STRUCT + 8;

        // Values of TYPE.
        public static final int DATA_PAGE = 0;
        public static final int DICTIONARY_PAGE = 2;
        public static final int DATA_PAGE_V2 = 3;

        private PageHeaderField() {}
    }

    /** The structures that describe encryption. */
    public static final class CryptoField {
        // In FileCryptoMetaData.
        public static final int ENCRYPTION_ALGORITHM = STRUCT + 1;

        /** In {@code FileCryptoMetaData} and in {@code EncryptionWithColumnKey}. */
        public static final int KEY_METADATA = BINARY + 2;

        // The members of EncryptionAlgorithm, and their fields.
        public static final int AES_GCM_V1 = STRUCT + 1;
        public static final int AES_GCM_CTR_V1 = STRUCT + 2;
        public static final int AAD_PREFIX = BINARY + 1;
        public static final int AAD_FILE_UNIQUE = BINARY + 2;
        public static final int SUPPLY_AAD_PREFIX = BOOL + 3;

        // The members of ColumnCryptoMetaData, and a field of the second.
        public static final int ENCRYPTION_WITH_FOOTER_KEY = STRUCT + 1;
        public static final int ENCRYPTION_WITH_COLUMN_KEY = STRUCT + 2;
        public static final int PATH_IN_SCHEMA = LIST + 1;

        private CryptoField() {}
    }

    /** {@code BloomFilterHeader}. */
    public static final class BloomFilterHeaderField {
        public static final int NUM_BYTES = I32 + 1;
        public static final int ALGORITHM = STRUCT + 2;
        public static final int HASH = STRUCT + 3;
        public static final int COMPRESSION = STRUCT + 4;

        /** The only member of each of the three unions: split blocks, xxHash64 and no compression. */
        public static final int ONLY_MEMBER = STRUCT + 1;

        private BloomFilterHeaderField() {}
    }
}
