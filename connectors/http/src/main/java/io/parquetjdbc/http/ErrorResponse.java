package io.parquetjdbc.http;

import io.parquetjdbc.error.ErrorCode;
import java.net.http.HttpResponse;

/** A response whose status is not 2xx, with the start of its body. The body may echo a secret of the request. */
@SuppressWarnings("ArrayRecordComponent")
public record ErrorResponse(HttpResponse.ResponseInfo info, byte[] body) {
    public int getStatus() {
        return info.statusCode();
    }

    public ErrorCode getErrorCode() {
        return switch (getStatus()) {
            case 404, 410 -> ErrorCode.FILE_NOT_FOUND;
            case 401, 403 -> ErrorCode.ACCESS_DENIED;
            default -> ErrorCode.IO;
        };
    }
}
