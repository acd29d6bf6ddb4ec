package io.parquetjdbc.http;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.net.http.HttpResponse;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The offset at which a response's body starts in its file, and the size of that file. */
public record ContentRange(long start, long fileSize) {
    private static final Pattern HEADER = Pattern.compile("bytes (\\d{1,18})-\\d+/(\\d{1,18})");

    /**
     * Returns the range of a successful response, or throws if it is partial and has none.
     *
     * @param defaultSize the file size to assume for a complete body without Content-Length
     */
    public static ContentRange parse(HttpResponse.ResponseInfo responseInfo, long defaultSize) {
        if (responseInfo.statusCode() != 206) {
            return new ContentRange(
                    0, responseInfo.headers().firstValueAsLong("Content-Length").orElse(defaultSize));
        }
        ContentRange range = findInHeader(responseInfo);
        if (range == null) {
            throw new ParquetException(ErrorCode.IO, "the server's 206 response has no valid Content-Range header");
        }
        return range;
    }

    /** Returns null unless the Content-Range header has both an offset and a size. */
    static @Nullable ContentRange findInHeader(HttpResponse.ResponseInfo responseInfo) {
        Matcher header = HEADER.matcher(
                responseInfo.headers().firstValue("Content-Range").orElse(""));
        return header.matches()
                ? new ContentRange(Long.parseLong(header.group(1)), Long.parseLong(header.group(2)))
                : null;
    }
}
