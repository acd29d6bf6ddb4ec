package io.parquetjdbc.catalog;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.MetadataCache;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.StoredFile;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The directory of a {@link TableFormat}'s table in one statement. It resolves the paths in the table's log, which, like paths in SQL, must be within the allowed locations. It uses no directory listing, since a listing that is older than the log lacks the files of the latest commits. */
public final class TableRoot {
    /** The formats with {@link TableFormat#hasDataFilesInRoot} that earlier statements found, by the table's location. */
    private static final EngineContext.Component<MetadataCache<String, TableFormat>> DETECTED_FORMATS =
            MetadataCache.createComponent(256, (location, _) -> 128L + location.length());

    private final TableFormat format;
    private final FileTreeNode tableDirectory;
    private final PathResolver pathResolver;

    private TableRoot(TableFormat format, FileTreeNode tableDirectory, PathResolver pathResolver) {
        this.format = format;
        this.tableDirectory = tableDirectory;
        this.pathResolver = pathResolver;
    }

    /** Returns null unless {@code nodes} is one directory that has a registered format. */
    static @Nullable TableRoot find(List<FileTreeNode> nodes, PathResolver pathResolver) {
        if (nodes.size() != 1
                || !(TableConventions.detectConvention(nodes.getFirst())
                        instanceof RegisteredFormat(TableFormat format))) {
            return null;
        }
        FileTreeNode directory = nodes.getFirst();
        if (format.hasDataFilesInRoot()) {
            directory.getContext().getEngine().get(DETECTED_FORMATS).put(directory.getLocation(), format);
        }
        return new TableRoot(format, directory, pathResolver);
    }

    /** Opens {@code node} in the format that an earlier statement found, without listing it. Returns null if there is none or it fails. */
    static @Nullable CatalogTable tryOpenAsDetected(
            FileTreeNode node, PathResolver pathResolver, Function<TableRoot, CatalogTable> opener) {
        MetadataCache<String, TableFormat> formats =
                node.getContext().getEngine().get(DETECTED_FORMATS);
        TableFormat format = formats.get(node.getLocation());
        try {
            return format == null ? null : opener.apply(new TableRoot(format, node, pathResolver));
        } catch (ParquetException e) {
            if (e.code().isStop() || e.code() == ErrorCode.IO || e.code() == ErrorCode.OUT_OF_MEMORY) {
                throw e;
            }
            formats.remove(node.getLocation());
            return null;
        }
    }

    /** Returns the root for the tables of {@code catalog}, in which only absolute paths in the allowed locations exist. */
    static TableRoot ofCatalog(ExternalCatalog catalog, PathResolver pathResolver) {
        return new TableRoot(catalog.getFormat(), pathResolver.getRoot(), pathResolver);
    }

    TableFormat getFormat() {
        return format;
    }

    public String getLocation() {
        return tableDirectory.getLocation();
    }

    public boolean isRemote() {
        return tableDirectory.isRemote();
    }

    /** Returns a subdirectory, such as the format's marker. It must exist unless the format {@link TableFormat#hasDataFilesInRoot}; then a missing one lists as empty. */
    public Directory getSubdirectory(String name) {
        return format.hasDataFilesInRoot()
                ? tableDirectory.asDirectory().resolve(List.of(name))
                : requireNonNull(tableDirectory.findChild(name), name).asDirectory();
    }

    /** Returns the key by which the files of a plain directory are sorted, for formats that define no file order. */
    public static String getSortKey(String path) {
        return FileTreeNode.toSortKey(path);
    }

    /** In a log, unlike in SQL, a leading {@code ~} is part of a name. */
    private static boolean isAbsolute(String path) {
        return !path.startsWith("~") && PathResolver.isAbsolute(path);
    }

    /** Returns the file at {@code path}, which is absolute or relative to the table's directory, or null. */
    public @Nullable StoredFile findFile(String path) {
        return resolveFile(path, (directory, segments) -> directory.findFile(segments, getContext()));
    }

    /** Returns the file at {@code path}, or throws if it does not exist. */
    public StoredFile getFile(String path) {
        return requireFound(findFile(path), path);
    }

    /** Returns a data file as the log describes it; see {@link Directory#findImmutableFile}. */
    public StoredFile getImmutableFile(String path, long size, String version) {
        return requireFound(
                resolveFile(
                        path,
                        (directory, segments) -> directory.findImmutableFile(segments, size, version, getContext())),
                path);
    }

    /** Returns the value of {@code _file} for {@code path}. */
    public String getDisplayPath(String path) {
        return isAbsolute(path) ? path : tableDirectory.resolvePath(path);
    }

    private @Nullable StoredFile resolveFile(
            String path, BiFunction<Directory, List<String>, @Nullable StoredFile> lookup) {
        BiFunction<FileTreeNode, List<String>, @Nullable StoredFile> findBelow = (root, segments) -> {
            if (root.isDirectory()) {
                return lookup.apply(root.asDirectory(), segments);
            }
            return segments.isEmpty() ? root.asFile() : null;
        };
        return isAbsolute(path)
                ? pathResolver.resolveAbsolutePath(path, findBelow)
                : findBelow.apply(tableDirectory, PathResolver.splitPath(path));
    }

    private StoredFile requireFound(@Nullable StoredFile file, String path) {
        if (file == null) {
            throw new ParquetException(
                    ErrorCode.FILE_NOT_FOUND,
                    "The log of the " + format.getName() + " table " + tableDirectory.getLocation() + " names " + path
                            + ", which does not exist");
        }
        return file;
    }

    public QueryContext getContext() {
        return tableDirectory.getContext();
    }
}
