package io.parquetjdbc.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.http.RemoteFile;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** A multipart upload, whose parts are sent concurrently while the next ones are produced. Not thread-safe. */
final class MultipartUpload {
    private static final int MAX_PARTS = 10_000;
    /** UploadPartCopy needs no client memory, so its concurrency limit is higher than that of UploadPart. */
    private static final int MAX_CONCURRENT_COPIES = 32;

    private final S3BucketClient bucket;
    private final String key;
    private final String uploadId;
    private final int maxConcurrentUploads;
    private final QueryContext context;

    /** Each task returns the ETag of its part. */
    private final List<FutureTask<String>> parts = new ArrayList<>();
    /** The most recent parts that retain a buffer, oldest first. */
    private final Queue<FutureTask<String>> bufferedParts = new ArrayDeque<>();

    private boolean isCopyConfirmed;

    MultipartUpload(
            S3BucketClient bucket,
            String key,
            Map<String, String> headers,
            int maxConcurrentUploads,
            QueryContext context) {
        this.bucket = bucket;
        this.key = key;
        this.maxConcurrentUploads = maxConcurrentUploads;
        this.context = context;
        S3Request request =
                S3Request.of(SdkHttpMethod.POST, key, Map.of("uploads", "")).withHeaders(headers);
        // A cancellation must not lose the id of an upload that the store has begun.
        this.uploadId = new S3WriteResponse(S3WriteResponse.Result.UPLOAD_ID_ELEMENT)
                .send(request, bucket, context.createDetached())
                .requireSuccess("write " + bucket.getLocation(key))
                .getResult();
    }

    int getPartCount() {
        return parts.size();
    }

    /** Uploads the first {@code length} of {@code bytes}, which the caller must not change, as the next part. */
    void uploadPart(byte[] bytes, int length) {
        if (bufferedParts.size() == maxConcurrentUploads) {
            awaitPart(bufferedParts.remove());
        }
        S3Request request = createPartRequest();
        FutureTask<String> part =
                new FutureTask<>(() -> sendPart(request.withBody(bytes, length), S3WriteResponse.Result.ETAG_HEADER));
        parts.add(part);
        bufferedParts.add(part);
        context.getScheduler().submitIo(part);
    }

    /**
     * Copies a range of {@code source} as the next part, with UploadPartCopy. Returns false, and adds no part, if the
     * store rejects the first copy.
     */
    boolean tryAddCopy(S3Object source, long position, long length) {
        if (parts.size() >= MAX_CONCURRENT_COPIES) {
            awaitPart(parts.get(parts.size() - MAX_CONCURRENT_COPIES));
        }
        S3Request request = createPartRequest()
                .withHeaders(bucket.getEncryption().getKeyHeaders("x-amz-copy-source-"))
                .withHeaders(Map.of(
                        "x-amz-copy-source",
                        "/" + source.bucket().getName() + "/" + SdkHttpUtils.urlEncodeIgnoreSlashes(source.key()),
                        "x-amz-copy-source-range",
                        "bytes=" + position + "-" + (position + length - 1)))
                .withHeaders(
                        source.etag().isEmpty()
                                ? Map.of()
                                : Map.of("x-amz-copy-source-if-match", '"' + source.etag() + '"'));
        FutureTask<String> part = new FutureTask<>(() -> sendPart(request, S3WriteResponse.Result.ETAG_ELEMENT));
        if (isCopyConfirmed) {
            context.getScheduler().submitIo(part);
        } else {
            try {
                awaitPart(part);
            } catch (ParquetException e) {
                if (e.code().isStop() || e.code() == ErrorCode.FILE_CHANGED) {
                    throw e;
                }
                // Stores without UploadPartCopy return many different errors. Any other cause also fails the fallback's
                // download or upload.
                return false;
            }
            isCopyConfirmed = true;
        }
        parts.add(part);
        return true;
    }

    private S3Request createPartRequest() {
        if (parts.size() == MAX_PARTS) {
            throw new ParquetException(
                    ErrorCode.LIMIT_EXCEEDED,
                    bucket.getLocation(key) + " would have more than " + MAX_PARTS + " parts");
        }
        return S3Request.of(
                SdkHttpMethod.PUT, key, Map.of("partNumber", Integer.toString(parts.size() + 1), "uploadId", uploadId));
    }

    private String sendPart(S3Request request, S3WriteResponse.Result expectedResult) {
        S3WriteResponse response = new S3WriteResponse(expectedResult).send(request, bucket, context);
        S3Error error = response.getError();
        if (error != null && error.isPreconditionFailed()) {
            throw RemoteFile.createChangedError();
        }
        return response.requireSuccess("write " + bucket.getLocation(key)).getResult();
    }

    private static String awaitPart(FutureTask<String> part) {
        part.run();
        try {
            return part.get();
        } catch (InterruptedException e) {
            throw ParallelTasks.createInterruptedError();
        } catch (ExecutionException e) {
            throw ParallelTasks.rethrow(requireNonNull(e.getCause()));
        }
    }

    /** Waits for all parts, and returns the CompleteMultipartUpload request. */
    S3Request buildCompletionRequest() {
        StringBuilder xml = new StringBuilder("<CompleteMultipartUpload>");
        for (int i = 0; i < parts.size(); i++) {
            xml.append("<Part><PartNumber>%s</PartNumber><ETag>\"%s\"</ETag></Part>"
                    .formatted(
                            i + 1, awaitPart(parts.get(i)).replace("&", "&amp;").replace("<", "&lt;")));
        }
        byte[] body = (xml + "</CompleteMultipartUpload>").getBytes(UTF_8);
        return S3Request.of(SdkHttpMethod.POST, key, Map.of("uploadId", uploadId))
                .withBody(body, body.length);
    }

    /** Waits for the parts in flight, which could otherwise outlive the abort, then sends AbortMultipartUpload. */
    void abort() {
        for (FutureTask<String> part : parts) {
            try {
                awaitPart(part);
            } catch (ParquetException e) {
                // The failure was already reported or is irrelevant, since the upload is being aborted.
            }
        }
        S3WriteResponse response = new S3WriteResponse(S3WriteResponse.Result.NONE)
                .send(
                        S3Request.of(SdkHttpMethod.DELETE, key, Map.of("uploadId", uploadId)),
                        bucket,
                        context.createDetached());
        S3Error error = response.getError();
        if (error != null && error.status() != 404) {
            throw error.toException("abort the upload of " + bucket.getLocation(key));
        }
    }
}
