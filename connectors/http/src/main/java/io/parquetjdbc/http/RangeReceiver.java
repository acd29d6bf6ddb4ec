package io.parquetjdbc.http;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.io.EOFException;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * Receives a range of one version of a file. After a truncated body, the retry requests only the remaining bytes.
 */
public final class RangeReceiver implements ResponseReceiver {
    /** If a server ignores the Range header, at most this many bytes are discarded to reach the range. */
    private static final long MAX_SKIPPED_BYTES = 32 << 20;

    private final long fileSize;
    private final Validators validators;
    private final long position;
    private final RangeBuffer target;
    private int receivedLength;
    private long bytesToSkip;

    /** Creates a receiver that fills {@code target} from {@code position} of a file with {@code fileSize} bytes. */
    public RangeReceiver(long fileSize, Validators validators, long position, RangeBuffer target) {
        this.fileSize = fileSize;
        this.validators = validators;
        this.position = position;
        this.target = target;
    }

    @Override
    public Map<String, String> getRequestHeaders() {
        // A response can fail after its last byte, and a range cannot be empty, so request at least one byte.
        receivedLength = Math.min(receivedLength, target.getLength() - 1);
        String range = "bytes=" + (position + receivedLength) + "-" + (position + target.getLength() - 1);
        Map<String, String> headers = new HashMap<>(validators.getPreconditionHeaders());
        headers.put("Range", range);
        return headers;
    }

    /** The validators are checked here too, since a server or a proxy may ignore preconditions. */
    @Override
    public void startBody(HttpResponse.ResponseInfo responseInfo) {
        ContentRange range = ContentRange.parse(responseInfo, fileSize);
        if (range.fileSize() != fileSize || !validators.matches(responseInfo.headers())) {
            throw RemoteFile.createChangedError();
        }
        bytesToSkip = position + receivedLength - range.start();
        if (bytesToSkip < 0 || bytesToSkip > MAX_SKIPPED_BYTES) {
            throw new ParquetException(
                    ErrorCode.IO, "the server, or a proxy in front of it, does not honour Range requests");
        }
    }

    @Override
    public boolean consumeBytes(ByteBuffer bytes) {
        int skippedBytes = (int) Math.min(bytesToSkip, bytes.remaining());
        int count = Math.min(bytes.remaining() - skippedBytes, target.getLength() - receivedLength);
        bytesToSkip -= skippedBytes;
        target.putBytes(receivedLength, bytes.slice(bytes.position() + skippedBytes, count));
        receivedLength += count;
        return skippedBytes + count == bytes.remaining();
    }

    @Override
    public void finishBody() throws IOException {
        if (receivedLength < target.getLength()) {
            throw new EOFException(
                    "the response body is truncated: " + (target.getLength() - receivedLength) + " bytes are missing");
        }
    }
}
