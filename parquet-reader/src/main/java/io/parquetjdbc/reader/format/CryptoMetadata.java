package io.parquetjdbc.reader.format;

import static io.parquetjdbc.reader.format.ThriftReader.END;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.format.ThriftFields.ColumnChunkField;
import io.parquetjdbc.reader.format.ThriftFields.CryptoField;
import io.parquetjdbc.reader.format.ThriftFields.FileMetadataField;
import org.jspecify.annotations.Nullable;

/** The Thrift structures that describe a file's encryption. */
@SuppressWarnings("ArrayRecordComponent")
public final class CryptoMetadata {
    private static final byte[] NO_BYTES = {};

    private CryptoMetadata() {}

    /**
     * An {@code EncryptionAlgorithm}.
     *
     * @param aadPrefix empty unless the file stores it
     * @param needsSuppliedPrefix whether the file has an AAD prefix that it does not store
     */
    public record Algorithm(boolean hasCtrPages, byte[] aadPrefix, byte[] fileId, boolean needsSuppliedPrefix) {
        private static Algorithm read(ThriftReader in) {
            int member = in.readFirstField();
            if (member != CryptoField.AES_GCM_V1 && member != CryptoField.AES_GCM_CTR_V1) {
                throw ParquetException.unsupported("it is encrypted with algorithm " + ThriftReader.getFieldId(member)
                        + ", and only AES_GCM_V1 and AES_GCM_CTR_V1 are supported");
            }
            byte[] aadPrefix = NO_BYTES;
            byte[] fileId = NO_BYTES;
            boolean needsSuppliedPrefix = false;
            for (int field = in.readFirstField(); field != END; field = in.readNextField(field)) {
                switch (field) {
                    case CryptoField.AAD_PREFIX -> aadPrefix = in.readBinary();
                    case CryptoField.AAD_FILE_UNIQUE -> fileId = in.readBinary();
                    case CryptoField.SUPPLY_AAD_PREFIX -> needsSuppliedPrefix = in.readBool();
                    default -> in.skipValue(field);
                }
            }
            in.readUnionId();
            return new Algorithm(member == CryptoField.AES_GCM_CTR_V1, aadPrefix, fileId, needsSuppliedPrefix);
        }
    }

    /** A file's algorithm and footer key. {@code endOffset} is the length of the structure that they were read from. */
    public record FileCrypto(Algorithm algorithm, byte[] footerKeyMetadata, int endOffset) {
        /** Reads the {@code FileCryptoMetaData} that precedes an encrypted footer. */
        public static FileCrypto parseCryptoMetadata(byte[] bytes) {
            return parse(bytes, CryptoField.ENCRYPTION_ALGORITHM, CryptoField.KEY_METADATA);
        }

        /** Reads the same two fields from a plaintext footer. */
        public static FileCrypto parseFooter(byte[] bytes) {
            return parse(bytes, FileMetadataField.ENCRYPTION_ALGORITHM, FileMetadataField.FOOTER_SIGNING_KEY_METADATA);
        }

        private static FileCrypto parse(byte[] bytes, int algorithmField, int keyMetadataField) {
            ThriftReader in = new ThriftReader(bytes);
            Algorithm algorithm = null;
            byte[] keyMetadata = NO_BYTES;
            for (int field = in.readFirstField(); field != END; field = in.readNextField(field)) {
                if (field == algorithmField) {
                    algorithm = Algorithm.read(in);
                } else if (field == keyMetadataField) {
                    keyMetadata = in.readBinary();
                } else {
                    in.skipValue(field);
                }
            }
            if (algorithm == null) {
                throw ParquetException.corrupt("the file is encrypted, but has no encryption_algorithm");
            }
            return new FileCrypto(algorithm, keyMetadata, in.getPosition());
        }
    }

    /**
     * The fields of a {@code ColumnChunk} that describe its encryption.
     *
     * @param columnKeyMetadata null unless the chunk has a column key
     * @param encryptedMetadata the module of its {@code ColumnMetaData}, or null if that is in the footer
     */
    public record ChunkCrypto(
            boolean isEncrypted, byte @Nullable [] columnKeyMetadata, byte @Nullable [] encryptedMetadata) {
        public static ChunkCrypto read(ThriftReader in) {
            boolean isEncrypted = false;
            byte[] columnKeyMetadata = null;
            byte[] encryptedMetadata = null;
            for (int field = in.readFirstField(); field != END; field = in.readNextField(field)) {
                switch (field) {
                    case ColumnChunkField.CRYPTO_METADATA -> {
                        isEncrypted = true;
                        columnKeyMetadata = readColumnKeyMetadata(in);
                    }
                    case ColumnChunkField.ENCRYPTED_COLUMN_METADATA -> encryptedMetadata = in.readBinary();
                    default -> in.skipValue(field);
                }
            }
            return new ChunkCrypto(isEncrypted, columnKeyMetadata, encryptedMetadata);
        }

        private static byte @Nullable [] readColumnKeyMetadata(ThriftReader in) {
            byte[] keyMetadata = null;
            for (int member = in.readFirstField(); member != END; member = in.readNextField(member)) {
                if (member != CryptoField.ENCRYPTION_WITH_COLUMN_KEY) {
                    in.skipValue(member);
                    continue;
                }
                keyMetadata = NO_BYTES;
                for (int field = in.readFirstField(); field != END; field = in.readNextField(field)) {
                    if (field == CryptoField.KEY_METADATA) {
                        keyMetadata = in.readBinary();
                    } else {
                        in.skipValue(field);
                    }
                }
            }
            return keyMetadata;
        }
    }
}
