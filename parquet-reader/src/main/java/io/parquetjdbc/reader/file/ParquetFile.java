package io.parquetjdbc.reader.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.format.Footer;
import io.parquetjdbc.reader.format.RowGroup;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.reader.schema.SchemaReader;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.runtime.TraceEventType;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.table.MetadataReservation;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.HeapSizes;
import io.parquetjdbc.vector.LittleEndianBytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Parquet file and its parsed footer. It is thread-safe and keeps no file handle open. */
public final class ParquetFile {
    private static final int MAX_FOOTER_BYTES = 256 << 20;
    /** The size of the first read from the end of the file, which contains the entire footer of most files. */
    private static final int TAIL_BYTES = 16 << 10;

    private static final int MAGIC = LittleEndianBytes.getInt("PAR1".getBytes(UTF_8), 0);
    private static final int ENCRYPTED_MAGIC = LittleEndianBytes.getInt("PARE".getBytes(UTF_8), 0);

    private static final String READ_PURPOSE = "read a footer";

    private static final int OBJECT_BYTES = 768;
    /** A {@code SchemaElement}, its {@link ParquetField} and its {@code ColumnDescriptor}. */
    private static final int SCHEMA_ELEMENT_BYTES = 272;

    private final StoredFile storedFile;
    private final Footer footer;
    private final @Nullable FileDecryptor decryptor;
    private final List<ParquetField> columns;
    private final int footerBytes;
    private final long retainedBytes;

    private ParquetFile(StoredFile storedFile, byte[] footerBytes, boolean isFooterEncrypted, QueryContext context) {
        this.storedFile = storedFile;
        Footer plaintextFooter = isFooterEncrypted ? null : Footer.parse(footerBytes);
        if (plaintextFooter == null || plaintextFooter.isSigned()) {
            this.decryptor = new FileDecryptor(storedFile, footerBytes, isFooterEncrypted, context);
            this.footer = decryptor.parseFooter();
        } else {
            this.decryptor = null;
            this.footer = plaintextFooter;
        }
        this.columns = SchemaReader.readColumns(footer);
        this.footerBytes = footerBytes.length;
        long bytes = OBJECT_BYTES
                + (decryptor == null ? 0 : decryptor.estimateRetainedBytes())
                + HeapSizes.getArrayBytes(footerBytes.length)
                + (long) SCHEMA_ELEMENT_BYTES * footer.schema().size();
        for (RowGroup rowGroup : footer.rowGroups()) {
            bytes += rowGroup.estimateRetainedBytes();
        }
        for (String value : footer.keyValueMetadata().values()) {
            bytes += value.length();
        }
        this.retainedBytes = bytes;
    }

    public static ParquetFile open(StoredFile storedFile, QueryContext context) {
        try (TraceEventType.Span span = TraceEventType.FOOTER.startSpan(storedFile.location());
                StoredFile.Handle handle = storedFile.open(context);
                MetadataReservation memory = new MetadataReservation(READ_PURPOSE)) {
            byte[] tail = readTail(handle, storedFile.size());
            byte[] footer = readFooter(handle, storedFile.size(), tail, memory, context);
            span.add(footer.length);
            return new ParquetFile(
                    storedFile, footer, LittleEndianBytes.getInt(tail, tail.length - 4) == ENCRYPTED_MAGIC, context);
        } catch (RuntimeException e) {
            throw ParquetException.whileReading(storedFile.location(), e);
        }
    }

    /** Returns the serialized footer in plaintext, including the fields that {@link Footer} does not retain. */
    public byte[] readFooterBytes(QueryContext context) {
        if (decryptor != null) {
            return decryptor.getFooterBytes().clone();
        }
        try (StoredFile.Handle handle = storedFile.open(context);
                MetadataReservation memory = new MetadataReservation(READ_PURPOSE)) {
            return readFooter(handle, storedFile.size(), readTail(handle, storedFile.size()), memory, context);
        } catch (RuntimeException e) {
            throw ParquetException.whileReading(storedFile.location(), e);
        }
    }

    /** Returns whether the file starts with a Parquet magic number, even if it is truncated or encrypted. */
    public static boolean hasParquetContent(StoredFile storedFile, QueryContext context) {
        try (StoredFile.Handle handle = storedFile.open(context)) {
            return startsWithMagic(handle, storedFile.size());
        } catch (RuntimeException e) {
            throw ParquetException.whileReading(storedFile.location(), e);
        }
    }

    private static boolean startsWithMagic(StoredFile.Handle handle, long fileSize) {
        byte[] head = new byte[4];
        handle.read(0, head, 0, (int) Math.min(fileSize, head.length));
        return LittleEndianBytes.getInt(head, 0) == MAGIC || LittleEndianBytes.getInt(head, 0) == ENCRYPTED_MAGIC;
    }

    private static byte[] readTail(StoredFile.Handle handle, long fileSize) {
        byte[] tail = new byte[(int) Math.min(fileSize, TAIL_BYTES)];
        handle.read(fileSize - tail.length, tail, 0, tail.length);
        return tail;
    }

    private static byte[] readFooter(
            StoredFile.Handle handle, long fileSize, byte[] tail, MetadataReservation memory, QueryContext context) {
        int magic = fileSize < 12 ? 0 : LittleEndianBytes.getInt(tail, tail.length - 4);
        if (magic != MAGIC && magic != ENCRYPTED_MAGIC) {
            throw ParquetException.corrupt(
                    startsWithMagic(handle, fileSize)
                            ? "the file has no footer, so it is truncated or is still being written"
                            : "it is not a Parquet file");
        }
        int footerLength = LittleEndianBytes.getInt(tail, tail.length - 8);
        if (footerLength <= 0 || footerLength > fileSize - 12) {
            throw ParquetException.corrupt(
                    "footer length " + footerLength + " is out of range for file size " + fileSize);
        }
        long limit =
                Math.min(MAX_FOOTER_BYTES, context.getEngine().getMemoryPool().getLimit() / 4);
        if (footerLength > limit) {
            throw new ParquetException(
                    ErrorCode.LIMIT_EXCEEDED, "its footer of " + footerLength + " bytes exceeds the limit of " + limit);
        }
        // Many threads read footers at once, and parsing one takes about as much memory again.
        memory.add(2 * HeapSizes.getArrayBytes(footerLength), context);
        byte[] bytes = new byte[footerLength];
        int footerBytesInTail = Math.min(footerLength, tail.length - 8);
        System.arraycopy(
                tail, tail.length - 8 - footerBytesInTail, bytes, footerLength - footerBytesInTail, footerBytesInTail);
        handle.read(fileSize - 8 - footerLength, bytes, 0, footerLength - footerBytesInTail);
        return bytes;
    }

    public StoredFile getStoredFile() {
        return storedFile;
    }

    public Footer getFooter() {
        return footer;
    }

    /** Returns null if the file is not encrypted. */
    public @Nullable FileDecryptor getDecryptor() {
        return decryptor;
    }

    public boolean isEncrypted() {
        return decryptor != null;
    }

    /** Returns the top-level columns. */
    public List<ParquetField> getColumns() {
        return columns;
    }

    /** Returns the names and types of the top-level columns. */
    public List<Field> getFields() {
        return columns.stream().map(ParquetField::field).toList();
    }

    public long getRowCount() {
        return footer.rowGroups().stream().mapToLong(RowGroup::getRowCount).sum();
    }

    /** Returns the offset at which the pages and indexes end and the footer starts. */
    public long getDataEndOffset() {
        return storedFile.size() - 8 - footerBytes;
    }

    /** Returns whether {@code length} bytes at {@code offset} are between the start of the file and its footer. */
    public boolean containsDataRange(long offset, long length) {
        return offset > 0 && length >= 0 && length <= getDataEndOffset() - offset;
    }

    /**
     * Throws CORRUPT_FILE unless {@link #containsDataRange} is true. {@code subject} names the range in the message.
     */
    public void checkDataRange(String subject, long offset, long length) {
        if (!containsDataRange(offset, length)) {
            throw ParquetException.corrupt(subject + " at offset " + offset + " with length " + length
                    + " is outside the file's data, which ends at offset " + getDataEndOffset());
        }
    }

    /** Returns the approximate heap size of this object after its column chunks have been parsed. */
    public long estimateRetainedBytes() {
        return retainedBytes;
    }
}
