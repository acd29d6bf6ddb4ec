package io.parquetjdbc.text.common;

import io.parquetjdbc.catalog.FileFormat;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import java.util.List;

/** A text file, with the path that error messages and the {@code filename} column show. */
public record TextFile(StoredFile storedFile, String path) {
    /** The number of upcoming splits whose files a scan prefetches. */
    public static final int PREFETCH_FILE_COUNT = 8;

    public static final long READ_AHEAD_BYTES = 32 << 20;

    public static List<TextFile> listFiles(FileFormat.ReadRequest request) {
        return request.files().stream()
                .map(file -> new TextFile(file.storedFile(), file.path()))
                .toList();
    }

    public ParquetException createError(ErrorCode code, long lineNumber, String reason) {
        return new ParquetException(code, "Cannot read " + path + ", line " + lineNumber + ": " + reason);
    }

    /** Quotes {@code value} for an error message, truncated to 100 characters. */
    public static String quoteValue(String value) {
        return "'" + (value.length() > 100 ? value.substring(0, 100) + "..." : value) + "'";
    }

    /** Prefetches the start of this file, since small remote files would otherwise cost one sequential round trip each. */
    public void prefetchStart(QueryContext context) {
        long maxBytes = Math.min(READ_AHEAD_BYTES, context.workingBytes()) / PREFETCH_FILE_COUNT;
        storedFile.prefetch(0, (int) Math.min(storedFile.size(), maxBytes), context);
    }
}
