package io.parquetjdbc.iceberg.rest;

import static io.parquetjdbc.iceberg.rest.RestCatalogProvider.WAREHOUSE;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.catalog.ExternalCatalog;
import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.catalog.TableFormat;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.http.HttpUrl;
import io.parquetjdbc.iceberg.IcebergFormat;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.s3.S3Settings;
import io.parquetjdbc.s3.S3StorageProvider;
import io.parquetjdbc.storage.OptionValues;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.table.MetadataReservation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** One statement's view of a REST catalog. It requests each listing and each table once. Thread-safe. */
final class RestCatalog implements ExternalCatalog {
    /** Reading the columns of a whole catalog must not retain the metadata of all its tables. */
    private static final int MAX_RETAINED_TABLES = 64;

    private static final int MAX_NAMESPACE_DEPTH = 32;

    private final String location;
    private final RestClient client;
    private final TableStorages storages;
    private final QueryContext context;
    private final Map<Namespace, Supplier<List<Namespace>>> childrenByParent = new ConcurrentHashMap<>();
    private final Map<Namespace, Supplier<List<String>>> tableNamesByNamespace = new ConcurrentHashMap<>();
    private final Cache<TableIdentifier, TableLoader> loaders = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(MAX_RETAINED_TABLES)
            .<TableIdentifier, TableLoader>removalListener(
                    removal -> Objects.requireNonNull(removal.getValue()).memory.close())
            .build();

    private final class TableLoader {
        final MetadataReservation memory = new MetadataReservation("parse the metadata of an Iceberg table");
        final Supplier<Optional<RestTable>> table;

        TableLoader(TableIdentifier identifier) {
            table = Suppliers.memoize(() -> Optional.ofNullable(client.loadTable(identifier, memory, context))
                    .map(response -> RestTable.parse(identifier, response, storages)));
        }
    }

    private RestCatalog(String location, RestClient client, TableStorages storages, QueryContext context) {
        this.location = location;
        this.client = client;
        this.storages = storages;
        this.context = context;
    }

    /** Connects to the catalog at {@code urlText}, and returns the function that creates each statement's view. */
    static Function<QueryContext, StorageEntry> connect(String urlText, OptionValues options, QueryContext context) {
        HttpUrl url = HttpUrl.parse(urlText);
        S3Settings s3Settings = S3StorageProvider.parseSettings(options);
        RestClient client = RestClient.connect(
                url,
                options.getString(WAREHOUSE),
                CatalogAuthenticators.createAuthenticator(url, options, s3Settings),
                context);
        TableStorages storages = new TableStorages(client, s3Settings);
        return statementContext ->
                new RestCatalog(RestCatalogProvider.SCHEME_PREFIX + url, client, storages, statementContext);
    }

    private static String getSchemaName(Namespace namespace) {
        return String.join("/", namespace.levels());
    }

    private List<Namespace> listChildren(Namespace parent) {
        if (parent.length() > MAX_NAMESPACE_DEPTH) {
            throw new ParquetException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The namespaces of " + location + " are nested more than " + MAX_NAMESPACE_DEPTH + " levels deep");
        }
        return childrenByParent
                .computeIfAbsent(parent, _ -> Suppliers.memoize(() -> client.listNamespaces(parent, context)))
                .get();
    }

    private List<String> listTableNames(Namespace namespace) {
        return tableNamesByNamespace
                .computeIfAbsent(namespace, _ -> Suppliers.memoize(() -> client.listTableNames(namespace, context)))
                .get();
    }

    /** Applies {@code lister} to {@code namespaces} concurrently, and returns all results in any order. */
    private <T> List<T> listEach(List<Namespace> namespaces, Function<Namespace, List<T>> lister) {
        List<T> results = new ArrayList<>();
        ParallelTasks.forEachRemoteIo(namespaces.size(), context, index -> {
            List<T> items = lister.apply(namespaces.get(index));
            synchronized (results) {
                results.addAll(items);
                InputSizeLimit.LISTED_FILES.check(results.size());
            }
        });
        return results;
    }

    private List<Namespace> listNamespaces() {
        List<Namespace> namespaces = new ArrayList<>();
        for (List<Namespace> level = listChildren(Namespace.empty());
                !level.isEmpty();
                level = listEach(level, this::listChildren)) {
            namespaces.addAll(level);
            InputSizeLimit.LISTED_FILES.check(namespaces.size());
        }
        return namespaces.stream().distinct().toList();
    }

    @Override
    public List<String> listSchemas() {
        return listNamespaces().stream()
                .map(RestCatalog::getSchemaName)
                .sorted()
                .toList();
    }

    @Override
    public List<Catalog.TableListing> listTables() {
        return listEach(
                        listNamespaces(),
                        namespace -> listTableNames(namespace).stream()
                                .map(name -> new Catalog.TableListing(getSchemaName(namespace), name))
                                .toList())
                .stream()
                .sorted(Comparator.comparing(Catalog.TableListing::schema).thenComparing(Catalog.TableListing::name))
                .toList();
    }

    /** Returns the schemas that {@code name} may be in. A leading {@code main} is a namespace if there is one, and otherwise optional. */
    private static List<String> getCandidateSchemas(TableName name) {
        List<String> qualifiers = name.parts().subList(0, name.parts().size() - 1);
        return qualifiers.isEmpty()
                ? List.of(name.getSchema())
                : Stream.of(String.join("/", qualifiers), name.getSchema())
                        .distinct()
                        .toList();
    }

    @Override
    public @Nullable Table findTable(TableName name) {
        for (String schema : getCandidateSchemas(name)) {
            // The exact name needs no listing, which the client may not be allowed to make.
            RestTable table = loadTable(Splitter.on('/').splitToList(schema), name.getAlias());
            Namespace namespace = table == null ? findNamespace(Namespace.empty(), schema) : null;
            String tableName = namespace == null
                    ? null
                    : selectMatch(listTableNames(namespace), Function.identity(), name.getAlias());
            if (namespace != null && tableName != null) {
                table = loadTable(List.of(namespace.levels()), tableName);
            }
            if (table != null) {
                return table;
            }
        }
        return null;
    }

    private @Nullable RestTable loadTable(List<String> levels, String name) {
        // Such a segment would select another resource of the server.
        if (Stream.concat(levels.stream(), Stream.of(name))
                .anyMatch(part -> part.matches("(?s)\\.{0,2}|.*[\\x00\\x1f].*"))) {
            return null;
        }
        TableIdentifier identifier = TableIdentifier.of(Namespace.of(levels.toArray(String[]::new)), name);
        return loaders.asMap()
                .computeIfAbsent(identifier, TableLoader::new)
                .table
                .get()
                .orElse(null);
    }

    /** Returns the descendant of {@code parent} with the name {@code schema}, ignoring case if no name is equal, or null. */
    private @Nullable Namespace findNamespace(Namespace parent, String schema) {
        List<Namespace> children = listChildren(parent);
        Namespace match = selectMatch(children, RestCatalog::getSchemaName, schema);
        for (int slashIndex = schema.indexOf('/');
                match == null && slashIndex >= 0;
                slashIndex = schema.indexOf('/', slashIndex + 1)) {
            Namespace ancestor = selectMatch(children, RestCatalog::getSchemaName, schema.substring(0, slashIndex));
            match = ancestor == null ? null : findNamespace(ancestor, schema);
        }
        return match;
    }

    private static <T> @Nullable T selectMatch(List<T> items, Function<T, String> getName, String name) {
        List<T> matches = IdentifierMatcher.findMatches(items, getName, name);
        if (matches.size() > 1) {
            throw new ParquetException(
                    ErrorCode.UNKNOWN_TABLE,
                    "The name " + name + " could mean \"" + getName.apply(matches.get(0)) + "\" or \""
                            + getName.apply(matches.get(1)) + "\"; write one of those");
        }
        return matches.isEmpty() ? null : matches.getFirst();
    }

    @Override
    public Table getTable(TableName name) {
        Table table = findTable(name);
        if (table != null) {
            return table;
        }
        Namespace namespace = findNamespace(Namespace.empty(), name.getSchema());
        String advice;
        if (namespace == null) {
            advice = name.isInDefaultSchema()
                    ? ". Qualify it with its namespace, or select one with USE. SHOW SCHEMAS lists them"
                    : IdentifierMatcher.formatSuggestion(
                            name.getSchema(),
                            listChildren(Namespace.empty()).stream()
                                    .map(RestCatalog::getSchemaName)
                                    .toList());
        } else if (client.listViewNames(namespace, context).stream().anyMatch(name.getAlias()::equalsIgnoreCase)) {
            throw ParquetException.unsupported(
                    name + " is an Iceberg view, and the views of a catalog are not supported. Query its tables");
        } else {
            advice = IdentifierMatcher.formatSuggestion(name.getAlias(), listTableNames(namespace));
        }
        throw new ParquetException(
                ErrorCode.UNKNOWN_TABLE, "There is no table named " + name + " in " + location + advice);
    }

    @Override
    public TableFormat getFormat() {
        return new IcebergFormat();
    }

    /** No name in SQL can match the catalog itself, as one can match a directory. */
    @Override
    public String name() {
        return location;
    }

    @Override
    public String location() {
        return location;
    }
}
