package io.parquetjdbc.iceberg;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.parquetjdbc.catalog.TableRoot;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import java.util.List;
import java.util.regex.Pattern;

/** Resolves the URIs below a table's recorded location against its current directory, so that a copy never reads the original. */
final class RelocatingResolver implements FileResolver {
    private static final Pattern FILE_SCHEME = Pattern.compile("^file:(//localhost(?=/))?");
    private static final Pattern HADOOP_S3_SCHEME = Pattern.compile("^s3[an]:");

    private final TableRoot root;
    private final List<String> recordedSegments;

    RelocatingResolver(TableRoot root, String recordedLocation) {
        this.root = root;
        this.recordedSegments = splitUri(recordedLocation);
    }

    /** One table can record its location in several forms, such as {@code file:///w}, {@code file:/w} and {@code /w}. Iceberg does not URL-encode paths. */
    private static List<String> splitUri(String uri) {
        String path = HADOOP_S3_SCHEME
                .matcher(FILE_SCHEME.matcher(uri).replaceFirst(""))
                .replaceFirst("s3:");
        return Splitter.on(CharMatcher.anyOf("/\\"))
                .omitEmptyStrings()
                .splitToStream(path)
                .filter(segment -> !segment.equals("."))
                .toList();
    }

    private String relocate(String uri) {
        List<String> segments = splitUri(uri);
        int prefixLength = recordedSegments.size();
        return segments.size() > prefixLength
                        && segments.subList(0, prefixLength).equals(recordedSegments)
                ? String.join("/", segments.subList(prefixLength, segments.size()))
                : uri;
    }

    @Override
    public String getLocation() {
        return root.getLocation();
    }

    @Override
    public boolean isRemote() {
        return root.isRemote();
    }

    @Override
    public QueryContext getContext() {
        return root.getContext();
    }

    @Override
    public StoredFile getFile(String uri) {
        return root.getFile(relocate(uri));
    }

    @Override
    public StoredFile getImmutableFile(String uri, long size, String version) {
        return root.getImmutableFile(relocate(uri), size, version);
    }

    @Override
    public String getDisplayPath(String uri) {
        return root.getDisplayPath(relocate(uri));
    }
}
