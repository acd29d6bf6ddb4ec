package io.parquetjdbc.writer.copy;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.crypto.LocalKeyWrapping;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.crypto.ChunkEncryption;
import io.parquetjdbc.reader.crypto.FileKey;
import io.parquetjdbc.reader.file.FileDecryptor;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.format.RowGroup;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.FieldNameMatcher;
import io.parquetjdbc.writer.format.EncryptionSpec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Derives the encryption of a new file from the encrypted files whose rows it contains, or whose table it joins. It reuses their keys and key
 * metadata, so each column requires the same key as in its source. A column that no source has gets
 * the footer key. Not thread-safe.
 */
public final class InheritedEncryption {
    private final ParquetFile firstSource;
    private final FileKey footerKey;
    private final Map<String, FileKey> columnKeys = new HashMap<>();
    private final Set<String> plaintextColumns = new HashSet<>();
    private final Set<String> assignedColumns = new HashSet<>();

    /** The key of a column: null for plaintext. */
    private record ColumnEncryption(@Nullable FileKey key, boolean isFooterKey) {
        boolean hasSameReaders(ColumnEncryption other) {
            return isFooterKey == other.isFooterKey && haveSameReaders(key, other.key);
        }
    }

    /** Takes the footer key and the settings from {@code firstSource}, which is encrypted. Throws if the connection lacks that key. */
    public InheritedEncryption(ParquetFile firstSource) {
        this.firstSource = firstSource;
        try {
            this.footerKey =
                    checkReusable(requireNonNull(firstSource.getDecryptor()).getFooterKey());
        } catch (ParquetException e) {
            throw addLocation(firstSource, "", e);
        }
    }

    private static FileKey checkReusable(FileKey key) {
        if (key.isExternal()) {
            throw ParquetException.unsupported("its key material is in a separate file, which is not written."
                    + " Write a new table with COPY and ENCRYPTION_CONFIG");
        }
        return key;
    }

    private static ParquetException addLocation(ParquetFile file, String suffix, ParquetException cause) {
        return new ParquetException(
                cause.code(),
                "Cannot encrypt new data like " + file.getStoredFile().location() + suffix + ": " + cause.getMessage(),
                cause);
    }

    /** Encrypts the new column {@code name} like {@code sourceColumn}, unless an earlier call has assigned its key. */
    public void addColumn(String name, ParquetFile source, ParquetField sourceColumn) {
        if (assignedColumns.add(name)) {
            ColumnEncryption columnEncryption = readColumnEncryption(source, sourceColumn);
            FileKey key = columnEncryption.key();
            if (key == null) {
                plaintextColumns.add(name);
            } else if (!columnEncryption.isFooterKey() || !haveSameReaders(key, footerKey)) {
                columnKeys.put(name, key);
            }
        }
    }

    /** Calls {@link #addColumn} for each of {@code columns} that the encrypted file {@code source} has. */
    public void addMatchingColumns(List<Field> columns, ParquetFile source) {
        int[] fieldIndexes = FieldNameMatcher.matchFields(columns, source.getFields());
        for (int i = 0; i < fieldIndexes.length; i++) {
            if (fieldIndexes[i] >= 0) {
                addColumn(columns.get(i).name(), source, source.getColumns().get(fieldIndexes[i]));
            }
        }
    }

    /** Gives each of {@code columns} that no source has the column key that it has in {@code tableSpec}, if any. */
    public void addMissingColumns(List<Field> columns, Supplier<EncryptionSpec> tableSpec) {
        for (Field column : columns) {
            FileKey key = assignedColumns.add(column.name())
                    ? tableSpec.get().columnKeys().get(column.name())
                    : null;
            if (key != null) {
                columnKeys.put(column.name(), key);
            }
        }
    }

    public EncryptionSpec buildSpec() {
        FileDecryptor decryptor = requireNonNull(firstSource.getDecryptor());
        return new EncryptionSpec(
                footerKey,
                Map.copyOf(columnKeys),
                Set.copyOf(plaintextColumns),
                !decryptor.isFooterEncrypted(),
                decryptor.getAlgorithm().hasCtrPages(),
                decryptor.getAadPrefix(),
                !decryptor.getAlgorithm().needsSuppliedPrefix());
    }

    /** Returns whether the rows of both files, which may be plain, can share one file without a change in who can read them. */
    public static boolean haveSameReaders(ParquetFile left, ParquetFile right) {
        FileDecryptor leftDecryptor = left.getDecryptor();
        FileDecryptor rightDecryptor = right.getDecryptor();
        if (leftDecryptor == null || rightDecryptor == null) {
            return leftDecryptor == null && rightDecryptor == null;
        } else if (leftDecryptor.isFooterEncrypted() != rightDecryptor.isFooterEncrypted()
                || !haveSameReaders(
                        new InheritedEncryption(left).footerKey, new InheritedEncryption(right).footerKey)) {
            return false;
        }
        int[] fieldIndexes = FieldNameMatcher.matchFields(left.getFields(), right.getFields());
        for (int i = 0; i < fieldIndexes.length; i++) {
            if (fieldIndexes[i] >= 0
                    && !readColumnEncryption(left, left.getColumns().get(i))
                            .hasSameReaders(readColumnEncryption(
                                    right, right.getColumns().get(fieldIndexes[i])))) {
                return false;
            }
        }
        return true;
    }

    /** Like {@link #addMatchingColumns}, and returns false if an earlier source gave one of the columns other readers. */
    public boolean tryMergeColumns(List<Field> columns, ParquetFile source) {
        addMatchingColumns(columns, source);
        int[] fieldIndexes = FieldNameMatcher.matchFields(columns, source.getFields());
        for (int i = 0; i < fieldIndexes.length; i++) {
            String name = columns.get(i).name();
            FileKey key = plaintextColumns.contains(name) ? null : columnKeys.getOrDefault(name, footerKey);
            if (fieldIndexes[i] >= 0
                    && !haveSameReaders(
                            key,
                            readColumnEncryption(source, source.getColumns().get(fieldIndexes[i]))
                                    .key())) {
                return false;
            }
        }
        return true;
    }

    private static boolean haveSameReaders(@Nullable FileKey left, @Nullable FileKey right) {
        return left == null ? right == null : (right != null && left.hasSameReaders(right));
    }

    private static ColumnEncryption readColumnEncryption(ParquetFile file, ParquetField column) {
        try {
            List<RowGroup> rowGroups = file.getFooter().rowGroups();
            ColumnEncryption columnEncryption = null;
            for (RowGroup rowGroup : rowGroups.isEmpty() ? rowGroups : rowGroups.subList(0, 1)) {
                for (ColumnDescriptor leaf : column.getLeaves().toList()) {
                    ColumnEncryption leafEncryption = readChunkEncryption(rowGroup, leaf);
                    if (columnEncryption != null && !columnEncryption.hasSameReaders(leafEncryption)) {
                        throw ParquetException.unsupported("its fields have different keys, and a column is written"
                                + " with one key. Write a new table with COPY and ENCRYPTION_CONFIG");
                    }
                    columnEncryption = leafEncryption;
                }
            }
            return columnEncryption != null ? columnEncryption : readDeclaredEncryption(file, column);
        } catch (ParquetException e) {
            throw addLocation(file, ", column " + column.field().name(), e);
        }
    }

    private static ColumnEncryption readChunkEncryption(RowGroup rowGroup, ColumnDescriptor leaf) {
        ChunkEncryption encryption = rowGroup.getColumnChunk(leaf.index()).encryption();
        if (encryption == null) {
            return new ColumnEncryption(null, false);
        }
        ChunkEncryption.Available available = encryption.requireKey();
        return new ColumnEncryption(checkReusable(available.key()), available.isFooterKey());
    }

    private static ColumnEncryption readDeclaredEncryption(ParquetFile file, ParquetField column) {
        FileDecryptor decryptor = requireNonNull(file.getDecryptor());
        String value = file.getFooter()
                .keyValueMetadata()
                .get(EncryptionSpec.COLUMN_KEY_PREFIX + column.field().name());
        if (value == null) {
            return new ColumnEncryption(checkReusable(decryptor.getFooterKey()), true);
        }
        return value.equals(EncryptionSpec.PLAINTEXT_VALUE)
                ? new ColumnEncryption(null, false)
                : new ColumnEncryption(
                        checkReusable(decryptor.getColumnKey(LocalKeyWrapping.decodeBase64(value))), false);
    }
}
