package io.parquetjdbc.catalog;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.error.UrlSecrets;
import java.util.List;

/**
 * A qualified table name or a list of paths in a statement.
 *
 * @param parts the components of the qualified name, or the paths and globs
 */
public record TableName(List<String> parts, boolean isPath, ReadParquetOptions options, TableVersion version)
        implements TableReference {
    public TableName(List<String> parts, boolean isPath) {
        this(parts, isPath, ReadParquetOptions.DEFAULTS, TableVersion.LATEST);
    }

    /** Returns the paths and options of a {@code read_parquet} call as a table name. */
    public static TableName fromCall(TableFunctionCall call) {
        return new TableName(call.getPaths(), true, ReadParquetOptions.parse(call), TableVersion.LATEST);
    }

    /** Parses the string argument of a function, whose parts are separated by dots and are not quoted. */
    public static TableName parseQualifiedName(String text) {
        return new TableName(Splitter.on('.').splitToList(text), false);
    }

    public TableName withVersion(TableVersion newVersion) {
        return new TableName(parts, isPath, options, newVersion);
    }

    /** Returns the same version of the table of this name in {@code schema}. */
    public TableName withSchema(String schema) {
        return new TableName(List.of(schema, getAlias()), false, options, version);
    }

    /** Whether the statement names a version of the table. */
    public boolean hasVersion() {
        return !(version instanceof TableVersion.Latest);
    }

    /** Returns the error for a version of this table, which is {@code description}, such as {@code a view}. */
    public ParquetException createNoVersionsError(String description) {
        return ParquetException.unsupported(
                this + " is " + description + ", which has no versions. Only Delta and Iceberg tables have them");
    }

    /** Returns the schema name, or an empty string for a path. */
    public String getSchema() {
        List<String> qualifiers = parts.subList(0, parts.size() - 1);
        boolean startsWithDefaultSchema =
                !qualifiers.isEmpty() && qualifiers.get(0).equalsIgnoreCase(Catalog.DEFAULT_SCHEMA);
        String schemaPath = String.join("/", qualifiers.subList(startsWithDefaultSchema ? 1 : 0, qualifiers.size()));
        if (isPath) {
            return "";
        }
        return schemaPath.isEmpty() ? Catalog.DEFAULT_SCHEMA : schemaPath;
    }

    public boolean isInDefaultSchema() {
        return getSchema().equals(Catalog.DEFAULT_SCHEMA);
    }
    /** Returns the default alias, which qualifies the table's columns. */
    public String getAlias() {
        String lastPart = parts.get(parts.size() - 1);
        return isPath
                ? removeSecrets(lastPart)
                        .replaceFirst("/+$", "")
                        .replaceFirst(".*/", "")
                        .replaceFirst("(?<=.)\\.[^.]*$", "")
                : lastPart;
    }

    /** Returns {@code path} without the user info and the query that it may have as a URL. */
    static String removeSecrets(String path) {
        return path.contains("://") ? UrlSecrets.removeFromPath(path) : path;
    }

    @Override
    public String toString() {
        return isPath
                ? "'" + String.join("', '", Lists.transform(parts, TableName::removeSecrets)) + "'"
                : String.join(".", parts);
    }
}
