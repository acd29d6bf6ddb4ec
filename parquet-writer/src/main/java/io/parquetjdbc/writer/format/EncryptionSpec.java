package io.parquetjdbc.writer.format;

import io.parquetjdbc.reader.crypto.FileKey;
import java.util.Map;
import java.util.Set;

/**
 * The keys and settings with which files are encrypted. The footer key encrypts every column that is not listed.
 *
 * @param columnKeys by the name of a top-level column
 * @param aadPrefix empty for none
 */
@SuppressWarnings("ArrayRecordComponent")
public record EncryptionSpec(
        FileKey footerKey,
        Map<String, FileKey> columnKeys,
        Set<String> plaintextColumns,
        boolean hasPlaintextFooter,
        boolean hasCtrPages,
        byte[] aadPrefix,
        boolean storesAadPrefix) {
    /**
     * Only column chunks name their keys. So that rows which are added later get them too, a file without row groups has a footer
     * entry of this prefix and the column's name, with the key metadata in Base64 or {@link #PLAINTEXT_VALUE}.
     */
    public static final String COLUMN_KEY_PREFIX = "parquet-jdbc-column-key:";

    public static final String PLAINTEXT_VALUE = "(plaintext)";
}
