package io.parquetjdbc.catalog;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.storage.StoredFile;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads the files that a table format's metadata describes; see {@link io.parquetjdbc.storage.Directory#findImmutableFile}. */
public final class ImmutableFiles {
    private ImmutableFiles() {}

    /** Applies {@code reader} to {@code describedFile}. If that object is missing or has another size, applies it to the result of {@code lookup}. */
    public static <T> T readFile(
            StoredFile describedFile, Supplier<StoredFile> lookup, Function<StoredFile, T> reader) {
        try {
            return reader.apply(describedFile);
        } catch (ParquetException e) {
            if (!describedFile.isRemote()
                    || (e.code() != ErrorCode.FILE_CHANGED && e.code() != ErrorCode.CORRUPT_FILE)) {
                throw e;
            }
            return reader.apply(lookup.get());
        }
    }
}
