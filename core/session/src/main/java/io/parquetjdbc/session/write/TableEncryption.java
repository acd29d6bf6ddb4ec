package io.parquetjdbc.session.write;

import io.parquetjdbc.catalog.FooterCache;
import io.parquetjdbc.catalog.StoredTable;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.option.StatementOptions;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.scan.ParquetFileTable;
import io.parquetjdbc.reader.scan.TableFile;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.writer.EncryptionOptions;
import io.parquetjdbc.writer.copy.InheritedEncryption;
import io.parquetjdbc.writer.format.EncryptionSpec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides how the new files of a statement are encrypted: by its option ENCRYPTION_CONFIG, or like the files of its table. */
public final class TableEncryption {
    public static final String OPTION = "encryption_config";

    private TableEncryption() {}

    /** Parses the option, which is present. Returns null if it is {@code false}. */
    static @Nullable EncryptionOptions parseOptions(StatementOptions statementOptions, List<Field> columns) {
        if (Boolean.FALSE.equals(statementOptions.getValue(OPTION))) {
            return null;
        }
        StatementOptions config = new StatementOptions(getStruct(statementOptions, OPTION));
        String footerKeyId = config.getString("footer_key");
        Map<String, Object> keyIdsByName = getStruct(config, "column_keys");
        List<String> keyedColumns = resolveColumnNames(columns, List.copyOf(keyIdsByName.keySet()));
        List<String> keyIds =
                config.castElements("column_keys", keyIdsByName.values(), String.class, "{column: 'key id', ...}");
        List<String> plaintextColumns =
                resolveColumnNames(columns, config.getStringList("plaintext_columns", List.of()));
        boolean hasPlaintextFooter = config.getBoolean("plaintext_footer", false);
        boolean wrapsKeys = config.getBoolean("wrap_keys", false);
        String aadPrefix = config.getString("aad_prefix", "");
        boolean storesAadPrefix = config.getBoolean("store_aad_prefix", true);
        boolean hasCtrPages =
                switch (config.getString("algorithm", "AES_GCM_V1").toUpperCase(Locale.ROOT)) {
                    case "AES_GCM_V1" -> false;
                    case "AES_GCM_CTR_V1" -> true;
                    default -> throw config.createInvalidValueError("algorithm", "AES_GCM_V1 or AES_GCM_CTR_V1");
                };
        ParquetFileFormat.rejectUnknownOptions(config);
        if (footerKeyId == null) {
            throw config.createInvalidValueError("footer_key", "set in ENCRYPTION_CONFIG, to the id of a key");
        }
        Map<String, String> keyIdsByColumn = new HashMap<>();
        for (int i = 0; i < keyIds.size(); i++) {
            keyIdsByColumn.put(keyedColumns.get(i), keyIds.get(i));
        }
        return EncryptionOptions.ofFooterKey(footerKeyId)
                .withColumnKeys(keyIdsByColumn)
                .withPlaintextColumns(new HashSet<>(plaintextColumns))
                .withPlaintextFooter(hasPlaintextFooter)
                .withKeyWrapping(wrapsKeys)
                .withCtrPages(hasCtrPages)
                .withAadPrefix(aadPrefix, storesAadPrefix);
    }

    @SuppressWarnings("unchecked")
    private static Map<String, Object> getStruct(StatementOptions options, String name) {
        return switch (options.getValue(name)) {
            case null -> Map.of();
            case Map<?, ?> struct -> (Map<String, Object>) struct;
            default -> throw options.createInvalidValueError(name, "a struct, written {name: value, ...}");
        };
    }

    private static List<String> resolveColumnNames(List<Field> columns, List<String> names) {
        return TableWriter.findColumnIndexes(columns, names).stream()
                .map(columnIndex -> columns.get(columnIndex).name())
                .toList();
    }

    /**
     * Returns the encryption for rows that are added to {@code table}, or null if all its files are unencrypted. Each column follows the
     * last encrypted file that has it.
     */
    static @Nullable EncryptionSpec findTableSpec(ParquetFileTable table, List<Field> columns, QueryContext context) {
        InheritedEncryption encryption = null;
        for (TableFile tableFile : table.files().reversed()) {
            context.checkCancelled();
            ParquetFile file = tableFile.getParquetFile(context);
            if (file.isEncrypted()) {
                encryption = encryption == null ? new InheritedEncryption(file) : encryption;
                encryption.addMatchingColumns(columns, file);
            }
        }
        return encryption == null ? null : encryption.buildSpec();
    }

    public static void requireUnencryptedFiles(StoredTable table, QueryContext context) {
        requireUnencryptedFiles(
                table.getEntries().stream().map(StoredTable.TableEntry::file).toList(), context);
    }

    /** Throws if one of {@code files} is encrypted. A statement without the option would replace or extend them in plaintext. */
    public static void requireUnencryptedFiles(List<StoredFile> files, QueryContext context) {
        for (StoredFile file : files) {
            context.checkCancelled();
            if (isEncrypted(file, context)) {
                throw new ParquetException(
                        ErrorCode.INVALID_ARGUMENT,
                        file.location() + " is encrypted, and the statement would write plaintext. Add"
                                + " ENCRYPTION_CONFIG {footer_key: 'id'}, or ENCRYPTION_CONFIG false to write plaintext");
            }
        }
    }

    private static boolean isEncrypted(StoredFile file, QueryContext context) {
        try {
            return FooterCache.open(file, context).isEncrypted();
        } catch (ParquetException e) {
            // A file that cannot be parsed may still be replaced.
            if (e.code() == ErrorCode.CORRUPT_FILE || e.code() == ErrorCode.UNSUPPORTED) {
                return false;
            } else if (e.code() == ErrorCode.ACCESS_DENIED && ParquetFile.hasParquetContent(file, context)) {
                return true;
            }
            throw e;
        }
    }
}
