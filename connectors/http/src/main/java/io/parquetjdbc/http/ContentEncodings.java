package io.parquetjdbc.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;

/** Decodes the bodies of responses that have a Content-Encoding. */
final class ContentEncodings {
    private static final int BUFFER_BYTES = 128 << 10;

    private ContentEncodings() {}

    /** Returns the Content-Encoding in lower case, or an empty string if the body is not encoded. */
    static String getEncoding(HttpResponse.ResponseInfo responseInfo) {
        String encoding = responseInfo
                .headers()
                .firstValue("Content-Encoding")
                .orElse("")
                .strip()
                .toLowerCase(Locale.ROOT);
        // Some uploaders store a character set or a transfer coding in this header.
        return encoding.matches("identity|none|utf-?8|aws-chunked") ? "" : encoding;
    }

    /** Returns the content of {@code body}, which has the Content-Encoding {@code encoding}. The result replaces {@code body}. */
    static SpilledBody decodeBody(SpilledBody body, String encoding, HttpUrl url) {
        if (encoding.isEmpty() || isStoredGzipFile(body, encoding, url)) {
            return body;
        }
        SpilledBody decoded = body.createEmpty();
        try (InputStream input = switch (encoding) {
            case "gzip", "x-gzip" -> new GZIPInputStream(body.openStream(), BUFFER_BYTES);
            case "deflate" -> new InflaterInputStream(body.openStream());
            default ->
                throw ParquetException.unsupported(url + " is sent with the Content-Encoding " + encoding
                        + ", and only gzip and deflate are supported");
        }) {
            byte[] buffer = new byte[BUFFER_BYTES];
            for (int count; (count = input.read(buffer)) >= 0; ) {
                decoded.appendBytes(ByteBuffer.wrap(buffer, 0, count));
            }
        } catch (IOException e) {
            throw new ParquetException(
                    ErrorCode.IO, "The body of " + url + " is not valid " + encoding + " data: " + e.getMessage(), e);
        } finally {
            body.close();
        }
        decoded.seal();
        return decoded;
    }

    /** Many servers send the bytes of a {@code .csv.gz} file as they are, and declare them as encoded. Its reader decompresses it. */
    private static boolean isStoredGzipFile(SpilledBody body, String encoding, HttpUrl url) {
        if (!encoding.endsWith("gzip")
                || !url.getName().toLowerCase(Locale.ROOT).endsWith(".gz")) {
            return false;
        }
        try (InputStream input = new GZIPInputStream(body.openStream())) {
            String magic = new String(input.readNBytes(4), ISO_8859_1);
            return !magic.startsWith("\u001f\u008b") && !magic.matches("PAR[1E]");
        } catch (IOException e) {
            return false;
        }
    }
}
