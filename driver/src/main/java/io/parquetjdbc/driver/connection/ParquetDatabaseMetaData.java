package io.parquetjdbc.driver.connection;

import io.parquetjdbc.driver.error.SqlExceptions;
import io.parquetjdbc.driver.result.ForwardOnlyResultSet;
import io.parquetjdbc.session.QueryResult;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The metadata of a connection. It is public because sqlline calls it by reflection. */
public final class ParquetDatabaseMetaData extends EmptyMetadataResults {
    private final ParquetConnection connection;

    ParquetDatabaseMetaData(ParquetConnection connection) {
        super(connection);
        this.connection = connection;
    }

    private ResultSet createResultSet(Function<MetadataResults, QueryResult> query) throws SQLException {
        connection.checkOpen();
        QueryResult result = SqlExceptions.translateExceptions(
                () -> query.apply(new MetadataResults(connection.session, connection.getResultOptions())));
        return new ForwardOnlyResultSet(result, connection.getResultOptions());
    }

    @Override
    ResultSet createEmptyResultSet(String header) throws SQLException {
        return createResultSet(_ -> MetadataResults.createResult(header, Stream.empty()));
    }

    @Override
    public ResultSet getTables(
            @Nullable String catalog,
            @Nullable String schemaPattern,
            @Nullable String tablePattern,
            String @Nullable [] types)
            throws SQLException {
        return createResultSet(
                metadata -> metadata.getTables(matchesEmptyName(catalog) ? schemaPattern : "", tablePattern, types));
    }

    /** Functions belong to no schema. */
    @Override
    public ResultSet getFunctions(
            @Nullable String catalog, @Nullable String schemaPattern, @Nullable String functionPattern)
            throws SQLException {
        return createResultSet(metadata -> metadata.getFunctions(
                matchesEmptyName(catalog) && matchesEmptyName(schemaPattern) ? functionPattern : ""));
    }

    @Override
    public ResultSet getPseudoColumns(
            @Nullable String catalog,
            @Nullable String schemaPattern,
            @Nullable String tablePattern,
            @Nullable String columnPattern)
            throws SQLException {
        return createResultSet(metadata ->
                metadata.getPseudoColumns(matchesEmptyName(catalog) ? schemaPattern : "", tablePattern, columnPattern));
    }

    @Override
    public ResultSet getColumns(
            @Nullable String catalog,
            @Nullable String schemaPattern,
            @Nullable String tablePattern,
            @Nullable String columnPattern)
            throws SQLException {
        return createResultSet(metadata ->
                metadata.getColumns(matchesEmptyName(catalog) ? schemaPattern : "", tablePattern, columnPattern));
    }

    @Override
    public ResultSet getPrimaryKeys(@Nullable String catalog, @Nullable String schema, @Nullable String table)
            throws SQLException {
        return createResultSet(
                metadata -> new KeyMetadataResults(metadata.session(), matchesEmptyName(catalog) ? schema : "", table)
                        .getPrimaryKeys());
    }

    @Override
    public ResultSet getIndexInfo(
            @Nullable String catalog,
            @Nullable String schema,
            @Nullable String table,
            boolean unique,
            boolean approximate)
            throws SQLException {
        return createResultSet(
                metadata -> new KeyMetadataResults(metadata.session(), matchesEmptyName(catalog) ? schema : "", table)
                        .getIndexInfo());
    }

    @Override
    public ResultSet getSchemas(@Nullable String catalog, @Nullable String schemaPattern) throws SQLException {
        return createResultSet(metadata -> metadata.getSchemas(matchesEmptyName(catalog) ? schemaPattern : ""));
    }

    /**
     * Returns whether {@code nameOrPattern} selects objects that have no catalog or schema. The driver has no catalogs.
     */
    private static boolean matchesEmptyName(@Nullable String nameOrPattern) {
        return nameOrPattern == null || nameOrPattern.isEmpty() || nameOrPattern.equals("%");
    }

    @Override
    public ResultSet getTableTypes() throws SQLException {
        return createResultSet(MetadataResults::getTableTypes);
    }

    @Override
    public ResultSet getTypeInfo() throws SQLException {
        return createResultSet(MetadataResults::getTypeInfo);
    }

    @Override
    public boolean isReadOnly() {
        return !connection.session.transaction().isWritable();
    }

    @Override
    public ResultSet getProcedures(
            @Nullable String catalog, @Nullable String schemaPattern, @Nullable String procedurePattern)
            throws SQLException {
        return createResultSet(metadata -> metadata.getProcedures(
                matchesEmptyName(catalog) && matchesEmptyName(schemaPattern) ? procedurePattern : ""));
    }
}
