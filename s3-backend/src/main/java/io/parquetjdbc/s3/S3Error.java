package io.parquetjdbc.s3;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.http.RetryPolicy;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An S3 error response. Only the code, message and region of its body are retained, since the rest may echo a token.
 */
record S3Error(
        int status,
        String code,
        String message,
        String region,
        @Nullable Instant date) {
    private static final Set<String> TRANSIENT_CODES =
            Set.of("RequestTimeout", "ConditionalRequestConflict", "OperationAborted", "BadDigest");
    /** Any other error in the body of a 200 is retried. */
    private static final Set<String> PERMANENT_CODES = Set.of(
            "AccessDenied",
            "PreconditionFailed",
            "NoSuchUpload",
            "InvalidPart",
            "EntityTooSmall",
            "NotImplemented",
            "ExpiredToken");

    static S3Error parse(HttpResponse.ResponseInfo responseInfo, byte[] body) {
        Map<String, String> fields = new HashMap<>();
        try {
            S3XmlParser.parseElements(body, fields::put);
        } catch (IOException e) {
            // The body is empty or is not XML, such as a proxy's error page.
            fields.clear();
        }
        String region =
                responseInfo.headers().firstValue("x-amz-bucket-region").orElse(fields.getOrDefault("/Region", ""));
        return new S3Error(
                responseInfo.statusCode(),
                fields.getOrDefault("/Code", "HTTP " + responseInfo.statusCode()),
                fields.getOrDefault("/Message", ""),
                region,
                responseInfo
                        .headers()
                        .firstValue("Date")
                        .map(S3Error::parseDate)
                        .orElse(null));
    }

    private static @Nullable Instant parseDate(String text) {
        try {
            return DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from);
        } catch (DateTimeException e) {
            return null;
        }
    }

    boolean isTransient() {
        return status == 200
                ? !PERMANENT_CODES.contains(code)
                : RetryPolicy.isTransientStatus(status) || TRANSIENT_CODES.contains(code);
    }

    /** Whether the request's precondition, such as If-Match or If-None-Match, failed. */
    boolean isPreconditionFailed() {
        return status == 412 || code.equals("PreconditionFailed");
    }

    boolean isAccessDenied() {
        return code.equals("AccessDenied");
    }

    private static String describePermissions(String action) {
        if (action.startsWith("list")) {
            return " Listing needs the permission s3:ListBucket, and on a requester-pays bucket requesterPays=true.";
        } else if (action.startsWith("read")) {
            return " Reading needs s3:GetObject, and kms:Decrypt under SSE-KMS. Without s3:ListBucket a missing key also causes this error.";
        }
        return " Writing needs s3:PutObject, s3:AbortMultipartUpload and s3:DeleteObject, and kms:GenerateDataKey and"
                + " kms:Decrypt under SSE-KMS. A bucket policy may also require serverSideEncryption.";
    }

    /** @param action such as "list s3://bucket/prefix" */
    ParquetException toException(String action) {
        String advice = switch (code) {
            case "InvalidAccessKeyId", "SignatureDoesNotMatch", "InvalidToken", "InvalidTokenId", "ExpiredToken" ->
                " Check the credentials.";
            case "AccessDenied" -> describePermissions(action);
            default -> "";
        };
        ErrorCode errorCode = switch (status) {
            case 404 -> ErrorCode.FILE_NOT_FOUND;
            case 401, 403 -> ErrorCode.ACCESS_DENIED;
            default -> advice.isEmpty() ? ErrorCode.IO : ErrorCode.ACCESS_DENIED;
        };
        return new ParquetException(
                errorCode,
                "S3 failed to " + action + ": " + code + (message.isEmpty() ? "." : " (" + message + ").") + advice);
    }
}
