package io.parquetjdbc.catalog.commit;

import com.google.common.base.Splitter;
import io.parquetjdbc.storage.Directory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Operations on journal paths: slash-separated segments, where the empty string is the directory itself. */
public final class RelativePaths {
    private RelativePaths() {}

    static List<String> split(String path) {
        return path.isEmpty() ? List.of() : Splitter.on('/').splitToList(path);
    }

    public static String join(String directory, String relativePath) {
        return directory.isEmpty() || relativePath.isEmpty()
                ? directory + relativePath
                : directory + "/" + relativePath;
    }

    public static String getParent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    static String getName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** Returns the segments of the canonical location of {@code directory}, followed by those of {@code path}. */
    static List<String> toAbsoluteSegments(Directory directory, String path) {
        List<String> segments = new ArrayList<>(Splitter.onPattern("[/\\\\]")
                .splitToList(directory.getCanonicalLocation().replaceFirst("[/\\\\]$", "")));
        segments.addAll(split(path));
        return segments;
    }

    static List<String> append(List<String> segments, String path) {
        return Stream.concat(segments.stream(), split(path).stream()).toList();
    }

    static boolean startsWith(List<String> path, List<String> prefix) {
        return path.size() >= prefix.size() && path.subList(0, prefix.size()).equals(prefix);
    }

    static boolean areOverlapping(List<String> path, List<String> other) {
        return startsWith(path, other) || startsWith(other, path);
    }

    /** Whether {@code directory} is {@code ancestor} or one of its descendants, after resolving links. */
    public static boolean isWithin(Directory directory, Directory ancestor) {
        return startsWith(toAbsoluteSegments(directory, ""), toAbsoluteSegments(ancestor, ""));
    }

    /** Returns the relative path from {@code from} to {@code to}, or null if they are in different buckets, drives or stores. */
    static @Nullable String relativize(Directory from, Directory to) {
        List<String> source = toAbsoluteSegments(from, "");
        List<String> target = toAbsoluteSegments(to, "");
        int commonPrefixLength = 0;
        while (commonPrefixLength < Math.min(source.size(), target.size())
                && source.get(commonPrefixLength).equals(target.get(commonPrefixLength))) {
            commonPrefixLength++;
        }
        List<String> segments = new ArrayList<>(Collections.nCopies(source.size() - commonPrefixLength, ".."));
        segments.addAll(target.subList(commonPrefixLength, target.size()));
        return commonPrefixLength > 0
                        && toAbsoluteSegments(from.resolve(segments), "").equals(target)
                ? String.join("/", segments)
                : null;
    }
}
