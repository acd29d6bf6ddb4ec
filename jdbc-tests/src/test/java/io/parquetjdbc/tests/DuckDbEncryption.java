package io.parquetjdbc.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.apache.parquet.format.AesGcmV1;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.EncryptionAlgorithm;
import org.apache.parquet.format.FileCryptoMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/**
 * Encrypts a plain file in DuckDB's layout: no AADs, no file id, no {@code crypto_metadata}, and plaintext sizes in page headers.
 * DuckDB itself writes it only with an extension that it would download.
 */
public final class DuckDbEncryption {
    private DuckDbEncryption() {}

    public static byte[] encryptFile(byte[] plainFile, byte[] key) throws IOException, GeneralSecurityException {
        int footerLength =
                ByteBuffer.wrap(plainFile).order(ByteOrder.LITTLE_ENDIAN).getInt(plainFile.length - 8);
        FileMetaData footer = Util.readFileMetaData(
                new ByteArrayInputStream(plainFile, plainFile.length - 8 - footerLength, footerLength));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write("PARE".getBytes(UTF_8));
        for (RowGroup rowGroup : footer.row_groups) {
            rowGroup.setFile_offset(out.size());
            for (ColumnChunk chunk : rowGroup.columns) {
                chunk.unsetColumn_index_offset();
                chunk.unsetOffset_index_offset();
                chunk.meta_data.unsetBloom_filter_offset();
                encryptPages(plainFile, chunk.meta_data, key, out);
            }
        }
        int footerOffset = out.size();
        Util.writeFileCryptoMetaData(new FileCryptoMetaData(EncryptionAlgorithm.AES_GCM_V1(new AesGcmV1())), out);
        ByteArrayOutputStream footerBytes = new ByteArrayOutputStream();
        Util.writeFileMetaData(footer, footerBytes);
        writeModule(footerBytes.toByteArray(), key, out);
        writeInt(out.size() - footerOffset, out);
        out.write("PARE".getBytes(UTF_8));
        return out.toByteArray();
    }

    private static void encryptPages(byte[] plainFile, ColumnMetaData chunk, byte[] key, ByteArrayOutputStream out)
            throws IOException, GeneralSecurityException {
        boolean hasDictionary = chunk.isSetDictionary_page_offset();
        ByteArrayInputStream pages = new ByteArrayInputStream(
                plainFile, (int) (hasDictionary ? chunk.dictionary_page_offset : chunk.data_page_offset), (int)
                        chunk.total_compressed_size);
        int startOffset = out.size();
        chunk.setData_page_offset(startOffset);
        while (pages.available() > 0) {
            PageHeader header = Util.readPageHeader(pages);
            header.unsetCrc();
            ByteArrayOutputStream headerBytes = new ByteArrayOutputStream();
            Util.writePageHeader(header, headerBytes);
            writeModule(headerBytes.toByteArray(), key, out);
            writeModule(pages.readNBytes(header.compressed_page_size), key, out);
            if (header.isSetDictionary_page_header()) {
                chunk.setDictionary_page_offset(startOffset).setData_page_offset(out.size());
            }
        }
        chunk.setTotal_compressed_size(out.size() - startOffset);
    }

    private static void writeModule(byte[] plaintext, byte[] key, ByteArrayOutputStream out)
            throws IOException, GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"));
        byte[] nonce = cipher.getIV();
        byte[] ciphertext = cipher.doFinal(plaintext);
        writeInt(nonce.length + ciphertext.length, out);
        out.write(nonce);
        out.write(ciphertext);
    }

    private static void writeInt(int value, ByteArrayOutputStream out) throws IOException {
        out.write(ByteBuffer.allocate(Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(value)
                .array());
    }
}
