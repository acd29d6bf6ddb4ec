package io.parquetjdbc.s3;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.StorageEntry;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A bucket, a prefix or an object that a connection names. */
public final class S3Location {
    private static final String BUCKET_NAME = "[A-Za-z\\d][\\w.-]*";
    private static final Pattern URL = Pattern.compile("(?is)s3a?://(" + BUCKET_NAME + ")(?:/(.*?)/*)?");

    private final S3BucketClient bucket;
    private final String key;
    private final RecentObjects recentObjects = new RecentObjects();
    private final boolean isObject;

    private S3Location(
            S3BucketClient bucket, String key, boolean looksLikeFile, boolean mayBeEmpty, QueryContext context) {
        this.bucket = bucket;
        this.key = key;
        this.isObject = isObject(looksLikeFile, mayBeEmpty, context);
    }

    /**
     * Checks that the location exists and is readable. The key in {@code url} is used literally, without URL decoding.
     *
     * @param mayBeEmpty whether a prefix without objects is accepted, as is required to write its first object
     */
    public static S3Location open(String url, S3Settings settings, boolean mayBeEmpty, QueryContext context) {
        rejectUnsupportedBucket(url.substring(url.indexOf("//") + 2));
        Matcher matcher = URL.matcher(url);
        if (!matcher.matches()) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "An S3 location must have the form s3://bucket/prefix, with the credentials in user and password");
        }
        S3BucketClient bucket = S3BucketClient.resolve(matcher.group(1), settings);
        String key = Objects.requireNonNullElse(matcher.group(2), "");
        boolean looksLikeFile = key.matches("(?s).*\\.\\w+") && !url.endsWith("/");
        return new S3Location(bucket, key, looksLikeFile, mayBeEmpty, context);
    }

    /** Returns the root of the bucket {@code name}, without a request. It is for lookups of files, and must not be listed. */
    public static Directory openBucket(String name, S3Settings settings) {
        rejectUnsupportedBucket(name);
        if (!name.matches(BUCKET_NAME)) {
            throw new ParquetException(ErrorCode.INVALID_ARGUMENT, "An S3 location has an invalid bucket name");
        }
        return new S3Directory(S3BucketClient.resolve(name, settings), "");
    }

    /**
     * Rejects bucket types that need other hosts, signatures or sessions. The message omits {@code location}, which may
     * contain credentials.
     */
    private static void rejectUnsupportedBucket(String location) {
        String bucket = location.replaceFirst("(?s)/.*", "");
        String message;
        if (bucket.matches("arn:[^:]*:s3-outposts:.*|.*--op-s3")) {
            message = "S3 on Outposts is not supported";
        } else if (bucket.matches("arn:[^:]*:s3::\\d+:accesspoint.*|.*\\.mrap")) {
            message = "Multi-Region Access Points are not supported; name one of the buckets";
        } else if (bucket.matches(".*--xa?-s3")) {
            message = "Directory buckets (S3 Express One Zone) are not supported";
        } else if (bucket.startsWith("arn:")) {
            message = "Access point ARNs and other ARNs are not supported; name the bucket or the access point's alias";
        } else {
            return;
        }
        throw ParquetException.unsupported(message);
    }

    /**
     * Determines whether {@code key} is an object or a prefix, and throws if it is neither. The likelier is tried first. Each
     * needs only its own permission, so a denial counts only if the other is not found.
     */
    private boolean isObject(boolean looksLikeFile, boolean mayBeEmpty, QueryContext context) {
        if (key.isEmpty()) {
            hasEntries(context);
            return false;
        }
        ParquetException accessError = null;
        for (boolean asObject : new boolean[] {looksLikeFile, !looksLikeFile}) {
            try {
                if (asObject ? S3Object.findObject(bucket, key, context) != null : hasEntries(context)) {
                    return asObject;
                }
            } catch (ParquetException e) {
                if (e.code() != ErrorCode.ACCESS_DENIED) {
                    throw e;
                }
                // A policy for prefix/* denies everything about the key itself, while the prefix is still empty.
                boolean isNewPrefix = asObject && !looksLikeFile && mayBeEmpty;
                accessError = accessError != null || isNewPrefix ? accessError : e;
            }
        }
        if (accessError != null) {
            throw accessError;
        } else if (!mayBeEmpty) {
            throw createNotFoundError(bucket, key);
        }
        return false;
    }

    private boolean hasEntries(QueryContext context) {
        S3ObjectLister.ListResult listing =
                new S3ObjectLister(bucket, context).listFirstEntries(getPrefix(), RecentObjects.MAX_COUNT);
        recentObjects.setObjects(listing.objects());
        return !listing.objects().isEmpty() || !listing.prefixes().isEmpty();
    }

    private String getPrefix() {
        return key.isEmpty() ? "" : key + "/";
    }

    private static ParquetException createNotFoundError(S3BucketClient bucket, String key) {
        return new ParquetException(ErrorCode.FILE_NOT_FOUND, bucket.getLocation(key) + " does not exist");
    }

    /**
     * Returns the current object or directory at this location. Throws {@link ParquetException} if the object no longer
     * exists.
     */
    public StorageEntry resolveEntry(QueryContext context) {
        if (!isObject) {
            return new S3Directory(bucket, getPrefix(), recentObjects);
        }
        StorageEntry entry = S3Object.findObject(bucket, key, context);
        if (entry == null) {
            throw createNotFoundError(bucket, key);
        }
        return entry;
    }
}
