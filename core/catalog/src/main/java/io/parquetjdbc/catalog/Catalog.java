package io.parquetjdbc.catalog;

import com.google.common.base.Suppliers;
import io.parquetjdbc.catalog.commit.ListingEditor;
import io.parquetjdbc.catalog.commit.RelativePaths;
import io.parquetjdbc.catalog.commit.StorageView;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.storage.UrlLocation;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of one connection. Immutable and thread-safe. */
public final class Catalog {
    public static final String DEFAULT_SCHEMA = "main";

    /** The value of {@code current_database()}, and of the catalog columns of {@code information_schema}. */
    public static final String DATABASE_NAME = "parquet";

    private final RootResolver location;
    private final List<RootResolver> allowedLocations;
    private final boolean binaryAsText;
    private final ZoneId zone;
    private final @Nullable StorageView view;
    private final ListingEditor listingEditor;
    /** Created on first use, and shared by all catalogs of the connection. */
    private final Supplier<RejectedRows> rejectedRows;

    /** Resolves a connection's location to a file or directory. */
    public interface RootResolver {
        StorageEntry resolveRoot(QueryContext context);
    }

    /** The schema and name of a table, as database metadata lists them. */
    public record TableListing(String schema, String name) {
        public TableName toTableName() {
            return new TableName(List.of(schema, name), false);
        }
    }

    /** Creates a catalog whose locations are resolved again for every statement. */
    public Catalog(RootResolver location, List<RootResolver> allowedLocations, boolean binaryAsText, ZoneId zone) {
        this(
                location,
                allowedLocations,
                binaryAsText,
                zone,
                null,
                ListingEditor.NONE,
                Suppliers.memoize(() -> new RejectedRows()));
    }

    private Catalog(
            RootResolver location,
            List<RootResolver> allowedLocations,
            boolean binaryAsText,
            ZoneId zone,
            @Nullable StorageView view,
            ListingEditor listingEditor,
            Supplier<RejectedRows> rejectedRows) {
        this.rejectedRows = rejectedRows;
        this.view = view;
        this.listingEditor = listingEditor;
        this.location = location;
        this.allowedLocations = allowedLocations;
        this.binaryAsText = binaryAsText;
        this.zone = zone;
    }

    /** Returns a catalog for one statement. Its statement catalogs share the listings of {@code statementView}, with {@code transactionChanges} applied. */
    public Catalog withView(StorageView statementView, ListingEditor transactionChanges) {
        return new Catalog(
                location, allowedLocations, binaryAsText, zone, statementView, transactionChanges, rejectedRows);
    }

    public Catalog withZone(ZoneId newZone) {
        return new Catalog(location, allowedLocations, binaryAsText, newZone, view, listingEditor, rejectedRows);
    }

    /** Releases the memory of the rows that the connection's scans have rejected. */
    public void releaseRejectedRows() {
        rejectedRows.get().evict();
    }

    /** Returns a statement-scoped view of the location, which lists each directory at most once. */
    public StatementCatalog createStatementCatalog(QueryContext context) {
        StorageView listingView = view != null ? view : new StorageView();
        UnaryOperator<RootResolver> withListingView = resolver -> queryContext -> {
            StorageEntry root = resolver.resolveRoot(queryContext);
            return root.isRemote() && (root instanceof UrlLocation || root instanceof ExternalCatalog)
                    ? root
                    : listingView.open(root, listingEditor, queryContext);
        };
        PathResolver pathResolver = new PathResolver(
                withListingView.apply(location),
                allowedLocations.stream().map(withListingView).toList(),
                context);
        listingView.onRelease(pathResolver::clearListings);
        return new StatementCatalog(pathResolver, listingView, binaryAsText, zone, rejectedRows);
    }

    /** Throws if {@code directory}, which need not exist, is local and resolves through symbolic links to a path outside the connection's location and the allowed locations. */
    public void checkWritable(Directory directory, QueryContext context) {
        if (!directory.isRemote()
                && Stream.concat(Stream.of(location), allowedLocations.stream())
                        .noneMatch(root -> root.resolveRoot(context) instanceof Directory allowed
                                && RelativePaths.isWithin(directory, allowed))) {
            throw new ParquetException(
                    ErrorCode.ACCESS_DENIED,
                    "The path " + directory.location()
                            + " leads through a link out of the connection's location. To write there, add the link's target to allowedLocations");
        }
    }
}
