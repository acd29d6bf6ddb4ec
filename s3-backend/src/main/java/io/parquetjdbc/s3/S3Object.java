package io.parquetjdbc.s3;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.http.ContentRange;
import io.parquetjdbc.http.FirstByteReceiver;
import io.parquetjdbc.http.RangeBuffer;
import io.parquetjdbc.http.RangeReceiver;
import io.parquetjdbc.http.RemoteFile;
import io.parquetjdbc.http.Validators;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpMethod;

/**
 * One version of an object.
 *
 * @param etag the ETag without quotes, or empty if it is not known
 * @param logVersion for an object that a table's log describes, what identifies it in caches instead of an ETag; otherwise empty
 * @param modifiedMillis the LastModified of a listed object, or 0; equality ignores it, so that a listed and a requested object are one cache key
 */
record S3Object(S3BucketClient bucket, String key, long size, String etag, String logVersion, long modifiedMillis)
        implements RemoteFile {
    S3Object(S3BucketClient bucket, String key, long size, String etag) {
        this(bucket, key, size, etag, "", 0);
    }

    static String unquoteEtag(String etag) {
        return etag.replace("\"", "");
    }

    /** Returns the object as it is now, or null if there is none. Throws if it may exist and cannot be read. */
    static @Nullable S3Object findObject(S3BucketClient bucket, String key, QueryContext context) {
        FirstByteReceiver receiver = new FirstByteReceiver();
        S3Error error = bucket.sendGet(key, Map.of(), receiver, context);
        if (error == null) {
            HttpResponse.ResponseInfo response = requireNonNull(receiver.getResponseInfo());
            return new S3Object(
                    bucket,
                    key,
                    ContentRange.parse(response, 0).fileSize(),
                    unquoteEtag(response.headers().firstValue("ETag").orElse("")));
        } else if (error.status() == 416) {
            return new S3Object(bucket, key, 0, "");
        } else if (error.code().equals("NoSuchKey")
                // A missing key returns 403 under a policy that limits s3:ListBucket to a prefix.
                || (error.isAccessDenied() && new S3ObjectLister(bucket, context).isConfirmedAbsent(key))) {
            return null;
        }
        throw error.toException("read " + bucket.getLocation(key));
    }

    @Override
    public @Nullable Instant getModificationTime() {
        return modifiedMillis == 0 ? null : Instant.ofEpochMilli(modifiedMillis);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof S3Object that
                && size == that.size
                && key.equals(that.key)
                && etag.equals(that.etag)
                && logVersion.equals(that.logVersion)
                && bucket.equals(that.bucket);
    }

    @Override
    public int hashCode() {
        return 31 * key.hashCode() + etag.hashCode();
    }

    @Override
    public @Nullable StoredFile findSibling(String name, QueryContext context) {
        return findObject(bucket, key.substring(0, key.lastIndexOf('/') + 1) + name, context);
    }

    @Override
    public String name() {
        return key.substring(key.lastIndexOf('/') + 1);
    }

    @Override
    public String location() {
        return bucket.getLocation(key);
    }

    @Override
    public RangeBuffer fetchRange(long position, RangeBuffer target, QueryContext context) {
        RangeReceiver receiver =
                new RangeReceiver(size, new Validators(etag.isEmpty() ? "" : '"' + etag + '"', ""), position, target);
        S3Error error = bucket.sendGet(key, Map.of(), receiver, context);
        if (error != null) {
            throw error.status() == 412 || error.status() == 416 || error.code().equals("NoSuchKey")
                    ? RemoteFile.createChangedError()
                    : error.toException("read it");
        }
        return target;
    }

    @Override
    public void delete() {
        new S3WriteResponse(S3WriteResponse.Result.NONE)
                .send(S3Request.of(SdkHttpMethod.DELETE, key, Map.of()), bucket, QueryContext.standalone())
                .requireSuccess("delete " + location());
    }
}
