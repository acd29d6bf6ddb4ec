package io.parquetjdbc.reader.crypto;

/** The kinds of separately encrypted structures. */
public enum ModuleType {
    FOOTER(0, "footer"),
    COLUMN_METADATA(1, "column metadata"),
    DATA_PAGE(2, "data page"),
    DICTIONARY_PAGE(3, "dictionary page"),
    DATA_PAGE_HEADER(4, "header of data page"),
    DICTIONARY_PAGE_HEADER(5, "dictionary page header"),
    COLUMN_INDEX(6, "column index"),
    OFFSET_INDEX(7, "offset index"),
    BLOOM_FILTER_HEADER(8, "Bloom filter header"),
    BLOOM_FILTER_BITSET(9, "Bloom filter");

    /** The type's byte in an AAD. */
    final byte code;

    private final String description;

    ModuleType(int code, String description) {
        this.code = (byte) code;
        this.description = description;
    }

    boolean hasPageOrdinal() {
        return this == DATA_PAGE || this == DATA_PAGE_HEADER;
    }

    String describeModule(int pageOrdinal) {
        return "the encrypted " + description + (hasPageOrdinal() ? " " + pageOrdinal : "");
    }
}
