package io.parquetjdbc.catalog.commit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The files that a write removes from a table. The commit fails unless they are unchanged, and deletes them.
 *
 * @param extension the extension of the table's format; files of other formats are preserved
 * @param files the existing files, by path relative to the scope's directory
 * @param lister lists the current files of the scope
 */
public record Claim(Kind kind, Scope scope, String extension, Map<String, StoredFile> files, Lister lister) {
    public enum Kind {
        /** Creates a table, so that another writer's files cause FILE_EXISTS. */
        CREATE,
        /** Replaces a table, which must still have exactly the claimed files. */
        REPLACE,
        /** Like {@link #REPLACE}, and also removes the {@code _SUCCESS} file. */
        DROP,
        /** Removes some files of a table. Its other files may change, but the table must keep one. */
        PART_OF_TABLE,
        /** Removes some files of a directory that several tables share. */
        PART_OF_SCHEMA,
        /** Removes nothing, but the table must still have exactly the claimed files. */
        UNCHANGED;

        boolean isPartial() {
            return this == PART_OF_TABLE || this == PART_OF_SCHEMA;
        }
    }

    public interface Lister {
        Map<String, StoredFile> listFiles(StorageView view, QueryContext context);
    }

    /** Whether {@code fileName} ends in {@code extension}, with or without {@code .gz} on either. */
    public static boolean hasFormat(String fileName, String extension) {
        String extensionWithoutGz = extension.replaceFirst("\\.gz$", "");
        return fileName.endsWith(extensionWithoutGz) || fileName.endsWith(extensionWithoutGz + ".gz");
    }

    Map<String, StoredFile> getRemovedFiles() {
        return kind == Kind.UNCHANGED ? Map.of() : files;
    }

    Claim withFiles(Map<String, StoredFile> newFiles) {
        return new Claim(kind, scope, extension, newFiles, lister);
    }

    /** Returns the absolute segments of each of {@code paths}, which are relative to the scope's directory. */
    Stream<List<String>> toAbsolutePaths(Collection<String> paths) {
        List<String> directory = RelativePaths.toAbsoluteSegments(scope.directory(), "");
        return paths.stream().map(path -> RelativePaths.append(directory, path));
    }

    /** @param isRemoved whether the same commit removes the file with these absolute segments */
    void checkUnchanged(Map<String, StoredFile> currentFiles, Predicate<List<String>> isRemoved) {
        boolean hasClaimedFiles = files.entrySet().stream()
                .allMatch(file -> currentFiles.containsKey(file.getKey())
                        && isSameFile(file.getValue(), requireNonNull(currentFiles.get(file.getKey()))));
        if (hasClaimedFiles
                && (kind.isPartial()
                        || toAbsolutePaths(Sets.difference(currentFiles.keySet(), files.keySet()))
                                .allMatch(isRemoved))) {
            return;
        }
        throw kind == Kind.CREATE ? ParquetException.exists(scope.getLocation()) : createConflictError();
    }

    ParquetException createConflictError() {
        return new ParquetException(
                ErrorCode.FILE_CHANGED,
                "Another writer changed " + scope.getLocation()
                        + " before this change of it was committed. Run the statement again");
    }

    /** Compares only sizes for an {@link AliasFile}, since recovery renames the file and so changes its other metadata. */
    private static boolean isSameFile(StoredFile previous, StoredFile current) {
        return previous instanceof AliasFile ? previous.size() == current.size() : previous.hasSameMetadata(current);
    }
}
