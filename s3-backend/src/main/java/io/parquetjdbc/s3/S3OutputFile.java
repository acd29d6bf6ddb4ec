package io.parquetjdbc.s3;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.http.BufferedBodyReceiver;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.storage.StoredFile;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpMethod;

/**
 * A new S3 object. It is sent as a multipart upload while it is written or, if it is small, in one PutObject when it is
 * published.
 */
final class S3OutputFile implements NewFile {
    /** S3's minimum size for every part except the last. */
    private static final int MIN_PART_BYTES = 5 << 20;

    private static final int DEFAULT_PART_BYTES = 8 << 20;
    /**
     * R2 requires one size for all parts except the last. Parts grow only after this count, which allows 200 GB in
     * 10,000 parts.
     */
    private static final int UNIFORM_PART_COUNT = 8000;

    private static final int LARGE_PART_BYTES = 64 << 20;
    private static final int LARGE_COPIED_PART_BYTES = 512 << 20;
    private static final int MAX_CONCURRENT_UPLOADS = 8;

    /** Its value identifies this writer's object when the response to publishing it was lost. */
    private static final String WRITER_HEADER = "x-amz-meta-writer";

    private static final String GOOGLE_WRITER_HEADER = "x-goog-meta-writer";

    /** The total bytes that sealed objects may buffer until they are published. */
    private static final EngineContext.Component<Semaphore> BUFFER_QUOTA =
            EngineContext.Component.of(pool -> new Semaphore((int) Math.min(256 << 20, pool.getLimit() / 16)));

    private final S3BucketClient bucket;
    private final String key;
    private final QueryContext context;
    private final Semaphore bufferQuota;
    private final MemoryReservation memory;
    private final int maxConcurrentUploads;
    private final String writerId = UUID.randomUUID().toString();
    private byte[] buffer = {};
    private int bufferedBytes;
    private @Nullable MultipartUpload upload;
    private @Nullable S3Request publishRequest;
    private int acquiredBytes;
    private long size;
    private int uniformPartBytes = DEFAULT_PART_BYTES;
    private boolean canCopyParts = true;

    S3OutputFile(S3BucketClient bucket, String key, QueryContext context) {
        this.bucket = bucket;
        this.key = key;
        this.context = context;
        this.bufferQuota = context.getEngine().get(BUFFER_QUOTA);
        this.maxConcurrentUploads =
                Math.clamp(context.getFairShareBytes() / 8 / DEFAULT_PART_BYTES, 1, MAX_CONCURRENT_UPLOADS);
        this.memory = context.reserve("upload a file");
    }

    @Override
    public String location() {
        return bucket.getLocation(key);
    }

    @Override
    public long size() {
        return size;
    }

    private boolean hasUniformParts() {
        return upload == null || upload.getPartCount() < UNIFORM_PART_COUNT;
    }

    private int getPartSize() {
        return hasUniformParts() ? uniformPartBytes : LARGE_PART_BYTES;
    }

    private Map<String, String> getCreationHeaders() {
        Map<String, String> headers = new HashMap<>(bucket.getEncryption().getCreationHeaders());
        headers.put(WRITER_HEADER, writerId);
        return headers;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        for (int writtenBytes = 0; writtenBytes < length; ) {
            int count = Math.min(length - writtenBytes, getPartSize() - bufferedBytes);
            if (count > buffer.length - bufferedBytes) {
                int capacity = upload != null ? getPartSize() : Math.min(getPartSize(), 2 * (bufferedBytes + count));
                memory.resize((upload == null ? 1 : 1L + maxConcurrentUploads) * capacity);
                buffer = Arrays.copyOf(buffer, capacity);
            }
            System.arraycopy(bytes, offset + writtenBytes, buffer, bufferedBytes, count);
            bufferedBytes += count;
            writtenBytes += count;
            if (bufferedBytes == getPartSize()) {
                sendPart();
            }
        }
        size += length;
    }

    private MultipartUpload getOrCreateUpload() {
        if (upload == null) {
            upload = new MultipartUpload(bucket, key, getCreationHeaders(), maxConcurrentUploads, context);
        }
        return upload;
    }

    private void sendPart() {
        if (bufferedBytes > 0) {
            getOrCreateUpload().uploadPart(buffer, bufferedBytes);
        }
        buffer = new byte[0];
        bufferedBytes = 0;
    }

    /** The store copies each part that is entirely within the range. Only the parts at its two ends are fetched. */
    @Override
    public void copy(StoredFile source, long position, long length, QueryContext queryContext) {
        long nextPosition = position;
        long end = position + length;
        if (canCopyParts
                && length >= MIN_PART_BYTES
                && source instanceof S3Object object
                && bucket.sharesStore(object.bucket())) {
            if (upload == null && bufferedBytes < MIN_PART_BYTES) {
                // The smallest parts leave the least to fetch.
                uniformPartBytes = MIN_PART_BYTES;
            }
            long paddingBytes = bufferedBytes == 0 ? 0 : Math.min(length, getPartSize() - bufferedBytes);
            NewFile.super.copy(source, nextPosition, paddingBytes, queryContext);
            nextPosition += paddingBytes;
            nextPosition += copyFullParts(object, nextPosition, end - nextPosition);
        }
        NewFile.super.copy(source, nextPosition, end - nextPosition, queryContext);
    }

    /** Returns the number of bytes that the store copies. The buffer is empty unless {@code length} is 0. */
    private long copyFullParts(S3Object source, long position, long length) {
        long copiedBytes = 0;
        while (canCopyParts && length - copiedBytes >= getPartSize()) {
            long partBytes =
                    hasUniformParts() ? getPartSize() : Math.min(length - copiedBytes, LARGE_COPIED_PART_BYTES);
            canCopyParts = getOrCreateUpload().tryAddCopy(source, position + copiedBytes, partBytes);
            copiedBytes += canCopyParts ? partBytes : 0;
        }
        size += copiedBytes;
        return copiedBytes;
    }

    @Override
    public void seal() {
        if (upload == null && (size == 0 || bufferQuota.tryAcquire(buffer.length))) {
            acquiredBytes = buffer.length;
            publishRequest = S3Request.of(SdkHttpMethod.PUT, key, Map.of()).withBody(buffer, bufferedBytes);
        } else {
            sendPart();
            publishRequest = getOrCreateUpload().buildCompletionRequest();
        }
        buffer = new byte[0];
        bufferedBytes = 0;
        memory.resize(acquiredBytes);
    }

    /**
     * Succeeds if and only if the stored object is this writer's. Throws an I/O error if the outcome cannot be
     * determined.
     */
    @Override
    public void publish(boolean replace) {
        // Google Cloud Storage ignores every precondition on a multipart upload, so only a non-atomic check is
        // possible.
        if (!replace && upload != null && bucket.isGoogle() && findOwner() == Owner.OTHER) {
            throw ParquetException.exists(location());
        }
        S3WriteResponse response = new S3WriteResponse(
                upload == null ? S3WriteResponse.Result.ETAG_HEADER : S3WriteResponse.Result.ETAG_ELEMENT);
        try {
            response.send(buildPublishRequest(replace), bucket, context.createDetached());
            S3Error error = response.getError();
            if (error != null) {
                throw error.isPreconditionFailed()
                        ? ParquetException.exists(location())
                        : error.toException("write " + location());
            }
        } catch (ParquetException failure) {
            if (failure.code().isStop() || !response.wasRetried()) {
                throw failure;
            }
            verifyOwnership(replace, failure);
        }
        upload = null;
    }

    private S3Request buildPublishRequest(boolean replace) {
        S3Request request = requireNonNull(publishRequest);
        if (!replace && upload == null && bucket.isGoogle()) {
            return request.withHeaders(Map.of(GoogleSigner.PRECONDITION_HEADER, "0", GOOGLE_WRITER_HEADER, writerId));
        }
        return request.withHeaders(upload == null ? getCreationHeaders() : Map.of())
                .withHeaders(replace ? Map.of() : Map.of("If-None-Match", "*"));
    }

    /** Returns if an earlier attempt created the object although the last one ended in {@code failure}. */
    private void verifyOwnership(boolean replace, ParquetException failure) {
        Owner owner;
        try {
            owner = findOwner();
        } catch (ParquetException e) {
            throw new ParquetException(
                    ErrorCode.IO, "It is unknown whether " + location() + " was written. " + e.getMessage(), failure);
        }
        if (owner != Owner.THIS_WRITER) {
            throw owner == Owner.OTHER && !replace ? ParquetException.exists(location()) : failure;
        }
    }

    private enum Owner {
        NONE,
        THIS_WRITER,
        OTHER
    }

    private Owner findOwner() {
        BufferedBodyReceiver response = new BufferedBodyReceiver(0);
        S3Error error =
                bucket.send(S3Request.of(SdkHttpMethod.HEAD, key, Map.of()), response, context.createDetached());
        if (error != null) {
            if (error.status() == 404) {
                return Owner.NONE;
            }
            throw error.toException("read " + location());
        }
        boolean isThisWriter = writerId.equals(response.getHeader(WRITER_HEADER))
                || writerId.equals(response.getHeader(GOOGLE_WRITER_HEADER));
        return isThisWriter ? Owner.THIS_WRITER : Owner.OTHER;
    }

    @Override
    public void close() {
        bufferQuota.release(acquiredBytes);
        acquiredBytes = 0;
        publishRequest = null;
        memory.close();
        MultipartUpload unfinished = upload;
        upload = null;
        if (unfinished != null) {
            unfinished.abort();
        }
    }
}
