package io.parquetjdbc.catalog.commit;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.storage.TemporaryFiles;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file that is written but not committed.
 *
 * <p>The file of an auto-commit statement is created under its final name, which it gets when it is published. A transaction's
 * file is staged: it is created under a temporary name, where the transaction can read it, and is renamed at the commit.
 */
final class PendingFile {
    final Scope scope;

    /** Relative to the scope's directory. The name of a staged part file changes at the commit. */
    final String path;

    /** The extension of the file's format, which may differ from that of its name. */
    final String extension;

    /** Whether its name is generated. A part file's name is unique, so it is published without a check. */
    final boolean isPart;

    final NewFile file;

    /** Whether it may overwrite a file that the commit does not claim. */
    boolean replaces;

    /** Whether it takes the position of an existing file, so that its final name derives from {@link #path}. */
    boolean keepsPosition;

    private final List<String> absoluteSegments;

    private final @Nullable String temporaryName;
    private @Nullable StoredFile stagedFile;

    PendingFile(
            Scope scope,
            String path,
            String extension,
            boolean isPart,
            boolean replaces,
            boolean isStaged,
            List<StoredFile> predecessors,
            QueryContext context) {
        this.scope = scope;
        this.path = path;
        this.extension = extension;
        this.isPart = isPart;
        this.replaces = replaces;
        this.absoluteSegments = RelativePaths.toAbsoluteSegments(scope.directory(), path);
        this.temporaryName = isStaged ? TemporaryFiles.createName() : null;
        this.file = scope.directory()
                .createFile(
                        temporaryName != null ? List.of(temporaryName) : RelativePaths.split(path),
                        predecessors.stream()
                                .map(predecessor ->
                                        predecessor instanceof AliasFile alias ? alias.content() : predecessor)
                                .toList(),
                        context);
    }

    List<String> toAbsoluteSegments() {
        return absoluteSegments;
    }

    /** Publishes a staged file under its temporary name, which makes it readable. The file then persists even if this process dies. */
    synchronized StoredFile stage(QueryContext context) {
        if (stagedFile == null) {
            file.publish(true);
            file.close();
            stagedFile = requireNonNull(scope.directory().findFile(List.of(requireNonNull(temporaryName)), context));
        }
        return stagedFile;
    }

    /** Publishes the file at {@code target}, relative to the scope's directory. Only a staged file can have a target other than {@link #path}. */
    void publish(String target, QueryContext context) {
        if (temporaryName == null) {
            file.publish(replaces);
        } else {
            scope.directory().move(stage(context), RelativePaths.split(target), replaces, context);
            release();
        }
    }

    /** Transfers ownership of a staged file to the journal that references it. */
    synchronized void release() {
        stagedFile = null;
    }

    synchronized void discard() {
        file.close();
        if (stagedFile != null) {
            stagedFile.delete();
            stagedFile = null;
        }
    }
}
