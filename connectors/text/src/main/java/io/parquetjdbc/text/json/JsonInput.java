package io.parquetjdbc.text.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.CharSource;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.FileRangeInputStream;
import io.parquetjdbc.text.common.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** A byte range of a file, decompressed and in UTF-8. */
final class JsonInput implements AutoCloseable {
    private final FileRangeInputStream range;
    private final JsonReadOptions options;
    private final boolean isGzip;
    private @Nullable InputStream decoded;

    JsonInput(TextFile file, JsonReadOptions options, long from, long to, long readAheadBytes, QueryContext context) {
        this.options = options;
        isGzip = options.compression().isGzip(file.path());
        range = new FileRangeInputStream(file.storedFile(), from, to, readAheadBytes, context);
    }

    /** Reads {@code length} bytes, or fewer at the end, and returns their count. */
    int read(byte[] target, int offset, int length) throws IOException {
        if (decoded == null) {
            InputStream bytes = isGzip ? new GZIPInputStream(range, FileRangeInputStream.BUFFER_BYTES) : range;
            decoded = options.charset().equals(UTF_8) ? bytes : transcodeToUtf8(bytes);
        }
        return decoded.readNBytes(target, offset, length);
    }

    private InputStream transcodeToUtf8(InputStream bytes) throws IOException {
        CharSource characters = new CharSource() {
            @Override
            public Reader openStream() {
                return new InputStreamReader(bytes, options.charset().newDecoder());
            }
        };
        return characters.asByteSource(UTF_8).openStream();
    }

    /** Throws FILE_CHANGED if the bytes so far may come from two versions of the file. */
    void checkUnchanged() {
        range.checkUnchanged();
    }

    @Override
    public void close() throws IOException {
        try (range) {
            if (decoded != null) {
                decoded.close();
            }
        }
    }
}
