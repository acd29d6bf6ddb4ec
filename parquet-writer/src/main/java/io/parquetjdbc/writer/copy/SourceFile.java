package io.parquetjdbc.writer.copy;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.format.ByteRange;
import io.parquetjdbc.reader.format.ColumnChunk;
import io.parquetjdbc.reader.format.Footer;
import io.parquetjdbc.reader.format.RowGroup;
import io.parquetjdbc.reader.format.ThriftFields;
import io.parquetjdbc.reader.format.ThriftFields.FileMetadataField;
import io.parquetjdbc.reader.format.WriterVersion;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.reader.schema.SchemaReader;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.writer.format.ThriftStruct;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A file whose pages can be copied, with its footer both parsed and as a raw Thrift structure. */
final class SourceFile {
    private final ParquetFile file;
    private final ThriftStruct metadata;
    private final List<SourceGroup> rowGroups = new ArrayList<>();

    /** A non-empty row group, both parsed and as its raw {@code RowGroup} structure. */
    record SourceGroup(RowGroup parsed, ThriftStruct struct) {}

    /** Reads the footer. Throws {@link ParquetException} if the pages would not be valid in another file. */
    static SourceFile open(StoredFile storedFile, QueryContext context) {
        ParquetFile file = ParquetFile.open(storedFile, context);
        if (file.isEncrypted()) {
            throw ParquetException.unsupported(
                    storedFile.location() + " is encrypted, and its pages are valid only at their"
                            + " position in that file, so they cannot be copied. Use COPY with ENCRYPTION_CONFIG");
        }
        return readMetadata(file, context);
    }

    /** Like {@link #open}, and accepts an encrypted file, of which only the footer's entries may be used. */
    static SourceFile readMetadata(ParquetFile file, QueryContext context) {
        byte[] footer = file.readFooterBytes(context);
        try {
            return new SourceFile(file, ThriftStruct.parse(footer));
        } catch (RuntimeException e) {
            throw ParquetException.whileReading(file.getStoredFile().location(), e);
        }
    }

    private SourceFile(ParquetFile file, ThriftStruct metadata) {
        this.file = file;
        this.metadata = metadata;
        if (file.getFooter().writerVersion().understatesChunkLength()) {
            throw ParquetException.unsupported("its writer, " + getCreatedBy()
                    + ", recorded wrong lengths for its column chunks. Rewrite it with COPY first");
        }
        List<ThriftStruct> rowGroupStructs = metadata.getStructs(FileMetadataField.ROW_GROUPS);
        checkCount(
                "row_groups",
                rowGroupStructs.size(),
                file.getFooter().rowGroups().size());
        metadata.remove(FileMetadataField.ROW_GROUPS).removeExtension();
        // Lists are parsed lazily. Parse them now, so that the error for a corrupt one names this file.
        IntStream.of(FileMetadataField.SCHEMA, FileMetadataField.KEY_VALUE_METADATA, FileMetadataField.COLUMN_ORDERS)
                .forEach(metadata::getStructs);
        rowGroupStructs.forEach(group -> group.getStructs(ThriftFields.RowGroupField.SORTING_COLUMNS));
        for (RowGroup group : file.getFooter().rowGroups()) {
            if (group.getRowCount() > 0 && group.getColumnChunkCount() > 0 && !file.isEncrypted()) {
                IntStream.range(0, group.getColumnChunkCount())
                        .mapToObj(group::getColumnChunk)
                        .forEach(this::checkChunk);
                rowGroups.add(new SourceGroup(
                        group, rowGroupStructs.get(group.getIndex()).removeExtension()));
            }
        }
    }

    /** The two parsers of a footer disagree on the length of a list if its field occurs twice with different types or values. */
    static void checkCount(String fieldName, int count, int expectedCount) {
        if (count != expectedCount) {
            throw ParquetException.corrupt("the footer has conflicting " + fieldName + " lists of " + count + " and "
                    + expectedCount + " elements");
        }
    }

    private void checkChunk(ColumnChunk chunk) {
        ByteRange pages = chunk.pageRange();
        if (chunk.isExternal()) {
            throw ParquetException.unsupported("a column is stored in another file, so it cannot be copied");
        } else if (pages.length() == 0) {
            throw ParquetException.corrupt(
                    "the column chunk at offset " + pages.offset() + " has total_compressed_size=0");
        }
        file.checkDataRange("the column chunk", pages.offset(), pages.length());
    }

    ParquetFile getFile() {
        return file;
    }

    String getLocation() {
        return file.getStoredFile().location();
    }

    /** Returns the footer without its row groups. */
    ThriftStruct getMetadata() {
        return metadata;
    }

    String getCreatedBy() {
        return metadata.getString(FileMetadataField.CREATED_BY);
    }

    Map<String, String> getKeyValues() {
        return file.getFooter().keyValueMetadata();
    }

    /** Whether the columns would be read as they are now from a footer with {@code keyValues} and {@code writer}. */
    boolean hasSameColumnsUnder(Map<String, String> keyValues, WriterVersion writer) {
        Footer modifiedFooter = new Footer(file.getFooter().schema(), List.of(), keyValues, writer, List.of(), false);
        return SchemaReader.readColumns(modifiedFooter).equals(file.getColumns());
    }

    List<SourceGroup> getRowGroups() {
        return rowGroups;
    }

    List<ColumnDescriptor> getLeaves() {
        return file.getColumns().stream().flatMap(ParquetField::getLeaves).toList();
    }
}
