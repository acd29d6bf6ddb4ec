package io.parquetjdbc.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.http.BufferedBodyReceiver;
import io.parquetjdbc.runtime.QueryContext;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** Lists the keys of a bucket, a page at a time. */
record S3ObjectLister(S3BucketClient bucket, QueryContext context) {
    private static final int MAX_KEYS_PER_PAGE = 1000;
    private static final int MAX_PAGE_BYTES = 32 << 20;
    private static final int MAX_KEY_LENGTH = 1024;

    /**
     * The objects and common prefixes of a listing.
     *
     * <p>S3 lists keys in the order of their UTF-8 bytes, but some stores do not.
     */
    record ListResult(List<S3Object> objects, List<String> prefixes) {
        boolean isSorted() {
            return isAscending(objects.stream().map(S3Object::key).toList()) && isAscending(prefixes);
        }

        private static boolean isAscending(List<String> keys) {
            return IntStream.range(1, keys.size()).allMatch(i -> compareKeys(keys.get(i - 1), keys.get(i)) <= 0);
        }
    }

    /** Lists the first entries of {@link #listLevel}: at most {@code maxCount}, and none only if there are none. */
    ListResult listFirstEntries(String prefix, int maxCount) {
        return listPages(
                prefix, Map.of("delimiter", "/"), maxCount, page -> page.objects.isEmpty() && page.prefixes.isEmpty());
    }

    /** Returns true only if a listing is permitted and shows that no object has {@code key}. */
    boolean isConfirmedAbsent(String key) {
        try {
            return !key.equals(findFirstKey(key));
        } catch (ParquetException e) {
            if (e.code() == ErrorCode.ACCESS_DENIED) {
                return false;
            }
            throw e;
        }
    }

    /** A page can be empty and truncated, as after many delete markers. */
    private @Nullable String findFirstKey(String prefix) {
        List<S3Object> objects =
                listPages(prefix, Map.of(), 1, page -> page.objects.isEmpty()).objects();
        return objects.isEmpty() ? null : objects.getFirst().key();
    }

    /** Lists the objects and common prefixes directly below {@code prefix}. */
    ListResult listLevel(String prefix) {
        return listPages(prefix, Map.of("delimiter", "/"), MAX_KEYS_PER_PAGE, page -> true);
    }

    /**
     * Lists the entries of {@link #listLevel} after {@code name}. A store that ignores {@code start-after} returns all
     * entries.
     */
    ListResult listLevelAfter(String prefix, String name) {
        return listPages(
                prefix, Map.of("delimiter", "/", "start-after", prefix + name), MAX_KEYS_PER_PAGE, page -> true);
    }

    /**
     * Lists all objects from the subdirectory {@code firstPrefix} through the subdirectory {@code lastPrefix}. Returns null if the
     * store does not list keys in order.
     */
    @Nullable
    List<S3Object> listRange(String parentPrefix, String firstPrefix, String lastPrefix, int expectedCount) {
        if (firstPrefix.equals(lastPrefix)) {
            return listPages(firstPrefix, Map.of(), MAX_KEYS_PER_PAGE, page -> true)
                    .objects();
        }
        Predicate<S3Object> isAfterRange =
                object -> !object.key().startsWith(lastPrefix) && compareKeys(object.key(), lastPrefix) > 0;
        ListResult listing = listPages(
                parentPrefix,
                Map.of("start-after", firstPrefix),
                Math.min(MAX_KEYS_PER_PAGE, expectedCount),
                page -> page.objects.stream().noneMatch(isAfterRange));
        return listing.isSorted() ? listing.objects() : null;
    }

    static int compareKeys(String key, String other) {
        return Arrays.compareUnsigned(key.getBytes(UTF_8), other.getBytes(UTF_8));
    }

    private ListResult listPages(
            String prefix, Map<String, String> options, int firstPageSize, Predicate<Page> shouldContinue) {
        ListResult result = new ListResult(new ArrayList<>(), new ArrayList<>());
        Map<String, String> query = new HashMap<>(options);
        query.put("max-keys", Integer.toString(firstPageSize));
        Set<String> seenTokens = new HashSet<>();
        while (true) {
            Page page = fetchPage(prefix, query);
            result.objects().addAll(page.objects);
            result.prefixes().addAll(page.prefixes);
            InputSizeLimit.LISTED_FILES.check(
                    (long) result.objects().size() + result.prefixes().size() + seenTokens.size());
            if (page.continuationToken == null || !shouldContinue.test(page)) {
                return result;
            } else if (!seenTokens.add(page.continuationToken)) {
                throw new ParquetException(
                        ErrorCode.IO, "The listing of " + bucket.getLocation(prefix) + " repeats a page");
            }
            query.put("continuation-token", page.continuationToken);
            query.remove("max-keys");
        }
    }

    private Page fetchPage(String prefix, Map<String, String> options) {
        Map<String, String> query = new TreeMap<>(options);
        query.putAll(Map.of("list-type", "2", "encoding-type", "url", "prefix", prefix));
        Page page = new Page(prefix);
        S3Error error = bucket.sendGet("", query, page, context);
        if (error != null) {
            throw error.toException("list " + bucket.getLocation(prefix));
        }
        return page;
    }

    /** One ListObjectsV2 response. It is parsed within the attempt, so that a malformed response is retried. */
    private final class Page extends BufferedBodyReceiver {
        private final String prefix;

        private List<S3Object> objects = List.of();
        private List<String> prefixes = List.of();
        private @Nullable String continuationToken;

        Page(String prefix) {
            super(MAX_PAGE_BYTES);
            this.prefix = prefix;
        }

        @Override
        public void finishBody() throws IOException {
            Map<String, String> fields = new HashMap<>();
            List<S3Object> parsedObjects = new ArrayList<>();
            List<String> commonPrefixes = new ArrayList<>();
            S3XmlParser.parseElements(getBody(), (path, text) -> {
                switch (path) {
                    case "/Contents" ->
                        parsedObjects.add(new S3Object(
                                bucket,
                                String.valueOf(fields.remove("/Contents/Key")),
                                Long.parseLong(fields.remove("/Contents/Size")),
                                S3Object.unquoteEtag(Objects.requireNonNullElse(fields.remove("/Contents/ETag"), "")),
                                "",
                                parseEpochMillis(fields.remove("/Contents/LastModified"))));
                    case "/CommonPrefixes/Prefix" -> commonPrefixes.add(text);
                    default -> fields.put(path, text);
                }
            });
            continuationToken = "true".equals(fields.get("/IsTruncated")) ? fields.get("/NextContinuationToken") : null;
            if (continuationToken == null && !"false".equals(fields.get("/IsTruncated"))) {
                throw new IOException("the listing has neither IsTruncated=false nor a NextContinuationToken");
            }
            try {
                setResults(
                        parsedObjects,
                        commonPrefixes,
                        "url".equals(fields.get("/EncodingType")) ? SdkHttpUtils::urlDecode : key -> key);
            } catch (IllegalArgumentException e) {
                throw new IOException("the listing has a key with invalid URL encoding", e);
            }
            // The key length limit also bounds the directory depth.
            if (objects.stream()
                            .anyMatch(object -> object.size() < 0
                                    || object.key().length() > MAX_KEY_LENGTH
                                    || !object.etag().matches("[ -~]*"))
                    || prefixes.stream()
                            .anyMatch(commonPrefix ->
                                    commonPrefix.length() > MAX_KEY_LENGTH || !commonPrefix.endsWith("/"))) {
                throw new IOException("the listing has an invalid key, size or ETag");
            }
        }

        /** Returns 0 for a missing or invalid time, since only time travel needs it. */
        private static long parseEpochMillis(@Nullable String time) {
            try {
                return time == null ? 0 : Instant.parse(time).toEpochMilli();
            } catch (DateTimeException | ArithmeticException e) {
                return 0;
            }
        }

        private void setResults(
                List<S3Object> parsedObjects, List<String> commonPrefixes, UnaryOperator<String> decode) {
            objects = parsedObjects.stream()
                    .map(object -> new S3Object(
                            bucket,
                            decode.apply(object.key()),
                            object.size(),
                            object.etag(),
                            "",
                            object.modifiedMillis()))
                    .filter(object -> object.key().startsWith(prefix))
                    .toList();
            prefixes = commonPrefixes.stream()
                    .map(decode)
                    .filter(commonPrefix -> commonPrefix.startsWith(prefix) && commonPrefix.length() > prefix.length())
                    .toList();
        }
    }
}
